import json

import pytest

from gitnomic.engine import outline, queries
from gitnomic.formats.proposalfile import read_draft
from gitnomic.model.identity import FORGE, Identity
from gitnomic.play.trial import trial
from gitnomic.store import shipped
from tests.support.games import rule, said

SIGN = "def on_act(player, text):\n    shared('calls').append(this_rule().ref)"


def test_hooks_run_by_book_then_precedence_then_mutability_then_number(new_game):
    rules = {
        "10": rule(SIGN),
        "9": rule(SIGN, front="books: {high: {title: High, rank: 1}}"),
        "50": rule(SIGN, front="mutable: false"),
        "2": rule(SIGN, front="precedence: -1"),
        "high/7": rule(SIGN),
        "low/1": rule(SIGN),
    }
    game = new_game(None, rules=rules)
    game.do("ann", "/act waves")
    assert game["state.calls"] == ["high/7", "50", "9", "10", "2", "low/1"]


def test_a_proposal_brings_a_new_command_and_new_state(bare):
    game = bare()
    game.refused("bob", "/hug ann")
    game.propose(
        "ann",
        """
        ## Enact Hugs
        ```yaml
        settings: {worth: 2}
        ```
        A hug is worth {{ worth }}.
        ```starlark
        hugs = stat("hugs")
        action("/hug <to:player>", lambda player, to: hugs.add(to, settings.worth), "Hug.")
        ```
        """,
    )
    [effect] = game.do("bob", "/HUG @Ann").record.effects
    assert (game["players.ann.hugs"], effect.by) == (2, game.rule("2").key)
    assert "/hug @TO" in game.cli("do", "--as", "bob", "/help").stdout


def test_a_player_without_code_enacts_acts_and_has_the_books_kept(bare):
    game = bare()
    game.propose("ann", "## Enact Hats\n\nWhoever tells a joke gets a hat.")
    assert "knock knock" in said(game.do("bob", "/act knock knock"))
    game.refused("bob", "/adjust players.bob.hats += 1")
    assert "because of a joke" in said(
        game.do("ref", "/adjust players.Bob.hats += 2 because of a joke")
    )
    game.do("ref", "/adjust players.bob.hats -= 1")
    game.do("ref", '/adjust state.jokes = ["knock"]')
    game.do("ref", "/adjust state.jokes += “pun”")
    game.do("ref", '/adjust state.jokes -= "knock"')
    assert (game["players.bob.hats"], game["state.jokes"]) == (1, ["pun"])
    assert "pun" in game.cli("show").stdout
    game.verify()


@pytest.mark.parametrize(
    "change",
    [
        "phase = 1",
        "players.zed.x = 1",
        "players.ann = {}",
        "state.x = 1.5",
        "state.x = NaN",
        "state.x = word",
        "state.x += []",
        "state.x = 1 2",
        'state.x = "\\ud800"',
    ],
)
def test_a_bad_adjustment_is_refused(bare, change):
    bare().refused("ref", f"/adjust {change}")


def test_rules_can_let_a_player_keep_some_books(bare):
    game = bare(rule("def answer_may_adjust(player, path):\n    return path == 'state.mood'"))
    game.do("ann", '/adjust state.mood = "good"')
    assert game.refused("ann", "/adjust players.ann.gold = 9").rule == "2"


def test_an_adjustment_in_the_lobby_replaces_the_starting_value(new_game):
    game = new_game(start=None)
    game.do("ref", "/adjust players.bob.points = 7")
    game.do("ref", "/start")
    assert [game[f"players.{name}.points"] for name in ("ann", "bob")] == [1, 7]


def test_in_the_lobby_no_code_runs_and_proposals_are_refused(new_game):
    game = new_game(start=None)
    assert game["players.ann"] == {"active": True}
    assert "not begun" in game.submit("ann", "## Enact A\nWords.").record.refusal.reason
    game.refused("ann", "/start")


def test_a_refusal_undoes_what_other_rules_did_and_cites_its_rule(bare):
    game = bare(rule(SIGN), rule("def on_act(player, text):\n    refuse('Hush.')"))
    game.save()
    before = game.game
    assert game.refused("ann", "/act shouts").rule == "3"
    assert game.game == before


def test_adjusters_pass_their_value_on_and_ever_outlasts_a_reset(bare):
    double = "def adjust_gain(n, player, name):\n    return n if stat(name).ever(player) else n * 2"
    plus = "def adjust_gain(n, player, name):\n    return n + 1"
    earn = "def on_act(player, text):\n    stat('gold').add(player, 5)"
    game = bare(rule(double), rule(plus), rule(earn))
    game.do("ann", "/act digs")
    assert game["players.ann.gold"] == 11
    game.do("ref", "/adjust players.ann.gold = 0")
    game.do("ann", "/act digs")
    assert game["players.ann.gold"] == 6


