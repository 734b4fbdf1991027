"""Giving a game the engine that is running, and that engine's format."""

import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from gitnomic.model.config import FORMAT
from gitnomic.model.inputs import Checkpoint
from gitnomic.model.problem import Invalid, Problem
from gitnomic.play.checks.releases import later_than_own
from gitnomic.play.founding import engine_files, optional_workflows
from gitnomic.play.mending import untangle
from gitnomic.play.moves import engine_version
from gitnomic.play.runner import Runner
from gitnomic.play.table import KERNEL, Table
from gitnomic.play.verify import verify
from gitnomic.store import log
from gitnomic.store.audit import blob_id
from gitnomic.store.files import read_config, settings_with
from gitnomic.store.repo import Repo
from gitnomic.store.state_files import SEALED
from gitnomic.store.store import opened

ENGINE = "tools/gitnomic"


def upgrade(root: Path, now: Callable[[], int], python: str = sys.executable) -> list[str]:
    """Returns the files changed. `python` runs the old engine, and so needs its dependencies."""
    config, repo = read_config(root), Repo(root)
    untangle(root, now())
    with opened(root) as store:
        head, files = store.head, _changes(repo)
    if config.format < FORMAT:
        files |= settings_with(root, {"format": FORMAT})
    if not files:
        return []
    if later := later_than_own(log.holding(root, b'"engine":"gitnomic ')):
        message = f"this game has release {later}, and an upgrade cannot go back"
        raise Invalid(Problem(message, hint="Install a newer gitnomic."))
    if (root / SEALED).exists():
        # A checkpoint would take a place in the batch, and so change its dice.
        hint = "Let the referee finish them: run `gitnomic sync`, or wait for CI and `git pull`."
        raise Invalid(Problem("some moves are waiting for their dice", SEALED, 1, hint))
    store.require_saved(files)
    # The old engine takes the game's lock for itself.
    _verify_with_old_engine(root, python, is_older=config.format < FORMAT)
    with Runner() as runner, opened(root) as store:
        if store.head != head:
            raise Invalid(Problem("the game moved on meanwhile", hint="Run the command again."))
        message = f"Upgrade to {engine_version()}"
        if store.game.phase == "lobby":
            store.commit_files(files, message, now())
        else:
            table = Table(store.game, runner, replace(config, format=FORMAT))
            table.enter(KERNEL, Checkpoint(engine_version()), store.game.time)
            [stretch] = table.take()
            stretch.extra, stretch.message = files, message
            store.commit([stretch])
    return sorted(files)


def _changes(repo: Repo) -> dict[str, bytes | None]:
    new = engine_files()
    old = repo.entries("HEAD", "tools", ".github/workflows", ".gitea/workflows", recurse=True)
    # A workflow is the engine's to delete only if the old engine shipped it.
    shipped = f"{ENGINE}/data/workflows/"
    own = [path for path in old if path.startswith(f"{ENGINE}/")]
    own += [
        ".{}/workflows/{}".format(*path.removeprefix(shipped).split("/", 1))
        for path in old
        if path.startswith(shipped) and "/" in path.removeprefix(shipped)
    ]
    # One that the host asked for stays: the old engine had it as an option, or it is today's.
    for path, data in optional_workflows().items():
        option = f"{ENGINE}/data/optional-workflows/{path.rpartition('/')[2]}"
        if path in old and (option in old or blob_id(data, old[path]) == old[path]):
            new[path] = data
    gone = {path: None for path in own if path in old and path not in new}
    changed = {
        p: data for p, data in new.items() if p not in old or blob_id(data, old[p]) != old[p]
    }
    return {**gone, **changed}


def _is_flawless(root: Path) -> bool:
    verdict = verify(root)
    return not (verdict.problems or verdict.differences)


def _verify_with_old_engine(root: Path, python: str, is_older: bool) -> None:
    """A game that has no engine of its own is verified by this one."""
    has_own = (root / ENGINE / "__main__.py").exists()
    tools = root / "tools" if has_own else Path(__file__).parents[2]
    run = subprocess.run(
        [python, "-B", "-m", "gitnomic", "-C", str(root), "verify"],
        env={**os.environ, "PYTHONPATH": str(tools)},
        cwd=tools,
        capture_output=True,
        text=True,
        errors="replace",
    )
    # This engine may have played on since, and corrected a fault that the old one would repeat.
    if run.returncode and not (is_older and _is_flawless(root)):
        hint = "\n".join(run.stderr.strip().splitlines()[-10:])
        hint += "\nIf it lacks its dependencies, name a Python that has them with --old-python."
        raise Invalid(Problem("the game's own engine does not verify it", hint=hint))
