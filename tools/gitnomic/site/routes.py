"""What is at which address. A route draws all that it has, or only what is asked for."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Generic, Protocol, TypeAlias, TypeVar

from gitnomic.site import addresses
from gitnomic.site.page import File, Leaf, Page, leaf_at, leaves, number_in

T = TypeVar("T")

# Draws a small part of the site. It needs no other job to have gone first, in any process.
Job: TypeAlias = Callable[[], Iterable[Page | File]]


class Route(Protocol):
    """Making one must be cheap, since a single page is looked for along many."""

    def jobs(self) -> Iterator[Job]: ...

    def at(self, address: str) -> Page | File | None: ...


def jobs_of(routes: Iterable[Route]) -> Iterator[Job]:
    for route in routes:
        yield from route.jobs()


def everything(routes: Iterable[Route]) -> Iterator[Page | File]:
    for job in jobs_of(routes):
        yield from job()


def find(routes: Iterable[Route], address: str) -> Page | File | None:
    return next(filter(None, (route.at(address) for route in routes)), None)


def _alone(draw: Callable[[T], Page], subject: T) -> list[Page]:
    return [draw(subject)]


@dataclass(frozen=True)
class One:
    address: str
    draw: Callable[[], Page | File]

    def jobs(self) -> Iterator[Job]:
        yield lambda: [self.draw()]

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

    def jobs(self) -> Iterator[Job]:
        for leaf in leaves(self.items, self.front, self.size, self.folder):
            if leaf.number or self.has_front:
                yield partial(_alone, self.draw, leaf)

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

    def jobs(self) -> Iterator[Job]:
        return jobs_of(self.routes())

    def at(self, address: str) -> Page | File | None:
        return find(self.routes(), address) if address.startswith(self.folder) else None


@dataclass(frozen=True)
class Numbered:
    """A subfolder for each number."""

    folder: str
    numbers: Collection[int]
    draw: Callable[[int], Page]

    def jobs(self) -> Iterator[Job]:
        return (partial(_alone, self.draw, number) for number in self.numbers)

    def at(self, address: str) -> Page | File | None:
        number = number_in(address, self.folder)
        return self.draw(number) if number is not None and number in self.numbers else None


@dataclass(frozen=True)
class Named:
    """A subfolder for each name, with routes of its own."""

    folder: str
    names: Collection[str]
    routes: Callable[[str], Iterable[Route]]

    def jobs(self) -> Iterator[Job]:
        return jobs_of(route for name in self.names for route in self.routes(name))

    def at(self, address: str) -> Page | File | None:
        if not address.startswith(self.folder):
            return None
        name = addresses.name_of(address.removeprefix(self.folder).partition("/")[0])
        return find(self.routes(name), address) if name in self.names else None
