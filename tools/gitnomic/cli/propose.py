"""`propose`."""

import click

from gitnomic.cli import context, drafts, output, record_output
from gitnomic.cli.playing import report
from gitnomic.model.identity import Identity
from gitnomic.model.inputs import Propose
from gitnomic.play import moves
from gitnomic.play.table import Outcome, stored_table
from gitnomic.play.trial import trial
from gitnomic.views import changes


@click.command()
@context.actor_option
@context.json_option
@click.option("--branch", help="Propose what this git branch changes.")
@click.option("--revise", type=int, metavar="N", help="Replace your open proposal N.")
@drafts.needs_option
@drafts.source_argument
def propose(
    name: str,
    as_json: bool,
    branch: str | None,
    revise: int | None,
    with_needs: bool,
    source: str | None,
) -> None:
    """Submit a proposal: a file, a branch, or one from the library.

    The file may hold the whole ruleset, edited. `-` reads it from standard input.
    """
    if (source is None) == (branch is None):
        raise click.UsageError("Give a FILE, library:NAME or --branch BRANCH, and only one.")
    # Whoever is typing must not keep the game locked meanwhile.
    root, piped = context.root(), drafts.piped_proposal() if source == "-" else None
    with stored_table(root, context.now) as table:
        before = table.game
        if piped is not None:
            read = moves.draft_of_text(piped, before, with_needs, table.recall)
        elif source is not None:
            read = moves.draft_from(
                source, context.beside(source), before, with_needs, table.recall
            )
        else:
            read = moves.draft_from_branch(root, branch or "", before)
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
