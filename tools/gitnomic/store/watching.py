"""Telling, without git, whether anything has touched a game since it was last opened."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gitnomic.formats import settings
from gitnomic.store import landing, log, state_files

Stats = list[tuple[str, int, int, int]]

_IN_GIT = ("HEAD", "logs/HEAD", "refs/heads", "packed-refs", "reftable")


class Stamp(NamedTuple):
    """Of all that a commit builds on, however long the game has been."""

    settings: Stats
    rules: Stats
    state: Stats


def stamp(root: Path) -> Stamp:
    return Stamp(list(_stats([f"{root}/{settings.FILE}"])), _of_rules(root), _of_state(root))


def after_commit(root: Path, before: Stamp, wrote_rules: bool) -> Stamp:
    """What the commit left alone keeps its stamp, so that an edit made meanwhile still shows."""
    return Stamp(before.settings, _of_rules(root) if wrote_rules else before.rules, _of_state(root))


def _of_rules(root: Path) -> Stats:
    walks = (os.walk(root / top) for top in ("rules", state_files.RULES))
    return list(_stats([f"{top}/{n}" for walk in walks for top, _, names in walk for n in names]))


def _of_state(root: Path) -> Stats:
    seal, git = state_files.read_seal(root), landing.private_folder(root).parent
    files = [state_files.SEALED, log.segment_path(seal.segment if seal else 0)]
    files += [state_files.SEAL, state_files.MAIN, *state_files.PARTS.values()]
    return list(_stats([f"{root}/{name}" for name in files] + [f"{git}/{n}" for n in _IN_GIT]))


def glance(root: Path) -> Stats:
    """Changes with each commit that plays a move."""
    return list(_stats([f"{root}/{state_files.SEAL}"]))


def _stats(paths: list[str]) -> Iterator[tuple[str, int, int, int]]:
    for path in paths:
        with suppress(OSError):
            found = os.stat(path)  # noqa: PTH116 A Path for each of hundreds would double the cost.
            yield path, found.st_ino, found.st_mtime_ns, found.st_size
