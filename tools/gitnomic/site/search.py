"""The entries of the search index, which every reader's browser loads."""

import re
from html import escape

from gitnomic.formats.text import clean, one_line
from gitnomic.site import addresses
from gitnomic.site.page import Page

INDEX = "search/search_index.json"
# Bytes in all.
_BUDGET = 3_000_000
_CODE = re.compile(r"(?ms)^```(?:starlark|yaml).*?(?:^```|\Z)")
_MARKS = re.compile(r"(?m)^#+ |\*\*|`")
# How much of its text a page of at least that weight may have indexed.
_LONGEST = ((2, 300_000), (1, 3000), (0, 1000))


class Index:
    """Pages are taken in the order given, until the index is as large as it may be."""

    def __init__(self) -> None:
        self.entries: list[dict[str, object]] = []
        self._left = _BUDGET

    def add(self, page: Page) -> None:
        if not page.gist:
            return
        longest = next(size for weight, size in _LONGEST if page.weight >= weight)
        words = _MARKS.sub("", _CODE.sub("", clean(page.gist)))[:longest]
        # Material puts the title and the text into the results as HTML, and shows only the
        # paragraphs that match.
        title = escape(clean(page.title), quote=False)
        paragraphs = filter(None, map(one_line, words.split("\n\n")))
        text = "".join(f"<p>{escape(part, quote=False)}</p>" for part in paragraphs)
        location = str(addresses.href(page.address)).removeprefix(addresses.TOP)
        # Some room is kept, so that a page whose text does not fit is still found by its title.
        if len(text.encode()) > self._left - _BUDGET // 10:
            text = ""
        cost = len(f"{location}{title}{text}".encode()) + 60
        if cost <= self._left:
            self._left -= cost
            entry = {"location": location, "title": title, "text": text}
            self.entries.append({**entry, "boost": page.weight})
