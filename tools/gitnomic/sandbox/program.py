"""What a rule's code offers once it is loaded, and how it fails."""

import hashlib
import re
from typing import Literal

import msgspec
import starlark
from msgspec import Struct

from gitnomic.model.rule import Code
from gitnomic.model.values import Json
from gitnomic.sandbox.narrowing import Fields

# Errors name this file, so that one loaded program serves a rule through any renumbering.
FILE = "rule"
_HOOK = re.compile(r"(?m)^def +((?:on|guard|answer|adjust)_\w+) *\(")
_PLAIN_DEF = re.compile(r"def +(\w+) *\(([\w ,]*)\)")
_MISSED = {
    r"`while`": "Starlark has no `while`; loop with `for _ in range(100)` and `break`.",
    r"`(try|except|raise)`": "Starlark has no exceptions; call refuse(reason) to stop a command.",
    r"`class`": "Starlark has no classes; use a dict or struct(name = value).",
    r"`(import|from|load)`": "Rules import nothing; they reach each other by emit() and ask().",
    r"`is`": "Starlark has no `is`; write `== None`.",
    r"`(global|nonlocal)`|[Ii]mmutable": "What must last goes in stat() or shared(), by .set().",
    r"`set` not found": "Starlark has no sets; use a list or a dict.",
    r"'\*\*'": "Starlark has no `**`; multiply in a loop.",
    r"symbol '[<>]=?'": "Starlark does not chain comparisons; write `a < b and b < c`.",
    r"\(iter\).*`string`": "To loop over the letters of a text, write `text.elems()`.",
    r"f-string|format string|Not a valid identifier": (
        "An f-string takes bare names only; or use `%` formatting."
    ),
    r"`list` has no attribute `(count|sort|reverse)`": "Use len([…]), sorted() or reversed().",
    r"[“”‘’]": 'Code needs straight quotes ("), and an editor has made these curly.',
    r"Missing parameter .*prelude\.lambda": "A stat takes a player first: `coins.add(player, 1)`.",
    r"serde::serialize": "Give the value and not the stat: `coins.of(player)`, or `pot.get()`.",
    r"`struct` has no attribute `(give|get|of|remove|sub\w*|inc\w*|dec\w*|value)`": (
        "A stat has of, set, add, take and pay. A shared value is read with get."
    ),
    r"`random` not found": "The game has its own dice: roll(6), pick(items) and shuffled(items).",
    r"cannot be refused": "A timer cannot refuse, as pay() may. Use take(), or test first.",
    r"fractions": "Divide with `//`.",
}


class Escape(Exception):
    """Raised by the host to leave rule code at once. It passes through the sandbox unchanged."""


class Overrun(Exception):
    """The host's own work on something took more than it may."""


class ScriptError(Exception):
    """Rule code did not load, crashed or overran. `line` is in the rule's file."""

    def __init__(self, message: str, line: int, killed: bool = False) -> None:
        super().__init__(message)
        self.line = line
        self.killed = killed
        self.hint = next((h for sign, h in _MISSED.items() if re.search(sign, message)), "")


class EntryPoint(Struct, frozen=True):
    """A function that the host can call. `name` is a hook's name, a usage, a pattern or a title."""

    kind: Literal["hook", "action", "pattern", "view", "choice", "casting"]
    name: str
    index: int = 0
    help: str = ""
    who: Literal["players", "referee", "anyone", "outsiders"] = "players"
    verb: str = ""
    place: Literal["page", "home", "player"] = "page"
    covers: tuple[str, ...] = ()
    fields: Fields = ()


class Program(Struct, frozen=True):
    digest: str
    source: str
    module: starlark.FrozenModule
    entries: tuple[EntryPoint, ...]

    def label(self, entry: EntryPoint) -> str:
        """What a kill, and the log's account of one, calls that function."""
        return f"{self.digest}:{entry.index}"

    def line_of(self, entry: EntryPoint) -> int:
        """Where the function behind `entry` is written, as near as the text tells."""
        name = re.escape(entry.name)
        declared = re.search(rf"""{name}["'],\s*(\w+)""", self.source)
        function = declared[1] if declared and entry.kind != "hook" else name
        found = re.search(rf"(?m)^def +{function} *\(", self.source) or declared
        start = found.start() if found else len(self.source) - len(self.source.lstrip())
        return self.source.count("\n", 0, start) + 1

    def line_declared(self, entry: EntryPoint) -> int:
        """Where its usage is written, which may be far from its function."""
        found = re.search(rf"""["']{re.escape(entry.name)}["']\s*,""", self.source)
        return self.source.count("\n", 0, found.start()) + 1 if found else self.line_of(entry)

    def definition(self, entry: EntryPoint) -> tuple[str, int] | None:
        """The name of its function and how many parameters it has, if those are plain names."""
        found = _PLAIN_DEF.match(self.source.split("\n")[self.line_of(entry) - 1])
        return (found[1], len(found[2].replace(",", " ").split())) if found else None


def assemble(code: tuple[Code, ...]) -> str:
    """The blocks as one source, each on its own lines of the rule's file.

    A block's hooks are listed where its closing fence stood, so that a block added later can
    define `on_join` again and both are called.
    """
    lines: list[str] = []
    for block in code:
        lines += [""] * (block.line - 1 - len(lines))
        text = re.sub(r"(?m)^[ \t]+", lambda indent: indent[0].expandtabs(4), block.text)
        lines += text.removesuffix("\n").split("\n")
        hooks = ", ".join(f"{name} = {name}" for name in dict.fromkeys(_HOOK.findall(text)))
        lines.append(f"hooks__({hooks})" if hooks else "")
    return "\n".join(lines) + "\n"


def digest_of(source: str, settings: dict[str, Json]) -> str:
    return hashlib.sha256(msgspec.json.encode([source, settings])).hexdigest()[:16]


def explain(error: starlark.StarlarkError) -> tuple[str, int]:
    """The message of an error, and the last line of the rule on its way; 0 if it has none."""
    text = str(error)
    trace, _, rest = text.partition("error: ") if text.startswith("error") else ("", "", "")
    if not rest:
        trace, _, rest = text.partition("\nerror: ")
    message, _, place = re.sub(r"\n +--> ", "\0", rest or text, count=1).partition("\0")
    lines = re.findall(rf"\* {FILE}:(\d+)", trace) + re.findall(rf"^{FILE}:(\d+)", place)
    message = re.sub(r"^\w+(Error|Value): |, expected one of .*", "", message.strip())
    return message.replace(f"{FILE}.", "")[:500], int(lines[-1]) if lines else 0
