"""A game on a real Gitea server, from `setup` to a merged pull request."""

import base64
import json
import time

import pytest
from msgspec.structs import replace

from gitnomic.forges.gitea import Gitea
from gitnomic.forges.gitea_admin import GiteaAdmin
from gitnomic.forges.snapshot import Watch
from gitnomic.forges.transport import Denied, Flaky
from gitnomic.formats.commands import CommandLine
from gitnomic.model.game import Game
from gitnomic.model.identity import Identity
from gitnomic.play import founding
from gitnomic.play.messages import Message
from gitnomic.play.table import stored_table
from gitnomic.play.verify import verify
from gitnomic.referee.events import Ballot, CommentSeen, PullSeen, Withdrawal
from gitnomic.referee.memory import Memory
from gitnomic.referee.observe.observation import Observation
from gitnomic.referee.plan.agenda import draw_up
from gitnomic.store.store import read_game
from tests.support import gitea
from tests.support.fake_github.world import git
from tests.support.games import gitnomic
from tests.support.hosted import RULES

REPO = "host/game"
PATH = "proposals/idea.md"
# Changing an immutable rule takes everyone's vote, and may be revised.
TEXT = "# Tea\n\n## Add to I-1\n\nTea is served at {}.\n"


@pytest.fixture(scope="module")
def server():
    with gitea.running() as running:
        yield running


def test_a_game_is_set_up_played_and_merged_on_gitea(server, tmp_path, monkeypatch):
    monkeypatch.setenv("GITNOMIC_TOKEN", server.token("host"))
    root = tmp_path / "game"
    assert gitnomic("init", root, "--rehearsal", "test").exit_code == 0
    result = gitnomic("setup", REPO, "--forge", "gitea", "--url", server.url, folder=root)
    assert result.exit_code == 0, result.output
    assert " ?  Workflows: Actions are off, so nothing referees" in result.stdout

    def sync(*options):
        result = gitnomic("sync", *options, folder=root)
        assert result.exit_code == 0, result.output
        return result.stdout

    def pull(number):
        return server.call("host", "GET", f"/repos/{REPO}/pulls/{number}")

    def said(number):
        found = server.call("host", "GET", f"/repos/{REPO}/issues/{number}/comments")
        return [c["body"] for c in found if c["body"].startswith("<!-- gitnomic")]

    # The token's owner plays too, and there are more comments than one page holds.
    for name in ("ann", "bob", "host"):
        server.comment(name, REPO, 1, "/join")
        server.comment(name, REPO, 1, "Hello.")
    server.comment("host", REPO, 1, "/start order=ann,bob,host")
    assert "The game begins" in sync("--url", f"{server.url}/api/v1/")
    assert len(said(1)) == 4

    number = server.open_pull("ann", REPO, PATH, TEXT.format("four"))
    server.review("bob", REPO, number, "APPROVED")
    server.review("bob", REPO, number, "COMMENT")
    sync()
    assert read_game(root).proposals[1].ballots == {"bob": "for"}

    first = pull(number)["head"]["sha"]
    old = server.call("ann", "GET", f"/repos/ann/game/contents/{PATH}?ref=idea")["sha"]
    form = {"content": base64.b64encode(TEXT.format("five").encode()).decode(), "sha": old}
    server.call("ann", "PUT", f"/repos/ann/game/contents/{PATH}", form | {"branch": "idea"})
    pushed = lambda: first not in git(root, "ls-remote", "origin", f"refs/pull/{number}/head")  # noqa: E731
    gitea.eventually(pushed, "follow the push")
    sync()
    assert (read_game(root).proposals[1].revision, read_game(root).proposals[1].ballots) == (1, {})

    server.review("bob", REPO, number, "APPROVED")
    server.comment("host", REPO, number, "/vote for")
    assert "Proposal 1/1 is adopted" in sync()
    assert "Tea is served at five." in git(root, "show", "origin/main:rules/I-1.md")
    gitea.eventually(lambda: pull(number)["merged"], "show the pull request as merged")
    [comment] = said(number)
    assert "**Adopted**" in comment

    second = server.open_pull("bob", REPO, PATH, TEXT.format("six"))
    sync()
    server.review("ann", REPO, second, "REQUEST_CHANGES")
    sync()
    assert (pull(second)["state"], pull(second)["merged"]) == ("closed", False)
    assert sync() == "Nothing new.\n"

    forge, head = Gitea(server.url, REPO, ""), git(root, "rev-parse", "HEAD")
    gitea.eventually(lambda: forge.pushes("main")[-1].after == head, "list the last push")
    *_, earlier, last = forge.pushes("main")
    assert (last.before, earlier.time <= last.time <= forge.past(frozenset()).time) == (
        earlier.after,
        True,
    )
    monkeypatch.setenv("GITNOMIC_TOKEN", "")
    monkeypatch.delenv("GITHUB_TOKEN", raising=False)
    verdict = json.loads(gitnomic("verify", "--forge", "--json", folder=root).stdout)
    assert (verdict["problems"], verdict["unchecked"], verdict["confirmed"]) == ([], [], 11)
    server.comment("bob", REPO, 1, "/act waves")
    assert "bob's `/act waves` on #1" in gitnomic("verify", "--forge", folder=root).stdout
    monkeypatch.setenv("GITNOMIC_TOKEN", server.token("host"))
    assert verify(root).problems == []
    assert gitnomic("doctor", folder=root).exit_code == 0


