"""The game does not depend on when the referee happened to run."""

import random

import pytest

from tests.support.hosted import DAY, HALL, changes, idea

PEOPLE = ("ann", "bob", "cy", "dee")


def history(seed):
    """Steps of (act, whether a run must follow), so that each revision is first seen alike."""
    dice, pulls = random.Random(seed), []

    def text(number):
        return dice.choice([idea(f"Idea {number}"), changes(f"## Set 1 days = {number % 3 + 1}")])

    for number in range(36):
        who = dice.choice(PEOPLE)
        kind = dice.choices(
            ["open", "revise", "review", "vote", "command", "admit", "close", "wait"],
            [1, 1, 8, 3, 3, 2, 0.5, 2],
        )[0]
        if kind == "open" or number < 2:
            pulls.append((len(pulls) + 2, dice.choice(PEOPLE[:3])))
            yield ("open_pull", pulls[-1][1], text(number)), True
            continue
        pull, author = dice.choice(pulls[-2:])
        if kind == "revise":
            yield ("force_push", pull, text(number)), True
        elif kind == "review" and who != author:
            states = ["APPROVED", "APPROVED", "CHANGES_REQUESTED", "COMMENTED"]
            yield ("review", who, pull, dice.choice(states)), False
        elif kind == "vote":
            yield (
                ("comment", who, pull, f"/vote {dice.choice(['for', 'against', 'abstain'])}"),
                False,
            )
        elif kind == "command":
            command = dice.choice(
                ["/gamble", "/gamble\n/act bows", "/join", "/tally", "/vote 1 for"]
            )
            yield ("comment", who, HALL, command), False
        elif kind == "admit":
            yield (
                ("comment", *dice.choice([("dee", HALL, "/join"), ("host", HALL, "/admit dee")])),
                False,
            )
        elif kind == "close":
            yield ("close", dice.choice([author, "host"]), pull), False
        elif kind == "wait":
            yield ("wait", dice.randrange(DAY * 2)), False


def played(game, steps, cut):
    game.hub.tick = 0
    for (act, *arguments), must_run in steps:
        game.wait(7)
        getattr(game if act == "wait" else game.hub, act)(*arguments)
        if must_run or cut():
            game.sync()
    game.wait(4 * DAY)
    game.sync()
    return game.records


def essence(record):
    """The forge numbers the engine's own comments too, so ids and commits differ with the cuts."""
    given = record.input
    said = [getattr(effect, "text", None) for effect in record.effects]
    return given.time, given.actor, type(given.move), record.dice, record.refusal, said


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.sweep
def test_the_game_is_the_same_however_the_history_is_cut_into_runs(begun, tmp_path, seed):
    steps, dice = list(history(seed)), random.Random(seed)
    results = []
    for name, cut in (("rare", lambda: False), ("often", lambda: dice.random() < 0.4)):
        with begun.copy(tmp_path / name) as game:
            records = played(game, steps, cut)
            results.append((list(map(essence, records)), game.game))
    assert sum(len(record.closed) for record in records) >= 2
    assert results[0] == results[1]
