"""A rule, and the books that rules stand in."""

import re

from msgspec import Struct

from gitnomic.model.values import Json, show

MAIN = "main"
PLACEHOLDER = re.compile(r"\{\{ *([A-Za-z_]\w*) *\}\}")
_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)\d)(\..*)?", re.IGNORECASE)

# The kernel's hooks that format 1 lacks, with their arguments.
LATER_HOOKS = {
    "on_repealed": "",
    "guard_unvote": "p, player",
    "on_unvoted": "p, player",
    "answer_default_book": "change, p",
    "guard_poll_answer": "poll, player, options",
    "answer_poll_tally": "poll",
    "on_poll_answered": "poll, player",
    "on_poll_due": "poll",
    "on_poll_closed": "poll",
    "on_round_begun": "number",
}


class Code(Struct, frozen=True, omit_defaults=True):
    """One `starlark` block. `line` is that of its first line of code, in its file."""

    text: str
    line: int
    name: str = ""


class Book(Struct, frozen=True, omit_defaults=True):
    """A book of higher rank takes precedence. The main book has rank 0."""

    title: str
    rank: int = -1


class Rule(Struct, frozen=True):
    """`key` is the lasting identity; `id` is the number, which a game may change or reuse."""

    key: str
    id: str
    source: str
    prose: str
    title: str = ""
    book: str = MAIN
    mutable: bool = True
    settings: dict[str, Json] = {}
    code: tuple[Code, ...] = ()
    precedence: int = 0
    provides: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    books: dict[str, Book] = {}
    meta: dict[str, Json] = {}
    revision: int = 0
    suspended: bool = False
    lagging: bool = False

    @property
    def ref(self) -> str:
        """How players name it: `M-1`, or `pieces/2` outside the main book."""
        return self.id if self.book == MAIN else f"{self.book}/{self.id}"

    @property
    def path(self) -> str:
        return f"rules/{self.ref}.md"

    @property
    def text(self) -> str:
        return fill(self.prose, self.settings)

    def has_code_of(self, other: "Rule") -> bool:
        """Whether the two run the same blocks, wherever those stand in their files."""
        return [block.text for block in self.code] == [block.text for block in other.code]

    def has_words_of(self, other: "Rule") -> bool:
        """Whether the two have the same prose, however it is wrapped."""
        return self.prose.split() == other.prose.split()


def defines(rule: Rule, function: str) -> bool:
    """Whether its code has a top-level function of that name, as told without running it."""
    return any(re.search(rf"(?m)^def +{function} *\(", block.text) for block in rule.code)


def setting_text(value: Json) -> str:
    if isinstance(value, list):
        return ", ".join(setting_text(item) for item in value)
    return value if isinstance(value, str) else show(value)


def fill(prose: str, settings: dict[str, Json]) -> str:
    """The prose with its settings filled in."""
    return PLACEHOLDER.sub(
        lambda found: setting_text(settings[found[1]]) if found[1] in settings else found[0], prose
    )


def id_order(rule_id: str) -> tuple[tuple[int, str], ...]:
    """Sorts ids as people count: M-2, M-3a, M-10."""
    return tuple(
        (int(piece), "") if piece.isdecimal() else (2**63, piece.casefold())
        for piece in re.findall(r"\d{1,18}|\D+", rule_id)
    )


def is_device(name: str) -> bool:
    """Whether git on Windows would refuse to check out a game that had a file of this name."""
    return _DEVICE.fullmatch(name) is not None


def slug(text: str, otherwise: str = "") -> str:
    return re.sub(r"[^a-z0-9]+", "-", text.casefold()).strip("-")[:40].strip("-") or otherwise
