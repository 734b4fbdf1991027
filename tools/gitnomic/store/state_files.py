"""The current game as files under `state/`, and the seal that vouches for them.

The seal is a shortcut: while it matches, no command needs to read the log.
"""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from gitnomic.model import limits, values
from gitnomic.model.game import Game

SEAL = "state/seal.json"
MAIN = "state/game.json"
RULES = "state/rules"
# The moves that wait for a round of the beacon.
SEALED = "state/beacon/sealed.json"
# Each part of a game that is large, or that changes at its own pace, has a file of its own.
PARTS = {
    "players": "state/players.json",
    "state": "state/shared.json",
    "roster": "state/roster.json",
    "proposals": "state/open.json",
}
_ONE_TO_A_LINE = ("players", "roster")
_NEW = Game()
_LATER = Game.__struct_fields__[Game.__struct_fields__.index("format") :]
# Indenting can make nested values 25 times larger.
_MOST_INDENTED = limits.MB


class Seal(Struct, frozen=True):
    """`trees` holds git's ids for the folders that are too large to read on every command."""

    segment: int
    state: str
    trees: dict[str, str]


def pretty(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=2) + b"\n"


def _by_line(table: Mapping[str, object]) -> bytes:
    rows = (msgspec.json.encode({name: row}) for name, row in table.items())
    lines = b",\n".join(b"  " + msgspec.json.format(row, indent=0)[1:-1] for row in rows)
    return b"{\n" + lines + b"\n}\n" if table else b"{}\n"


def _laid_out(table: Mapping[str, object], game: Game) -> bytes:
    is_large = game.format > 1 and values.size(table) > _MOST_INDENTED
    return _by_line(table) if is_large else pretty(table)


def written(game: Game, before: Game | None) -> dict[str, bytes | None]:
    """The state files and rule files that differ from those of `before`; None for one to delete."""
    fields = msgspec.structs.asdict(game)
    main = {name: value for name, value in fields.items() if name not in (*PARTS, "rules")}
    # A game's own engine compares this file byte for byte, and format 1 has none of these.
    for name in _LATER:
        if main[name] == getattr(_NEW, name):
            del main[name]
    files: dict[str, bytes | None] = {MAIN: _laid_out(main, game)}
    for name, path in PARTS.items():
        if before is None or fields[name] is not getattr(before, name):
            part = fields[name]
            files[path] = _by_line(part) if name in _ONE_TO_A_LINE else _laid_out(part, game)
    old = before.rules if before else {}
    if old is not game.rules:
        # Deletions go first, since one rule may take over the file of another.
        for key, rule in old.items():
            if game.rules.get(key) is not rule:
                files[f"{RULES}/{key}.json"] = files[rule.path] = None
        # Release 0.1.0 let a book's folder take the place of a rule's file.
        buried = {f"rules/{rule.book}" for rule in old.values()}
        for key, rule in game.rules.items():
            if old.get(key) is not rule or rule.path in buried:
                files[f"{RULES}/{key}.json"] = pretty(rule)
                files[rule.path] = rule.source.encode()
    return files


def read_files(root: Path) -> dict[str, bytes]:
    """Every state file that is there. Git may have checked them out with CRLF."""
    rules = [f"{RULES}/{path.name}" for path in (root / RULES).glob("*.json")]
    found = {}
    for path in (MAIN, *PARTS.values(), *rules):
        try:
            found[path] = (root / path).read_bytes().replace(b"\r\n", b"\n")
        except (FileNotFoundError, IsADirectoryError):
            continue
    return found


def game_of(files: Mapping[str, bytes]) -> Game:
    fields: dict[str, Any] = msgspec.json.decode(files[MAIN])
    fields |= {name: msgspec.json.decode(files[path]) for name, path in PARTS.items()}
    rules = (msgspec.json.decode(data) for path, data in files.items() if path.startswith(RULES))
    fields["rules"] = dict(sorted((rule["key"], rule) for rule in rules))
    return msgspec.convert(fields, Game, str_keys=True)


def hashes_of(files: Mapping[str, bytes | None], known: Mapping[str, bytes]) -> dict[str, bytes]:
    """`known`, brought up to date with the state files among `files`."""
    hashes = dict(known)
    for path, data in files.items():
        if data is None:
            hashes.pop(path, None)
        elif path == MAIN or path in PARTS.values() or path.startswith(RULES + "/"):
            hashes[path] = hashlib.sha256(data).digest()
    return hashes


def digest(hashes: Mapping[str, bytes]) -> str:
    return hashlib.sha256(b"".join(hashes[path] for path in sorted(hashes))).hexdigest()[:32]


def read_seal(root: Path) -> Seal | None:
    try:
        return msgspec.json.decode((root / SEAL).read_bytes(), type=Seal)
    except (OSError, ValueError):
        return None


def last_record(root: Path) -> int | None:
    """How long the log is, going by the state alone; None if that cannot be read."""
    try:
        return msgspec.json.decode((root / MAIN).read_bytes(), type=Game).seq
    except (OSError, ValueError):
        return None
