import pytest

from gitnomic.formats.settings import with_settings
from tests.support.act import Act
from tests.support.fake_beacon import FakeBeacon
from tests.support.games import git, gitnomic


@pytest.fixture
def act(tmp_path):
    return Act(tmp_path / "runner")


@pytest.fixture
def template(tmp_path):
    """A new game on the branch `trunk`. Its dice are local, and its beacon is a stand-in."""
    root = tmp_path / "template"
    with FakeBeacon(patience=30) as beacon:
        assert gitnomic("init", root).exit_code == 0
        file = root / "nomic.toml"
        file.write_text(with_settings(file.read_text(), beacon.settings))
        git(root, "commit", "--all", "--amend", "--no-edit")
        git(root, "branch", "--move", "trunk")
        yield root
