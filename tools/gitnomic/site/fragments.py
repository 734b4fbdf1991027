"""Keeping what the macros that draw the past have drawn, since few moves change any of it."""

from collections.abc import Callable, Hashable
from typing import Any

from jinja2.environment import TemplateModule

from gitnomic.site.memo import Recent
from gitnomic.site.page import Leaf

# How many characters of each macro's results are kept. Each takes only what never changes once it
# is in the chronicle, or lists of that. `history` also takes the chronicle, for its past.
# There is room for a few pages and no more, since a result keeps its arguments in memory. The
# ruleset calls the last once for each rule.
_KEPT = dict.fromkeys(("proposal_table", "ledger", "history"), 300_000)
_KEPT["in_brief"] = 600_000


class _Call:
    """Arguments that are equal if they are the very same things. It keeps them alive for that."""

    __slots__ = ("_key", "args")

    def __init__(self, args: tuple[object, ...]) -> None:
        self.args, self._key = args, tuple(map(_mark, args))

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Call) and self._key == other._key


def _mark(value: object) -> Hashable:
    if isinstance(value, Leaf):
        return value.number, value.newer, value.older, value.oldest, *map(id, value.items)
    return tuple(map(id, value)) if isinstance(value, list) else id(value)


def keep(macros: TemplateModule) -> None:
    """Has those macros of `parts.html` keep their results, where another template calls them."""
    for name, most in _KEPT.items():
        setattr(macros, name, _kept(getattr(macros, name), most))


def _kept(macro: Callable[..., Any], most: int) -> Callable[..., Any]:
    recent: Recent[str] = Recent(most)

    def drawn(*args: object, **named: object) -> Any:
        if named:
            return macro(*args, **named)
        if (found := recent.get(call := _Call(args))) is None:
            recent.put(call, found := macro(*args), len(found))
        return found

    return drawn
