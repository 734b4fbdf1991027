"""The `dynasty` starter: declaring victory, the halt, and ascending."""

import re
from pathlib import Path

import pytest

from gitnomic.engine import queries
from gitnomic.formats.markdown import blocks
from gitnomic.model import effects
from gitnomic.play.trial import trial
from gitnomic.store import shipped
from tests.support.games import CHECKOUT, rule, said
from tests.support.starters import adopt

FIVE = ("ann", "bob", "cy", "dee", "eve")
KITES = "## Enact Kites\n\nKites fly.\n"
CALL = f"---\ntype: cfj\n---\n{KITES}"
DIGGING = (Path(__file__).parent / "digging.md").read_text()


def declare(table, name="bob", answers=""):
    table.do(name, "/declare I have won.")
    for voter, answer in zip(FIVE, answers.split(), strict=False):
        table.do(voter, f"/answer {table.game.last_poll} {answer}")


def win(table, name="bob"):
    declare(table, name, "yes yes yes")
    table.do("ref", "/wait 12h")
    assert table["state.emperor"] == name


def texts(table):
    return {found.ref: (found.title, found.text) for found in table.game.rules.values()}


def terms(table):
    return table.rule("core/1").title, table.rule("core/2").title


def duties(table, name):
    return table.runner.ask(queries.duties, table.game, [name])[name]


def test_two_dynasties_play_from_start_to_ascension_and_verify(new_game):
    table = new_game("dynasty", players=(), start=None)
    table.play(Path(__file__).parents[1] / "two-dynasties.txt")
    assert table.game.outcomes == {1: "adopted", 2: "rejected", 3: "adopted", 4: "adopted"}
    assert (terms(table), table.game.round_title) == (("Miner", "Foreman"), "Under the Mountain")
    assert table["players.dee"] == {"active": True, "victories": 1}
    assert not table.faults
    table.verify()
    assert [poll["winners"] for poll in table.json("polls")] == [["no"], ["yes"], ["yes"]]


@pytest.mark.parametrize(
    ("answers", "hours", "emperor"),
    [
        ("yes YES yes no no", 12, "bob"),
        ("yes yes no", 48, "bob"),
        ("yes yes", 48, "ann"),
        ("yes yes no no", 48, "ann"),
        ("no no no no no", 48, "ann"),
    ],
)
def test_when_and_how_a_declaration_is_decided(table, answers, hours, emperor):
    declare(table, "bob", answers)
    table.do("ref", f"/wait {hours * 60 - 1}m")
    assert table.game.polls
    table.do("ref", "/wait 1m")
    assert (table.game.polls, table["state.emperor"]) == ({}, emperor)


@pytest.mark.parametrize("move", ["/answer 1 yes", "/leave"])
def test_after_the_first_hours_a_quorum_carries_it_at_once(table, move):
    table.do("eve", "/leave")
    declare(table, "bob", "yes yes")
    table.refused("dee", "/answer 1 yes no")
    table.do("ref", "/wait 20h")
    table.do("dee", move)
    assert table["state.emperor"] == "bob"


def test_one_who_fails_waits_five_days_and_nobody_else_does(table):
    declare(table)
    table.do("ref", "/wait 48h")
    declare(table, "cy")
    table.do("cy", "/leave")
    table.do("cy", "/join")
    assert table.refused("cy", "/declare Again.").rule == "core/7"
    table.do("ref", "/wait 119h")
    assert table.refused("bob", "/declare Again.").rule == "core/7"
    table.do("ref", "/wait 1h")
    declare(table)


@pytest.mark.parametrize("has_won", [False, True])
def test_a_halt_stops_all_but_calls_for_judgement(table, has_won):
    adopt(table, DIGGING)
    table.propose("cy", KITES)
    declare(table, "bob", "yes yes yes" if has_won else "")
    table.vote_through(2)
    table.do("ref", "/wait 13h")
    refusals = [table.refused("cy", text) for text in ("/dig", "/act digs", "/declare Me too.")]
    refusals += [table.submit("cy", DIGGING, revise).record.refusal for revise in (None, 2)]
    assert {refusal.rule for refusal in refusals} == {"core/9"}
    table.vote_through(table.propose("cy", CALL))
    assert table.game.outcomes == {1: "adopted", 3: "adopted"}
    table.do(*(("bob", "/ascend Kites") if has_won else ("ref", "/wait 35h")))
    assert table.game.outcomes[2] == "adopted"
    table.do("cy", "/act flies a kite")


def test_a_winner_who_goes_quiet_or_leaves_does_not_hold_up_the_game(table):
    win(table)
    assert (len(duties(table, "bob")), duties(table, "ann")) == (1, [])
    table.do("bob", "/leave")
    assert table["state.emperor"] == "ann"
    table.do("ref", "/wait 5d")
    table.propose("dee", CALL)
    table.do("ref", "/wait 2d")
    assert len(duties(table, "dee")) == 1
    ending = table.do("dee", "/ascend Kites").record.effects
    assert [e.winners for e in ending if isinstance(e, effects.RoundEnded)] == [("bob",)]
    assert (table["round"], table["players.bob.victories"]) == (2, 1)


@pytest.mark.sweep
def test_ascending_clears_what_was_dynastic_and_keeps_the_rest(new_game):
    medals = rule('medals = stat("medals")')
    table = new_game("dynasty", FIVE, rules={"core/20": medals})
    adopt(table, DIGGING)
    table.do("cy", "/dig")
    table.do("ref", "/adjust players.cy.medals = 2")
    table.do("ref", '/adjust state.weather = "wet"')
    win(table)
    table.do("bob", '/ascend "Kites"')
    assert {found.book for found in table.game.rules.values()} == {"core"}
    assert table["players.cy"] == {"active": True, "medals": 2, "victories": 0}
    assert table["state"] == {"emperor": "bob", "ascension": {"theme": "Kites"}, "queue": []}


