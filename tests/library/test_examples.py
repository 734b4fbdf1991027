"""The examples in the starters' rules and the library's."""

from functools import cache

import pytest

from gitnomic.formats.examples import apart
from gitnomic.model.identity import Identity
from gitnomic.play import moves, rehearsing
from gitnomic.play.trial import examples_of, trial
from gitnomic.play.trying.examples import of_rule
from gitnomic.store.shipped import LIBRARY
from tests.support.games import Local
from tests.support.starters import STARTERS, including

# A portable rule is in the library under each name that it provides. One of them will do.
NAMES = sorted({LIBRARY[name]: name for name in reversed(list(LIBRARY))}.values())
# What these do depends on how the game numbers, decides and scores its proposals.
WITHOUT_EXAMPLE = {"endorse", "welcome"}
in_every_starter = pytest.mark.parametrize("starter", STARTERS)


@pytest.fixture(scope="module")
def begun(tmp_path_factory, runner):
    """Gives a starter's game as it began. Each is made once."""

    @cache
    def made(starter):
        table = Local.new(tmp_path_factory.mktemp(starter) / "game", runner, starter)
        table.begin()
        return table, table.game

    def afresh(starter):
        table, beginning = made(starter)
        table.go_back_to(beginning)
        return table

    return afresh


def drafted(table, text):
    read = moves.draft_of_text(text, table.game, with_needs=True)
    return moves.complete(read, table.runner, table.game)


def adopt_unvoted(table, text):
    outcome = rehearsing.adopt(table.table, Identity("ann"), drafted(table, text))
    assert not outcome.record.refusal, outcome.record.refusal


def lacking(table):
    provided = {name for rule in table.game.rules.values() for name in rule.provides}
    return [name for name in NAMES if name not in provided]


def failures(played):
    return [f"{one.rule_title}, {one.title}: {one.failure}" for one in played if one.failure]


def assert_all_pass(table):
    played, reached_all = table.runner.ask(examples_of, table.game)
    assert failures(played) == []
    assert reached_all
    assert len(played) == sum(len(of_rule(rule)) for rule in table.game.rules.values()) >= 3
    assert all(one.title for one in played)


def assert_clean_trial(table, text):
    result = table.runner.ask(trial, table.game, drafted(table, text))
    assert failures(result.examples) == []
    assert (result.faults, result.suspended, result.void) == ((), (), "")
    assert not result.cut_short and not result.unplayable
    assert [problem for problem in result.problems if not problem.warning] == []
    return result


def assert_library_trial(table, name):
    result = assert_clean_trial(table, f"library:{name}")
    played = {one.title for one in result.examples if one.own}
    assert played >= {example.title for example in apart(LIBRARY[name])[1]}


@in_every_starter
def test_a_starters_examples_pass(begun, starter):
    assert_all_pass(begun(starter))


def test_each_library_proposal_that_can_have_an_example_has_one():
    assert {name for name in NAMES if not apart(LIBRARY[name])[1]} == WITHOUT_EXAMPLE


def test_the_librarys_examples_pass_together(begun):
    table = begun("nweek")
    adopt_unvoted(table, including(*lacking(table)))
    assert_all_pass(table)


@pytest.mark.sweep
@in_every_starter
@pytest.mark.parametrize("name", NAMES)
def test_a_library_proposal_has_a_clean_trial_run(begun, starter, name):
    table = begun(starter)
    # One that the starter already has is played as the starter's own.
    if name in lacking(table):
        assert_library_trial(table, name)


@pytest.mark.sweep
@in_every_starter
def test_the_whole_library_is_adopted_one_by_one_and_breaks_no_example(new_game, starter):
    room = ("208.goal=9999", "209.most=99") if starter == "classic" else ()
    table = new_game(starter, settings=room)
    while names := lacking(table):
        assert_library_trial(table, names[0])
        adopt_unvoted(table, f"library:{names[0]}")
    assert_all_pass(table)


@pytest.mark.parametrize(
    ("starter", "change"),
    [
        ("turns", "Set M-1 lead = 3"),
        ("nweek", "Set 1 hours = 6"),
    ],
)
def test_an_ordinary_change_of_a_setting_breaks_no_example(begun, starter, change):
    assert_clean_trial(begun(starter), f"## {change}\n")


@pytest.mark.sweep
def test_a_dynastys_examples_outlast_its_terms(begun):
    table = begun("dynasty")
    for terms in ("player=Deckhand emperor=Commodore", "player=Guest emperor=Tea"):
        table.do("ref", '/adjust state.ascension.winner = "ann"')
        table.do("ann", f'/ascend "Next" {terms}')
        assert_all_pass(table)
