"""A live server whose game also has a forge, or dice from the beacon."""

import time

import pytest

from gitnomic.live import errands
from gitnomic.live.troubles import HEADLINES, Troubles
from gitnomic.model.inputs import Deadline
from gitnomic.store.store import read_game
from tests.support import gitea
from tests.support.chat.party import Party, connect, service, words
from tests.support.fake_beacon import FakeBeacon
from tests.support.fake_github.world import World
from tests.support.games import Local, git, gitnomic, rule
from tests.support.hosted import RULES as FORGE_RULES
from tests.support.hosted import Hosted
from tests.support.live import RULES, Host, eventually
from tests.support.loopback import Reply

IDEA = "# Tea\n\n## Enact Tea\n\nTea is served at four.\n"
QUICKLY = ("--rules", "open", "--set", "3.fewest_days=0")
TOKEN = {"GITNOMIC_TOKEN": "token-host"}
QUICK = rule(
    """
    def answer_deadline(p):
        return p.opened + 12

    def answer_outcome(p):
        if now() < p.deadline:
            return wait("There is time.")
        return adopt() if p.tally["for"] > 1 else reject()
    """,
    "A vote lasts twelve seconds, and two votes adopt.",
)


@pytest.mark.sweep
def test_on_gitea_one_review_and_one_browser_vote_adopt_a_proposal(tmp_path, monkeypatch):
    repo, root = "host/game", tmp_path / "game"
    with gitea.running() as server:
        monkeypatch.setenv("GITNOMIC_TOKEN", server.token("host"))
        assert gitnomic("init", root, *QUICKLY, "--rehearsal", "x").exit_code == 0
        result = gitnomic("setup", repo, "--forge", "gitea", "--url", server.url, folder=root)
        assert result.exit_code == 0, result.output
        git(tmp_path, "clone", git(root, "remote", "get-url", "origin").strip(), "workflow")
        with Host(root, "--every", "2") as host:
            ann, cy = host.guest("ann"), host.guest("cy")
            server.comment("bob", repo, 1, "/join")
            eventually(lambda: "bob" in host.read("status")["players"])
            host.script("host").do("/start")
            ann.propose(IDEA)
            [pull] = eventually(lambda: server.call("bob", "GET", f"/repos/{repo}/pulls"))
            server.review("bob", repo, pull["number"], "APPROVED")
            eventually(lambda: "bob" in host.read("proposals")[0]["votes"])
            result = gitnomic("sync", folder=tmp_path / "workflow")
            assert result.exit_code == 0 and "--hand-back" in result.output
            cy.do("/vote 1 for")
            [decided] = host.read("proposals")
            assert (decided["status"], decided["tally"]["for"]) == ("adopted", 3)
            address = f"/repos/{repo}/pulls/{pull['number']}"
            eventually(lambda: server.call("bob", "GET", address)["state"] == "closed")
            assert host.stop() == 0
            host.assert_sound()
            assert server.token("host") not in host.output
        assert gitnomic("host", "--hand-back", folder=root).exit_code == 0
        server.comment("bob", repo, 1, "/act is back")
        assert "is back" in gitnomic("sync", folder=tmp_path / "workflow").output
        assert gitnomic("verify", "--strict", folder=tmp_path / "workflow").exit_code == 0


@pytest.fixture
def forged(tmp_path, monkeypatch):
    """A game on the stand-in for GitHub, whose clock is the real one."""
    keep = World.now.fset
    real = property(lambda _: int(time.time()), lambda hub, _: keep(hub, int(time.time())))
    monkeypatch.setattr(World, "now", real)
    with Hosted(tmp_path) as game:
        where = {"forge.url": game.hub.url, "forge.repo": game.hub.repo}
        yield game.found(FORGE_RULES | {"rules/1.md": QUICK}, where, seed=None).start()


@pytest.mark.sweep
def test_the_forge_is_read_before_a_deadline_passes(forged):
    forged.propose("ann")
    forged.sync()
    with Host(forged.root, "--every", "3600", env=TOKEN) as host:
        host.script("cy").propose(IDEA)
        # The reading that a move brings on is past, and only the deadline brings another.
        eventually(lambda: sum(bool(issue.head) for issue in forged.hub.issues.values()) == 2)
        forged.say("bob", "/vote 2 for")
        eventually(lambda: not host.read("status")["open"])
        assert [p["status"] for p in host.read("proposals")] == ["rejected", "adopted"]


