from contextlib import ExitStack, nullcontext

import pytest

from gitnomic.referee import courier, sync
from tests.support.fake_beacon import FakeBeacon
from tests.support.hosted import Hosted


@pytest.fixture(autouse=True)
def thrift(monkeypatch, runner, request):
    """Saves each run a new sandbox and its waits for the disk. Those on Gitea start their own."""
    monkeypatch.setenv("GIT_TEST_FSYNC", "0")
    if "server" not in request.fixturenames:
        monkeypatch.setattr(sync, "Runner", lambda: nullcontext(runner))


@pytest.fixture
def one_sandbox(monkeypatch, runner):
    """Saves each courier a new sandbox."""
    monkeypatch.setattr(courier, "Runner", lambda: nullcontext(runner))


@pytest.fixture(scope="session")
def begun(tmp_path_factory):
    with Hosted(tmp_path_factory.mktemp("begun")) as game:
        game.found().start().assert_idle()
        yield game


@pytest.fixture
def game(begun, tmp_path):
    """A hosted game of ann, bob and cy, refereed by host, with nothing proposed yet."""
    with begun.copy(tmp_path / "game") as twin:
        yield twin


@pytest.fixture
def beacon(game):
    with FakeBeacon(lambda: game.hub.now) as fake:
        game.configure({"dice.source": "beacon"} | fake.settings)
        yield fake


@pytest.fixture
def host(tmp_path):
    """Makes a hosted game that is still in the lobby."""
    with ExitStack() as stack:

        def make(*args, branch="main", **options):
            return stack.enter_context(Hosted(tmp_path / "new", branch)).found(*args, **options)

        yield make
