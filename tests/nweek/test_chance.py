"""Dice, random play and long neglect."""

import random
from collections import Counter
from math import sqrt

import pytest

from tests.support.games import said
from tests.support.nweek import NO_PICTURES, SIX, adopt, hand, put, views

COLOURS = ["Red", "Orange", "Yellow", "Green", "Blue", "Indigo", "Violet"]
DECK = Counter(COLOURS[:6] * 2 + ["Violet", "Apple White"] + ["Windfall", "Eureka", "Lottery"] * 4)


@pytest.mark.parametrize(("how", "throws", "rate"), [("", 1000, 1 / 4), ("free", 600, 19 / 20)])
@pytest.mark.sweep
def test_throws_hit_at_the_stated_rate(nweek, how, throws, rate):
    table = nweek("tomatoes")
    hits = 0
    for _ in range(throws // 50):
        put(table, "players.ann.tomatoes", [{}] * 50)
        put(table, "players.ann.free_throws", ["bob"] * 50)
        outcomes = [table.do("ann", f"/throw @bob {how}") for _ in range(50)]
        hits += sum("Splat" in said(outcome) for outcome in outcomes)
    assert abs(hits - throws * rate) < 3 * sqrt(throws * rate * (1 - rate))


def test_a_hit_stains_the_player_their_hand_and_their_honor(nweek):
    table = nweek("tomatoes", "renown")
    put(table, "players.bob.hand", hand("Windfall", "Eureka"))
    put(table, "players.bob.renown.honor", {"permanent": 2, "temporary": 0})
    put(table, "players.ann.tomatoes", [{}] * 5)
    put(table, "players.ann.free_throws", ["bob"] * 5)
    assert table.refused("bob", "/swap eureka").rule
    while not table["players.bob.stained"]:
        table.do("ann", "/throw @bob free")
    assert table["players.bob.hand"] == hand("Windfall*", "Eureka*")
    assert table["players.bob.renown.honor.permanent"] == 2
    assert views(table)["Renown", ""][0].rows[1][2] == "2 (counts as 1) permanent, 0 temporary"
    table.do("bob", "/play windfall")
    assert table["players.bob.tildex"] == 150
    table.do("bob", "/swap EUREKA")
    assert [card["stained"] for card in table["players.bob.hand"]] == [False]
    table.do("ref", "/wait 20d")
    assert table["players.bob.stained"] is True


def test_adoption_pays_3d6_and_failure_costs_1d6(nweek):
    table = nweek()
    table.propose("ann", "## Enact Courtesy\n\nSay hello.")
    table.do("cy", f"/vote {table.propose('bob', '## Repeal 27')} against")
    won, lost = (r.dice.rolls for r in table.do("ref", "/wait 10d").records if r.closed)
    assert [sides for sides, _ in (*won, *lost)] == [6] * 4
    assert table["players.ann.points"] == sum(result for _, result in won)
    assert table["players.bob.points"] == -lost[0][1]


def random_move(rng, table, player):
    other = rng.choice(table.game.playing())
    square = f"{rng.choice('AAB')}-{rng.randrange(5)}"
    own = [at for at, piece in table["state.board"].items() if piece["owner"] == player]
    start = rng.choice(own or [square])
    across, down = rng.choice([(0, 1), (0, -1), (1, 0), (-1, 0), (2, 2), (2, -2), (-2, 2)])
    end = f"{chr(ord(start[0]) + across)}-{int(start[2]) + down}"
    held = rng.choice([card["name"] for card in table[f"players.{player}.hand"] or []] or ["Red"])
    first = rng.randrange(5)
    run = [c if rng.random() < 0.8 else "apple-white" for c in COLOURS[first : first + 3]]
    case = rng.randint(1, len(table["state.cases"] or {}) or 1)
    return rng.choice(
        [
            *[f"/place {rng.choice(['penny', 'checker'])} {square}", f"/move {start} {end}"] * 2,
            *["/draw"] * 3,
            *[f"/play {held}", f"/swap {held}", f"/meld {' '.join(run)}"],
            *["/pick", f"/pick @{other}", "/pick town", "/plant", "/water", "/water auto"],
            *[f"/throw @{other}", f"/throw @{other} free", f"/permit @{other}"],
            *[f"/give @{other} {rng.randint(1, 150)}", f"/research {rng.randint(1, 80)}", "/tax"],
            f"/audit @{other} {table[f'state.tax.debts.{other}'] or 1}",
            *["/cfi It is so.", f"/judge {case} true Yes.", f"/recuse {case}"],
            *[f"/stand {rng.choice(['', 'board'])}", f"/elect @{other}", "/report", "/claim"],
            *[f"/mark {rng.choice('abc#')}", "/join", "/join"],
            "/leave" if rng.random() < 0.15 and len(table.game.playing()) > 2 else "/board",
        ]
    )


def check_invariants(table):
    players = table.game.players.values()
    for player in players:
        assert len(player["vines"]) + len(player["tomatoes"]) <= 5
        assert len(player["hand"]) <= 7
        assert min(player["tildex"], player["research"]) >= 0
    assert not Counter(card["name"] for player in players for card in player["hand"]) - DECK
    marks = [player["mark"] for player in players if player.get("mark")]
    assert len(marks) == len(set(marks))


@pytest.mark.parametrize("seed", ["one", "two"])
@pytest.mark.sweep
def test_random_play_causes_no_fault_and_breaks_no_invariant(nweek, seed):
    table = nweek(*SIX, players=("ann", "bob", "cy", "dee"), seed=seed)
    adopt(table, NO_PICTURES)
    rng, made, pieces = random.Random(seed), Counter(), 0
    for turn in range(1200):
        player = rng.choice(["ann", "bob", "cy", "dee"])
        move, before = random_move(rng, table, player), table.game
        outcome = table.attempt(player, move)
        if outcome.record.refusal:
            assert table.game == before
        else:
            made[move.split()[0]] += 1
            # A piece that shared a square would be missing from this count.
            pieces += move.startswith("/place") - said(outcome).count("Two pennies")
        assert len(table["state.board"]) == pieces
        check_invariants(table)
        if turn % 40 == 0:
            table.do("ref", f"/wait {rng.randint(1, 5)}d")
            held = sum(len(player["hand"]) for player in table.game.players.values())
            assert views(table)["Hands", ""][0].text.split()[3] == str(DECK.total() - held)
    assert {"/move", "/throw", "/audit", "/judge", "/plant", "/swap", "/report"} <= set(made)


@pytest.mark.sweep
def test_a_game_left_alone_for_200_nweeks_catches_up(nweek):
    table = nweek(*SIX)
    table.do("ann", "/water auto")
    table.do("ref", "/wait 2000d")
    vines, following = 1, 1
    for _ in range(200):
        vines, following = following, vines + following
    assert table.json("status")["state"]["town_square"]["vines"] == vines > 2**64
    assert table["state.nweek"] == 202
    assert table["players.bob.tildex"] == 100 + 201 * 50
    table.do("bob", "/pick town")
    assert str(vines) in views(table)["Gardens", ""][-1].text
