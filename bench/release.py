"""One-off commands against release 0.1.0, on games that it recorded: `python -m bench.release`."""

import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

from bench.measure import CHECKOUT, gitnomic, side_by_side
from tests.support.recorded import hosted_game, local_game

TIMES = 25
# Noise alone moves a ratio by some hundredths.
MOST = 1.1


def main(folder: Path) -> bool:
    game, idea = local_game("own-names", folder / "game"), folder / "idea.md"
    idea.write_text("## Enact Tea\n\nThere is tea.\n")
    # Each engine is a fresh copy, so that neither has compiled files that the other lacks.
    engines = [
        shutil.copytree(tools, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        for name, tools in (("now", CHECKOUT / "tools"), ("released", game / "tools"))
    ]
    with hosted_game("hosted", folder / "hosted") as hosted:
        hosted.sync()
        commands = [
            (game, "status"),
            (game, "vote", "--as", "ann", 2, "for"),
            (game, "check", idea),
            (hosted.root, "sync", "--url", hosted.hub.url, "--repo", hosted.hub.repo),
        ]
        shared = {"GITNOMIC_TOKEN": "token-github-actions", "PYTHONDONTWRITEBYTECODE": ""}
        envs, ratios = [shared | {"PYTHONPATH": str(tools)} for tools in engines], []
        for command in commands:
            now, then = side_by_side(*(partial(gitnomic, *command, env=env) for env in envs), TIMES)
            ratios.append(now.seconds / then.seconds)
            print(f"`{command[1]}`: {now.seconds:.2f} s / {then.seconds:.2f} s, {ratios[-1]:.2f}x")
    return max(ratios) <= MOST


with tempfile.TemporaryDirectory() as scratch:
    sys.exit(not main(Path(scratch)))
