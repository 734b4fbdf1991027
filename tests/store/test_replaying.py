"""`verify` finds the same however the log is shared out among the cores."""

import json
import os
import shutil

import pytest

from gitnomic.play.checks import replaying
from tests.support.forgery import place_of, records_of, reseal, with_move
from tests.support.games import Local, gitnomic

SEGMENT = "state/log/000/000000.jsonl"


@pytest.fixture(scope="module")
def original(tmp_path_factory, runner):
    table = Local.new(tmp_path_factory.mktemp("played") / "game", runner, "open")
    table.begin()
    for number in range(1, 5):
        table.vote_through(table.propose("ann", f"## Enact Tea {number}\n\nThere is tea."))
        table.do("ref", f"/adjust state.cups = {number}")
        table.do("ref", "/wait 1d")
    # This sets a timer after the last change of the rules, and it then fires.
    table.do("ann", "/act I rest.")
    table.do("ref", "/wait 20d")
    assert table.game.playing() == []
    table.save()
    return table.root


@pytest.fixture
def root(original, tmp_path):
    return shutil.copytree(original, tmp_path / "game")


def forge(root, number):
    records = records_of(root)
    place = place_of(records, f"/adjust state.cups = {number}")
    records[place] = with_move(records[place], text="/adjust state.cups = 9")
    reseal(root, records)
    return place + 1


def places(root, monkeypatch):
    """Where the problems are, which must not depend on the stints or the cores."""
    found = set()
    for records, cores in [(500, 1), (2, 1), (3, 2), (7, 4)]:
        monkeypatch.setattr(replaying, "STINT_RECORDS", records)
        monkeypatch.setattr(replaying, "cores", lambda cores=cores: cores)
        found.add(gitnomic("verify", "--fresh", "--json", folder=root).stdout)
    [verdict] = map(json.loads, found)
    return [(problem["file"], problem["line"]) for problem in verdict["problems"]]


def tear(root):
    (root / SEGMENT).write_bytes((root / SEGMENT).read_bytes()[:-20])


def test_an_honest_game_verifies(root, monkeypatch):
    assert places(root, monkeypatch) == []


def test_the_first_forgery_is_named_though_worse_follows(root, monkeypatch):
    forge(root, 4)
    first = forge(root, 2)
    tear(root)
    assert places(root, monkeypatch) == [(SEGMENT, first)]


def test_damage_is_named_at_its_line(root, monkeypatch):
    last = len(records_of(root))
    tear(root)
    assert places(root, monkeypatch) == [(SEGMENT, last)]


@pytest.mark.sweep
def test_the_records_of_a_sandbox_that_died_are_run_again(root, monkeypatch):
    monkeypatch.setattr(replaying, "step", lambda *args: os._exit(1))
    assert places(root, monkeypatch) == []
    forged = forge(root, 3)
    assert places(root, monkeypatch) == [(SEGMENT, forged)]
