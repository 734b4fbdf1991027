import json
import os
import subprocess
import sys

import pytest

from gitnomic.store.shipped import PACKAGE
from tests.support.games import git, gitnomic, rule


@pytest.fixture
def game(new_game):
    table = new_game(start="/start order=ann,bob,cy")
    table.save()
    return table


def commits(table):
    return git(table.root, "log", "--format=%s").splitlines()


def test_init_makes_a_committed_game_with_its_own_engine(tmp_path):
    root = tmp_path / "my game"
    result = gitnomic("init", root, "--referee", "@ref", "--set", "M-1.lead=4")
    assert result.exit_code == 0
    for path in ["nomic.toml", "mkdocs.yml", "pyproject.toml", "tools/gitnomic/__main__.py"]:
        assert (root / path).is_file()
    assert list((root / ".github/workflows").glob("*.yml"))
    assert (git(root, "status", "--short"), git(root, "branch", "--show-current")) == ("", "main")
    assert "4 or more" in gitnomic("rules", "m-1", folder=root).stdout


@pytest.mark.parametrize(
    ("options", "hint"),
    [(["--rules", "tunrs"], "turns"), (["--set", "M-1.leed=3"], "lead"), (["--set", "x"], "RULE")],
)
def test_a_bad_init_makes_nothing(tmp_path, options, hint):
    result = gitnomic("init", tmp_path / "game", *options)
    assert (result.exit_code, hint in result.stderr) == (1, True)
    assert not (tmp_path / "game").exists()


def test_init_leaves_a_folder_that_holds_something_alone(tmp_path):
    (tmp_path / "mine.txt").touch()
    assert gitnomic("init", tmp_path).exit_code == 1
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]


def test_with_no_referee_named_it_is_whoever_starts(tmp_path):
    gitnomic("init", tmp_path)
    for name, line in [("ann", "/join"), ("bob", "/join"), ("Bob", "/start"), ("bob", "/skip")]:
        assert gitnomic("do", "--as", name, line, folder=tmp_path).exit_code == 0
    assert gitnomic("do", "--as", "ann", "/skip", folder=tmp_path).exit_code == 1


def test_the_start_takes_the_rules_as_the_host_left_them(new_game):
    table = new_game(start=None)
    table.save()
    (table.root / "rules/M-6.md").unlink()
    (table.root / "rules/M-8.md").write_text(rule(prose="Café."), encoding="utf-16")
    assert table.cli("do", "--as", "ref", "/start").exit_code == 0
    assert (table.rule("M-6"), table.rule("M-8").prose) == (None, "Café.")
    assert git(table.root, "status", "--short") == ""
    table.verify()


def test_a_malformed_rule_gets_every_problem_with_its_line(new_game):
    table = new_game(start=None)
    front = "title: Bad\nmutabel: true\nsettings:\n  share: 0.5\nprecedence: high"
    (table.root / "rules/M-8.md").write_text(rule("x = (]", "Pay {{ shar }}.", front))
    result = table.cli("check", "--json")
    lines = [problem["line"] for problem in json.loads(result.stdout)["problems"]]
    assert (result.exit_code, lines) == (1, [3, 5, 6, 8, 11])
    assert "rules/M-8.md:3: " in table.cli("do", "--as", "ref", "/start").stderr
    assert table["phase"] == "lobby"


def test_check_previews_a_proposal_and_changes_nothing(game, tmp_path):
    (tmp_path / "p.md").write_text("## Set M-1 lead = 3\n")
    before = commits(game)
    result = game.cli("check", tmp_path / "p.md")
    assert (result.exit_code, "[-10-]{+3+}" in result.stdout) == (0, True)
    assert commits(game) == before


def test_a_voter_can_read_what_an_open_proposal_would_change(game):
    game.propose("ann", "## Add to M-1\n\nWinners sing.")
    result = game.cli("proposals", "1")
    assert ("{+" in result.stdout, "only the prose" in result.stderr) == (True, True)


def test_a_refused_command_commits_nothing_and_cites_the_rule(game):
    before = commits(game), game.json("status")
    result = game.cli("do", "--as", "bob", "/pass")
    assert (result.exit_code, "rule M-3b" in result.stderr) == (1, True)
    assert (commits(game), game.json("status")) == before


