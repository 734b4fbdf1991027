"""What a bot writes. It is data, which each service draws, so no text in it is ever markup."""

import re
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

Style = Literal["", "strong", "added", "removed", "code", "link", "mention"]

_IN_A_FILE = {"added": "{{+{}+}}", "removed": "[-{}-]", "mention": ""}


class Span(Struct, frozen=True, omit_defaults=True):
    """The text of a `link` is its address, and of a `mention` the id of whom it pings."""

    text: str
    style: Style = ""


class Part(Struct, frozen=True, omit_defaults=True):
    """A `line` is the bot's own voice. A `quote` or a `block` is shown as set apart from that."""

    spans: tuple[Span, ...]
    kind: Literal["line", "quote", "block"] = "line"

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans)


class Button(Struct, frozen=True):
    label: str
    value: str


class Letter(Struct, frozen=True):
    parts: tuple[Part, ...]
    buttons: tuple[Button, ...] = ()

    @property
    def pings(self) -> list[str]:
        spans = (span for part in self.parts for span in part.spans)
        return list(dict.fromkeys(span.text for span in spans if span.style == "mention"))


def _spans(pieces: Iterable[str | Span]) -> tuple[Span, ...]:
    spans = (Span(piece) if isinstance(piece, str) else piece for piece in pieces)
    return tuple(span for span in spans if span.text)


def line(*pieces: str | Span) -> Part:
    """It has no break, so a player's words in it can never begin a line of the bot's."""
    return Part(tuple(Span(re.sub(r"\s+", " ", s.text), s.style) for s in _spans(pieces)))


def quote(*pieces: str | Span) -> Part:
    return Part(_spans(pieces), "quote")


def block(text: str) -> Part:
    return Part(_spans([text.strip("\n")]), "block")


def strong(text: str) -> Span:
    return Span(text, "strong")


def code(text: str) -> Span:
    return Span(text, "code")


def link(address: str) -> Span:
    return Span(address, "link")


def as_text(parts: Iterable[Part]) -> str:
    """For a file, where what goes is `[-marked so-]` and what comes `{+so+}`."""

    def drawn(part: Part) -> str:
        text = "".join(_IN_A_FILE.get(span.style, "{}").format(span.text) for span in part.spans)
        return text if part.kind == "line" else "\n".join(f"    {row}" for row in text.split("\n"))

    return "\n\n".join(map(drawn, parts)) + "\n"
