"""Choosing among the views that the rules define."""

from gitnomic.engine import queries
from gitnomic.model.display import TablePanel, View
from gitnomic.model.game import Game
from gitnomic.model.problem import Invalid, Problem, suggest
from gitnomic.play.runner import Engine
from gitnomic.views import duties, tables


def views_named(engine: Engine, game: Game, name: str = "") -> list[View]:
    """A player's, those with `name` in their title, or with no name the game's own."""
    seat = game.seat(name)
    views = engine.ask(queries.views, game)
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
    if seat and (owed := duties_of(engine, game, seat.name)):
        rows = tuple((duty.text, " or ".join(duty.commands)) for duty in owed)
        views.append(View("To do", "", (TablePanel(("What", "How"), rows),)))
    return views


def duties_of(engine: Engine, game: Game, name: str) -> list[duties.Duty]:
    return duties.of_player(game, name, engine.ask(queries.duties, game, [name])[name])
