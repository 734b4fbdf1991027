"""`library:polls`."""

import random
from collections import Counter

import pytest
from msgspec.structs import replace
from votelib.evaluate.sequential import TransferableVoteSelector

from gitnomic.model import effects
from tests.support.starters import STARTERS, begun

FIVE = ("ann", "bob", "cy", "dee", "eve")
COLOURS = '"Which colour?" red green "dark blue"'


def closing(table):
    """The poll that closes within three days, and whether that rolled the dice."""
    records = table.do("ref", "/wait 3d").records
    ((poll, record),) = [
        (effect.poll, record)
        for record in records
        for effect in record.effects
        if isinstance(effect, effects.PollClosed)
    ]
    assert not table.faults
    return poll, bool(record.dice)


def result(table, command, answers):
    table.do("ann", f"/poll {command}")
    for name, answer in zip(FIVE, answers, strict=False):
        table.do(name, f"/answer {table.game.last_poll} {answer}")
    return closing(table)


def with_ballots(table, game, rankings):
    """Goes on from `game`, with those answers to poll 1."""
    ballots = dict(zip(game.playing(), rankings, strict=False))
    table.go_back_to(replace(game, polls={1: replace(game.polls[1], ballots=ballots)}))


@pytest.fixture
def table(new_game):
    return begun(new_game, "open", "polls", players=FIVE)


@pytest.mark.parametrize("starter", STARTERS)
def test_a_poll_is_held_in_any_starter(new_game, starter):
    table = begun(new_game, starter, "polls")
    poll, _ = result(table, f"ranked {COLOURS}", ["green red", "RED", "green"])
    assert poll.winners == ("green",)


def test_each_method_counts_in_its_own_way(table):
    start = table.game
    for command, answers, winners in [
        (f"plurality {COLOURS}", ["red", "green", "green"], ["green"]),
        (f"Plurality {COLOURS}", ["red", '"dark blue"'], ["red", "dark blue"]),
        (f"plurality {COLOURS}", [], []),
        ("approval “Which?” red, green, grey", ["red green", "grey green", "red green"], ["green"]),
        (f"approval {COLOURS}", [], []),
        ("ranked Which? a b c", ["a", "a", "b", "b", "c b"], ["b"]),
        ("ranked Which? a b c d", ["a", "a", "a", "b", "c"], ["a"]),
        ("ranked Which? a b", [], []),
        ('consent "Shall we rest?"', [], ["consent"]),
        ('consent "Shall we rest?"', ["consent", "consent", "Object"], ["object"]),
        ('consent "Shall we rest?" Object aye', ["aye"], ["aye"]),
        ('consent "Rest when?" now later', ["later"], ["later"]),
        ('consent "Rest when?" now later', ["later", "now"], ["now"]),
        ('consent "Rest when?" now later', ["later", "later", "object"], ["object"]),
    ]:
        table.go_back_to(start)
        poll, rolled = result(table, command, answers)
        assert (list(poll.winners), rolled) == (winners, False), (command, answers)


def test_a_poll_runs_its_days_so_that_an_objection_can_be_taken_back(table):
    table.do("ann", '/poll consent "Shall we rest?"')
    for name in FIVE:
        table.do(name, "/answer 1 object")
    table.do("ref", "/wait 71h")
    for name in FIVE:
        table.do(name, "/answer 1 consent")
    assert closing(table)[0].winners == ("consent",)


def test_what_could_be_misread_is_refused_with_a_hint(table):
    table.do("ann", f"/poll plurality {COLOURS}")
    for command in [
        "/poll plurality Which colour? red green",
        '/poll ranked "Which colour?" red',
        '/poll approval "Which colour?"',
        '/poll borda "Which colour?" red green',
        "/answer 1 red green",
        "/poll cancel 1",
    ]:
        assert table.refused("bob", command).hint, command
    assert not table.faults


@pytest.mark.sweep
def test_cancelling_a_poll_makes_room_for_another(new_game):
    table = begun(new_game, "open", "polls")
    for _ in range(20):
        table.do("ann", "/poll consent Rest?")
    table.refused("ann", "/poll consent Rest?")
    table.do("bob", "/poll consent Rest?")
    table.do("ann", "/poll cancel 3")
    table.do("ann", "/poll consent Rest?")
    assert 3 not in table.game.polls


@pytest.mark.sweep
def test_the_dice_settle_a_tie_for_last_place(new_game):
    table = begun(new_game, "turns", "polls")
    winners = set()
    for _ in range(12):
        poll, rolled = result(table, "ranked Which? a b c", ["a b", "b c", "c b"])
        assert rolled
        winners.add(poll.winners)
    assert winners == {("b",), ("c",)}
    table.verify()


def untied_winner(rankings):
    """Votelib's winner, or None where it meets a tie for last place, which it will not settle."""
    try:
        return TransferableVoteSelector().evaluate(dict(Counter(rankings)), 1)[0]
    except NotImplementedError:
        return None


@pytest.mark.sweep
def test_the_runoff_agrees_with_votelib_wherever_no_tie_arises(new_game):
    table = begun(new_game, "turns", "polls", players=[f"p{n}" for n in range(40)])
    table.do("p0", "/poll ranked Which? a b c d e f")
    opened, dice, seen = table.game, random.Random(0), Counter()
    for _ in range(1000):
        options, is_full = "abcdef"[: dice.randint(2, 6)], dice.random() < 0.5
        rankings = [
            tuple(dice.sample(options, len(options) if is_full else dice.randint(1, len(options))))
            for _ in range(dice.randint(5, 40))
        ]
        if expected := untied_winner(rankings):
            with_ballots(table, opened, rankings)
            poll, rolled = closing(table)
            assert (poll.winners, rolled) == ((expected,), False), rankings
            firsts = Counter(ranking[0] for ranking in rankings)
            seen[is_full, firsts[expected] < max(firsts.values())] += 1
    assert min(seen[True, False], seen[False, False]) > 100
    assert seen[True, True] + seen[False, True], "no winner came from behind"


@pytest.mark.sweep
@pytest.mark.parametrize("method", ["approval", "ranked"])
def test_a_hundred_options_and_six_hundred_voters_fit_the_budget(new_game, method):
    table = begun(new_game, "turns", "polls")
    seats = {f"p{n}": replace(table.game.roster["ann"], name=f"p{n}") for n in range(597)}
    table.go_back_to(replace(table.game, roster=table.game.roster | seats))
    options, dice = [f"option{n}" for n in range(100)], random.Random(0)
    table.do("ann", f"/poll {method} Which? {' '.join(options)}")
    with_ballots(table, table.game, [tuple(dice.sample(options, 100)) for _ in range(600)])
    assert len(closing(table)[0].winners) == (100 if method == "approval" else 1)
