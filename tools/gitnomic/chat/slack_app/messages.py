"""Reading a message as Slack sends it."""

import re
from collections.abc import Callable
from decimal import Decimal
from xml.sax.saxutils import unescape

from msgspec import Struct

from gitnomic.chat.service import Attached, Heard

MICROSECONDS = 1_000_000

_BRACKETED = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
# The others are notices, such as of a new topic or of an edit.
_BY_A_PERSON = ("", "file_share", "thread_broadcast")


class _File(Struct):
    name: str | None = None
    size: int = 0
    url_private_download: str = ""


class Message(Struct):
    ts: str
    subtype: str = ""
    user: str = ""
    bot_id: str | None = None
    text: str = ""
    thread_ts: str = ""
    latest_reply: str = ""
    edited: dict[str, object] | None = None
    files: tuple[_File, ...] = ()


def position_of(ts: str) -> int:
    return int(Decimal(ts or 0) * MICROSECONDS)


def ts_of(position: int) -> str:
    return f"{position // MICROSECONDS}.{position % MICROSECONDS:06}"


def heard(message: Message) -> Heard:
    position, time = position_of(message.ts), float(message.ts)
    if message.bot_id or message.subtype not in _BY_A_PERSON:
        return Heard("said", "", time, "", position)
    return Heard(
        "said",
        message.user,
        time,
        message.text,
        position,
        under=0 if message.thread_ts == message.ts else position_of(message.thread_ts),
        is_edited=message.edited is not None,
        files=tuple(Attached(f.name or "", f.size, f.url_private_download) for f in message.files),
    )


def plain(text: str, mention: Callable[[str], str]) -> str:
    """Brackets are read before entities, so that a typed `<@U123>` mentions nobody."""

    def typed(found: re.Match[str]) -> str:
        target, label = found[1], found[2]
        match target[:1]:
            case "@":
                return mention(target[1:])
            case "#":
                return f"#{label}" if label else target
            case "!":
                return label or f"@{target[1:]}"
        # Slack makes a link of `p.id` by itself, and labels that with what was typed.
        is_own = (
            label
            and target.startswith("http")
            and not target.rstrip("/").endswith(label.rstrip("/"))
        )
        return f"{label} ({target})" if is_own else label or target

    return unescape(_BRACKETED.sub(typed, text))
