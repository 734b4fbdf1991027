"""What `verify` lists: the records that rest on someone's word or choice."""

from collections.abc import Iterator

from msgspec.structs import replace

from gitnomic import __version__
from gitnomic.engine.dice import rehearsal_seed
from gitnomic.model.effects import Written
from gitnomic.model.game import Game
from gitnomic.model.inputs import OVERTIME, Adopt, Checkpoint, Edit, Start
from gitnomic.model.record import Record
from gitnomic.play.moves import engine_version
from gitnomic.play.runner import Runner


def notes_on(runner: Runner, game: Game, record: Record) -> Iterator[str]:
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
