"""What a server's bots must remember through a restart. It holds no word of anyone's talk."""

from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct, field

from gitnomic.bots import progress
from gitnomic.bots.cards import Deck
from gitnomic.bots.progress import Progress
from gitnomic.chat.service import Heard, Service
from gitnomic.live.database import Database
from gitnomic.live.grants import Moment
from gitnomic.model.config import Config
from gitnomic.model.game import Game
from gitnomic.model.problem import Unavailable

T = TypeVar("T")

_SCHEMA = "create table if not exists pages (name text primary key, page blob);"


class Hearing(Struct):
    """All up to `cursor` is dealt with. Past `floor`, only what is in `seen` surely is."""

    cursor: int
    floor: int
    seen: set[int] = set()
    # The taps that wait, of which no history has a copy, and when each of the others was made.
    taps: dict[str, Heard] = {}
    tapped: dict[str, float] = {}
    # What each user did last, if that was to press a button.
    presses: dict[str, Heard] = {}


class Telling(Struct):
    told: int
    topic: int | None = None
    deck: Deck = field(default_factory=Deck)
    # The version of the rules that was last attached, and its address.
    rulebook: tuple[int, str] | None = None


class Notebook:
    def __init__(self, root: Path) -> None:
        self._root, self._database = root, Database(root, "chat", _SCHEMA, durable=False)

    def close(self) -> None:
        self._database.close()

    def keep(self, service: str, page: Hearing | Telling) -> None:
        """A full disk must not stop the bot. The log alone keeps a move from being played twice."""
        row = (f"{service} {type(page).__name__}", msgspec.json.encode(page))
        with suppress(Unavailable), self._database.using() as database:
            database.execute("replace into pages values (?, ?)", row)

    def _find(self, service: str, shape: type[T]) -> T | None:
        with self._database.using() as database:
            query = "select page from pages where name = ?"
            row = database.execute(query, (f"{service} {shape.__name__}",)).fetchone()
        return msgspec.json.decode(row[0], type=shape) if row else None

    def open(
        self, service: Service, moment: Moment, marks: Mapping[str, list[int]], now: float
    ) -> tuple[Hearing, Telling]:
        """From where this server or `sync` left off, whichever went further."""
        name, config = service.name, moment.config
        hearing, telling = self._find(name, Hearing), self._find(name, Telling)
        if not (hearing and telling) or hearing.cursor < config.chat.start_on(name):
            known = progress.marked(name, marks)
            begun = progress.resumed(self._root, service, config, moment.game, now, known)
            # The marks are old if the game has since been hosted from another checkout.
            if (last := progress.last_played(self._root, name)) > begun.heard:
                begun = Progress(last, moment.game.seq)
            hearing, telling = Hearing(begun.heard, begun.heard), Telling(begun.told, begun.topic)
        elif known := progress.marked(name, marks):
            if known.heard > hearing.cursor:
                hearing.cursor = hearing.floor = known.heard
            if known.told > telling.told:
                telling.told, telling.topic = known.told, known.topic
        for page in (hearing, telling):
            self.keep(name, page)
        return hearing, telling

    def reached(self, service: str) -> Progress | None:
        hearing, telling = self._find(service, Hearing), self._find(service, Telling)
        if not (hearing and telling):
            return None
        return Progress(max([hearing.cursor, *hearing.seen]), telling.told, telling.topic)


def marks_for_sync(root: Path, config: Config, game: Game) -> dict[str, int]:
    """Where the workflow is to go on from, so that it neither plays nor tells anything again."""
    marks: dict[str, int] = {}
    with closing(Notebook(root)) as notebook:
        for name in config.chat.played:
            found = notebook.reached(name)
            if (last := progress.last_played(root, name)) > (found.heard if found else 0):
                found = Progress(last, game.seq)
            marks |= found.marks(name) if found else {}
    return marks
