"""A server's threads start the sandbox, which must get nothing of the server's."""

import os
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from gitnomic import api
from gitnomic.play.runner import Runner
from gitnomic.sandbox.forking import forking
from tests.support.games import rule

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


def inherited(indexer, game):
    """Runs in the child."""
    files = [str(path.resolve()) for path in Path("/proc/self/fd").iterdir()]
    environments = (Path("/proc/self/environ").read_text(), str(dict(os.environ)))
    return files, environments, hasattr(sys, "kept_by_the_server")


@pytest.fixture
def look(monkeypatch, tmp_path):
    """Starts a child while a socket, a key's file and a token are at hand."""
    monkeypatch.setenv("GITNOMIC_TOKEN", "example-token")
    monkeypatch.setattr(sys, "kept_by_the_server", "example-key", raising=False)
    with socket.create_server(("127.0.0.1", 0)) as server, (tmp_path / "example.key").open("w"):
        server.set_inheritable(True)

        def start():
            with Runner() as runner:
                return runner.ask(inherited, None)

        yield start


def test_a_child_started_by_a_thread_has_no_socket_token_or_key(look):
    with ThreadPoolExecutor(2) as pool:
        found = list(pool.map(lambda _: look(), range(2)))
    for files, environments, has_memory in found:
        assert [file for file in files if "socket:" in file or "example.key" in file] == []
        assert ("example-token" in "".join(environments), has_memory) == (False, False)


def test_a_one_off_command_forks_and_still_drops_its_files_and_environment(look):
    with forking():
        files, environments, has_memory = look()
    assert [file for file in files if "socket:" in file or "example.key" in file] == []
    assert (environments[1], has_memory) == ("{}", True)


def test_threads_share_a_game_and_a_killed_hook_stops_none_of_them(new_game):
    greedy = "def hog(player):\n    return [0] * 1000000000\n\naction('/hog', hog, 'Take it all.')"
    local = new_game(rules={"M-8": rule(greedy)})
    local.save()
    texts = [f"/act counts {n}" for n in range(4)] + ["/hog"] + ["/act counts on"] * 3
    with api.open_game(local.root) as game, ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda text: game.do("ann", text), texts))
    assert [result.ok for result in results] == [text != "/hog" for text in texts]
    assert local.rule("M-8").suspended
    local.verify()
