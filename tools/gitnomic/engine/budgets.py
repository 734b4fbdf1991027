"""Keeping what a game does by itself from outrunning the clock.

Only timers and deadlines are counted. If commands were, a player could get any rule suspended by
giving many of them.
"""

from collections.abc import Callable

from msgspec.structs import replace

from gitnomic.engine.run import Run
from gitnomic.model import limits
from gitnomic.model.effects import Charged, Written
from gitnomic.model.game import Game, Spent
from gitnomic.model.inputs import OVERTIME, Deadline, Fire, Input

_STEPS_A_BYTE = 4
# Steps are logged in round numbers, so that a light timer logs none.
_ROUND = 10_000


def suspend(run: Run, key: str, why: str) -> None:
    if (rule := run.game.rules.get(key)) and not rule.suspended:
        run.emit(Written(replace(rule, suspended=True)))
        run.tell_referee(f"The code of rule {rule.ref} {why}, and is suspended.")


def charge(run: Run, before: Game, given: Input) -> None:
    """Ends an input. The rule that brought it about pays for all of it, whoever's hooks ran."""
    if not run.terms.budgets or run.game.phase != "playing":
        return
    match given.move:
        case Fire(timer):
            payers, firings = [before.timers[timer].rule], 1
        case Deadline():
            payers, firings = list(dict.fromkeys(run.postponers)), limits.POSTPONEMENT
        case _:
            return
    steps = (run.sandbox.used + _STEPS_A_BYTE * run.logged) // _ROUND * _ROUND
    for key in [key for key in payers if (rule := run.game.rules.get(key)) and not rule.suspended]:
        run.emit(Charged(firings, steps, by=key))
        _hold_to(run, limits.DAY_FIRINGS, "timers and deadlines", lambda spent: spent.firings)
        _hold_to(run, limits.DAY_STEPS, "steps", lambda spent: spent.steps)
        if OVERTIME in given.killed:
            suspend(run, key, "took too much time in one day")


def _hold_to(run: Run, most: int, what: str, used: Callable[[Spent], int]) -> None:
    amounts = {key: used(spent) for key, spent in run.game.spent.items()}
    key = max(amounts, key=amounts.__getitem__, default="")
    if amounts.get(key, 0) > most:
        suspend(run, key, f"passed its daily budget of {what}")
    elif sum(amounts.values()) > limits.DAY_SHARES * most:
        suspend(run, key, f"used the most of the game's daily budget of {what}")
