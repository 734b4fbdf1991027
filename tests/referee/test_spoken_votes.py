"""The newer ways of voting, against each row of "What a vote is worth" that a comment can meet."""

import pytest

from gitnomic.model.inputs import Command
from tests.support.forgery import place_of, replayed, reseal, with_input
from tests.support.games import rule
from tests.support.hosted import DAY, HALL, RULES, Hosted, changes, idea

OTHER = idea(text="Players say nothing.")
FOLLOW = rule('choice("follow <whom:player>", lambda p, player, whom: same_as(whom))')
# Each comes to a vote for proposal 1, with what is then `cast`.
WAYS = {
    "/vote 1 follow @ann": "follow @ann",
    "/vote all aye": "for",
    "/vote 1 +1 because I like it": "for",
    "/vote 1-2 follow ann.": "follow ann",
}
sweep = pytest.mark.sweep


@pytest.fixture(scope="module")
def following(tmp_path_factory):
    with Hosted(tmp_path_factory.mktemp("following")) as game:
        yield game.found({**RULES, "rules/9.md": FOLLOW}).start(["ann", "bob", "cy", "dee"])


@pytest.fixture
def game(following, tmp_path):
    with following.copy(tmp_path / "game") as twin:
        yield twin


def cast(game, number=1):
    return game.proposal(number).cast


@sweep
@pytest.mark.parametrize("words", WAYS)
def test_it_counts_until_the_changes_are_edited_and_a_rebase_leaves_it(game, words):
    pull = game.propose()
    comment = game.say("bob", words)
    game.say("cy", "/vote nay because it is silly", on=pull)
    game.sync()
    assert cast(game) == {"bob": WAYS[words], "cy": "against"}
    assert game.proposal().standing.tally == {"for": 2, "against": 1, "abstain": 0}
    assert "it is silly" in game.comment(pull)
    game.assert_sound()
    game.hub.edit(comment, "/vote 1 against")
    game.hub.force_push(pull, idea())
    game.sync()
    assert cast(game) == {"bob": WAYS[words], "cy": "against"}
    game.hub.push(pull, OTHER)
    game.sync()
    assert cast(game) == {"cy": "against"}
    game.assert_sound()


@sweep
@pytest.mark.parametrize("words", WAYS)
@pytest.mark.parametrize("back_again", [False, True])
def test_it_is_not_counted_if_some_head_since_the_last_run_held_other_changes(
    game, words, back_again
):
    pull = game.propose()
    game.hub.push(pull, OTHER)
    vote = game.say("bob", words)
    if back_again:
        game.hub.push(pull, idea())
    game.sync()
    assert cast(game) == {}
    assert "Vote again" in game.reply(vote)
    game.assert_sound()


def test_each_proposal_of_several_passes_the_check_by_itself(game):
    pulls = [game.propose(files=idea(title)) for title in ("One", "Two", "Three")]
    game.hub.push(pulls[1], OTHER)
    vote = game.say("bob", "/vote all yes")
    game.say("cy", "/vote 1 2 no")
    game.say("dee", "/vote 1 7 for")
    game.sync()
    assert [cast(game, n) for n in (1, 2, 3)] == [
        {"bob": "for", "cy": "against"},
        {"cy": "against"},
        {"bob": "for"},
    ]
    assert "Vote again" in game.reply(vote)
    game.assert_sound()
    game.assert_idle()


@sweep
def test_a_rules_choice_needs_evidence_even_while_it_comes_to_against(game):
    pull = game.propose()
    game.say("cy", "/vote 1 against")
    game.sync()
    game.hub.push(pull, OTHER)
    game.say("bob", "/vote 1 follow cy")
    game.sync()
    assert cast(game) == {"cy": "against"}


@sweep
@pytest.mark.parametrize("commits", [1, 2])
def test_before_the_first_sight_it_counts_only_on_a_pull_request_of_one_commit(game, commits):
    pull = game.hub.open_pull("ann", idea())
    game.say("bob", "/vote follow ann", on=pull)
    game.say("cy", "/vote -1", on=pull)
    game.say("dee", "/vote all for")
    if commits == 2:
        game.hub.push(pull, OTHER)
    game.sync()
    assert cast(game) == {"cy": "against", **({"bob": "follow ann"} if commits == 1 else {})}
    game.assert_sound()


@pytest.mark.parametrize(
    "when", ["waiting", *(pytest.param(w, marks=sweep) for w in ("counted", "unseen"))]
)
def test_a_vote_that_is_taken_back_is_not_revived(game, when):
    pull = game.hub.open_pull("ann", idea()) if when == "unseen" else game.propose()
    if when == "waiting":
        game.hub.push(pull, OTHER)
    game.hub.review("bob", pull)
    if when == "counted":
        game.sync()
    unvote = game.say("bob", "/unvote", on=pull)
    for _ in range(2):
        game.sync()
        assert cast(game) == {}
    assert when != "waiting" or "Refused" not in game.reply(unvote)
    game.assert_sound()


