"""Votes as people write them, taking them back, and the choices that rules define."""

import pytest

from gitnomic.formats.ballots import read_ballot
from tests.support.games import rule

HOLD = rule("def answer_outcome(p):\n    return adopt() if p.notes.get('go') else None")
FOLLOW = rule(
    """
    def follows(p, player, whom):
        return same_as(whom)

    def cursed(p, player):
        if player != "ann":
            refuse("Only ann can.")
        note(p, "cursed", True)

    choice("follow <whom:player>", follows, "Vote as another does.")
    choice("curse", lambda p, player: "against", on_cast = cursed)
    choice("tide", lambda p, player: shared("tide", "for").get())
    """
)
TEXT = "## Enact Courtesy\n\nSay hello.\n"


@pytest.fixture
def voting(new_game):
    def make(*texts, proposals=1, **options):
        rules = {str(number): text for number, text in enumerate((HOLD, *texts), 1)}
        game = new_game(None, rules=rules, **options)
        for _ in range(proposals):
            game.propose("ann", TEXT)
        return game

    return make


@pytest.mark.parametrize(
    ("text", "numbers", "choice", "reason"),
    [
        ("3 yes", [3], "for", ""),
        ("3 AYE!", [3], "for", ""),
        ("3 +1", [3], "for", ""),
        ("#3 for.", [3], "for", ""),
        ("3 no", [3], "against", ""),
        ("3 nay", [3], "against", ""),
        ("3 -1", [3], "against", ""),
        ("3 −1.", [3], "against", ""),
        ("on proposal 3: present", [3], "abstain", ""),
        ("3 against because it is silly", [3], "against", "it is silly"),
        ("3 for, Because if not — who?", [3], "for", "if not — who?"),
        ("3 4 for", [3, 4], "for", ""),
        ("1, 3 and 5 -1", [1, 3, 5], "against", ""),
        ("3-5 against", [3, 4, 5], "against", ""),
        ("1 3–4 +1", [1, 3, 4], "for", ""),
        ("All for", [1, 2, 3, 4, 5, 6], "for", ""),
        ("-1", [], "against", ""),
    ],
)
def test_a_vote_is_read_as_people_write_it(text, numbers, choice, reason):
    spoken = read_ballot(text)
    assert spoken.among([1, 2, 3, 4, 5, 6]) == numbers
    assert (spoken.choice, spoken.reason) == (choice, reason)


def test_a_doubtful_vote_is_refused(voting):
    game = voting(FOLLOW)
    for words in (
        "1 for if bob agrees",
        "1 for or against",
        "1 for, unless it rains",
        "1 for/against",
        "1 for?",
        "1 yes no",
        "1 not for",
        "1 for if it helps because I am kind",
        "1 1",
        "1 because",
        "2-1 for",
        "1 -1 for",
        "+1 for",
        "1 follow cy or ann",
        "1 follow",
        "1 follow nobody",
        "yes",
        "1 for because " + "x" * 1001,
    ):
        assert game.refused("bob", f"/vote {words}").hint or "nobody" in words
    assert game.game.proposals[1].ballots == {}


def test_a_reason_stays_with_its_vote_and_goes_with_it(voting):
    game = voting()
    game.do("bob", "/vote 1 no because it is silly")
    game.do("cy", "/vote 1 for because why not")
    assert game.json("proposals")[0]["reasons"] == {"bob": "it is silly", "cy": "why not"}
    assert "it is silly" in game.cli("tally", 1).output
    game.propose("ann", TEXT + "\nPlease.\n", revise=1)
    assert game.game.proposals[1].reasons == {"bob": "it is silly"}
    game.do("bob", "/vote 1 for")
    assert game.game.proposals[1].reasons == {}
    game.verify()


def test_a_named_proposal_must_take_the_vote_and_a_span_passes_over_those_that_do_not(voting):
    picky = rule("def guard_vote(p, player, choice):\n    p.number == 2 and refuse('No.')")
    game = voting(picky, proposals=4)
    game.do("ann", "/withdraw 4")

    def voted(name):
        return [n for n, p in game.game.proposals.items() if name in p.ballots]

    for words in ("1 2", "1 4", "2-2", "7-9"):
        game.refused("bob", f"/vote {words} for")
    assert voted("bob") == []
    game.do("bob", "/vote 2-9 against")
    game.do("cy", "/vote all for")
    game.do("ann", "/vote 3 1 abstain")
    assert (voted("ann"), voted("bob"), voted("cy")) == ([1, 3], [3], [1, 3])


def test_a_vote_is_taken_back(voting):
    game = voting(FOLLOW, rule("def on_unvoted(p, player):\n    shared('gone').append(player)"))
    game.refused("bob", "/unvote 1")
    game.refused("ann", "/unvote 1")
    for name, words in (("ann", "against"), ("bob", "follow ann")):
        game.do(name, f"/vote 1 {words}")
        game.do(name, "/unvote 1")
    proposal = game.game.proposals[1]
    assert (proposal.votes, proposal.cast, proposal.yet_to_vote) == (
        {"ann": "for"},
        {},
        ["bob", "cy"],
    )
    assert game["state.gone"] == ["ann", "bob"]
    game.verify()


