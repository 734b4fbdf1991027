"""What a host who knows the engine can do to a log."""

import shutil

from msgspec.structs import replace

from gitnomic.engine.dice import rehearsal_seed
from gitnomic.model.fold import fold
from gitnomic.model.game import Game
from gitnomic.model.inputs import Due
from gitnomic.play.recorder import Recorder
from gitnomic.store import audit, log, state_files
from tests.support.games import git


def records_of(root):
    return [record for record, _, _ in log.entries(root)]


def reseal(root, records, commit=False):
    """Makes `records` the log, numbered afresh, and every other file agree with it."""
    game, files, lines = Game(), {}, b""
    for seq, record in enumerate(records, 1):
        record = replace(record, seq=seq)
        game, lines = fold(game, record), lines + log.encode(record)
        files |= audit.decided_files(record)
    files |= state_files.written(game, None) | {log.segment_path(0): lines}
    digest = state_files.digest(state_files.hashes_of(files, {}))
    files[state_files.SEAL] = state_files.pretty(state_files.Seal(0, digest, {}))
    for folder in (log.FOLDER, state_files.RULES, "rules", "proposals/0000"):
        shutil.rmtree(root / folder, ignore_errors=True)
    for path, data in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(data)
    git(root, "add", "--all")
    if commit:
        git(root, "commit", "--quiet", "-m", "Log a record")


def replayed(runner, records, seed_of=None):
    """The game that people's inputs among those records give, each with the seed that it had."""
    recorder = Recorder(Game(), runner, lambda seq: rehearsal_seed("test", seq), "")
    for record in records:
        if not isinstance(record.input.move, Due):
            list(recorder.catch_up(record.input.time))
            seed = seed_of(record) if seed_of else recorder.seeds(recorder.game.seq + 1)
            recorder.keep(*runner.step(recorder.game, record.input, seed))
    list(recorder.catch_up(records[-1].input.time))
    return [record for stretch in recorder.take() for record in stretch.records]


def place_of(records, text):
    """That of the last record of this command."""
    texts = [getattr(record.input.move, "text", "") for record in records]
    return len(texts) - 1 - texts[::-1].index(text)


def with_input(record, **changes):
    return replace(record, input=replace(record.input, **changes))


def with_move(record, **changes):
    return with_input(record, move=replace(record.input.move, **changes))