def test_maps_reach_code_sorted_by_key(bare):
    code = """
        def on_act(player, text):
            shared("map").at(text).set(1)
            shared("keys").set(shared("map").get().keys())
        """
    game = bare(rule(code))
    for key in "cab":
        game.do("ann", f"/act {key}")
    assert game["state.keys"] == ["a", "b", "c"]


@pytest.mark.parametrize(
    "value", [10**30, -(2**63), "\0text", "é😀", {"$serde_json::private::Number": "1"}, None, True]
)
def test_a_value_crosses_into_the_sandbox_and_back_unchanged(bare, value):
    copy = "def on_act(p, t):\n    emit('copy', shared('a').get(), shared('a').at(0).get())"
    game = bare(rule(copy), rule("def on_copy(all, one):\n    shared('b').set([all, one])"))
    game.do("ref", f"/adjust state.a = {json.dumps([value] * 4)}")
    game.do("ann", "/act copies")
    assert json.dumps(game["state.b"]) == json.dumps([[value] * 4, value])


def test_timers_fire_by_time_then_creation_each_as_an_input(bare):
    code = """
        def on_begin():
            for name, hour in [("late", 2), ("b", 1), ("a", 1), ("never", 1)]:
                set_timer("ring", now() + hours(hour), name)
            cancel_timer("ring", "never")
        def on_ring(name):
            shared("rang").append([name, (now() - started()) // hours(1)])
        """
    game = bare(rule(code))
    assert len(game.do("ref", "/wait 2h").records) == 4
    assert game["state.rang"] == [["b", 1], ["a", 1], ["late", 2]]


def test_reading_fires_no_timer(bare):
    game = bare(rule("def on_begin():\n    set_timer('ring', now() + 60)"), seed=None)
    game.save()
    seq = game.game.seq
    game.table._now = lambda: game.game.time + 3600
    game.do("ann", "/help")
    game.do("ann", "/tally")
    assert game.game.seq == seq
    game.do("ann", "/act waves")
    assert game.game.seq == seq + 2
    game.refused("ref", "/wait 1d")


@pytest.mark.parametrize(
    ("line", "hint"),
    [("/pas", "/pass"), ("pass", "/pass"), ("/vote 1 agianst", "against"), ("@bbo++", "bob")],
)
def test_a_mistyped_word_gets_a_suggestion(new_game, line, hint):
    assert hint in new_game().refused("ann", line).hint


def test_a_seat_goes_with_the_account_and_not_the_name(bare):
    game = bare(rule(SIGN), players=[])
    game.configure({"joining": "open"})
    for name, account, text, refused in [
        ("ann", "1", "/join", False),
        ("anna", "1", "/act waves", False),
        ("ann", "2", "/act waves", True),
        ("ann", "2", "/join", True),
    ]:
        record = game.attempt(Identity(name, FORGE, account), text).record
        assert bool(record.refusal) == refused
    assert list(game.game.roster) == ["ann"]


def test_talk_is_not_taken_for_a_command(new_game):
    game = new_game()
    lines = ["/pass", "/pas", "@bob++", "C++", "/usr/bin is full", "I pass"]
    meant = game.runner.ask(queries.are_commands, game.game, lines)
    assert meant == [True, True, True, False, False, False]


@pytest.mark.parametrize(
    ("text", "unplayable"),
    [("## Repeal M-6", False), ("## Repeal M-4", False), ("## Repeal M-3b", True)],
)
def test_a_trial_run_finds_out_whether_anything_could_be_adopted_afterwards(
    new_game, text, unplayable
):
    game = new_game()
    draft, _ = read_draft(text, "p.md", {})
    assert game.runner.ask(trial, game.game, draft).unplayable == unplayable


@pytest.mark.parametrize(
    ("code", "hint"),
    [
        ("def on_joined(player):\n    pass", "`on_join`"),
        ("def on_adopted():\n    pass", "on_adopted(p)"),
        ("def hug(player):\n    pass\naction('/hug <to:player>', hug)", "hug(player, to)"),
    ],
)
def test_code_that_would_never_run_or_always_fail_gets_a_warning(bare, code, hint):
    game = bare()
    draft, _ = read_draft(f"## Enact A\nWords.\n```starlark\n{code}\n```\n", "p.md", {})
    [problem] = game.runner.ask(outline.outline, game.game, draft).problems
    assert (problem.warning, problem.line, hint in problem.hint) == (True, 4, True)


@pytest.mark.parametrize("starter", shipped.starters())
def test_each_starter_checks_without_a_warning(new_game, starter):
    assert new_game(starter, start=None).json("check")["problems"] == []


def test_adjusting_a_near_miss_of_a_name_says_so(new_game):
    assert "meant points" in said(new_game().do("ref", "/adjust players.ann.ponts += 1"))
