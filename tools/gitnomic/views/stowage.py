"""The containers that hold the bulk of a chronicle, which need not be in memory."""

from abc import abstractmethod
from collections.abc import Callable, MutableMapping, Sequence
from typing import TypeAlias, TypeVar

T = TypeVar("T")


class Stowed(Sequence[T]):
    """Reading an item twice may give two equal copies of it."""

    @abstractmethod
    def append(self, item: T) -> None: ...


# A list that is only ever added to, of items that never change.
Growing: TypeAlias = list[T] | Stowed[T]


class Stowage:
    """This one keeps everything in memory, which is quickest for a build that reads it all."""

    def growing(self, batch: int) -> Growing[T]:
        """`batch` is about how many neighbouring items are read together."""
        return []

    def numbered(self, is_over: Callable[[T], bool]) -> MutableMapping[int, T]:
        """An entry that `is_over` must be stored again after each change, or that may be lost."""
        return {}
