"""`status`. It parses no rule and starts no sandbox, and so imports neither."""

from itertools import groupby

import click

from gitnomic.cli import context, output
from gitnomic.model import clock, values
from gitnomic.model.display import TablePanel
from gitnomic.model.game import Game
from gitnomic.store.files import read_config
from gitnomic.store.store import read_game
from gitnomic.views import duties, failures, json_output, narration, tables

_LONGEST_VALUE = 100


@click.command()
@context.json_option
def status(as_json: bool) -> None:
    """Show the game now."""
    root = context.root()
    config, game = read_config(root), read_game(root)
    time = json_output.as_of(game, config, context.now())
    if as_json:
        output.json(json_output.status(game, time))
        return
    phase = {"lobby": "in the lobby", "playing": "in play", "ended": "over"}[game.phase]
    if game.round > 1:
        phase += f", round {game.round}" + (f" ({game.round_title})" if game.round_title else "")
    output.line(f"{config.title}: {phase}, as of {clock.readable(time)}", bold=True)
    if game.phase == "ended":
        output.line(f"Won by {' and '.join(game.winners) or 'nobody'}.", fg="green")
    if (standings := tables.standings(game)).rows:
        output.line()
        output.table(standings)
    _state(game)
    _business(game)
    referee = config.referee or game.referee or "NAME"
    output.line()
    if game.phase == "lobby":
        output.hint("Players join:       gitnomic do --as NAME /join")
        output.hint(f"The referee starts: gitnomic do --as {referee} /start")
    elif game.phase == "playing":
        output.hint("Commands: gitnomic do --as NAME /help    The rules' own views: gitnomic show")
    else:
        output.hint(f"The referee begins a new round: gitnomic do --as {referee} /again")


def _state(game: Game) -> None:
    rows = [
        (name, text if len(text) <= _LONGEST_VALUE else f"{values.size(value):,} bytes; see `show`")
        for name, value in game.state.items()
        if (text := tables.cell(value))
    ]
    if rows:
        output.line()
        output.table(TablePanel(("State", "Value"), tuple(rows)))


def _business(game: Game) -> None:
    rows = tuple(
        (p.label, p.title, p.author, narration.count(p), p.yet_to_vote)
        for p in game.proposals.values()
    )
    if rows:
        output.line()
        output.table(TablePanel(("Proposal", "Title", "Author", "Votes", "Yet to vote"), rows))
    polls = tuple((p.number, p.question, p.yet_to_answer) for p in game.polls.values())
    if polls:
        output.line()
        output.table(TablePanel(("Poll", "Question", "Yet to answer"), polls))
    if owed := duties.of_referee(game):
        output.heading("For the referee")
    for duty in owed:
        is_task = duty.kind == "task"
        output.line(f"Task until {duty.commands[0]}: {duty.text}" if is_task else duty.text)
        warnings = failures.warnings(game, game.rules[duty.rule]) if duty.rule else []
        for hint, alike in groupby(warnings, lambda found: found.hint):
            output.hint("\n".join([*(f"{p.file}:{p.line}: {p.message}" for p in alike), hint]))
