"""Turning bytes, however they were saved, into plain text."""

import re
from math import inf

from gitnomic.model.problem import Invalid, Problem

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_LINE_ENDS = re.compile("\r\n?|[\x85\u2028\u2029]")
_SPACES = re.compile("[\xa0\u2000-\u200a\u202f\u205f]")
# Controls could drive a terminal, and direction overrides could make code read as what it is not.
_UNSEEN = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
# Text copied from a terminal. Without its escape alone, the rest of a code would hide a heading.
_COLOUR_CODES = re.compile(r"\x1b\[[\d;]{0,40}m")
_QUOTES = str.maketrans("“”„‟‘’‚‛", "\"\"\"\"''''")


def decode(data: bytes, file: str) -> str:
    return decode_as_saved(data, file)[0]


def decode_as_saved(data: bytes, file: str) -> tuple[str, str]:
    """The text of a file, and the name of its encoding."""
    from charset_normalizer import from_bytes

    # Code, boards and leaderboards look like noise to the library, which then takes sound UTF-8
    # for something else. With so small a sample it goes only by what can be decoded.
    match = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=inf,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if match is None or "\x00" in str(match):
        message = "this is not a text file in UTF-8, Windows-1252, or UTF-16 with a byte-order mark"
        raise Invalid(Problem(message, file, 1, "Save it as plain text in UTF-8."))
    return clean(str(match)), match.encoding


def clean(text: str) -> str:
    """`text` with one kind of line end and of space, and nothing invisible."""
    text = _SPACES.sub(" ", _LINE_ENDS.sub("\n", _COLOUR_CODES.sub("", text)))
    return _UNSEEN.sub("", text)


def straight(text: str) -> str:
    """`text` with the quotes that a keyboard has."""
    return text if text.isascii() else text.translate(_QUOTES)


def one_line(text: str) -> str:
    return " ".join(text.split())


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def abridged(text: str, most: int) -> str:
    """The first `most` characters, and a mark if there were more."""
    return text if len(text) <= most else f"{text[:most]}…"
