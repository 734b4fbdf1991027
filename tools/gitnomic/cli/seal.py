"""`seal`. It needs no game, and stores nothing."""

import hashlib
import secrets

import click

from gitnomic.cli import context, output
from gitnomic.formats.text import clean, one_line
from gitnomic.model import limits
from gitnomic.model.problem import Invalid, Problem
from gitnomic.model.values import composed

_SALT_BYTES = 16


@click.command(context_settings={"ignore_unknown_options": True})
@context.json_option
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
def seal(as_json: bool, words: tuple[str, ...]) -> None:
    """Make the two commands that commit to a secret text and open it later."""
    # As the game will read it, or the hash would not match.
    text = composed(one_line(clean(" ".join(words))))
    salt = secrets.token_hex(_SALT_BYTES)
    digest = hashlib.sha256(f"{salt} {text}".encode()).hexdigest()
    sealing, revealing = f"/seal {digest}", f"/reveal {salt} {text}"
    if not text or len(revealing) > limits.COMMAND_LENGTH:
        hint = f"Both must fit in a command of {limits.COMMAND_LENGTH:,} characters."
        raise Invalid(Problem("the text is empty, or too long to reveal with its salt", hint=hint))
    if as_json:
        output.json({"seal": sealing, "reveal": revealing})
        return
    output.line(f"{sealing}\n{revealing}")
    output.hint("Say the first line now. Keep the second to yourself until you reveal.", err=True)
    output.hint("Nothing else has a copy of it. The game needs library:secrets.", err=True)
