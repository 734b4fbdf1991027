"""What a proposal changes. The terminal, a comment and the site each draw this."""

from dataclasses import dataclass
from typing import Literal

from gitnomic.engine.outline import Altered, Played, Trial
from gitnomic.formats.examples import apart
from gitnomic.formats.markdown import blocks
from gitnomic.model import effects
from gitnomic.model.game import Game
from gitnomic.model.problem import Problem, errors
from gitnomic.model.proposal import Change, Draft
from gitnomic.model.record import Fault
from gitnomic.model.rule import Rule, fill
from gitnomic.model.values import MISSING, Json, show
from gitnomic.views.narration import Movement, movements

Kind = Literal[
    "id", "title", "mutable", "precedence", "setting", "provides", "needs", "book", "meta"
]
Deed = Literal["amends", "enacts", "repeals", "retitles", "renumbers", "moves"]

_PLAIN_RULE = Rule("", "", "", "")
_IN_ITS_NAME = ("book", "id", "title")


@dataclass(frozen=True)
class Trait:
    """A change to a rule's front matter. A side is MISSING where there was or is nothing."""

    kind: Kind
    # Which setting, book or key of the game's own. With none, `book` is the one that it is in.
    name: str
    old: Json
    new: Json

    @property
    def label(self) -> str:
        return f"{'front matter' if self.kind == 'meta' else self.kind} {self.name}".strip()

    @property
    def shown(self) -> tuple[str, str]:
        return _shown(self.old), _shown(self.new)


@dataclass(frozen=True)
class RuleChange:
    """`text`, `code` and `examples` are (old, new). A new rule's `traits` are the unusual ones."""

    altered: Altered
    traits: list[Trait]
    text: tuple[str, str]
    code: tuple[str, str]
    examples: tuple[str, str]

    @property
    def deed(self) -> Deed:
        before, after = self.altered.before, self.altered.after
        if not (before and after):
            return "enacts" if after else "repeals"
        kinds = {trait.label for trait in self.traits}
        if before.prose != after.prose or self.altered.recoded or kinds - {*_IN_ITS_NAME}:
            return "amends"
        if "book" in kinds or "title" in kinds:
            return "moves" if "book" in kinds else "retitles"
        return "renumbers" if kinds else "amends"

    @property
    def recoding(self) -> str:
        """What stands between the rule's name and "code", if it is recoded."""
        return {"enacts": "brings", "repeals": "goes, with its"}.get(self.deed, "changes its")

    @property
    def traits_beyond_heading(self) -> list[Trait]:
        """The heading of the rule's redline has its number and its title."""
        return [trait for trait in self.traits if trait.kind not in ("id", "title")]


@dataclass(frozen=True)
class Changes:
    """From `movements` on, these are what a trial run showed."""

    draft: Draft
    rules: list[RuleChange]
    once: list[Change]
    runs_code_once: bool
    # Why it does not apply to the rules as they stand.
    obstacles: list[Problem]
    movements: list[Movement]
    tasks: list[str]
    faults: tuple[Fault, ...]
    void: str
    ends_game: bool
    unplayable: bool
    cut_short: bool
    suspended: tuple[str, ...]
    examples: tuple[Played, ...]


def of_proposal(game: Game, draft: Draft, trial: Trial) -> Changes:
    once = [change for change in draft.changes if change.kind == "once"]
    return Changes(
        draft,
        [of_rule(pair.before, pair.after) for pair in trial.altered],
        once,
        any(block.language == "starlark" for change in once for block in blocks(change.body)),
        list(errors(trial.problems)),
        list(movements(game, trial.effects)),
        [effect.task.text for effect in trial.effects if isinstance(effect, effects.Tasked)],
        trial.faults,
        trial.void,
        trial.ends_game,
        trial.unplayable,
        trial.cut_short,
        trial.suspended,
        trial.examples,
    )


def of_rule(before: Rule | None, after: Rule | None) -> RuleChange:
    (old_words, old_examples), (new_words, new_examples) = _prose(before), _prose(after)
    return RuleChange(
        Altered(before, after),
        _differences(before, after) if after else [],
        (old_words, new_words),
        (_code(before), _code(after)),
        (old_examples, new_examples),
    )


def _code(rule: Rule | None) -> str:
    return "\n".join(block.text for block in rule.code) if rule else ""


def _prose(rule: Rule | None) -> tuple[str, str]:
    """Its words and its examples."""
    if rule is None:
        return "", ""
    words, found = apart(rule.prose)
    shown = (f"# {one.title}\n{one.text}" if one.title else one.text for one in found)
    return fill(words, rule.settings), "\n".join(shown)


def _shown(value: Json) -> str:
    return "" if value is MISSING else show(value)


def _differ(old: Json, new: Json) -> bool:
    if isinstance(old, str) or old is new:
        return bool(old != new)
    # 1 and true are equal in Python, and are not the same setting.
    return _shown(old) != _shown(new)


def _differences(before: Rule | None, after: Rule) -> list[Trait]:
    old, new = _traits(before or _PLAIN_RULE), _traits(after)
    pairs = ((key, old.get(key, MISSING), new.get(key, MISSING)) for key in old | new)
    traits = [Trait(*key, was, now) for key, was, now in pairs if _differ(was, now)]
    if before:
        return traits
    return [Trait(t.kind, t.name, MISSING, t.new) for t in traits if t.label not in _IN_ITS_NAME]


def _traits(rule: Rule) -> dict[tuple[Kind, str], Json]:
    found: dict[tuple[Kind, str], Json] = {("book", ""): rule.book, ("id", ""): rule.ref}
    found["title", ""] = rule.title
    found |= {("setting", name): value for name, value in rule.settings.items()}
    found |= {("mutable", ""): rule.mutable, ("precedence", ""): rule.precedence}
    if rule.provides:
        found["provides", ""] = list(rule.provides)
    if rule.needs:
        found["needs", ""] = list(rule.needs)
    for name, book in rule.books.items():
        found["book", name] = {"title": book.title, "rank": book.rank}
    return found | {("meta", name): value for name, value in rule.meta.items()}
