"""The entries of the search index, which every reader's browser loads."""

import re
from collections.abc import Iterable, Mapping
from html import escape

import msgspec

from gitnomic.formats.text import clean, one_line
from gitnomic.model import effects as e
from gitnomic.model.record import Record
from gitnomic.site import addresses
from gitnomic.site.page import File, Page

INDEX = "search/search_index.json"
# Bytes in all.
_BUDGET = 3_000_000
_CODE = re.compile(r"(?ms)^```(?:starlark|yaml).*?(?:^```|\Z)")
_MARKS = re.compile(r"(?m)^#+ |\*\*|`")
# How much of its text a page of at least that weight may have indexed.
_LONGEST = ((2, 300_000), (1, 3000), (0, 1000))
# Effects that can change a page's title or gist. Only the state page's changes without one.
_TELLING = (
    e.Seated | e.Started | e.Ended | e.RoundEnded | e.Written | e.Repealed
    | e.Opened | e.Closed | e.PollOpened | e.PollClosed
)  # fmt: skip

# A page's address, title, gist and weight; and its location, title and text as they are indexed.
_Head = tuple[str, str, str, float]
_Entry = tuple[str, str, str]


class Index:
    """Pages are taken in the order given, until the index is as large as it may be.

    What an `earlier` index made of a page is used again.
    """

    def __init__(self, earlier: "Index | None" = None) -> None:
        self.entries: list[dict[str, object]] = []
        self._left = _BUDGET
        self._earlier: dict[_Head, _Entry] = earlier._made if earlier else {}
        self._made: dict[_Head, _Entry] = {}

    def add(self, page: Page) -> None:
        if not page.gist:
            return
        head = page.address, page.title, page.gist, page.weight
        location, title, text = self._made[head] = self._earlier.get(head) or _entry(page)
        # Some room is kept, so that a page whose text does not fit is still found by its title.
        if len(text.encode()) > self._left - _BUDGET // 10:
            text = ""
        cost = len(f"{location}{title}{text}".encode()) + 60
        if cost <= self._left:
            self._left -= cost
            entry = {"location": location, "title": title, "text": text}
            self.entries.append({**entry, "boost": page.weight})

    def file(self, settings: Mapping[str, object], pages: Iterable[Page]) -> File:
        """The index of those pages, with the settings of Material's search plugin."""
        for page in pages:
            self.add(page)
        return File(INDEX, msgspec.json.encode({**settings, "docs": self.entries}))


def is_changed_by(record: Record) -> bool:
    return any(
        isinstance(effect, _TELLING) or (isinstance(effect, e.Said) and effect.tone == "ruling")
        for effect in record.effects
    )


def _entry(page: Page) -> _Entry:
    longest = next(size for weight, size in _LONGEST if page.weight >= weight)
    words = _MARKS.sub("", _CODE.sub("", clean(page.gist)))[:longest]
    # Material puts the title and the text into the results as HTML, and shows only the
    # paragraphs that match.
    title = escape(clean(page.title), quote=False)
    paragraphs = filter(None, map(one_line, words.split("\n\n")))
    text = "".join(f"<p>{escape(part, quote=False)}</p>" for part in paragraphs)
    return str(addresses.href(page.address)).removeprefix(addresses.TOP), title, text