def test_without_setup_an_adopted_pull_request_is_closed_and_the_host_is_told_why(
    server, tmp_path, monkeypatch
):
    monkeypatch.setenv("GITNOMIC_TOKEN", server.token("host"))
    root, repo = tmp_path / "game", "host/bare"
    assert gitnomic("init", root, "--rehearsal", "test").exit_code == 0
    server.call("host", "POST", "/user/repos", {"name": "bare", "default_branch": "main"})
    origin = f"{server.url}/{repo}.git".replace("://", f"://host:{server.token('host')}@")
    git(root, "remote", "add", "origin", origin)
    git(root, "push", "--quiet", "origin", "main")

    def sync():
        result = gitnomic("sync", "--forge=gitea", "--url", server.url, "--repo", repo, folder=root)
        assert result.exit_code == 0, result.output
        return result.output

    server.call("host", "POST", f"/repos/{repo}/issues", {"title": "Play"})
    for name in ("ann", "bob"):
        server.comment(name, repo, 1, "/join")
    server.comment("host", repo, 1, "/start order=ann,bob")
    gitea.eventually(lambda: not server.call("host", "GET", f"/repos/{repo}")["empty"], "the push")
    number = server.open_pull("ann", repo, PATH, TEXT.format("four"))
    server.review("bob", repo, number, "APPROVED")
    output = sync()
    assert "Proposal 1 is adopted" in output and "tick Manually merged" in output
    assert server.call("host", "GET", f"/repos/{repo}/pulls/{number}")["state"] == "closed"
    assert sync() == "Nothing new.\n"


def test_a_gitea_that_is_slow_to_notice_the_first_push_is_set_up_all_the_same(
    server, tmp_path, monkeypatch
):
    monkeypatch.setenv("GITNOMIC_TOKEN", server.token("host"))
    root, get, lag = tmp_path / "game", GiteaAdmin.get, {"looks": 2}

    def lagging(admin, path):
        if lag["looks"] and path.startswith("/branches/"):
            raise Flaky("the forge answered 500")
        found = get(admin, path)
        if lag["looks"] and found and not path:
            lag["looks"] -= 1
            return found | {"empty": True}
        return found

    monkeypatch.setattr(GiteaAdmin, "get", lagging)
    founding.found(root, founding.Founding(RULES, "Test", "", None), int(time.time()), False)
    result = gitnomic("setup", "host/slow", "--forge", "gitea", "--url", server.url, folder=root)
    assert "ok  Merges" in result.stdout and "ok  Protection" in result.stdout, result.output
    lag["looks"] = 99
    assert "ok  Protection" in gitnomic("doctor", folder=root).stdout


