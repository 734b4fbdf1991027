"""The differences between two texts."""

import re
from difflib import SequenceMatcher, unified_diff
from itertools import groupby
from typing import Literal

Piece = tuple[Literal["same", "removed", "added"], str]

_WORD = re.compile(r"\w+|\s+|[^\w\s]")
# Matching words takes time with the square of their number, so past this a passage is replaced.
_MOST_PAIRS = 2_000_000


def redline(old: str, new: str) -> list[Piece]:
    """Pieces that give `new` without the removed ones, and `old` without the added ones.

    Only spacing may differ from `old`: wrapping a line elsewhere is no change.
    """
    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    pieces: list[Piece] = []
    for tag, a, b, c, d in SequenceMatcher(None, before, after).get_opcodes():
        gone, come = "".join(before[a:b]), "".join(after[c:d])
        pieces += [("same", come)] if tag == "equal" else _words(gone, come)
    return [piece for piece in pieces if piece[1]]


def in_brief(old: str, new: str, context: int) -> list[Piece]:
    """The redline, with only about `context` characters of what is the same beside each change."""
    runs = groupby(redline(old, new), key=lambda piece: piece[0])
    pieces = [(kind, "".join(text for _, text in run)) for kind, run in runs]
    for place, (kind, text) in enumerate(pieces):
        if kind == "same" and len(text) > 3 * context:
            start = text[:context].rpartition(" ")[0] if place else ""
            end = text[-context:].partition(" ")[2] if place < len(pieces) - 1 else ""
            pieces[place] = kind, f"{start} … {end}"
    return pieces


def by_lines(old: str, new: str) -> str:
    """A unified diff with no heading, as suits code."""
    return "\n".join(list(unified_diff(old.splitlines(), new.splitlines(), lineterm="", n=2))[2:])


def _words(old: str, new: str) -> list[Piece]:
    before, after = _WORD.findall(old), _WORD.findall(new)
    if len(before) * len(after) > _MOST_PAIRS:
        return [("removed", old), ("added", new)]
    keys = [[word.strip() or " " for word in words] for words in (before, after)]
    codes = SequenceMatcher(" ".__eq__, keys[0], keys[1], autojunk=False).get_opcodes()
    pieces: list[Piece] = []
    gone = come = ""
    for index, (tag, a, b, c, d) in enumerate(codes):
        text = "".join(after[c:d])
        # A lone space between two changes reads better as part of one change.
        if tag == "equal" and (text.strip() or index in (0, len(codes) - 1)):
            pieces += [("removed", gone), ("added", come), ("same", text)]
            gone = come = ""
        else:
            gone, come = gone + "".join(before[a:b]), come + text
    return [*pieces, ("removed", gone), ("added", come)]
