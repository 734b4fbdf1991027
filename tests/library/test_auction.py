import pytest

from tests.support.library import game_with, give, has
from tests.support.nweek import views
from tests.support.starters import adopt

auctioning = game_with("auction")


@pytest.fixture
def table(auctioning):
    give(auctioning, "ann", wood=3)
    give(auctioning, "bob", gold=10)
    give(auctioning, "cy", gold=10)
    auctioning.do("ann", "/auction 2 wood from 3")
    return auctioning


def holdings(table):
    return [has(table, name)[:2] for name in ("ann", "bob", "cy")]


def test_a_bid_is_held_until_it_is_beaten_and_the_highest_wins(table):
    table.refused("bob", "/bid 1 2")
    table.do("bob", "/bid 1 3")
    assert holdings(table) == [(0, 1), (7, 0), (10, 0)]
    table.refused("cy", "/bid 1 3")
    table.refused("cy", "/bid 1 11")
    table.do("cy", "/bid #1, 6 Gold.")
    assert views(table)["Auction", ""][0].rows[0][:3] == (1, "2 wood", "ann")
    table.do("ref", "/wait 2d 23h")
    assert holdings(table) == [(0, 1), (10, 0), (4, 0)]
    table.do("ref", "/wait 1h")
    assert holdings(table) == [(6, 1), (10, 0), (4, 2)]
    table.refused("bob", "/bid 1 9")


def test_what_is_held_cannot_be_used_again_except_to_raise_the_same_bid(table):
    table.refused("ann", "/auction 2 wood")
    table.do("ann", "/auction 1 Wood for 1 gold.")
    table.do("bob", "/bid 1 8")
    table.refused("bob", "/bid 2 3")
    table.do("bob", "/bid 1 10")
    assert holdings(table) == [(0, 0), (0, 0), (10, 0)]


def test_a_doubtful_lot_or_bid_is_refused_with_a_hint(table):
    lots = ["wood", "1", "0 wood", "-1 wood", "1 gold", "1 wood from 0", "1 wood from 2 stone"]
    for lot in [*lots, "1 wood from", "1 wood and 1 stone"]:
        assert table.refused("ann", f"/auction {lot}").hint, lot
    for bid in ["5", "2 5", "1 -5", "1 5.5", "1 5 wood", "1 on 5", "1 " + "9" * 2000]:
        assert table.refused("bob", f"/bid {bid}").hint, bid
    give(table, "ann", gold=10)
    table.refused("ann", "/bid 1 5")


def test_a_lot_with_no_bid_goes_back_and_only_such_a_lot_can_be_taken_back(table):
    table.refused("bob", "/unlist 1")
    table.do("ann", "/unlist 1")
    table.do("ann", "/auction 2 wood")
    table.do("ann", "/auction 1 wood")
    table.do("bob", "/bid 3 1")
    table.refused("ann", "/unlist 3")
    table.do("ref", "/wait 3d")
    assert holdings(table) == [(1, 2), (9, 1), (10, 0)]


def test_a_late_bid_leaves_an_hour_to_beat_it(table):
    table.do("ref", "/wait 2d 23h 59m")
    table.do("bob", "/bid 1 3")
    table.do("ref", "/wait 59m")
    table.do("cy", "/bid 1 4")
    table.do("ref", "/wait 1h")
    assert holdings(table) == [(4, 1), (10, 0), (6, 2)]


def test_leaving_undoes_neither_a_lot_nor_a_bid(table):
    table.do("dee", "/join")
    table.do("bob", "/bid 1 3")
    table.do("bob", "/leave")
    table.do("cy", "/bid 1 4")
    table.do("ann", "/leave")
    table.do("bob", "/join")
    table.do("cy", "/leave")
    table.do("ref", "/wait 3d")
    assert holdings(table) == [(4, 1), (10, 0), (6, 2)]


def test_an_open_lot_keeps_its_currency_and_time_when_the_settings_change(table):
    table.do("bob", "/bid 1 3")
    settings = ["currency = stone", "days = 1", "step = 2", "most = 1"]
    adopt(table, "".join(f'## Set "Auction" {setting}\n' for setting in settings))
    table.refused("ann", "/auction 1 wood")
    table.refused("cy", "/bid 1 4")
    table.do("ref", "/wait 2d")
    table.do("cy", "/bid 1 5 gold")
    table.do("ref", "/wait 1d")
    assert holdings(table) == [(5, 1), (10, 0), (5, 2)]


def test_a_repeal_hands_back_every_lot_and_bid(table):
    table.do("bob", "/bid 1 3")
    adopt(table, '## Repeal "Auction"')
    assert holdings(table) == [(0, 3), (10, 0), (10, 0)]


def test_what_a_suspended_rule_held_at_its_repeal_goes_back_when_it_is_adopted_again(table):
    table.do("bob", "/bid 1 3")
    table.do("ref", '/suspend "Auction"')
    adopt(table, '## Repeal "Auction"')
    adopt(table, "library:auction")
    assert holdings(table) == [(0, 3), (10, 0), (10, 0)]
