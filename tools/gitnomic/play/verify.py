"""Replaying a game, to show that its files are what its inputs and dice give."""

from collections.abc import Callable
from contextlib import closing
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from gitnomic.engine.dice import NeedsDice
from gitnomic.engine.schedule import Timetable
from gitnomic.model.fold import fold
from gitnomic.model.game import Game
from gitnomic.model.inputs import Checkpoint, Due, Input
from gitnomic.model.problem import Problem
from gitnomic.model.record import Record
from gitnomic.play.checks import comparing, remembering
from gitnomic.play.checks.dice import DiceCheck
from gitnomic.play.checks.notes import notes_on
from gitnomic.play.checks.releases import Releases
from gitnomic.play.checks.replaying import replayed
from gitnomic.play.checks.verdict import Verdict as Verdict
from gitnomic.play.runner import Runner
from gitnomic.store import audit, landing, log
from gitnomic.store.files import read_config
from gitnomic.store.history import History
from gitnomic.store.repo import Repo
from gitnomic.store.store import steady

_HINT = "The log was changed, or another engine wrote it. `git log -p state/log` shows its past."
_NEWER = "The log says that a later release wrote it. Verify with that one."


def verify(
    root: Path, progress: Callable[[int], None] = lambda seq: None, remember: bool = False
) -> Verdict:
    """With `remember`, records that this clone has already run are not run again."""
    with steady(root), Runner() as runner:
        known = remembering.recall(root) if remember else None
        check = _Check(root, runner)
        if known and not check.resume(known):
            check = _Check(root, runner)
        verdict = check.finish(progress)
        if remember and not verdict.problems and verdict.records > verdict.remembered:
            remembering.keep(root, check.shown)
        return verdict


class _Check:
    """One pass over the log."""

    def __init__(self, root: Path, runner: Runner) -> None:
        self._root, self._runner = root, runner
        self._log, self._files, self._releases = log.Reader(root), audit.Audit(root), Releases()
        self._verdict, self.shown = Verdict(), remembering.Shown()
        self._dice = DiceCheck(root, read_config(root), History(root), self._verdict.notes)

    def resume(self, known: remembering.Shown) -> bool:
        """Passes over what is known. If anything has changed, this check is of no further use.

        Dice rest on git's history and on the beacon's signatures, so they are checked each time.
        """
        game = Game()
        try:
            for line, _, _ in islice(self._log, known.game.seq):
                record = log.decode_without_effects(line)
                if self._dice.see(game, record):
                    return False
                self._verdict.notes += known.notes.get(record.seq, ())
                game = fold(game, record) if record.input.dice else game
        except (ValueError, RecursionError):
            return False
        self.shown, self._releases = known, Releases(known.release)
        self._verdict.replayed = self._verdict.remembered = known.game.seq
        self._verdict.differences = list(known.differences)
        return self._log.digest == known.log and self._files.resume(known.decided)

    def finish(self, progress: Callable[[int], None]) -> Verdict:
        verdict, game = self._verdict, self.shown.game
        timetable, entries = Timetable(game), log.entries_in(self._log, game.seq + 1)
        with closing(replayed(game, entries)) as replays:
            for record, file, line, again in replays:
                if not (after := self._see(timetable, game, record, file, line, again)):
                    return verdict
                game = after
                progress(record.seq)
        verdict.records = game.seq
        in_git = landing.git_folder(self._root) is not None
        tracked = Repo(self._root).names("ls-files", "-z", "proposals") if in_git else []
        verdict.problems = [*self._dice.finish(game.seq), *self._files.finish(game, tracked)]
        self.shown = replace(
            self.shown,
            game=game,
            log=self._log.digest,
            release=self._releases.named,
            differences=verdict.differences,
            decided=self._files.decided,
        )
        return verdict

    def _see(
        self,
        timetable: Timetable,
        game: Game,
        record: Record,
        file: str,
        line: int,
        again: Record | None,
    ) -> Game | None:
        """The game after the record, unless that has a problem."""
        verdict, releases = self._verdict, self._releases
        wrong = releases.see(game, record) or self._dice.see(game, record)
        differs, reworded = "", ""
        if not wrong:
            move = record.input.move
            differs = _out_of_turn(timetable, game, record.input) or comparing.within(move)
            verdict.replayed += 1
        if not (wrong or differs or again):
            again, differs = _replay_alone(self._runner, game, record)
        if again and again is not record and not (wrong or differs):
            differs, reworded = _compared(record, again, releases.is_earlier)
        if wrong or (differs and not releases.is_earlier):
            hint = _NEWER if releases.is_later else _HINT
            verdict.problems.append(
                Problem(f"record {record.seq}: {wrong or differs}", file, line, hint)
            )
            return None
        if differs or reworded:
            how = f"written by release {releases.writer}" if differs else "in its wording"
            verdict.differences.append(
                Problem(f"record {record.seq} differs, {how}: {differs or reworded}", file, line)
            )
        after = log.folded(game, record, file, line)
        if notes := [f"record {record.seq}: {n}" for n in notes_on(self._runner, game, record)]:
            verdict.notes += notes
            self.shown.notes[record.seq] = notes
        timetable.follow(game, record, after)
        self._files.see(record)
        return after


def _out_of_turn(timetable: Timetable, game: Game, given: Input) -> str:
    due = timetable.due(game, given.time)
    if isinstance(given.move, Due):
        is_next = due == replace(given, killed=(), dice=None)
        return "" if is_next else "it was not what the clock had next"
    # An upgrade plays nothing, so it may come between the parts of a long run.
    due = None if isinstance(given.move, Checkpoint) else due
    return "a timer or a decision was due before it" if due else ""


def _replay_alone(runner: Runner, game: Game, record: Record) -> tuple[Record | None, str]:
    """What the rules give, which may be that very record, or else why they give nothing."""
    try:
        again, _ = runner.step(game, record.input, record.dice.seed if record.dice else None)
    except NeedsDice:
        return None, "it rolls dice, and none are logged"
    except (RuntimeError, LookupError):
        return None, "no engine could have been given this input"
    return record if log.encode(again) == log.encode(record) else again, ""


def _compared(record: Record, again: Record, by_earlier: bool) -> tuple[str, str]:
    """What differs in substance, and what in wording."""
    if again.input.killed != record.input.killed:
        return "code had to be stopped here that was not then; try a faster machine", ""
    differs = comparing.in_substance(record, again, by_earlier)
    return differs, "" if differs or by_earlier else comparing.in_wording(record, again)
