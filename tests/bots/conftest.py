from contextlib import ExitStack

import pytest

from tests.support.chat.party import SERVICES, Party, connect, service
from tests.support.games import Local, git, rule
from tests.support.live import RULES

EXTRAS = {
    "5": rule(
        """
        coins = stat("coins")

        def tip(giver, player):
            announce("%s has %d coins." % (player, coins.add(player, 1)))

        def recite(player, lines):
            for start in range(0, lines, 100):
                say("\\n".join(["line %d of the *poem*" % n for n in range(start, start + 100)]))

        def ask_all(player, question):
            open_poll(question, ["tea", "strong coffee"], now() + days(1))

        def shelve(p, voter):
            return "against"

        pattern("@<name:player>++", tip, "tip", "Give a coin.")
        action("/recite <lines:count>", recite, "Say a poem.")
        action("/ask <question:text>", ask_all, "Open a poll.")
        choice("shelve", shelve, "Put it off.")
        """,
        "Players may tip, recite and ask.",
        "title: Extras",
    )
}


def _open_game(folder, runner, chat, players=("ann", "bob")):
    """Its first players sit at the terminal, and anyone may join."""
    game = Local.new(folder, runner, None, RULES | EXTRAS, seed=None)
    game.configure({"joining": "open"})
    git(folder, "commit", "--quiet", "--all", "-m", "Let anyone join")
    # The command line has the real clock, as the server and the services do.
    for name, command in (*((player, "/join") for player in players), ("ref", "/start")):
        assert game.cli("do", "--as", name, command).exit_code == 0
    connect(folder, chat)
    return game


@pytest.fixture(params=SERVICES)
def chat(request):
    with service(request.param) as started:
        yield started


@pytest.fixture(scope="session", params=SERVICES)
def _shared(request, tmp_path_factory, runner):
    with service(request.param) as chat:
        game = _open_game(tmp_path_factory.mktemp("chat") / "game", runner, chat)
        with Party(chat, game.root) as party:
            party.await_topic(1)
            yield party


@pytest.fixture
def party(_shared):
    """For the tests that need no server of their own. Each seats its own players."""
    _shared.settle()
    yield _shared
    assert _shared.chat.violations == []


@pytest.fixture
def own_party(chat, tmp_path, runner):
    with ExitStack() as stack:

        def make(*options, players=("ann", "bob"), **more):
            game = _open_game(tmp_path / "game", runner, chat, players)
            party = stack.enter_context(Party(chat, game.root, *options, **more))
            party.await_topic(1)
            return party

        yield make
