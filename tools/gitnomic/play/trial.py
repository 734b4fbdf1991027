"""A trial run: a proposal is adopted at a table that is then thrown away. It runs in the child."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from msgspec.structs import replace

from gitnomic.engine.index import Indexer
from gitnomic.engine.outline import Played, Trial, next_number, outline, with_open
from gitnomic.model import limits
from gitnomic.model.game import Game
from gitnomic.model.inputs import Decide
from gitnomic.model.problem import Problem, errors
from gitnomic.model.proposal import Draft
from gitnomic.play.table import KERNEL
from gitnomic.play.trying import examples
from gitnomic.play.trying.exercise import exercise
from gitnomic.play.trying.playable import is_playable
from gitnomic.play.trying.probe import Probe
from gitnomic.sandbox.program import Overrun

# Each kill costs seconds and starts the trial again, so other rules' examples are given up first.
_MOST_KILLS, _MOST_KILLS_FOR_EXAMPLES = 3, 2
_CUT_SHORT = "the trial run was cut short, as the rules had too much to do"


def trial(
    indexer: Indexer, game: Game, draft: Draft, author: str = "", number: int | None = None
) -> Trial:
    """Adopts the draft in a copy of the game. `number` is its own, if it is already open."""
    number = number or next_number(indexer, game, draft)
    run = _Trying(indexer, game, draft, outline(indexer, game, draft, number))
    seat = game.seat(author) or game.seat(next(iter(game.playing()), ""))
    return run.through(run.whole(seat.name, number) if seat else run.examples_alone())


def with_examples(indexer: Indexer, game: Game, draft: Draft, number: int) -> tuple[Trial, int]:
    """Its outline and how the examples go, for a page. The second value is the steps used."""
    before = indexer.sandbox.total
    run = _Trying(indexer, game, draft, outline(indexer, game, draft, number))
    return run.through(run.examples_alone()), indexer.sandbox.total - before


def examples_of(indexer: Indexer, game: Game) -> tuple[list[Played], bool]:
    """How the examples of the rules in force go, and whether the budget reached them all."""
    found: list[Played] = []
    with suppress(Overrun), indexer.sandbox.working("trial"):
        if len(indexer.sandbox.killed) < _MOST_KILLS_FOR_EXAMPLES:
            found += examples.of_game(Probe(indexer, game.seq), game)
            return found, True
    return found, False


class Allowance:
    """What one run of the referee, or one build of the site, has for all its trials."""

    def __init__(self) -> None:
        self.steps, self._seconds = 0, 0.0

    @property
    def is_left(self) -> bool:
        return self.steps < limits.RUN_TRIAL_STEPS and self._seconds < limits.RUN_TRIAL_SECONDS

    @contextmanager
    def timing(self) -> Iterator[None]:
        began = time.monotonic()
        yield
        self._seconds += time.monotonic() - began


class _Trying:
    """Each stage yields the result so far, which is kept if the budget ends in the next."""

    def __init__(self, indexer: Indexer, game: Game, draft: Draft, outlined: Trial) -> None:
        self._game, self._draft, self._result = game, draft, outlined
        self._probe = Probe(indexer, game.seq)
        self._examples = examples.Comparison(self._probe, game, outlined)

    def through(self, stages: Iterator[Trial]) -> Trial:
        probe, sandbox, is_whole = self._probe, self._probe.indexer.sandbox, False
        if errors(self._result.problems):
            return self._result
        with suppress(Overrun), sandbox.working("trial"):
            if len(sandbox.killed) < _MOST_KILLS:
                for self._result in stages:
                    pass
                is_whole = True
        known = {(fault.rule, fault.hook) for fault in self._result.faults}
        faults = [*self._result.faults, *(f for k, f in probe.faults.items() if k[:2] not in known)]
        result = replace(
            self._result,
            faults=tuple(map(self._result.placed, faults)),
            suspended=tuple(probe.suspended),
        )
        if is_whole:
            return result
        hint = "It may fail, or slow the game, in ways that this does not show."
        warning = Problem(_CUT_SHORT, self._draft.file, 1, hint, warning=True)
        return replace(result, problems=(*result.problems, warning), cut_short=True)

    def examples_alone(self) -> Iterator[Trial]:
        yield from self._shown(self._examples.own())
        yield from self._others()

    def whole(self, author: str, number: int) -> Iterator[Trial]:
        after = self._game
        if self._game.phase == "playing":
            result, after = self._adopt(author, number)
            yield result
        yield from self._shown(self._examples.own())
        if after.phase == "playing" and not self._result.void:
            keys = {key for key in self._result.causes if key in after.rules}
            refs = {after.rules[key].ref for key in keys}
            with self._probe.watching(refs):
                is_stuck = not is_playable(self._probe, after)
            # The rules may have halted play already, and then this proposal is not the cause.
            yield replace(
                self._result, unplayable=is_stuck and is_playable(self._probe, self._game)
            )
            if coded := {key for key in keys if after.rules[key].code}:
                with self._probe.watching(refs):
                    exercise(self._probe, after, coded)
        yield from self._others()

    def _others(self) -> Iterator[Trial]:
        if len(self._probe.indexer.sandbox.killed) >= _MOST_KILLS_FOR_EXAMPLES:
            raise Overrun
        yield from self._shown(self._examples.broken())
        for rule in self._examples.passed_over:
            message = f"the examples of rule {rule.ref} have too much to do, and were passed over"
            warning = Problem(message, rule.path, 1, "This proposal may break them.", warning=True)
            yield replace(self._result, problems=(*self._result.problems, warning))

    def _shown(self, examples: Iterator[Played]) -> Iterator[Trial]:
        for played in examples:
            yield replace(self._result, examples=(*self._result.examples, played))

    def _adopt(self, author: str, number: int) -> tuple[Trial, Game]:
        draft = replace(self._draft, changes=self._result.changes)
        table = self._probe.table(with_open(self._game, draft, author, number))
        record = table.enter(KERNEL, Decide(number), self._game.time)
        closed = next(p for p in record.closed if p.number == number)
        adopted = closed.status == "adopted"
        found = replace(
            self._result,
            effects=record.effects if adopted else (),
            faults=record.faults,
            void="" if adopted else closed.standing.reason,
            ends_game=table.game.phase == "ended",
        )
        return found, table.game
