"""From `setup` to an adopted rule on the site, with a real Gitea starting every job."""

import pytest

from gitnomic.store import log
from gitnomic.store.store import read_game
from tests.support import gitea
from tests.support.games import git, gitnomic
from tests.support.gitea_runner import Runner
from tests.support.hosted import idea

REPO = "host/game"


@pytest.fixture
def server(act):
    with gitea.running(actions=True) as running:
        yield running


def test_a_game_that_was_set_up_is_played_by_its_workflows(
    act, server, template, tmp_path, monkeypatch
):
    def latest(name, branch="trunk"):
        git(tmp_path, "clone", "--quiet", "--branch", branch, f"{server.url}/{REPO}", name)
        return tmp_path / name

    def set_up():
        result = gitnomic("setup", REPO, "--forge", "gitea", "--url", server.url, folder=template)
        marks = [line[:3] for line in result.stdout.partition("\n\n")[0].splitlines()]
        assert (result.exit_code, set(marks)) == (0, {"ok "}), result.output

    def drain():
        jobs = runner.drain()
        assert all(job.succeeded for job in jobs), "\n".join(job.log for job in jobs)
        return {(job.workflow, job.event) for job in jobs}

    def said(number):
        found = server.call("host", "GET", f"/repos/{REPO}/issues/{number}/comments")
        return [c for c in found if c["body"].startswith("<!-- gitnomic")]

    runner = Runner(server, act)
    monkeypatch.setenv("GITNOMIC_TOKEN", server.token("host"))
    set_up()
    for name in ("ann", "bob", "cy"):
        server.comment(name, REPO, 1, "/join")
    server.comment("host", REPO, 1, "/start")
    assert {("referee.yml", "issue_comment"), ("publish.yml", "push")} <= drain()

    # From here on the referee has an account of its own, with the least that the manual asks for.
    scopes = ("write:repository", "write:issue", "read:user")
    monkeypatch.setenv("GITNOMIC_REFEREE_TOKEN", server.token("referee", scopes))
    server.call("host", "PUT", f"/repos/{REPO}/collaborators/referee", {"permission": "write"})
    set_up()

    [(path, text)] = idea().items()
    pull = server.open_pull(read_game(latest("begun")).state["turn"], REPO, path, text)
    assert ("referee.yml", "pull_request_target") in drain()
    [comment] = said(pull)
    assert comment["user"]["login"] == "referee"
    assert "follow it with `/tally` on #1" in comment["body"]

    [judge] = read_game(latest("proposed")).proposals[1].voters
    server.review(judge, REPO, pull, "APPROVED")
    # Gitea gives this one's run no secrets, and it must not fail for that.
    server.comment("host", REPO, pull, "Good luck.")
    assert ("referee.yml", "issue_comment") in drain()
    server.comment(judge, REPO, 1, "/tally")
    drain()

    assert server.call("host", "GET", f"/repos/{REPO}/pulls/{pull}")["merged"]
    site = latest("site", "pages")
    assert "Players say thank you." in (site / "rules/index.html").read_text()
    assert f'href="{server.url}/{REPO}/issues/1"' in (site / "index.html").read_text()
    fresh = latest("fresh")
    assert [r.dice.seed.source for r, _ in log.history(fresh) if r.dice] == ["beacon"] * 2
    result = gitnomic("verify", folder=fresh)
    assert (result.exit_code, "Verified 7 records" in result.stdout) == (0, True), result.output

    server.call(
        "host", "POST", f"/repos/{REPO}/actions/workflows/referee.yml/dispatches", {"ref": "trunk"}
    )
    drain()
    up = f"refs/gitnomic/marks/site-up/{read_game(fresh).seq}"
    assert up in git(fresh, "ls-remote", "origin")
