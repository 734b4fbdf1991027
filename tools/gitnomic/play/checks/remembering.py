"""What a clone remembers of its last `verify`, so that the next need run only the newer records.

It is kept inside `.git`, where no commit can put a file. It counts only for the same clone, the
same engine and the same log, byte for byte, up to where it ends.
"""

import hashlib
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

import gitnomic
from gitnomic.model.game import Game
from gitnomic.model.problem import Problem
from gitnomic.play.moves import engine_version
from gitnomic.store import landing

_FILE = "verified.json"


class Shown(Struct):
    """All that running the log's first records has shown. It follows from those records alone."""

    game: Game = msgspec.field(default_factory=Game)
    # The hash of those records, as `log.Reader` gives it.
    log: str = ""
    # The release that they last named.
    release: str = ""
    notes: dict[int, list[str]] = {}
    differences: list[Problem] = []
    # The hash of each decided proposal's file, by its path.
    decided: dict[str, str] = {}


class _Kept(Struct):
    owner: str
    shown: msgspec.Raw


def recall(root: Path) -> Shown | None:
    with suppress(OSError, ValueError):
        if folder := _folder(root):
            kept = msgspec.json.decode((folder / _FILE).read_bytes(), type=_Kept)
            if kept.owner == _owner(folder):
                return msgspec.json.decode(kept.shown, type=Shown)
    return None


def keep(root: Path, shown: Shown) -> None:
    """A clone that cannot be written to remembers nothing. Half a file would not be read."""
    with suppress(OSError):
        if folder := _folder(root):
            kept = _Kept(_owner(folder), msgspec.Raw(msgspec.json.encode(shown)))
            (folder / _FILE).write_bytes(msgspec.json.encode(kept))


def _folder(root: Path) -> Path | None:
    return landing.private_folder(root) if landing.git_folder(root) else None


def _owner(folder: Path) -> str:
    """A folder that is copied or unpacked gets another inode, so its memory is not taken on trust.

    Two commits of one release may differ, so the engine's source counts as well as its version.
    """
    digest = hashlib.sha256(
        f"{engine_version()} {folder.resolve()} {folder.stat().st_ino}".encode()
    )
    package = Path(gitnomic.__file__).parent
    for path in sorted([*package.rglob("*.py"), *package.rglob("*.star")]):
        digest.update(path.read_bytes())
    return digest.hexdigest()
