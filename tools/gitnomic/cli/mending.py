"""`restore` and `accept`."""

import sys

import click

from gitnomic.cli import context, output, record_output
from gitnomic.play import mending
from gitnomic.store.files import read_config


@click.command()
def restore() -> None:
    """Put back game files that were edited by hand or damaged."""
    read_config(context.root())
    paths, rescue = mending.undo(context.root(), context.now())
    output.line("\n".join(f"Restored {path}" for path in paths) or "Every file is as it should be.")
    if rescue.exists():
        output.hint(f"What they held is kept in {rescue}")


@click.command()
@context.actor_option
@click.argument("reason", nargs=-1, required=True)
def accept(name: str, reason: tuple[str, ...]) -> None:
    """Record edits made by hand to rules or state, openly, as the referee's."""
    outcome = mending.accept(context.root(), name, " ".join(reason), context.now)
    for record in outcome.records:
        record_output.record(record)
    if outcome.record.refusal:
        sys.exit(1)
