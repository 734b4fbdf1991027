"""Where one round gives way to the next, which may be in the middle of a record."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce

from msgspec.structs import replace

from gitnomic.model import effects as e
from gitnomic.model.fold import apply, meet
from gitnomic.model.game import Game
from gitnomic.model.record import Record


@dataclass
class Round:
    """It began in record `seq`. `game` is the game as the round left it, or as it is now."""

    number: int = 1
    title: str = ""
    seq: int = 0
    began: int = 0
    game: Game = field(default_factory=Game)
    ended: int | None = None
    winners: tuple[str, ...] = ()
    reason: str = ""
    # How much of each quantity changed hands at its decisions.
    stakes: Counter[str] = field(default_factory=Counter)
    # How often each quantity changed.
    moves: Counter[str] = field(default_factory=Counter)

    @property
    def name(self) -> str:
        return f"Round {self.number}: {self.title}" if self.title else f"Round {self.number}"

    def end(self, time: int, winners: tuple[str, ...], reason: str) -> None:
        """A game that is played again ended when it was won, and not at `/again`."""
        if self.ended is None:
            self.ended, self.winners, self.reason = time, winners, reason


def by_round(before: Game, record: Record, after: Game) -> Iterator[tuple[Record, Game]]:
    """The record in parts, each with the game after it. `RoundEnded` begins a part."""
    start = 0
    if after.round != before.round:
        game = replace(meet(before, record.input), seq=record.seq)
        for place, effect in enumerate(record.effects):
            if isinstance(effect, e.RoundEnded):
                part = replace(record, effects=record.effects[start:place])
                game, start = reduce(apply, part.effects, game), place
                yield part, game
    yield replace(record, effects=record.effects[start:]) if start else record, after
