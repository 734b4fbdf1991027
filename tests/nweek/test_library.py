"""The six proposals together, apart, backwards, repealed and in other games."""

from itertools import combinations

import pytest

from gitnomic.store.shipped import LIBRARY
from tests.support.library import duties
from tests.support.nweek import NO_PICTURES, SIX, adopt, hand, put, views

# A move that works exactly when its proposal has been adopted.
MOVES = {
    "board": "/mark x",
    "tax": "/tax",
    "tomatoes": "/water",
    "rainbow": "/meld red orange yellow",
}


def provider(table, name):
    return next((rule for rule in table.game.rules.values() if name in rule.provides), None)


def play_an_nweek(table, adopted):
    assert {name for name in SIX if provider(table, name)} == set(adopted)
    put(table, "players.ann.hand", hand("Red", "Orange", "Yellow"))
    for name, move in MOVES.items():
        assert (table.attempt("ann", move).record.refusal is None) == (name in adopted), move
    newcomer = f"dee{table['state.nweek']}"
    table.do(newcomer, "/join")
    number = table.propose(newcomer, "## Enact Courtesy\n\nSay hello.")
    assert table.game.proposals[number].standing.tally["for"] == (3 if "welcome" in adopted else 1)
    table.do("bob", "/draw")
    table.do("ref", "/wait 10d")
    assert table.game.edition == number
    honor = table[f"players.{newcomer}.renown.honor.temporary"]
    assert honor == (1 if "renown" in adopted else None)
    views(table)
    assert table.faults == []


@pytest.mark.sweep
def test_every_subset_of_the_six_loads_and_plays_an_nweek(nweek):
    table = nweek()
    games = {(): table.game}
    for subset in (subset for size in range(7) for subset in combinations(SIX, size)):
        # A game is a value, so each subset goes back to a smaller one and adopts one more.
        table.go_back_to(games[subset[:-1]])
        adopt(table, *(f"library:{name}" for name in subset[-1:]))
        games[subset] = table.game
        play_an_nweek(table, subset)
    assert len(games) == 64


@pytest.mark.sweep
def test_the_six_work_when_adopted_in_reverse_order(nweek):
    table = nweek(*reversed(SIX))
    assert table["players.ann.renown.glory.temporary"] == 2
    play_an_nweek(table, SIX)
    table.verify()


@pytest.mark.parametrize("name", SIX)
@pytest.mark.sweep
def test_repealing_one_of_the_six_leaves_a_working_game(nweek, name):
    table = nweek(*SIX)
    put(table, "state.board", {"A-0": {"owner": "ann", "type": "penny"}})
    put(table, "players.bob.hand", hand("Violet*"))
    table.do("cy", "/stand board")
    adopt(table, f"## Repeal {provider(table, name).ref}")
    play_an_nweek(table, set(SIX) - {name})
    table.do("bob", "/play violet")
    table.do("ref", "/wait 20d")


@pytest.mark.sweep
@pytest.mark.parametrize(
    "ref", ["1", "19", "21", "27", "127", "200", "625", "pieces/1", "pieces/2"]
)
def test_repealing_any_other_rule_causes_no_fault(nweek, ref):
    table = nweek(*SIX)
    put(table, "state.board", {"A-0": {"owner": "ann", "type": "checker"}})
    table.do("ann", "/water auto")
    adopt(table, f"## Repeal {ref}")
    assert table.rule(ref) is None
    for move in ["/pick", "/plant", "/tax", "/move A-0 C-2", "/place penny A-1", "/draw", "/stand"]:
        table.attempt("ann", move)
    table.do("dee", "/join")
    table.do("ref", "/wait 10d")
    views(table)


def test_renown_amends_the_prose_and_the_code_of_five_rules(nweek):
    table = nweek("renown")
    amended = {rule.ref: rule for rule in table.game.rules.values() if rule.revision}
    assert sorted(amended, key=int) == ["19", "21", "27", "127", "625"]
    assert not any(rule.lagging for rule in amended.values())
    assert "Respect" not in amended["21"].source
    assert "Franklin" not in amended["27"].text
    for ref, words in [("19", "Honor"), ("27", "Glory"), ("127", "Wisdom"), ("625", "Wisdom")]:
        assert words in amended[ref].text


