"""Faults and missed timers, in words."""

from msgspec.structs import replace

from gitnomic.formats.text import abridged
from gitnomic.model import clock, limits, values
from gitnomic.model.game import Game
from gitnomic.model.problem import Problem
from gitnomic.model.record import Fault
from gitnomic.model.rule import Rule


def in_trial(fault: Fault) -> Problem:
    message = f"in the trial run a rule fails: {fault.problem.message}"
    return replace(fault.problem, message=message, warning=True)


def remedies(game: Game, rule: Rule) -> tuple[str, ...]:
    """The referee's commands that would help."""
    refire = (f"/refire {rule.ref}",) if game.missed_by(rule.key) else ()
    return (*refire, f"/clear {rule.ref}") if refire or rule.key in game.failures else ()


def warnings(game: Game, rule: Rule) -> list[Problem]:
    hint = f"Amend its code. If that is not needed, the referee says /clear {rule.ref}."
    found = [
        Problem(
            f"rule {rule.ref}, {failure.hook} failed on {clock.readable(failure.time)}: "
            f"{failure.error}",
            rule.path,
            failure.line_in(rule),
            hint,
            warning=True,
        )
        for failure in game.failures.get(rule.key, ())
    ]
    hint = (
        f"Once its code works, the referee says /refire {rule.ref}. "
        "With no fault left to clear, /clear drops what was missed for good."
    )
    for timer in game.missed_by(rule.key)[: limits.FAILURES]:
        call = f"on_{timer.event}({abridged(values.show(list(timer.args))[1:-1], 80)})"
        message = f"rule {rule.ref} missed {call}, due on {clock.readable(timer.due)}"
        found.append(Problem(message, rule.path, 1, hint, warning=True))
    return found
