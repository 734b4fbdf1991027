"""Seeded random play: whatever is typed, the game that results is sound."""

import random

import pytest

from gitnomic.model import values
from gitnomic.model.problem import Invalid
from gitnomic.store import log, shipped
from gitnomic.store.store import read_game

NAMES = ["ann", "bob", "cy", "dee", "ref"]
COMMANDS = [
    *["/vote {n} for"] * 12,
    *["/vote {n} against", "/vote {n} abstain", "/withdraw {n}", "/act waves", "/join", "/join"],
    *["/leave", "/pass", "/roll 2d6", "@{name}++", "/end", "/tally", "/nonsense {name}"],
]
REFEREES = [
    *["/wait 2d", "/wait 5d", "/skip", "/redraw", "/void {n} because", "/ratify {n}", "/done {n}"],
    *["/suspend {rule}", "/resume {rule}", "/clear {rule}", "/remove {name}", "/admit {name}"],
    *["/adjust players.{name}.points += 2", '/adjust state.notes.{name} = ["é", {{"a": null}}]'],
]
PROPOSALS = [
    "## Enact Rule {n}\nWords.",
    '## Enact A in "annex"\nWords.\n```starlark\ndef on_act(p, t):\n    1 // (roll(2) - 1)\n```',
    "## Amend {rule}\nOther words.",
    "## Add to {rule}\nMore words.",
    "## Repeal {rule}",
    "## Transmute {rule}",
    "## Once\nCheer.",
    "## Once\n```starlark\nshared('luck').set(roll(100))\n```",
    "---\nemergency: true\n---\n## Repeal {rule}",
    "## Ammend {rule}",
]


def play_at_random(table, dice, moves):
    for _ in range(moves):
        game = table.game
        name = dice.choice([*NAMES, *[game.state.get("turn") or "ann"] * 3])
        blanks = {
            "n": dice.choice([*game.proposals] or [1]),
            "name": dice.choice(NAMES),
            "rule": dice.choice([rule.ref for rule in game.rules.values()] or ["1"]),
        }
        kind = dice.random()
        try:
            if kind < 0.25:
                revise = dice.choice([None, None, None, blanks["n"]])
                table.submit(name, dice.choice(PROPOSALS).format(**blanks), revise)
            elif kind < 0.4:
                table.attempt("ref", dice.choice(REFEREES).format(**blanks))
            else:
                table.attempt(name, dice.choice(COMMANDS).format(**blanks))
        except Invalid as invalid:
            assert "nearly spells" in str(invalid)
        if dice.random() < 0.02:
            table.save()


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.sweep)])
@pytest.mark.parametrize("starter", shipped.starters())
@pytest.mark.sweep
def test_any_mix_of_commands_verifies_and_folds_to_the_stored_state(new_game, starter, seed):
    table = new_game(starter, players=NAMES[:4], seed=str(seed))
    play_at_random(table, random.Random(seed), 200)
    played = table.game
    table.verify()
    *_, (_, folded) = log.history(table.root)
    assert folded == played == read_game(table.root)
    assert played.last_number > 0
    empty = values.size({"players": {}, "state": {}})
    assert abs(played.size + empty - values.size(played.tree)) <= played.seq
