"""Kills, full disks, hands in the files, and an origin that is away."""

import itertools
import os
import random
import resource
import shutil
import socket
import threading
import time
from contextlib import ExitStack

import httpx
import pytest

from gitnomic.live import database
from gitnomic.live.grants import Moment
from gitnomic.live.keeping import Keeping
from gitnomic.live.troubles import HEADLINES
from gitnomic.store import landing, log
from gitnomic.store.files import read_config
from tests.support.games import git, gitnomic
from tests.support.live import Host, eventually

pytestmark = pytest.mark.sweep


def troubles(script):
    page = script.get("").text
    return [kind for kind, words in HEADLINES.items() if words in page]


def test_after_a_kill_at_any_moment_each_answered_move_is_there_once(hosting):
    host, chance = hosting(), random.Random(15)
    players = {name: host.script(name) for name in ("ann", "bob")} | {"dee": host.guest("dee")}
    host.script("ref").do("/admit dee")
    answers, unanswered, numbers = {}, [], itertools.count()

    def play(name):
        for number in numbers:
            try:
                response = players[name].attempt(f"/act {number}", id=str(number))
            except httpx.TransportError:
                unanswered.append((name, number))
                return
            if response.status_code == 200:
                answers[name, number] = response.json()

    for _ in range(6):
        threads, before = [threading.Thread(target=play, args=(n,)) for n in players], len(answers)
        for thread in threads:
            thread.start()
        eventually(lambda: len(answers) > before)  # noqa: B023
        time.sleep(chance.random() / 4)
        host.kill()
        for thread in threads:
            thread.join()
        host.start()
        assert {str(number) for _, number in answers} <= set(host.acts())
        for name, number in [*unanswered, *list(answers)[-5:]]:
            again = players[name].do(f"/act {number}", id=str(number))
            assert answers.setdefault((name, number), again) == again
        unanswered.clear()
    assert sorted(host.acts()) == sorted(str(number) for _, number in answers)
    host.assert_sound()


def test_the_log_alone_keeps_a_move_from_being_played_twice(hosting):
    host = hosting()
    ann = host.script("ann")
    first = ann.do("/gamble", id="1")
    assert host.stop() == 0
    for file in database.folder(host.root).glob("answers.*"):
        file.unlink()
    host.start()
    assert ann.do("/gamble", id="1") == first


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="this system has no prlimit")
def test_a_full_disk_loses_nothing_and_is_shown_to_the_referee(hosting):
    host = hosting()
    ann, referee, pid = host.script("ann"), host.script("ref"), host.process.pid
    ann.do("/act before")
    usual = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (64, usual[1]))
    response = ann.attempt("/act during", id="1")
    assert (response.status_code, response.json()["ok"]) == (503, False)
    assert ("saving" in troubles(referee), troubles(ann)) == (True, [])
    assert host.acts() == ["before"]
    resource.prlimit(pid, resource.RLIMIT_FSIZE, usual)
    ann.do("/act during", id="1")
    assert (host.acts(), troubles(referee)) == (["before", "during"], [])
    host.assert_sound()


def test_files_edited_by_hand_stop_play_until_they_are_restored(hosting):
    host = hosting()
    ann, referee = host.script("ann"), host.script("ref")
    (host.root / "rules/3.md").write_text("ann wins.")
    assert ann.attempt("/act x", id="1").status_code == 503
    assert troubles(referee) == ["files"] and "rules/3.md" in host.output
    assert gitnomic("restore", folder=host.root).exit_code == 0
    ann.do("/act x", id="1")
    assert troubles(referee) == []
    host.assert_sound()


def test_a_lock_on_gits_index_is_named_and_leaves_no_file_out_of_it(hosting):
    host = hosting()
    ann, referee, lock = host.script("ann"), host.script("ref"), host.root / ".git/index.lock"
    ann.propose("## Enact Tea\n\nAt four.")
    with landing.locked(host.root):
        lock.touch()
        os.utime(lock, (0, 0))
    ann.do("/withdraw 1")
    assert ann.attempt("/act x", id="1").status_code == 503
    assert troubles(referee) == ["saving"] and str(lock) in host.output
    lock.unlink()
    ann.do("/act x", id="1")
    assert host.git("ls-files", "proposals/0000") == "proposals/0000/0001.md"
    assert not host.git("status", "--porcelain")
    host.assert_sound()


def test_the_server_follows_a_game_that_the_host_has_wound_back(hosting):
    host = hosting()
    ann = host.script("ann")
    ann.do("/act regrets this")
    host.git("reset", "--hard", "HEAD~")
    assert gitnomic("do", "--as", "bob", "/act instead", folder=host.root).exit_code == 0
    ann.do("/act goes on")
    page = ann.get("events/").text
    assert ("regrets" in page, "instead" in page, "goes on" in page) == (False, True, True)
    host.assert_sound()


def test_an_origin_that_is_away_loses_nothing_and_is_shown_to_the_referee(new_game, tmp_path):
    game, origin, away = new_game(), tmp_path / "origin.git", tmp_path / "away.git"
    game.save()
    git(tmp_path, "clone", "--bare", game.root, origin)
    git(game.root, "remote", "add", "origin", origin)

    def is_pushed():
        return git(origin, "rev-parse", "main") == git(game.root, "rev-parse", "HEAD")

    with Host(game.root) as host:
        ann, referee = host.script("ann"), host.script("ref")
        ann.do("/act one")
        eventually(is_pushed)
        shutil.move(origin, away)
        ann.do("/act two")
        eventually(lambda: troubles(referee) == ["origin"])
        shutil.move(away, origin)
        eventually(lambda: not troubles(referee))
        assert is_pushed()


def test_sessions_survive_a_move_to_another_folder(hosting):
    host = hosting()
    ann = host.script()
    ann.enter(host.invite("ann"))
    host.kill()
    host.root = host.root.rename(host.root.with_name("moved"))
    host.start()
    ann.do("/act is still here")


def test_an_edit_of_the_settings_during_a_move_is_noticed(new_game):
    game = new_game()
    game.save()
    keeping = Keeping(game.root, Moment(game.game, read_config(game.root)), lambda records: None)
    store = keeping.store()
    assert not keeping.is_stale
    game.configure({"joining": "open"})
    keeping.follow(store, log.since(game.root, 0)[-1])
    assert keeping.is_stale


def test_a_stalled_upload_and_idle_connections_hold_up_nobody(new_game):
    game = new_game()
    game.save()
    with Host(game.root, files=256) as host, ExitStack() as stack:
        ann = host.script("ann")

        def connect():
            return stack.enter_context(socket.create_connection(("127.0.0.1", host.port)))

        head = f"Host: localhost\r\nAuthorization: Bearer {ann.token}\r\nContent-Length: 50"
        connect().sendall(f"POST /api/do HTTP/1.1\r\n{head}\r\n\r\n{{".encode())
        for _ in range(300):
            connect()
        # The upload is given up after a minute.
        assert ann.client.post("api/do", json={"text": "/act x"}, timeout=40).status_code == 200
