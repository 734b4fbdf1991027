"""How `propose`, `check` and `try` are given a proposal."""

import sys
from functools import partial

import click

from gitnomic.cli import context
from gitnomic.formats.proposalfile import too_large
from gitnomic.formats.text import decode
from gitnomic.model import limits
from gitnomic.model.game import Game
from gitnomic.model.problem import Invalid
from gitnomic.play import moves
from gitnomic.play.pasted import past

needs_option = click.option(
    "--with-needs", is_flag=True, help="Bundle what it needs from the library."
)
source_argument = click.argument(
    "source",
    required=False,
    metavar="[FILE | - | library:NAME]",
    shell_complete=context.complete_file,
)


def piped_proposal() -> str:
    """Whatever the encoding, this is enough to see that a proposal is too long."""
    most = 4 * (limits.PROPOSAL_BYTES + 2)
    if len(data := sys.stdin.buffer.read(most)) == most:
        raise Invalid(too_large(moves.TYPED))
    return decode(data, moves.TYPED)


def offered(source: str | None, branch: str | None, game: Game, with_needs: bool) -> moves.Read:
    if source is not None and branch is not None:
        raise click.UsageError("Give a FILE, library:NAME or --branch BRANCH, and only one.")
    if source is None:
        return moves.draft_from_branch(context.root(), branch or "", game)
    recall = partial(past.logged, context.root())
    if source == "-":
        return moves.draft_of_text(piped_proposal(), game, with_needs, recall)
    return moves.draft_from(source, context.beside(source), game, with_needs, recall)
