"""Trade, shop, auction, offices, courts and secrets, in each starter and with all the rest."""

import re
from collections import defaultdict
from hashlib import sha256

import pytest

from gitnomic.store.shipped import LIBRARY
from tests.support.library import give, has
from tests.support.nweek import views
from tests.support.starters import STARTERS, adopt, including

TITLES = {
    "trade": "Trade",
    "shop": "Shop",
    "auction": "Auction",
    "offices": "Ministries",
    "courts": "Calls for inquiry",
    "secrets": "Secrets",
}
# So many proposals would win a game of classic, and overfill its rulebook.
ROOM = {"classic": ("208.goal=9999", "209.most=99")}
pytestmark = pytest.mark.sweep
in_every_starter = pytest.mark.parametrize("starter", STARTERS)


def lacking(table, names):
    """Looks again after each name, since a proposal may bring what it needs."""
    for name in names:
        if not any(name in rule.provides for rule in table.game.rules.values()):
            yield name


def clashes(table, declaration):
    """The names that one of these rules declares, and some other rule does too."""
    owners = defaultdict(set)
    for rule in table.game.rules.values():
        for name in re.findall(declaration, rule.source):
            owners[name].add(rule.title)
    return {name for name, by in owners.items() if len(by) > 1 and by & set(TITLES.values())}


def use_each(table):
    """Dee joins, and takes part in the first offer, lot, election, case and seal."""
    table.do("dee", "/join")
    give(table, "dee", gold=20)
    give(table, "bob", gold=5)
    for name, move in [
        ("bob", "/buy 2 wood"),
        ("dee", "/offer @bob 3 gold for 2 wood"),
        ("bob", "/accept 1"),
        ("dee", "/sell wood"),
        ("dee", "/auction 1 wood"),
        ("bob", "/bid 1 4"),
        ("dee", "/stand records"),
        ("dee", f"/seal {sha256(b'pepper rock').hexdigest()}"),
        ("dee", "/cfi The sky is blue."),
        *(("ref", listing) for listing in ("/offers", "/shop", "/lots")),
    ]:
        table.do(name, move)
    views(table)
    # Long enough for everyone to go idle, where a starter has that.
    table.do("ref", "/wait 15d")
    assert (has(table, "dee"), has(table, "bob")) == ((22, 0, 0), (0, 1, 0))
    table.do(table["state.cases.1.judge"], "/judge 1 true Look up.")
    table.do("dee", "/report All is well.")
    table.do("dee", "/reveal pepper rock")
    views(table)
    assert table.faults == []


@in_every_starter
def test_each_is_adopted_alone_and_used_then_all_are_repealed(new_game, starter):
    table = new_game(starter, settings=ROOM.get(starter, ()))
    for name in lacking(table, TITLES):
        before = len(table.game.rules)
        adopt(table, f"library:{name}")
        assert len(table.game.rules) == before + 1, "it needs nothing"
    use_each(table)
    for title in TITLES.values():
        for name in table.game.playing(idle=True):
            table.do(name, "/act waves")
        adopt(table, f'## Repeal "{title}"')
    table.do("ref", "/wait 15d")
    views(table)
    assert table.faults == []


@in_every_starter
def test_they_work_beside_the_whole_library_and_share_no_name(new_game, starter):
    table = new_game(starter, settings=ROOM.get(starter, ()))
    for name in lacking(table, LIBRARY):
        adopt(table, f"library:{name}")
    assert clashes(table, r'action\(\s*"(/\w+)') == ({"/judge"} if starter == "classic" else set())
    # Ministries reads the clock's count.
    assert clashes(table, r'shared\("(\w+)') == {"nweek"}
    use_each(table)
    table.verify()


@in_every_starter
def test_a_new_round_after_the_end_starts_them_afresh(new_game, starter):
    table = new_game(starter)
    adopt(table, including(*TITLES))
    use_each(table)
    give(table, "bob", wood=1)
    table.do("bob", "/auction 1 wood")
    table.do("dee", "/leave")
    for name in table.game.playing(idle=True):
        table.do(name, "/act waves")
    adopt(table, "## Once\n\nThe end.\n\n```starlark\nend_game()\n```")
    table.do("ref", "/again")
    assert table["state.treasury"] == {"gold": 100, "stone": 50, "wood": 50}
    use_each(table)
    table.verify()


def test_an_ascension_clears_them_and_the_next_dynasty_can_adopt_them_again(new_game):
    table = new_game("dynasty")
    adopt(table, including(*TITLES))
    use_each(table)
    table.do("bob", "/auction 1 wood")
    table.do("dee", "/bid 2 1")
    table.do("bob", "/declare I have the most wood.")
    for name in table.game.playing(idle=True):
        table.do(name, "/answer 1 yes")
    table.do("ref", "/wait 12h")
    table.do("bob", '/ascend "Mines"')
    assert (has(table, "bob"), has(table, "dee")) == ((0, 0, 0), (0, 0, 0))
    assert not {"trade", "treasury", "auction", "ministries", "cases", "seals"} & {*table["state"]}
    table.do("dee", "/leave")
    adopt(table, including(*TITLES))
    use_each(table)
