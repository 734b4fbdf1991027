"""An amendment that was written before an adoption is warned of, wherever it is offered."""

import pytest

from gitnomic.play import moves, offers
from gitnomic.play.pasted import past
from tests.support.games import git
from tests.support.recorded import FORMAT_2, local_game

WORDS = "Tea is at four. Each guest gets {{ cups }} cups, and the host pours."
CODE = "```starlark\ncups = 1\nspoons = 2\nplates = 3\n%s```"
RULE = f"---\nsettings: {{cups: 1}}\n---\n{WORDS}\n\n{CODE % ''}\n"


def test_only_an_amendment_that_undoes_an_adoption_is_warned_of(new_game):
    local = new_game("open", rules={"90": RULE})
    forks, mine = CODE % "forks = 4\n", WORDS.replace("four", "five")
    for change in (f"Amend 90\n{WORDS} Cake follows.\n{forks}", "Set 90 cups = 2"):
        local.vote_through(local.propose("ann", f"---\nemergency: true\n---\n## {change}"))
    jugs = CODE % "jugs = 5\n"
    table, old = local.table, f"## Amend 90\n{mine}"
    cases = {
        old: True,
        f"## Amend 90, code\n{jugs}": True,
        f"{old} Cake follows.": False,
        f"{old}\n## Add to 90\nCake follows.": False,
        "## Amend 90, first sentence\nTea is at five.": False,
        "## Amend 90\nNo more of that.": False,
    }
    for text, is_warned in cases.items():
        problems = moves.draft_of_text(text, local.game, recall=table.recall)[1]
        found = [(p.line, p.warning, "proposal 1" in p.message) for p in problems]
        assert found == [(1, True, True)] * is_warned, text
    offered = offers.offer(table.engine, local.game, "/propose", old, True, table.recall)
    assert len(offered.problems) == 1
    local.save()
    git(local.root, "switch", "-c", "old")
    (local.root / "proposals/old.md").write_text(old)
    git(local.root, "add", "proposals/old.md")
    git(local.root, "commit", "-m", "Old")
    git(local.root, "switch", "-")
    assert "by proposal 1" in local.cli("check", "--branch", "old").output


def test_an_adoption_that_changed_only_code_counts_too(new_game):
    local = new_game("open", rules={"90": RULE})
    forks, jugs = (f"## Amend 90, code\n{CODE % line}" for line in ("forks = 4\n", "jugs = 5\n"))
    local.vote_through(local.propose("ann", f"---\nemergency: true\n---\n{forks}"))
    [problem] = moves.draft_of_text(jugs, local.game, recall=local.table.recall)[1]
    assert problem.warning


@pytest.mark.parametrize("most", [1, 2, 3, 5, 200])
def test_the_latest_steps_are_the_same_however_little_of_the_log_is_read(
    tmp_path, monkeypatch, most
):
    root = local_game("open", tmp_path / "game", FORMAT_2)
    every = past.logged(root)
    monkeypatch.setattr(past, "_MOST_STEPS", most)
    assert past.logged(root) == every[:most] and len(every) > 5
