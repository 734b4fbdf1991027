"""What the tests of the library's mechanics share."""

import pytest

from gitnomic.engine import queries
from tests.support.games import Local
from tests.support.starters import adopt, including


def game_with(*library, rules=None):
    """A fixture: a `turns` game of ann, bob and cy that has just adopted those proposals.

    The game is made once, and each test plays on from it in memory. No rule may fault.
    """
    made = []

    @pytest.fixture
    def fixture(tmp_path_factory, runner):
        if not made:
            table = Local.new(tmp_path_factory.mktemp("library") / "game", runner, rules=rules)
            table.begin()
            adopt(table, including(*library))
            made.extend([table, table.game])
        table, beginning = made
        table.faults.clear()
        table.go_back_to(beginning)
        yield table
        assert table.faults == []

    return fixture


def give(table, player, **goods):
    for good, amount in goods.items():
        table.do("ref", f"/adjust players.{player}.{good} = {amount}")


def has(table, player):
    """Their gold, wood and stone, whether or not they still play."""
    held = table.game.players.get(player, {})
    return tuple(held.get(good, 0) for good in ("gold", "wood", "stone"))


def duties(table, player, title):
    """What the rule of that title asks of them."""
    asked = table.runner.ask(queries.duties, table.game, [player])[player]
    return [one.text for one in asked if table.game.rules[one.rule].title == title]
