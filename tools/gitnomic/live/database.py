"""The server's own records. They are in git's folder, so no commit or site can hold them."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gitnomic.model.problem import Unavailable
from gitnomic.store import landing

_PAGES_KEPT = 64


def folder(root: Path) -> Path:
    found = landing.private_folder(root) / "live"
    found.mkdir(mode=0o700, parents=True, exist_ok=True)
    return found


class Database:
    """Threads and processes may share one. Unless it is `durable`, a power cut may undo a write."""

    def __init__(self, root: Path, name: str, schema: str, *, durable: bool) -> None:
        self._file, self._turn = folder(root) / f"{name}.sqlite", threading.Lock()
        with self._failing():
            self._connection = sqlite3.connect(self._file, check_same_thread=False)
            flushing = "full" if durable else "normal"
            setup = f"pragma journal_mode = wal; pragma synchronous = {flushing}"
            self._connection.executescript(f"{setup}; pragma cache_size = {_PAGES_KEPT}; {schema}")

    @contextmanager
    def using(self) -> Iterator[sqlite3.Connection]:
        """What the block writes is kept whole, or not at all."""
        with self._turn, self._failing(), self._connection:
            yield self._connection

    def close(self) -> None:
        with self._turn:
            self._connection.close()

    @contextmanager
    def _failing(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            hint = "Free some disk space. If the file is damaged, delete it, and invite anew."
            raise Unavailable(f"{self._file} cannot be used: {error}", hint) from None
