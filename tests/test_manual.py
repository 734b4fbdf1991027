"""The manual's own examples, run as they stand."""

import json
import os
import re
import shlex
import subprocess
import sys

import pytest

from gitnomic.cli.main import COMMANDS
from gitnomic.engine.commands import KERNEL_VERBS
from gitnomic.formats.markdown import blocks
from tests.support.games import CHECKOUT, gitnomic

PAGES = [CHECKOUT / "README.md", *(CHECKOUT / "docs").rglob("*.md")]


def page(name):
    return (CHECKOUT / "docs" / name).read_text()


def example(name, language):
    return next(block.text for block in blocks(page(name)) if block.language == language)


@pytest.mark.sweep
def test_the_first_game_on_the_command_line_works(tmp_path):
    script = 'set -e\ngitnomic() { "$PYTHON" -m gitnomic "$@"; }\n' + example(
        "command-line.md", "sh"
    )
    environment = {**os.environ, "PYTHON": sys.executable, "PYTHONPATH": str(CHECKOUT / "tools")}
    subprocess.run(["sh", "-c", script], cwd=tmp_path, env=environment, check=True)
    assert "lead: 3" in (tmp_path / "my-game/rules/M-1.md").read_text()


def test_the_transcript_example_plays(tmp_path):
    (tmp_path / "t.txt").write_text(example("command-line.md", "text"))
    gitnomic("init", tmp_path / "game", "--rehearsal", "example")
    result = gitnomic("play", tmp_path / "t.txt", folder=tmp_path / "game")
    assert result.exit_code == 0, result.output


def test_the_players_example_proposal_is_adopted(new_game):
    table = new_game()
    table.vote_through(table.propose(table["state.turn"], example("playing.md", "markdown")))
    assert table.rule("M-8").title == "Courtesy"


@pytest.mark.parametrize("name", ["first-game.md", "changes.md"])
def test_the_other_example_proposals_are_adopted(new_game, name):
    table = new_game()
    table.vote_through(table.propose(table["state.turn"], example(name, "markdown")))
    assert table.rule("M-1").settings["lead"] < 10


def test_the_readme_leads_to_every_page():
    readme = (CHECKOUT / "README.md").read_text()
    names = (path.relative_to(CHECKOUT).as_posix() for path in PAGES[1:])
    assert [name for name in names if f"]({name})" not in readme] == []


def test_every_command_is_in_the_manual():
    assert [name for name in COMMANDS if f"`{name}" not in page("command-line.md")] == []
    assert [v for v in KERNEL_VERBS - {"propose"} if f"`/{v}" not in page("playing.md")] == []


def test_every_link_in_the_manual_leads_somewhere():
    for path in PAGES:
        prose = re.sub(r"(?ms)^(`{3,}).*?^\1$|`[^`\n]*`", "", path.read_text())
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = path.parent / file if file else path
            assert target.exists(), f"{path.name}: {file}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
                assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_tutorial_writes_tries_mends_and_proposes_a_rule(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file, shown, statuses = tmp_path / "coins.md", "", []
    for block in blocks(page("tutorial.md").partition("## A second rule")[0]):
        if block.language == "markdown":
            file.write_text(block.text)
        elif block.language == "starlark":
            lines = file.read_text().splitlines(keepends=True)
            number = int(re.search(r"Make line (\d+) read", page("tutorial.md"))[1])
            file.write_text("".join([*lines[: number - 1], block.text, *lines[number:]]))
        elif block.language == "sh":
            commands = (shlex.split(line)[1:] for line in block.text.splitlines())
            results = [gitnomic(*words, input="/tip bob 2\nquit\n") for words in commands]
            shown = "".join(result.output for result in results)
            statuses.append(max(result.exit_code for result in results))
        elif block.language == "text":
            assert [line for line in block.text.splitlines() if line not in shown] == []
    assert statuses == [0, 1, 0, 0]
    breaking = gitnomic("-C", "club", "check", "-", input='## Set "Coins" purse = 1')
    assert (breaking.exit_code, "rules/9.md:" in breaking.stderr) == (0, True)


def test_the_library_command_lists_and_shows_what_there_is():
    listed = json.loads(gitnomic("library", "--json").stdout)
    assert {"trade", "polls", "board"} <= {entry["name"] for entry in listed}
    assert "/offer" in gitnomic("library", "trade").stdout
    assert gitnomic("library", "trad").exit_code == 1
