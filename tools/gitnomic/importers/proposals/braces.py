"""A mailed proposal as paragraphs, comments and blocks. A block is text whose end is marked."""

import re
from typing import Literal

from msgspec import Struct

from gitnomic.formats.text import one_line
from gitnomic.importers.proposals.orders import VERBS

_COMMENT = r"\[\[(?>(?:[^\[\]]++|\[(?!\[)|\](?!\]))*)\]\]"
_PROVISO = re.compile(r"(?i)\[(?:only |but )?(?:if|unless|provided|assuming)\b")
_START = re.compile(r"(?<! )( *+)(?![. ]*+$)(\{{1,3}|\d\d?\. |\S)", re.M)
_BLOCK = (
    r' *(?:```(?!\w+\n)((?s:.+?))```|["“]([^"“”]+)["”][. ]*$|>.*(?>(?:\s*+>.*)*)|(?s:```.+?```))'
)
# A paragraph also ends where a text, an item or another order begins.
_PARAGRAPH_END = re.compile(
    rf"{_COMMENT}|(?P<end>\n *+(?:[\n{{>]|```|[-*•] |\d\d?[.)] )|(?<=:) *[\n{{]|\Z"
    rf"|(?<=\.)\s+(?:\[(?!\[)|(?:{VERBS})\b)|(?<=read:|rule:|with:|text:|lows:|wing:) "
    r'|(?<=[\d"”]:) |(?<=read|with|rule) *\{|(?<=\]\]) *\{|(?<=read)\s+["“])',
    re.I,
)


class Piece(Struct, frozen=True):
    kind: Literal["paragraph", "block", "comment"]
    # A block's text comes without its braces, fence or quoting.
    text: str
    line: int
    closed: bool = True


def pieces(text: str, first_line: int) -> list[Piece]:
    """The top level of `text`. Braces inside a block, a comment or a sentence are only text."""
    found: list[Piece] = []
    at, line, margin = 0, first_line, len(text)
    while start := _START.search(text, at):
        line += text.count("\n", at, start.start())
        piece, at = _piece(text, start, line, margin)
        found.append(piece)
        line += text.count("\n", start.start(), at)
        margin = len(start[1]) + 1 if piece.kind == "paragraph" else margin
    return found


def without_comments(text: str) -> tuple[str, list[str]]:
    """The text on one line without its comments, and the comments."""
    return one_line(re.sub(_COMMENT, " ", text)), re.findall(_COMMENT, one_line(text))


def _piece(text: str, start: re.Match[str], line: int, margin: int) -> tuple[Piece, int]:
    """The piece that begins at `start`, and its end. Text indented past `margin` is a block."""
    (begin, at), mark = start.span(), start[2]
    if closer := {"{": "}", "[": "]"}.get(mark[0]):
        depth, marks = 0, re.compile(rf"{_COMMENT}|\{mark[0]}|\{closer}")
        for token in marks.finditer(text, begin):
            depth, at = depth + (token[0] == mark[0]) - (token[0] == closer), token.end()
            if not depth:
                break
        if depth or not text.endswith(closer * len(mark), 0, at):
            return Piece("paragraph", text[begin:], line, closed=False), len(text)
        if closer == "}":
            return Piece("block", text[start.end() : at - len(mark)], line), at
        if re.compile(r"[. ]*$", re.M).match(text, at) and not _PROVISO.match(text, start.start(2)):
            return Piece("comment", text[begin:at], line), at
    if block := re.compile(_BLOCK, re.M).match(text, begin):
        inner = block[1] or block[2] or re.sub(r"(?m)^ *> ?", "", block[0])
        return Piece("block", inner, line), block.end()
    inset = len(start[1]) > margin
    stops = re.compile(rf"(?P<end>\n {{0,{margin}}}\S|\Z)") if inset else _PARAGRAPH_END
    end = next(stop.start() for stop in stops.finditer(text, at) if stop.lastgroup)
    return Piece("block" if inset else "paragraph", text[begin:end], line), end
