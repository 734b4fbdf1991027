"""What a player waits for: the install at the start of each run."""

import subprocess

from gitnomic.store.shipped import DATA
from tests.support import act
from tests.support.games import CHECKOUT

# Some are imported only when they are needed, which the games under act may not reach.
IMPORT_ALL = """
import importlib, pkgutil, sys, tomlkit, filelock, git, gitnomic.cli.main, gitnomic.cli.sync
for name in "referee bots forges chat beacon play store views engine formats sandbox model".split():
    package = importlib.import_module(f"gitnomic.{name}")
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        if not any(spared in module.name for spared in sys.argv[1:]):
            importlib.import_module(module.name)
"""


def installed(folder, requirements):
    """The room that it takes on the disk."""
    venv = ["venv", "--python", act.PYTHON, folder]
    for words in (venv, ["pip", "install", "--python", folder, "-r", DATA / requirements]):
        subprocess.run([act.UV, "--quiet", *words], env=act.OFFLINE, check=True)
    return sum(path.lstat().st_blocks for path in folder.rglob("*"))


def test_the_referee_installs_at_most_two_fifths_of_the_engine_and_lacks_nothing(tmp_path):
    act.require_libraries()
    referee = installed(tmp_path / "referee", "requirements-referee.txt")
    assert referee <= 0.4 * installed(tmp_path / "whole", "requirements.txt")
    python = tmp_path / "referee/bin/python"
    # Only a server listens to Slack, and only a game with a Discord bot installs its library.
    importing = [python, "-B", "-c", IMPORT_ALL, "socket_mode"]
    subprocess.run([*importing, "discord_app"], cwd=CHECKOUT / "tools", check=True)
    more = ["pip", "install", "--python", python, "-c", DATA / "requirements.txt", "discord.py"]
    subprocess.run([act.UV, "--quiet", *more], env=act.OFFLINE, check=True)
    subprocess.run(importing, cwd=CHECKOUT / "tools", check=True)
