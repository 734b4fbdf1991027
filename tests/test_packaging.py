"""The installed product, away from this checkout, as an ordinary user would have it."""

import os
import re
import shutil
import stat
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
from pathlib import Path

import httpx
import pytest
from packaging.requirements import Requirement

from gitnomic.store.shipped import DATA
from tests.support.games import CHECKOUT, git

NOBODY = 65534
AS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0


@pytest.fixture
def home():
    """A home with spaces in its path, outside pytest's folder, which only its owner can enter."""
    with tempfile.TemporaryDirectory(prefix="a home ") as folder:
        yield Path(folder)


def pip(*args):
    options = ["--quiet", "--no-deps", "--no-build-isolation", "--no-index", "--no-cache-dir"]
    subprocess.run([sys.executable, "-m", "pip", *map(str, args), *options], check=True)


def install(way, scratch, target):
    source = scratch / "source"
    shutil.copytree(CHECKOUT / "tools/gitnomic", source / "tools/gitnomic")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(CHECKOUT / name, source)
    if way == "wheel":
        pip("wheel", source, "--wheel-dir", scratch)
        [what] = scratch.glob("*.whl")
    else:
        for step in (["init"], ["add", "-A"], ["commit", "-m", "Source"]):
            git(source, *step)
        what = f"git+{source.as_uri()}"
    pip("install", what, "--target", target)


def user_of(home):
    """Starts Python with no git identity, and without root. `-S` hides the checkout's install."""
    python, libraries, user = sys.executable, Path(sysconfig.get_path("purelib")), {}
    if AS_ROOT:
        user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        os.chown(home, NOBODY, NOBODY)
        # Root's Python and libraries may lie where no other user can reach them.
        if not open_to_all(Path(python).resolve()):
            python = shutil.which(f"python3.{sys.version_info.minor}", path=os.defpath)
        if not python:
            pytest.skip("there is no Python of this version that a user other than root can run")
        if not open_to_all(libraries):
            unused = shutil.ignore_patterns("githubkit*", "playwright", "mypy*")
            libraries = shutil.copytree(libraries, home / "libraries", ignore=unused)

    def start(*args, engine, cwd=home):
        path = os.pathsep.join([str(engine), str(libraries)])
        environment = {"PATH": os.defpath, "HOME": str(home), "PYTHONPATH": path}
        environment["PATH"] += os.pathsep + str(Path(shutil.which("git")).parent)
        return subprocess.Popen(
            [python, "-S", *args],
            cwd=cwd,
            env=environment | {"GIT_CONFIG_NOSYSTEM": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            **user,
        )

    return start


def output_of(process):
    output, _ = process.communicate()
    assert process.returncode == 0, output
    return output


def assert_serves(server):
    try:
        addresses = (re.search(r"http://127\.0\.0\.1:\d+/", line) for line in server.stdout)
        with httpx.Client(base_url=next(filter(None, addresses))[0], trust_env=False) as client:
            page = client.get("", timeout=60).raise_for_status()
            assets = re.findall(r'(?:src|href)="([^"]+\.(?:js|css))[?"]', page.text)
            assert {client.get(asset).status_code for asset in assets} == {200}
            assert client.get("api/status").json()["phase"] == "lobby"
    finally:
        server.terminate()
        server.communicate()


def open_to_all(path):
    return all(part.stat().st_mode & stat.S_IXOTH for part in (path, *path.parents))


@pytest.mark.parametrize("way", ["wheel", pytest.param("git", marks=pytest.mark.sweep)])
@pytest.mark.sweep
def test_an_install_runs_the_demo_and_makes_and_hosts_a_game_that_runs_by_itself(
    way, tmp_path, home
):
    installed, game = home / "installed", home / "my game"
    install(way, tmp_path, installed)
    start, script = user_of(home), installed / "bin" / "gitnomic"

    def run(*args, **options):
        return output_of(start(*args, **options))

    run(script, "demo", "the demo", "--no-serve", engine=installed)
    assert list((home / "the demo").rglob("index.html"))
    run(script, "init", game, "--referee", "ref", engine=installed)
    assert_serves(start(script, "host", "--port", "0", engine=installed, cwd=game))
    shutil.rmtree(installed)
    for name, line in [("ann", "/join"), ("bob", "/join"), ("ref", "/start")]:
        run("-m", "gitnomic", "do", "--as", name, line, engine="tools", cwd=game)
    assert "Verified 3 records" in run("-m", "gitnomic", "verify", engine="tools", cwd=game)


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("gitnomic pro", ["propose", "proposals"]),
        ("gitnomic init x --rules n", ["nweek"]),
        ("gitnomic check library:ta", ["library:tax"]),
    ],
)
def test_a_shell_can_complete_commands_and_starters(words, offered):
    asked = {"COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
    environment = {"_GITNOMIC_COMPLETE": "bash_complete", "PYTHONPATH": str(CHECKOUT / "tools")}
    command = [sys.executable, "-m", "gitnomic"]
    output = subprocess.check_output(command, env=os.environ | environment | asked, text=True)
    assert output.split() == [f"plain,{word}" for word in offered]


def test_the_pinned_versions_meet_the_declared_dependencies():
    pins = [Requirement(line) for line in (DATA / "requirements.txt").read_text().splitlines()]
    versions = {pin.name: next(iter(pin.specifier)).version for pin in pins}
    declared = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["dependencies"]
    for needed in map(Requirement, declared):
        assert versions[needed.name.lower().replace("_", "-").replace(".", "-")] in needed.specifier


def test_no_pattern_repeats_a_group_possessively():
    """Python 3.11.2, which Debian 12 has, can keep half a failed repeat. Use an atomic group."""
    sources = (CHECKOUT / "tools").rglob("*.py")
    assert [path.name for path in sources if re.search(r"(?<!\\)\)[*+?]\+", path.read_text())] == []
