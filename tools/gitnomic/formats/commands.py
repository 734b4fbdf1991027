"""Finding the commands in a comment."""

import re
from dataclasses import dataclass

from gitnomic.formats import proposing
from gitnomic.formats.markdown import blocks
from gitnomic.formats.text import clean
from gitnomic.model import limits


@dataclass(frozen=True)
class CommandLine:
    """A line that may be a command, with the fenced block that follows it."""

    text: str
    number: int
    attachment: str = ""
    # Why it must not be run, as when its words have been taken out.
    withheld: str = ""


def comment_lines(comment: str) -> list[CommandLine]:
    """Every line outside quotes and code. Which of them are commands is for the rules to say."""
    text = clean(comment)
    if (
        "\n" not in text.strip()
        and text.lstrip(" ").startswith("/")
        and not text.startswith("    ")
    ):
        return [CommandLine(text.strip(), 1)]
    lines = text.split("\n")
    found: list[CommandLine] = []
    start: int | None = 0
    # With more proposals than this the comment is refused, so the rest need not be read.
    for _ in range(limits.COMMENT_COMMANDS + 1):
        if start is not None:
            start = _up_to_a_proposal(lines, start, found)
    return found


def _up_to_a_proposal(lines: list[str], start: int, found: list[CommandLine]) -> int | None:
    """Adds to `found`. Returns the line after the next `/propose`'s block, if there is one."""
    attachable = False
    for block in blocks("\n".join([*[""] * start, *lines[start:]])):
        if block.kind == "fence" and attachable:
            found[-1] = CommandLine(found[-1].text, found[-1].number, block.text)
        attachable = block.kind in ("paragraph", "heading")
        # Markdown lets a quote run on into the next line, but the forge shows that line quoted.
        for at in range(block.start, block.end) if attachable else ():
            if verb_of(lines[at]) == proposing.VERB and (whole := _with_its_block(lines, at)):
                found.append(whole[0])
                return whole[1]
            found.append(CommandLine(lines[at].strip(), at + 1))
    return None


def _with_its_block(lines: list[str], at: int) -> tuple[CommandLine, int] | None:
    """If its end is in doubt it takes all the rest, since no line of a proposal is a command."""
    command, *opening = re.split("(?=```|~~~)", lines[at].strip(), maxsplit=1)
    start = next((n for n in range(at + 1, len(lines)) if lines[n].strip()), at)
    if opening:
        # As is usual in chat, the fence opens on the command's own line.
        lines, start = [*lines[:at], *opening, *lines[at + 1 :]], at
    if not proposing.FENCE.fullmatch(lines[start].strip()):
        return None
    block = proposing.enclosed(lines, start)
    if proposing.ends_in_doubt(lines, start, block.end):
        block = proposing.Enclosed(
            "\n".join(lines[start:]), len(lines), proposing.doubt(lines, start)
        )
    return CommandLine(command.strip(), at + 1, block.text, block.flaw), block.end


def verb_of(text: str) -> str:
    """Nothing unless the line opens with a slash: `help @bob` may be a rule's pattern."""
    return split_command(text)[0] if text.lstrip().startswith("/") else ""


def split_command(text: str) -> tuple[str, str]:
    """The verb of `/verb args` in lower case, and the rest."""
    verb, rest = [*text.strip().split(None, 1), "", ""][:2]
    return verb.removeprefix("/").casefold(), rest