def test_gitea_tells_of_new_issues_and_of_any_change_to_them(server):
    repo = "host/issues"
    server.call("host", "POST", "/user/repos", {"name": "issues", "auto_init": True})
    forge = Gitea(server.url, repo, server.token("host"))
    for name in ("ann", "bob"):
        server.call(name, "POST", f"/repos/{repo}/issues", {"title": "Hello", "body": "Hello"})
    first = forge.observe(Watch())
    gitea.eventually(lambda: forge.observe(Watch()).time > first.time, "the next second")
    server.call("host", "PATCH", f"/repos/{repo}/issues/2", {"body": "/join"})
    found = sorted(
        (c.issue, c.author.login, c.body, c.edited) for c in forge.observe(Watch()).openings
    )
    assert found == [(1, "ann", "Hello", False), (2, "bob", "/join", True)]
    assert forge.observe(Watch(first.time + 1)).openings == ()
    server.call("host", "PATCH", f"/repos/{repo}", {"has_issues": False})
    assert forge.observe(Watch()).openings == ()


def test_a_repository_that_gitea_still_takes_for_empty_has_no_pull_requests(server):
    server.call("host", "POST", "/user/repos", {"name": "empty"})
    assert Gitea(server.url, "host/empty", server.token("host")).observe(Watch()).pulls == {}
    with pytest.raises(Denied):
        Gitea(server.url, "host/missing", server.token("host")).observe(Watch())


def assert_in_order_within_a_second(forge, server, repo, number):
    """Gitea numbers reviews apart from comments, so their own ids would put them first."""
    server.call("ann", "PATCH", f"/repos/{repo}/pulls/{number}", {"state": "open"})
    server.comment("bob", repo, number, "/vote for")
    server.review("bob", repo, number, "REQUEST_CHANGES")
    server.comment("bob", repo, number, "/vote abstain")
    snapshot = forge.observe(Watch())
    pull = snapshot.pulls[number]

    def at_once(items):
        return tuple(replace(item, time=snapshot.time) for item in items)

    pull = replace(pull, reviews=at_once(pull.reviews[-1:]), closings=at_once(pull.closings))
    snapshot = replace(snapshot, pulls={number: pull}, comments=at_once(snapshot.comments))
    events = draw_up(Observation(snapshot, {}), Memory(), Game()).events
    assert list(map(type, events)) == [Withdrawal, CommentSeen, Ballot, CommentSeen, PullSeen]


def test_gitea_tells_of_dismissed_reviews_force_pushes_closings_and_deleted_forks(server, tmp_path):
    repo = "host/other"
    server.call("host", "POST", "/user/repos", {"name": "other", "auto_init": True})
    forge = Gitea(server.url, repo, server.token("host"))
    number = server.open_pull("ann", repo, PATH, "One\n")
    events = ["APPROVED", "REQUEST_CHANGES"] * 3
    last = [server.review("bob", repo, number, event) for event in events][-1]
    server.review("cy", repo, number, "COMMENT")
    path = f"/repos/{repo}/pulls/{number}"
    server.call("host", "POST", f"{path}/reviews/{last['id']}/dismissals", {"message": "No."})

    def seen():
        return forge.observe(Watch(0, frozenset({number}))).pulls[number]

    before = seen()
    assert [(aside.author.login, aside.body) for aside in before.asides] == [("cy", "As I see it.")]
    assert [review.choice for review in before.reviews] == ["for", "against"] * 3
    fork = f"{server.url}/ann/other.git".replace("://", f"://ann:{server.token('ann')}@")
    git(tmp_path, "clone", "--quiet", "--branch=idea", fork, ".")
    git(tmp_path, "commit", "--quiet", "--amend", "-m", "Reworded")
    git(tmp_path, "push", "--quiet", "--force")
    [push] = gitea.eventually(lambda: seen().force_pushes, "report the force-push")
    assert (push.before, push.after) == (before.head, git(tmp_path, "rev-parse", "HEAD"))
    server.call("ann", "PATCH", path, {"state": "closed"})
    assert ([closing.actor.login for closing in seen().closings], seen().orphaned) == (
        ["ann"],
        False,
    )
    assert_in_order_within_a_second(forge, server, repo, number)
    server.call("ann", "DELETE", "/repos/ann/other")
    assert (seen().orphaned, seen().head) == (True, push.after)


