"""Telling, without git, whether anything has touched a game since it was last opened."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from gitnomic.formats import settings
from gitnomic.store import landing, log, state_files

Stamp = list[tuple[str, int, int, int]]

_IN_GIT = ("HEAD", "logs/HEAD", "refs/heads", "packed-refs", "reftable")


def stamp(root: Path) -> Stamp:
    """Of all that a commit builds on, however long the game has been."""
    seal, git = state_files.read_seal(root), landing.private_folder(root).parent
    files = [settings.FILE, state_files.SEALED, log.segment_path(seal.segment if seal else 0)]
    files += [state_files.SEAL, state_files.MAIN, *state_files.PARTS.values()]
    paths = [f"{root}/{name}" for name in files] + [f"{git}/{name}" for name in _IN_GIT]
    for top in ("rules", state_files.RULES):
        for folder, _, names in os.walk(root / top):
            paths += [f"{folder}/{name}" for name in names]
    return list(_stats(paths))


def glance(root: Path) -> Stamp:
    """Changes with each commit that plays a move."""
    return list(_stats([f"{root}/{state_files.SEAL}"]))


def _stats(paths: list[str]) -> Iterator[tuple[str, int, int, int]]:
    for path in paths:
        with suppress(OSError):
            found = os.stat(path)  # noqa: PTH116 A Path for each of hundreds would double the cost.
            yield path, found.st_ino, found.st_mtime_ns, found.st_size
