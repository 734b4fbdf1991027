"""Crashes, full disks and commands at once."""

import errno
import itertools
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from gitnomic.store.shipped import PACKAGE
from tests.support.games import git, gitnomic, rule

RULES = {
    "1": rule("def answer_outcome(p):\n    return adopt() if len(p.votes) > 1 else None"),
    "2": rule(),
}
PROPOSAL = '## Repeal 2\n## Enact Courtesy in "annex"\nSay hello.'
# The calls by which the engine changes the disk, or has git change it.
STEPS = ("open", "os.rename", "os.remove", "os.mkdir", "os.rmdir", "subprocess.Popen")

UNHARMED = 42

posix_only = pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork and signals")


@pytest.fixture
def ready(new_game):
    """A game one vote from an adoption, that vote, and the status before and after it."""
    table = new_game(None, rules=RULES)
    table.propose("ann", PROPOSAL)
    vote = ["vote", "--as", "bob", "1", "for"]
    table.save()
    after = copy(table.root, "after")
    gitnomic(*vote, folder=after)
    return table.root, vote, [status(table.root), status(after)]


def copy(root, name):
    return Path(shutil.copytree(root, root.parent / name))


def status(root):
    result = gitnomic("status", "--json", folder=root)
    assert result.exit_code == 0, result.output
    return result.stdout


def in_child(root, vote, prepare):
    """Runs the command in a forked process group. Returns its exit status."""
    pid = os.fork()
    if pid == 0:
        code = 99
        try:
            os.setpgid(0, 0)
            reached = prepare()
            code = gitnomic(*vote, folder=root).exit_code
            code = UNHARMED if reached and not reached() else code
        finally:
            os._exit(code)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def at_step(root, number, act):
    def prepare():
        seen, own = 0, os.getpid()

        def hook(event, args):
            nonlocal seen
            writes = event != "open" or args[2] & (os.O_WRONLY | os.O_RDWR)
            writes = writes and not (event == "os.mkdir" and Path(args[0]).exists())
            inside = event == "subprocess.Popen" or str(root) in str(args[:2])
            if event in STEPS and writes and inside and os.getpid() == own:
                seen += 1
                if seen == number:
                    act()

        sys.addaudithook(hook)
        return lambda: seen >= number

    return prepare


def assert_whole(root, vote, states):
    """Returns the status that the next command finds."""
    found = status(root)
    assert found in states
    assert gitnomic("verify", folder=root).exit_code == 0
    gitnomic(*vote, folder=root)
    assert (status(root), git(root, "status", "--short")) == (states[1], "")
    return found


def kill():
    os.killpg(0, signal.SIGKILL)


def no_space():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@posix_only
@pytest.mark.parametrize("act", [kill, no_space])
@pytest.mark.sweep
def test_a_write_that_is_stopped_at_any_step_leaves_the_game_whole(ready, act):
    root, vote, states = ready
    found = set()
    for number in itertools.count(1):
        trial = copy(root, f"trial{number}")
        code = in_child(trial, vote, at_step(trial, number, act))
        if code == UNHARMED:
            break
        assert code in (0, 3, -signal.SIGKILL)
        after = assert_whole(trial, vote, states)
        if code:
            found.add(after)
    assert found == set(states)


@posix_only
@pytest.mark.parametrize("room", [0, 300, 2000])
def test_a_disk_with_too_little_room_fails_cleanly_for_git_too(ready, room):
    import resource

    root, vote, states = ready

    def prepare():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    assert in_child(root, vote, prepare) == 3
    assert_whole(root, vote, states)


@posix_only
def test_the_lock_of_a_killed_git_does_not_block_the_game(ready):
    root, vote, states = ready

    def prepare():
        def hook(event, args):
            if event == "subprocess.Popen" and "update-index" in args[1]:
                (root / ".git/index.lock").touch()
                kill()

        sys.addaudithook(hook)

    assert in_child(root, vote, prepare) == -signal.SIGKILL
    assert_whole(root, vote, states)


@pytest.mark.sweep
def test_twenty_commands_at_once_lose_none(new_game):
    table = new_game()
    table.save()
    command = [sys.executable, "-m", "gitnomic", "-C", table.root, "do", "--as", "ref"]
    environment = {**os.environ, "PYTHONPATH": str(PACKAGE.parent)}
    running = [
        subprocess.Popen([*command, "/adjust state.count += 1"], env=environment) for _ in range(20)
    ]
    assert [process.wait() for process in running] == [0] * 20
    assert table["state.count"] == 20
    table.verify()


def test_uncommitted_work_is_neither_overwritten_nor_committed(ready):
    root, vote, _ = ready
    (root / "notes.txt").write_text("staged")
    git(root, "add", "notes.txt")
    (root / "README.md").write_text("edited")
    (root / "proposals/draft.md").write_text("untracked")
    before = git(root, "status", "--short")
    assert gitnomic(*vote, folder=root).exit_code == 0
    assert git(root, "status", "--short") == before
    assert (root / "README.md").read_text() == "edited"
    assert "notes.txt" not in git(root, "ls-tree", "--name-only", "HEAD")


def test_a_file_of_the_users_in_the_engines_way_is_left_alone(ready):
    root, vote, states = ready
    (root / "proposals/0000").mkdir()
    (root / "proposals/0000/0001.md").write_text("mine")
    assert gitnomic(*vote, folder=root).exit_code == 1
    assert ((root / "proposals/0000/0001.md").read_text(), status(root)) == ("mine", states[0])


def test_a_stale_lock_of_gits_is_named(new_game):
    table = new_game()
    table.save()
    lock = table.root / ".git/index.lock"
    lock.touch()
    os.utime(lock, (0, 0))
    first, second = (table.cli("do", "--as", "ann", "/act waves") for _ in range(2))
    assert (first.exit_code, second.exit_code, str(lock) in second.stderr) == (0, 3, True)
    lock.unlink()
    assert table.cli("do", "--as", "ann", "/act bows").exit_code == 0
    table.verify()


def test_nothing_is_played_where_no_branch_is_checked_out(new_game):
    table = new_game()
    table.save()
    git(table.root, "switch", "--detach")
    result = table.cli("do", "--as", "ann", "/act waves")
    assert (result.exit_code, "git switch main" in result.stderr, result.stdout) == (1, True, "")
    assert git(table.root, "rev-parse", "HEAD") == git(table.root, "rev-parse", "main")
    assert [table.cli(command).exit_code for command in ("status", "check", "verify")] == [0] * 3
