"""Games that format 1 stored, each with what it showed then. Never record them again."""

import json
from pathlib import Path

import pytest

from tests.support.games import Local, git

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format-1"


def holds(now, then):
    """Whether all that was shown then is still there. A later release may add to it."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize("starter", ["turns", "nweek", "classic", "open"])
def test_a_recorded_game_opens_whole_verifies_and_plays_on(starter, tmp_path, runner):
    git(tmp_path, "clone", FIXTURES / f"{starter}.bundle", "game")
    table = Local(tmp_path / "game", runner)
    for command, shown in json.loads((FIXTURES / f"{starter}.json").read_text()).items():
        assert holds(table.json(command), shown), command
    verdict = table.json("verify")
    assert verdict["replayed"] == verdict["records"] > 0
    assert (verdict["differences"], verdict["notes"]) == ([], [])
    table.do("ann", "/hug dee")
    assert table["players.dee.hugs"] in range(1, 7)
    assert table.cli("publish", "-o", tmp_path / "site").exit_code == 0
