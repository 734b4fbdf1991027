"""What each move was answered, so that one which is sent again is not played again."""

from array import array
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from gitnomic.bots import origins
from gitnomic.live.database import Database
from gitnomic.model.problem import Unavailable
from gitnomic.model.record import Record
from gitnomic.play.answers import Result

KIND = "web"
_KEPT, _SHELVES = 20_000, 1024
_SCHEMA = "create table if not exists answers (origin text unique, result blob);"


class Origins:
    """Which of the server's origins the log holds. A search of a long log would take a second."""

    def __init__(self) -> None:
        # A hash is a fraction of the text's size, and a false match only costs that search.
        # A set of them would be ten times as large again.
        self._shelves = [array("q") for _ in range(_SHELVES)]

    def note(self, record: Record) -> None:
        kind, *rest = record.input.origin.split(":")
        if kind in (KIND, *origins.KINDS) and rest:
            mark = hash(f"{kind}:{rest[0]}")
            self._shelves[mark % _SHELVES].append(mark)

    def __contains__(self, origin: object) -> bool:
        return hash(origin) in self._shelves[hash(origin) % _SHELVES]


class Receipts:
    """The log says that a move was played. These keep the latest answers word for word."""

    def __init__(self, root: Path) -> None:
        self._database = Database(root, "answers", _SCHEMA, durable=False)

    def close(self) -> None:
        self._database.close()

    def find(self, origin: str) -> Result | None:
        with self._database.using() as database:
            query = "select result from answers where origin = ?"
            row = database.execute(query, (origin,)).fetchone()
        return msgspec.json.decode(row[0], type=Result) if row else None

    def keep(self, results: Mapping[str, Result]) -> None:
        rows = [(origin, msgspec.json.encode(result)) for origin, result in results.items()]
        # The moves are committed, and a full disk must not turn their answers into failures.
        with suppress(Unavailable), self._database.using() as database:
            database.executemany("insert or ignore into answers values (?, ?)", rows)
            oldest = "(select max(rowid) from answers) - ?"
            database.execute(f"delete from answers where rowid <= {oldest}", (_KEPT,))

    def forget(self) -> None:
        with self._database.using() as database:
            database.execute("delete from answers")
