"""Comparing a game's files with what its log says they hold."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from gitnomic.formats import decided
from gitnomic.formats.text import decode
from gitnomic.model import values
from gitnomic.model.game import Game
from gitnomic.model.problem import Invalid, Problem
from gitnomic.model.record import Record
from gitnomic.model.values import MISSING, Json
from gitnomic.store import log, state_files
from gitnomic.store.files import paths_under

RECOVERY = (
    "`gitnomic restore` puts it back. To keep an edit of rules or scores, the referee records "
    "it openly with `gitnomic accept --as NAME REASON`."
)


def decided_files(record: Record) -> dict[str, bytes]:
    return {decided.path_of(p.number): decided.render(p, record).encode() for p in record.closed}


def is_rule_file(path: str) -> bool:
    name = path.rpartition("/")[2].casefold()
    return (
        path.startswith("rules/")
        and name.endswith(".md")
        and name != "readme.md"
        and "/." not in path
    )


def is_game_file(path: str, game: Game) -> bool:
    """Whether the engine alone may write `path`."""
    if path.startswith("proposals/"):
        return path.casefold() != "proposals/readme.md" and "/." not in path
    if path.startswith("rules/"):
        return game.phase != "lobby" and is_rule_file(path)
    own = (state_files.SEAL, state_files.MAIN, *state_files.PARTS.values())
    return path in own or path.startswith((f"{state_files.RULES}/", f"{log.FOLDER}/"))


class Audit:
    """Is told of each record in turn, and then names every file that differs."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._expected: set[str] = set()
        # The hash of what each decided proposal's file should hold.
        self.decided: dict[str, str] = {}
        self._problems: list[Problem] = []
        # What each wrong file should hold; None if it should not be there.
        self.repairs: dict[str, bytes | None] = {}

    def see(self, record: Record) -> None:
        for path, data in decided_files(record).items():
            self._compare(path, data)
            self.decided[path] = _digest(data)

    def resume(self, decided: dict[str, str]) -> bool:
        """Stands for seeing the records that gave those hashes, if every file still has its own."""
        try:
            for path, digest in decided.items():
                if _digest((self._root / path).read_bytes().replace(b"\r\n", b"\n")) != digest:
                    return False
        except OSError:
            return False
        self._expected.update(decided)
        self.decided.update(decided)
        return True

    def finish(self, game: Game, tracked: Iterable[str] = ()) -> list[Problem]:
        """`tracked` lists what git holds under `proposals/`: an untracked draft may lie there."""
        for path, data in state_files.written(game, None).items() if game.seq else ():
            self._compare(path, data or b"")
        present = [*paths_under(self._root, "rules"), *state_files.read_files(self._root), *tracked]
        present += [p for p in paths_under(self._root, "proposals") if re.match(r"\w+/\d+/", p)]
        for path in dict.fromkeys(present):
            if path not in self._expected and is_game_file(path, game):
                self._differs(path, None, "this file was added by hand; it is not in the log")
        if game.seq and state_files.read_seal(self._root) is None:
            self._problems.append(
                Problem("this file is damaged", state_files.SEAL, 1, log.RECOVERY)
            )
        return sorted(self._problems, key=lambda problem: problem.file.startswith("proposals/"))

    def _differs(self, path: str, data: bytes | None, message: str, line: int = 1) -> None:
        self.repairs[path] = data
        self._problems.append(Problem(message, path, line, RECOVERY))

    def _compare(self, path: str, expected: bytes) -> None:
        self._expected.add(path)
        what = f"rule {path[6:-3]}" if path.startswith("rules/") else "this file"
        try:
            found = (self._root / path).read_bytes()
            text = "" if found == expected else decode(found, path)
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            return self._differs(path, expected, f"{what} is missing")
        except Invalid:
            return self._differs(path, expected, f"{what} is damaged")
        if found.replace(b"\r\n", b"\n") == expected:
            return None
        old, new = expected.decode().split("\n"), text.split("\n")
        pairs = enumerate(zip(old, new, strict=False), 1)
        line = next((n for n, (a, b) in pairs if a != b), min(len(old), len(new)))
        if path.endswith(".json"):
            return self._differs(path, expected, _explain(path, expected, text), line)
        if old != new:
            return self._differs(path, expected, f"{what} was edited by hand", line)
        return None


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _explain(path: str, expected: bytes, text: str) -> str:
    try:
        found = msgspec.json.decode(text)
    except (ValueError, RecursionError):
        return "this file is damaged"
    prefix = [name for name, file in state_files.PARTS.items() if file == path]
    for steps, old, new in differences(msgspec.json.decode(expected), found, tuple(prefix)):
        was, now = ("absent" if v is MISSING else values.show(v)[:80] for v in (old, new))
        return f"{values.dotted(steps)} was edited by hand: it is {now}, and the log gives {was}"
    return "this file was laid out again by hand"


def differences(
    old: Json, new: Json, path: values.Path = ()
) -> Iterator[tuple[values.Path, Json, Json]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            yield from differences(old.get(key, MISSING), new.get(key, MISSING), (*path, key))
    elif old is MISSING or new is MISSING or values.show(old) != values.show(new):
        yield path, old, new


def blob_id(data: bytes, like: str) -> str:
    """Git's id for a file of these bytes, in the hash that the id `like` uses."""
    name = "sha1" if len(like) == 40 else "sha256"
    return hashlib.new(name, b"blob %d\0" % len(data) + data).hexdigest()


def audit(root: Path, tracked: Iterable[str] = ()) -> tuple[Game, Audit, list[Problem]]:
    """The game that the log gives, and how the files differ from it."""
    game, check = Game(), Audit(root)
    for record, game in log.history(root):  # noqa: B007
        check.see(record)
    return game, check, check.finish(game, tracked)
