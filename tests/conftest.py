import itertools
import os
import shutil

import pytest

from gitnomic.play.runner import Runner
from gitnomic.sandbox.forking import forking
from tests.support.games import SHARED, Local

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--disable-gpu",
    # Each new window would load pages for its own address bar. This replaces the list that
    # Playwright gives, so the last five repeat those of it that matter here.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,"
    "PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton,SpareRendererForSitePerProcess,"
    "PaintHolding,HttpsUpgrades,MediaRouter,OptimizationHints,NetworkTimeServiceQuerying",
]

# Thousands of scratch repositories need no sample hooks and no flushing to disk.
os.environ.update(GIT_TEMPLATE_DIR="", GIT_TEST_FSYNC="0")
# When a workflow runs the tests, their games are not its repository's.
for name in ("GITHUB_REPOSITORY", "GITHUB_SERVER_URL", "GITHUB_API_URL", "GITEA_ACTIONS"):
    os.environ.pop(name, None)
# No test may speak to a real channel with a developer's own tokens.
for name in [
    name for name in os.environ if name.startswith(("GITNOMIC_SLACK", "GITNOMIC_DISCORD"))
]:
    del os.environ[name]


def pytest_configure(config):
    config.addinivalue_line("markers", "sweep: tries many cases, or large or slow ones")


def pytest_runtest_setup(item):
    """Without these, the tests take under five minutes on two cores."""
    is_wanted = os.environ.get("GITNOMIC_NO_SKIPS") or item.config.option.markexpr
    if item.get_closest_marker("sweep") and not is_wanted:
        pytest.skip("a long sweep, which .ci/run and `-m sweep` run")


@pytest.fixture(scope="session", autouse=True)
def _quick_sandboxes():
    """Starting each of thousands afresh would take minutes."""
    with forking():
        yield


@pytest.fixture(scope="session")
def runner():
    with Runner() as shared:
        yield shared


@pytest.fixture
def new_game(tmp_path, runner):
    """Makes a rehearsal that `ref` referees. `start=None` leaves it in the lobby."""
    count = itertools.count(1)

    def make(starter="turns", players=("ann", "bob", "cy"), start="/start", **options):
        table = Local.new(tmp_path / f"game{next(count)}", runner, starter, **options)
        table.begin(players, start)
        return table

    return make


# Playwright keeps an event loop running in its thread, so it is stopped before other tests run.
@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def samples():
    if not (SHARED / "samples").is_dir():
        pytest.skip("there is no ../shared/samples beside this checkout")
    return SHARED / "samples"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("GITNOMIC_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"skipped where nothing may be: {report.longrepr}"
    return report
