"""Proposal files, and the one list of changes that a proposal becomes."""

import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher

import msgspec
from msgspec.structs import replace

from gitnomic.formats import frontmatter
from gitnomic.formats.headings import NearMiss, included, meant_by, read_heading
from gitnomic.formats.markdown import Block, TooManyBlocks, blocks, trimmed
from gitnomic.formats.rulefile import fence_problems
from gitnomic.formats.text import one_line
from gitnomic.model import limits
from gitnomic.model.problem import Problem, errors, suggest
from gitnomic.model.proposal import Change, Draft
from gitnomic.model.values import Json

# The text of each ready-made proposal, by name.
Library = Mapping[str, str]

_SPLIT = "Split it into several proposals."
_NESTED = re.compile(r"(?im)^ +(?:```|~~~)[`~]* *(?:example|starlark)\b")
_NEEDS_BODY = ("enact", "amend", "add", "once")
_ASIDES = ("why", "rationale", "note", "reason", "motiv", "background", "discussion", "comment")


@dataclass
class Reading:
    """A proposal as far as it could be read."""

    title: str = ""
    meta: dict[str, Json] = field(default_factory=dict)
    needs: list[str] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    # The change that some heading which is only comment begins like.
    meant: str = ""


def too_large(file: str) -> Problem:
    message = f"a proposal may be at most {limits.size_text(limits.PROPOSAL_BYTES)}"
    return Problem(message, file, 1, _SPLIT)


def read_draft(
    text: str,
    file: str,
    library: Library,
    edits: tuple[Change, ...] = (),
    title: str = "",
    bundled: tuple[str, ...] = (),
) -> tuple[Draft, list[Problem]]:
    """The draft that a file and direct edits make together, and every problem with it.

    `title` serves where the file has none. Edits come first, as they were made to the rules
    as they stood; then come the library's proposals named in `bundled`.
    """

    def past(most: int, what: str, line: int = 1) -> tuple[Draft, list[Problem]]:
        problem = Problem(f"a proposal may have at most {most:,} {what}", file, line, _SPLIT)
        return Draft(title, "", (), file=file), [problem]

    parts = (text, *(edit.body for edit in edits))
    if sum(len(part.encode()) for part in parts) > limits.PROPOSAL_BYTES:
        return Draft(title, "", (), file=file), [too_large(file)]
    if sum(part.count("\n") for part in parts) > limits.PROPOSAL_LINES:
        return past(limits.PROPOSAL_LINES, "lines")
    try:
        reading = _read(text, file, library, ())
    except TooManyBlocks as many:
        return past(limits.PROPOSAL_BLOCKS, "paragraphs, headings and items", many.args[0])
    extras = [_read(library[name], f"library:{name}", library, (name,)) for name in bundled]
    changes = (*edits, *(change for part in (*extras, reading) for change in part.changes))
    if len(changes) > limits.PROPOSAL_CHANGES:
        return past(limits.PROPOSAL_CHANGES, "changes")
    if not changes and not errors(reading.problems):
        hint = "To make a new rule, put its text under a heading like `## Enact Courtesy`."
        hint = f"Did you mean `{reading.meant}`?" if reading.meant else hint
        reading.problems.append(Problem("this proposal makes no change", file, 1, hint))
    name = one_line(reading.title or title or (changes[0].heading if changes else ""))
    draft = Draft(
        title=name[: limits.HEADING_LENGTH],
        digest=digest_of(changes, reading.meta),
        changes=changes,
        text=text,
        meta=reading.meta,
        needs=tuple(dict.fromkeys(reading.needs)),
        file=file,
    )
    return draft, reading.problems


