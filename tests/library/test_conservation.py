"""Trade, shop and auction together, under seeded random play."""

import random
from collections import Counter

import pytest

from tests.support.games import rule
from tests.support.library import give, has
from tests.support.nweek import views
from tests.support.starters import STARTERS, adopt, begun

GOODS = ("gold", "wood", "stone")
NAMES = ("ann", "bob", "cy", "dee", "eve")
# It would make goods out of any transfer that counted as a gain.
BOUNTY = rule(
    f"def adjust_gain(amount, player, name):\n    return amount * 3 if name in {GOODS} else None"
)


def holdings(table):
    """How much of each good is in each place."""
    found = Counter()
    for name in NAMES:
        found.update({(name, g): n for g, n in zip(GOODS, has(table, name), strict=True)})
    found.update({("treasury", g): n for g, n in table.game.state["treasury"].items()})
    for lot in table.game.state.get("auction", {}).get("lots", {}).values():
        found.update({("held", lot["good"]): lot["amount"]})
        found.update({("held", lot["currency"]): lot["bid"]})
    return found


def totals(found):
    return {good: sum(n for (_, g), n in found.items() if g == good) for good in GOODS}


def random_move(dice, table):
    def some():
        return f"{dice.choice([1, 1, 2, 3, 5, 9, 0, -2])} {dice.choice(GOODS)}"

    def side():
        return dice.choice([some(), some(), some(), f"{some()} and {some()}", "nothing"])

    def one_of(state, key):
        return dice.choice([*table.game.state.get(state, {}).get(key, {}).values(), {}])

    anyone, offer, lot = dice.choice(NAMES), one_of("trade", "offers"), one_of("auction", "lots")
    moves = [
        (6, anyone, f"/offer @{dice.choice(NAMES)} {side()} for {side()}"),
        (3, offer.get("to", anyone), f"/accept {offer.get('number', 1)}"),
        (1, anyone, f"/{dice.choice(['accept', 'decline'])} {offer.get('number', 1)}"),
        (2, anyone, f"/buy {some()}"),
        (2, anyone, f"/sell {some()}"),
        (3, anyone, f"/auction {some()} from {dice.randint(1, 3)}"),
        (5, anyone, f"/bid {lot.get('number', 1)} {lot.get('bid', 0) + dice.randint(0, 4)}"),
        (0.5, lot.get("seller", anyone), f"/unlist {lot.get('number', 1)}"),
        # Two stay, since some starters end when one player is left.
        (0.5, dice.choice(NAMES[2:]), "/leave"),
        (1.5, dice.choice(NAMES[2:]), "/join"),
        (1, "ref", f"/wait {dice.randint(1, 40)}h"),
    ]
    return dice.choices(moves, [weight for weight, _, _ in moves])[0][1:]


def play_at_random(new_game, starter, seed, moves):
    table = begun(new_game, starter, "trade", "shop", "auction", rules={"900": BOUNTY})
    for name in NAMES[:3]:
        give(table, name, gold=30, wood=10, stone=10)
    table.do("dee", "/join")
    give(table, "dee", gold=-5, wood=6, stone=-1)
    dice, done, before = random.Random(f"{starter} {seed}"), Counter(), holdings(table)
    at_first = totals(before)
    for _ in range(moves):
        name, move = random_move(dice, table)
        refused = table.attempt(name, move).record.refusal
        after = holdings(table)
        assert totals(after) == at_first, (name, move)
        overdrawn = [place for place, n in after.items() if n < min(before[place], 0)]
        assert overdrawn == [], (name, move)
        assert not refused or after == before, (name, move)
        done[move.split()[0]] += not refused
        before = after
    assert all(done[verb] for verb in ("/accept", "/buy", "/sell", "/auction", "/bid")), done
    views(table)
    for name in table.game.playing(idle=True):
        table.do(name, "/act waves")
    adopt(table, '## Repeal "Auction"')
    after = holdings(table)
    assert (totals(after), [after["held", good] for good in GOODS]) == (at_first, [0, 0, 0])
    assert table.faults == []
    return table


def test_goods_are_never_made_lost_or_spent_twice(new_game):
    play_at_random(new_game, "turns", 0, 250)


@pytest.mark.sweep
@pytest.mark.parametrize("starter", STARTERS)
def test_nor_are_they_in_a_long_game_of_any_starter(new_game, starter):
    play_at_random(new_game, starter, 1, 1000).verify()
