"""Each stated limit, just under and just over, in a process with capped memory and CPU time."""

import os
import subprocess
import sys

import pytest

from gitnomic.model import limits
from gitnomic.store.shipped import PACKAGE
from tests.support.games import rule

resource = pytest.importorskip("resource", reason="the caps need a Unix system")
both_sides = pytest.mark.parametrize("over", [0, 1], ids=["at the limit", "past it"])
ADOPT = rule("def answer_outcome(p):\n    return adopt()")


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_AS, (1024 * limits.MB, 1024 * limits.MB))


@pytest.fixture
def game(new_game):
    return lambda code="": new_game(None, rules={"1": ADOPT, "2": rule(code)})


def assert_limit(table, over, name, *args):
    """The command goes through, or else is refused in words that name the limit."""
    table.save()
    run = subprocess.run(
        [sys.executable, "-m", "gitnomic", "-C", table.root, *args],
        env={**os.environ, "PYTHONPATH": str(PACKAGE.parent)},
        preexec_fn=cap,
        capture_output=True,
        text=True,
    )
    assert (run.returncode, name in run.stderr) == (over, bool(over)), run.stderr[-500:]


def padded(start, size):
    filler = "Some words of a rule, and some more.\n" * 9 + "\n"
    return (start + filler * (size // len(filler) + 1))[: size - 2] + ".\n"


def propose(table, over, name, text):
    (table.root.parent / "p.md").write_text(text)
    assert_limit(table, over, name, "propose", "--as", "ann", table.root.parent / "p.md")


@both_sides
def test_a_rule_file(new_game, over):
    table = new_game(None, rules={"1": padded("", limits.RULE_BYTES + over)}, start=None)
    assert_limit(table, over, "256 KB", "do", "--as", "ref", "/start")


@both_sides
def test_a_rule_that_a_proposal_would_grow(game, over):
    table = game()
    room = limits.RULE_BYTES - len(table.rule("2").source) - 1
    propose(table, over, "256 KB", "## Add to 2\n" + padded("", room + over))


@both_sides
def test_a_proposal(game, over):
    propose(game(), over, "2 MB", padded("## Repeal 2\n", limits.PROPOSAL_BYTES + over))


@both_sides
def test_the_changes_in_a_proposal(game, over):
    count = limits.PROPOSAL_CHANGES + over
    propose(
        game(), over, "1,000 changes", "".join(f"## Once\nCheer {n} times.\n" for n in range(count))
    )


@both_sides
def test_the_commands_in_a_comment(game, over):
    comment = "/act waves\n" * (limits.COMMENT_COMMANDS + over)
    assert_limit(game(), over, "20 commands", "do", "--as", "ann", comment)


@both_sides
def test_the_state(game, over):
    table = game("action('/fill <key> <n:int>', lambda p, key, n: shared(key).set('x' * n))")
    table.do("ann", f"/fill a {10 * limits.MB}")
    room = limits.STATE_BYTES - table.game.size - len('"b":"",')
    assert_limit(table, over, "20 MB", "do", "--as", "ann", f"/fill b {room + over}")


@both_sides
def test_the_steps_of_a_hook(game, over):
    table = game(
        "def spin(p, n):\n    for _ in range(n):\n        pass\naction('/spin <n:int>', spin)"
    )
    turns = limits.HOOK_STEPS + (2000 if over else -2000)
    assert_limit(table, over, "2,000,000 steps", "do", "--as", "ann", f"/spin {turns}")


@both_sides
def test_the_steps_of_an_input(game, over):
    table = game("""
        def on_spin():
            for _ in range(1000000):
                pass
        action("/spin <n:int>", lambda player, n: [emit("spin") for _ in range(n)])
        """)
    hooks = limits.INPUT_STEPS // 1_000_000 + (1 if over else -1)
    assert_limit(table, over, "40,000,000 steps", "do", "--as", "ann", f"/spin {hooks}")


@both_sides
def test_the_depth_of_events(game, over):
    table = game("""
        def on_dive(n):
            if n > 1:
                emit("dive", n - 1)
        action("/dive <n:int>", lambda player, n: on_dive(n))
        """)
    faults = table.do("ann", f"/dive {limits.NESTING + over}").record.faults
    assert ["16 deep" in str(fault) for fault in faults] == [True] * over


def test_a_file_far_past_its_limit_is_refused_without_being_read(game, tmp_path):
    with (tmp_path / "huge.md").open("wb") as file:
        file.truncate(4096 * limits.MB)
    assert_limit(game(), 1, "2 MB", "propose", "--as", "ann", tmp_path / "huge.md")


def test_a_long_backlog_of_timers_is_committed_in_parts(game, monkeypatch):
    monkeypatch.setattr("gitnomic.play.table._BATCH", 10)
    table = game("def on_begin():\n    set_timer('tick', now(), every = hours(1))")
    table.do("ref", "/wait 20d")
    assert 400 <= table.table.store.game.seq < table.game.seq
    table.verify()
