"""A table's record: inputs in, stretches of records out, with no I/O."""

import secrets
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from gitnomic.engine import schedule
from gitnomic.engine.dice import rehearsal_seed
from gitnomic.model.config import DiceConfig
from gitnomic.model.game import Game
from gitnomic.model.inputs import Input
from gitnomic.model.record import Record, Seed
from gitnomic.play.runner import Engine
from gitnomic.store.store import Stretch

# The seed for the record with a given number; None while its dice are not known.
Seeds = Callable[[int], Seed | None]


def seeds_for(dice: DiceConfig) -> Seeds:
    """Local and rehearsal dice. A beacon's are known only once a batch is sealed."""
    if dice.source == "rehearsal":
        return lambda seq: rehearsal_seed(dice.seed, seq)
    if dice.source == "local":
        return lambda seq: Seed("local", secrets.token_hex(16))
    return lambda seq: None


class Recorder:
    def __init__(self, game: Game, runner: Engine, seeds: Seeds, referee: str) -> None:
        self.game, self.runner, self.seeds, self.referee = game, runner, seeds, referee
        self.stretches: list[Stretch] = []
        self._cut = True

    def attempt(self, given: Input) -> tuple[Record, Game]:
        """Steps an input without keeping it. Raises NeedsDice if its seed is not known."""
        if given.actor and self.referee != self.game.referee:
            given = replace(given, referee=self.referee)
        return self.runner.step(self.game, given, self.seeds(self.game.seq + 1))

    def keep(self, record: Record, game: Game) -> Record:
        if self._cut:
            self.stretches.append(Stretch([], game))
        self.stretches[-1].records.append(record)
        self.stretches[-1].game = self.game = game
        self._cut = bool(record.closed)
        return record

    def apply(self, given: Input) -> Record:
        """Steps an input and keeps it, refused or not. Call `catch_up` before and after."""
        return self.keep(*self.attempt(given))

    def catch_up(self, until: int) -> Iterator[Record]:
        """Applies each decision, timer and deadline that is due, as it is iterated."""
        while due := schedule.due(self.game, until):
            yield self.apply(due)

    def take(self) -> list[Stretch]:
        """Hands over what has been played since the last time, to be committed."""
        stretches, self.stretches, self._cut = self.stretches, [], True
        return stretches
