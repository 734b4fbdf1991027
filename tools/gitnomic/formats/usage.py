"""Usage lines such as `/give <to:player> <amount:count>`, which type a command's arguments."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from gitnomic.formats.ballots import TAKEN_WORDS
from gitnomic.formats.text import one_line

TYPES = ("player", "int", "count", "word", "text", "rule")
_SLOT = re.compile(r"([<\[])(\w+)(?::([\w|-]+))?(\.\.\.)?[>\]]")
_OTHER_NAMES = {
    **dict.fromkeys(("integer", "number", "num", "float", "amount"), "int"),
    **dict.fromkeys(("str", "string", "name", "any"), "word"),
    **dict.fromkeys(("user", "person", "member"), "player"),
    **dict.fromkeys(("bool", "boolean"), "yes|no"),
}
_DASHES = re.compile("[–—]")


@dataclass(frozen=True)
class Slot:
    """An argument. One with no name is a word that must stand as it is, its only choice."""

    name: str
    type: str = "word"
    choices: tuple[str, ...] = ()
    optional: bool = False
    many: bool = False

    def __str__(self) -> str:
        name = f"@{self.name}" if self.type == "player" else self.name
        shown = ("|".join(dict.fromkeys(self.choices)) or name.upper()) + ("…" if self.many else "")
        return f"[{shown}]" if self.optional else shown


@dataclass(frozen=True)
class Signature:
    """A slash command, or with `regex` a line pattern such as `@<who:player>++`."""

    verb: str
    slots: tuple[Slot, ...]
    shown: str
    regex: re.Pattern[str] | None = None
    # A pattern's fixed text: before each argument, and after the last.
    literals: tuple[str, ...] = ()

    @property
    def arity(self) -> int:
        """How many values it gives its function, after the player."""
        return sum(bool(slot.name) for slot in self.slots)

    @property
    def fewest(self) -> int:
        """How many of its slots must be filled: all but the optional ones at the end."""
        return max((n + 1 for n, slot in enumerate(self.slots) if not slot.optional), default=0)

    @property
    def has_a_choice_of_one(self) -> bool:
        return any(slot.name and len(slot.choices) == 1 for slot in self.slots)


@dataclass(frozen=True)
class Form:
    """A command, with who may give it and when. `rule` is a key, or nothing for the kernel."""

    signature: Signature
    help: str
    who: str
    rule: str = ""
    phases: tuple[str, ...] = ("playing",)
    # The first format that has it.
    since: int = 1


def _meant_type(kind: str) -> str:
    """A slip in a type's name would otherwise pass for a choice of one word."""
    word = "" if kind in TYPES else kind.casefold()
    for name in (*TYPES, "integer", "number") if word else ():
        inner = range(1, len(name) - 1)
        slips = {name[:at] + name[at + 1 :] for at in inner if len(name) > 3}
        slips |= {name[:at] + name[at + 1] + name[at] + name[at + 2 :] for at in inner}
        if word in (name, f"{name}s", *slips):
            return _OTHER_NAMES.get(name, name)
    return _OTHER_NAMES.get(word, "")


def _slot(found: re.Match[str]) -> Slot:
    kind = found[3] or "word"
    if meant := _meant_type(kind):
        raise ValueError(
            f"`{kind}` is not a type of argument; write `{meant}`, "
            f"or `{kind}|{kind}` for a choice of that one word"
        )
    choices = () if kind in TYPES else tuple(kind.casefold().split("|"))
    return Slot(found[2], "word" if choices else kind, choices, found[1] == "[", bool(found[4]))


def read_usage(usage: str) -> Signature:
    verb, *words = usage.split() or [""]
    if not re.fullmatch(r"/[a-z][a-z0-9_-]*", verb):
        raise ValueError(f'a usage starts with a command in lower case, like "/give", not "{verb}"')
    slots = []
    for word in words:
        found = _SLOT.fullmatch(word)
        if not found and not re.fullmatch(r"[\w-]+", word):
            raise ValueError(f"`{word}` is not an argument; write <name:type> or [name:type]")
        slots.append(_slot(found) if found else Slot("", choices=(word.casefold(),)))
    if any(slot.many or slot.type == "text" for slot in slots[:-1]):
        raise ValueError("only the last argument can be text or repeat")
    return Signature(verb[1:], tuple(slots), " ".join([verb, *map(str, slots)]))


def read_choice(usage: str) -> Signature:
    """A way of voting that a rule defines, such as `endorse <whom:player>`."""
    name = "".join(usage.split()[:1])
    if not re.fullmatch(r"[a-z][a-z0-9_-]*", name):
        raise ValueError(f'a choice starts with a word in lower case, like "defer", not "{name}"')
    if name in TAKEN_WORDS:
        raise ValueError(f"`{name}` already has a meaning in a vote; choose another name")
    signature = read_usage(f"/{usage.strip()}")
    return Signature(name, signature.slots, f"/vote N {signature.shown[1:]}")


def as_vote(choice: Signature) -> Signature:
    """The usage of `/vote` that casts a choice."""
    slots = (Slot("n", "int"), Slot("", choices=(choice.verb,)), *choice.slots)
    return Signature("vote", slots, choice.shown)


def read_pattern(pattern: str, name: str) -> Signature:
    """Each argument of a pattern is one short word, so that matching cannot run away."""
    slots = tuple(_slot(found) for found in _SLOT.finditer(pattern))
    literals = _SLOT.split(pattern)[::5]
    if len(slots) > 3 or not "".join(literals).strip(" @") or pattern.startswith("/"):
        raise ValueError("a pattern has some fixed text, no leading slash, and up to 3 arguments")
    escaped = [re.sub(r"(\\ )+", " ", re.escape(text)) for text in literals]
    if literals[0] == "@" and slots and slots[0].type == "player":
        escaped[0] = "@?"
    regex = re.compile(r"(\S{1,60}?) ?".join(escaped), re.IGNORECASE)
    shown = _SLOT.sub(lambda found: found[2].upper(), pattern)
    return Signature(name, slots, shown, regex, tuple(literals))


def written(pattern: str, words: Sequence[str]) -> str:
    """A line that fits the pattern, with those words as its arguments."""
    left = iter(words)
    return _SLOT.sub(lambda found: next(left), pattern)


def match_pattern(signature: Signature, line: str) -> list[str] | None:
    """The words that fill a pattern's arguments. A phone turns `--` into a long dash."""
    text = _DASHES.sub("--", one_line(line))
    found = signature.regex.fullmatch(text) if signature.regex else None
    return list(found.groups()) if found else None
