"""`gitnomic.api`, and the examples in its manual."""

import json
import os
import subprocess
import sys

import pytest

from gitnomic import api
from gitnomic.formats.markdown import blocks
from tests.support.games import CHECKOUT, gitnomic

PAGE = (CHECKOUT / "docs/api.md").read_text()


@pytest.fixture
def game(new_game):
    local = new_game("open")
    local.save()
    with api.open_game(local.root) as opened:
        yield opened


def test_the_examples_run_as_one_program(tmp_path):
    program = "\n".join(block.text for block in blocks(PAGE) if block.language == "python")
    assert program.count("assert ") > 5
    environment = {**os.environ, "PYTHONPATH": str(CHECKOUT / "tools")}
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=environment, check=True)


def test_the_manual_names_all_that_is_promised():
    members = [*vars(api.Game), *api.Result.__annotations__]
    assert [n for n in (*api.__all__, *members) if n[0] != "_" and f"`{n}" not in PAGE] == []


def test_it_reads_what_the_commands_print(game):
    game.propose("ann", "library:clock")
    game.propose("bob", "\ufeff# Tea\r\n\r\n## Enact Tea\r\n\r\nThere is tea.\r\n")
    assert game.proposals()[1]["title"] == "Tea"
    for command, *args in (["status"], ["rules"], ["proposals"], ["tally", 2], ["verify"]):
        printed = gitnomic(command, *args, "--json", folder=game.folder).stdout
        assert getattr(game, command)(*args) == json.loads(printed)


def test_an_id_is_its_senders_own_and_a_proposal_is_made_once(game):
    first, other = (game.propose(name, "## Enact Tea\n\nTea.", id="1") for name in ("ann", "bob"))
    again = game.propose("Ann", "Not even a proposal.", id="1")
    assert [result.repeated for result in (first, other, again)] == [False, False, True]
    assert (again.records, game.status()["open"]) == (first.records, [1, 2])


def test_bad_input_is_named_and_changes_nothing(game, tmp_path):
    before = game.status()
    [problem] = game.check("# Idea\n\n## Repeal 99\n")["problems"]
    assert (problem["file"], problem["line"]) == ("proposal.md", 3)
    assert game.propose("ann", "## Repeal 99").problems
    for call in (
        lambda: game.do("ann", " "),
        lambda: game.propose("ann", "x" * 3_000_000),
        lambda: game.do("ann", "/act bows\n" + "talk\n" * 200_000),
        lambda: game.do(api.Identity("ref", "forge", "1"), "/remove ann"),
        lambda: game.tally(9),
        lambda: api.open_game(tmp_path),
        lambda: api.new_game(game.folder),
        lambda: api.new_game(tmp_path / "new", "tunrs"),
        lambda: api.new_game(tmp_path / "new", referee="a b"),
    ):
        with pytest.raises(api.Invalid):
            call()
    assert game.status() == before
