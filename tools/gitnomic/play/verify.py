"""Replaying a game, to show that its files are what its inputs and dice give."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

import msgspec

from gitnomic.engine import schedule
from gitnomic.engine.dice import NeedsDice, rehearsal_seed
from gitnomic.model import effects, values
from gitnomic.model.config import QUICKNET_KEY, Config
from gitnomic.model.game import Game
from gitnomic.model.inputs import Checkpoint, Deadline, Decide, Edit, Fire
from gitnomic.model.problem import Problem
from gitnomic.model.record import Record
from gitnomic.model.values import MISSING, Json
from gitnomic.play.runner import Runner
from gitnomic.store import audit, landing, log
from gitnomic.store.files import read_config
from gitnomic.store.repo import Repo
from gitnomic.store.store import steady

_MOST_SHOWN = 20
_HINT = "The log was changed, or another engine wrote it. `git log -p state/log` shows its past."


@dataclass
class Verdict:
    records: int = 0
    # How many records were run again; those before the last checkpoint are only folded.
    replayed: int = 0
    problems: list[Problem] = field(default_factory=list)
    # What a reader should know was taken on trust: kills, checkpoints and the referee's edits.
    notes: list[str] = field(default_factory=list)

    @property
    def shown(self) -> list[Problem]:
        return self.problems[:_MOST_SHOWN]

    @property
    def counts(self) -> dict[str, Json]:
        """What its JSON has beside the problems."""
        return {"records": self.records, "replayed": self.replayed, "notes": self.notes}


def verify(root: Path, progress: Callable[[int], None] = lambda seq: None) -> Verdict:
    with steady(root):
        return _verify(root, progress)


def _verify(root: Path, progress: Callable[[int], None]) -> Verdict:
    config, verdict, check = read_config(root), Verdict(), audit.Audit(root)
    checkpoints = log.holding(root, b'"kind":"checkpoint"')
    trusted = max((r.seq for r in checkpoints if isinstance(r.input.move, Checkpoint)), default=0)
    game = Game()
    with Runner() as runner:
        for record, file, line in log.entries(root):
            after, wrong = None, _seed_problem(root, config, record)
            if record.seq > trusted and not wrong:
                after, wrong = _replay(runner, game, record)
                verdict.replayed += 1
            if wrong:
                verdict.problems.append(Problem(f"record {record.seq}: {wrong}", file, line, _HINT))
                return verdict
            game = after or log.folded(game, record, file, line)
            check.see(record)
            verdict.notes += _notes(record)
            progress(record.seq)
    verdict.records = game.seq
    if config.beacon.key != QUICKNET_KEY:
        verdict.notes.append("nomic.toml names a beacon of the host's choosing, not drand quicknet")
    in_git = landing.git_folder(root) is not None
    tracked = Repo(root).names("ls-files", "-z", "proposals") if in_git else []
    verdict.problems = check.finish(game, tracked)
    return verdict


def _replay(runner: Runner, game: Game, record: Record) -> tuple[Game | None, str]:
    """The game after the record if the replay gave it to the letter, and what differs."""
    given, due = record.input, schedule.due(game, record.input.time)
    if isinstance(given.move, Fire | Deadline | Decide):
        if due is None or (due.time, due.move) != (given.time, given.move):
            return None, "it was not what the clock had next"
    elif due is not None:
        return None, "a timer or a decision was due before it"
    try:
        again, after = runner.step(game, given, record.dice.seed if record.dice else None)
    except NeedsDice:
        return None, "it rolls dice, and none are logged"
    if again == record:
        return after, ""
    pairs = zip_longest(_essence(record), _essence(again), fillvalue=MISSING)
    for logged, replayed in pairs:
        for path, old, new in audit.differences(logged, replayed):
            was, now = ("nothing" if v is MISSING else values.show(v)[:200] for v in (old, new))
            subject = logged.get("path", path) if isinstance(logged, dict) else path
            where = values.dotted(subject) or "its effects"
            return None, f"for {where} the log has {was}, and the rules give {now}"
    return None, ""


def _essence(record: Record) -> list[Json]:
    """A record without its wording, which a later engine is free to improve."""

    def plain(value: Json) -> Json:
        if not isinstance(value, dict) or value.get("kind") in ("put", "noted"):
            return value
        return {key: plain(item) for key, item in value.items() if key != "reason"}

    kept = [effect for effect in record.effects if not isinstance(effect, effects.Said)]
    summary = {
        "refused": record.refusal is not None,
        "time": record.input.time,
        "dice": record.dice,
    }
    return [plain(item) for item in msgspec.json.decode(msgspec.json.encode([summary, *kept]))]


def _seed_problem(root: Path, config: Config, record: Record) -> str:
    seed = record.dice.seed if record.dice else None
    rehearsed = seed and seed.source == config.dice.source == "rehearsal"
    if rehearsed and seed != rehearsal_seed(config.dice.seed, record.seq):
        return "its dice do not come from the rehearsal's seed"
    if seed and seed.source == "beacon":
        from gitnomic.beacon.archive import seed_problem

        return seed_problem(root, config.beacon, record)
    return ""


def _notes(record: Record) -> list[str]:
    move = record.input.move
    notes = [f"{fault}" for fault in record.faults if record.input.killed]
    if record.input.killed and not record.faults:
        # A Once block belongs to no rule, so stopping it leaves no fault.
        notes.append("code was stopped, and the replay was told to stop it too")
    if isinstance(move, Edit) and not record.refusal:
        notes.append(f"{record.input.actor} recorded an edit made by hand: {move.reason}")
    if isinstance(move, Checkpoint):
        notes.append(f"a checkpoint, where {move.engine} took over")
    return [f"record {record.seq}: {note}" for note in notes]
