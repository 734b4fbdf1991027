"""`do`, `propose`, `vote` and `play`."""

import sys
from pathlib import Path

import click

from gitnomic.cli import context, output, record_output
from gitnomic.formats.text import decode
from gitnomic.formats.transcript import Expect, Remark, Say
from gitnomic.model import effects, limits
from gitnomic.model.fold import fold
from gitnomic.model.game import Game
from gitnomic.model.identity import Identity
from gitnomic.model.inputs import Propose
from gitnomic.play import moves, transcripts
from gitnomic.play.messages import Message
from gitnomic.play.table import Outcome, stored_table
from gitnomic.play.trial import trial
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
            if isinstance(effect, effects.Opened | effects.Voted):
                opened = isinstance(effect, effects.Opened)
                stirred.add(effect.proposal.number if opened else effect.number)  # type: ignore[union-attr]
    for number in sorted(stirred & game.proposals.keys()):
        record_output.standing(game.proposals[number])
    if any(outcome.record.refusal for outcome in outcomes):
        sys.exit(1)


def _say(name: str, text: str, as_json: bool) -> None:
    with stored_table(context.root(), context.now) as table, output.progress("Records") as reached:
        before = table.game
        table.on_record = lambda record: reached(record.seq - before.seq)
        outcomes = table.say(Message(Identity(name), text))
    report(before, outcomes, as_json)


@click.command(context_settings={"ignore_unknown_options": True})
@context.actor_option
@context.json_option
@click.argument("words", nargs=-1, required=True, metavar='"/VERB ARGS"')
def do(name: str, as_json: bool, words: tuple[str, ...]) -> None:
    """Give a game command, as in a comment. `-` reads it from standard input."""
    # Whatever the encoding, this is enough for the table to see that a text is too long.
    piped, most = words == ("-",), 4 * (limits.COMMENT_LENGTH + 2)
    _say(name, decode(sys.stdin.buffer.read(most), "-") if piped else " ".join(words), as_json)


@click.command()
@context.actor_option
@context.json_option
@click.argument("number", type=int)
@click.argument("choice", metavar="for|against|abstain")
def vote(name: str, as_json: bool, number: int, choice: str) -> None:
    """Vote on a proposal."""
    _say(name, f"/vote {number} {' '.join(choice.split())}", as_json)


@click.command()
@context.actor_option
@context.json_option
@click.option("--branch", help="Propose what this git branch changes.")
@click.option("--revise", type=int, metavar="N", help="Replace your open proposal N.")
@click.option("--with-needs", is_flag=True, help="Bundle what it needs from the library.")
@click.argument(
    "source", required=False, metavar="[FILE | library:NAME]", shell_complete=context.complete_file
)
def propose(
    name: str,
    as_json: bool,
    branch: str | None,
    revise: int | None,
    with_needs: bool,
    source: str | None,
) -> None:
    """Submit a proposal: a file, a branch, or one from the library."""
    if (source is None) == (branch is None):
        raise click.UsageError("Give a FILE, library:NAME or --branch BRANCH, and only one.")
    root = context.root()
    with stored_table(root, context.now) as table:
        before = table.game
        if source is not None:
            read = moves.draft_from(source, context.beside(source), before, with_needs)
        else:
            read = moves.draft_from_branch(root, branch or "")
        draft = moves.complete(read, table.engine, before)
        caught = table.catch_up(table.time)
        game = table.game
        outcome = table.submit(Identity(name), Propose(draft, revise))
        result = None
        if not outcome.record.refusal:
            result = table.engine.ask(trial, game, draft, name, revise)
    if result and not as_json:
        record_output.changes(changes.of_proposal(game, draft, result))
    output.problems([*read[1], *(result.problems if result else ())])
    report(before, [Outcome(outcome.record, caught + outcome.records)], as_json)


@click.command()
@click.option("--quiet", "-q", is_flag=True, help="Print only what goes wrong.")
@context.json_option
@click.argument("transcript", shell_complete=context.complete_file)
def play(transcript: str, quiet: bool, as_json: bool) -> None:
    """Run a transcript: one `NAME: /command` a line."""
    path = context.beside(transcript) / transcript
    commands, expectations = tell_transcript(context.root(), path, transcript, quiet or as_json)
    if as_json:
        output.json({"commands": commands, "expectations": expectations})
    elif not quiet:
        output.line(f"\nPlayed {commands} commands; {expectations} expectations hold.", fg="green")


def tell_transcript(root: Path, path: Path, name: str, quiet: bool = False) -> tuple[int, int]:
    """Plays a transcript and tells it as it goes. Returns its commands and expectations."""
    commands = expectations = 0
    with stored_table(root, context.now) as table, output.progress("Lines") as reached:
        for entry, outcome in transcripts.play_file(table, path, name):
            commands += isinstance(entry, Say)
            expectations += isinstance(entry, Expect)
            records = outcome.records if outcome else []
            if quiet:
                reached(entry.line)
                output.problems(fault.problem for record in records for fault in record.faults)
            elif isinstance(entry, Remark) and entry.text:
                output.line(f"# {entry.text}", fg="cyan")
            elif isinstance(entry, Say):
                output.line(f"{entry.name}: {entry.text}", bold=True)
                for record in records:
                    if record.refusal:
                        output.line(f"Refused, as expected: {record.refusal}")
                    else:
                        record_output.record(record)
    return commands, expectations
