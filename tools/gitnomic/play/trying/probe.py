"""Throwaway tables that share one budget."""

import time
from collections.abc import Iterator, Set
from contextlib import contextmanager

from msgspec.structs import replace

from gitnomic.engine import gate
from gitnomic.engine.dice import rehearsal_seed
from gitnomic.engine.index import Indexer
from gitnomic.model import limits
from gitnomic.model.config import Config
from gitnomic.model.effects import Written
from gitnomic.model.game import Game
from gitnomic.model.identity import Identity
from gitnomic.model.inputs import Command, Input, Move, Propose
from gitnomic.model.proposal import Change, Draft
from gitnomic.model.record import Fault, Record, Seed
from gitnomic.play.runner import Inside
from gitnomic.play.table import Table
from gitnomic.sandbox.program import Overrun

HARMLESS = (
    Draft("Probe", "enact", (Change("enact", "Enact Probe", title="Probe", body="A probe."),)),
    Draft("Probe", "once", (Change("once", "Once", body="A probe."),)),
)
# What the kernel's own part of an input is counted as.
_INPUT_STEPS = 4000
# A kill would lose all that the trial has found, so it stops by itself before that.
_SECONDS = 0.8 * limits.WORK_CPU_SECONDS["trial"]


class PastShare(Exception):
    """One example has used all of its part of the budget."""


class Probe(Inside):
    """An engine with dummy dice. It raises Overrun for the first input that it cannot afford."""

    def __init__(self, indexer: Indexer, first: int) -> None:
        super().__init__(indexer)
        self.indexer, self._first = indexer, first
        self._last_step = indexer.sandbox.total + limits.TRIAL_STEPS
        self._last_second = time.process_time() + _SECONDS
        self._share: tuple[int, float] | None = None
        self.has_met_a_kill = False
        # The faults that refused the last input, whoever's they are.
        self.obstacles: tuple[Fault, ...] = ()
        # How the game has been helped along, which a reader of any later fault must know.
        self.liberty = ""
        self._watched: Set[str] | None = None
        # What has been seen of the watched rules. Hooks are named as `Input.killed` names them.
        self.faults: dict[tuple[str, str, int], Fault] = {}
        self.suspended: dict[str, None] = {}
        self.called: set[str] = set()

    @contextmanager
    def watching(self, refs: Set[str]) -> Iterator[None]:
        self._watched = refs
        try:
            yield
        finally:
            self._watched = None

    @contextmanager
    def sharing(self) -> Iterator[None]:
        """Raises PastShare for an input, so that one example cannot starve all the others."""
        steps = self.indexer.sandbox.total + limits.TRIAL_STEPS // limits.EXAMPLE_SHARES
        self._share = steps, time.process_time() + _SECONDS / limits.EXAMPLE_SHARES
        self.has_met_a_kill = False
        try:
            yield
        finally:
            self._share = None

    def afford(self) -> None:
        self.indexer.sandbox.total += _INPUT_STEPS
        steps, seconds = self.indexer.sandbox.total, time.process_time()
        if steps > self._last_step or seconds > self._last_second:
            raise Overrun
        if self._share and (steps > self._share[0] or seconds > self._share[1]):
            raise PastShare

    def step(self, game: Game, given: Input, seed: Seed | None) -> tuple[Record, Game]:
        self.afford()
        record, after = super().step(game, given, seed)
        self.obstacles = record.faults if record.refusal else ()
        sandbox = self.indexer.sandbox
        self.has_met_a_kill |= not sandbox.called.keys().isdisjoint(sandbox.killed)
        if self._watched is not None:
            self.called.update(sandbox.called)
            written = (e.rule for e in record.effects if isinstance(e, Written) and not e.by)
            self.suspended |= {rule.ref: None for rule in written if rule.suspended}
            said = f"{given.actor}: {given.move.text}" if isinstance(given.move, Command) else ""
            for fault in record.faults:
                self.note(fault, said)
        return record, after

    def note(self, fault: Fault, said: str = "", whoever: bool = False) -> None:
        if whoever or fault.rule in (self._watched or ()):
            doubt = self.liberty and f"The trial run had {self.liberty}, so play may never meet it."
            hints = (fault.problem.hint, said and f"It came of `{said}`.", doubt)
            problem = replace(fault.problem, hint=" ".join(filter(None, hints)))
            key = fault.rule, fault.hook, problem.line
            self.faults.setdefault(key, replace(fault, problem=problem))

    def seed(self, seq: int) -> Seed:
        return rehearsal_seed("trial", seq - 1 - self._first)

    def table(self, game: Game) -> Table:
        return Table(game, self, Config(gate.format_now(game)), seeds=self.seed)

    def after(self, game: Game, name: str, move: Move) -> Game | None:
        """The game after a move and all that then falls due; None if it is refused."""
        table = self.table(game)
        if table.enter(Identity(name), move, game.time).refusal:
            return None
        table.catch_up(game.time)
        return table.game

    def proposed(self, game: Game, draft: Draft) -> Table | None:
        """A table at which the first player who may has just proposed it."""
        for player in game.playing(idle=True):
            table = self.table(game)
            if not table.enter(Identity(player), Propose(draft), game.time).refusal:
                return table
        return None
