"""Material's frame and assets, made once and kept in memory."""

from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from gitnomic.site import contents
from gitnomic.site.build import run_with
from gitnomic.site.page import File
from gitnomic.site.plugin import MARKER, Framing
from gitnomic.site.search import INDEX
from gitnomic.site.shell import Shell


class Frame:
    """`search` has the search plugin's settings, or is None for a site with no search."""

    shell: Shell

    def __init__(self, root: Path) -> None:
        self._framing = Framing()
        self._fitted: tuple[str, bool] | None = None
        with TemporaryDirectory(prefix="gitnomic-frame-") as scratch:
            run_with(self._framing, root, Path(scratch))
            made = [
                File(path.relative_to(scratch).as_posix(), path.read_bytes())
                for path in Path(scratch).rglob("*")
                if path.is_file() and path.name != MARKER
            ]
        self.assets = {file.address: file for file in (*made, *contents.assets())}
        index = self.assets.pop(INDEX, None)
        self.search: dict[str, object] | None = msgspec.json.decode(index.data) if index else None

    def fit(self, title: str, has_polls: bool) -> None:
        """The title and the tabs are in frame.js too, so that changes with them."""
        if self._fitted != (title, has_polls):
            self.shell = self._framing.shell(title, has_polls)
            self.assets[self.shell.script.address] = self.shell.script
            self._fitted = title, has_polls
