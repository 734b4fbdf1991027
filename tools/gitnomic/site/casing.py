"""Material's frame, rendered once and then filled with any number of pages."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from html import escape, unescape
from urllib.parse import quote, unquote

from mkdocs.structure.pages import Page as Written
from mkdocs.structure.toc import AnchorLink

from gitnomic.formats.text import clean
from gitnomic.site import layout, navigation
from gitnomic.site.addresses import TOP
from gitnomic.site.cleaning import cleaned
from gitnomic.site.layout import SLOT, slot
from gitnomic.site.navigation import TABS, Entry
from gitnomic.site.page import File, Page

_LAYOUT = re.compile(r"\s*\n\s*")


@dataclass(frozen=True)
class OwnPage(Page):
    """One of the host's, which MkDocs drew whole. `pieces` are what goes round its body."""

    pieces: Sequence[str] = ()


def own_page(html: str, page: Written | None) -> OwnPage:
    """With no `page`, it is a template that MkDocs drew."""
    before, _, rest = html.partition(slot("begin"))
    body, _, after = rest.rpartition(slot("end"))
    # A live page is not drawn again at each move, which would undo the work of its scripts.
    body = body and f'<div class="gn-own" data-still>{body}</div>'
    pieces = SLOT.split(before + slot("body") + after if body else html)
    if page is None:
        return OwnPage("", "", "", body, pieces=pieces)
    outline = [] if "toc" in (page.meta.get("hide") or ()) else list(_headings(page.toc))
    return OwnPage(unquote(page.url), str(page.title), "", body, outline, pieces=pieces)


class Casing:
    """`frame` is what MkDocs drew of `layout.FRAME`. `welcome` is HTML that opens the home page."""

    def __init__(self, frame: str, tree: Sequence[Entry], welcome: str = "") -> None:
        self._tree, self._menu, self._welcome = tree, navigation.menu(tree), welcome
        html = layout.from_the_top(frame).replace(slot("menu"), self._menu)
        html = _LAYOUT.sub("\n", html).lstrip()
        parts: list[str] = []

        def put_off(found: re.Match[str]) -> str:
            part = found[1] or found[2] or ""
            # It must come after frame.js, and be the same on every page.
            if SLOT.search(part) or "gitnomic/frame.js" not in html[: found.start()]:
                return part
            parts.append(part)
            return f"<script>gnFrame({len(parts) - 1})</script>"

        self._pieces = SLOT.split(layout.LATER.sub(put_off, html))
        script = layout.read("frame.js").replace("PARTS", json.dumps(parts), 1)
        self.script = File("assets/gitnomic/frame.js", script.encode())
        self._listed = {address for entry in tree for address in entry.pages()}
        self._places: dict[str | None, tuple[str, str]] = {}
        self._footer = ""

    def set_footer(self, footer: str) -> None:
        self._footer = _LAYOUT.sub("\n", footer).strip()

    def welcoming(self, page: Page) -> Page:
        if page.address or not self._welcome:
            return page
        return replace(
            page, body=f'<div class="gn-own gn-welcome">{self._welcome}</div>{page.body}'
        )

    def around(self, page: Page, top: str = "") -> bytes:
        """The finished page. Unless `top` is given, its links are relative."""
        own = page.pieces if isinstance(page, OwnPage) else None
        tabs, section = self._place(page)
        slots = {
            "title": escape(clean(page.title)),
            "address": quote(page.address),
            "tabs": tabs,
            "menu": self._menu,
            "footer": self._footer,
            "body": page.body if own else cleaned(page.body),
            "outline": _sidebar(section + cleaned(_outline(page))),
            "scripts": "".join(
                f'<script type="module" src="{TOP}assets/gitnomic/{name}"></script>'
                for name in page.scripts
            ),
        }
        pieces = enumerate(own or self._pieces)
        html = "".join(slots.get(piece, "") if n % 2 else piece for n, piece in pieces)
        return html.replace(TOP, top or "../" * page.address.count("/") or "./").encode()

    def _place(self, page: Page) -> tuple[str, str]:
        """The tabs, and the list of the page's section."""
        here = page.address if page.address in self._listed else TABS.get(page.tab)
        if here not in self._places:
            tree = self._tree
            self._places[here] = navigation.tabs(tree, here), navigation.section(tree, here)
        return self._places[here]


def _headings(toc: Iterable[AnchorLink]) -> Iterator[tuple[str, str]]:
    for heading in toc:
        if 1 < heading.level < 4:
            yield heading.id, unescape(heading.title)
        yield from _headings(heading.children)


def _outline(page: Page) -> str:
    if len(page.outline) < 2:
        return ""
    items = "".join(
        f'<li class="md-nav__item"><a href="#{escape(anchor)}" class="md-nav__link">'
        f'<span class="md-ellipsis">{escape(name)}</span></a></li>'
        for anchor, name in page.outline
    )
    return (
        '<nav class="md-nav md-nav--secondary" aria-label="On this page">'
        '<span class="md-nav__title">On this page</span>'
        f'<ul class="md-nav__list" data-md-component="toc">{items}</ul></nav>'
    )


def _sidebar(lists: str) -> str:
    return lists and (
        '<div class="md-sidebar md-sidebar--secondary" data-md-component="sidebar" '
        'data-md-type="toc"><div class="md-sidebar__scrollwrap"><div class="md-sidebar__inner">'
        f"{lists}</div></div></div>"
    )