@sweep
@pytest.mark.parametrize("words", [*WAYS, "/unvote 1"])
def test_it_is_nothing_if_edited_unread_from_a_stranger_or_late(game, words):
    game.propose()
    game.say("bob", "/vote 1 abstain")
    game.sync()
    edited = game.say("bob", "/tally")
    game.hub.edit(edited, words)
    game.say("eve", words)
    game.sync()
    assert (cast(game), "post it again" in game.reply(edited)) == ({"bob": "abstain"}, True)
    game.wait(3 * DAY)
    game.say("bob", words)
    game.sync()
    assert (game.proposal().status, cast(game)) == ("adopted", {"bob": "abstain"})
    game.assert_sound()


@sweep
@pytest.mark.parametrize("words", WAYS)
def test_a_push_after_it_decides_gets_nothing_adopted_that_was_not_voted_on(game, words):
    pull = game.propose()
    for name in ("cy", "dee"):
        game.hub.review(name, pull)
    game.sync()
    game.say("bob", words)
    game.hub.force_push(pull, OTHER)
    game.sync()
    assert "say thank you" in game.on_main("rules/10.md")
    game.assert_sound()


@sweep
@pytest.mark.parametrize("words", WAYS)
def test_it_is_on_the_last_valid_revision_of_one_made_invalid(game, words):
    pull = game.propose()
    game.hub.push(pull, changes("## Repeal 99"))
    game.sync()
    game.say("bob", words)
    game.sync()
    assert (game.proposal().revision, cast(game)) == (0, {"bob": WAYS[words]})


@sweep
def test_a_mistyped_choice_is_refused_at_once_and_leaves_a_waiting_vote_alone(game):
    pull = game.propose()
    game.hub.push(pull, OTHER)
    game.hub.review("bob", pull)
    typo = game.say("bob", "/vote 1 folow ann")
    game.sync()
    assert (cast(game), "Did you mean follow?" in game.reply(typo)) == ({"bob": "for"}, True)
    game.assert_sound()


@sweep
def test_each_part_applies_once_when_one_decides_and_rolls(host):
    lucky = rule("def on_voted(p, player, choice):\n    shared('rolls').append(roll(6))")
    game = host({**RULES, "rules/9.md": lucky}).start(["ann", "bob"])
    for title in ("One", "Two"):
        game.propose(files=idea(title))
    game.say("bob", "/vote all for\n/gamble", on=HALL)
    game.sync()
    moves = [r.input.move.text for r in game.records if isinstance(r.input.move, Command)]
    assert moves[-3:] == ["/vote 1 for", "/vote 2 for", "/gamble"]
    assert [game.proposal(n).status for n in (1, 2)] == ["adopted", "adopted"]
    game.assert_sound()
    game.assert_idle()


@sweep
def test_the_audit_finds_a_part_that_is_dropped_doubled_added_changed_or_unchecked(game, runner):
    for title in ("One", "Two", "Three"):
        game.propose(files=idea(title))
    game.say("bob", "/vote 1-2 follow ann")
    game.wait(100)
    game.say("cy", "/act waves")
    game.sync()
    honest = game.records
    at = place_of(honest, "/vote 1 follow ann")
    first, second = honest[at : at + 2]

    def saying(text):
        return with_input(second, move=Command(text))

    for logged, is_honest in [
        ([first, second], True),
        ([first], False),
        ([first, second, second], False),
        ([first, second, saying("/vote 3 follow ann")], False),
        ([first, saying("/vote 2 follow cy")], False),
        ([saying("/vote 1-2 follow ann")], False),
    ]:
        reseal(game.root, replayed(runner, [*honest[:at], *logged, *honest[at + 2 :]]))
        verdict = game.audited()
        assert verdict.confirmed
        assert (verdict.problems == []) == is_honest, (logged, verdict)


@sweep
def test_a_poll_calls_its_voters_in_the_hall_and_the_referee_begins_again(host):
    asking = rule(
        """
        def on_poll_due(poll):
            close_poll(poll, [pick(poll.options)])
            end_game(list(poll.ballots))

        action("/put <options...>", lambda player, options: open_poll("Who?", options, now() + 600))
        """
    )
    game = host({**RULES, "rules/9.md": asking}).start()
    pull = game.propose()
    opening = game.say("ann", "/put tea @eve")
    game.say("bob", "/answer 1 tea", on=pull)
    game.sync()
    assert "@cy" in game.reply(opening)
    assert "@eve" not in game.reply(opening)
    game.wait(600)
    game.sync()
    assert (game.game.winners, "Poll 1" in game.said(HALL)[-1]) == (("bob",), True)
    game.say("host", "/again")
    game.sync()
    game.propose(files=idea("Tea"))
    assert (game.game.round, list(game.game.proposals)) == (2, [2])
    game.assert_sound()
