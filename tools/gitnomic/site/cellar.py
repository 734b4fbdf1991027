"""Keeping the bulk of a chronicle in a scratch file, so that a server stays the same size."""

import os
import pickle
from array import array
from collections import OrderedDict
from collections.abc import Callable, Iterator, MutableMapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, TypeVar, overload

from gitnomic.site.memo import Recent
from gitnomic.views.stowage import Growing, Stowage, Stowed

T = TypeVar("T")

# How many bytes of what was read back stay in memory.
_READ_BYTES = 2_000_000
# More than the front page of any list shows, and than the search index covers.
_NEWEST = 320
_LENGTH_BYTES = 8


class Cellar(Stowage):
    """The file has no name, so nothing else can write to it, and it goes when the process does."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._file: IO[bytes] | None = None
        self._read: Recent[Any] = Recent(_READ_BYTES)

    def growing(self, batch: int) -> Growing[T]:
        return _Batches(self, batch)

    def numbered(self, is_over: Callable[[T], bool]) -> MutableMapping[int, T]:
        return _Numbered(self, is_over)

    def put(self, value: object) -> int | None:
        """Where it now is. None if the disk is full, and the caller must hold on to it."""
        data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        data = len(data).to_bytes(_LENGTH_BYTES) + data
        with suppress(OSError):
            # With no buffer, a write that failed cannot make a later read fail.
            self._file = self._file or TemporaryFile(dir=self._folder, buffering=0)  # noqa: SIM115
            place = self._file.seek(0, os.SEEK_END)
            if self._file.write(data) == len(data):
                return place
            # The last of the disk's room is better spent on moves.
            self._file.truncate(place)
        return None

    def get(self, place: int) -> Any:
        if (value := self._read.get(place)) is None:
            assert self._file
            self._file.seek(place)
            size = int.from_bytes(self._file.read(_LENGTH_BYTES))
            self._read.put(place, value := pickle.loads(self._file.read(size)), size)
        return value

    def close(self) -> None:
        if self._file:
            self._file.close()


class _Batches(Stowed[T]):
    """The newest items stay in memory, since those are the ones that everyday pages show."""

    def __init__(self, cellar: Cellar, batch: int) -> None:
        self._cellar, self._batch = cellar, batch
        self._places = array("q")
        self._newest: list[T] = []

    def append(self, item: T) -> None:
        self._newest.append(item)
        while len(self._newest) >= 2 * self._batch:
            if (place := self._cellar.put(self._newest[: self._batch])) is None:
                return
            self._places.append(place)
            del self._newest[: self._batch]

    def __len__(self) -> int:
        return len(self._places) * self._batch + len(self._newest)

    @overload
    def __getitem__(self, index: int) -> T: ...

    @overload
    def __getitem__(self, index: slice) -> list[T]: ...

    def __getitem__(self, index: int | slice) -> T | list[T]:
        wanted = range(len(self))[index]
        return self._at(wanted) if isinstance(wanted, int) else list(map(self._at, wanted))

    def _at(self, index: int) -> T:
        number, within = divmod(index, self._batch)
        if number >= len(self._places):
            return self._newest[index - len(self._places) * self._batch]
        batch: list[T] = self._cellar.get(self._places[number])
        return batch[within]


class _Numbered(MutableMapping[int, T]):
    """Those that are not over stay in memory, and so do the last that were stored."""

    def __init__(self, cellar: Cellar, is_over: Callable[[T], bool]) -> None:
        self._cellar, self._is_over = cellar, is_over
        # Every number in the order that it came, with None for one that is in memory.
        self._places: dict[int, int | None] = {}
        self._open: dict[int, T] = {}
        self._newest: OrderedDict[int, T] = OrderedDict()

    def __setitem__(self, number: int, value: T) -> None:
        self._forget(number)
        self._places[number] = None
        (self._newest if self._is_over(value) else self._open)[number] = value
        while len(self._newest) > _NEWEST:
            oldest = next(iter(self._newest))
            if (place := self._cellar.put(self._newest[oldest])) is None:
                return
            self._places[oldest] = place
            del self._newest[oldest]

    def __getitem__(self, number: int) -> T:
        if (place := self._places[number]) is None:
            return self._open[number] if number in self._open else self._newest[number]
        value: T = self._cellar.get(place)
        return value

    def __delitem__(self, number: int) -> None:
        del self._places[number]
        self._forget(number)

    def __contains__(self, number: object) -> bool:
        return number in self._places

    def __iter__(self) -> Iterator[int]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    def _forget(self, number: int) -> None:
        self._open.pop(number, None)
        self._newest.pop(number, None)
