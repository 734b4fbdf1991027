"""What git remembers of a game: each commit that changed `state/`, and the files as they were."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from pathlib import Path

import msgspec

from gitnomic.store import landing, state_files
from gitnomic.store.repo import Repo


class _Stage(msgspec.Struct):
    seq: int = 0
    time: int = 0


class History:
    """A shallow clone has only the end of it, and a copy with no repository has none."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._stages: dict[str, _Stage] = {}

    @cached_property
    def _repo(self) -> Repo:
        return Repo(self._root)

    @cached_property
    def commits(self) -> list[str]:
        """Oldest first. At a merge git follows the side that `state/` came from."""
        if landing.git_folder(self._root) is None or not self._repo.resolve("HEAD"):
            return []
        return self._repo.text(
            "rev-list", "--topo-order", "--reverse", "HEAD", "--", "state"
        ).split()

    def read(self, commit: str, path: str) -> bytes | None:
        return self._repo.contents(f"{commit}:{path}")

    def paths(self, commit: str, folder: str) -> list[str]:
        return list(self._repo.entries(commit, folder, recurse=True))

    def stage(self, commit: str) -> _Stage:
        """How far the log had got."""
        if commit not in self._stages:
            try:
                data = self.read(commit, state_files.MAIN) or b"{}"
                self._stages[commit] = msgspec.json.decode(data, type=_Stage)
            except ValueError:
                self._stages[commit] = _Stage()
        return self._stages[commit]

    def covers(self, seq: int) -> bool:
        """Whether it goes back to before that record."""
        return bool(self.commits) and self.stage(self.commits[0]).seq < seq

    def before(self, seq: int) -> str | None:
        """The commit on which that record was logged; None if the history is too short."""
        place = bisect_left(self.commits, seq, key=lambda commit: self.stage(commit).seq)
        if not place:
            return None
        return f"{self.commits[place]}^" if self.commits[place:] else "HEAD"

    def versions(self, path: str) -> Iterator[tuple[list[str], bytes]]:
        """Each thing that a file has held, with the run of commits in which it did."""
        feed = "".join(f"{commit}:{path}\n" for commit in self.commits).encode()
        listed = (
            self._repo.run("cat-file", "--batch-check=%(objectname)", feed=feed) if feed else b""
        )
        pairs = zip(self.commits, listed.decode().splitlines(), strict=True)
        for blob, run in groupby(pairs, key=lambda pair: pair[1]):
            if not blob.endswith(" missing"):
                yield [commit for commit, _ in run], self._repo.contents(blob) or b""
