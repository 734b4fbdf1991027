"""Finding the commands in a comment."""

from dataclasses import dataclass

from gitnomic.formats.markdown import blocks
from gitnomic.formats.text import clean


@dataclass(frozen=True)
class CommandLine:
    """A line that may be a command, with the fenced block that follows it."""

    text: str
    number: int
    attachment: str = ""
    # Why its words have been taken out, if they have.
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
    attachable = False
    for block in blocks(text):
        if block.kind == "fence" and attachable:
            found[-1] = CommandLine(found[-1].text, found[-1].number, block.text)
        attachable = block.kind in ("paragraph", "heading")
        # Markdown lets a quote run on into the next line, but the forge shows that line quoted.
        if attachable:
            found += [CommandLine(lines[n].strip(), n + 1) for n in range(block.start, block.end)]
    return found


def verb_of(text: str) -> str:
    """Nothing unless the line opens with a slash: `help @bob` may be a rule's pattern."""
    return split_command(text)[0] if text.lstrip().startswith("/") else ""


def split_command(text: str) -> tuple[str, str]:
    """The verb of `/verb args` in lower case, and the rest."""
    verb, rest = [*text.strip().split(None, 1), "", ""][:2]
    return verb.removeprefix("/").casefold(), rest
