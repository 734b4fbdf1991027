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
from gitnomic.site.contents import contents, footer, missing, searched
from gitnomic.site.page import Page
from gitnomic.site.search import INDEX, Index
from gitnomic.site.shell import Shell
from gitnomic.site.source import Progress, Source, quietly, read_source

SETTINGS = "mkdocs.yml"
# In every site that was built here, and the only leave to clear a folder.
MARKER = ".gitnomic-site"


class Framing(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    """Has MkDocs write Material's assets and nothing else, and keeps what draws the frame."""

    _settings: MkDocsConfig
    _environment: Environment

    def join(self, config: MkDocsConfig) -> None:
        if config.theme.name != "material":
            hint = "Under `theme:`, write `name: material`."
            raise Invalid(Problem("the rulebook needs the Material theme", SETTINGS, 1, hint))
        config.theme.static_templates.clear()
        config.plugins["gitnomic"] = self
        self._settings = config

    def shell(self, title: str, has_polls: bool) -> Shell:
        """The frame, as yet with no footer."""
        self._name(title)
        return Shell(self._environment, self._settings, "", has_polls)

    def _name(self, title: str) -> None:
        # Material does not escape the name.
        self._settings.site_name = escape(one_line(clean(title)))

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        Path(config.site_dir).mkdir(parents=True, exist_ok=True)
        Path(config.site_dir, MARKER).write_text("`gitnomic publish` may replace this folder.\n")
        # With no static templates, MkDocs would copy the sitemap's template as it is.
        unwanted = config.docs_dir, "sitemap.xml"
        return Files([f for f in files if f.src_dir not in unwanted and f.src_uri not in unwanted])

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        self._environment = env


class Rulebook(Framing):  # type: ignore[no-untyped-call]
    _source: Source

    def __init__(self, root: Path, progress: Progress = quietly) -> None:
        self.root, self.progress = root, progress

    def join(self, config: MkDocsConfig) -> None:
        """Reads the game before MkDocs clears the old site, so a failure leaves that standing."""
        super().join(config)
        self._source = read_source(self.root, self.progress)
        self._name(self._source.config.title)

    @event_priority(-100)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        source, folder = self._source, Path(config.site_dir)
        del self._source
        shell = self.shell(source.config.title, bool(source.past.polls))
        shell.set_footer(footer(source))
        _write(folder, shell.script.address, shell.script.data)
        with self.progress("Writing pages", None) as reached:
            for count, item in enumerate(contents(source)):
                if isinstance(item, Page):
                    _write(folder, f"{item.address}index.html", shell.around(item))
                else:
                    _write(folder, item.address, item.data)
                reached(count)
        # This page is served at any depth, so its links cannot be relative.
        top = addresses.mount(config.site_url or source.config.site_url)
        _write(folder, "404.html", shell.around(missing(source), top))
        # The search plugin has written its settings, and found no pages.
        if (path := folder / INDEX).exists():
            settings = msgspec.json.decode(path.read_bytes())
            path.write_bytes(Index().file(settings, searched(source)).data)

    def on_serve(self, server: Any, /, *, config: MkDocsConfig, builder: Any) -> None:
        for path in (self.root / "rules", self.root / FILE):
            if path.exists():
                server.watch(str(path))


def _write(folder: Path, address: str, data: bytes) -> None:
    # A browser asks for an address in UTF-8, whatever the locale here.
    path = folder / os.fsdecode(address.encode())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
