"""One input in progress: the game so far, its effects, and the calling of hooks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, NoReturn, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from gitnomic.engine.books import Rules
from gitnomic.engine.dice import Cup
from gitnomic.engine.index import Hook, Index, Indexer, raised_by_rules
from gitnomic.model import limits, values
from gitnomic.model.effects import Effect, Said
from gitnomic.model.fold import apply
from gitnomic.model.game import Game
from gitnomic.model.problem import Problem, suggest
from gitnomic.model.record import Fault, Refusal, Seed
from gitnomic.model.rule import Rule
from gitnomic.model.values import Json, checked
from gitnomic.sandbox.program import Escape, ScriptError

T = TypeVar("T")
Api = Callable[["Run", str, Sequence[Json]], Json]
_Mark = tuple[Game, int, frozenset[str], int]
# What a roll takes in the longest of the files that list it.
_ROLL_BYTES = 50
NOBODY = frozenset[str]()
_NO_HOOKS = Index()


class Terms(Struct, frozen=True):
    """What a game's format lets the kernel do."""

    budgets: bool = True
    quiet_emergencies: bool = True
    # Whether rule code gets the hooks and the fields that format 1 lacks.
    later_api: bool = True
    lasting_faults: bool = True
    # Whether several rules can give usages to one command.
    shared_commands: bool = True
    # Whether an `example` fence is a part of its own, or prose like any other.
    examples: bool = True
    # Whether the log names the rules that adjust a gain or a count.
    explains: bool = True
    # The names of the script API that code may not call for.
    lacks: frozenset[str] = frozenset()


class Refuse(Escape):
    """Undoes the whole input."""

    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal)
        self.refusal = refusal


class NearMiss(Refuse):
    """A refusal whose hint names what was most likely meant."""


class Shortfall(Refuse):
    """A refusal because the number at `path` is less than `amount`."""

    def __init__(self, refusal: Refusal, path: values.Path, amount: int) -> None:
        super().__init__(refusal)
        self.path, self.amount = path, amount


class Crash(NamedTuple):
    """A fault, with the rule as it was then."""

    rule: Rule
    hook: str
    error: ScriptError


class Turn(NamedTuple):
    """An adjuster that passed on another value than it got."""

    rule: Rule
    was: Json
    now: Json


