"""Dealing with edits made by hand: undoing them, or taking them on openly."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from gitnomic.model import limits
from gitnomic.model.identity import Identity
from gitnomic.model.inputs import Edit
from gitnomic.model.problem import Invalid, Problem
from gitnomic.model.values import Json
from gitnomic.play.reading import valid_rules
from gitnomic.play.recorder import seeds_for
from gitnomic.play.runner import Runner
from gitnomic.play.table import Outcome, Table, stored_table
from gitnomic.play.untangling import untangled
from gitnomic.store import audit, landing, restore, state_files
from gitnomic.store.files import read_config, read_text
from gitnomic.store.store import load, read_game


def undo(root: Path, time: int) -> tuple[list[str], Path]:
    with suppress(Invalid):
        untangle(root, time)
    with landing.locked(root):
        return restore.restore(root, time)


def untangle(root: Path, time: int) -> None:
    """Any move would do this too, but no file can be put back or verified until it is done."""
    if untangled(read_game(root)):
        with stored_table(root, lambda: time) as table:
            table.catch_up(table.game.time)


def accept(root: Path, name: str, reason: str, now: Callable[[], int]) -> Outcome:
    """Logs the edited rules and state as the referee's. If that is refused, no file changes."""
    config = read_config(root)
    with Runner() as runner, landing.locked(root):
        if (root / state_files.SEALED).exists():
            # They are not rolled while an edit stands, so waiting would not help.
            hint = "Run `gitnomic restore`, which keeps a copy. Edit again after they are rolled."
            message = "some moves are waiting for their dice"
            raise Invalid(Problem(message, state_files.SEALED, 1, hint))
        game, check, _ = audit.audit(root)
        players, state = state_files.PARTS["players"], state_files.PARTS["state"]
        rules = None
        if any(path.startswith("rules/") for path in check.repairs):
            rules = tuple(valid_rules(root))
        edit = Edit(
            reason,
            rules,
            _edited(root, players, dict[str, dict[str, Json]])
            if players in check.repairs
            else None,
            _edited(root, state, dict[str, Json]) if state in check.repairs else None,
        )
        if edit == Edit(reason):
            hint = f"It takes edits of rules/, {players} and {state}."
            raise Invalid(Problem("there is no edit to accept", hint=hint))
        rehearsal = seeds_for(msgspec.structs.replace(config.dice, source="rehearsal"))
        record = Table(game, runner, config, seeds=rehearsal).enter(Identity(name), edit, game.time)
        if record.refusal:
            return Outcome(record, [record])
        restore.restore(root, now())
        store = load(root)
        table = Table(store.game, runner, config, store=store, now=now)
        # The edit was made to the game as it stood, so it goes ahead of what has since come due.
        outcome = table.submit(Identity(name), edit, game.time)
        table.save()
        return outcome


def _edited(root: Path, path: str, shape: type[dict[str, Json]]) -> dict[str, Json]:
    try:
        return msgspec.json.decode(read_text(root / path, path, 4 * limits.STATE_BYTES), type=shape)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Invalid(Problem(f"this is not the JSON it should be: {error}", path, 1)) from None
