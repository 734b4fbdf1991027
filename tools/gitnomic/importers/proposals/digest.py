"""A mailing list's digest of proposals, as proposal files."""

import re
from collections.abc import Sequence

from msgspec import Struct

from gitnomic.formats import frontmatter
from gitnomic.formats.plain.lines import SourceLine, bare, numbered, trimmed
from gitnomic.formats.plain.paste import clear_debris
from gitnomic.formats.plain.prose import wrap_width
from gitnomic.importers.proposals.instructions import Step, steps_in
from gitnomic.model.problem import Invalid, Problem
from gitnomic.model.values import Json

_HEADER = re.compile(
    r"(?:(?P<word>prop(?:osal)?)|id):? +(?:no\. *|#)?"
    r"(?P<number>\d{1,9})(?:[/.](?P<revision>\d{1,6}))?"
    r"(?: +\((?:by )?(?P<bracketed>[^()]{1,40})\)|,? +by +(?P<author>[^:]{1,40}?))?"
    r"(?: *:| +[-–—]|\.(?= )| *$) *(?P<title>.*)",
    re.I,
)
_BYLINE = re.compile(
    r"(?:an? +(?P<type>.{1,60}?) +|submitted +|proposed +)?by +(?P<author>.+)", re.I
)
_MODIFIED = re.compile(
    r"last +(?:modified|changed|revised)(?: +on| +at)?:? +(?P<modified>.+)", re.I
)
_FIELD = re.compile(
    r"(?P<name>title|author|proposer|type|(?:adoption )?index|co-?authors?|date): *(?P<value>.*)",
    re.I,
)
_QUOTING = re.compile(r"(?: ?>)+ ?")
_HINT = 'Each proposal begins with a line such as "Proposal 12/1: Title".'


class DigestProposal(Struct, frozen=True):
    number: int
    revision: int
    title: str
    # Type, author and whatever else the header says.
    fields: dict[str, str]
    steps: tuple[Step, ...]
    line: int


def read_digest(text: str, file: str) -> tuple[list[DigestProposal], list[Problem]]:
    """The latest revision of each proposal, and warnings about what needs a person's eye."""
    lines, _ = clear_debris(numbered(text))
    warnings = []
    if not _starts(lines) and _starts(quoted := _only_quoted(lines)):
        lines = quoted
        message = "the proposals are quoted in a reply, so the unquoted lines were left out"
        warnings.append(Problem(message, file, 1, warning=True))
    starts = _starts(lines)
    if not starts:
        raise Invalid(Problem("found no proposal in this digest", file, 1, _HINT))
    width = wrap_width(lines)
    latest: dict[int, DigestProposal] = {}
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        body, after = _cut(lines[start:end])
        proposal = _read(body, width)
        if after and not re.search(r"^--\s*$|mailing list\s*$", after[0].text):
            message = (
                f"left out the text after proposal {proposal.number}: {after[0].text.strip()[:50]}"
            )
            warnings.append(Problem(message, file, after[0].number, warning=True))
        if other := latest.get(proposal.number):
            older, proposal = sorted(
                (other, proposal), key=lambda one: (bool(one.steps), one.revision)
            )
            if older.steps:
                message = f"left out {older.number}/{older.revision}, which the digest has again"
                warnings.append(Problem(message, file, older.line, warning=True))
        latest[proposal.number] = proposal
    for proposal in latest.values():
        warnings += _doubts(proposal, file)
    return list(latest.values()), sorted(warnings, key=lambda warning: warning.line)


def proposal_file(proposal: DigestProposal) -> str:
    front: dict[str, Json] = {"number": proposal.number, "revision": proposal.revision}
    remarks = [step.body for step in proposal.steps if step.body and not step.heading]
    changes = [
        f"## {step.heading}\n\n{step.body}".strip() for step in proposal.steps if step.heading
    ]
    body = "\n\n".join([f"# {proposal.title}", *remarks, *changes])
    return f"---\n{frontmatter.updated('', front | proposal.fields)}---\n{body}\n"


