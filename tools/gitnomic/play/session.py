"""Play on one machine."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from gitnomic.engine.commands import READING_VERBS
from gitnomic.engine.dice import NeedsDice
from gitnomic.engine.step import identify
from gitnomic.formats import credentials
from gitnomic.formats.commands import split_command
from gitnomic.formats.text import clean, one_line
from gitnomic.model import clock
from gitnomic.model.config import Config
from gitnomic.model.game import Game
from gitnomic.model.inputs import Command, Input, Move, Propose, Refused, Start, Wait
from gitnomic.model.problem import Invalid, Problem
from gitnomic.model.record import Record
from gitnomic.play.moves import move_of
from gitnomic.play.runner import Runner
from gitnomic.play.sitting import Sitting, seeds_for
from gitnomic.store.files import read_config
from gitnomic.store.store import Store, opened

# A long run commits as it goes: at a decision once this many records wait, and anyway at ten times.
_BATCH = 2000
_LONGEST_WAIT = 100 * 366 * clock.DAY


@dataclass(frozen=True)
class Outcome:
    """`record` is the input's own. `records` has it in order with all that fell due around it."""

    record: Record
    records: list[Record]


class Session:
    def __init__(
        self, store: Store, config: Config, runner: Runner, now: Callable[[], int]
    ) -> None:
        self.store, self.config, self.runner = store, config, runner
        referee = config.referee or store.game.referee
        self.sitting = Sitting(store.game, runner, seeds_for(config.dice), referee)
        self.on_record: Callable[[Record], None] = lambda record: None
        self._now = now

    @property
    def game(self) -> Game:
        return self.sitting.game

    @property
    def time(self) -> int:
        rehearsing = self.config.dice.source == "rehearsal"
        return max(self.game.time, clock.REHEARSAL_START if rehearsing else self._now())

    def say(self, name: str, text: str, attachment: str = "") -> Outcome:
        """One command, as it would be typed in a comment."""
        command = Command(clean(text).strip(), clean(attachment))
        verb, rest = split_command(command.text)
        if (
            command.text.startswith("/")
            and verb == "wait"
            and self.config.dice.source == "rehearsal"
        ):
            return self._wait(name, command, clock.duration(rest))
        return self.submit(name, move_of(self.store.root, self.game, command))

    def _wait(self, name: str, command: Command, seconds: int | None) -> Outcome:
        if identify(self.game, name).name.casefold() != self.sitting.referee.casefold():
            return self.submit(name, Refused(command.text, "Only the referee can do that."))
        if seconds is None or seconds > min(_LONGEST_WAIT, clock.LATEST - self.time):
            reason = "/wait takes a length of time up to 100 years, such as 3d, 12h or 30m."
            return self.submit(name, Refused(command.text, reason))
        return self.submit(name, Wait(), self.time + seconds)

    def submit(self, name: str, move: Move, time: int | None = None) -> Outcome:
        """What falls due first is kept in any case. A refusal is logged only for its faults."""
        time = self.time if time is None else time
        name = one_line(clean(name))
        if isinstance(move, Command | Propose) and credentials.holds_secret(move):
            move = Refused("", credentials.REFUSAL)
        try:
            if isinstance(move, Command) and split_command(move.text)[0] in READING_VERBS:
                record, _ = self.sitting.attempt(Input(self.game.time, move, name))
                return Outcome(record, [record])
            records = self.catch_up(time)
            record, game = self._attempt(Input(time, move, name))
            if record.refusal is None or record.faults:
                self.on_record(self.sitting.keep(record, game))
            return Outcome(record, [*records, record, *self.catch_up(time)])
        except NeedsDice:
            hint = "Give the command in a comment on the forge."
            raise Invalid(Problem("this game's dice come from the beacon", hint=hint)) from None

    def _attempt(self, given: Input) -> tuple[Record, Game]:
        # With no referee named, it is whoever starts the game.
        unclaimed = not self.sitting.referee and isinstance(given.move, Start)
        if unclaimed:
            self.sitting.referee = identify(self.game, given.actor).name
        record, game = self.sitting.attempt(given)
        if unclaimed:
            self.sitting.referee = game.referee
        return record, game

    def catch_up(self, until: int) -> list[Record]:
        records = []
        for record in self.sitting.catch_up(until):
            records.append(record)
            self.on_record(record)
            waiting = record.seq - self.store.game.seq
            if waiting >= (_BATCH if record.closed else 10 * _BATCH):
                self.save()
        return records

    def save(self) -> None:
        self.store.commit(self.sitting.take())


@contextmanager
def playing(root: Path, now: Callable[[], int]) -> Iterator[Session]:
    """Commits what was played when the block ends, even if it ends at bad input."""
    config = read_config(root)
    with Runner() as runner, opened(root) as store:
        session = Session(store, config, runner, now)
        try:
            yield session
        except Invalid:
            session.save()
            raise
        session.save()
