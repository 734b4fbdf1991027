"""Cut a document into rules along its outline, and read each one's title, standing and text."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise, zip_longest

from msgspec.structs import replace

from gitnomic.formats.plain.document import Document
from gitnomic.formats.plain.lines import (
    SourceLine,
    bare,
    breaks_mid_sentence,
    cells_of,
    ends_sentence,
    trimmed,
)
from gitnomic.formats.plain.prose import to_markdown, wrap_width
from gitnomic.formats.rulesets.annotations import flag
from gitnomic.formats.rulesets.choosing import PATTERN_HINT, find_outline
from gitnomic.formats.rulesets.force import DEAD
from gitnomic.formats.rulesets.found import Found, FoundRule, LeftOut
from gitnomic.formats.rulesets.marks import Mark, is_title, standing
from gitnomic.formats.rulesets.outline import Outline, opening, spans
from gitnomic.model.problem import Problem

_STANDING = (
    r"[*_]*[(\[]((?:im|semi-?)?mutable|repealed|power\W*[\d.]+|\w{1,12}=[\d.]+)"
    r"(?:[,;] *([^()\[\]]{1,60}))?[)\]][*_]*[.:]?"
)
_NOTE = re.compile(rf"^{_STANDING} *| {_STANDING}$", re.I)
_STANDING_LINE = re.compile(r"(?:- )?(?:(?:type|status|mutability): *)?((?:im)?mutable)\.?", re.I)
# How deep a heading without a level stands, below the six levels of Markdown.
_DEPTH = {"standing": 7.5, "short": 8, "bold": 8}
_RULE_NAMED = re.compile(r"[*_]*Rule +(\d+(?:[-.E]\d+)*[a-z]?)(?![\w.-]\w)")
_LEAD = re.compile(r"(\*\*|__|\*|_)(?P<title>[^*_]{1,100})\1(?P<after>[.:]| +[-–—])?(?P<text>.*)")


def rules_in(document: Document, pattern: re.Pattern[str] | None = None) -> Found:
    outline, others = find_outline(document, pattern)
    lines, width = document.lines, wrap_width(document.lines)
    marks, ends = zip(*spans(outline, lines), strict=True)
    bodies = [lines[mark.index + 1 : end] for mark, end in zip(marks, ends, strict=True)]
    # One rule's short first line proves nothing. Titles are a habit of the whole document.
    titled = sum(map(_opens_with_title, marks, bodies)) * 2 > len(bodies)
    rules, header = [], ""
    taken: set[int] = set()
    groups = _headings_above(outline, marks, lines)
    for mark, body, above in zip(marks, bodies, groups, strict=True):
        # Two lines above a table's first row are the headings of its columns.
        header = lines[mark.index - 2].text if "--" in lines[mark.index - 1].text else header
        rule = read_rule(mark, lines[mark.index], body, document, width, titled, header)
        if not rule.text:
            continue
        headings = [bare(lines[index].text).rstrip(":") for index in above]
        said = [standing(heading) for heading in headings if standing(heading) is not None]
        mutable = said[-1] if said and rule.mutable is None else rule.mutable
        named = [heading for heading in headings if standing(heading) is None]
        details = rule.details | ({"category": " / ".join(named)} if named else {})
        rules.append(replace(rule, mutable=mutable, details=details))
        taken.update(above, range(mark.index, mark.index + 1 + len(body)))
    warnings = [
        Problem(f"the rules could instead begin at {other}", document.file, 0, PATTERN_HINT, True)
        for other in others
    ]
    warnings += _possible_misses(document, outline, taken)
    left_out = _left_out(document, taken)
    method = opening(outline, lines)
    method += ", and the headings above them that have text" if marks[len(outline.marks) :] else ""
    return Found(tuple(rules), method, left_out, document.notes, tuple(warnings))


def read_rule(
    mark: Mark,
    line: SourceLine,
    body: Sequence[SourceLine],
    document: Document,
    width: int,
    titled: bool,
    header: str = "",
) -> FoundRule:
    """The rule that opens at `line`. If it is `titled`, a short first line is its title."""
    mark = _read_row(mark, header) if mark.shape.style == "row" else mark
    rule, text = _read_head(mark, line, body, titled)
    # A rule's heading with nothing under it is a rule of one line.
    alone = rule.id or (line.level and standing(rule.title) is None)
    prose = to_markdown(text, width, document.plain) or (rule.title if alone else "")
    return replace(rule, text=prose, file=document.file)


def _read_row(row: Mark, header: str) -> Mark:
    """With its cells as standing, title and text. A Y or N under "Mutable" is a standing."""
    kind, cells = "", list[str]()
    for column, cell in zip_longest(cells_of(header)[1:], cells_of(f"|{row.rest}"), fillvalue=""):
        if (said := flag(bare(column).casefold().rstrip("?"), bare(cell))) is not None:
            kind = "mutable" if said else "immutable"
        elif _STANDING_LINE.fullmatch(cell) or (cells and re.fullmatch(DEAD, cell, re.I)):
            kind = cell
        elif cell:
            cells.append(cell)
    title = cells.pop(0) if len(cells) > 1 and is_title(cells[0]) else ""
    return replace(row, kind=kind, title=title, rest=" ".join(cells))


def _headings_above(
    outline: Outline, marks: Sequence[Mark], lines: Sequence[SourceLine]
) -> list[list[int]]:
    """For each rule, the lines that head the groups that it is in, outermost first."""
    heads = [
        (mark.index, mark.shape.level or _DEPTH.get(mark.shape.style, 7))
        for mark in outline.groups
        if not _is_aside(mark, outline, lines)
    ]
    # Between rules that rulers part, a passage's first line is a heading too.
    for end, following in zip(outline.ends, outline.marks[1:], strict=False):
        first = next((at for at in range(end, following.index) if trimmed([lines[at]])), None)
        if first and lines[end].ruler and is_title(lines[first].text):
            heads.append((first, 7))
    first_rule = outline.marks[0].index
    banner = [at for at in range(1, first_rule) if lines[at - 1].ruler and trimmed([lines[at]])]
    heads += [(at, 7) for at in banner[-1:] if is_title(lines[at].text)]
    levels, depths = [level for _, level in heads], dict(heads)
    above: list[list[int]] = []
    stack: list[tuple[float, int]] = []
    for index, level in sorted([*set(heads), *((mark.index, 0) for mark in marks)]):
        text = bare(lines[index].text).rstrip(":")
        if not level:
            above.append([heading for depth, heading in stack if depth < depths.get(index, 9)])
        # A heading over the whole document is its title, and names no group.
        elif index > first_rule or levels.count(level) > 1 or standing(text) is not None:
            stack = [*(entry for entry in stack if entry[0] < level), (level, index)]
    return above


def _is_aside(heading: Mark, outline: Outline, lines: Sequence[SourceLine]) -> bool:
    """A heading of the rules' own level, with text of its own, heads none of them."""
    if not 0 < outline.marks[0].shape.level <= heading.shape.level:
        return False
    below = (lines[at] for at in range(heading.index + 1, len(lines)) if not lines[at].blank)
    return standing(heading.rest) is None and not next(below, lines[heading.index]).level


