"""Games that each release stored, with what they showed then. Never record them again."""

import json

import pytest

from gitnomic.store.state_files import SEALED
from tests.support.fake_beacon import FakeBeacon
from tests.support.games import Local
from tests.support.recorded import FORMAT_1, FORMAT_2, hosted_game, local_game

STARTERS = ["turns", "nweek", "classic", "open"]
GAMES = [(FORMAT_1, name) for name in STARTERS] + [(FORMAT_2, n) for n in [*STARTERS, "dynasty"]]
# A rehearsal's /adopt, and an edit by hand.
LISTED = {(FORMAT_2, "nweek"): 1, (FORMAT_2, "open"): 1}


def holds(now, then):
    """Whether all that was shown then is still there. A later release may add to it."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize(("fixtures", "starter"), GAMES, ids=lambda one: getattr(one, "name", one))
def test_a_recorded_game_opens_whole_verifies_and_plays_on(fixtures, starter, tmp_path, runner):
    table = Local(local_game(starter, tmp_path / "game", fixtures), runner)
    for command, shown in json.loads((fixtures / f"{starter}.json").read_text()).items():
        assert holds(table.json(command), shown), command
    verdict = table.json("verify")
    assert verdict["replayed"] == verdict["records"] > 0
    assert verdict["differences"] == []
    assert len(verdict["notes"]) == LISTED.get((fixtures, starter), 0)
    table.do("ann", "/hug dee")
    assert table["players.dee.hugs"] > 0
    assert table.cli("publish", "-o", tmp_path / "site").exit_code == 0


@pytest.mark.parametrize("name", ["hosted", "sealed"])
def test_a_hosted_game_of_format_2_goes_on_from_mid_play(name, tmp_path):
    with hosted_game(name, tmp_path, FORMAT_2) as game, FakeBeacon(lambda: game.hub.now) as beacon:
        assert (game.root / SEALED).exists() == (name == "sealed")
        assert game.proposal(2).reasons == {"ann": "it is late"}
        game.configure(beacon.settings)
        if name == "hosted":
            game.say("ann", "/gamble")
            game.hub.review("cy", game.proposal(2).pull.number)
        game.sync()
        assert (game.proposal(2).status, list(game.game.proposals)) == ("adopted", [3])
        assert [record.input.actor for record in game.records if record.dice] == ["bob", "ann"]
        game.assert_sound()
