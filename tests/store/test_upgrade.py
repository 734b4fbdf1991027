import pytest

from gitnomic import __version__
from gitnomic.play.founding import engine_files
from tests.support.games import git, gitnomic

# An engine that differs from today's in what a die shows.
DICE = "tools/gitnomic/engine/dice.py"
RIGHT, WRONG = "% sides + 1", "% 1 + sides"


@pytest.fixture
def old(new_game):
    """A game whose own engine is an older one, with a file and a workflow that have since gone."""
    table = new_game(start=None)
    table.save()
    files = engine_files()
    assert RIGHT.encode() in files[DICE]
    files[DICE] = files[DICE].replace(RIGHT.encode(), WRONG.encode())
    version = "tools/gitnomic/__init__.py"
    files[version] = files[version].replace(__version__.encode(), b"0.1.9")
    gone = ["tools/gitnomic/gone.py", "tools/gitnomic/data/workflows/github/gone.yml"]
    files |= dict.fromkeys([*gone, ".github/workflows/gone.yml", ".github/workflows/own.yml"], b"")
    files["tools/rulebook.py"] = b"# The old hook."
    table.table.store.commit_files(files, "An older engine", 0)
    table.save()
    return table


@pytest.mark.sweep
def test_a_corrected_engine_takes_over_at_a_checkpoint(old, own_engine):
    assert own_engine(old.root, "do", "--as", "ref", "/start").returncode == 0
    assert own_engine(old.root, "do", "--as", "ann", "/roll 9d1000").returncode == 0
    assert old.cli("verify", "--strict").exit_code == 1
    before, status = git(old.root, "rev-parse", "HEAD"), old.json("status")

    assert old.cli("upgrade").exit_code == 0

    assert git(old.root, "rev-parse", "HEAD^") == before
    assert (git(old.root, "status", "--short"), old.json("status")) == ("", status)
    assert RIGHT in (old.root / DICE).read_text()
    assert [path.name for path in old.root.rglob("gone.*")] == []
    assert (old.root / ".github/workflows/own.yml").exists()
    assert "on_config" in (old.root / "tools/rulebook.py").read_text()
    old.do("ann", "/roll 9d1000")
    verdict = old.json("verify")
    assert (verdict["replayed"], "checkpoint" in verdict["notes"][0]) == (7, True)
    assert [difference["line"] for difference in verdict["differences"]] == [4, 5]
    assert "already" in old.cli("upgrade").stdout


def test_a_game_that_its_own_engine_does_not_verify_is_not_upgraded(old):
    old.do("ref", "/start")
    old.do("ann", "/roll 9d1000")
    result = old.cli("upgrade")
    assert (result.exit_code, "does not verify" in result.stderr) == (1, True)
    assert WRONG in (old.root / DICE).read_text()


def test_an_upgrade_never_goes_back(old, own_engine):
    version = old.root / "tools/gitnomic/__init__.py"
    version.write_text(version.read_text().replace("0.1.9", "9.0"))
    git(old.root, "commit", "-am", "A later engine")
    assert own_engine(old.root, "do", "--as", "ref", "/start").returncode == 0
    assert "has release 9.0" in old.cli("upgrade").stderr


def test_uncommitted_work_on_the_engine_is_not_overwritten(old):
    (old.root / DICE).write_text("mine")
    assert f"{DICE}:1: " in old.cli("upgrade").stderr
    assert (old.root / DICE).read_text() == "mine"


@pytest.mark.parametrize(
    "command",
    [
        "status",
        "rules",
        "proposals",
        "polls",
        "verify",
        "check",
        "publish",
        "upgrade",
        "do --as ann /join",
    ],
)
def test_a_game_in_a_newer_format_is_refused(new_game, command):
    table = new_game()
    table.save()
    (table.root / "nomic.toml").write_text('format = 3\nnew_thing = "x"\n')
    result = gitnomic(*command.split(), folder=table.root)
    assert result.exit_code == 1
    assert "nomic.toml:1: this game is in format 3" in result.stderr
