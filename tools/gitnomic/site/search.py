"""The search index, which every reader's browser loads."""

import re
from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

import msgspec

from gitnomic.formats.text import clean, one_line
from gitnomic.model import effects as e
from gitnomic.model.record import Record
from gitnomic.site import addresses, findable
from gitnomic.site.page import File, Page
from gitnomic.site.source import Source

INDEX = "search/search_index.json"
# Bytes in all.
_BUDGET = 3_000_000
_CODE = re.compile(r"(?ms)^```(?:starlark|yaml|example).*?(?:^```|\Z)")
_MARKS = re.compile(r"(?m)^#+ |\*\*|`")
# How much of its text a page of at least that weight may have indexed.
_LONGEST = ((2, 300_000), (1.5, 50_000), (1, 3000), (0, 1000))
# Effects that can change a page's title or gist. Only the state page's changes without one.
_TELLING = (
    e.Seated | e.Started | e.Ended | e.RoundEnded | e.Written | e.Repealed
    | e.Opened | e.Closed | e.PollOpened | e.PollClosed
)  # fmt: skip

_Entry = dict[str, Any]
# A page's address, title, gist and weight; and its location, title and text as they are indexed.
_Head = tuple[str, str, str, float]
_Words = tuple[str, str, str]


class Index:
    """Pages are taken in the order given, until the index is as large as it may be.

    What an `earlier` index made of a page is used again.
    """

    def __init__(self, earlier: "Index | None" = None) -> None:
        self.entries: list[_Entry] = []
        self._left = _BUDGET
        self._earlier: dict[_Head, _Words] = earlier._made if earlier else {}
        self._made: dict[_Head, _Words] = {}

    def add(self, page: Page) -> None:
        if page.gist:
            self._admit(self._entry(page), _BUDGET // 10)

    def of_game(self, built: Mapping[str, Any], source: Source) -> File:
        """`built` is the index that Material's search plugin wrote."""
        settings = {**built["config"], "runs": findable.runs(source)}
        return self.file({**built, "config": settings}, findable.pages(source))

    def file(self, built: Mapping[str, Any], pages: Iterable[Page]) -> File:
        """The index of those pages, and of the host's own, which are in `built`."""
        ours = list(map(self._entry, pages))
        # The host's pages matter less than the game as it stands, and more than what is over.
        entries = sorted([*ours, *built.get("docs", ())], key=lambda one: one.get("boost", 1) < 1)
        self._left -= _size({**built, "docs": []})
        # Room is kept for every title, so that a page whose text does not fit is still found.
        bare = [_size({**entry, "text": ""}) for entry in entries]
        kept = sum(bare)
        for entry, size in zip(entries, bare, strict=True):
            kept -= size
            self._admit(entry, min(kept, _BUDGET // 2))
        return File(INDEX, msgspec.json.encode({**built, "docs": self.entries}))

    def _admit(self, entry: _Entry, kept: int) -> None:
        if (cost := _size(entry)) > self._left - kept:
            cost = _size(entry := {**entry, "text": ""})
        if cost <= self._left:
            self._left -= cost
            self.entries.append(entry)

    def _entry(self, page: Page) -> _Entry:
        head = page.address, page.title, page.gist, page.weight
        location, title, text = self._made[head] = self._earlier.get(head) or _words(page)
        entry = {"location": location, "title": title, "text": text, "boost": page.weight}
        if isinstance(page, findable.Known):
            known = {"names": page.names, "loosely": page.loosely}
            entry |= {field: names for field, names in known.items() if names}
        return entry


def is_changed_by(record: Record) -> bool:
    return any(
        isinstance(effect, _TELLING) or (isinstance(effect, e.Said) and effect.tone == "ruling")
        for effect in record.effects
    )


def _size(entry: Mapping[str, Any]) -> int:
    return len(msgspec.json.encode(entry)) + len(",")


def _words(page: Page) -> _Words:
    longest = next(size for weight, size in _LONGEST if page.weight >= weight)
    words = _MARKS.sub("", _CODE.sub("", clean(page.gist)))[:longest]
    # Material puts the title and the text into the results as HTML, and shows only the
    # paragraphs that match.
    title = escape(clean(page.title), quote=False)
    paragraphs = filter(None, map(one_line, words.split("\n\n")))
    text = "".join(f"<p>{escape(part, quote=False)}</p>" for part in paragraphs)
    return addresses.url(page.address).removeprefix(addresses.TOP), title, text
