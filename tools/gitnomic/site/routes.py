"""What is at which address. A route draws all that it has, or only what is asked for."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from gitnomic.site import addresses
from gitnomic.site.page import File, Leaf, Page, leaf_at, leaves, number_in

T = TypeVar("T")


class Route(Protocol):
    """Making one must be cheap, since a single page is looked for along many."""

    def __iter__(self) -> Iterator[Page | File]: ...

    def at(self, address: str) -> Page | File | None: ...


def everything(routes: Iterable[Route]) -> Iterator[Page | File]:
    for route in routes:
        yield from route


def find(routes: Iterable[Route], address: str) -> Page | File | None:
    return next(filter(None, (route.at(address) for route in routes)), None)


@dataclass(frozen=True)
class One:
    address: str
    draw: Callable[[], Page | File]

    def __iter__(self) -> Iterator[Page | File]:
        yield self.draw()

    def at(self, address: str) -> Page | File | None:
        return self.draw() if address == self.address else None


@dataclass(frozen=True)
class Paged(Generic[T]):
    """A long list. Its front page is left out where that is part of a page with more on it."""

    items: Sequence[T]
    front: str
    size: int
    draw: Callable[[Leaf[T]], Page]
    folder: str = "page"
    has_front: bool = True

    def __iter__(self) -> Iterator[Page | File]:
        found = leaves(self.items, self.front, self.size, self.folder)
        return (self.draw(leaf) for leaf in found if leaf.number or self.has_front)

    def at(self, address: str) -> Page | File | None:
        leaf = leaf_at(address, self.items, self.front, self.size, self.folder)
        return self.draw(leaf) if leaf and (leaf.number or self.has_front) else None

    @property
    def newest(self) -> Leaf[T]:
        return next(leaves(self.items, self.front, self.size, self.folder))


@dataclass(frozen=True)
class Within:
    """Routes that take some work to make, and are all under one folder."""

    folder: str
    routes: Callable[[], Iterable[Route]]

    def __iter__(self) -> Iterator[Page | File]:
        return everything(self.routes())

    def at(self, address: str) -> Page | File | None:
        return find(self.routes(), address) if address.startswith(self.folder) else None


@dataclass(frozen=True)
class Numbered:
    """A subfolder for each number."""

    folder: str
    numbers: Collection[int]
    draw: Callable[[int], Page]

    def __iter__(self) -> Iterator[Page | File]:
        return map(self.draw, self.numbers)

    def at(self, address: str) -> Page | File | None:
        number = number_in(address, self.folder)
        return self.draw(number) if number is not None and number in self.numbers else None


@dataclass(frozen=True)
class Named:
    """A subfolder for each name, with routes of its own."""

    folder: str
    names: Collection[str]
    routes: Callable[[str], Iterable[Route]]

    def __iter__(self) -> Iterator[Page | File]:
        return everything(route for name in self.names for route in self.routes(name))

    def at(self, address: str) -> Page | File | None:
        if not address.startswith(self.folder):
            return None
        name = addresses.name_of(address.removeprefix(self.folder).partition("/")[0])
        return find(self.routes(name), address) if name in self.names else None
