import pytest

from tests.support.library import game_with, give, has
from tests.support.nweek import put, views
from tests.support.starters import adopt

shopping = game_with("shop")
OPENING = {"gold": 100, "stone": 50, "wood": 50}


@pytest.fixture
def table(shopping):
    give(shopping, "ann", gold=20)
    return shopping


def test_buying_and_selling_deal_with_the_treasury(table):
    for order in ("2 wood", "Wood 2.", "wood", "1 STONES"):
        table.do("ann", f"/buy {order}")
    table.do("ann", "/sell 3 wood")
    assert has(table, "ann") == (9, 2, 1)
    assert table["state.treasury"] == {"gold": 111, "stone": 49, "wood": 48}
    assert views(table)["Shop", ""][0].rows == (("stone", 4, 2, 49), ("wood", 2, 1, 48))


def test_a_deal_needs_all_of_both_sides(table):
    put(table, "state.treasury", {"gold": 1, "stone": 0, "wood": 50})
    give(table, "ann", wood=2, stone=-1)
    for deal in ("/buy 11 wood", "/buy stone", "/sell 2 wood", "/sell 3 wood", "/sell stone"):
        assert table.refused("ann", deal).hint, deal
    assert has(table, "ann") == (20, 2, -1)
    assert table["state.treasury"] == {"gold": 1, "stone": 0, "wood": 50}


def test_a_doubtful_order_is_refused_with_a_hint(table):
    orders = ["2", "0 wood", "-2 wood", "−2 wood", "1.5 wood", "2 wood 3 stone", "two wood", "gold"]
    for order in [*orders, "2 wood for 1 gold", "9" * 2000 + " wood"]:
        assert table.refused("ann", f"/buy {order}").hint, order


def test_new_prices_stock_only_new_goods_and_leave_out_bad_ones(table):
    table.do("ann", "/buy 5 wood")
    adopt(table, '## Set "Shop" prices = {wood: 1, silk: 3, air: 0, ore: dear, gold: 1}')
    assert table["state.treasury"] == {"gold": 110, "silk": 50, "stone": 50, "wood": 45}
    for deal in ("/buy stone", "/buy air", "/buy ore", "/buy gold", "/sell 1 wood"):
        table.refused("ann", deal)
    table.do("ann", "/sell 3 wood")
    table.do("ann", "/buy silk")
    assert has(table, "ann") == (8, 2, 0)
    assert [row[0] for row in views(table)["Shop", ""][0].rows] == ["silk", "wood", "stone"]


def test_a_shop_that_is_repealed_and_adopted_again_is_not_restocked(table):
    table.do("ann", "/buy 5 wood")
    adopt(table, '## Repeal "Shop"')
    adopt(table, "library:shop")
    assert table["state.treasury"] == OPENING | {"gold": 110, "wood": 45}
