"""`library:endorse`."""

import json
from collections import Counter

import pytest
from msgspec.structs import replace

from gitnomic.model import effects
from tests.support.starters import STARTERS, begun

KITES = "## Enact Kites\n\nKites fly.\n"
FIVE = ("ann", "bob", "cy", "dee", "eve")


def votes(table):
    return table.game.proposals[table.game.last_number].votes


@pytest.fixture
def table(new_game):
    """Ann has made proposal 2."""
    table = begun(new_game, "open", "endorse", players=FIVE)
    table.propose("ann", KITES)
    yield table
    assert not table.faults


@pytest.mark.parametrize("starter", STARTERS)
def test_endorsements_adopt_a_proposal_in_any_starter(new_game, starter):
    table = begun(new_game, starter, "endorse")
    author = table["state.turn"] or "ann"
    first, second = (name for name in ("ann", "bob", "cy") if name != author)
    # In `turns`, everyone votes only on an immutable rule.
    text = KITES.replace("Enact", "Enact immutable") if starter == "turns" else KITES
    number = table.propose(author, text)
    records = [*table.do(first, f"/vote {number} endorse @{second}").records]
    records += table.do(second, f"/vote {number} endorse {author.upper()}").records
    records += table.do("ref", "/wait 10d").records
    (closed,) = [proposal for record in records for proposal in record.closed]
    assert (closed.status, list(closed.votes.values())) == ("adopted", ["for"] * 3)
    assert not table.faults


def test_an_endorsement_follows_a_chain_and_a_change_of_mind(table):
    called = table.do("bob", "/vote 2 endorse @cy").record.effects
    assert [e.to for e in called if isinstance(e, effects.Said) and e.to] == [("cy",)]
    table.do("cy", "/vote 2 endorse @dee")
    seen = [votes(table)["bob"]]
    for command in ("/vote 2 against", "/vote 2 for", "/unvote 2", "/vote 2 for", "/leave"):
        table.do("dee", command)
        seen.append(votes(table)["bob"])
    assert seen == ["abstain", "against", "for", "abstain", "for", "abstain"]


def test_a_circle_and_whoever_endorses_into_it_abstain(table):
    for name, other in [("bob", "cy"), ("cy", "bob"), ("dee", "cy"), ("eve", "eve")]:
        table.do(name, f"/vote 2 endorse @{other}")
    assert votes(table) == {"ann": "for"} | dict.fromkeys(FIVE[1:], "abstain")


def test_an_endorsement_lapses_at_a_revision_even_if_it_came_to_against(table):
    table.do("bob", "/vote 2 against")
    table.do("cy", "/vote 2 endorse @bob")
    table.refused("dee", "/vote 2 endorse @zed")
    table.propose("ann", KITES + "High.", revise=2)
    assert votes(table) == {"ann": "for", "bob": "against"}


@pytest.mark.sweep
def test_it_resolves_each_vote_and_outcome_as_agora_did(new_game, samples):
    decisions = json.loads((samples / "votes/agora-endorsements.json").read_text())["decisions"]
    ballots = [ballot for decision in decisions for ballot in decision["ballots"]]
    endorsed = [cast.split()[1] for _, cast, *_ in ballots if cast.startswith("endorse")]
    names = sorted({*endorsed, *(ballot[0] for ballot in ballots)})
    table = begun(new_game, "open", "endorse", players=["author", *names])
    start = table.game
    choices = {"FOR": "for", "AGAINST": "against", "PRESENT": "abstain"}
    statuses = {"ADOPTED": "adopted", "REJECTED": "rejected", "FAILED QUORUM": "no-quorum"}
    outcomes = Counter()
    for decision in decisions:
        strengths = {name: {"strength": strength} for name, _, strength, _ in decision["ballots"]}
        table.go_back_to(replace(start, state={"quorum": decision["quorum"]}, players=strengths))
        number = table.propose(
            "author", f'---\nindex: "{decision["adoption_index"]}"\n---\n{KITES}'
        )
        # Its author leaves, and so adds no vote of their own.
        table.do("author", "/leave")
        for name, cast, _, _ in decision["ballots"]:
            table.do(name, f"/vote {number} {cast}")
        (closed,) = [p for record in table.do("ref", "/wait 3d").records for p in record.closed]
        published, tally = decision["published"], closed.standing.tally
        assert closed.votes == {name: choices[vote] for name, _, _, vote in decision["ballots"]}
        assert (tally["for"], tally["against"], closed.status) == (
            published["strength_for"],
            published["strength_against"],
            statuses[published["outcome"]],
        )
        outcomes[closed.status] += 1
    assert outcomes == {"adopted": 184, "rejected": 84}
    assert not table.faults
