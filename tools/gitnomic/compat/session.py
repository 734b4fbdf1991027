"""`play.session`, over a table."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from gitnomic.formats.commands import CommandLine, verb_of
from gitnomic.formats.transcript import TranscriptLine
from gitnomic.model.config import Config
from gitnomic.model.game import Game
from gitnomic.model.identity import Identity
from gitnomic.model.inputs import Command, Move, Start
from gitnomic.model.record import Record
from gitnomic.play import transcripts
from gitnomic.play.messages import Message
from gitnomic.play.moves import engine_version
from gitnomic.play.reading import valid_rules
from gitnomic.play.runner import Runner
from gitnomic.play.table import Outcome, Table, stored_table
from gitnomic.store.store import Store


class Session:
    def __init__(
        self, store: Store, config: Config, runner: Runner, now: Callable[[], int]
    ) -> None:
        self.store, self.config, self.runner, self._now = store, config, runner, now
        self.on_record: Callable[[Record], None] = lambda record: None
        self._sit(Table(store.game, runner, config, store=store, now=lambda: self._now()))

    def _sit(self, table: Table) -> None:
        table.on_record = lambda record: self.on_record(record)
        self._table, self.sitting = table, table.recorder

    @property
    def game(self) -> Game:
        return self._table.game

    @property
    def time(self) -> int:
        return self._table.time

    def say(self, name: str, text: str, attachment: str = "") -> Outcome:
        # An empty command was refused, and did not raise.
        if not text.strip():
            return self.submit(name, Command("", attachment))
        line = CommandLine(text.strip(), 1, attachment)
        return self._table.say(Message(Identity(name), (line,)))[0]

    def submit(self, name: str, move: Move, time: int | None = None) -> Outcome:
        return self._table.submit(Identity(name), move, time)

    def catch_up(self, until: int) -> list[Record]:
        return self._table.catch_up(until)

    def save(self) -> None:
        self._table.save()


@contextmanager
def playing(root: Path, now: Callable[[], int]) -> Iterator[Session]:
    with Runner() as runner, stored_table(root, now, runner) as table:
        assert table.store
        session = Session(table.store, table.config, runner, now)
        session._sit(table)
        yield session


def play_transcript(
    session: Session, path: Path, name: str
) -> Iterator[tuple[TranscriptLine, Outcome | None]]:
    return transcripts.play_file(session._table, path, name)


def move_of(root: Path, game: Game, command: Command) -> Command | Start:
    if game.phase != "lobby" or verb_of(command.text) != "start":
        return command
    return Start(command.text, tuple(valid_rules(root)), engine_version())
