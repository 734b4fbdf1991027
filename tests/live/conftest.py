import itertools
from contextlib import ExitStack

import pytest

from tests.support.games import Local
from tests.support.live import RULES, Host


@pytest.fixture(scope="session")
def shared_host(tmp_path_factory, runner):
    """A game that anyone may join, for the tests that need no server of their own."""
    folder = tmp_path_factory.mktemp("live") / "game"
    game = Local.new(folder, runner, None, RULES, seed=None)
    game.configure({"joining": "open"})
    game.begin(["ann", "bob"])
    game.save()
    with Host(folder) as host:
        yield host


@pytest.fixture
def newcomer(shared_host, _numbers=itertools.count()):  # noqa: B008
    """Seats a player, whose allowance of requests no other test has used."""

    def make():
        script = shared_host.script(name := f"player{next(_numbers)}")
        script.name = name
        script.do("/join")
        return script

    return make


@pytest.fixture
def hosting(new_game):
    """Hosts a new game with a real clock, unless it is given a seed."""
    with ExitStack() as stack:

        def make(starter=None, rules=RULES, seed=None, public="", **options):
            game = new_game(starter, rules=rules, seed=seed, **options)
            game.save()
            return stack.enter_context(Host(game.root, public=public))

        yield make