def _opens_with_title(mark: Mark, body: Sequence[SourceLine]) -> bool:
    rest = _without_notes(mark.rest, []).strip()
    following = [line.text for line in trimmed(body)]
    if not rest:
        runs_on = len(following) < 2 or breaks_mid_sentence(*following[:2])
        return not runs_on and is_title(following[0])
    runs_on = bool(body) and body[0].text.lstrip()[:1].islower()
    return bool(following) and is_title(rest) and not runs_on and not rest.endswith(":")


def _read_head(
    mark: Mark, line: SourceLine, body: Sequence[SourceLine], titled: bool
) -> tuple[FoundRule, list[SourceLine]]:
    """The rule as its first lines describe it, and the lines of its text."""
    title, text, notes = mark.title, list(body), [mark.kind]
    rest = _without_notes(mark.rest, notes).lstrip(":–— ").removeprefix("- ")
    lead = _LEAD.fullmatch(rest)
    if title:
        pass
    elif line.level or (not mark.id and mark.shape.style != "lead" and is_title(rest)):
        title, rest = rest, ""
    elif lead and (lead["after"] or lead["title"][-1] in ".:" or not lead["text"][1:2].islower()):
        title, rest = lead["title"].rstrip(".: "), _without_notes(lead["text"].strip(), notes)
    elif titled and rest and trimmed(text):
        set_apart = len(rest) < 80 and text[0].blank and not rest.endswith((".", ":"))
        title, rest = (rest, "") if is_title(rest) or set_apart else ("", rest)
    elif titled and not rest and len(trimmed(text)) > 1:
        text = trimmed(text)
        if is_title(text[0].text) or text[1].blank:
            title = _without_notes(text.pop(0).text.strip(), notes)
    if rest:
        label = len(line.text.rstrip()) - len(rest)
        line_break = "  " if line.text.endswith("  ") else ""
        text.insert(0, SourceLine(line.number, rest + line_break, label=label))
    text = trimmed(text)
    if len(text) > 1 and (said := _STANDING_LINE.fullmatch(bare(text[0].text).strip("()"))):
        notes.append(said[1])
        text = text[1:]
    details: dict[str, object] = {"source_revision": int(mark.revision)} if mark.revision else {}
    mutable = None
    for note in filter(None, notes):
        if standing(note) is not None:
            mutable = standing(note)
        elif power := re.fullmatch(r"power\W*([\d.]+)", note, re.I):
            details["power"] = power[1]
        else:
            details["note"] = f"{details['note']}, {note}" if "note" in details else note
    return FoundRule(mark.id, bare(title).rstrip(":"), "", mutable, details, line=line.number), text


def _without_notes(text: str, notes: list[str]) -> str:
    # "(mutable)" at the end of a title is a note, but at the end of a sentence it is text.
    while (match := _NOTE.search(text)) and (
        not match.start() or (is_title(text[: match.start()]) and text[-1] != ".")
    ):
        notes += [note for note in match.groups() if note]
        text = text[: match.start()] + text[match.end() :]
    return text


def _possible_misses(document: Document, outline: Outline, taken: set[int]) -> list[Problem]:
    """Short lines inside rules that name a rule which the document does not otherwise have."""
    known = {mark.id for mark in (*outline.marks, *outline.groups)}
    hint = "If it begins a rule, write it as the others are written and make the game again."
    message = "rule {} is read as part of the rule above"
    return [
        Problem(message.format(named[1]), document.file, line.number, hint, warning=True)
        for index, (before, line) in enumerate(pairwise(document.lines), 1)
        if index in taken and (before.blank or ends_sentence(before.text)) and not line.code
        if (named := _RULE_NAMED.match(line.text)) and named[1] not in known and is_title(line.text)
    ]


def _left_out(document: Document, taken: set[int]) -> tuple[LeftOut, ...]:
    passages = []
    for inside, group in groupby(enumerate(document.lines), key=lambda pair: pair[0] in taken):
        lines = [] if inside else trimmed([line for _, line in group])
        if lines:
            text = re.sub(r"\n{3,}", "\n\n", "\n".join(line.text.rstrip() for line in lines))
            passages.append(LeftOut(document.file, lines[0].number, text))
    return tuple(passages)
