"""`show`."""

import click

from gitnomic.cli import context, output
from gitnomic.engine import queries
from gitnomic.model.display import TablePanel, View
from gitnomic.model.problem import Invalid, Problem, suggest
from gitnomic.play.runner import Runner
from gitnomic.views import duties, tables


@click.command()
@context.json_option
@click.argument("name", required=False, metavar="[VIEW | PLAYER]")
def show(as_json: bool, name: str | None) -> None:
    """Draw the views that the rules define: all of them, one, or a player's."""
    game = context.game()
    seat = game.seat(name or "")
    with Runner() as runner:
        views = runner.ask(queries.views, game)
        declared = runner.ask(queries.duties, game, [seat.name] if seat else [])
    covered = {path for view in views for path in view.covers}
    rest = tables.uncovered(game.state, "state", covered)
    if seat:
        views = [view for view in views if view.player == seat.name]
        rest = tables.uncovered(game.players.get(seat.name, {}), "players.*", covered)
    elif name:
        titles = {view.title for view in views}
        views = [view for view in views if name.casefold() in view.title.casefold()]
        if not views:
            hint = suggest(
                name, [*titles, *game.roster], f"There are: {', '.join(sorted(titles))}."
            )
            raise Invalid(Problem(f"there is no view or player called {name}", hint=hint))
    else:
        views = [view for view in views if not view.player]
    if rest.rows and (seat or not name):
        views.append(View("Other state", "", (rest,)))
    if seat and (owed := duties.of_player(game, seat.name, declared[seat.name])):
        rows = tuple((duty.text, " or ".join(duty.commands)) for duty in owed)
        views.append(View("To do", "", (TablePanel(("What", "How"), rows),)))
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
