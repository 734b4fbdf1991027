"""The benchmark's games, and the everyday commands that are timed in them."""

import itertools
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from bench import history
from bench.measure import CHECKOUT, Cost, Env, gitnomic
from gitnomic.store.store import read_game
from tests.support.fake_github.server import FakeGitHub
from tests.support.games import git

FOLDER = CHECKOUT / "build" / "bench"
FULL, USUAL, SMALL = 16_000, 1_600, 100
# What `make bench` has time for in about ten minutes.
QUICK = 3_200


class Played(NamedTuple):
    game: Path
    # The peak of playing it.
    memory: int


def played(folder: Path, proposals: int, reuse: bool, env: Env = None) -> Played:
    """A game with that many proposals behind it. `env` may name another engine to play it."""
    game, done = folder / "game", folder / "played"
    if not (reuse and done.exists()):
        shutil.rmtree(folder, ignore_errors=True)
        transcript = history.write(folder / "input", proposals)
        options = (
            "--rules",
            history.STARTER,
            "--referee",
            history.REFEREE,
            "--set",
            history.SETTING,
        )
        gitnomic(folder, "init", game, *options, "--rehearsal", "bench", env=env)
        for path, text in history.rules().items():
            (game / path).write_text(text, encoding="utf-8")
        done.write_text(str(gitnomic(game, "play", "--quiet", transcript, env=env).memory))
    return Played(game, int(done.read_text()))


def of_size(folder: Path, proposals: int, reuse: bool) -> Played:
    return played(folder / f"game-{proposals}", proposals, reuse)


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
