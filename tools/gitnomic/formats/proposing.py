"""`/propose`: its words, and the fenced block that follows it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from gitnomic.formats.text import straight

VERB = "propose"
# In a transcript, this takes a proposal in the same ways.
ADOPT = "adopt"
USAGE = (
    "Write /propose with the proposal in a fenced block on the lines below, or "
    "/propose library:NAME. Add the number of your open proposal to revise it, and --with-needs "
    "to bundle what it needs from the library."
)
FENCE = re.compile(r"(?P<indent> {0,3})(?P<mark>`{3,}(?=[^`]*$)|~{3,}) *(?P<info>.*)")
_COMMAND = re.compile(rf"\s*/{VERB}(?!\S)", re.I)
_DASHES = "(?:--|[—–])?"
_OPTION = re.compile(
    rf"\s*(?:`?library: ?(?P<library>[\w-]+)`?|(?P<needs>{_DASHES}with[- ]needs)"
    rf"|(?:{_DASHES}revise[ =]+)?(?P<revises>[0-9]{{1,9}}))[.,:]?(?!\S)",
    re.I,
)
_LONGER = "Put the whole proposal between two lines of {mark}, longer than any fence inside it."


@dataclass(frozen=True)
class Options:
    library: str = ""
    revises: int | None = None
    with_needs: bool = False


@dataclass(frozen=True)
class Enclosed:
    """A block that ends before line `end`. With a `flaw`, its end is in doubt."""

    text: str
    end: int
    flaw: str = ""


def read_options(words: str) -> Options | None:
    """None if anything else is there, such as a path."""
    words, at, found = straight(words).strip(), 0, dict[str, str]()
    while option := _OPTION.match(words, at):
        name = option.lastgroup or ""
        if name in found:
            return None
        found[name], at = option[name], option.end()
    revises = int(found["revises"]) if "revises" in found else None
    return None if words[at:] else Options(found.get("library", ""), revises, "needs" in found)


def enclosed(lines: Sequence[str], start: int) -> Enclosed:
    """The block that opens on line `start`, with any fences of its own.

    Markdown would end it where the first of those ends, and so cut a rule off at its code.
    """
    outer = FENCE.fullmatch(lines[start].strip())
    assert outer
    mark, inner = outer["mark"], ""
    margin = re.compile(f"^ {{0,{len(lines[start]) - len(lines[start].lstrip())}}}")
    body: list[str] = []
    for at in range(start + 1, len(lines)):
        line = margin.sub("", lines[at])
        fence = FENCE.fullmatch(line.rstrip())
        # No fence that is shorter, or of the other kind, can be taken for the block's end.
        if fence and fence["mark"].startswith(mark):
            if fence["info"]:
                inner = inner or fence["mark"]
            elif not inner:
                return Enclosed("".join(body), at + 1)
            elif fence["mark"].startswith(inner):
                inner = ""
        body.append(f"{line}\n")
    flaw = f"The block after /propose is never closed. {_longer_fence(mark)}"
    return Enclosed("".join(body), len(lines), flaw)


def ends_in_doubt(lines: Sequence[str], start: int, end: int) -> bool:
    """Whether the fence that closed a block may have opened a plain one inside it."""
    mark, last = _mark(lines[start]), ""
    for line in lines[end:]:
        if _mark(line).startswith(mark):
            return not _COMMAND.match(last)
        last = line if line.strip() else last
    return False


def doubt(lines: Sequence[str], start: int) -> str:
    advice = _longer_fence(_mark(lines[start]))
    return f"It is not clear where the block after /propose ends. {advice}"


def _longer_fence(mark: str) -> str:
    return _LONGER.format(mark="four backticks" if len(mark) < 4 else "more backticks")


def _mark(line: str) -> str:
    fence = FENCE.fullmatch(line.strip())
    return fence["mark"] if fence else ""
