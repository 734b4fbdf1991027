"""The values that state can hold, and changing a tree of them without touching the old one."""

import re
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from gitnomic.model import limits

# Null, a string, an integer, a boolean, or a list or string-keyed map of those.
Json = Any
Path = tuple[str | int, ...]


class _Missing:
    def __reduce__(self) -> str:
        """It is told by its identity, which a copy or a pickle must keep."""
        return "MISSING"


MISSING: Json = _Missing()
_WORD = re.compile(r'(?:^|\.)("[^"]*"(?=\.|$)|[^.]*)')


class BadValue(ValueError):
    """A value or path that state cannot hold."""


def checked(value: object, depth: int = 0) -> Json:
    """A copy of `value` with every map sorted by key."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return value if len(value) > 40 else sys.intern(value)
    if isinstance(value, int):
        if abs(value) > limits.LARGEST_INTEGER:
            raise BadValue(f"a whole number may have at most {limits.INTEGER_DIGITS:,} digits")
        return value
    if depth >= limits.VALUE_DEPTH:
        raise BadValue(f"a value may nest at most {limits.VALUE_DEPTH} deep")
    if isinstance(value, list | tuple):
        return [checked(item, depth + 1) for item in value]
    if isinstance(value, dict):
        if not all(isinstance(key, str) for key in value):
            raise BadValue("the keys of a map must be strings")
        return {key: checked(value[key], depth + 1) for key in sorted(value)}
    if isinstance(value, float):
        raise BadValue(f"{value} is not a whole number, and state holds no fractions")
    raise BadValue(f"state cannot hold a {type(value).__name__}")


def composed(text: str) -> str:
    """`text` with each accent joined to its letter. Some keyboards send the two apart."""
    return unicodedata.normalize("NFC", text)


def folded(name: str) -> str:
    """The same for every spelling that a reader, or a file system, takes for one name."""
    return name.lower() if name.isascii() else composed(name).casefold()


def is_integer(value: object) -> bool:
    return isinstance(value, int) and not isinstance(value, bool)


def quantities(value: Json, name: str = "") -> dict[str, int]:
    """Every whole number in `value` that is reached through maps alone, by its dotted name."""
    if isinstance(value, dict):
        inner = (quantities(item, f"{name}.{key}" if name else key) for key, item in value.items())
        return {path: amount for found in inner for path, amount in found.items()}
    return {name: value} if is_integer(value) else {}


def show(value: Json) -> str:
    """`value` as JSON on one line."""
    return msgspec.json.format(msgspec.json.encode(value), indent=0).decode()


def size(value: Json) -> int:
    return 0 if value is MISSING else len(msgspec.json.encode(value))


def dotted(path: Sequence[str | int]) -> str:
    return ".".join(str(step) for step in path)


def get(tree: Json, path: Sequence[str | int], default: Json = MISSING) -> Json:
    for step in path:
        if isinstance(tree, dict):
            tree = tree.get(step, MISSING)
        elif isinstance(tree, list) and isinstance(step, int) and 0 <= step < len(tree):
            tree = tree[step]
        else:
            return default
    return default if tree is MISSING else tree


def put(tree: Json, path: Sequence[str | int], value: Json) -> Json:
    """`tree` with `value` at `path`; MISSING removes it. Maps on the way are made as needed."""
    if not path:
        return value
    step = path[0]
    if isinstance(tree, list) and isinstance(step, int):
        if not 0 <= step <= len(tree):
            raise BadValue(f"a list of {len(tree)} has no place {step}")
        child = put(tree[step] if step < len(tree) else MISSING, path[1:], value)
        return [*tree[:step], *([] if child is MISSING else [child]), *tree[step + 1 :]]
    if tree is MISSING or tree is None:
        tree = {}
    if not isinstance(tree, dict) or not isinstance(step, str):
        raise BadValue(f"{show(tree)[:40]} has no part called {step}")
    child = put(tree.get(step, MISSING), path[1:], value)
    if child is MISSING:
        return {key: item for key, item in tree.items() if key != step}
    changed = {**tree, step: child}
    return changed if step in tree else dict(sorted(changed.items()))


def split_path(tree: Json, text: str) -> Path:
    """Reads a dotted path against `tree`, whose keys may hold dots or differ in letter case.

    A key in double quotes is taken whole. Of several readings, that of which most exists is meant.
    """
    return readings(tree, text)[0]


def readings(tree: Json, text: str) -> list[Path]:
    """The readings of a path that fit `tree` equally well, those with the longest keys first."""
    found = list(_readings(tree, _WORD.findall(text)))
    best = max(count for count, _ in found)
    return [path for count, path in found if count == best]


def spelt(tree: Json, path: Path) -> str:
    """The text that `split_path` reads as `path`."""
    if readings(tree, dotted(path)) == [path]:
        return dotted(path)
    return ".".join(f'"{step}"' if isinstance(step, str) else str(step) for step in path)


def _readings(tree: Json, words: list[str], above: Path = ()) -> Iterator[tuple[int, Path]]:
    """Each reading, longest keys first, with how many of its words name what exists."""
    bare = [word[1:-1] if len(word) > 1 and word[0] == word[-1] == '"' else word for word in words]
    if isinstance(tree, list) and words and words[0].isdecimal() and len(words[0]) < 10:
        steps: list[tuple[str | int, int]] = [(int(words[0]), 1)]
    else:
        steps = list(_keys(tree, words, bare)) if isinstance(tree, dict) else []
    if above == ("players",) and len(steps) > 1:
        # A player is no quantity, so `a.points` is the points of `a` wherever there is an `a`.
        steps = [(step, taken) for step, taken in steps if taken < len(words)]
    for step, taken in steps:
        for count, path in _readings(get(tree, [step]), words[taken:], (*above, step)):
            yield count + taken, path
    if not steps:
        has_parts = isinstance(tree, dict | list) or tree in (MISSING, None)
        yield 0 if has_parts or not words else -limits.VALUE_DEPTH, (*above, *bare)


def _keys(tree: dict[str, Json], words: list[str], bare: list[str]) -> Iterator[tuple[str, int]]:
    """Each key that the first words spell, and how many it takes."""
    known = {folded(key): key for key in tree}
    for count in range(min(len(words), limits.VALUE_DEPTH), 0, -1):
        key = words[0] if count == 1 and words[0] in tree else ".".join(bare[:count])
        if (count == 1 or words[:count] == bare[:count]) and folded(key) in known:
            yield key if key in tree else known[folded(key)], count
