"""A mailed proposal as paragraphs, `{ }` blocks and `[[comments]]`."""

import re
from typing import Literal

from msgspec import Struct

_TOKEN = re.compile(r"\[\[|\]\]|\{{1,3}|\}{1,3}|\n[ \t]*\n")
_LONE_CLOSER = re.compile(r"^ *\}+ *$", re.M)


class Piece(Struct, frozen=True):
    # "text" is what follows an instruction in its own paragraph.
    kind: Literal["paragraph", "block", "comment", "text"]
    # A block's text comes without its braces.
    text: str
    line: int
    closed: bool = True


def pieces(text: str, first_line: int) -> list[Piece]:
    """The top level of `text`. Braces inside a block, a comment or a sentence are only text."""
    found: list[Piece] = []
    start = at = 0
    line = first_line

    def take(
        kind: Literal["paragraph", "block"], begin: int, end: int, resume: int, closed: bool = True
    ) -> None:
        nonlocal start, line
        part = text[begin:end]
        if part.strip(" \n."):
            comment = kind == "paragraph" and not without_comments(part)[0]
            blank = text.count("\n", start, begin + len(part) - len(part.lstrip()))
            found.append(Piece("comment" if comment else kind, part, line + blank, closed))
        line += text.count("\n", start, resume)
        start = resume

    while token := _TOKEN.search(text, at):
        at = token.end()
        if token[0] == "[[":
            at = _comment_end(text, at)
        elif token[0][0] == "\n":
            take("paragraph", start, token.start(), at)
        elif token[0][0] == "{" and _opens_block(text[start : token.start()]):
            end, resume, closed = _block_end(text, token)
            take("paragraph", start, token.start(), token.start())
            take("block", at, end, resume, closed)
            at = resume
    take("paragraph", start, len(text), len(text))
    return found


def without_comments(text: str) -> tuple[str, list[str]]:
    """The text on one line without its comments, and the comments."""
    *parts, last = text.split("]]")
    kept, comments = [], []
    for part in parts:
        before, opened, comment = part.partition("[[")
        kept.append(before if opened else f"{part}]]")
        comments += [f"[[{' '.join(comment.split())}]]"] if opened else []
    return " ".join(" ".join([*kept, last]).split()).replace(" :", ":"), comments


def _comment_end(text: str, at: int) -> int:
    end = text.find("]]", at, at + 20_000)
    return end + 2 if end >= 0 else at


def _opens_block(before: str) -> bool:
    lead = before[-200:].rpartition("\n")[2].strip()
    return not lead or lead.endswith((":", "read", "with", "]]", "rule", "Rule"))


def _block_end(text: str, opener: re.Match[str]) -> tuple[int, int, bool]:
    """Where a block's text ends, where its braces do, and whether they match."""
    depth, at = len(opener[0]), opener.end()
    while token := _TOKEN.search(text, at):
        at = token.end()
        if token[0] == "[[":
            at = _comment_end(text, at)
        elif token[0][0] == "{":
            depth += len(token[0])
        elif token[0][0] == "}":
            depth -= len(token[0])
            if depth <= 0:
                end = at + depth
                return max(opener.end(), end - len(opener[0])), end, True
    # "{{" is often closed by one brace. Any other block left open takes all the rest.
    short = _LONE_CLOSER.search(text, opener.end()) if len(opener[0]) > 1 else None
    return (*short.span(), False) if short else (len(text), len(text), False)
