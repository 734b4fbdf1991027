"""A proposal that is made in a comment, where the referee may open no pull request for it."""

import pytest

from gitnomic.formats.proposalfile import read_draft
from gitnomic.model.inputs import Command, Propose, Refused
from tests.support.fake_beacon import FakeBeacon
from tests.support.fake_github import pushes
from tests.support.forgery import replayed, reseal, with_input, with_move
from tests.support.games import gitnomic
from tests.support.hosted import DAY, HALL

TEA = "# Tea\n\n## Enact Tea\n\nThere is tea at four.\n"


def block(text, command="/propose"):
    return f"{command}\n```\n{text}```\n"


@pytest.fixture(scope="module")
def proposed(begun, tmp_path_factory):
    with begun.copy(tmp_path_factory.mktemp("proposed") / "game") as game:
        game.made = game.say("ann", block(TEA))
        game.invalid = game.say("bob", block("# Oops\n\n## Repeal 99\n"))
        game.wait(100)
        game.sync()
        yield game


@pytest.fixture
def open_game(proposed, tmp_path):
    with proposed.copy(tmp_path / "twin") as twin:
        yield twin


def test_voters_are_called_see_it_and_vote_anywhere_and_the_result_is_announced(
    proposed, open_game
):
    game, reply = open_game, proposed.reply(proposed.made)
    for words in ("@bob", "@cy", "<ins>There is tea at four.</ins>", "Trial run", "`/vote 1 for`"):
        assert words in reply
    assert "`proposal.md:3`" in game.reply(proposed.invalid)
    game.hub.open_issue("cy", "Talk")
    game.say("bob", "/vote 1 for", on=2)
    game.say("cy", "/vote 1 against")
    game.sync()
    assert game.proposal().status == "adopted" and "tea at four" in game.on_main("rules/4.md")
    assert "adopted" in game.said(HALL)[-1]
    # Neither was answered again.
    assert game.reply(proposed.made) == reply and game.reply(proposed.invalid)
    game.assert_sound()
    assert game.audited().unchecked == []


@pytest.mark.sweep
def test_it_is_revised_withdrawn_and_decided_at_its_deadline(open_game):
    game = open_game
    game.say("bob", "/vote 1 for")
    revision = game.say("ann", block(TEA.replace("four", "five"), "/propose 1"))
    game.say("bob", "/propose library:board --with-needs")
    game.say("bob", "/withdraw 2")
    stranger = game.say("eve", block(TEA))
    pull = game.propose("cy")
    misplaced = game.say("cy", block(TEA, "/propose 3"))
    game.sync()
    assert "@bob" in game.reply(revision) and "at five" in game.reply(revision)
    assert (game.proposal().ballots, game.proposal(2).status) == ({}, "withdrawn")
    assert f"pull request {pull}" in game.reply(misplaced) and game.proposal(3).revision == 0
    assert not any(f"reply-{stranger.id} " in body for body in game.said(HALL))
    game.wait(4 * DAY)
    game.sync()
    assert "Proposal 1/1 is adopted" in game.said(HALL)[-1]
    game.assert_sound()


@pytest.mark.sweep
def test_a_whole_ruleset_waits_for_the_beacon_that_draws_its_decider(host):
    game = host("turns").start(command="/start order=ann,bob,cy turn=ann")
    rules = gitnomic("rules", folder=game.root).stdout
    with FakeBeacon(lambda: game.hub.now) as beacon:
        game.configure({"dice.source": "beacon"} | beacon.settings)
        same = game.say("ann", block(rules))
        early = game.say("bob", block(TEA))
        made = game.say("ann", block(rules.replace("is 10 or more", "is 4 or more")))
        game.sync()
        assert "changes nothing" in game.reply(same) and "turn" in game.reply(early)
        assert "Set M-1 lead = 4" in game.reply(made)
        assert game.records[-1].dice.seed.source == "beacon"
        [decider] = game.proposal().voters
        assert f"@{decider}" in game.reply(made)
        game.say(decider, "/vote 1 for")
        game.sync()
        assert "lead: 4" in game.on_main("rules/M-1.md")
        game.assert_sound()


@pytest.mark.sweep
@pytest.mark.parametrize("secret", ["ghp" + "_" + "a1B2" * 9, "rare" + "0123456789"])
def test_a_secret_in_it_is_kept_out(game, secret):
    pushes.protect(game.hub, f"{pushes.TOKENS}|rare[0-9]{{10}}")
    leak = game.say("ann", block(f"{TEA}{secret}\n"))
    game.say("bob", block(TEA))
    game.sync()
    assert "revoke" in game.reply(leak).casefold() and game.proposal().author == "bob"
    game.assert_sound()
    assert secret[3:].encode() not in game.history()


OTHER = read_draft(TEA.replace("tea at four", "no tea"), "proposal.md", {})[0]
CHEATS = {
    "other changes": (lambda made, bad: [with_move(made, draft=OTHER), bad], "not those of"),
    "turned down": (
        lambda made, bad: [with_input(made, move=Refused("/propose", "It is not valid.")), bad],
        "holds a valid proposal",
    ),
    "run as a command": (
        lambda made, bad: [with_input(made, move=Command("/propose", TEA)), bad],
        "not those of",
    ),
    "made of an invalid one": (
        lambda made, bad: [made, with_input(bad, move=Propose(OTHER))],
        "not those of",
    ),
    "dropped": (lambda made, bad: [bad], "was never logged"),
    "made twice": (lambda made, bad: [made, made, bad], "logged again"),
}


@pytest.mark.sweep
@pytest.mark.parametrize("kind", CHEATS)
def test_the_audit_holds_the_log_to_the_comment(open_game, runner, kind):
    *before, made, bad = open_game.records
    cheat, words = CHEATS[kind]
    reseal(open_game.root, replayed(runner, [*before, *cheat(made, bad)]))
    [problem] = open_game.audited().problems
    assert words in problem.message
