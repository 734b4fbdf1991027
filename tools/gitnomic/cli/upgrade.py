"""`upgrade`."""

import sys

import click

from gitnomic.cli import context, output
from gitnomic.play import upgrading
from gitnomic.play.founding import optional_workflows
from gitnomic.play.moves import engine_version


@click.command()
@click.option(
    "--old-python",
    default=sys.executable,
    metavar="PYTHON",
    help="Run the game's old engine with this Python.",
)
def upgrade(old_python: str) -> None:
    """Replace the game's engine and workflows with those of this gitnomic."""
    root = context.root()
    changed = upgrading.upgrade(root, context.now, old_python)
    if changed:
        output.line(f"Upgraded to {engine_version()}; files changed: {len(changed)}.", fg="green")
        output.hint("If the game is hosted, `git push` makes it so.")
        if any(path in changed and not (root / path).exists() for path in optional_workflows()):
            output.hint("The fast relay is removed. `gitnomic setup --fast-relay` brings it back.")
    else:
        output.line(f"The game already has this engine: {engine_version()}.")
        output.hint("Install a newer gitnomic, and run its `upgrade`.")