@pytest.mark.sweep
def test_terms_can_be_replaced_again_and_again_and_put_back(table):
    before = texts(table)
    for address, expected in [
        ("player=miner emperor=Foreman", ("Miner", "Foreman")),
        ("Emperor = “Chief Miner”.", ("Miner", "Chief Miner")),
        ("player=Deck Hand", ("Deck Hand", "Chief Miner")),
        ('emperor="Deck Hand", player="Chief Miner"', ("Chief Miner", "Deck Hand")),
        ("player=Elf emperor=Will-o'-the-Wisp", ("Elf", "Will-o'-the-Wisp")),
        ("player=AI emperor=Ægir", ("AI", "Ægir")),
        ("player=Player emperor=Emperor", ("Player", "Emperor")),
    ]:
        win(table)
        table.do("bob", f'/ascend "A theme" {address}')
        assert terms(table) == expected
        words = dict(zip(("Player", "Emperor"), expected, strict=True))
        pattern = re.compile(r"\b(Player|Emperor)\b")
        assert texts(table) == {
            ref: tuple(pattern.sub(lambda found, new=words: new[found[0]], text) for text in both)
            for ref, both in before.items()
        }
    assert not any(found.lagging for found in table.game.rules.values())


@pytest.mark.sweep
def test_a_term_that_a_proposal_replaced_is_the_one_that_an_ascension_replaces(table):
    adopt(table, '## Replace "Emperor" with "Queen" everywhere')
    win(table)
    table.do("bob", "/ascend Bees emperor=Keeper")
    assert terms(table) == ("Player", "Keeper")
    assert "Queen" not in str(texts(table))


@pytest.mark.sweep
def test_a_game_that_is_begun_again_keeps_its_terms(table):
    win(table)
    table.do("bob", "/ascend Bees emperor=Queen")
    table.vote_through(table.propose("ann", "## Once\n\n```starlark\nend_game()\n```"))
    table.do("ref", "/wait 12h")
    table.do("ref", "/again emperor=cy")
    assert table["state.emperor"] == "cy"
    win(table)
    table.do("bob", "/ascend Hives emperor=Keeper")
    assert (table["round"], terms(table)) == (4, ("Player", "Keeper"))


@pytest.mark.sweep
def test_the_manuals_way_to_keep_a_ready_made_rule_outlasts_an_ascension(table):
    page = blocks((CHECKOUT / "docs/starters/dynasty.md").read_text())
    adopt(table, next(block.text for block in page if block.language == "markdown"))
    table.do("cy", "/poll consent Rest?")
    win(table)
    table.do("bob", "/ascend Witchcraft player=Witch")
    assert "Any Witch may open a poll" in table.rule("core/11").text
    table.do("cy", "/answer 1 object")


@pytest.mark.sweep
def test_a_halt_is_not_blamed_on_a_call_for_judgement(table):
    win(table)
    number = table.propose("cy", CALL)
    draft = table.game.proposals[number].draft
    assert not table.runner.ask(trial, table.game, draft, "cy", number).unplayable


def test_a_long_reason_is_no_bar_to_declaring(table):
    reason = "I have won. " * 200 + "Truly."
    assert reason in said(table.do("bob", f"/declare {reason}"))


def test_no_article_or_plural_in_the_prose_depends_on_a_term():
    prose = "\n".join(text.partition("```")[0] for text in shipped.starter("dynasty").values())
    assert re.findall(r"(?i)\ban?\s+(?:player|emperor)\b|\b(?:player|emperor)s\b", prose) == []


def test_a_theme_is_kept_as_it_was_written(table):
    win(table)
    won = table.game
    for address, theme in [
        ("Kites", "Kites"),
        ("“The Open Sea”.", "The Open Sea"),
        ('"The "Deep" Mine" player=Miner', 'The "Deep" Mine'),
        ('"E = mc², *or* [so](x) <b>" emperor=Einstein', "E = mc², *or* [so](x) <b>"),
        ('"Über player=Miner"', "Über player=Miner"),
    ]:
        table.go_back_to(won)
        table.do("bob", f"/ascend {address}")
        assert table.game.round_title == table["state.ascension.theme"] == theme


def test_a_theme_alone_needs_no_quotes(table):
    win(table)
    table.do("bob", "/ascend The Open Sea")
    assert table.game.round_title == "The Open Sea"


def test_an_address_that_could_be_misread_is_refused(table):
    win(table)
    for address in [
        "The Open Sea player Sailor",
        '"The Open Sea',
        '""',
        f'"{"long " * 30}"',
        "player=Miner",
        'player=Miner "Mines"',
        '"Mines" player "Miner"',
        "Deep Mines player=Miner",
        "Mines king=Foreman",
        "Mines player=Miner player=Digger",
        "Mines player=",
        "Mines player= emperor=Foreman",
        "Mines player=**Miner**",
        "Mines player={{ hours }}",
        f"Mines player={'x' * 31}",
        "Mines player=Miner emperor=miners",
        "Mines player=Emperor",
        "Mines player=Author",
        "Mines emperor=Referee",
    ]:
        refusal = table.refused("bob", f"/ascend {address}")
        assert (refusal.rule, bool(refusal.hint)) == ("core/8", True), address
