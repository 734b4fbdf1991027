"""Letters as Discord's Markdown, and a message's text as it was typed."""

import re
from collections.abc import Callable, Sequence

from gitnomic.chat.discord import escape
from gitnomic.chat.letters import Part, Span

_MARKS = {"strong": "**", "added": "**", "removed": "~~"}
# Marks count only next to words, and within one line.
_WORDS = re.compile(r"\S(?:.*\S)?")
_MENTION = re.compile(r"<@!?(\d+)>")
# Nothing can be escaped in a block. The engine drops this again from text that is copied back.
_GAP = "\u200b"


def _span(span: Span) -> str:
    if span.style == "mention":
        return f"<@{span.text}>"
    if span.style == "link":
        return f"<{span.text}>"
    if span.style == "code" and "`" not in span.text:
        return f"`{span.text}`"
    mark = _MARKS.get(span.style, "")
    return _WORDS.sub(lambda words: f"{mark}{words[0]}{mark}", escape(span.text))


def _part(part: Part) -> str:
    if part.kind == "block":
        return "```\n" + re.sub("`(?=`)", f"`{_GAP}", part.text) + "\n```"
    text = "".join(map(_span, part.spans))
    return "\n".join(f"> {row}" for row in text.split("\n")) if part.kind == "quote" else text


def content(parts: Sequence[Part]) -> str:
    return "\n".join(map(_part, parts))


def size(parts: Sequence[Part]) -> int:
    """The larger of the ways in which Discord may count."""
    return len(content(parts).encode("utf-16-le", "replace")) // 2


def plain(text: str, mention: Callable[[str], str]) -> str:
    return _MENTION.sub(lambda found: mention(found[1]), text)
