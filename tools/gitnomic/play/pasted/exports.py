"""Reading back what the game itself writes: `gitnomic rules`, `rules.txt` and `rules.json`."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise

import msgspec

from gitnomic.formats.markdown import trimmed
from gitnomic.formats.text import clean, one_line, straight
from gitnomic.model.problem import Invalid, Problem
from gitnomic.model.rule import MAIN, Rule
from gitnomic.model.values import Json
from gitnomic.play.pasted.paste import Paste, PastedRule, left_out, shape_of
from gitnomic.views.tables import cell

_REF = r"(?P<ref>[^\W_](?:[\w./-]{0,120}[^\W_])?)"
_ON_THE_SITE = re.compile(rf"Rule {_REF}(?:: *(?P<title>.*))?", re.I)
_IN_A_TERMINAL = re.compile(rf"{_REF}(?: +(?P<title>.*))?")
# How a player may begin a rule that they add.
_BY_HAND = (
    re.compile(rf"Rule {_REF}(?:: *(?P<title>.{{0,80}}(?<![.,;])))?", re.I),
    re.compile(rf"#{{1,2}} +(?:Rule )?{_REF}[.:]?(?: +(?P<title>.*))?", re.I),
    re.compile(rf"{_REF}  +(?P<title>\S.*)"),
    re.compile(rf"(?:Rule )?{_REF}[.:)] +(?P<text>.*)", re.I),
)
_MARKS = re.compile(r"\[((?:im)?mutable\b[^\]]*)\]|((?:im)?mutable(?: ·.*)?)", re.I)
_MORE_MARKS = re.compile(r".*·.*|\w+ = .*|= .*")
_GROUP = re.compile(r"[#* ]*((?:im)?mutable) rules\W*", re.I)
_EDITION = re.compile(r"The rules (?:at the start|after proposal (\d{1,9}))\.")
_JSON = re.compile(r'\s*\[\s*\{\s*["“]')


class _Listed(msgspec.Struct):
    text: str
    id: str | int = ""
    book: str = ""
    title: str = ""
    mutable: bool | None = None
    revision: int | None = None
    settings: dict[str, Json] = {}


@dataclass(frozen=True)
class _Start:
    """The line that begins a rule, and how many lines its heading takes."""

    at: int
    size: int
    ref: str
    title: str
    text: str = ""
    marks: str = ""


def read_export(text: str, file: str, rules: Collection[Rule]) -> Paste | None:
    """None if the text is in none of these layouts."""
    if _JSON.match(text):
        return Paste(list(_listed(text, file)), True)
    own = {line.strip() for rule in rules for line in _all_of(rule).split("\n")}
    lines = [
        "" if re.fullmatch(r"[| ]+", line) and line.strip() not in own else line
        for line in text.split("\n")
    ]
    starts = list(_starts(lines, rules, own))
    if not any("·" in start.marks or (start.marks and start.size > 2) for start in starts):
        return None
    above = lines[: starts[0].at]
    stated = next(filter(None, (_EDITION.fullmatch(line.strip()) for line in above)), None)
    above, heading, group = _without_headings(above, "", "")
    # The site's own header is the game's title, and then the edition.
    header = [line.strip() for line in above].index(stated[0]) if stated else -1
    aside = [(n, line) for n, line in enumerate(above) if n not in (header - 1, header)]
    warnings = [
        left_out(line, file, n + 1) for n, line in aside if line.strip() and line[:2] != "# "
    ]
    found = []
    for start, end in zip(starts, [*(s.at for s in starts[1:]), len(lines)], strict=True):
        body = [*filter(None, [start.text]), *lines[start.at + start.size : end]]
        under = heading, group
        if end < len(lines):
            body, heading, group = _without_headings(body, heading, group)
        found.append(_rule(start, body, *under, file))
    return Paste(found, True, warnings[:1], edition=int(stated[1] or 0) if stated else None)


def _all_of(rule: Rule) -> str:
    return "\n".join([rule.text, *(block.text for block in rule.code)])


def _starts(lines: list[str], rules: Collection[Rule], own: set[str]) -> Iterator[_Start]:
    """`own` has the lines of the rules in force, which begin no rule however they look."""
    refs, shapes = {rule.ref for rule in rules}, {shape_of(rule.ref) for rule in rules}
    listed = {one_line(f"{n} = {cell(v)}") for rule in rules for n, v in rule.settings.items()}
    free, item = 0, 0
    for at, raw in enumerate(lines):
        line = raw.rstrip()
        if at < free or not line:
            continue
        start = _as_written(lines, at, own, listed)
        if start is None and not (at and lines[at - 1].strip()):
            start = _by_hand(line, at, shapes, item)
        if start and (line not in own or (start.marks and start.ref in refs)):
            free, item = at + start.size, 0
            yield start
        elif numbered := re.match(r"(\d{1,9})[.)] ", line):
            item = int(numbered[1])


def _as_written(lines: list[str], at: int, own: set[str], listed: set[str]) -> _Start | None:
    """`listed` has each setting as `gitnomic rules` shows it."""
    line, under, third, fourth = (text.strip() for text in [*lines[at : at + 4], "", "", ""][:4])
    if re.fullmatch("-{3,}", under) and (head := _ON_THE_SITE.fullmatch(line)):
        is_wrapped = third.startswith("[") and "]" not in third
        marks = _MARKS.fullmatch(f"{third} {fourth}" if is_wrapped else third)
        said = marks[1] or marks[2] if marks else ""
        return _Start(
            at, 3 + is_wrapped if marks else 2, head["ref"], head["title"] or "", marks=said
        )
    marks = _MARKS.fullmatch(under)
    if not (marks and (head := _ON_THE_SITE.fullmatch(line) or _IN_A_TERMINAL.fullmatch(line))):
        return None
    said, end = marks[1] or marks[2], at + 2
    # A long line of marks may have been wrapped.
    while end < len(lines) and "·" in said and lines[end].strip() not in own:
        last = said.rpartition("·")[2].strip()
        joined = one_line(f"{last} {lines[end].partition('·')[0]}")
        hangs = not last or any(whole.startswith(joined) and whole != last for whole in listed)
        if not (hangs or _MORE_MARKS.fullmatch(lines[end])):
            break
        said, end = f"{said} {lines[end].strip()}", end + 1
    return _Start(at, end - at, head["ref"], head["title"] or "", marks=said)


def _by_hand(line: str, at: int, shapes: set[str], item: int) -> _Start | None:
    """`item` is the last number of a list in the rule above, which this line may continue."""
    for form in _BY_HAND:
        if (head := form.fullmatch(line)) and shape_of(head["ref"]) in shapes:
            title, text = (head.groupdict().get(name) or "" for name in ("title", "text"))
            is_item = line.startswith((f"{item + 1}. ", f"{item + 1}) ", "1. ", "1) "))
            return None if is_item else _Start(at, 1, head["ref"], title, text)
    return None


def _without_headings(body: list[str], heading: str, group: str) -> tuple[list[str], str, str]:
    """What heads the next book or group belongs to no rule."""
    body = "\n".join(body).rstrip().split("\n")
    if named := _GROUP.fullmatch(body[-1].strip()):
        body, heading, _ = _without_headings(body[:-1], heading, "")
        return body, heading, named[1].casefold()
    if len(body) > 1 and re.fullmatch("={3,}", body[-1].strip()):
        return body[:-2], body[-2].strip(), ""
    return body, heading, group


def _rule(start: _Start, body: list[str], heading: str, group: str, file: str) -> PastedRule:
    marks = [mark.strip() for mark in start.marks.split("·" if "·" in start.marks else ",")]
    standing = marks[0].casefold() or group
    if group and standing != group:
        message = f"rule {start.ref} is marked {standing}, and stands among the {group} rules"
        raise Invalid(Problem(message, file, start.at + 1, "Make the two agree."))
    revisions = (re.fullmatch(r"revision (\d{1,9})", mark) for mark in marks)
    revision = next((int(found[1]) for found in revisions if found), 0 if marks[1:] else None)
    settings = (re.fullmatch(r"(\w+) *= *(.*)", mark) for mark in marks)
    blank = next((place for place, line in enumerate(body) if line.strip()), 0)
    return PastedRule(
        start.ref,
        one_line(start.title),
        trimmed("\n".join(body)),
        start.at + 1,
        start.at + 1 + (0 if start.text else start.size + blank),
        standing == "mutable" if standing else None,
        heading,
        revision,
        shown={found[1]: found[2] for found in settings if found},
        is_titled=not start.text,
    )


def _listed(text: str, file: str) -> Iterator[PastedRule]:
    hint = "Keep the form that `gitnomic rules --json` prints."
    try:
        data = _decoded(text)
        msgspec.json.encode(data)
        listed = msgspec.convert(data, list[_Listed])
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", 1)
        raise Invalid(Problem(f"this is not a list of rules: {error}", file, line, hint)) from None
    places = [0, *(found.start() for found in re.finditer(r'"text"\s*:', text))]
    lines = [1]
    for before, after in pairwise(places):
        lines.append(lines[-1] + text.count("\n", before, after))
    for place, rule in enumerate(listed, 1):
        line = lines[min(place, len(lines) - 1)]
        ref, book = clean(str(rule.id)), clean(rule.book)
        ref = f"{book}/{ref}" if ref and book not in ("", MAIN) else ref
        title, prose = one_line(clean(rule.title)), trimmed(clean(rule.text))
        yield PastedRule(
            ref,
            title,
            prose,
            line,
            line,
            rule.mutable,
            book,
            rule.revision,
            rule.settings,
            is_titled=True,
        )


def _decoded(text: str) -> Json:
    try:
        return json.loads(text, strict=False)
    except ValueError:
        if '"' in text:
            raise
        return json.loads(straight(text), strict=False)
