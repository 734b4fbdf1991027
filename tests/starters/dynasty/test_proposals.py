"""The `dynasty` starter: proposals, the queue and special votes."""

import pytest

from tests.support.games import gitnomic, said

FIVE = ("ann", "bob", "cy", "dee", "eve")
KITES = "## Enact Kites\n\nKites fly.\n"


def typed(name, text=KITES):
    return f"---\ntype: {name}\n---\n{text}"


def vote(table, number, **votes):
    for name, choice in votes.items():
        table.do(name, f"/vote {number} {choice}")


def outcomes(table, wait=None):
    if wait:
        table.do("ref", f"/wait {wait}")
    return table.game.outcomes


@pytest.mark.sweep
def test_init_makes_one_whose_rules_are_all_in_the_core(tmp_path):
    assert gitnomic("init", tmp_path / "game", "--starter", "dynasty").exit_code == 0
    assert [path.name for path in (tmp_path / "game/rules").iterdir()] == ["core"]


def test_the_referee_may_name_the_first_emperor(new_game):
    table = new_game("dynasty", start=None)
    table.refused("ref", "/start emperor=zed")
    table.refused("ref", "/start king=bob")
    table.do("ref", "/start Emperor=@BOB")
    assert table["state.emperor"] == "bob"


def test_the_office_passes_on_when_the_emperor_leaves_but_not_when_they_idle(table):
    table.do("ref", "/wait 6d")
    table.do("cy", "/act waves")
    table.do("ref", "/wait 23h")
    assert table["players.ann.active"]
    table.do("ref", "/wait 1h")
    assert (table["state.emperor"], table.game.playing()) == ("ann", ["cy"])
    table.do("ann", "/leave")
    assert table["state.emperor"] == "cy"
    table.do("cy", "/leave")
    assert table["state.emperor"] is None
    table.do("eve", "/act wakes")
    assert table["state.emperor"] == "eve"


def test_a_player_has_two_proposals_open_besides_calls_for_judgement(table):
    for text in (typed("cfj"), KITES, KITES, typed("cfj")):
        table.propose("bob", text)
    assert table.submit("bob", KITES).record.refusal.rule == "core/3"
    table.propose("bob", KITES + "High.", revise=2)
    table.do("bob", "/withdraw 3")
    table.propose("bob", KITES)


def test_the_queue_moves_on_as_soon_as_the_oldest_is_decided(table):
    for author in ("ann", "bob", "cy", "dee"):
        table.propose(author, KITES)
    vote(table, 2, ann="for", cy="for")
    vote(table, 3, ann="against", bob="against", dee="against")
    assert outcomes(table, "13h") == {}
    vote(table, 1, bob="for", cy="for")
    assert outcomes(table) == {1: "adopted", 2: "adopted", 3: "rejected"}
    assert table["state.queue"] == [4]


def test_new_rules_are_dynastic_unless_they_say_otherwise(table):
    table.vote_through(table.propose("bob", KITES + '## Enact Tea in "core"\n\nTea at four.'))
    table.do("ref", "/wait 12h")
    assert (table.rule("dynastic/1").title, table.rule("core/11").title) == ("Kites", "Tea")


@pytest.mark.parametrize(
    ("votes", "hours", "outcome"),
    [
        ("for for", 12, "adopted"),
        ("for for against against", 12, "adopted"),
        ("for", 48, "adopted"),
        ("for against", 48, "adopted"),
        ("abstain", 48, "adopted"),
        ("", 48, "rejected"),
        ("against", 48, "rejected"),
        ("for against against", 48, "rejected"),
        ("against against against", 0, "rejected"),
    ],
)
def test_when_and_how_the_oldest_is_decided(table, votes, hours, outcome):
    vote(table, table.propose("ann", KITES), **dict(zip(FIVE[1:], votes.split(), strict=False)))
    if hours:
        assert outcomes(table, f"{hours * 60 - 1}m") == {}
        table.do("ref", "/wait 1m")
    assert outcomes(table) == {1: outcome}


def test_a_revision_starts_the_hours_again(table):
    table.propose("ann", KITES)
    table.do("ref", "/wait 11h")
    table.vote_through(table.propose("ann", KITES + "High.", revise=1))
    assert outcomes(table, "11h") == {}
    assert outcomes(table, "1h") == {1: "adopted"}


def test_a_deferential_vote_follows_the_emperor(table):
    vote(table, table.propose("bob", KITES), cy="deferential")
    seen = [table.game.proposals[1].votes["cy"]]
    for choice in ("for", "against", "deferential"):
        vote(table, 1, ann=choice)
        seen.append(table.game.proposals[1].votes["cy"])
    assert seen == ["abstain", "for", "against", "abstain"]
    table.do("ann", "/leave")
    assert table.game.proposals[1].votes["cy"] == "for"


@pytest.mark.parametrize(("name", "blow"), [("ann", "veto"), ("bob", "No, because it is late.")])
def test_nothing_saves_a_defeated_proposal(table, name, blow):
    table.propose("cy", KITES)
    table.propose("bob", KITES)
    table.do(name, f"/vote 2 {blow}")
    table.do(name, "/unvote 2")
    vote(table, 2, **{name: "for"})
    assert "stays defeated" in said(table.submit("bob", KITES + "High.", revise=2))
    table.vote_through(2)
    table.do("ann", "/leave")
    assert outcomes(table, "13h") == {}
    table.do("cy", "/withdraw 1")
    assert outcomes(table)[2] == "rejected"


def test_an_author_who_defers_to_a_vote_against_has_not_given_up(table):
    vote(table, table.propose("bob", KITES), ann="against", bob="deferential")
    assert table.game.proposals[1].votes["bob"] == "against"
    vote(table, 1, cy="for", dee="for", eve="for")
    assert outcomes(table, "12h") == {1: "adopted"}


def test_only_the_emperor_vetoes_and_never_a_call_for_judgement(table):
    table.propose("bob", KITES)
    table.propose("bob", typed("cfj"))
    assert table.refused("cy", "/vote 1 veto").rule == "core/5"
    assert table.refused("ann", "/vote 2 veto").rule == "core/5"
    assert table["open"] == [1, 2]


@pytest.mark.parametrize("name", ["CFJ", "cfj.", "Call for Judgment"])
def test_a_call_for_judgement_skips_the_queue(table, name):
    table.propose("ann", KITES)
    vote(table, table.propose("bob", typed(name)), cy="for", dee="for")
    assert outcomes(table) == {2: "adopted"}


def test_a_call_takes_a_quorum_either_way_or_a_majority_in_the_end(table):
    for _ in range(3):
        table.propose("ann", typed("cfj"))
    vote(table, 1, bob="against", cy="against", dee="against")
    vote(table, 2, bob="against")
    assert outcomes(table, "47h") == {1: "rejected"}
    assert outcomes(table, "1h") == {1: "rejected", 2: "rejected", 3: "adopted"}


def test_an_unknown_type_or_a_change_of_type_is_refused(table):
    table.propose("ann", typed("Standard"))
    table.propose("ann", typed("cfj"))
    for text, revise in [(typed("cjf"), None), (typed("cfj"), 1), (KITES, 2)]:
        assert table.submit("ann", text, revise).record.refusal.rule == "core/6"
