"""The scratch file that holds a server's past."""

import gc
import tracemalloc

import pytest

from gitnomic.model.values import MISSING
from gitnomic.site import cellar as module
from gitnomic.site.cellar import Cellar


@pytest.fixture
def cellar(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "_READ_BYTES", 0)
    monkeypatch.setattr(module, "_NEWEST", 2)
    made = Cellar(tmp_path)
    yield made
    made.close()


def test_a_growing_list_reads_as_a_list_does(cellar, tmp_path):
    stowed, plain = cellar.growing(3), []
    for number in range(14):
        assert (list(stowed), bool(stowed), stowed[-5:]) == (plain, bool(plain), plain[-5:])
        for either in (stowed, plain):
            either.append((number, MISSING))
    assert [stowed[n] for n in range(-14, 14)] == 2 * plain
    assert stowed[2:11][::-1] == stowed[10:1:-1] == plain[10:1:-1]
    with pytest.raises(IndexError):
        stowed[14]
    assert list(tmp_path.iterdir()) == []


def test_numbered_entries_keep_their_order_and_their_changes(cellar):
    stowed = cellar.numbered(lambda entry: "over" in entry)
    stowed[9] = still_open = []
    for number in (5, 3, 7, 1, 2):
        stowed[number] = ["over"]
    still_open.append("changed in place")
    stowed[5] = [*stowed[5], "stored again"]
    del stowed[3]
    for number in (4, 6):
        stowed[number] = ["over"]
    assert list(stowed) == [9, 5, 7, 1, 2, 4, 6]
    assert (stowed[9], stowed[5]) == (["changed in place"], ["over", "stored again"])
    assert (stowed[7], stowed.get(3), 3 in stowed, len(stowed)) == (["over"], None, False, 7)


def test_what_is_put_away_takes_no_memory(cellar):
    listed, numbered = cellar.growing(5), cellar.numbered(lambda entry: True)
    gc.collect()
    tracemalloc.start()
    try:
        for number in range(200):
            listed.append(f"{number:50000}")
            numbered[number] = f"{number:50001}"
        assert list(map(int, listed)) == list(map(int, numbered.values())) == list(range(200))
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert held < 1_500_000


class Filling:
    """A file whose disk has only so much room."""

    def __init__(self, file, room):
        self.file, self.room = file, room

    def write(self, data):
        if not self.room:
            raise OSError(28, "No space left on device")
        written = self.file.write(data[: self.room])
        self.room -= written
        return written

    def __getattr__(self, name):
        return getattr(self.file, name)


def test_a_full_disk_loses_nothing_and_the_backlog_goes_once_there_is_room(cellar):
    listed, numbered = cellar.growing(2), cellar.numbered(lambda entry: True)
    cellar.put("first")
    cellar._file = disk = Filling(cellar._file, 100)
    for number in range(40):
        disk.room = 10_000 if number == 30 else disk.room
        listed.append(number)
        numbered[number] = number
        assert list(listed) == list(numbered.values()) == list(range(number + 1))
    assert (len(listed._newest), len(numbered._newest)) == (2, 2)


def test_half_a_write_is_taken_back(cellar):
    cellar.put("first")
    size, cellar._file = cellar._file.tell(), Filling(cellar._file, 100)
    assert cellar.put("long" * 100) is None
    assert cellar._file.seek(0, 2) == size
