"""How far a bot has got. A server keeps that itself, and `sync` keeps it as marks."""

from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from gitnomic.bots import origins
from gitnomic.chat.service import Service
from gitnomic.model import clock
from gitnomic.model.config import Config
from gitnomic.model.game import Game
from gitnomic.store import log


class Progress(Struct):
    # The last message that was dealt with, the last record told of, and the topic's version.
    heard: int
    told: int
    topic: int | None = None

    def marks(self, service: str) -> dict[str, int]:
        found = {"heard": self.heard, "told": self.told, "topic": self.topic}
        return {f"{service}-{name}": value for name, value in found.items() if value is not None}


def marked(service: str, marks: Mapping[str, list[int]]) -> Progress | None:
    heard, told, topic = (marks.get(f"{service}-{name}") for name in ("heard", "told", "topic"))
    return (
        Progress(max(heard), max(told), max(topic) if topic else None) if heard and told else None
    )


def last_played(root: Path, service: str) -> int:
    """The position of the latest message that the log has."""
    records = log.holding(root, f'"origin":"{service}:'.encode())
    return max((origins.position_in(service, r.input.origin) for r in records), default=0)


def resumed(
    root: Path, service: Service, config: Config, game: Game, now: float, known: Progress | None
) -> Progress:
    """What is `known`, unless the channel has been connected anew.

    A channel may hold years of another game's moves, which must not be played.
    """
    start = config.chat.start_on(service.name)
    if known and known.heard >= start:
        return known
    start = start or service.position_at(now - clock.HOUR)
    return Progress(max(start, last_played(root, service.name)), game.seq)
