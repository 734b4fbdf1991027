"""The rulebook as it stood after each adoption, and after each change without a vote.

Only the first and the last page hold every rule. Any other holds the rules that are new
in it, and the browser fills in the rest from a volume: the rules at one version, and the changes
that lead to each of the next two hundred.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import msgspec

from gitnomic.formats.text import abridged, clean
from gitnomic.model import clock
from gitnomic.model.rule import Rule
from gitnomic.site import addresses, prose
from gitnomic.site.cleaning import cleaned
from gitnomic.site.drawing import draw
from gitnomic.site.page import File, Leaf, Page, number_in
from gitnomic.site.routes import Job, One, Paged, Route, everything
from gitnomic.site.source import Source
from gitnomic.views.episodes import Version
from gitnomic.views.rulebook import by_book

_VOLUME = 200
# A job begins by drawing every rule, which is as much work as a volume.
_VOLUMES_IN_A_JOB = 4
_VOLUMES = "versions/volumes/"
_INDEX = "versions/index.json"
CHANGES = Page(
    "changes/",
    "What changed",
    "History",
    "",
    gist="What has changed in the rules since any version or date.",
    scripts=("since.js",),
)


class _Step(msgspec.Struct, omit_defaults=True):
    """The parts that are new, as HTML by name, and the order of all parts if that has changed."""

    edition: int
    parts: dict[str, str]
    order: list[str] | None = None
    step: int = 0


class _Entry(msgspec.Struct):
    """A version in the index. `keys` are those of the rules that it changed."""

    name: str
    time: str
    title: str
    keys: list[str]
    volume: int


class _Shelf:
    """The parts of one version at a time: a heading for each book, and each rule."""

    def __init__(self, source: Source, version: Version | None) -> None:
        self.source = source
        self.rules: dict[str, Rule] = {}
        self.parts: dict[str, str] = {}
        self.order: list[str] = []
        if version:
            self.turn_to(version)

    def turn_to(self, version: Version) -> _Step:
        old, rules = self.rules, version.rules
        changed = [rule for key, rule in rules.items() if old.get(key) is not rule]
        fresh = {f"rule-{rule.key}": self._part(rule, version.seq) for rule in changed}
        order = self.order
        if not order or old.keys() != rules.keys() or any(_moved(old[r.key], r) for r in changed):
            order = []
            for book, title, found in by_book(rules):
                order += [f"book-{book}", *(f"rule-{rule.key}" for rule in found)]
                fresh[f"book-{book}"] = self._drawn(book=book, title=title, rule=None)
        fresh = {name: html for name, html in fresh.items() if self.parts.get(name) != html}
        step = _Step(version.edition, fresh, None if order == self.order else order, version.step)
        self.parts = self.parts | fresh
        if order is not self.order:
            self.parts = {name: self.parts[name] for name in order}
        self.rules, self.order = rules, order
        return step

    def _part(self, rule: Rule, seq: int) -> str:
        """Its citations mean what they did in the first version that had it."""
        past = self.source.past
        first = past.version_seqs[past.version_with(rule.key, seq)]
        context, anchors = prose.Context(past.names, first, rule.book), addresses.anchors(rule.key)
        text = self.source.memo.render(prose.of_rule(rule), context, 4, anchors).html
        return self._drawn(rule=rule, text=text)

    def _drawn(self, **given: object) -> str:
        return cleaned(draw("version-part.html", self.source, **given))


def _moved(old: Rule, new: Rule) -> bool:
    return (old.ref, old.books) != (new.ref, new.books)


def pages(source: Source) -> Iterator[Page | File]:
    return everything(routes(source))


def routes(source: Source) -> Iterator[Route]:
    def listed(leaf: Leaf[Version]) -> Page:
        body = draw("versions.html", source, leaf=leaf)
        return Page(leaf.address, leaf.titled("Versions"), "History", body)

    yield Paged(source.past.versions, "versions/", 200, listed)
    yield _Versions(source)
    yield One(_INDEX, lambda: File(_INDEX, _index(source)))
    yield One(CHANGES.address, lambda: replace(CHANGES, body=draw("changes.html", source)))


def _index(source: Source) -> bytes:
    def entry(place: int, version: Version) -> _Entry:
        story = source.past.stories.get(version.edition) if not version.step else None
        title = f"{version.name}, without a vote" if version.step else "The start"
        title += f": {abridged(version.revisions[0].occasion, 60)}" if version.step else ""
        title = f"Proposal {version.edition}: {story.proposal.title}" if story else title
        keys = [revision.rule.key for revision in (story or version).revisions]
        return _Entry(version.name, clock.iso(version.time), clean(title), keys, place // _VOLUME)

    return msgspec.json.encode([entry(*pair) for pair in enumerate(source.past.versions)])


@dataclass(frozen=True)
class _Versions:
    """Each version's page, and the volumes. Going through them in order draws each rule once."""

    source: Source

    def jobs(self) -> Iterator[Job]:
        count = _VOLUME * _VOLUMES_IN_A_JOB
        for start in range(0, len(self.source.past.versions), count):
            yield partial(_from, self.source, start, count)

    def at(self, address: str) -> Page | File | None:
        versions = self.source.past.versions
        name = address.removeprefix("versions/").removesuffix("/")
        if address == addresses.version(name) and name in self.source.past.version_names:
            return next(_from(self.source, self.source.past.version_names.index(name), 1))
        volume = number_in(address, _VOLUMES, ".json")
        if volume is None or volume * _VOLUME >= len(versions):
            return None
        items = _from(self.source, volume * _VOLUME, _VOLUME)
        return next(item for item in items if isinstance(item, File))


def _title(version: Version) -> str:
    if version.step:
        return f"The rules after a change without a vote, version {version.name}"
    return (
        f"The rules after proposal {version.edition}" if version.edition else "The starting rules"
    )


def _from(source: Source, start: int, count: int) -> Iterator[Page | File]:
    """That many pages from that place on, with each volume after its last page."""
    # They are read together, since a rule that is read a second time may be a copy, and look new.
    first = max(start - 1, 0)
    versions = dict(enumerate(source.past.versions[first : start + count + 1], first))
    shelf = _Shelf(source, versions.get(start - 1))
    steps: list[_Step] = []
    for place in range(start, min(start + count, len(source.past.versions))):
        version, following = versions[place], versions.get(place + 1)
        step = shelf.turn_to(version)
        steps.append(step if steps else _Step(step.edition, shelf.parts, shelf.order, step.step))
        volume = f"{_VOLUMES}{place // _VOLUME}.json"
        whole = place == 0 or following is None
        names = [name for name in shelf.order if whole or (name in step.parts and name[0] == "r")]
        body = draw(
            "version.html",
            source,
            version=version,
            title=_title(version),
            previous=versions.get(place - 1),
            following=following,
            parts="".join(shelf.parts[name] for name in names),
            volume="" if whole else volume,
        )
        scripts = () if whole else ("versions.js",)
        yield Page(
            addresses.version(version.name), _title(version), "History", body, scripts=scripts
        )
        if len(steps) == _VOLUME or following is None:
            # Links are followed from a version's page, which is two folders down.
            data = msgspec.json.encode(steps).replace(addresses.TOP.encode(), b"../../")
            yield File(volume, data)
            steps = []
