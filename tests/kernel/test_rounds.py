"""Ending a round by rule code, and `/again` after the end of the game."""

import pytest

from gitnomic.store import shipped
from gitnomic.views import tables
from tests.support.games import rule

LASTING = rule(
    """
    fame = stat("fame")

    def win(player):
        fame.add(player, 1)
        shared("last_" + "winner").set(player)
        end_round([player], "Richest.", "Mines")
        repeal_book("passing")
        clear_state()
        replace_term("player", "miner")

    def on_round_begun(number):
        shared("begun").append([number, round_number(), len(rules("passing"))])

    action("/win", win)
    action("/twice", lambda player: [end_round(), end_round()])
    """,
    "Players win fame, and a player's `player` has luck.",
    "title: Player fame",
)
PASSING = rule(
    """
    def on_join(player):
        stat("gold").add(player, 3)
        shared("vault").add(1)
        set_timer("tick", now() + days(1))

    def on_tick():
        repeal_book("passing")
    """,
    "Everyone has gold.",
)


@pytest.fixture
def game(new_game):
    adopting = rule("def answer_outcome(p):\n    return adopt()")
    return new_game(None, rules={"1": adopting, "2": LASTING, "passing/1": PASSING})


def test_rule_code_ends_a_round_and_puts_the_next_in_order(game):
    game.do("ref", "/adjust players.bob.luck = 2")
    game.do("ref", "/adjust players.bob.sheep = 2")
    game.propose("ann", "## Enact Courtesy\n\nSay hello.\n")
    assert game.json("status")["round"] == 1
    game.do("ann", "/win")
    status = game.json("status")
    assert (status["round"], status["phase"], status["winners"]) == (2, "playing", [])
    assert status["state"] == {"last_winner": "ann", "begun": [[2, 2, 0]]}
    assert game.game.players == {"ann": {"fame": 1}, "bob": {"luck": 2}, "cy": {}}
    assert (game.game.roster["cy"].held, game.game.timers) == ((), {})
    lasting = game.rule("2")
    assert lasting.text == "Miners win fame, and a miner's `player` has luck."
    assert (lasting.title, lasting.lagging) == ("Miner fame", False)
    assert game.propose("bob", "## Enact Thanks\n\nSay thanks.\n") == 2
    assert game.faults == []
    game.verify()


def test_one_move_ends_one_round(game):
    game.refused("ann", "/twice")
    assert game["round"] == 1


def test_a_repealed_rules_numbers_leave_the_standings_until_someone_uses_them(game):
    assert tables.standings(game.game).columns == ("Player", "gold")
    game.do("ref", "/wait 1d")
    assert (game.rule("passing/1"), game["players.ann.gold"]) == (None, 3)
    assert tables.standings(game.game).columns == ("Player",)
    game.do("ref", "/adjust players.ann.gold += 1")
    assert tables.standings(game.game).columns == ("Player", "gold")
    game.verify()


@pytest.mark.parametrize("starter", shipped.starters())
@pytest.mark.sweep
def test_again_sets_each_starter_up_as_the_start_did(new_game, starter):
    ending = rule('action("/stop", lambda player: end_game([player]))')
    game = new_game(starter, rules={"extra/1": ending})
    fresh = game.game
    game.refused("ref", "/again")
    game.do("ref", "/adjust players.ann.sheep = 2")
    game.do("ref", "/wait 1d")
    game.do("ann", "/stop")
    game.refused("ann", "/again")
    game.refused("ref", "/again please")
    game.do("ref", "/again")
    now = game.game
    assert (now.phase, now.round, now.winners, now.rules) == ("playing", 2, (), fresh.rules)
    assert (now.state.keys(), now.timers.keys()) == (fresh.state.keys(), fresh.timers.keys())
    assert {n: s.keys() for n, s in now.players.items() if s} == {
        name: stats.keys() for name, stats in fresh.players.items()
    }
    assert game.faults == []
    game.verify()


def test_a_rule_hands_back_what_it_holds_as_it_is_repealed_and_cannot_refuse_to_go(bare):
    giving = rule("def on_repealed():\n    stat('gold').add('bob', 2)")
    refusing = rule("def on_repealed():\n    refuse('repealed')")
    sweeping = rule("def on_repealed():\n    repeal_book('main')")
    game = bare(giving, refusing, sweeping)
    game.propose("ann", "## Repeal 4\n\n## Repeal 3\n")
    assert (game.game.rules, game["players.bob.gold"]) == ({}, 2)


def test_state_kept_by_hand_goes_with_the_rule_that_named_it(new_game):
    lasting = rule(prose="It is time to count `players.*.hats`.")
    passing = rule(prose="Players spend time, luck and hats.")
    game = new_game(None, rules={"1": LASTING, "2": lasting, "passing/1": passing})
    for name in ("time", "hats", "count"):
        game.do("ref", f"/adjust players.bob.{name} = 2")
    game.do("ann", "/win")
    assert game.game.players["bob"] == {"hats": 2, "count": 2}
