"""A fault stays in view, and a timer that it lost can be fired again."""

import pytest

from tests.support.games import rule
from tests.support.sites import Site

PAYDAY = """
def on_begin():
    set_timer("payday", now() + days(1), 3)

def on_payday(amount):
    shared("paid", 0).add(amount // 0)
"""
MENDED = f"## Amend 2, code\n\n```starlark{PAYDAY.replace(' // 0', '')}```\n"
LISTENER = "def on_payday(amount):\n    shared('heard', 0).add(1)"


@pytest.fixture
def game(bare):
    table = bare(rule(PAYDAY), rule(LISTENER))
    table.do("ref", "/wait 2d")
    return table


def marks(game):
    return [found["enforcement"] for found in game.json("rules")]


def test_it_is_in_status_check_and_the_site(game):
    [fault] = game["faults"]
    assert (fault["rule"], fault["hook"], fault["line"]) == ("2", "on_payday", 11)
    assert marks(game) == ["enforced", "faulty", "enforced"]
    assert "rules/2.md:11" in game.cli("status").stdout
    assert [(p["line"], p["warning"]) for p in game.json("check")["problems"]] == [(1, 1), (11, 1)]
    site = Site.of(game)
    for address in ("", "rules/2/"):
        assert fault["message"] in site.text(address, ".gn-faults")
        assert site.page(address).select(".gn-badge.gn-faulty")
    assert not site.page("rules/3/").select(".gn-faulty")


def test_it_outlasts_new_words_and_a_new_number_and_follows_its_line(game):
    game.propose("ann", "## Add to 2\n\nMore.\n\n## Renumber 2 as 7")
    [fault] = game["faults"]
    assert "// 0" in game.rule("7").source.split("\n")[fault["line"] - 1]
    assert (fault["file"], game["missed.0.rule"]) == ("rules/7.md", "7")


def test_mended_code_clears_it_and_the_timer_fires_again_for_that_rule_alone(game):
    game.do("ref", "/refire 2")
    assert (len(game["faults"]), len(game["missed"])) == (1, 1)
    game.propose("ann", MENDED)
    assert (game["faults"], game["state.paid"]) == ([], None)
    assert "/refire 2" in game.cli("status").stdout
    game.refused("ann", "/refire 2")
    game.do("ref", "/refire 2")
    assert (game["state.paid"], game["state.heard"], game["missed"]) == (3, 1, [])
    game.refused("ref", "/refire 2")
    game.verify()


def test_the_referee_clears_the_fault_first_and_the_timer_only_then(game):
    game.refused("ann", "/clear 2")
    game.do("ref", "/clear 2")
    assert (game["faults"], len(game["missed"])) == ([], 1)
    game.do("ref", "/clear 2")
    assert (game["missed"], marks(game)) == ([], ["enforced"] * 3)
    game.refused("ref", "/clear 2")
    game.verify()


def test_a_repeal_takes_both_away(game):
    game.propose("ann", "## Repeal 2")
    assert (game.game.failures, game.game.missed) == ({}, {})


def test_a_command_that_fails_is_kept_once_and_a_repeating_timer_is_never_missed(bare):
    repeating = PAYDAY.replace(", 3)", ", 3, every = days(1))")
    game = bare(rule(f"{repeating}action('/go', lambda player: 1 // 0)"))
    for _ in range(2):
        game.refused("ann", "/go")
        game.do("ref", "/wait 1d")
    assert ([fault["hook"] for fault in game["faults"]], game["missed"]) == (
        ["/go", "on_payday"],
        [],
    )
    game.verify()


def test_a_last_fault_of_the_old_code_does_not_mark_the_new(bare):
    code = "def answer_rule_id(change, p, usual):\n    return 1 // 0"
    game = bare(rule(code))
    game.propose("ann", MENDED)
    assert game.faults
    assert game["faults"] == []


def test_a_missed_timer_that_its_rule_cancels_is_gone(bare):
    game = bare(rule(f"{PAYDAY}action('/stop <n:int>', lambda p, n: cancel_timer('payday', n))"))
    game.do("ref", "/wait 2d")
    game.do("ann", "/stop 4")
    assert len(game["missed"]) == 1
    game.do("ann", "/stop 3")
    assert game["missed"] == []


def test_a_new_game_with_the_same_code_keeps_the_fault_and_not_the_timer(bare):
    game = bare(rule(f"{PAYDAY}action('/halt', lambda player: end_game())"))
    for name, text in [("ref", "/wait 2d"), ("ann", "/halt"), ("ref", "/again")]:
        game.do(name, text)
    assert (len(game["faults"]), game["missed"]) == (1, [])
