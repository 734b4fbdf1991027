"""A table's record: inputs in, stretches of records out, with no I/O."""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from gitnomic.engine.dice import rehearsal_seed
from gitnomic.engine.schedule import Timetable
from gitnomic.model import clock, limits
from gitnomic.model.config import DiceConfig, DiceSource
from gitnomic.model.game import Game
from gitnomic.model.inputs import OVERTIME, Decide, Fire, Input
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


class Stopwatch:
    """Times what rules do by themselves in a day of the game, since builtins count no steps."""

    def __init__(self) -> None:
        self._day = 0
        self._seconds: dict[str, float] = {}

    @contextmanager
    def timing(self, game: Game, due: Input) -> Iterator[Input]:
        """Gives `due`, marked if the day's time is up and most of it went on the same rule."""
        if due.time // clock.DAY != self._day:
            self._day, self._seconds = due.time // clock.DAY, {}
        seconds = self._seconds
        payer = game.timers[due.move.timer].rule if isinstance(due.move, Fire) else ""
        is_up = sum(seconds.values()) > limits.DAY_SECONDS
        if isinstance(due.move, Decide):
            yield due
        elif is_up and seconds.get(payer) == max(seconds.values()):
            yield replace(due, killed=(OVERTIME,))
            del seconds[payer]
        else:
            began = time.monotonic()
            yield due
            seconds[payer] = seconds.get(payer, 0) + time.monotonic() - began


class Recorder:
    def __init__(self, game: Game, runner: Engine, seeds: Seeds, referee: str) -> None:
        self.game, self.runner, self.seeds, self.referee = game, runner, seeds, referee
        # Where `seeds` come from, for the log to note.
        self.source: DiceSource | None = None
        self.stopwatch = Stopwatch()
        # How many inputs have been stepped, kept or not.
        self.attempts = 0
        self.stretches: list[Stretch] = []
        self._timetable = Timetable(game)
        self._cut = True

    def attempt(self, given: Input) -> tuple[Record, Game]:
        """Steps an input without keeping it. Raises NeedsDice if its seed is not known."""
        if given.actor and self.referee != self.game.referee:
            given = replace(given, referee=self.referee)
        if self.source != self.game.dice:
            given = replace(given, dice=self.source)
        self.attempts += 1
        return self.runner.step(self.game, given, self.seeds(self.game.seq + 1))

    def keep(self, record: Record, game: Game) -> Record:
        self._timetable.follow(self.game, record, game)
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
        while due := self._timetable.due(self.game, until):
            with self.stopwatch.timing(self.game, due) as given:
                record = self.apply(given)
            yield record

    def take(self) -> list[Stretch]:
        """Hands over what has been played since the last time, to be committed."""
        stretches, self.stretches, self._cut = self.stretches, [], True
        return stretches
