"""Material's frame, rendered once and then filled with any number of pages."""

import json
import re
from html import escape
from itertools import count
from types import SimpleNamespace

import mkdocs
from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig

from gitnomic.formats.text import clean
from gitnomic.site.addresses import TOP
from gitnomic.site.drawing import TEMPLATES
from gitnomic.site.page import File, Page

TABS = {
    "Home": "",
    "Rules": "rules/",
    "Proposals": "proposals/",
    "Polls": "polls/",
    "Players": "players/",
    "State": "state/",
    "History": "events/",
    "How to play": "play/",
    "Propose": "propose/",
}
_SLOT = re.compile(r"<slot-(\w+)>")
_PLAIN = bytes([*b"\t\n", *range(32, 127)])
_LAYOUT = re.compile(r"\s*\n\s*")
_LATER = re.compile(r"<later>(.*?)</later>|(<script>.*?</script>)", re.DOTALL)


class Shell:
    def __init__(
        self, environment: Environment, config: MkDocsConfig, footer: str, has_polls: bool = False
    ) -> None:
        tabs = {title: address for title, address in TABS.items() if has_polls or title != "Polls"}
        environment.filters["url"] = lambda path: path if "://" in path else TOP + path
        html = environment.from_string(_read("shell.html")).render(
            config=config,
            # Material's link for skipping the frame leads to the first heading of the page.
            page=SimpleNamespace(meta={"title": "<slot-title>"}, toc=[SimpleNamespace(url="#")]),
            tabs=tabs,
            base_url=TOP,
            mkdocs_version=mkdocs.__version__,
            footer="<slot-footer>",
        )
        html = html.replace(f'href="{TOP}#"', 'href="#gn-main"')
        # Material also writes the way up into JSON, where it escapes the angle brackets.
        html = _LAYOUT.sub("\n", html.replace(r"\u003ctop\u003e", TOP)).lstrip()
        parts, numbers = ["".join(groups) for groups in _LATER.findall(html)], count()
        script = _read("frame.js").replace("PARTS", json.dumps(parts), 1)
        self.script = File("assets/gitnomic/frame.js", script.encode())
        html = _LATER.sub(lambda _: f"<script>gnFrame({next(numbers)})</script>", html)
        self._pieces = _SLOT.split(html)
        self._tabs = {tab: _tabs(tabs, tab) for tab in tabs}
        self.set_footer(footer)

    def set_footer(self, footer: str) -> None:
        self._footer = _LAYOUT.sub("\n", footer).strip()

    def around(self, page: Page, top: str = "") -> bytes:
        """The finished page. Unless `top` is given, its links are relative."""
        slots = {
            "title": escape(clean(page.title)),
            "tabs": self._tabs[page.tab],
            "footer": self._footer,
            "body": _cleaned(page.body),
            "outline": _cleaned(_outline(page)),
            "scripts": "".join(
                f'<script type="module" src="{TOP}assets/gitnomic/{name}"></script>'
                for name in page.scripts
            ),
        }
        html = "".join(slots[piece] if n % 2 else piece for n, piece in enumerate(self._pieces))
        return html.replace(TOP, top or "../" * page.address.count("/") or "./").encode()


def _cleaned(html: str) -> str:
    """`clean` is slow on a long page, so it is first tried on the few unusual characters."""
    data = html.encode(errors="surrogatepass")
    unusual = data.translate(None, _PLAIN).decode(errors="surrogatepass")
    return html if clean(unusual) == unusual else clean(html)


def _read(name: str) -> str:
    return (TEMPLATES / name).read_text(encoding="utf-8")


def _tabs(tabs: dict[str, str], active: str) -> str:
    return "".join(
        f'<a href="{TOP}{address}"{" aria-current=true" if title == active else ""}>{title}</a>'
        for title, address in tabs.items()
    )


def _outline(page: Page) -> str:
    if len(page.outline) < 2:
        return ""
    items = "".join(
        f'<li class="md-nav__item"><a href="#{escape(anchor)}" class="md-nav__link">'
        f'<span class="md-ellipsis">{escape(name)}</span></a></li>'
        for anchor, name in page.outline
    )
    return (
        '<div class="md-sidebar md-sidebar--secondary" data-md-component="sidebar" '
        'data-md-type="toc"><div class="md-sidebar__scrollwrap"><div class="md-sidebar__inner">'
        '<nav class="md-nav md-nav--secondary" aria-label="On this page">'
        '<span class="md-nav__title">On this page</span>'
        f'<ul class="md-nav__list" data-md-component="toc">{items}</ul></nav></div></div></div>'
    )
