"""The latest changes to the rules, by which a text that was copied before them is known."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from gitnomic.model import effects
from gitnomic.model.limits import KB
from gitnomic.model.record import Record
from gitnomic.model.rule import Rule
from gitnomic.store import log

_MOST_STEPS = 200
_MOST_TEXT = 500 * KB


class Step(NamedTuple):
    """A rule before and after record `seq`. `proposal` is None if there was no vote."""

    seq: int
    before: Rule | None
    after: Rule | None
    proposal: int | None

    @property
    def how(self) -> str:
        return "without a vote" if self.proposal is None else f"by proposal {self.proposal}"


# Gives the latest steps, newest first. That searches the log, so it is called only at need.
Recall = Callable[[], Sequence[Step]]


def latest(newest_first: Iterable[Step]) -> list[Step]:
    """As many as are kept."""
    found, size = [], 0
    for step in islice(newest_first, _MOST_STEPS):
        size += len(step.before.prose) if step.before else 0
        if size > _MOST_TEXT:
            break
        found.append(step)
    return found


def visible(steps: Iterable[Step]) -> list[Step]:
    """Those that a copy of the rules' words would show."""
    return [step for step in steps if _shown(step.before) != _shown(step.after)]


def _shown(rule: Rule | None) -> object:
    return rule and (rule.ref, rule.title, rule.mutable, rule.text)


def logged(root: Path, unsaved: Sequence[Record] = ()) -> list[Step]:
    """From the log of the game at `root`, and the records that are yet to be added to it."""
    stored = log.latest_holding(root, b'"kind":"written"', b'"kind":"repealed"')
    records = list(_enough(chain(reversed(unsaved), stored)))
    return latest(reversed(deque(_steps(reversed(records)), _MOST_STEPS)))


def _enough(newest_first: Iterable[Record]) -> Iterator[Record]:
    """Those with the latest steps, and then as far back as each of their rules' text before."""
    count, wanted = 0, set[str]()
    for record in newest_first:
        yield record
        keys = {key for key, _, _ in _changes(record)}
        wanted = wanted | keys if count < _MOST_STEPS else wanted - keys
        count += len(keys)
        if count >= _MOST_STEPS and not wanted:
            return


def _changes(record: Record) -> Iterator[tuple[str, Rule | None, str]]:
    """Each key, with its rule as it is left and the cause."""
    for effect in record.effects:
        if isinstance(effect, effects.Written):
            yield effect.rule.key, effect.rule, effect.by
        elif isinstance(effect, effects.Repealed):
            yield effect.key, None, effect.by


def _steps(records: Iterable[Record]) -> Iterator[Step]:
    rules: dict[str, Rule | None] = {}
    for record in records:
        is_founding, causes, before = not rules, dict[str, str](), {}
        for key, rule, by in _changes(record):
            if key not in causes:
                causes[key], before[key] = by, rules.get(key)
            rules[key] = rule
        for key, by in () if is_founding else causes.items():
            number = int(by.partition(":")[2]) if by.startswith("proposal:") else None
            yield Step(record.seq, before[key], rules[key], number)
