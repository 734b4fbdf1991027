"""Reading the forge while browsers go on playing."""

import pytest

from gitnomic.formats.commands import CommandLine
from gitnomic.referee import courier
from gitnomic.referee.perform import command_issue
from gitnomic.referee.serving import patience
from gitnomic.store.files import read_config
from tests.support.fake_chat import FakeDiscord
from tests.support.fake_github.server import is_write
from tests.support.hosted import DAY, HALL, idea
from tests.support.serving import Served


@pytest.fixture
def server(game, runner, one_sandbox):
    served = Served(game, runner)
    served.courier.take_over()
    return served


@pytest.fixture
def pull(server, game):
    number = game.hub.open_pull("ann", idea())
    server.read()
    return number


def proposing(title, command="/propose"):
    return (CommandLine(command, 1, idea(title)["proposals/idea.md"]),)


def test_reviews_and_browser_votes_make_one_tally_and_the_network_holds_up_no_move(
    server, game, pull, monkeypatch
):
    server.move("bob", "/vote 1 against")
    game.hub.review("cy", pull)
    locked, run_git = [], patience.run_git
    game.hub.intercept = lambda request, perform: locked.append(server.is_locked) or perform()
    monkeypatch.setattr(
        patience, "run_git", lambda *args: locked.append(server.is_locked) or run_git(*args)
    )
    server.read()
    assert locked and not any(locked)
    assert (game.proposal().status, game.state(pull)) == ("adopted", "MERGED")
    assert game.hub.dispatches[-1] == ("publish.yml", server.head)
    server.assert_sound()


@pytest.mark.sweep
def test_a_reading_ends_although_a_browser_moves_during_every_request(server, game):
    asking = game.say("ann", "/act bows")

    def move(request, perform):
        reply = perform()
        server.move("bob", "/act fidgets")
        return reply

    game.hub.intercept = move
    reading = server.read()
    game.hub.intercept = None
    assert reading.time >= asking.created and game.reply(asking)
    server.read()
    actors = [record.input.actor for record in game.records[4:]]
    assert actors.count("ann") == 1 and actors[0] == "bob"
    server.assert_sound()


@pytest.mark.sweep
def test_a_reading_that_runs_out_of_time_does_not_claim_what_it_left(server, game, monkeypatch):
    comments = [game.say(name, "/act bows") for name in ("ann", "bob", "cy")]
    with monkeypatch.context() as patch:
        patch.setattr(courier, "_STINT", 0)
        patch.setattr(courier, "_READING", 0)
        reading = server.read()
    assert reading.warnings and reading.time < comments[1].created
    assert server.read().time >= comments[-1].created
    assert [record.input.actor for record in game.records[4:]] == ["ann", "bob", "cy"]
    server.assert_sound()


@pytest.mark.sweep
def test_an_idle_reading_commits_and_writes_nothing(server, game, pull):
    server.move("bob", "/act bows")
    server.read()
    before, asked = server.head, len(game.hub.requests)
    game.wait(600)
    assert server.read().time == game.hub.now
    assert server.head == before == game.hub.main()
    assert not any(map(is_write, game.hub.requests[asked:]))


@pytest.mark.sweep
def test_a_deadline_passes_after_the_votes_that_came_before_it(server, game, pull):
    game.hub.review("bob", pull)
    game.wait(3 * DAY)
    deadline = game.proposal().revised + 3 * DAY
    assert server.read().time >= deadline
    assert game.proposal().status == "adopted"


@pytest.mark.parametrize("by_comment", [False, True])
def test_an_older_vote_on_the_forge_does_not_replace_a_newer_one(server, game, pull, by_comment):
    if by_comment:
        game.say("bob", "/vote for", on=pull)
    else:
        game.hub.review("bob", pull)
    server.move("bob", "/vote 1 against")
    server.read()
    before = server.head
    server.read()
    assert (game.proposal().votes, server.head) == ({"ann": "for", "bob": "against"}, before)
    server.assert_sound()
    game.hub.review("bob", pull)
    server.read()
    assert game.proposal().votes["bob"] == "for"


@pytest.mark.sweep
def test_a_vote_on_the_forge_does_not_count_for_a_later_revision_from_a_browser(server, game):
    server.move("ann", proposing("Tea"))
    voting = game.say("bob", "/vote 1 for")
    game.say("cy", "/vote 1 against")
    server.move("ann", proposing("Cake", "/propose 1"))
    server.read()
    assert game.proposal().votes == {"ann": "for", "cy": "against"} and game.reply(voting)
    server.assert_sound()


@pytest.mark.sweep
def test_the_pull_request_of_a_proposal_decided_in_browsers_is_closed(server, game, pull):
    for name in ("bob", "cy"):
        server.move(name, "/vote 1 against")
    server.read()
    assert game.state(pull) == "CLOSED"
    server.assert_sound()


@pytest.mark.sweep
def test_chat_hears_once_of_what_browsers_did(server, game):
    with FakeDiscord() as discord:
        game.environ["GITNOMIC_DISCORD_WEBHOOK"] = discord.webhook
        server.move("ann", proposing("Tea"))
        server.read()
        server.move("bob", proposing("Cake"))
        server.read()
        server.read()
        told = [message["content"] for message in discord.messages]
    assert [sum(title in text for text in told) for title in ("Tea", "Cake")] == [1, 1]


@pytest.mark.sweep
def test_commands_move_to_a_new_issue_on_top_of_a_later_move(server, game, monkeypatch):
    def is_crowded(forge, issue):
        server.move("bob", "/act fidgets")
        return issue == HALL

    monkeypatch.setattr(command_issue, "is_crowded", is_crowded)
    game.say("ann", "/act bows")
    server.read()
    assert read_config(game.root).forge.issue > HALL
    assert game.records[-1].input.actor == "bob"
    server.assert_sound()