class Faulted(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


def refuse(reason: str, hint: str = "", rule: str = "") -> NoReturn:
    raise Refuse(Refusal(reason, rule, hint))


def refuse_unknown(reason: str, word: str, choices: Iterable[str], otherwise: str = "") -> NoReturn:
    """Refuses a word that is none of `choices`. `otherwise` is the hint if none is like it."""
    hint = suggest(word, choices)
    raise NearMiss(Refusal(reason, hint=hint)) if hint else Refuse(Refusal(reason, hint=otherwise))


class Run:
    def __init__(self, game: Game, seed: Seed | None, indexer: Indexer, api: Api) -> None:
        self.game = game
        self.cup = Cup(seed)
        self.indexer = indexer
        self.sandbox = indexer.sandbox
        self.effects: list[Effect] = []
        self.faults: list[Fault] = []
        self.crashes: list[Crash] = []
        # The keys of rules that had to be killed, to be suspended when the input ends.
        self.killed: list[str] = []
        self.attachment = ""
        self.read_only = False
        # A question that an action asks may roll; one that the kernel asks again and again may not.
        self.may_roll = False
        # Set for inputs that no rule may stop: the clock's, the referee's and the emergency's.
        self.unstoppable = False
        self.stack: list[Rule] = []
        self.terms = Terms()
        # The keys of the only rules whose code runs; None for all.
        self.heard: frozenset[str] | None = None
        # The keys of the rules that have put off a deadline.
        self.postponers: list[str] = []
        # The bytes of the record so far.
        self.logged = 0
        # The round that the input found, and the last that the rules have been told of.
        self.first_round = self.told_round = game.round
        # The rules that the input found, and the keys of those that have been told of their repeal.
        self.first_rules = game.rules
        self.leaving = NOBODY
        # How the value that the running hook last had adjusted came about.
        self.turns: list[Turn] = []
        self._api = api
        self._indexed: Rules | None = None
        self._index = _NO_HOOKS

    @property
    def index(self) -> Index:
        if self.game.phase == "lobby" or self.heard == NOBODY:
            return _NO_HOOKS
        if self.game.rules is not self._indexed:
            self._indexed, self._index = self.game.rules, self.indexer.index(self.game.rules)
            for rule, error in self._index.broken:
                self.fault(rule, "its code", error)
        return self._index

    def emit(self, effect: Effect) -> None:
        if self.stack and not effect.by:
            effect = replace(effect, by=self.stack[-1].key)
        self.game = apply(self.game, effect)
        self.effects.append(effect)
        self.logged += values.size(effect)
        if self.stack:
            self.require_room()

    def require_room(self) -> None:
        if self.logged + _ROLL_BYTES * self.cup.count > limits.RECORD_BYTES:
            reason = f"One move may write at most {limits.size_text(limits.RECORD_BYTES)}."
            refuse(reason, "Do it in several parts.", self.stack[-1].ref if self.stack else "")

    def concerns(self, emergency: bool) -> None:
        """Says whether this input is a part of the emergency procedure, which no rule can touch."""
        self.unstoppable |= emergency
        if emergency and self.terms.quiet_emergencies:
            self.heard = NOBODY

    def reply(self, text: str) -> None:
        self.emit(Said(text))

    def announce(self, text: str, to: Sequence[str] = ()) -> None:
        self.emit(Said(text, "news", tuple(to)))

    def tell_referee(self, text: str) -> None:
        self.announce(text, [self.game.referee] if self.game.referee else [])

    @contextmanager
    def all_or_nothing(self, keep: bool = True) -> Iterator[None]:
        """Undoes what happened inside if it raises, or in any case unless `keep`."""
        mark, done = self._mark(), False
        try:
            yield
            done = keep
        finally:
            if not done:
                self._go_back(mark)

    def _mark(self) -> _Mark:
        return self.game, self.logged, self.leaving, len(self.effects)

    def _go_back(self, mark: _Mark) -> None:
        self.game, self.logged, self.leaving, count = mark
        del self.effects[count:]

    def fault(self, rule: Rule, hook: str, error: ScriptError) -> Fault:
        problem = Problem(f"rule {rule.ref}, {hook}: {error}", rule.path, error.line, error.hint)
        fault = Fault(rule.ref, hook, problem)
        if not any((known.rule, known.hook) == (rule.ref, hook) for known in self.faults):
            self.faults.append(fault)
            self.crashes.append(Crash(rule, hook, error))
        if error.killed and rule.key not in self.killed:
            self.killed.append(rule.key)
        return fault

    def invoke(self, hook: Hook, args: Sequence[Json], read_only: bool = False) -> Json:
        """Calls a hook, undoing it if it raises. A crash is a ScriptError."""
        outer = self.read_only
        self.read_only = outer or read_only
        if not self.stack:
            self.may_roll = not read_only
        self.stack.append(hook.rule)
        turns, self.turns = self.turns, []
        # This runs many times for each vote, and `all_or_nothing` costs more than a known answer.
        mark, scene = self._mark(), self.indexer.scene(self.game)
        try:
            return self.sandbox.call(hook.program, hook.entry, args, self._host, scene)
        except BaseException:
            self._go_back(mark)
            raise
        finally:
            self.stack.pop()
            self.read_only, self.turns = outer, turns

    def _host(self, name: str, args: Sequence[Json]) -> Json:
        return self._api(self, name, args)

    def call(
        self,
        hook: Hook,
        args: Sequence[Json],
        read_only: bool = False,
        accept: Callable[[Json], T] | None = None,
    ) -> T | None:
        """Calls a hook, and `accept` on what it returns, if anything. Logs and raises a fault."""
        try:
            result = self.invoke(hook, args, read_only)
            try:
                return accept(result) if accept and result is not None else None
            except ValueError as error:
                raise ScriptError(str(error), hook.program.line_of(hook.entry)) from None
        except ScriptError as error:
            name = hook.signature.shown.split()[0] if hook.signature else hook.entry.name
            raise Faulted(self.fault(hook.rule, name, error)) from None

    def insist(self, hook: Hook, args: Sequence[Json], read_only: bool = False) -> None:
        """Calls an action or a guard, whose fault refuses the input."""
        try:
            self.call(hook, args, read_only)
        except Faulted as faulted:
            hint = "The referee can /suspend the rule, and an emergency proposal can mend it."
            refuse(f"The code of a rule failed: {faulted.fault}", hint, hook.rule.ref)

    def attempt(
        self,
        hook: Hook,
        args: Sequence[Json],
        read_only: bool = False,
        accept: Callable[[Json], T] | None = None,
    ) -> T | None:
        """Calls any other hook, which is skipped if it faults."""
        try:
            return self.call(hook, args, read_only, accept)
        except Faulted:
            return None
        except Refuse as refused:
            if self.stack or not self.unstoppable:
                raise
            message = f"it refused what cannot be refused: {refused.refusal.reason}"
            error = ScriptError(message, hook.program.line_of(hook.entry))
            self.fault(hook.rule, hook.entry.name, error)
            return None

    def hooks(self, name: str) -> list[Hook]:
        found = self.index.hooks.get(name, [])
        return found if self.heard is None else [h for h in found if h.rule.key in self.heard]

    def offers(self, name: str) -> bool:
        """Whether to call a hook that format 1 lacks. A game that had it as its own keeps it."""
        if not (self.terms.later_api and self.hooks(name)):
            return False
        is_older = any(
            f"{hook.rule.key}:{name}" in self.game.own_hooks for hook in self.hooks(name)
        )
        return not (is_older or raised_by_rules(name, self.game.rules))

    def react(self, event: str, *args: Json, only: str | None = None) -> None:
        """Calls every rule's reaction, or only that of the rule whose key is `only`."""
        for hook in self.hooks(f"on_{event}"):
            # An earlier reaction may have repealed its book.
            if only in (None, hook.rule.key) and hook.rule.key in self.game.rules:
                self.attempt(hook, args)

    def guard(self, name: str, *args: Json) -> None:
        for hook in self.hooks(f"guard_{name}"):
            self.insist(hook, args, read_only=True)

    def ask(
        self, question: str, *args: Json, accept: Callable[[Json], T]
    ) -> tuple[T, Rule] | tuple[None, None]:
        """The first answer that `accept` takes, and the rule that gave it."""
        for hook in self.hooks(f"answer_{question}"):
            answer = self.attempt(hook, args, True, accept)
            if answer is not None:
                return answer, hook.rule
        return None, None

    def adjust(
        self, name: str, value: Json, *args: Json, accept: Callable[[Json], Json] = checked
    ) -> Json:
        return self.trace(name, value, *args, accept=accept)[0]

    def trace(
        self, name: str, value: Json, *args: Json, accept: Callable[[Json], Json] = checked
    ) -> tuple[Json, list[Turn]]:
        """The adjusted value, and how it came about."""
        turns = []
        for hook in self.hooks(f"adjust_{name}"):
            result = self.attempt(hook, (value, *args), True, accept)
            if result is not None:
                turns += [Turn(hook.rule, value, result)] if result != value else []
                value = result
        return value, turns
