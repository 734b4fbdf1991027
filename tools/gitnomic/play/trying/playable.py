"""Whether a game could still adopt a proposal."""

from typing import NamedTuple

from msgspec.structs import replace

from gitnomic.model import clock
from gitnomic.model.game import Game
from gitnomic.model.identity import Identity
from gitnomic.model.inputs import Command, Wait
from gitnomic.play.table import KERNEL, Table
from gitnomic.play.trying import guessing
from gitnomic.play.trying.probe import HARMLESS, Probe

# How long the probe waits for a chance to propose, and then for a decision.
_PATIENCE = (0, clock.DAY, 7 * clock.DAY, 30 * clock.DAY)
# A rule with one of these may hold proposals back until one of its commands is given.
_HOLDING = ("answer_outcome", "answer_voters", "answer_deadline", "guard_vote", "guard_proposal")
_MOST_NUDGES = 8


class _Nudge(NamedTuple):
    """The place of an action to give at each stage, in case the rules wait for it."""

    place: int
    by_everyone: bool


def is_playable(probe: Probe, game: Game) -> bool:
    """Whether some player can make a harmless proposal that everyone can then adopt."""
    game = replace(game, proposals={})
    waiting = probe.table(game)
    for delay in _PATIENCE:
        _wait(waiting, delay)
        if waiting.game.phase == "ended" or _passes(probe, waiting.game):
            return True
    index = probe.indexer.index(game.rules)
    holders = {hook.rule.key for name in _HOLDING for hook in index.hooks.get(name, ())}
    # One rule may hold proposals and another release them, and a new rule is the likeliest to.
    places = sorted(
        range(len(index.actions)), key=lambda n: (index.actions[n].rule.key not in holders, -n)
    )
    nudges = (_Nudge(place, by_all) for by_all in (False, True) for place in places[:_MOST_NUDGES])
    return bool(holders) and any(_passes(probe, game, nudge) for nudge in nudges)


def _passes(probe: Probe, game: Game, nudge: _Nudge | None = None) -> bool:
    for draft in HARMLESS:
        table = probe.proposed(game, draft)
        if table is None and nudge is not None:
            _give(probe, opened := probe.table(game), nudge)
            table = probe.proposed(opened.game, draft)
        if table and _vote_through(probe, table, nudge):
            return True
    return False


def _vote_through(probe: Probe, table: Table, nudge: _Nudge | None) -> bool:
    number = table.game.last_number
    _wait(table, 0)
    is_nudged = nudge is None or _give(probe, table, nudge)
    for voter in table.game.playing(idle=True):
        if number in table.game.proposals:
            _say(table, voter, f"/vote {number} for")
    if nudge is not None and number in table.game.proposals:
        is_nudged |= _give(probe, table, nudge)
    if is_nudged and number in table.game.proposals:
        _wait(table, 3 * _PATIENCE[-1], number)
    if nudge is not None and number in table.game.proposals:
        _give(probe, table, nudge)
    closed = (proposal for record in table.unsaved for proposal in record.closed)
    return any(p.number == number and p.status == "adopted" for p in closed)


def _give(probe: Probe, table: Table, nudge: _Nudge) -> bool:
    game = table.game
    for hook in probe.indexer.index(game.rules).actions[nudge.place : nudge.place + 1]:
        speakers = game.playing() if nudge.by_everyone else guessing.speakers(game, hook)
        accepted = (
            any(_say(table, speaker, line) for line in guessing.lines(game, hook, speaker))
            for speaker in speakers
        )
        return sum(accepted) > 0 if nudge.by_everyone else any(accepted)
    return False


def _say(table: Table, name: str, line: str) -> bool:
    refusal = table.enter(Identity(name), Command(line), table.game.time).refusal
    _wait(table, 0)
    return refusal is None


def _wait(table: Table, seconds: int, for_number: int | None = None) -> None:
    until = table.game.time + seconds
    for _ in table.due(until):
        if for_number is not None and for_number not in table.game.proposals:
            return
    if seconds:
        table.enter(KERNEL, Wait(), until)
