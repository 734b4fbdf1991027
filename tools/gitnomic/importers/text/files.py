"""Reading the files that a host points at."""

from pathlib import Path

from gitnomic.formats.plain.mail import unpacked
from gitnomic.formats.text import decode
from gitnomic.model import limits
from gitnomic.model.problem import Invalid, Problem

SOURCE_BYTES = 10 * limits.MB
SOURCE_FILES = 5000


def too_large(file: str) -> Invalid:
    message = (
        f"an import may be at most {limits.size_text(SOURCE_BYTES)} and {SOURCE_FILES:,} files"
    )
    return Invalid(Problem(message, file, 1, "Point at the text alone."))


def read_source(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            data = stream.read(SOURCE_BYTES + 1)
    except OSError as error:
        raise Invalid(Problem(f"cannot read this file: {error.strerror}", str(path))) from None
    if len(data) > SOURCE_BYTES:
        raise too_large(str(path))
    if data.startswith((b"PK\x03\x04", b"%PDF", b"\xd0\xcf\x11\xe0", b"{\\rtf")):
        hint = "Save or export it as plain text, HTML or (for scores) CSV."
        raise Invalid(Problem("this is a document or workbook, not text", str(path), 1, hint))
    text = unpacked(decode(data, str(path)), str(path))
    if not text.strip():
        raise Invalid(Problem("this file is empty", str(path)))
    return text
