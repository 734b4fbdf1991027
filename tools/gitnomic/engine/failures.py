"""Keeping faults in view, and firing a timer again after one."""

from msgspec.structs import replace

from gitnomic.engine import polls
from gitnomic.engine.run import Crash, Run, refuse
from gitnomic.formats.text import plural
from gitnomic.model import limits
from gitnomic.model.effects import Cleared, Failed, Missed, Scheduled, Unscheduled, Written
from gitnomic.model.game import Failure, Game, Timer
from gitnomic.model.inputs import Fire, Input
from gitnomic.model.rule import Rule


def keep(run: Run, before: Game, given: Input) -> None:
    """Ends an input, refused or not."""
    if not run.terms.lasting_faults:
        return
    timer = before.timers.get(given.move.timer) if isinstance(given.move, Fire) else None
    # A poll has closed by now, so its timer has nothing left to do.
    if timer and timer.args and timer.id == polls.timer_of(timer.args[0]):
        timer = None
    for crash in run.crashes:
        rule = run.game.rules.get(crash.rule.key)
        if rule and rule.has_code_of(crash.rule):
            _note(run, crash)
        if rule and timer and not timer.every and crash.hook == f"on_{timer.event}":
            _miss(run, rule, timer)


def _note(run: Run, crash: Crash) -> None:
    known, code, line = run.game.failures.get(crash.rule.key, ()), crash.rule.code, crash.error.line
    if len(known) < limits.FAILURES and all(old.hook != crash.hook for old in known):
        block = max((n for n, each in enumerate(code) if each.line <= line), default=0)
        place = block, line - code[block].line
        failure = Failure(crash.hook, str(crash.error), run.game.time, *place)
        run.emit(Failed(failure, by=crash.rule.key))


def _miss(run: Run, rule: Rule, timer: Timer) -> None:
    """Other rules may have heard the timer well, so the one that is kept is this rule's alone."""
    name = timer.id if timer.again else f"{rule.key}:again:{run.game.seq + 1}"
    if run.game.phase == "playing" and len(run.game.missed) < limits.TIMERS:
        run.emit(Missed(replace(timer, id=name, rule=rule.key, again=True), by=rule.key))


def refire(run: Run, rule: Rule) -> None:
    if not (timers := run.game.missed_by(rule.key)):
        hint = "A timer that repeats fires again by itself. `gitnomic status` lists the others."
        refuse(f"Rule {rule.ref} has missed no timer.", hint)
    if rule.suspended:
        refuse(f"The code of rule {rule.ref} is suspended.", f"Say /resume {rule.ref} first.")
    for timer in timers:
        run.emit(Scheduled(replace(timer, due=run.game.time)))
    run.announce(f"The referee fires {plural(len(timers), 'timer')} of rule {rule.ref} again.")


def clear(run: Run, rule: Rule) -> None:
    """A missed timer goes only when nothing else is left to clear, as it cannot be had back."""
    has_failed, timers = rule.key in run.game.failures, run.game.missed_by(rule.key)
    if not (rule.lagging or has_failed or timers):
        refuse(f"The code of rule {rule.ref} is not lagging, and has no fault.")
    if rule.lagging:
        run.emit(Written(replace(rule, lagging=False)))
        run.announce(f"The code of rule {rule.ref} matches its prose, says the referee.")
    if has_failed:
        run.emit(Cleared(rule.key))
        run.announce(f"The referee clears the faults of rule {rule.ref}.")
    missed = plural(len(timers), "missed timer")
    if timers and (rule.lagging or has_failed):
        run.reply(
            f"It still has {missed}. Say /refire {rule.ref}, or /clear it again to drop that."
        )
    elif timers:
        for timer in timers:
            run.emit(Unscheduled(timer.id))
        run.announce(f"The referee drops {missed} of rule {rule.ref}.")
