"""This engine against that of release 0.1.0, on games that the release recorded."""

import compileall
import os
import shutil
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from bench import games
from bench.measure import gitnomic, median, side_by_side
from bench.report import Report
from tests.support.recorded import hosted_game, local_game

# The ratios are near 1 and have little room, so these are timed more often than other commands.
_TIMES = 15


def engine(folder: Path) -> Mapping[str, str]:
    """The environment that runs the release, of which one recorded game holds a copy."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    tools = local_game("own-names", folder / "game") / "tools"
    compileall.compile_dir(tools, quiet=1)
    return {"PYTHONPATH": str(tools)}


def usual_game(folder: Path, reuse: bool, released: Mapping[str, str]) -> games.Played:
    return games.played(folder / f"format-1-{games.USUAL}", games.USUAL, reuse, released)


def verifying(report: Report, game: Path, released: Mapping[str, str]) -> None:
    """A short run meets noise that a long one evens out, so there are two on each side of it."""
    # The games that were just played are still being written to the disk.
    os.sync()
    ours = partial(gitnomic, game, "verify", "--fresh")
    before, theirs = [ours(), ours()], gitnomic(game, "verify", env=released)
    costs = [median([*before, ours(), ours()]), theirs]
    report.times("`verify` at the usual size / release 0.1.0", costs, 0.25)


def everyday(report: Report, folder: Path, released: Mapping[str, str]) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    game, idea = local_game("own-names", folder / "game"), folder / "idea.md"
    idea.write_text("## Enact Tea\n\nThere is tea.\n")
    token = {"GITNOMIC_TOKEN": "token-github-actions"}
    with hosted_game("hosted", folder / "hosted") as hosted:
        hosted.sync()
        where = ("--url", hosted.hub.url, "--repo", hosted.hub.repo)
        commands = {
            "`status`": (game, "status"),
            "A vote": (game, "vote", "--as", "ann", 2, "for"),
            "`check` of a proposal": (game, "check", idea),
            "An idle `sync`": (hosted.root, "sync", *where),
        }
        for name, command in commands.items():
            now, then = (partial(gitnomic, *command, env=e) for e in (token, {**token, **released}))
            report.times(f"{name} / release 0.1.0", side_by_side(now, then, _TIMES), 1.1)
