"""No name takes the place of another's file, and a name is the same however it was typed."""

import os
import shutil
import subprocess
import sys
import unicodedata

import pytest

from gitnomic.store.shipped import PACKAGE
from tests.support.games import Local, git, gitnomic, rule
from tests.support.recorded import local_game, run_engine

ADOPT = rule("def answer_outcome(p):\n    return adopt()")
ZOE = "zoë"
APART = unicodedata.normalize("NFD", ZOE)


def in_book(book, title="Annexed"):
    declaring = f"## Enact Books\n```yaml\nbooks: {{{book}: {{title: {title}}}}}\n```\nA book.\n"
    return f'{declaring}## Enact Inside in "{title}"\nWords.\n'


@pytest.fixture
def game(new_game):
    return new_game(None, rules={"1": ADOPT})


@pytest.mark.parametrize("book", ["1.md", "1.MD", "README.md", "2.md", "aux", "Con.d"])
def test_a_book_cannot_take_the_name_of_a_file(game, book):
    [problem] = game.submit("ann", in_book(book)).record.refusal.problems
    assert (problem.line, book in problem.message) == (6, True)


def test_a_rule_cannot_take_the_name_of_a_book_and_a_book_has_one_folder(game):
    game.propose("ann", in_book("3.MD"))
    game.propose("ann", "## Enact Next\nWords.\n## Enact Wish\n```yaml\nid: nul\n```\nWords.")
    game.propose("ann", in_book("3.md", "Second") + in_book("Main", "Third"))
    refs = {found.ref for found in game.game.rules.values()}
    assert refs == {"1", "2", "4", "5", "6", "7", "8", "3.MD/1", "3.MD/2"}
    game.verify()


@pytest.fixture(scope="module")
def wedged(tmp_path_factory):
    """Release 0.1.0 has adopted a book called 1.md, and can do nothing more."""
    root = local_game("own-names", tmp_path_factory.mktemp("wedged") / "game")
    (root.parent / "p.md").write_text(in_book("1.md"))
    script = "ann: /propose p.md\nbob: /vote 3 for\ncy: /vote 3 for\n"
    (root.parent / "t.txt").write_text(script)
    for command in (["play", "../t.txt"], ["status"]):
        assert run_engine(root / "tools", root, *command).returncode == 3
    return root


@pytest.mark.parametrize(
    ("copy", "command"),
    [(False, "do --as ann /tally\n/leave"), (True, "restore"), (False, "upgrade")],
    ids=["a move", "restore in a clone", "upgrade"],
)
@pytest.mark.sweep
def test_a_game_in_which_one_did_is_mended(wedged, tmp_path, runner, copy, command):
    root = tmp_path / "game"
    if copy:
        git(tmp_path, "clone", wedged, root)
    else:
        shutil.copytree(wedged, root)
    assert gitnomic("status", folder=root).exit_code == 0
    result = gitnomic(*command.split(" "), folder=root)
    assert result.exit_code == 0, result.output
    game = Local(root, runner)
    assert (root / "rules/1.md").read_text() == game.rule("1").source
    assert game.rule("1-md/1").title == "Inside"
    assert "1.md is now 1-md" in game.cli("verify").stdout
    game.verify()
    assert git(root, "status", "--porcelain") == ""


def test_an_accent_may_come_apart_from_its_letter(new_game):
    code = "pattern('@<who:player>++', lambda p, who: stat('karma').add(who, 1), 'karma')"
    game = new_game(None, ["ann", APART], rules={"1": ADOPT, "2": rule(code)})
    game.do(ZOE, "/act bows")
    assert game.cli("do", "--as", "ann", f"@{APART}++\n/act nods").exit_code == 0
    game.do("ref", f"/adjust players.{APART}.karma += 1")
    assert (game.game.playing(), game[f"players.{APART}.karma"]) == (["ann", ZOE], 2)
    game.refused(ZOE, "/join")


@pytest.mark.sweep
def test_an_ascii_locale_spells_every_name(new_game, tmp_path):
    game = new_game(None, ["ann", ZOE], rules={"é1": ADOPT})
    game.save()
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for command in (["do", "--as", ZOE, f"/act is {ZOE}"], ["publish", "-o", tmp_path / "site"]):
        run = subprocess.run(
            [sys.executable, "-m", "gitnomic", "-C", game.root, *command],
            env={**os.environ, "PYTHONPATH": str(PACKAGE.parent), **ascii_only},
            capture_output=True,
            text=True,
        )
        assert run.returncode == 0, run.stderr
    assert f"{ZOE} acts: is {ZOE}" in (tmp_path / "site/index.html").read_text()
    assert (tmp_path / "site/players" / ZOE / "index.html").exists()


def test_a_players_name_hides_no_other_players_state(new_game):
    game = new_game(None, ["a", "a.points", "a.bag"], rules={"1": ADOPT})
    for change in ["a.points = 1", "a.points.points = 2", 'a.bag = {"nuts": 3}', "a.bag.nuts += 1"]:
        game.do("ref", f"/adjust players.{change}")
    assert "two players" in game.refused("ref", "/adjust players.a.bag.figs = 5").reason
    game.do("ref", '/adjust players."a".bag.figs = 5')
    game.do("ref", '/adjust players."a.bag".nuts = 6')
    assert game.game.players == {
        "a": {"points": 1, "bag": {"nuts": 4, "figs": 5}},
        "a.points": {"points": 2},
        "a.bag": {"nuts": 6},
    }
    assert game["players.a.points"] == 1