def _only_quoted(lines: list[SourceLine]) -> list[SourceLine]:
    quotes = ((line, _QUOTING.match(line.text)) for line in lines)
    return [
        SourceLine(line.number, line.text[quote.end() :] if quote else "") for line, quote in quotes
    ]


def _header(line: SourceLine) -> re.Match[str] | None:
    text = line.text.strip()
    return _HEADER.fullmatch(bare(text.lstrip("# ")) if text.startswith(("#", "**")) else text)


def _starts(lines: Sequence[SourceLine]) -> list[int]:
    starts = []
    for index, line in enumerate(lines):
        if header := _header(line):
            before = lines[index - 1] if index else SourceLine(0, "")
            apart = bool(header["word"]) and (before.blank or before.ruler)
            below = lines[index + 1 : index + (2 if header["word"] else 3)]
            if apart or any(map(_header_fields, below)):
                starts.append(index)
    return starts


def _cut(lines: Sequence[SourceLine]) -> tuple[list[SourceLine], list[SourceLine]]:
    """A proposal's own lines, which end at a ruler or a signature outside braces, and the rest."""
    depth = 0
    # Past a brace that is never closed, the depth says nothing.
    balanced = sum(line.text.count("{") - line.text.count("}") for line in lines) <= 0
    for index, line in enumerate(lines):
        depth = max(0, depth + line.text.count("{") - line.text.count("}"))
        ends = (line.ruler and len(line.text.strip()) > 9) or line.text.rstrip() == "--"
        if ends and not (depth and balanced) and any(earlier.blank for earlier in lines[:index]):
            return list(lines[:index]), trimmed(lines[index:])
    return list(lines), []


def _read(lines: list[SourceLine], width: int) -> DigestProposal:
    header = _header(lines[0])
    assert header
    author = header["author"] or header["bracketed"] or ""
    fields = {"title": header["title"].strip(), "type": "", "author": author}
    body = lines[1:]
    if (
        len(body) > 1
        and not (body[0].blank or body[0].ruler or _header_fields(body[0]))
        and _header_fields(body[1])
    ):
        fields["title"] += " " + body.pop(0).text.strip()
    while body and ((found := _header_fields(body[0])) or body[0].ruler):
        fields |= found
        body.pop(0)
    title = fields.pop("title").strip() or f"Proposal {header['number']}"
    fields["type"] = re.sub(r"(?i) *\bprop(osal)?$", "", fields["type"])
    fields = {name: value for name, value in fields.items() if value}
    steps = steps_in(body, title, width, "new rule" in fields.get("type", "").casefold())
    number, revision = int(header["number"]), int(header["revision"] or 0)
    return DigestProposal(number, revision, title, fields, steps, lines[0].number)


def _header_fields(line: SourceLine) -> dict[str, str]:
    text = " ".join(line.text.split())
    if field := _FIELD.fullmatch(text):
        name = field["name"].casefold().replace("adoption ", "").replace("proposer", "author")
        return {name: field["value"]}
    found = _MODIFIED.fullmatch(text) or (_BYLINE.fullmatch(text) if len(text) < 100 else None)
    return found.groupdict(default="") if found else {}


def _doubts(proposal: DigestProposal, file: str) -> list[Problem]:
    if not any(step.heading for step in proposal.steps):
        message = f"proposal {proposal.number} has no text to make a change from"
        return [Problem(message, file, proposal.line, warning=True)]
    hint = "If it is adopted, the referee carries it out. Or rewrite it in the proposal's file."
    doubts = [
        Problem(f"proposal {proposal.number}: {step.doubt}", file, step.line, warning=True)
        for step in proposal.steps
        if step.doubt
    ]
    return doubts + [
        Problem(
            f"proposal {proposal.number}: this is no change to a rule, so it is kept as a "
            f'prose Once: "{" ".join(step.body.split())[:60]}…"',
            file,
            step.line,
            hint,
            warning=True,
        )
        for step in proposal.steps
        if step.heading == "Once"
    ]
