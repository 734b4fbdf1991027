"""The MkDocs plugin. MkDocs supplies Material's frame and assets, and renders no page itself."""

import os
from html import escape
from pathlib import Path
from typing import Any

import msgspec
from jinja2 import Environment
from mkdocs.config.base import LegacyConfig
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files

from gitnomic.formats.settings import FILE
from gitnomic.formats.text import clean, one_line
from gitnomic.model.problem import Invalid, Problem
from gitnomic.site import addresses
from gitnomic.site.contents import contents
from gitnomic.site.drawing import draw
from gitnomic.site.page import Page
from gitnomic.site.search import Index
from gitnomic.site.shell import Shell
from gitnomic.site.source import Progress, Source, quietly, read_source

SETTINGS = "mkdocs.yml"
# In every site that was built here, and the only leave to clear a folder.
MARKER = ".gitnomic-site"


class Rulebook(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    _source: Source
    _environment: Environment

    def __init__(self, root: Path, progress: Progress = quietly) -> None:
        self.root, self.progress = root, progress

    def join(self, config: MkDocsConfig) -> None:
        """Reads the game before MkDocs clears the old site, so a failure leaves that standing."""
        if config.theme.name != "material":
            hint = "Under `theme:`, write `name: material`."
            raise Invalid(Problem("the rulebook needs the Material theme", SETTINGS, 1, hint))
        self._source = read_source(self.root, self.progress)
        # Material does not escape the name.
        config.site_name = escape(one_line(clean(self._source.config.title)))
        config.theme.static_templates.clear()
        config.plugins["gitnomic"] = self

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        Path(config.site_dir).mkdir(parents=True, exist_ok=True)
        Path(config.site_dir, MARKER).write_text("`gitnomic publish` may replace this folder.\n")
        # With no static templates, MkDocs would copy the sitemap's template as it is.
        unwanted = config.docs_dir, "sitemap.xml"
        return Files([f for f in files if f.src_dir not in unwanted and f.src_uri not in unwanted])

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        self._environment = env

    @event_priority(-100)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        source, folder, index = self._source, Path(config.site_dir), Index()
        del self._source
        footer = clean(draw("footer.html", source))
        shell = Shell(self._environment, config, footer, has_polls=bool(source.past.polls))
        _write(folder, shell.script.address, shell.script.data)
        with self.progress("Writing pages", None) as reached:
            for count, item in enumerate(contents(source)):
                if isinstance(item, Page):
                    index.add(item)
                    _write(folder, f"{item.address}index.html", shell.around(item))
                else:
                    _write(folder, item.address, item.data)
                reached(count)
        # This page is served at any depth, so its links cannot be relative.
        missing = Page("", "No such page", "Home", draw("missing.html", source))
        top = addresses.mount(config.site_url or source.config.site_url)
        _write(folder, "404.html", shell.around(missing, top))
        # The search plugin has written its settings, and found no pages.
        if (path := folder / "search" / "search_index.json").exists():
            settings = msgspec.json.decode(path.read_bytes())
            path.write_bytes(msgspec.json.encode({**settings, "docs": index.entries}))

    def on_serve(self, server: Any, /, *, config: MkDocsConfig, builder: Any) -> None:
        for path in (self.root / "rules", self.root / FILE):
            if path.exists():
                server.watch(str(path))


def _write(folder: Path, address: str, data: bytes) -> None:
    # A browser asks for an address in UTF-8, whatever the locale here.
    path = folder / os.fsdecode(address.encode())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