@pytest.mark.sweep
def test_a_proposal_from_a_browser_gets_a_pull_request_on_gitea(server, tmp_path, monkeypatch):
    monkeypatch.setenv("GITNOMIC_TOKEN", server.token("host"))
    root, repo = tmp_path / "game", "host/mirrors"
    founding.found(root, founding.Founding(RULES, "Test", "", None), int(time.time()), False)
    result = gitnomic("setup", repo, "--forge", "gitea", "--url", server.url, folder=root)
    assert "ok  Merges" in result.stdout, result.output

    def sync():
        result = gitnomic("sync", folder=root)
        assert result.exit_code == 0, result.output
        return result.stdout

    def browser(name, text, attachment=""):
        with stored_table(root, lambda: int(time.time())) as table:
            lines = (CommandLine(text, 1, attachment),)
            [outcome] = table.say(Message(Identity(name), lines, f"web:{table.game.seq:016x}"))
        assert not outcome.record.refusal

    def pulls():
        return server.call("host", "GET", f"/repos/{repo}/pulls?state=all&sort=oldest")

    def await_head(number, branch):
        def is_level():
            listed = git(root, "ls-remote", "origin", branch, f"refs/pull/{number}/head").split()
            return listed[0] == listed[2]

        gitea.eventually(is_level, "follow the push")

    for name in ("ann", "bob", "host"):
        server.comment(name, repo, 1, "/join")
    server.comment("host", repo, 1, "/start")
    sync()
    tea = "# Tea\n\n## Enact Tea\n\nThere is tea at four.\n"
    browser("ann", "/propose", tea.replace("Tea", "@bob fixes #1", 1))
    sync()
    [pull] = pulls()
    assert (pull["user"]["login"], pull["head"]["ref"]) == ("host", "gitnomic/proposal-1")
    forge = Gitea(server.url, repo, server.token("host"))
    assert forge.open_pull("gitnomic/proposal-1", "main", "Again", "") is None

    server.review("bob", repo, 2, "APPROVED")
    browser("ann", "/propose 1", tea.replace("four", "five"))
    sync()
    assert read_game(root).proposals[1].ballots == {}
    await_head(2, "gitnomic/proposal-1")
    server.review("bob", repo, 2, "APPROVED")
    sync()
    assert read_game(root).proposals[1].ballots == {"bob": "for"}
    browser("host", "/vote 1 for")
    sync()
    assert "tea at five" in git(root, "show", "origin/main:rules/4.md")

    browser("bob", "/propose", tea.replace("Tea", "Cake"))
    sync()
    server.review("ann", repo, 3, "APPROVED")
    server.comment("host", repo, 3, "/vote for")
    sync()
    gitea.eventually(lambda: pulls()[1]["merged"], "show the pull request as merged")
    sync()
    assert [(p["title"], p["state"]) for p in pulls()] == [
        ("Proposal 1/1: Tea", "closed"),
        ("Proposal 2: Cake", "closed"),
    ]
    assert "gitnomic/" not in git(root, "ls-remote", "--heads", "origin")
    assert server.call("host", "GET", f"/repos/{repo}/issues/1")["state"] == "open"
    assert (sync(), read_game(root).last_number) == ("Nothing new.\n", 2)
    verdict = json.loads(gitnomic("verify", "--forge", "--json", folder=root).stdout)
    assert (verdict["problems"], verdict["confirmed"]) == ([], 7)
