import pytest

from gitnomic.store import shipped
from tests.support.library import duties, game_with
from tests.support.nweek import views
from tests.support.starters import adopt, begun

table = game_with("offices")


def minister(table, name="records"):
    return table[f"state.ministries.{name}.minister"]


def test_with_no_clock_a_term_is_a_week_and_pay_is_in_gold(table):
    table.do("ann", "/stand")
    table.do("bob", "/stand records")
    table.do("cy", "/elect @bob")
    table.do("ref", "/wait 6d 23h")
    assert minister(table) is None
    table.do("ref", "/wait 1h")
    assert minister(table) == "bob"
    assert len(duties(table, "bob", "Ministries")) == 1
    table.do("bob", "/report")
    assert duties(table, "bob", "Ministries") == []
    table.do("ref", "/wait 14d")
    assert (table["players.bob.gold"], table["players.bob.points"]) == (20, 1)
    table.do("bob", "/leave")
    table.do("cy", "/stand Archivist")
    table.do("ref", "/wait 7d")
    assert minister(table) == "cy"
    assert len(views(table)["Offices", ""]) == 2


def test_settings_add_an_office_and_change_the_term_and_the_pay(table):
    settings = ["titles = [Town Crier]", "days = 2", "pay = 1", "currency = points"]
    adopt(table, "".join(f'## Set "Ministries" {setting}\n' for setting in settings))
    table.do("ann", "/stand town crier")
    table.do("ref", "/wait 7d")
    table.do("ann", "/report Hear ye.")
    table.do("ref", "/wait 2d")
    assert table["players.ann.points"] == 2


def test_terms_follow_a_clock_for_as_long_as_there_is_one(table):
    adopt(table, "library:clock")
    table.do("ann", "/stand")
    table.do("ref", "/wait 9d")
    assert minister(table) is None
    table.do("ref", "/wait 1d")
    table.do("ann", "/report")
    adopt(table, '## Repeal "Clock"')
    table.do("ref", "/wait 7d")
    assert table["players.ann.gold"] == 20


@pytest.mark.parametrize(("name", "ref"), [("offices", "625"), ("courts", "127")])
def test_the_librarys_rule_is_nweeks_own_but_for_its_currency(new_game, name, ref):
    table = begun(new_game, "turns", name)
    ours = next(rule for rule in table.game.rules.values() if name in rule.provides)
    theirs = new_game("nweek").rule(ref)
    assert (ours.prose, ours.has_code_of(theirs)) == (theirs.prose, True)
    assert ours.settings == theirs.settings | {"currency": "gold"}
    assert shipped.LIBRARY.file_of(name).endswith(f"nweek/{ref}.md")
