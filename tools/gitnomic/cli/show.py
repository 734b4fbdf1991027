"""`show`."""

import click

from gitnomic.cli import context, output
from gitnomic.model.problem import Problem
from gitnomic.play.runner import Runner
from gitnomic.play.showing import views_named


@click.command()
@context.json_option
@click.argument("name", required=False, metavar="[VIEW | PLAYER]")
def show(as_json: bool, name: str | None) -> None:
    """Draw the views that the rules define: all of them, one, or a player's."""
    game = context.game()
    with Runner() as runner:
        views = views_named(runner, game, name or "")
    if as_json:
        output.json(views)
        return
    if not views:
        output.line("There is nothing to show yet.")
    for view in views:
        output.heading(f"{view.title} of {view.player}" if view.player else view.title)
        if view.error:
            output.problems([Problem(f"this view fails: {view.error}")])
        for panel in view.panels:
            output.panel(panel)
