"""How the log names what was done in chat."""

from gitnomic.chat.service import Heard
from gitnomic.model.identity import CHATS
from gitnomic.play.answers import origin_for


def _tap(service: str) -> str:
    return f"{service}-tap"


KINDS = (*CHATS, *map(_tap, CHATS))


def of(service: str, heard: Heard) -> str:
    if heard.kind == "said":
        return f"{service}:{heard.position}"
    return origin_for(_tap(service), heard.user, heard.key)


def position_in(service: str, origin: str) -> int:
    """The message that a record answers, if that was typed on this service; otherwise 0."""
    kind, position, *_ = (*origin.split(":"), "")
    return int(position) if kind == service and position.isdecimal() else 0
