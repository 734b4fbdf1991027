"""Beginning any starter, and getting a proposal adopted in it by that starter's own procedure."""

import textwrap

from gitnomic.store import shipped
from tests.support.games import REFEREE

STARTERS = shipped.starters()
_HOUR = 3600


def adopt(table, text):
    """Has everyone vote for a proposal or `library:NAME`, and waits. Returns its number.

    The wait is as short as the starter allows: none in `turns` and `classic`, up to 20 days
    in `nweek`.
    """
    author = table["state.turn"] or table.game.playing(idle=True)[0]
    number = table.propose(author, text, with_needs=True)
    table.vote_through(number)
    for _ in range(3):
        if proposal := table.game.proposals.get(number):
            left = (proposal.standing.deadline or 0) - table.table.time
            table.do(REFEREE, f"/wait {max(-(-left // _HOUR), 1)}h")
    assert table.game.edition == number, f"proposal {number} was not adopted"
    return number


def including(*names, then=""):
    """One proposal that brings several of the library's, and then makes changes of its own."""
    return "".join(f"## Include library:{name}\n\n" for name in names) + textwrap.dedent(then)


def begun(new_game, starter, *library, **options):
    """A game of ann, bob and cy that has adopted those of the library's proposals, together."""
    table = new_game(starter, **options)
    if library:
        adopt(table, including(*library))
    return table
