"""The examples in the manual's look-up pages, run as they stand."""

import json
import shlex

import pytest

from gitnomic.formats.markdown import blocks
from tests.support.games import CHECKOUT, gitnomic


def examples(name, language):
    page = (CHECKOUT / "docs" / name).read_text()
    return [block.text for block in blocks(page) if block.language == language]


@pytest.fixture
def shell(tmp_path, monkeypatch):
    """Runs lines of `gitnomic` and `cd` in an empty folder. Returns what they printed."""
    monkeypatch.chdir(tmp_path)

    def run(script):
        shown = ""
        for program, *words in (shlex.split(line, comments=True) for line in script.splitlines()):
            if program == "cd":
                monkeypatch.chdir(*words)
            else:
                result = gitnomic(*words)
                assert (program, result.exit_code) == ("gitnomic", 0), result.output
                shown += result.output
        return shown

    return run


def test_a_game_moves_in_with_nothing_left_out_and_no_warning(shell, tmp_path):
    names = ["old-rules.txt", "scores.csv", "digest.txt"]
    for name, text in zip(names, examples("moving-in.md", "text"), strict=False):
        (tmp_path / name).write_text(text)
    shown = shell(examples("moving-in.md", "sh")[0])
    assert (shown.count("Nothing was left out."), "warning" in shown) == (3, False), shown
    status = json.loads(shell("gitnomic status --json"))
    assert (status["players"]["ann"]["points"], status["open"]) == (14, [1])


def test_a_rule_of_the_guide_plays_in_the_practice_game(shell, tmp_path):
    making, playing = examples("rule-code.md", "sh")
    shell(making)
    (tmp_path / "practice/rules/M-8.md").write_text(examples("rule-code.md", "markdown")[0])
    (tmp_path / "moves.txt").write_text(examples("rule-code.md", "transcript")[0])
    assert "ann tips bob 2 coins." in shell(playing)


def test_the_librarys_proposals_are_adopted(new_game):
    trade, charter, own_goods = examples("library.md", "markdown")
    for starter, texts in (("open", [trade, "library:power", charter]), ("nweek", [own_goods])):
        table = new_game(starter)
        for text in texts:
            before = len(table.game.rules)
            table.vote_through(table.propose("ann", text, with_needs=True))
            table.do("ref", "/wait 10d")
            assert len(table.game.rules) > before, text


def test_the_record_that_is_shown_is_one_that_a_game_logs(new_game):
    shown = json.loads(*examples("stored-format.md", "json"))
    table = new_game(start=None)
    table.save()
    line = next(table.root.glob("state/log/*/*.jsonl")).read_text().splitlines()[1]
    time = str(json.loads(line)["input"]["time"])
    assert json.loads(line.replace(time, str(shown["input"]["time"]))) == shown
