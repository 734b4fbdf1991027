import pytest

from tests.support.library import duties, game_with, give, has
from tests.support.nweek import views
from tests.support.starters import adopt

trading = game_with("trade")


@pytest.fixture
def table(trading):
    give(trading, "ann", gold=5, stone=1)
    give(trading, "bob", wood=4)
    return trading


def open_offers(table):
    return sorted(map(int, table["state.trade.offers"] or ()))


def test_an_offer_moves_nothing_until_it_is_accepted_and_then_both_sides(table):
    table.do("ann", "/offer @bob 3 gold for 2 wood")
    assert (has(table, "ann"), has(table, "bob")) == ((5, 0, 1), (0, 4, 0))
    assert [len(duties(table, name, "Trade")) for name in ("ann", "bob")] == [0, 1]
    assert views(table)["Offers", ""][0].rows[0][:3] == (1, "ann", "bob")
    for other in ("ann", "cy"):
        table.refused(other, "/accept 1")
    table.do("bob", "/accept 1")
    table.refused("bob", "/accept 1")
    assert (has(table, "ann"), has(table, "bob")) == ((2, 2, 1), (3, 2, 0))


@pytest.mark.parametrize(
    "terms",
    [
        "3 gold and 1 stone for 2 wood",
        "3 Gold, 1 STONE, For 2 woods.",
        "1 gold,  1 stone, and 2 gold for 02 “wood”!",
    ],
)
def test_terms_are_read_as_people_type_them(table, terms):
    table.do("ann", f"/offer Bob, {terms}")
    table.do("bob", "/accept #1.")
    assert (has(table, "ann"), has(table, "bob")) == ((2, 2, 0), (3, 2, 1))


def test_a_doubtful_offer_is_refused_with_a_hint(table):
    for terms in [
        "3 gold",
        "3 gold for",
        "gold for 2 wood",
        "0 gold for 2 wood",
        "-3 gold for 2 wood",
        "3 gold for -2 wood",
        "1.5 gold for 2 wood",
        "1,000 gold for 2 wood",
        "1, 000 gold for 2 wood",
        "3 gold or 1 stone for 2 wood",
        "3 gold for 2 wood for 1 stone",
        "3 gold for 2 wood if you vote for it",
        "3 gold for 2 gold",
        "1 points for 2 wood",
        "nothing for nothing",
        "6 gold for 2 wood",
        "3 gold and 3 gold for 2 wood",
        f"3 gold for {'9' * 2000} wood",
    ]:
        assert table.refused("ann", f"/offer @bob {terms}").hint, terms
    table.refused("ann", "/offer @ann 3 gold for 2 wood")
    assert open_offers(table) == []


def test_the_same_gold_cannot_meet_two_offers(table):
    table.do("ann", "/offer @bob 3 gold for 2 wood")
    table.do("ann", "/offer @cy 3 gold for nothing")
    table.do("cy", "/accept 2")
    table.refused("bob", "/accept 1")
    assert (has(table, "ann"), has(table, "bob")) == ((2, 0, 1), (0, 4, 0))
    assert open_offers(table) == [1]


def test_a_debtor_can_be_paid_but_cannot_pay(table):
    give(table, "bob", gold=-2, wood=-1)
    table.do("ann", "/offer @bob 3 gold for 1 wood")
    table.refused("bob", "/accept 1")
    table.do("bob", "/offer @ann nothing for 3 gold")
    table.do("ann", "/accept 2")
    assert (has(table, "ann"), has(table, "bob")) == ((2, 0, 1), (1, -1, 0))


def test_an_offer_closes_when_declined_taken_back_left_behind_or_out_of_time(table):
    for to in ("bob", "bob", "cy", "bob"):
        table.do("ann", f"/offer @{to} 1 gold for nothing")
    table.refused("cy", "/decline 1")
    table.do("bob", "/decline 1")
    table.do("ann", "/decline 2")
    table.do("cy", "/leave")
    table.do("cy", "/join")
    table.do("ref", "/wait 6d 23h")
    assert open_offers(table) == [4]
    table.do("ref", "/wait 1h")
    assert (open_offers(table), has(table, "ann")) == ([], (5, 0, 1))


def test_settings_change_the_goods_the_time_and_the_limit(table):
    table.do("ann", "/offer @bob 1 gold for 1 wood")
    table.do("ann", "/offer @bob 1 gold for nothing")
    settings = ["goods = [gold, points, title]", "days = 0", "most = 2"]
    adopt(table, "".join(f'## Set "Trade" {setting}\n' for setting in settings))
    assert open_offers(table) == [2]
    give(table, "ann", title='"Duke"')
    table.refused("ann", "/offer @bob 1 title for 1 point")
    table.do("ann", "/offer @bob 1 gold for 1 point")
    table.refused("ann", "/offer @bob 1 gold for 1 point")
    table.do("ref", "/wait 30d")
    table.do("bob", "/accept 3")
    assert (table["players.ann.points"], table["players.bob.points"]) == (2, 0)


def test_starting_goods_come_once_to_each_player(table):
    adopt(table, '## Set "Trade" start = 10')
    assert has(table, "ann") == (5, 10, 1)
    table.do("dee", "/join")
    table.do("dee", "/offer @cy 10 gold for nothing")
    table.do("cy", "/accept 1")
    table.do("dee", "/leave")
    table.do("dee", "/join")
    assert has(table, "dee") == (0, 10, 10)


def test_an_offer_from_before_a_repeal_does_not_come_back(table):
    table.do("ann", "/offer @bob 3 gold for 2 wood")
    adopt(table, '## Repeal "Trade"')
    adopt(table, "library:trade")
    table.refused("bob", "/accept 1")