def test_renown_can_be_adopted_again_after_a_repeal(nweek):
    table = nweek("renown")
    adopt(table, '## Repeal "Renown"')
    adopt(table, "library:renown")
    assert table["players.ann.renown.honor.temporary"] == 2


def test_renown_in_another_game_spares_rules_that_only_share_a_number(new_game):
    others = dict.fromkeys(("19", "21", "27", "127"), "Kites fly.\n\nKites land.")
    table = new_game("open", rules=others)
    for name in ("tax", "renown"):
        table.vote_through(table.propose("ann", f"library:{name}", with_needs=True))
        table.do("ref", "/wait 1d")
    assert provider(table, "renown")
    assert {ref: table.rule(ref).text.strip() for ref in others} == others
    assert "Respect" not in provider(table, "tildex").source
    assert table["players.ann.respect"] is None


def test_a_second_copy_of_a_library_proposal_is_void(nweek):
    table = nweek("tomatoes", "tomatoes")
    assert [p["status"] for p in table.json("proposals")] == ["adopted", "void"]


def test_the_book_of_piece_numbers_from_its_highest_and_outranks_the_rules(nweek):
    table = nweek("board")
    titles = {rule.id: rule.title for rule in table.game.rules.values() if rule.book == "pieces"}
    assert titles == {"1": "Starting Off", "2": "Checker", "3": "Penny"}
    answer = "\n\nSo.\n\n```starlark\ndef answer_legal_placing(placing):\n    return {}\n```"
    adopt(
        table,
        f"{NO_PICTURES}\n\n## Repeal pieces/3\n\n## Enact Nowhere{answer.format(False)}",
        f'## Enact Anywhere in "Book of Piece"{answer.format(True)}',
    )
    assert table.rule("pieces/3").title == "Anywhere"
    table.do("ann", "/place checker E-5")


@pytest.mark.parametrize("starter", ["turns", "open", "classic"])
@pytest.mark.sweep
def test_another_starter_votes_itself_a_board_gardens_and_a_rainbow(new_game, starter):
    table = new_game(starter)
    for name in ("board", "tomatoes", "rainbow"):
        author = table["state.turn"] or "ann"
        if name != "rainbow":
            refusal = table.submit(author, f"library:{name}").record.refusal
            assert ("clock" if name == "board" else "tildex, cards") in refusal.problems[0].message
        number = table.propose(author, f"library:{name}", with_needs=True)
        table.vote_through(number)
        table.do("ref", "/wait 1d")
        assert table.game.edition == number
    table.do("ref", "/wait 10d")
    picture = table.refused("ann", "/place penny A-0").hint.split("```")[1]
    table.do("ann", "/place penny A-0", picture)
    assert len(duties(table, "ann", provider(table, "tomatoes").title)) == 1
    table.do("ann", "/water")
    assert duties(table, "ann", provider(table, "tomatoes").title) == []
    table.do("ann", "/draw")
    assert table["players.ann.tildex"] == 145
    assert table["state.town_square.vines"] == 1
    assert ("Gardens", "") in views(table)
    assert table.rule("pieces/3").title == "Penny"
    assert table.faults == []
    table.verify()


def test_the_library_offers_the_six_and_what_they_need():
    assert {*SIX, "clock", "tildex", "cards"} <= set(LIBRARY)


def test_two_proposals_that_each_bundle_the_clock_leave_one(new_game):
    table = new_game("open")
    for name in ("tax", "tomatoes"):
        table.vote_through(table.propose("ann", f"library:{name}", with_needs=True))
    table.do("ref", "/wait 3d")
    assert provider(table, "tax")
    assert provider(table, "tomatoes")
    assert table["state.nday"] == 3
    assert table.faults == []
