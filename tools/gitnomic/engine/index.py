"""The hooks of a ruleset, loaded and in order of precedence."""

import re
from collections.abc import Set
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from gitnomic.engine.books import Rules, by_precedence
from gitnomic.formats.usage import Signature, read_choice, read_pattern, read_usage
from gitnomic.model.game import Game
from gitnomic.model.proposal import Proposal
from gitnomic.model.rule import Rule
from gitnomic.sandbox.program import EntryPoint, Program, ScriptError
from gitnomic.sandbox.recall import Toll
from gitnomic.sandbox.runtime import Sandbox

# The kernel's own commands, and the guards that an action of the same name would be taken for.
# This never grows: a rule keeps any name that the kernel gains later.
RESERVED = re.compile(
    "join|leave|vote|withdraw|act|tally|help|link|start|admit|remove|void|ratify|done|suspend"
    "|resume|clear|adjust|wait|propose|submit|proposal|change|action"
)

# Each takes about 200 KB.
_SPARE_PROGRAMS = 10
# No two indexers give the same number, even if they share a sandbox.
_SCENES = count()


@dataclass(frozen=True)
class Hook:
    rule: Rule
    program: Program
    entry: EntryPoint
    signature: Signature | None = None


class Count(NamedTuple):
    """All that a count of a proposal rested on, beside the rules, and what it took."""

    proposal: Proposal
    scene: int
    toll: Toll


@dataclass
class Index:
    hooks: dict[str, list[Hook]] = field(default_factory=dict)
    actions: list[Hook] = field(default_factory=list)
    views: list[Hook] = field(default_factory=list)
    broken: list[tuple[Rule, ScriptError]] = field(default_factory=list)
    # Each way of voting by its name, and what runs as one is cast by its rule's key and its name.
    choices: dict[str, Hook] = field(default_factory=dict)
    castings: dict[tuple[str, str], Hook] = field(default_factory=dict)
    # Each way of voting whose name was taken, with the one that has it.
    outbid: list[tuple[Hook, Hook]] = field(default_factory=list)
    # Those of `actions` that are commands, by their verb.
    verbs: dict[str, list[Hook]] = field(default_factory=dict)
    # By a proposal's number, the last count under these rules that changed nothing.
    counts: dict[int, Count] = field(default_factory=dict)

    def add(self, hook: Hook) -> None:
        name = hook.signature.verb if hook.signature else hook.entry.name
        match hook.entry.kind:
            case "hook":
                self.hooks.setdefault(name, []).append(hook)
            case "view":
                self.views.append(hook)
            case "action":
                self.actions.append(hook)
                self.verbs.setdefault(name, []).append(hook)
            case "pattern":
                self.actions.append(hook)
            case "choice":
                if (first := self.choices.setdefault(name, hook)) is not hook:
                    self.outbid.append((hook, first))
            case "casting":
                self.castings.setdefault((hook.rule.key, name), hook)


def load_rule(sandbox: Sandbox, rule: Rule) -> list[Hook]:
    """Everything that the rule's code offers. Raises ScriptError if it does not load."""
    if not rule.code:
        return []
    program = sandbox.load(rule.code, rule.settings)
    return [Hook(rule, program, entry, _signature(program, entry)) for entry in program.entries]


def is_too_new(sandbox: Sandbox, rule: Rule, names: Set[str]) -> bool:
    """Whether its code calls for any of those names, or has a usage that format 1 cannot read."""
    if sandbox.calls_for(rule.code, rule.settings, names):
        return True
    try:
        return any(
            h.signature and h.signature.has_a_choice_of_one for h in load_rule(sandbox, rule)
        )
    except ScriptError:
        return False


def raised_by_rules(hook: str, rules: Rules) -> bool:
    """Whether some rule raises the hook's event, asks its question or defines its command."""
    name = re.escape(hook.partition("_")[2])
    quoted = re.compile(
        rf"""\b(?:emit|ask|adjusted|check|set_timer|action)\(\s*["']/?{name}["' ]"""
    )
    return any(quoted.search(code.text) for rule in rules.values() for code in rule.code)


def _signature(program: Program, entry: EntryPoint) -> Signature | None:
    if entry.kind in ("hook", "view"):
        return None
    try:
        if entry.kind in ("choice", "casting"):
            return read_choice(entry.name)
        if entry.kind == "action":
            signature = read_usage(entry.name)
        else:
            signature = read_pattern(entry.name, entry.verb)
        if RESERVED.fullmatch(signature.verb):
            raise ValueError(f"`{signature.verb}` is the kernel's own; choose another name")
    except ValueError as error:
        raise ScriptError(str(error), program.line_declared(entry)) from None
    return signature


class Indexer:
    """Keeps the index of the latest rulesets, since most inputs change no rule."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self._recent: list[tuple[Rules, tuple[str, ...], Index]] = []
        self._seen, self._scene = Game(), next(_SCENES)

    def scene(self, game: Game) -> int:
        """A number that changes whenever an answer to any of the sandbox's plain reads could."""
        seen, self._seen = self._seen, game
        if game is not seen and not (
            game.players is seen.players
            and game.state is seen.state
            and game.roster is seen.roster
            and (game.time, game.started, game.format) == (seen.time, seen.started, seen.format)
        ):
            self._scene = next(_SCENES)
        return self._scene

    def index(self, rules: Rules) -> Index:
        killed = self.sandbox.killed
        # Most calls are for the very rules of the last.
        if self._recent and self._recent[0][0] is rules and self._recent[0][1] == killed:
            return self._recent[0][2]
        alike = (index for known, then, index in self._recent if (known, then) == (rules, killed))
        index = next(alike, None) or self._loaded(rules)
        others = [recent for recent in self._recent if recent[2] is not index]
        self._recent = [(rules, killed, index), *others[:2]]
        return index

    def _loaded(self, rules: Rules) -> Index:
        index = Index()
        for rule in by_precedence(rules, (rule for rule in rules.values() if rule.code)):
            try:
                hooks = [] if rule.suspended else load_rule(self.sandbox, rule)
            except ScriptError as error:
                index.broken.append((rule, error))
                continue
            for hook in hooks:
                index.add(hook)
        # Else a server would hold the code of every version that a rule has had.
        self.sandbox.keep_newest(sum(bool(rule.code) for rule in rules.values()) + _SPARE_PROGRAMS)
        return index