def _read(text: str, file: str, library: Library, within: tuple[str, ...]) -> Reading:
    yaml, line, rest = frontmatter.split(text)
    front = frontmatter.read(yaml, file, line)
    front.check_spelling(("emergency", "needs"))
    meta = dict(front.values)
    if "emergency" in meta:
        meta["emergency"] = front.flag("emergency", False)
    reading = Reading(str(meta.pop("title", "") or ""), meta, list(front.names("needs")))
    reading.problems += front.problems
    lines = rest.split("\n")
    found = blocks(rest, limits.PROPOSAL_BLOCKS)
    ends = iter([*(block.start for block in found if block.level == 2), len(lines)][1:])
    in_body = False
    for block in found:
        at = block.start + 1

        def complain(message: str, hint: str, warning: bool = False, at: int = at) -> None:
            reading.problems.append(Problem(message, file, at, hint, warning))

        if len(reading.changes) > limits.PROPOSAL_CHANGES:
            break
        if block.level == 2:
            body = "\n".join(lines[block.end : next(ends)])
            known = len(reading.problems)
            change = _read_section(block, body, reading, complain, library, within)
            if change:
                reading.changes.append(replace(change, file=file, line=at))
            elif included(block.text):
                pass
            elif len(reading.problems) == known and (meant := meant_by(block.text)):
                reading.meant, hint = reading.meant or meant, f"Did you mean `{meant}`?"
                complain("this heading is read as comment, and changes nothing", hint, True)
            elif in_body and not any(word in block.text.casefold() for word in _ASIDES):
                hint = "To keep it in the rule above, make it a `###` heading."
                complain("this heading ends the change above; what follows is comment", hint, True)
            in_body = change is not None and change.kind in _NEEDS_BODY
        elif block.level == 1 and not reading.title and not reading.changes:
            reading.title = block.text
        elif _misplaced(block, in_body):
            complain("a change must be a level-2 heading", "Begin the line with `## `.")
        elif not in_body and not block.closed:
            reading.problems += fence_problems(block, file, at)
        elif block.language == "example" and (not in_body or reading.changes[-1].kind == "once"):
            hint = "Put it under the heading of the rule that it shows."
            complain("this example belongs to no rule, and is not played", hint, True)
        elif in_body and block.items and _NESTED.search("\n".join(lines[block.start : block.end])):
            complain("a fence in this list will not run", "Start it at the left margin.", True)
        elif in_body:
            # Errors are found when the change is applied, and warnings would be lost there.
            reading.problems += [p for p in fence_problems(block, file, at) if p.warning]
    return reading


def _misplaced(block: Block, in_body: bool) -> bool:
    unspaced = block.kind == "paragraph" and block.text.startswith("##")
    if not (unspaced or block.level) or len(block.text) > limits.HEADING_LENGTH:
        return False
    heading = block.text.split("\n")[0].lstrip("#")
    try:
        change = read_heading(heading)
    except NearMiss:
        return unspaced
    # A rule may well have a section called "Once" or "Amend freely", but not "Repeal 12".
    if in_body and not unspaced:
        return change is not None and (change.is_wide or any(map(str.isdigit, change.rule)))
    return change is not None or included(heading) is not None


def _read_section(
    block: Block,
    body: str,
    reading: Reading,
    complain: Callable[[str, str], None],
    library: Library,
    within: tuple[str, ...],
) -> Change | None:
    if len(block.text) > limits.HEADING_LENGTH:
        hint = "A line of dashes right under a paragraph makes it a heading; leave a blank line."
        complain(f"a heading may be at most {limits.HEADING_LENGTH} characters", hint)
        return None
    if name := included(block.text):
        if name not in library or name in within:
            known = f"The library has {', '.join(library)}."
            complain(f"there is no library:{name} to include", suggest(name, library, known))
            return None
        inner = _read(library[name], f"library:{name}", library, (*within, name))
        reading.title = reading.title or inner.title
        reading.needs += inner.needs
        reading.changes += inner.changes
        reading.problems += inner.problems
        return None
    try:
        change = read_heading(block.text)
    except NearMiss as miss:
        complain(*miss.args)
        return None
    if change is None or change.kind not in _NEEDS_BODY:
        return change
    if not body.strip():
        complain(f"`{change.heading}` has no text under it", "Write the text on the lines below.")
        return None
    blank = body.count("\n", 0, len(body) - len(body.lstrip()))
    return replace(change, body=trimmed(body), body_line=block.end + blank + 1)


def digest_of(changes: tuple[Change, ...], meta: dict[str, Json]) -> str:
    def essence(change: Change) -> object:
        if change.kind != "edit":
            return replace(change, heading="", file="", line=0, body_line=0)
        # Only the lines that differ count, so that a rebase leaves the votes standing.
        old, new = change.base.split("\n"), change.body.split("\n")
        hunks = SequenceMatcher(None, old, new).get_opcodes()
        return [change.rule] + [
            # An insertion removes nothing, so the line above it tells its place.
            (old[a:b] or {"after": next(filter(None, reversed(old[:a])), "")}, new[c:d])
            for tag, a, b, c, d in hunks
            if tag != "equal"
        ]

    content = msgspec.json.encode([meta, [essence(change) for change in changes]], order="sorted")
    return hashlib.sha256(content).hexdigest()[:32]
