"""The benchmark's games, and the everyday commands that are timed in them."""

import itertools
import shutil
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from bench import history
from bench.measure import CHECKOUT, Cost, gitnomic
from gitnomic.play.founding import Founding, found
from gitnomic.store.store import read_game
from tests.support.fake_github.server import FakeGitHub
from tests.support.games import git

FOLDER = CHECKOUT / "build" / "bench"
FULL, SMALL = 16_000, 100


def played(folder: Path, proposals: int) -> tuple[Path, int]:
    """A game with that many proposals behind it, and the peak memory of playing it."""
    game, done = folder / "game", folder / "played"
    if done.exists():
        return game, int(done.read_text())
    shutil.rmtree(folder, ignore_errors=True)
    transcript = history.write(folder / "input", proposals)
    founding = Founding(history.rules(), "Benchmark", history.REFEREE, "bench", history.SETTINGS)
    found(game, founding, int(time.time()))
    cost = gitnomic(game, "play", "--quiet", transcript)
    done.write_text(str(cost.memory))
    return game, cost.memory


def of_sizes(folder: Path, sizes: Mapping[str, int], reuse: bool) -> list[tuple[Path, int]]:
    """A game for each name and number of proposals, as `played` gives it."""
    places = [folder / f"{name}-{proposals}" for name, proposals in sizes.items()]
    for place in [] if reuse else places:
        shutil.rmtree(place, ignore_errors=True)
    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(played, places, sizes.values()))


def scratch_copy(game: Path, folder: Path) -> Path:
    """Timed commands change a game, so they get a clone."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    git(folder, "clone", "--quiet", game, "checkout")
    return folder / "checkout"


def propose(game: Path, scribe: history.Scribe) -> int:
    file = game.parent / "proposal.md"
    file.write_text(history.proposal(scribe), encoding="utf-8")
    gitnomic(game, "propose", "--as", history.active()[0], file)
    return read_game(game).last_number


def voting(game: Path) -> Callable[[], Cost]:
    number, voters = propose(game, history.Scribe()), itertools.cycle(history.active()[1:])
    return lambda: gitnomic(game, "vote", "--as", next(voters), number, "against")


def adopting(game: Path) -> Callable[[], Cost]:
    """Times the command in which a proposal's day runs out and it is adopted."""
    scribe = history.Scribe()

    def adopt() -> Cost:
        number = propose(game, scribe)
        gitnomic(game, "vote", "--as", history.active()[1], number, "for")
        cost = gitnomic(game, "do", "--as", history.REFEREE, "/wait 1d")
        if read_game(game).edition != number:
            raise RuntimeError(f"proposal {number} was not adopted")
        return cost

    return adopt


@contextmanager
def syncing(game: Path) -> Iterator[Callable[[], Cost]]:
    """Hosts the game on the tests' stand-in for GitHub, with its clock at the game's."""
    with FakeGitHub(game.parent) as hub:
        git(game.parent, "clone", "--quiet", "--bare", game, hub.origin)
        git(game, "remote", "set-url", "origin", hub.origin)
        hub.now = read_game(game).time
        options = ("--forge", "github", "--url", hub.url, "--repo", hub.repo)
        token = {"GITNOMIC_TOKEN": "token-github-actions"}
        yield lambda: gitnomic(game, "sync", *options, env=token)
