"""`do` and `vote`, and telling what came of a move."""

import re
import sys
from collections.abc import Iterator

import click

from gitnomic.cli import context, output, record_output
from gitnomic.formats.text import decode, one_line
from gitnomic.model import effects, limits
from gitnomic.model.fold import fold
from gitnomic.model.game import Game
from gitnomic.model.identity import Identity
from gitnomic.model.inputs import Propose
from gitnomic.model.problem import Problem
from gitnomic.play import recounting
from gitnomic.play.messages import Message
from gitnomic.play.table import Outcome, Table, stored_table
from gitnomic.views import changes

_MOST_TOLD = 60


def report(before: Game, outcomes: list[Outcome], as_json: bool) -> None:
    """Tells what happened once it is committed, and ends with status 1 if anything was refused."""
    records = [record for outcome in outcomes for record in outcome.records]
    if as_json:
        output.json(records)
    game, stirred = before, set()
    for place, record in enumerate([] if as_json else records):
        if len(records) - place <= _MOST_TOLD or record.closed or record.faults:
            record_output.record(record, game)
        elif place == 0:
            output.hint(f"The game catches up through {len(records):,} records; here are the last.")
        game = fold(game, record)
        for effect in record.effects:
            if isinstance(effect, effects.Opened):
                stirred.add(effect.proposal.number)
            elif isinstance(effect, effects.Voted):
                stirred.add(effect.number)
    for sentence in [] if as_json else recounting.recount(game, [o.record for o in outcomes]):
        output.line(sentence)
    for number in sorted(stirred & game.proposals.keys()):
        record_output.standing(game.proposals[number])
    if any(outcome.record.refusal for outcome in outcomes):
        sys.exit(1)


def _say(name: str, text: str, as_json: bool) -> None:
    with stored_table(context.root(), context.now) as table, output.progress("Records") as reached:
        before = table.game
        table.on_record = lambda record: reached(record.seq - before.seq)
        outcomes = table.say(Message(Identity(name), text))
        tried = [] if as_json else list(_trials(table, before, outcomes))
    for found, warnings in tried:
        record_output.changes(found)
        output.problems(warnings)
    output.problems(warning for outcome in outcomes for warning in outcome.warnings)
    report(before, outcomes, as_json)


def _trials(
    table: Table, game: Game, outcomes: list[Outcome]
) -> Iterator[tuple[changes.Changes, tuple[Problem, ...]]]:
    """What each proposal that was just made would change, as `propose` shows it."""
    records = [record for outcome in outcomes for record in outcome.records]
    if any(isinstance(record.input.move, Propose) for record in records):
        # A vote should not wait for this to be imported.
        from gitnomic.play.trial import trial

        for record in records:
            move = record.input.move
            if isinstance(move, Propose) and not record.refusal:
                result = table.engine.ask(trial, game, move.draft, record.input.actor, move.revises)
                yield changes.of_proposal(game, move.draft, result), result.problems
            game = fold(game, record)


@click.command(context_settings={"ignore_unknown_options": True})
@context.actor_option
@context.json_option
@click.argument("words", nargs=-1, required=True, metavar='"/VERB ARGS"')
def do(name: str, as_json: bool, words: tuple[str, ...]) -> None:
    """Give a game command, as in a comment. `-` reads it from standard input."""
    # Whatever the encoding, this is enough for the table to see that a text is too long.
    piped, most = words == ("-",), 4 * (limits.COMMENT_LENGTH + 2)
    _say(name, decode(sys.stdin.buffer.read(most), "-") if piped else " ".join(words), as_json)


@click.command(context_settings={"ignore_unknown_options": True})
@context.actor_option
@context.json_option
@click.argument("number", metavar="N...")
@click.argument("choice", nargs=-1, required=True, metavar="for|against|abstain [because ...]")
def vote(name: str, as_json: bool, number: str, choice: tuple[str, ...]) -> None:
    """Vote on a proposal, on several, or on `all`, in any words that /vote takes."""
    # Unknown options are let through for the sake of `-1`.
    if option := next((word for word in (number, *choice) if re.match("--[a-z]", word)), ""):
        raise click.NoSuchOption(option)
    if not re.match(r"\W?\d|all\b", number.strip(), re.IGNORECASE):
        raise click.BadParameter(f"{number!r} is not a proposal's number.", param_hint="N")
    _say(name, one_line(" ".join(["/vote", number, *choice])), as_json)
