"""`digest`."""

import click

from gitnomic.cli import context, output
from gitnomic.store.files import read_config
from gitnomic.store.store import read_game
from gitnomic.views.digest import entries, open_polls, plain


@click.command()
@context.json_option
@click.option("--brief", is_flag=True, help="Leave out what each proposal says.")
def digest(as_json: bool, brief: bool) -> None:
    """Print the open proposals and polls as plain text, for a mailing list."""
    root = context.root()
    title, game = read_config(root).title, read_game(root)
    found = entries(game)
    if as_json:
        output.json(found)
    else:
        output.line(plain(title, found, brief, open_polls(game)))
