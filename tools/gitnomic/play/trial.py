"""A trial run: a proposal is adopted at a table that is then thrown away. It runs in the child."""

from contextlib import suppress

from msgspec.structs import replace

from gitnomic.engine.dice import rehearsal_seed
from gitnomic.engine.index import Indexer
from gitnomic.engine.outline import Trial, imagined, next_number, outline
from gitnomic.model import clock, limits
from gitnomic.model.config import Config
from gitnomic.model.effects import Written
from gitnomic.model.game import Game, Seat
from gitnomic.model.identity import Identity
from gitnomic.model.inputs import Decide, Input, Propose, Wait
from gitnomic.model.problem import Problem, errors
from gitnomic.model.proposal import Change, Draft
from gitnomic.model.record import Record, Seed
from gitnomic.play.messages import Request
from gitnomic.play.runner import Inside
from gitnomic.play.table import KERNEL, Table
from gitnomic.sandbox.program import Overrun

_PROBES = (
    Draft("Probe", "enact", (Change("enact", "Enact Probe", title="Probe", body="A probe."),)),
    Draft("Probe", "once", (Change("once", "Once", body="A probe."),)),
)
# How long the probe waits for a chance to propose, and then for a decision.
_PATIENCE = (0, clock.DAY, 7 * clock.DAY, 30 * clock.DAY)
# What the kernel's own part of an input is counted as.
_INPUT_STEPS = 4000
_MOST_KILLS = 3
_CUT_SHORT = "the trial run was cut short, as the rules had too much to do"


def trial(
    indexer: Indexer, game: Game, draft: Draft, author: str = "", number: int | None = None
) -> Trial:
    """Adopts the draft in a copy of the game. `number` is its own, if it is already open."""
    number = number or next_number(indexer, game, draft)
    result = outline(indexer, game, draft, number)
    seat: Seat | None = game.seat(author) or game.seat(next(iter(game.playing()), ""))
    if errors(result.problems) or game.phase != "playing" or seat is None:
        return result
    probe = _Probe(indexer, game.seq)
    with suppress(Overrun), indexer.sandbox.working("trial"):
        if len(indexer.sandbox.killed) < _MOST_KILLS:
            result, after = _adopt(probe, game, draft, seat, number, result)
            is_going_on = not result.void and after.phase == "playing"
            unplayable = is_going_on and not probe.is_playable(after)
            # The rules may have halted play for now, and only an emergency is there to mend that.
            unplayable = unplayable and (draft.emergency or probe.is_playable(game))
            return replace(result, unplayable=unplayable, suspended=tuple(probe.suspended))
    hint = "It may fail, or slow the game, in ways that this does not show."
    problems = (*result.problems, Problem(_CUT_SHORT, draft.file, 1, hint, warning=True))
    return replace(result, problems=problems, cut_short=True)


def _adopt(
    probe: "_Probe", game: Game, draft: Draft, seat: Seat, number: int, result: Trial
) -> tuple[Trial, Game]:
    proposal = imagined(game, draft, seat.name, number)
    game = replace(
        game,
        proposals={**game.proposals, number: proposal},
        last_number=max(number, game.last_number),
    )
    table = probe.table(game)
    record = table.enter(KERNEL, Decide(number), game.time)
    closed = next(p for p in record.closed if p.number == number)
    adopted = closed.status == "adopted"
    found = replace(
        result,
        effects=record.effects if adopted else (),
        faults=record.faults,
        void="" if adopted else closed.standing.reason,
        ends_game=table.game.phase == "ended",
    )
    return found, table.game


class _Metered(Inside):
    """Raises Overrun in place of the first input that the trial's budget has no steps for."""

    def __init__(self, indexer: Indexer) -> None:
        super().__init__(indexer)
        self._end = indexer.sandbox.total + limits.TRIAL_STEPS

    def step(self, game: Game, given: Input, seed: Seed | None) -> tuple[Record, Game]:
        sandbox = self._indexer.sandbox
        sandbox.total += _INPUT_STEPS
        if sandbox.total > self._end:
            raise Overrun
        return super().step(game, given, seed)


class _Probe:
    """Plays on from record `first` with dummy dice."""

    def __init__(self, indexer: Indexer, first: int) -> None:
        self._engine, self._first = _Metered(indexer), first
        self.suspended: dict[str, None] = {}

    def table(self, game: Game) -> Table:
        return Table(game, self._engine, Config(), seeds=self._seed)

    def _seed(self, seq: int) -> Seed:
        return rehearsal_seed("trial", seq - 1 - self._first)

    def is_playable(self, game: Game) -> bool:
        """Whether some player can make a harmless proposal that everyone can then adopt."""
        waiting = self.table(replace(game, proposals={}))
        for delay in _PATIENCE:
            self._wait(waiting, delay)
            if waiting.game.phase == "ended" or any(self._passes(waiting.game, p) for p in _PROBES):
                return True
        return False

    def _passes(self, game: Game, draft: Draft) -> bool:
        for player in game.playing(idle=True):
            table = self.table(game)
            if not table.enter(Identity(player), Propose(draft), game.time).refusal:
                return self._vote_through(table, table.game.last_number)
        return False

    def _vote_through(self, table: Table, number: int) -> bool:
        self._wait(table, 0)
        for voter in table.game.playing(idle=True):
            if number in table.game.proposals:
                table.play(Request(Identity(voter), f"/vote {number} for"))
                self._wait(table, 0)
        if number in table.game.proposals:
            self._wait(table, 3 * _PATIENCE[-1], number)
        closed = (proposal for record in table.unsaved for proposal in record.closed)
        return any(p.number == number and p.status == "adopted" for p in closed)

    def _wait(self, table: Table, seconds: int, for_number: int | None = None) -> None:
        until = table.game.time + seconds
        for record in table.due(until):
            written = (e.rule for e in record.effects if isinstance(e, Written) and not e.by)
            self.suspended |= {rule.ref: None for rule in written if rule.suspended}
            if for_number is not None and for_number not in table.game.proposals:
                return
        if seconds:
            table.enter(KERNEL, Wait(), until)
