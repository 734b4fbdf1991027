"""What the table decides for every front end."""

import pytest

from gitnomic.model.config import Config
from gitnomic.model.game import Game
from gitnomic.model.identity import FORGE, Identity
from gitnomic.play.messages import Message
from gitnomic.play.reading import valid_rules
from gitnomic.play.table import Table
from gitnomic.store.store import read_game
from tests.support.games import NOW, rule

ANN = Identity("ann")
HELPING = rule(
    """
    def helped(player, name):
        stat("helped").add(name, 1)

    pattern("VERB <name:player>", helped, "helped", "Help someone.")
    """
)


@pytest.mark.parametrize("verb", ["help", "tally", "wait", "start", "propose"])
def test_a_pattern_that_begins_like_a_command_is_stored(new_game, verb):
    game = new_game(rules={"M-8": HELPING.replace("VERB", verb)})
    assert game.cli("do", "--as", "ann", f"{verb} @bob").exit_code == 0
    assert read_game(game.root).players["bob"]["helped"] == 1


def test_a_game_is_played_in_memory_alone(new_game, runner):
    rules = valid_rules(new_game(start=None).root)
    table = Table(Game(), runner, Config(), now=lambda: NOW, rules=rules)
    for name, text in [("ann", "/join"), ("bob", "/join\n\nLet us begin.\n\n/start")]:
        table.say(Message(Identity(name), text))
    assert (table.game.phase, table.referee, len(table.unsaved)) == ("playing", "bob", 3)


def test_a_message_is_played_once_even_after_a_restart(new_game):
    game = new_game()
    message = Message(ANN, "/act bows\n/vote 9 for\n/act waves", origin="chat:1")
    first = [outcome.record for outcome in game.table.say(message)]
    assert [bool(record.refusal) for record in first] == [False, True, False]
    for _ in range(2):
        again = game.table.say(message)
        assert [(o.record, o.repeated) for o in again] == [(record, True) for record in first]
        assert (game.table.requests(message), game.game.seq) == ([], first[-1].seq)
        game.save()
    [other] = game.table.say(Message(ANN, "/act bows", origin="chat:10"))
    assert (other.repeated, game.game.seq) == (False, first[-1].seq + 1)
    game.verify()


@pytest.mark.parametrize(
    ("text", "origin", "logged"),
    [("/vote 9 for", "", 0), ("/vote 9 for", "x", 1), ("/tally", "x", 0), ("/act bows", "", 1)],
)
def test_what_is_logged(new_game, text, origin, logged):
    game = new_game()
    seq = game.game.seq
    game.table.say(Message(ANN, text, origin))
    assert game.game.seq - seq == logged


def test_talk_and_strangers_leave_no_trace_where_they_are_overheard(new_game):
    game, eve = new_game(), Identity("eve", "slack", "U9")
    for sender, text in [(ANN, "Good morning."), (eve, "/act bows"), (eve, "/link nobody")]:
        assert game.table.say(Message(sender, text, text, overheard=True)) == []
    [asked] = game.table.say(Message(eve, "/act bows\n/join\n/act waves", "z", overheard=True))
    assert (asked.record.input.move.text, game["waiting"]) == ("/join", ["eve"])


def test_past_the_limit_no_command_of_a_message_is_run(new_game):
    game = new_game()
    assert len(game.table.say(Message(ANN, "/act bows\n" * 20))) == 20
    seq = game.game.seq
    [refused] = game.table.say(Message(ANN, "/act bows\n" * 21))
    assert ("at most 20" in refused.record.refusal.reason, game.game.seq) == (True, seq)


def test_the_referees_name_stays_with_the_account_that_first_used_it(new_game):
    game = new_game()
    game.do(Identity("ref", FORGE, "1"), "/remove cy")
    for text in ("/remove bob", "/join", "/adjust players.ann.points = 9"):
        game.refused(Identity("ref", FORGE, "2"), text)
        game.refused(Identity("ref", "slack", "U2"), text)
    game.do(Identity("renamed", FORGE, "1"), "/admit cy")
    assert game.game.playing() == ["ann", "bob", "cy"]


@pytest.mark.parametrize("parts", [("slack", ""), ("", "U1"), ("irc", "U1")])
def test_half_an_identity_is_not_taken_for_the_command_line(parts):
    with pytest.raises(ValueError, match="provider"):
        Identity("ann", *parts)
