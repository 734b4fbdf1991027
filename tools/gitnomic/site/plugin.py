"""The MkDocs plugin that writes the whole site. MkDocs renders none of the generated pages."""

import logging
from pathlib import Path
from typing import Any

import msgspec
from mkdocs.config.base import LegacyConfig
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page as Written

from gitnomic.formats.settings import FILE
from gitnomic.site import addresses, contents, layout, navigation, own_files, routes
from gitnomic.site.framing import FIRST, LAST, NAME, Framing
from gitnomic.site.own_files import SETTINGS
from gitnomic.site.search import INDEX, Index
from gitnomic.site.source import Progress, Source, quietly, read_source
from gitnomic.site.writing import write, write_site

__all__ = ["MARKER", "SETTINGS", "Framing", "Rulebook"]

# In every site that was built here, and the only leave to clear a folder.
MARKER = ".gitnomic-site"
# These warnings count under --strict. They are worded as MkDocs's own, which `complaints` places.
_LOG = logging.getLogger(f"mkdocs.plugins.{NAME}")


class Rulebook(Framing):  # type: ignore[no-untyped-call]
    _source: Source

    def __init__(self, root: Path, progress: Progress = quietly, top: str = "") -> None:
        """`top` is the path that the site is served under, if not that of its `site_url`."""
        super().__init__(root)
        self.progress, self._top = progress, top

    def join(self, config: MkDocsConfig) -> None:
        self._source = source = read_source(self.root, self.progress)
        self._title, self._has_polls = source.config.title, bool(source.past.polls)
        super().join(config)
        config.plugins[f"{NAME}/finishing"] = _Finishing(source)

    @event_priority(FIRST)
    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        write(config.site_dir, MARKER, b"`gitnomic publish` may replace this folder.\n")

    @event_priority(LAST)
    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        super().on_nav(nav, config=config, files=files)
        # The tab for polls is left out until there is one.
        for address in sorted(self._absent() - {navigation.TABS["Polls"]}):
            _LOG.warning(f"Config value 'nav': the game has no page at '{address}'.")

    @event_priority(LAST)
    def on_page_content(
        self, html: str, /, *, page: Written, config: MkDocsConfig, files: Files
    ) -> str | None:
        for address in sorted(self._absent()):
            name = page.file.src_uri
            _LOG.warning(f"Doc file '{name}' links to '{address}', where the game has no page.")
        return super().on_page_content(html, page=page, config=config, files=files)

    @event_priority(LAST)
    def on_post_page(self, html: str, /, *, page: Written, config: MkDocsConfig) -> str:
        html, source = super().on_post_page(html, page=page, config=config), self._source
        if not layout.is_frame(page):
            return html
        self.casing.set_footer(contents.footer(source))
        # This page is served at any depth, so its links cannot be relative.
        top = self._top or addresses.mount(config.site_url or source.config.site_url)
        return self.casing.around(self.missing or contents.missing(source), top).decode()

    @event_priority(FIRST)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        """Goes ahead of a host's hook, which then finds every page on the disk."""
        source = self._source
        del self._source
        with self.progress("Writing pages", None) as reached:
            write_site(source, self.casing, config.site_dir, reached)

    def on_serve(self, server: Any, /, *, config: MkDocsConfig, builder: Any) -> None:
        try:
            # MkDocs watches this folder, which must exist for that. Git ignores an empty one.
            Path(config.docs_dir).mkdir(exist_ok=True)
        except OSError:
            server.unwatch(config.docs_dir)
        server.watch(str(self.root / "state"), recursive=False)
        for path in (self.root / "rules", self.root / FILE, config.theme.custom_dir):
            if path and Path(path).exists():
                server.watch(str(path))

    def _absent(self) -> set[str]:
        """The generated pages that MkDocs has just been asked for, and that the game lacks."""
        source, asked = self._source, self._files.newly_asked()
        return {a for a in asked if routes.find(contents.routes(source), a) is None}


class _Finishing(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    """What must wait for the search plugin and the host's hooks."""

    def __init__(self, source: Source) -> None:
        self._source = source

    @event_priority(-1)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        if (path := Path(config.site_dir, INDEX)).exists():
            built = msgspec.json.decode(path.read_bytes())
            path.write_bytes(Index().of_game(built, self._source).data)
        del self._source
        for setting, name in own_files.unpublished(config):
            folder = Path(config.docs_dir).name
            _LOG.warning(f"Config value '{setting}': there is no '{name}' in {folder}/.")
