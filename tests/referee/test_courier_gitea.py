"""A live server's courier on a real Gitea server."""

import os

import pytest

from gitnomic.forges.gitea import Gitea
from gitnomic.play.verify import verify
from gitnomic.referee.courier import Courier
from gitnomic.store.store import read_game
from tests.support import gitea
from tests.support.fake_github.world import git
from tests.support.games import gitnomic

REPO = "host/game"
TEXT = "# Tea\n\n## Add to I-1\n\nTea is served at four.\n"


@pytest.fixture(scope="module")
def server():
    with gitea.running() as running:
        yield running


@pytest.mark.sweep
def test_a_review_and_a_vote_at_the_server_adopt_a_pull_request(server, tmp_path, monkeypatch):
    token, root = server.token("host"), tmp_path / "game"
    monkeypatch.setenv("GITNOMIC_TOKEN", token)
    assert gitnomic("init", root, "--rehearsal", "test").exit_code == 0
    assert not gitnomic(
        "setup", REPO, "--forge", "gitea", "--url", server.url, folder=root
    ).exit_code
    courier = Courier(root, Gitea(server.url, REPO, token), token, os.environ)
    try:
        assert courier.take_over()
        for name in ("ann", "bob", "host"):
            server.comment(name, REPO, 1, "/join")
        server.comment("host", REPO, 1, "/start order=ann,bob,host")
        number = server.open_pull("ann", REPO, "proposals/idea.md", TEXT)
        assert gitnomic("sync", folder=root).exit_code == 0 and read_game(root).seq == 0
        courier.read()
        assert gitnomic("do", "--as", "host", "/vote 1 for", folder=root).exit_code == 0
        server.review("bob", REPO, number, "APPROVED")
        courier.read()
        assert courier.hand_back()
    finally:
        courier.close()
    assert "Tea is served at four." in git(root, "show", "origin/main:rules/I-1.md")
    assert verify(root).problems == []