def test_a_rule_that_makes_votes_final_cannot_be_got_round(voting):
    game = voting(
        rule("def guard_vote(p, player, choice):\n    player in p.votes and refuse('No.')")
    )
    game.do("bob", "/vote 1 for")
    assert game.refused("bob", "/unvote 1").rule == "2"


def test_a_rules_choice_is_a_vote_everywhere_and_comes_to_what_it_does_at_the_count(voting):
    game = voting(FOLLOW)
    game.do("bob", "/vote 1 Follow @cy.")
    [shown] = game.json("proposals")
    assert (shown["votes"], shown["cast"]) == (
        {"ann": "for", "bob": "abstain"},
        {"bob": "follow @cy"},
    )
    assert game.game.proposals[1].yet_to_vote == ["cy"]
    game.do("cy", "/vote 1 tide")
    assert game.game.proposals[1].standing.tally == {"for": 3, "against": 0, "abstain": 0}
    game.do("ref", '/adjust state.tide = "against"')
    assert game.game.proposals[1].standing.tally == {"for": 1, "against": 2, "abstain": 0}
    game.do("cy", "/leave")
    assert game.game.proposals[1].votes == {"ann": "for", "bob": "abstain"}
    assert "/vote N follow @WHOM" in game.cli("do", "--as", "bob", "/help vote").output
    game.verify()


def test_a_chain_may_be_longer_than_hooks_can_nest_and_a_circle_abstains(voting):
    names = ["ann", *(f"p{n}" for n in range(1, 25))]
    game = voting(FOLLOW, players=names)
    for name, whom in reversed(list(zip(names[1:], names, strict=False))):
        game.do(name, f"/vote 1 follow {whom}")
    assert set(game.game.proposals[1].votes.values()) == {"for"}
    game.do("ann", "/vote 1 follow p3")
    assert game.game.proposals[1].standing.tally == {"for": 0, "against": 0, "abstain": 25}
    assert game.faults == []


def test_a_revision_drops_a_rules_choice_even_while_it_comes_to_against(voting):
    game = voting(FOLLOW)
    game.do("bob", "/vote 1 against")
    game.do("cy", "/vote 1 follow bob")
    game.propose("ann", TEXT + "\nPlease.\n", revise=1)
    assert game.game.proposals[1].cast == {"bob": "against"}


def test_a_rule_may_refuse_its_choice_or_act_on_it(voting):
    game = voting(FOLLOW)
    assert game.refused("bob", "/vote 1 curse").rule == "2"
    game.do("ann", "/vote 1 curse")
    proposal = game.game.proposals[1]
    assert (proposal.notes, proposal.votes) == ({"cursed": True}, {"ann": "against"})


def test_a_choice_whose_rule_is_broken_or_silent_comes_to_an_abstention(voting):
    game = voting(FOLLOW)
    game.do("bob", "/vote 1 tide")
    game.do("cy", "/vote 1 follow ann")
    game.do("ref", '/adjust state.tide = "high"')
    assert game.game.proposals[1].ballots == {"bob": "abstain", "cy": "for"}
    assert [fault.rule for fault in game.faults] == ["2"]
    game.do("ref", "/suspend 2")
    assert game.game.proposals[1].ballots == {"bob": "abstain", "cy": "abstain"}


def test_an_emergency_takes_no_choice_of_a_rules(voting):
    game = voting(FOLLOW)
    game.propose("ann", f"---\nemergency: true\n---\n{TEXT}")
    game.refused("bob", "/vote 2 follow ann")
    game.do("bob", "/vote all follow ann")
    game.do("cy", "/vote all yes")
    assert [p.ballots for p in game.game.proposals.values()] == [
        {"bob": "for", "cy": "for"},
        {"cy": "for"},
    ]


@pytest.mark.parametrize("usage", ["yes", "all <x>", "/defer", "3rd"])
def test_a_choice_cannot_take_a_word_that_has_a_meaning(voting, usage):
    code = f'```starlark\nchoice("{usage}", lambda p, player: "for")\n```\n'
    assert voting(proposals=0).submit("ann", f"{TEXT}\n{code}").record.refusal.problems


def test_rule_code_reads_what_was_cast_a_rules_text_and_how_a_proposal_ended(voting):
    reader = rule(
        """
        def look(player):
            shared("seen").set([outcome_of(1), outcome_of(2), outcome_of(3), cast(2)])
            shared("texts").set([text_of("3"), text_of(this_rule()), text_of("9"), sha256("abc")])

        def on_closed(p):
            shared("last").set(cast(p))

        action("/look", look)
        """,
        "Look {{ times }} times.",
        "settings: {times: 2}",
    )
    game = voting(FOLLOW, reader, proposals=2)
    game.do("bob", "/vote all follow cy")
    game.do("ann", "/withdraw 1")
    game.save()
    game.do("ann", "/look")
    assert game["state.seen"] == ["withdrawn", "open", None, {"bob": "follow cy"}]
    assert game["state.last"] == {"bob": "follow cy"}
    digest = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    assert game["state.texts"] == ["Look 2 times.", "Look 2 times.", None, digest]