@pytest.mark.sweep
def test_with_the_forge_down_a_deadline_passes_and_a_late_vote_does_not_count(forged):
    with Host(forged.root, env=TOKEN) as host:
        referee, bob = host.script("host"), host.script("bob")
        forged.hub.intercept = lambda request, perform: Reply(503)
        host.script("ann").propose(IDEA)
        eventually(lambda: time.time() > read_game(host.root).proposals[1].standing.deadline + 1)
        assert bob.attempt("/vote 1 for").status_code == 409
        assert any(isinstance(record.input.move, Deadline) for record in host.records)
        eventually(lambda: HEADLINES["forge"] in referee.get("").text)
        forged.hub.intercept = None
        eventually(lambda: HEADLINES["forge"] not in referee.get("").text)


@pytest.mark.sweep
def test_a_review_and_a_button_are_one_vote_and_the_workflow_takes_the_channel_back(forged):
    with service("discord") as chat:
        connect(forged.root, chat)
        bob, forged.environ = chat.member("Robert"), dict(chat.environ)
        forged.configure({})
        forged.say("bob", f"/link discord {bob.id}")
        chat.say(bob, "!link bob")
        forged.sync()
        with Party(chat, forged.root, "--every", "1", env=TOKEN) as party:
            pull = forged.hub.open_pull("ann", {"proposals/tea.md": IDEA})
            forged.hub.review("bob", pull, "CHANGES_REQUESTED")
            eventually(lambda: "Against: bob" in words(chat.posts))
            party.click(bob, party.card(1), "For")
            assert party.host.read("proposals")[0]["votes"] == {"ann": "for", "bob": "for"}
            party.say(bob, "!act live")
            assert party.host.stop() == 0
        assert gitnomic("host", "--hand-back", folder=forged.root, env=TOKEN).exit_code == 0
        chat.say(bob, "!act by CI")
        forged.sync()
        assert [words(chat.posts).count(f"bob acts: {how}") for how in ("live", "by CI")] == [1, 1]
        assert not forged.audited().problems


def test_a_deadline_waits_for_the_forge_only_so_long(tmp_path, monkeypatch):
    class Courier:
        has_forge = True

    now = [100]
    monkeypatch.setattr(errands.time, "monotonic", lambda: now[0])
    running = errands.Errands(
        tmp_path, Courier(), Troubles(print), 30, print, lambda game, now: now
    )
    assert (running.holds_back(False), running.holds_back(True)) == (False, True)
    now[0] += errands.PATIENCE
    assert [running.holds_back(due) for due in (True, False, True)] == [False, False, True]


@pytest.mark.sweep
def test_the_beacon_rolls_for_a_game_that_has_only_an_origin(tmp_path, runner):
    game = Local.new(tmp_path / "game", runner, None, RULES, seed=None)
    with FakeBeacon(patience=10) as beacon:
        game.configure({"dice.source": "beacon"} | beacon.settings)
        git(game.root, "commit", "-am", "Use the beacon")
        assert gitnomic("host", "--port", 0, folder=game.root).exit_code == 1
        git(tmp_path, "clone", "--bare", game.root, "origin.git")
        git(game.root, "remote", "add", "origin", tmp_path / "origin.git")
        with Host(game.root) as host:
            ann = host.guest("ann")
            host.script("ref").do("/start")
            first = ann.do("/gamble", id="1")
            assert first["records"][0]["dice"]["seed"]["source"] == "beacon"
            assert ann.do("/gamble", id="1") == first
            beacon.down = True
            assert ann.attempt("/gamble", id="2").status_code == 503
            assert gitnomic("do", "--as", "ann", "/act cuts in", folder=game.root).exit_code == 1
            host.kill()
            beacon.down = False
            host.start()
            ann.do("/gamble", id="2")
            assert sum(bool(record.dice) for record in host.records) == 2
            host.assert_sound()
