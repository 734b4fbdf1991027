"""Making as much as can be of new code run, so that its faults are met before the vote."""

from collections.abc import Set
from itertools import islice

from gitnomic.engine import queries
from gitnomic.engine.index import Hook
from gitnomic.engine.step import shortfall
from gitnomic.model import clock
from gitnomic.model.effects import Put
from gitnomic.model.fold import apply
from gitnomic.model.game import Game
from gitnomic.model.inputs import Command, Fire, Input
from gitnomic.model.values import dotted
from gitnomic.play.table import KERNEL
from gitnomic.play.trying import guessing
from gitnomic.play.trying.probe import HARMLESS, Probe

_WAIT = 31 * clock.DAY
_MOST_FALLING_DUE = 100
_MOST_FIRINGS = 3
_MOST_LOANS = 3
_NEWCOMER = "newcomer"


def exercise(probe: Probe, game: Game, keys: Set[str]) -> None:
    """Plays on with the rules of those keys. The probe notes what goes wrong."""
    _show(probe, game, keys)
    table = None if game.proposals else probe.proposed(game, HARMLESS[0])
    if table:
        table.catch_up(game.time)
        game = table.game
    # One command may work only after another that is defined later.
    game = _give_own(probe, _give_own(probe, game, keys), keys)
    _show(probe, game, keys)
    if _has_idle_hooks(probe, game, keys):
        _stir(probe, game, keys)
    if any(t.rule in keys for t in game.timers.values()) or _has_idle_hooks(probe, game, keys):
        game = _fire_own(probe, _wait(probe, game), keys)
        _show(probe, _give_own(probe, game, keys), keys)


def _show(probe: Probe, game: Game, keys: Set[str]) -> None:
    probe.afford()
    for fault in probe.ask(queries.faults_in_showing, game, keys):
        probe.note(fault)


def _commands(probe: Probe, game: Game) -> list[Hook]:
    index = probe.indexer.index(game.rules)
    return [*index.actions, *index.choices.values()]


def _give_own(probe: Probe, game: Game, keys: Set[str]) -> Game:
    for hook in _commands(probe, game):
        if hook.rule.key in keys:
            game = _give(probe, game, hook, is_own=True)
    return game


def _give(probe: Probe, game: Game, hook: Hook, is_own: bool) -> Game:
    """Each way is tried on the same game, and play goes on from the first that is let through."""
    liberty = probe.liberty
    for speaker in guessing.speakers(game, hook):
        passed = []
        for line in guessing.lines(game, hook, speaker)[: None if is_own else 2]:
            if after := _with_loans(probe, game, speaker, line, is_own):
                passed.append((after, probe.liberty))
            probe.liberty = liberty
        for after, taken in passed:
            if is_own and after.phase == "playing":
                probe.liberty = taken
                return after
        if passed:
            break
    return game


def _with_loans(probe: Probe, game: Game, speaker: str, line: str, is_own: bool) -> Game | None:
    """What a command does once it is paid for would otherwise never be seen."""
    for _ in range(_MOST_LOANS + 1):
        if after := probe.after(game, speaker, Command(line)):
            return after
        # Another rule's guard may crash on arguments that it was not written for.
        for fault in probe.obstacles if is_own else ():
            probe.note(fault, f"{speaker}: {line}", whoever=True)
        given = Input(game.time, Command(line), speaker, killed=probe.indexer.sandbox.killed)
        if not (lack := shortfall(probe.indexer, game, given, probe.seed(game.seq + 1))):
            return None
        game = apply(game, Put(*lack))
        probe.liberty = f"raised {dotted(lack[0])} to {lack[1]}"
    return None


def _has_idle_hooks(probe: Probe, game: Game, keys: Set[str]) -> bool:
    return any(
        hook.rule.key in keys and hook.program.label(hook.entry) not in probe.called
        for name, hooks in probe.indexer.index(game.rules).hooks.items()
        for hook in hooks
        if name not in ("on_begin", "on_amended", "on_start", "guard_start", "answer_duties")
    )


def _stir(probe: Probe, game: Game, keys: Set[str]) -> None:
    """Does what else a hook may be waiting for."""
    players = game.playing()
    if joined := probe.after(game, _NEWCOMER, Command("/join")):
        _show(probe, _give_own(probe, joined, keys), keys)
    for player in players[-1:]:
        probe.after(game, player, Command("/act An example."))
        if left := probe.after(game, player, Command("/leave")):
            _show(probe, left, keys)
    for number, proposal in list(game.proposals.items())[-1:]:
        probe.after(game, proposal.author, Command(f"/withdraw {number}"))
        opposed = game
        for player in players:
            if number in opposed.proposals:
                opposed = (
                    probe.after(opposed, player, Command(f"/vote {number} against")) or opposed
                )
        if number in opposed.proposals and _has_idle_hooks(probe, game, keys):
            probe.after(opposed, players[-1], Command(f"/unvote {number}"))
            _wait(probe, opposed)
    for hook in _commands(probe, game):
        if hook.rule.key not in keys and _has_idle_hooks(probe, game, keys):
            _give(probe, game, hook, is_own=False)


def _wait(probe: Probe, game: Game) -> Game:
    table = probe.table(game)
    for _ in islice(table.due(game.time + _WAIT), _MOST_FALLING_DUE):
        game = table.game if table.game.phase == "playing" else game
    return game


def _fire_own(probe: Probe, game: Game, keys: Set[str]) -> Game:
    """They fire in their order while that is cheap, and then the clock leaps to those left."""
    fired: list[str] = []
    while True:
        own = [timer for timer in game.timers.values() if timer.rule in keys]
        wanted = [timer for timer in own if fired.count(timer.event) < _MOST_FIRINGS]
        if not wanted:
            return game
        first = min(own, key=lambda timer: timer.due)
        timer = first if len(fired) < _MOST_FALLING_DUE else min(wanted, key=lambda t: t.due)
        if timer is not first:
            probe.liberty = "skipped some timers"
        fired.append(timer.event)
        table = probe.table(game)
        table.enter(KERNEL, Fire(timer.id), timer.due)
        game = table.game if table.game.phase == "playing" else game
