import pytest

from tests.support.games import Local


@pytest.fixture(scope="session")
def _begun(tmp_path_factory, runner):
    table = Local.new(tmp_path_factory.mktemp("dynasty") / "game", runner, "dynasty")
    table.begin(("ann", "bob", "cy", "dee", "eve"))
    return table, table.game


@pytest.fixture
def table(_begun):
    """Five players, in memory alone. Ann is the Emperor, and the quorum is 3."""
    table, start = _begun
    table.go_back_to(start)
    table.faults.clear()
    yield table
    assert not table.faults
