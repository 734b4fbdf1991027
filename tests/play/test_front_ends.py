"""One seeded script gives the same effects, wherever it is played. Each front end joins this."""

import msgspec
import pytest

from gitnomic import api
from gitnomic.store import log
from tests.support.games import gitnomic, rule
from tests.support.hosted import RULES, Hosted

HELPING = """
def aid(player, name):
    stat("coins").add(name, roll(6))

pattern("help <name:player>", aid, "aid", "Help someone.")
"""
# What says when, and by which way, a move came.
CIRCUMSTANCES = {"joined", "opened", "revised", "closed", "deadline", "account", "pull", "file"}
# A rehearsal's dice go by a record's number, and only some front ends log refusals: those go last.
SCRIPT = [
    ("ann", "/join"),
    ("bob", "Me too.\n\n/JOIN"),
    ("cy", "/join\n/link slack U3"),
    ("host", "/start"),
    ("ann", "/gamble\n> /leave\n\nhelp @bob"),
    ("bob", "help cy"),
    ("cy", "/tally"),
    ("cy", "/act sings\n```\nLa la.\n```"),
    ("ann", "# Shorter\n\n## Set 1 days = 2\n"),
    ("bob", "/vote 1 “against”"),
    ("cy", "/vote #1 For"),
    ("bob", "# Rude\n\n## Repeal 3\n"),
    ("bob", "/withdraw 2"),
    ("host", "/adjust players.cy.coins += 5 because of the song"),
    ("cy", "/gamble\n/leave"),
    ("ann", "/remove bob"),
    ("bob", "/gambel"),
    ("bob", "/gamble\n" * 21),
    ("cy", "/gamble"),
    ("bob", "/act bows"),
]


def terminal(game, name, text):
    if text.startswith("# "):
        file = game.root.parent / "idea.md"
        file.write_text(text)
        gitnomic("propose", "--as", name, file, folder=game.root)
    else:
        gitnomic("do", "--as", name, "-", folder=game.root, input=text)


def transcript(game, name, text):
    """It has one command to a line, so it says what it can."""
    if "\n" in text:
        return terminal(game, name, text)
    (game.root.parent / "t.txt").write_text(f"{name}: {text}\n")
    return gitnomic("play", game.root.parent / "t.txt", folder=game.root)


def program(game, name, text):
    with api.open_game(game.root) as opened:
        (opened.propose if text.startswith("# ") else opened.do)(name, text)


def forge(game, name, text):
    if text.startswith("# "):
        game.hub.open_pull(name, {"proposals/idea.md": text})
    else:
        game.say(name, text)
    game.sync()


def effects_of(front_end, folder):
    with Hosted(folder) as game:
        game.found(RULES | {"rules/4.md": rule(HELPING)}, {"referee": "host"})
        for name, text in SCRIPT:
            front_end(game, name, text)
        assert gitnomic("verify", folder=game.root).exit_code == 0
        records = [record for record, _ in log.history(game.root) if not record.refusal]
        return [placeless(msgspec.to_builtins([r.input.actor, r.dice, r.effects])) for r in records]


def placeless(value):
    if isinstance(value, dict):
        return {key: placeless(item) for key, item in value.items() if key not in CIRCUMSTANCES}
    return [*map(placeless, value)] if isinstance(value, list | tuple) else value


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    return effects_of(terminal, tmp_path_factory.mktemp("terminal"))


@pytest.mark.sweep
def test_the_script_rolls_dice_and_decides_proposals(local):
    closed = [e["proposal"] for _, _, effects in local for e in effects if e["kind"] == "closed"]
    assert [proposal["status"] for proposal in closed] == ["adopted", "withdrawn"]
    assert [actor for actor, dice, _ in local if dice] == ["ann", "ann", "bob", "cy"]


@pytest.mark.parametrize("front_end", [transcript, program, forge])
@pytest.mark.sweep
def test_every_front_end_gives_the_effects_that_the_terminal_does(local, front_end, tmp_path):
    assert effects_of(front_end, tmp_path) == local
