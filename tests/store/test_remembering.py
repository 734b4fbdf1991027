"""A clone that has verified before runs only the newer records, and finds what a new one does."""

import json
import shutil

import pytest

from gitnomic.play.checks import remembering, replaying
from gitnomic.store import log
from tests.support.fake_beacon import FakeBeacon
from tests.support.forgery import place_of, records_of, reseal, with_move
from tests.support.games import Local, git, gitnomic
from tests.support.recorded import hosted_game

SEGMENT = "state/log/000/000000.jsonl"
MEMORY = ".git/gitnomic/verified.json"


@pytest.fixture(scope="module")
def original(tmp_path_factory, runner):
    table = Local.new(tmp_path_factory.mktemp("played") / "game", runner)
    table.begin(start="/start order=ann,bob,cy")
    table.vote_through(table.propose("ann", "# Shorter\n\n## Set M-1 lead = 50"))
    table.do("ref", "/adjust players.bob.points = 3")
    table.save()
    rule = table.root / "rules/I-1.md"
    rule.write_text(rule.read_text() + "\nBe kind.\n")
    assert table.cli("accept", "--as", "ref", "A kinder game").exit_code == 0
    return table.root


@pytest.fixture
def verified(original, tmp_path, runner):
    table = Local(shutil.copytree(original, tmp_path / "game"), runner)
    assert table.json("verify")["remembered"] == 0
    return table


def verdict(root, *options, env=None):
    return json.loads(gitnomic("verify", "--json", *options, folder=root, env=env).stdout)


def assert_as_fresh(root, remembered):
    again, fresh = verdict(root), verdict(root, "--fresh")
    assert again == fresh | {"remembered": remembered}
    return again


def test_only_the_newer_records_are_run(verified, monkeypatch):
    known, begun = verified.game.seq, []
    verified.vote_through(verified.propose("bob", "## Enact Tea\n\nThere is tea."))
    verified.save()
    begin = replaying._Sandbox.begin
    monkeypatch.setattr(
        replaying._Sandbox, "begin", lambda self, stint: (begun.append(stint), begin(self, stint))
    )
    found = assert_as_fresh(verified.root, known)
    assert [stint.before.seq for stint in begun] == [known, 0]
    assert (found["ok"], len(found["notes"]), found["replayed"]) == (True, 1, verified.game.seq)
    assert_as_fresh(verified.root, verified.game.seq)
    assert "--fresh" in verified.cli("verify").stdout
    assert git(verified.root, "status", "--porcelain") == ""


def test_the_memory_can_be_switched_off(verified):
    assert verdict(verified.root, env={"GITNOMIC_VERIFY_FRESH": "1"})["remembered"] == 0
    (verified.root / MEMORY).unlink()
    assert verdict(verified.root, "--fresh")["ok"]
    assert not (verified.root / MEMORY).exists()


def forge_an_old_record(root):
    records = records_of(root)
    place = place_of(records, "/adjust players.bob.points = 3")
    records[place] = with_move(records[place], text="/adjust players.bob.points = 4")
    reseal(root, records)


def swap(path, old, new):
    def edit(root):
        assert old in (root / path).read_text()
        (root / path).write_text((root / path).read_text().replace(old, new, 1))

    return edit


@pytest.mark.parametrize(
    ("harm", "is_still_used"),
    [
        (forge_an_old_record, False),
        (swap(SEGMENT, "points = 3", "points = 4"), False),
        (swap(SEGMENT, '{"seq":2', '{"seq":'), False),
        (lambda root: (root / SEGMENT).write_bytes(log.encode(records_of(root)[0])), False),
        (swap("proposals/0000/0001.md", "adopted", "rejected"), False),
        (lambda root: (root / "proposals/0000/0001.md").unlink(), False),
        (swap("rules/M-1.md", "lead: 50", "lead: 2"), True),
        (swap("state/players.json", '"points": 3', '"points": 9'), True),
        (lambda root: (root / "proposals/0000/0002.md").write_text("Mine."), True),
    ],
)
def test_no_change_to_what_was_verified_gets_past(verified, harm, is_still_used):
    known = verified.game.seq
    harm(verified.root)
    for _ in range(2):
        assert assert_as_fresh(verified.root, known if is_still_used else 0)["problems"]


def test_a_forged_new_record_is_never_remembered(verified):
    known = verified.game.seq
    verified.do("ref", "/adjust players.cy.points = 5")
    verified.save()
    swap(SEGMENT, "cy.points = 5", "cy.points = 6")(verified.root)
    for _ in range(2):
        assert not assert_as_fresh(verified.root, known)["ok"]


def test_the_memory_stays_in_its_clone(verified, tmp_path):
    shutil.copy(verified.root / MEMORY, verified.root / "state")
    git(verified.root, "add", "--all")
    git(verified.root, "commit", "--quiet", "-m", "Offer a memory")
    git(tmp_path, "clone", "--quiet", verified.root, "clone")
    shutil.copytree(verified.root, tmp_path / "copy")
    assert [verdict(tmp_path / name)["remembered"] for name in ("clone", "copy")] == [0, 0]


def test_another_release_runs_everything_again(verified, monkeypatch):
    monkeypatch.setattr(remembering, "engine_version", lambda: "gitnomic 9.0")
    assert verdict(verified.root)["remembered"] == 0


@pytest.mark.parametrize("text", ["", "[]", '{"owner": 1}', "\xff"])
def test_a_damaged_memory_is_passed_over(verified, text):
    (verified.root / MEMORY).write_bytes(text.encode("latin-1"))
    assert assert_as_fresh(verified.root, 0)["ok"]


def test_the_beacons_signatures_are_checked_each_time(tmp_path):
    with hosted_game("sealed", tmp_path / "hosted") as game:
        with FakeBeacon(lambda: game.hub.now) as beacon:
            game.configure(beacon.settings)
            game.sync()
        known = verdict(game.root)["records"]
        assert assert_as_fresh(game.root, known)["ok"]
        [file] = game.root.glob("state/beacon/rounds/*.jsonl")
        file.write_text("")
        assert not assert_as_fresh(game.root, 0)["ok"]
