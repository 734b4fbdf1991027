"""What `check` finds, in a proposal or in the game."""

from collections.abc import Iterator

from msgspec.structs import replace

from gitnomic.engine import queries
from gitnomic.engine.outline import Trial
from gitnomic.model.config import Config
from gitnomic.model.game import Game
from gitnomic.model.problem import Problem, errors
from gitnomic.play import moves
from gitnomic.play.runner import Engine
from gitnomic.play.trial import examples_of, trial
from gitnomic.play.trying.admission import objections
from gitnomic.views import examples, failures


def of_proposal(
    engine: Engine, game: Game, config: Config, read: moves.Read, author: str, now: int
) -> tuple[Trial, list[Problem]]:
    """The trial run, and every problem. Raises Invalid if the proposal cannot be read."""
    draft = moves.complete(read, engine, game)
    result = engine.ask(trial, game, draft, author)
    problems = [*read[1], *result.problems]
    if errors(problems):
        return result, problems
    now = game.time if config.dice.source == "rehearsal" else now
    if author or game.phase == "playing":
        problems += engine.ask(objections, game, draft, author, now)
    problems += map(failures.in_trial, result.faults)
    return result, problems + [examples.problem(p) for p in result.examples if p.failure]


def of_game(engine: Engine, game: Game) -> Iterator[Problem]:
    """Warnings of rules that load and yet do not work."""
    for rule in game.rules.values():
        yield from failures.warnings(game, rule)
    for fault in engine.ask(queries.faults_in_showing, game, frozenset(game.rules)):
        yield replace(fault.problem, warning=True)
    played, is_whole = engine.ask(examples_of, game)
    yield from (examples.problem(p, today=True) for p in played if p.failure)
    if not is_whole:
        yield Problem("the examples take too long to play them all", "rules", 1, warning=True)
