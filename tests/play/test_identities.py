"""One seat, several identities."""

import pytest

from gitnomic.model.identity import FORGE, Identity

IN_SLACK = Identity("Annie", "slack", "U1")
NAMESAKE = Identity("ann", "discord", "77")


@pytest.fixture
def game(new_game):
    game = new_game("open")
    game.configure({"joining": "open"})
    yield game
    game.verify()


def plays_as(game, sender):
    record = game.attempt(sender, "/act waves").record
    return None if record.refusal else record.input.actor


@pytest.mark.parametrize("order", [1, -1])
def test_an_identity_is_added_only_when_both_ask(game, order):
    first, second = [("ann", "/link slack U1"), (IN_SLACK, "/link ann")][::order]
    game.do(*first)
    game.do(Identity("Annie", "slack", "U2"), "/link ann")
    assert plays_as(game, IN_SLACK) is None
    game.do(*second)
    assert plays_as(game, IN_SLACK) == "ann"
    assert plays_as(game, Identity("Annie", "slack", "U2")) is None
    game.do("ann", "/unlink")
    game.do(IN_SLACK, "/link ann")
    assert plays_as(game, IN_SLACK) is None


def test_a_name_alone_claims_no_seat_but_one_made_on_the_command_line_by_its_account(game):
    assert plays_as(game, NAMESAKE) is None
    assert "/join as" in game.refused(NAMESAKE, "/join").hint
    game.do(NAMESAKE, "/join as dee")
    assert plays_as(game, NAMESAKE) == "dee"
    assert plays_as(game, Identity("dee", FORGE, "5")) is None
    assert plays_as(game, Identity("ann", FORGE, "6")) == "ann"
    assert plays_as(game, Identity("ann", FORGE, "7")) is None


def test_one_person_has_one_vote_and_one_seat(game):
    game.do("ann", "/link slack U1")
    game.do(IN_SLACK, "/link ann")
    number = game.propose("bob", "## Enact Tea\n\nThere is tea.")
    game.do("ann", f"/vote {number} for")
    game.do(IN_SLACK, f"/vote {number} against")
    assert game.game.proposals[number].ballots == {"ann": "against"}
    game.do("bob", "/link slack U1")
    for text in ("/link bob", "/join", "/join as dee"):
        game.refused(IN_SLACK, text)


def test_only_the_referee_attaches_an_identity_and_everyone_is_told(game):
    game.refused("bob", "/attach ann slack U1")
    record = game.do("ref", "/attach ann slack U1").record
    assert any(getattr(e, "tone", "") == "news" and "U1" in e.text for e in record.effects)
    assert plays_as(game, IN_SLACK) == "ann"
