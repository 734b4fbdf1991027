"""The whole site as a stream of pages and files, whatever builder frames them."""

from collections.abc import Iterator
from pathlib import Path

from gitnomic.formats.text import clean
from gitnomic.site import exports
from gitnomic.site.drawing import draw
from gitnomic.site.page import File, Page
from gitnomic.site.pages import (
    form,
    history,
    players,
    polls,
    present,
    proposals,
    rounds,
    rules,
    versions,
)
from gitnomic.site.routes import Job, Route, jobs_of
from gitnomic.site.source import Source

_ASSETS = Path(__file__).parent / "assets"


def contents(source: Source) -> Iterator[Page | File]:
    for job in jobs(source):
        yield from job()


def jobs(source: Source) -> list[Job]:
    return [*jobs_of(routes(source)), assets]


def routes(source: Source) -> Iterator[Route]:
    for kind in (present, form, rules, players, proposals, polls, history, rounds, versions):
        yield from kind.routes(source)
    yield from exports.routes(source)


def assets() -> Iterator[File]:
    """The files that are the same for every game."""
    for path in sorted(_ASSETS.iterdir()):
        yield File(f"assets/gitnomic/{path.name}", path.read_bytes())
    # GitHub Pages would otherwise hide a player whose name begins with an underscore.
    yield File(".nojekyll", b"")


def footer(source: Source) -> str:
    return clean(draw("footer.html", source))


def missing(source: Source) -> Page:
    return Page("", "No such page", "Home", draw("missing.html", source))
