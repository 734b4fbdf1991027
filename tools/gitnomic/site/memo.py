"""Keeping work that a move seldom undoes, within a fixed amount of memory."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

from gitnomic.formats.examples import words_of
from gitnomic.model.rule import MAIN, Rule
from gitnomic.site import prose
from gitnomic.site.page import Page
from gitnomic.views.citations import Names

T = TypeVar("T")

# What an entry is taken to cost beyond its text.
_OVERHEAD = 500
_PROSE_CHARACTERS = 3_000_000


class Recent(Generic[T]):
    """A table that forgets what was used longest ago. The newest entry stays, however large."""

    def __init__(self, room: int) -> None:
        self._left = room
        self._entries: OrderedDict[Hashable, tuple[T, int]] = OrderedDict()

    def get(self, key: Hashable) -> T | None:
        if key not in self._entries:
            return None
        self._entries.move_to_end(key)
        return self._entries[key][0]

    def put(self, key: Hashable, value: T, size: int) -> None:
        if key in self._entries:
            self._left += self._entries.pop(key)[1]
        self._entries[key] = value, size + _OVERHEAD
        self._left -= size + _OVERHEAD
        while self._left < 0 and len(self._entries) > 1:
            self._left += self._entries.popitem(last=False)[1][1]


class _Asked(Names):
    """Notes each question and its answer, which are all that a text takes from the game."""

    def __init__(self, names: Names) -> None:
        super().__init__(names.holders, names.numbers)
        self.rules: dict[str, str | None] = {}
        self.proposals: dict[int, bool] = {}

    def rule(self, name: str, seq: int, book: str = MAIN) -> str | None:
        self.rules[name] = super().rule(name, seq, book)
        return self.rules[name]

    def has_proposal(self, number: int) -> bool:
        self.proposals[number] = super().has_proposal(number)
        return self.proposals[number]

    def holds_in(self, context: prose.Context) -> bool:
        names, seq, book = context.names, context.seq, context.book
        return all(names.rule(name, seq, book) == key for name, key in self.rules.items()) and all(
            names.has_proposal(number) == known for number, known in self.proposals.items()
        )


class Memo:
    """What was drawn for one chronicle.

    Reading Markdown is slow, so a text is read again only if a citation means something new.
    """

    def __init__(self) -> None:
        self._kept: Recent[tuple[_Asked, Any]] = Recent(_PROSE_CHARACTERS)
        self._pages: dict[str, tuple[object, Page]] = {}

    def page(self, address: str, inputs: object, draw: Callable[[], Page]) -> Page:
        """The page as it was last drawn, if that was from equal inputs."""
        if address not in self._pages or self._pages[address][0] != inputs:
            self._pages[address] = inputs, draw()
        return self._pages[address][1]

    def render(
        self, text: str, context: prose.Context, top: int = 2, anchors: str | None = None
    ) -> prose.Prose:
        def work(noting: prose.Context) -> tuple[prose.Prose, int]:
            done = prose.render(text, noting, top, anchors)
            return done, len(text) + len(done.html)

        return self._once((text, top, anchors), context, work)

    def cited_by(self, rule: Rule, names: Names, seq: int) -> set[str | int]:
        def work(noting: prose.Context) -> tuple[set[str | int], int]:
            return {found.target for found in noting.citations(words_of(rule))}, len(rule.source)

        return self._once(rule.source, prose.Context(names, seq, rule.book), work)

    def _once(
        self, key: Hashable, context: prose.Context, work: Callable[[prose.Context], tuple[T, int]]
    ) -> T:
        kept = self._kept.get(key)
        if kept is None or not kept[0].holds_in(context):
            asked = _Asked(context.names)
            done, size = work(prose.Context(asked, context.seq, context.book))
            kept = asked, done
            self._kept.put(key, kept, size + 100 * (len(asked.rules) + len(asked.proposals)))
        found: T = kept[1]
        return found