def test_the_json_documents_follow_the_contract(game, tmp_path):
    (tmp_path / "p.md").write_text("# Charter\n## Enact immutable Charter\nBe kind.\n")
    game.cli("propose", "--as", "@Ann", tmp_path / "p.md")
    game.cli("vote", "--as", "bob", "1", "FOR")
    status, [proposal] = game.json("status"), game.json("proposals")
    assert (status["time"], status["players"]["ann"]) == (
        "2026-01-01T00:00:00Z",
        {"active": True, "points": 1},
    )
    assert status["state"] == {"order": ["ann", "bob", "cy"], "turn": "ann"}
    wanted = {"number": 1, "revision": 0, "title": "Charter", "author": "ann", "status": "open"}
    assert proposal.items() >= {**wanted, "votes": {"ann": "for", "bob": "for"}}.items()
    assert game.json("rules")[0].items() >= {"id": "I-1", "book": "main", "revision": 0}.items()
    tally = game.cli("tally", "1").stdout
    assert all(text in tally for text in ["Rule M-3b", "author counts", "has yet to vote"])


def test_a_comment_may_hold_several_commands_and_an_attachment(new_game):
    table = new_game(rules={"M-8": rule("action('/show', lambda p: say(attachment()))")})
    comment = "Hello!\n\n> /leave\n\n/show\n```\n/leave\n```\n/roll 1d6"
    result = table.cli("do", "--as", "ann", "-", input=comment)
    assert (result.stdout.startswith("/leave\n"), "ann rolls" in result.stdout) == (True, True)
    assert table["players.ann.active"]


def test_a_transcript_commits_once_for_each_decision_and_once_for_the_rest(game, tmp_path):
    (tmp_path / "a.md").write_text("# Fixes #1 @all\n## Enact immutable A\nWords.\n")
    (tmp_path / "t.txt").write_text(
        "# A comment\nann: /propose a.md\nbob: /vote 1 for\ncy: /vote 1 for\n"
        '! ann: /pass\nbob: /pass\ncy: /pass\nexpect state.turn == "ann"\n'
    )
    before = len(commits(game))
    assert game.cli("play", tmp_path / "t.txt").exit_code == 0
    assert commits(game)[:-before] == ["Log records 9 to 10", "Adopt proposal 1: Fixes 1 all"]


@pytest.mark.parametrize(
    "line", ["ann: /pass", "! bob: /pass", 'expect state.turn == "cy"', "expect state.trun == 1"]
)
def test_a_transcript_stops_at_the_first_line_that_goes_otherwise(game, tmp_path, line):
    (tmp_path / "t.txt").write_text(f"ann: /pass\n{line}\nref: /adjust state.end = 1\n")
    result = game.cli("play", tmp_path / "t.txt")
    assert (result.exit_code, "t.txt:2: " in result.stderr) == (1, True)
    assert (game["state.turn"] != "ann", game["state.end"]) == (True, None)


def test_players_text_is_neither_markup_nor_a_control_code(game, tmp_path):
    (tmp_path / "p.md").write_text("# [red]Hi[/] \x1b[2J\n## Enact A\nWords.\n")
    game.cli("propose", "--as", "ann", tmp_path / "p.md")
    assert "[red]Hi[/] [2J" in game.cli("proposals").stdout


@pytest.mark.parametrize(
    ("args", "code", "text"),
    [
        (["stauts"], 2, "Did you mean status?"),
        (["propose", "--as", "ann"], 2, "FILE"),
        (["propose", "--as", "ann", "nowhere.md"], 1, "nowhere.md:1: "),
        (["propose", "--as", "ann", "--branch", "mian"], 1, "main"),
        (["check", "library:tax", "--branch", "main"], 2, "--branch"),
        (["do", "--as", "anne", "/pass"], 1, "Did you mean ann?"),
        (["do", "--as", "a b", "/join"], 1, "A name is"),
        (["tally", "7"], 1, "no proposal 7"),
    ],
)
def test_a_mistake_gets_its_exit_status_and_a_hint(game, args, code, text):
    result = game.cli(*args)
    assert (result.exit_code, text in result.stderr) == (code, True)


def test_play_belongs_on_main(game):
    git(game.root, "switch", "-c", "idea")
    assert "git switch main" in game.cli("do", "--as", "ann", "/pass").stderr


@pytest.mark.parametrize(
    ("words", "unused"),
    [
        ("status", "starlark markdown_it ruamel git gitnomic.formats.rulefile"),
        ("vote --as ann 1 for", "importlib.metadata gitnomic.play.trial gitnomic.play.transcripts"),
    ],
)
def test_a_quick_command_loads_nothing_heavy_that_it_does_not_use(game, words, unused):
    script = (
        "import atexit, sys; from gitnomic.cli.main import cli; "
        f"atexit.register(lambda: print([m for m in {unused.split()} if m in sys.modules])); "
        f"cli({words.split()})"
    )
    environment = {**os.environ, "PYTHONPATH": str(PACKAGE.parent)}
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=game.root, env=environment, capture_output=True
    )
    assert b"Traceback" not in run.stderr
    assert run.stdout.decode().splitlines()[-1] == "[]"
