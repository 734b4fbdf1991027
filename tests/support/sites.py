"""Published sites, read from disk as a browser would read them."""

from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

from bs4 import BeautifulSoup

from gitnomic.formats.settings import with_settings
from tests.support.games import CHECKOUT, git

AXE = CHECKOUT / ".ci/tools/node_modules/axe-core/axe.min.js"
SERIOUS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter(found => ["serious", "critical"].includes(found.impact))
    .map(found => `${found.id}: ${found.nodes[0].html.slice(0, 200)}`)"""


def configure(table, settings):
    table.save()
    path = table.root / "nomic.toml"
    path.write_text(with_settings(path.read_text(), settings))
    git(table.root, "commit", "-m", "Change the settings", "nomic.toml")


def words(element):
    return " ".join(element.get_text().split())


class Site:
    def __init__(self, folder, table=None):
        self.folder, self.table = Path(folder), table

    @classmethod
    def of(cls, table, folder=None):
        folder = folder or table.root / "site"
        result = table.cli("publish", "-o", folder)
        assert result.exit_code == 0, result.output
        return cls(folder, table)

    def whole(self, address):
        return BeautifulSoup((self.folder / address / "index.html").read_text(), "html.parser")

    def page(self, address):
        """The page without the frame around it."""
        return self.whole(address).select_one("#gn-main")

    def text(self, address, selector=None):
        page = self.page(address)
        return " | ".join(map(words, page.select(selector) if selector else [page]))

    def links(self, address, selector="a"):
        """Where each link leads, from the top of the site, by its words."""
        found = self.page(address).select(selector)
        return {words(a): urljoin(f"/{address}", a["href"]).removeprefix("/") for a in found}

    def addresses(self):
        found = (path.parent.relative_to(self.folder) for path in self.folder.rglob("index.html"))
        return sorted("".join(f"{part}/" for part in path.parts) for path in found)

    def files(self):
        found = (path for path in self.folder.rglob("*") if path.is_file())
        return {path.relative_to(self.folder).as_posix(): path.read_bytes() for path in found}

    def broken_links(self):
        """Links, scripts and styles that lead nowhere when the site is under a sub-path."""
        pages = {address: self.whole(address) for address in self.addresses()}
        anchors = {a: {tag["id"] for tag in page.select("[id]")} for a, page in pages.items()}
        broken = []
        for address, page in pages.items():
            for tag in page.select("[href], [src]"):
                target = urlsplit(urljoin(f"/sub/{address}", tag.get("href") or tag["src"]))
                if target.scheme and tag.name == "a":
                    continue
                path, anchor = unquote(target.path).removeprefix("/sub/"), unquote(target.fragment)
                exists = path in pages or (path[:1] != "/" and (self.folder / path).is_file())
                if not exists or (anchor and anchor not in anchors[path]):
                    broken.append((address, str(tag)))
        return broken
