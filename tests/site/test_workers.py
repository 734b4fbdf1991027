"""Several processes against one."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections import Counter

import pytest

from gitnomic.sandbox.forking import forking
from gitnomic.site import workers
from gitnomic.site.contents import contents
from gitnomic.site.source import read_source
from tests.support.games import CHECKOUT
from tests.support.sites import Site

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks"),
    # Other tests leave threads running, which hold no lock that these jobs take.
    pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning"),
]

ENDLESS = """
import os, time
from gitnomic.site import workers

def do(job):
    os.write(1, b"%d\\n" % os.getpid())
    time.sleep(0.05)

workers.share(range(1_000_000), do, 3, lambda done: None)
"""


def shared(jobs, do, processes=3):
    workers.share(jobs, do, processes, lambda done: None)


def wait_for(path):
    for _ in range(6000):
        if path.exists():
            return
        time.sleep(0.01)
    raise TimeoutError(path)


@pytest.fixture
def noted(tmp_path):
    """A job that notes itself, and a way to count the notes."""
    path = tmp_path / "notes"

    def note(job):
        with path.open("a") as file:
            file.write(f"{job}\n")

    note.counts = lambda: Counter(map(int, path.read_text().split()))
    return note


@pytest.mark.parametrize("game", ["site", "series", "marked_up"])
def test_several_processes_write_the_same_bytes_as_one(game, request, tmp_path, monkeypatch):
    alone = request.getfixturevalue(game)
    monkeypatch.setattr(workers, "processes_for", lambda jobs: 3)
    assert Site.of(alone.table, tmp_path / "shared").files() == alone.files()


def test_no_two_jobs_write_the_same_file(series):
    addresses = Counter(item.address for item in contents(read_source(series.table.root)))
    assert set(addresses.values()) == {1}


def test_versions_are_the_same_however_they_are_cut_into_jobs(site, monkeypatch):
    source = read_source(site.table.root)
    monkeypatch.setattr("gitnomic.site.pages.versions._VOLUME", 2)
    whole = list(contents(source))
    monkeypatch.setattr("gitnomic.site.pages.versions._VOLUMES_IN_A_JOB", 1)
    assert list(contents(source)) == whole


@pytest.mark.parametrize("count", [1, 1000])
@pytest.mark.parametrize("processes", [1, 3])
def test_each_job_is_done_once(noted, count, processes):
    shared(range(count), noted, processes)
    assert noted.counts() == Counter(range(count))


def test_the_jobs_of_a_worker_that_is_killed_are_done_again(noted, tmp_path):
    parent, mark = os.getpid(), tmp_path / "killed"

    def do(job):
        if os.getpid() != parent:
            mark.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        wait_for(mark)
        noted(job)

    shared(range(1000), do)
    assert set(noted.counts()) == set(range(1000))


def test_an_error_in_a_worker_is_raised_by_the_parent(tmp_path, capfd):
    parent, mark = os.getpid(), tmp_path / "failed"

    def do(job):
        if os.getpid() != parent:
            (tmp_path / f"{job}").mkdir()
            mark.touch()
        wait_for(mark)
        (tmp_path / f"{job}").write_text("a page")

    with pytest.raises(IsADirectoryError):
        shared(range(1000), do)
    assert capfd.readouterr() == ("", "")


def test_with_no_process_to_be_had_this_one_does_it_all(noted, monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    shared(range(1000), noted)
    assert noted.counts() == Counter(range(1000))


@pytest.mark.parametrize(
    ("send", "number"),
    [(os.killpg, signal.SIGINT), (os.kill, signal.SIGINT), (os.kill, signal.SIGKILL)],
)
def test_no_worker_outlives_a_command_that_is_stopped(send, number):
    # A shell has the commands that it runs in the background ignore Ctrl-C.
    heeding = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    with subprocess.Popen(
        [sys.executable, "-c", heeding + ENDLESS],
        env={**os.environ, "PYTHONPATH": str(CHECKOUT / "tools")},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as running:
        seen = set()
        while len(seen) < 3:
            seen.add(int(running.stdout.readline()))
        send(running.pid, number)
        # The pipes end only once every process has let go of them.
        _, said = running.communicate(timeout=60)
    assert said.count(b"Traceback") == (number == signal.SIGINT)


def test_only_a_one_off_command_with_much_to_do_and_cores_to_spare_forks(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1})
    monkeypatch.setattr(threading, "active_count", lambda: 1)
    with forking(allowed=False):
        assert workers.processes_for(20_000) == 1
    with forking():
        assert [workers.processes_for(jobs) for jobs in (0, 200, 20_000)] == [1, 1, 2]
        monkeypatch.setattr(threading, "active_count", lambda: 2)
        assert workers.processes_for(20_000) == 1
