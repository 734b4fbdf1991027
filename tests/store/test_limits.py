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
@pytest.mark.sweep
def test_a_rule_that_a_proposal_would_grow(game, over):
    table = game()
    room = limits.RULE_BYTES - len(table.rule("2").source) - 1
    propose(table, over, "256 KB", "## Add to 2\n" + padded("", room + over))


@both_sides
@pytest.mark.sweep
def test_a_proposal(game, over):
    propose(game(), over, "2 MB", padded("## Repeal 2\n", limits.PROPOSAL_BYTES + over))


@both_sides
@pytest.mark.sweep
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
@pytest.mark.sweep
def test_the_state(game, over):
    table = game("action('/fill <key> <n:int>', lambda p, key, n: shared(key).set('x' * n))")
    table.do("ann", f"/fill a {10 * limits.MB}")
    room = limits.STATE_BYTES - table.game.size - len('"b":"",')
    assert_limit(table, over, "20 MB", "do", "--as", "ann", f"/fill b {room + over}")


@both_sides
@pytest.mark.sweep
def test_the_steps_of_a_hook(game, over):
    table = game(
        "def spin(p, n):\n    for _ in range(n):\n        pass\naction('/spin <n:int>', spin)"
    )
    turns = limits.HOOK_STEPS + (2000 if over else -2000)
    assert_limit(table, over, "2,000,000 steps", "do", "--as", "ann", f"/spin {turns}")


@both_sides
@pytest.mark.sweep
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


@both_sides
@pytest.mark.sweep
def test_the_lines_of_a_proposal(game, over):
    propose(game(), over, "250,000 lines", "## Repeal 2" + "\n" * (limits.PROPOSAL_LINES + over))


@both_sides
@pytest.mark.sweep
def test_the_paragraphs_of_a_proposal(game, over):
    propose(
        game(),
        over,
        "60,000 paragraphs",
        "## Repeal 2\n" + "a\n\n" * (limits.PROPOSAL_BLOCKS - 1 + over),
    )


@pytest.mark.sweep
def test_the_text_that_changes_read_again(new_game):
    table = new_game(None, rules={"1": ADOPT, "2": padded("", 100 * limits.KB)})
    propose(table, 1, "16 MB", "## Transmute 2\n" * 1000)


@both_sides
@pytest.mark.sweep
def test_a_record(game, over):
    table = game("""
        def on_fill(n):
            shared("x").set("x" * n)
            shared("x").clear()
        action("/fill <n:int>", lambda player, n: [emit("fill", n) for _ in range(4)])
        """)
    size = limits.RECORD_BYTES // 4 + (0 if over else -1000)
    assert_limit(table, over, "32 MB", "do", "--as", "ann", f"/fill {size}")


@pytest.mark.sweep
def test_large_proposals_fill_their_room_and_shut_out_no_small_one(new_game):
    table, large = new_game(None, rules={"1": rule()}), "## Once\n" + "x" * (2 * limits.MB - 5000)
    refusals = [table.submit("ann", large).record.refusal for _ in range(4)]
    assert ([bool(r) for r in refusals], "12 MB" in refusals[3].reason) == ([0, 0, 0, 1], True)
    table.propose("bob", "## Once\n" + "x" * 15_000)
    assert table.submit("bob", "## Once\n" + "x" * 15_000).record.refusal


@pytest.mark.sweep
def test_the_referees_tasks(game):
    table = game()
    for _ in range(3):
        table.propose("ann", "## Once\n" + "x" * (2 * limits.MB - 5000))
    assert [p["status"] for p in table.json("proposals")] == ["adopted", "adopted", "void"]


def test_the_names_that_a_seat_remembers(game):
    table = game("""
        def own(player, letter):
            stat(letter * 3000000).set(player, 1)
            stat(letter * 3000000).clear(player)
        action("/own <letter>", own)
        """)
    assert [bool(table.attempt("ann", f"/own {n}").record.refusal) for n in "abc"] == [0, 0, 1]


@pytest.mark.sweep
def test_deep_state_is_not_indented_into_a_file_that_is_too_large(game):
    table = game(
        "action('/fill', lambda p: shared('x').set([[[[[[[[[[[[[[[[[0] * 600000]]]]]]]]]]]]]]]]))"
    )
    table.do("ann", "/fill")
    table.save()
    assert (table.root / "state/shared.json").stat().st_size < 2 * limits.MB


def test_a_file_that_is_too_large_all_the_same_is_never_committed(game, monkeypatch):
    table = game()
    table.save()
    monkeypatch.setattr(limits, "FILE_BYTES", 8000)
    result = table.cli("do", "--as", "ann", "/act " + "x" * 7000)
    assert (result.exit_code, "state/log/000/000000.jsonl:1" in result.stderr) == (1, True)
    assert table.game.seq == 4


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
