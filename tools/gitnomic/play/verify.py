"""Replaying a game, to show that its files are what its inputs and dice give."""

from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec.structs import replace

from gitnomic import __version__
from gitnomic.engine.dice import NeedsDice, rehearsal_seed
from gitnomic.engine.schedule import Timetable
from gitnomic.model.effects import Written
from gitnomic.model.game import Game
from gitnomic.model.inputs import OVERTIME, Adopt, Checkpoint, Due, Edit, Input, Start
from gitnomic.model.problem import Problem
from gitnomic.model.record import Record
from gitnomic.play.checks import comparing
from gitnomic.play.checks.dice import DiceCheck
from gitnomic.play.checks.releases import Releases
from gitnomic.play.checks.verdict import Verdict as Verdict
from gitnomic.play.moves import engine_version
from gitnomic.play.runner import Runner
from gitnomic.store import audit, landing, log
from gitnomic.store.files import read_config
from gitnomic.store.history import History
from gitnomic.store.repo import Repo
from gitnomic.store.store import steady

_HINT = "The log was changed, or another engine wrote it. `git log -p state/log` shows its past."
_NEWER = "The log says that a later release wrote it. Verify with that one."


def verify(root: Path, progress: Callable[[int], None] = lambda seq: None) -> Verdict:
    with steady(root), Runner() as runner:
        return _verify(root, runner, progress)


def _verify(root: Path, runner: Runner, progress: Callable[[int], None]) -> Verdict:
    verdict, files, releases, game = Verdict(), audit.Audit(root), Releases(), Game()
    dice = DiceCheck(root, read_config(root), History(root), verdict.notes)
    timetable = Timetable(game)
    for record, file, line in log.entries(root):
        wrong = releases.see(game, record) or dice.see(game, record)
        after, differs, reworded = None, "", ""
        if not wrong:
            differs = _out_of_turn(timetable, game, record.input) or comparing.within(
                record.input.move
            )
            verdict.replayed += 1
        if not (wrong or differs):
            record, after, differs, reworded = _replay(runner, game, record, releases.is_earlier)
        if wrong or (differs and not releases.is_earlier):
            hint = _NEWER if releases.is_later else _HINT
            verdict.problems.append(
                Problem(f"record {record.seq}: {wrong or differs}", file, line, hint)
            )
            return verdict
        if differs or reworded:
            how = f"written by release {releases.writer}" if differs else "in its wording"
            verdict.differences.append(
                Problem(f"record {record.seq} differs, {how}: {differs or reworded}", file, line)
            )
        after = after or log.folded(game, record, file, line)
        verdict.notes += [f"record {record.seq}: {note}" for note in _notes(runner, game, record)]
        timetable.follow(game, record, after)
        files.see(record)
        game = after
        progress(record.seq)
    verdict.records = game.seq
    in_git = landing.git_folder(root) is not None
    tracked = Repo(root).names("ls-files", "-z", "proposals") if in_git else []
    verdict.problems = [*dice.finish(game.seq), *files.finish(game, tracked)]
    return verdict


def _out_of_turn(timetable: Timetable, game: Game, given: Input) -> str:
    due = timetable.due(game, given.time)
    if isinstance(given.move, Due):
        is_next = due == replace(given, killed=(), dice=None)
        return "" if is_next else "it was not what the clock had next"
    # An upgrade plays nothing, so it may come between the parts of a long run.
    due = None if isinstance(given.move, Checkpoint) else due
    return "a timer or a decision was due before it" if due else ""


def _replay(
    runner: Runner, game: Game, record: Record, by_earlier: bool
) -> tuple[Record, Game | None, str, str]:
    """The record, the game after it if that is known, and what differs in substance and wording."""
    try:
        again, after = runner.step(game, record.input, record.dice.seed if record.dice else None)
    except NeedsDice:
        return record, None, "it rolls dice, and none are logged", ""
    except (RuntimeError, LookupError):
        return record, None, "no engine could have been given this input", ""
    # Python holds True and 1 equal, and the log does not.
    if log.encode(again) == log.encode(record):
        return again, after, "", ""
    if again.input.killed != record.input.killed:
        return (
            record,
            None,
            "code had to be stopped here that was not then; try a faster machine",
            "",
        )
    differs = comparing.in_substance(record, again, by_earlier)
    return (
        record,
        None,
        differs,
        "" if differs or by_earlier else comparing.in_wording(record, again),
    )


def _notes(runner: Runner, game: Game, record: Record) -> Iterator[str]:
    given = record.input
    if given.killed:
        yield from map(str, record.faults)
        yield _stopping(runner, game, record)
    if isinstance(given.move, Edit) and not record.refusal:
        yield f"{given.actor} recorded an edit made by hand: {given.move.reason}"
    if isinstance(given.move, Adopt) and not record.refusal:
        yield f"{given.actor} adopted a proposal without a vote, in a rehearsal"
    if isinstance(given.move, Checkpoint):
        yield f"a checkpoint, where {given.move.engine} took over"
    if (
        isinstance(given.move, Start)
        and given.move.engine.startswith(f"gitnomic {__version__},")
        and given.move.engine != engine_version()
    ):
        yield f"the game began with another sandbox than this one: {given.move.engine}"
    if game.referee and given.referee:
        yield f"the host made {given.referee} the referee, in place of {game.referee}"


def _stopping(runner: Runner, game: Game, record: Record) -> str:
    """A kill depends on the machine, so it is the host's word, but this machine can try too."""
    written = (effect.rule for effect in record.effects if isinstance(effect, Written))
    suspended = ", ".join(rule.ref for rule in written if rule.suspended)
    note = "code was stopped" + (f", which suspended rule {suspended}" if suspended else "")
    if OVERTIME in record.input.killed:
        return f"{note}, for the time that it had taken that day"
    seed = record.dice.seed if record.dice else rehearsal_seed("", 0)
    try:
        free, _ = runner.step(game, replace(record.input, killed=()), seed)
    except (RuntimeError, LookupError):
        return note
    return note if free.input.killed else f"{note}; on this machine it runs to its end"
