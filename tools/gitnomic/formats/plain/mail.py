"""What e-mail does to a text on its way: MIME parts and quoted-printable."""

import email
import email.policy
import quopri
import re

from msgspec.structs import replace

from gitnomic.formats.plain.lines import SourceLine
from gitnomic.formats.text import clean, decode

_HEADERS = re.compile(r"(?:From .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*)+")
_PACKED = re.compile(r"^content-(type: *multipart/|transfer-encoding: *base64)", re.I | re.M)
_DECLARED = re.compile(r"^content-transfer-encoding: *quoted-printable", re.I | re.M)
_ESCAPE = re.compile(r"=3D|=20$|=[C-F][0-9A-F]=[89AB][0-9A-F]|[a-z ]=\n(?=[a-z])", re.M)
_BYTES = re.compile(r"(?:=[0-9A-F]{2})+")


def unpacked(text: str, file: str) -> str:
    """The text inside a saved MIME message or page. Any other text is returned as it is."""
    headers = _HEADERS.match(text[:50_000])
    if not headers or not _PACKED.search(headers[0]):
        return text
    parts: dict[str, list[str]] = {"text/plain": [], "text/html": []}
    for part in email.message_from_bytes(text.encode(), policy=email.policy.default).walk():
        data = part.get_payload(decode=True)
        if part.get_content_type() in parts and isinstance(data, bytes):
            parts[part.get_content_type()].append(decode(data, file))
    return "\n\n".join(parts["text/plain"] or parts["text/html"][:1]) or text


def is_escaped(text: str) -> bool:
    """Whether this is quoted-printable, which archives often serve without its header."""
    escapes = len(_ESCAPE.findall(text))
    # In quoted-printable every equals sign opens an escape or ends a line.
    others = len(re.findall(r"=(?![0-9A-F]{2}|$)", text, re.M))
    return escapes > others and (escapes > 1 or bool(_DECLARED.search(text)))


def without_escapes(lines: list[SourceLine]) -> list[SourceLine]:
    if not is_escaped("\n".join(line.text for line in lines)):
        return lines
    joined: list[SourceLine] = []
    parts: list[SourceLine] = []
    for line in lines:
        parts.append(line)
        if not line.text.endswith("=") or line.text.endswith("==") or line is lines[-1]:
            whole = "".join(part.text[:-1] for part in parts[:-1]) + line.text
            joined.append(replace(parts[0], text=_BYTES.sub(_decoded, whole)))
            parts = []
    return joined


def _decoded(escapes: re.Match[str]) -> str:
    data = quopri.decodestring(escapes[0].encode())
    try:
        text = data.decode()
    except UnicodeDecodeError:
        text = data.decode("cp1252", errors="replace")
    return clean(text).replace("\n", " ")
