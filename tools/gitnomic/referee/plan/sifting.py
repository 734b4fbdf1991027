"""Finding what makes the forge decline a push, so that all the rest can be played.

A forge need not say what it dislikes, and the only way to ask is to push. So the agenda is pushed
in ever shorter parts, in order, until one event, timer or decision is left. That one is tried with
less and less in it. Only a push that goes through has any effect.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from msgspec.structs import replace

from gitnomic.engine.step import hooks_called
from gitnomic.model.game import Game
from gitnomic.model.inputs import Input
from gitnomic.model.record import Record, Seed
from gitnomic.play.runner import Engine
from gitnomic.referee.events import (
    Ballot,
    CommandSeen,
    CommentSeen,
    Event,
    Part,
    PullSeen,
    RequestSent,
    Withdrawal,
)
from gitnomic.referee.plan import withholding

T = TypeVar("T")

# This bounds one run. What has been pushed by then stays, and the next run goes on.
_MOST_DECLINES = 150
_MOST_HOOKS = 30


@dataclass(frozen=True)
class Keeping:
    """What a push includes. The first two make no difference to the game, and so go first."""

    # The commits of an adopted pull request.
    merges: bool = True
    # A proposal's title in a commit's message.
    trimmings: bool = True
    words: bool = True
    # Which hook is stopped, counting from the last one called. One past them all stops them all.
    stopped: int | None = None


_HARMLESS = (Keeping(), Keeping(merges=False), Keeping(merges=False, trimmings=False))
_WORDLESS = (Keeping(words=False), Keeping(merges=False, trimmings=False, words=False))


def _key(event: Event) -> tuple[object, ...]:
    """The same for the same event, each time that the forge is read."""
    match event:
        case CommentSeen():
            return "comment", event.id
        case CommandSeen():
            return "comment", event.comment, event.place, event.text
        case Ballot():
            return "vote", event.review, event.order and _key(event.order), event.cleared
        case Withdrawal():
            return "closing", event.pull, event.count
        case PullSeen():
            return "pull", event.pull, event.head, event.done
        case RequestSent():
            return "request", event.origin


class Sieve:
    """Lets a whole agenda through until it is told that a push was declined."""

    def __init__(self) -> None:
        # An event that changes nothing comes up again on the next agenda, and is no suspect then.
        self._cleared: set[tuple[object, ...]] = set()
        self._withheld: set[tuple[object, ...]] = set()
        self._suspects: list[Event] = []
        self._declines = 0
        # Set while it is not known that the forge takes any push at all.
        self.needs_control = False
        self._narrow(None, None)

    def _narrow(self, events: int | None, dues: int | None) -> None:
        """A part is that many suspects, and that many timers and decisions after them."""
        self._events, self.dues = events, dues
        self._stage = self._hooks = 0

    @property
    def _stages(self) -> tuple[Keeping, ...]:
        wordless = _WORDLESS if any(map(withholding.has_words, self._suspects)) else ()
        stopping = (Keeping(False, False, stopped=place) for place in range(self._hooks + 1))
        return (*_HARMLESS, *wordless, *stopping)

    @property
    def keeping(self) -> Keeping:
        return self._stages[self._stage]

    def cut(self, events: list[Event], are_sealed: bool = False) -> Part:
        places = [at for at, event in enumerate(events) if _key(event) not in self._cleared]
        before, self._suspects = self._suspects, [events[at] for at in places[: self._events]]
        if list(map(_key, before)) != list(map(_key, self._suspects)):
            # A comment may be deleted during the search, and the next must not take its blame.
            self._narrow(self._events, self.dues)
        left = places[len(self._suspects) :]
        end = 0 if self._events == 0 else left[0] if left else len(events)
        withheld = self._withheld.union(() if self.keeping.words else map(_key, self._suspects))
        if are_sealed:
            # `verify` holds the log to the words of a sealed request.
            withheld -= {_key(event) for event in events if isinstance(event, RequestSent)}
        now = [withholding.declined(e) if _key(e) in withheld else e for e in events[:end]]
        until = events[left[0]].time if left else None
        return Part(now, events[end:], until, self._events is not None)

    def declined(self, dues: int) -> bool:
        """`dues` fell due after the last event. False if there is nothing left to try."""
        self._declines += 1
        if self._declines == 1:
            self.needs_control = True
        elif len(self._suspects) > 1:
            self._narrow(len(self._suspects) // 2, None)
        elif self._events != 0 and self.dues is None:
            self._narrow(0, None)
        elif self._events == 0 and dues > 1:
            self._narrow(0, dues // 2)
        else:
            self._stage += 1
        return self._declines <= _MOST_DECLINES and self._stage < len(self._stages)

    def passed(self, for_good: bool = True) -> None:
        """Events that were only sealed are still suspects, for what their dice will bring."""
        keys = set(map(_key, self._suspects))
        if for_good:
            self._cleared |= keys
        if not self.keeping.words:
            self._withheld |= keys
        # With all that fell due before it out of the way, the suspect can be tried alone.
        is_next = for_good and (self._events, self.dues) == (0, None)
        self._narrow(*((1, 0) if is_next else (None, None)))

    def stopped(self, hooks: list[str]) -> tuple[str, ...]:
        """A guard runs early, and stopping it would cure anything, so the last hooks go first."""
        place, singles = self.keeping.stopped or 0, hooks[::-1][:_MOST_HOOKS]
        self._hooks = max(self._hooks, len(singles))
        return tuple(singles[place : place + 1] or hooks)


class Stopping:
    """The engine with a hook stopped, as if it had overrun. The log and `verify` show it."""

    def __init__(self, engine: Engine, sieve: Sieve) -> None:
        self._engine, self._sieve = engine, sieve

    def step(self, game: Game, given: Input, seed: Seed | None) -> tuple[Record, Game]:
        hooks = self._engine.ask(hooks_called, game, given, seed)
        return self._engine.step(game, replace(given, killed=self._sieve.stopped(hooks)), seed)

    def ask(self, query: Callable[..., T], game: Game, *args: object, **kwargs: object) -> T:
        return self._engine.ask(query, game, *args, **kwargs)
