"""What a chat service is asked to do."""

from collections.abc import Callable
from typing import Protocol

from msgspec import Struct

from gitnomic.model.problem import Unavailable


class Rejected(Unavailable):
    """The service will never take this message, though it may take the next."""


class Ping(Struct, frozen=True):
    """A player who must act, with their id on each service that they have linked."""

    name: str
    links: dict[str, str] = {}


class Post(Struct, frozen=True, omit_defaults=True):
    """`text` may hold players' words, and pings nobody. Only `pings` does."""

    text: str
    link: str = ""
    pings: tuple[Ping, ...] = ()


class Topic(Protocol):
    name: str

    def set_topic(self, link: str) -> None: ...


class Channel(Topic, Protocol):
    """Posting and setting the topic raise `Unavailable` when the service fails."""

    def post(self, message: Post) -> None: ...


def shortened(text: str, room: int, escape: Callable[[str], str]) -> str:
    """`text` escaped, and cut so that no escape is split and the result fits."""
    while len(escaped := escape(text)) > max(room, 1):
        text = text[: min(len(text) * room // len(escaped), len(text)) - 2].rstrip() + "…"
        if room < 20:
            return "…"
    return escaped
