"""`polls`."""

import click

from gitnomic.cli import context, output
from gitnomic.model import clock
from gitnomic.model.display import TablePanel
from gitnomic.model.poll import Poll
from gitnomic.model.problem import Invalid, Problem
from gitnomic.store import log
from gitnomic.views import json_output, tables


@click.command()
@context.json_option
@click.option("--open", "only_open", is_flag=True, help="Leave out the closed ones.")
@click.argument("number", type=int, required=False, metavar="[N]")
def polls(as_json: bool, only_open: bool, number: int | None) -> None:
    """List the polls by number, or show how one of them stands."""
    game = context.game()
    closed = [] if only_open else log.closed_polls(context.root(), game.seq)
    every = sorted([*closed, *game.polls.values()], key=lambda poll: poll.number)
    found = [poll for poll in every if number in (None, poll.number)]
    if number is not None and not found:
        raise Invalid(Problem(f"there is no poll {number}", hint="`gitnomic polls` lists them."))
    if as_json:
        output.json([json_output.poll(poll) for poll in found])
    elif number is not None:
        _poll(found[0])
    elif found:
        rows = tuple((p.number, p.question, p.status, ", ".join(p.winners)) for p in found)
        output.table(TablePanel(("Poll", "Question", "Status", "Result"), rows))
    else:
        output.line("There are none.")
        output.hint("A rule opens a poll. For one that does, see: gitnomic library polls")


def _poll(poll: Poll) -> None:
    output.line(f"Poll {poll.number}: {poll.question}", bold=True)
    output.line(f"Options: {', '.join(poll.options)}")
    for table in (tables.poll_tally(poll), tables.answers(poll)):
        if table.rows:
            output.line()
            output.table(table)
    output.line()
    if poll.status == "closed":
        result = ", ".join(poll.winners) or "no option wins"
        output.line(f"Result: {result}. {poll.reason}".strip(), bold=True)
    else:
        output.line(f"It closes {clock.readable(poll.deadline)}. {poll.help}".strip())
        output.hint(f"Answer: gitnomic do --as NAME {poll.command('OPTION')}")
