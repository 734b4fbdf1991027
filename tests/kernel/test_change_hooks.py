"""What rule code sees of a change, and may say about it."""

import pytest
from msgspec.structs import replace

from gitnomic.engine import outline
from gitnomic.formats.proposalfile import read_draft
from tests.support.games import rule

SHOWS = """
def guard_change(change, p):
    if change in p.changes and p.changes.index(change) == p.meta.get("place", 0):
        refuse(repr([change.text, change.settings, change.meta, change.has_code]))
"""
ANNEX = (
    'def answer_default_book(change, p):\n    return None if change.title == "Main" else "annex"'
)
PRICE = rule("x = 1", "It costs {{ price }}.", "title: Price\npower: 2\nsettings: {price: 3}")


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        (
            "## Set 21 price = 4\n## Add to 21\nOr less.",
            [
                "It costs 4.\n\nOr less.",
                {"price": 4},
                {"power": 2, "settings": {"price": 4}, "title": "Price"},
                True,
            ],
        ),
        ("## Enact Hats\nWear one.", ["Wear one.", {}, {"mutable": True, "title": "Hats"}, False]),
        ("## Repeal 21", ["", {}, {}, False]),
        (
            "---\nplace: 1\n---\n## Once\nBow.\n## Once\nPay.\n```starlark\nx = 1\n```",
            ["Pay.", {}, {}, True],
        ),
    ],
)
def test_a_guard_sees_the_rule_as_the_proposal_would_leave_it(new_game, text, seen):
    game = new_game("open", rules={"20": rule(SHOWS), "21": PRICE})
    assert game.submit("ann", text).record.refusal.reason == repr(seen).replace("'", '"')


def books_of(game, state, text):
    found = game.runner.ask(outline.outline, state, read_draft(text, "p.md", {})[0])
    return [pair.after.book for pair in found.altered]


def test_a_rule_names_the_book_for_an_enact_that_names_none(new_game):
    game = new_game("open", rules={"20": rule(ANNEX)})
    text = '## Enact A\nA.\n## Enact Main\nB.\n## Enact C in "main"\nC.'
    assert books_of(game, game.game, text) == ["annex", "main", "main"]
    assert books_of(game, replace(game.game, format=1), text) == ["main"] * 3
    assert books_of(game, game.game, f"---\nemergency: true\n---\n{text}") == ["main"] * 3
    game.vote_through(game.propose("ann", text))
    game.do("ref", "/wait 8d")
    assert [game.rule(ref).title for ref in ("annex/1", "21", "22")] == ["A", "Main", "C"]


def test_a_default_book_that_is_no_name_is_a_fault(new_game):
    game = new_game("open", rules={"20": rule(ANNEX.replace('"annex"', '"../x"'))})
    number = game.propose("ann", "## Enact A\nA.")
    assert game.game.proposals[number].draft.changes[0].book == "main"
    assert [fault.rule for fault in game.faults] == ["20"]
