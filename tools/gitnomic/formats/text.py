"""Turning bytes, however they were saved, into plain text."""

import codecs
import re

from gitnomic.model.problem import Invalid, Problem

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LINE_ENDS = re.compile("\r\n?|[\x85\u2028\u2029]")
_SPACES = re.compile("[\xa0\u2000-\u200a\u202f\u205f]")
# Controls could drive a terminal, and direction overrides could make code read as what it is not.
_UNSEEN = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
# Text copied from a terminal. Without its escape alone, the rest of a code would hide a heading.
_COLOUR_CODES = re.compile(r"\x1b\[[\d;]{0,40}m")
_STRAY = re.compile("[\udc80-\udcff]")
# No language that Windows-1252 serves has so many accented letters in a row.
_GARBLED = re.compile("[À-ÿ]{5}")
_QUOTES = str.maketrans("“”„‟‘’‚‛", "\"\"\"\"''''")


def decode(data: bytes, file: str) -> str:
    """The text of a file in UTF-8, UTF-16, UTF-32 or Windows-1252."""
    for encoding in _encodings(data):
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\x00" not in text:
            return clean(_from_windows(data, text, file) if encoding == "cp1252" else text)
    raise Invalid(Problem("this is not a text file", file, 1, "Save it as plain text in UTF-8."))


def _encodings(data: bytes) -> list[str]:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return [encoding]
    even, odd = data[:400:2].count(0), data[1:400:2].count(0)
    if max(even, odd) > len(data[:400]) // 4:
        return ["utf-16-le" if odd > even else "utf-16-be"]
    return ["utf-8", "cp1252"]


def _from_windows(data: bytes, text: str, file: str) -> str:
    """`text`, unless Windows-1252 was only the last resort and has garbled it."""
    mixed = data.decode(errors="surrogateescape")
    strays = _STRAY.findall(mixed)
    foreign = len(mixed) - len(mixed.encode("ascii", "ignore"))
    if foreign >= 2 * len(strays):
        # UTF-8, with a few characters added in an older editor.
        return _STRAY.sub(lambda stray: bytes([ord(stray[0]) - 0xDC00]).decode("cp1252"), mixed)
    if run := _GARBLED.search(text):
        message = "this file is in an encoding other than UTF-8, UTF-16 or Windows-1252"
        line = text.count("\n", 0, run.start()) + 1
        raise Invalid(Problem(message, file, line, "Save it as UTF-8."))
    return text


def clean(text: str) -> str:
    """`text` with one kind of line end and of space, and nothing invisible."""
    text = _SPACES.sub(" ", _LINE_ENDS.sub("\n", _COLOUR_CODES.sub("", text)))
    return _UNSEEN.sub("", text)


def straight(text: str) -> str:
    """`text` with the quotes that a keyboard has."""
    return text.translate(_QUOTES)


def one_line(text: str) -> str:
    return " ".join(text.split())


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def abridged(text: str, most: int) -> str:
    """The first `most` characters, and a mark if there were more."""
    return text if len(text) <= most else f"{text[:most]}…"
