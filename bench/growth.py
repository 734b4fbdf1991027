"""How the cost of each command grows with the game."""

import os
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bench import games, history, plain_site
from bench.measure import Cost, bytes_in, fullest, gitnomic, median, python, side_by_side
from bench.report import MB, Report
from gitnomic.store.store import read_game

_TIMES = 7
# With their votes, deadlines and decisions, these make just over 100 records.
_MORE_PROPOSALS = 8


def everyday(report: Report, long: Path, small: Path, folder: Path) -> None:
    pair = [games.scratch_copy(game, folder / f"copy{n}") for n, game in enumerate((long, small))]
    statuses = [lambda game=game: gitnomic(game, "status") for game in pair]
    report.times("`status`, long / 100 proposals", side_by_side(*statuses, _TIMES), 1.5)
    bare = side_by_side(statuses[0], lambda: python("-c", "import click, git"), _TIMES)
    report.times("`status`, long / importing click and GitPython", bare, 2.5)
    for name, timed in (("A vote", games.voting), ("An adoption", games.adopting)):
        report.times(f"{name}, long / 100 proposals", side_by_side(*map(timed, pair), _TIMES), 1.5)
    with games.syncing(pair[0]) as first, games.syncing(pair[1]) as second:
        costs = side_by_side(first, second, _TIMES)
        report.times("An idle `sync`, long / 100 proposals", costs, 1.5)
    for args in (["proposals", "--json"], ["proposals"], ["tally", "1"], ["check"], ["show"]):
        report.peaks[f"`{' '.join(args)}`"] = gitnomic(pair[0], *args).memory


def verifying(report: Report, long: Path, tenth: Path, folder: Path, is_full: bool) -> None:
    pair = [games.scratch_copy(game, folder / f"copy{n}") for n, game in enumerate((long, tenth))]
    costs = [gitnomic(game, "verify") for game in pair]
    report.times("`verify`, long / a tenth: time", costs, 11)
    report.sizes("`verify`, long / a tenth: memory", costs[0].memory, costs[1].memory, 11)
    game, before = pair[0], read_game(pair[0])
    more = history.write_more(game.parent / "more", before.last_number, _MORE_PROPOSALS)
    gitnomic(game, "play", "--quiet", more)
    measure = f"`verify` again after {read_game(game).seq - before.seq} records / the first"
    report.times(measure, [gitnomic(game, "verify"), costs[0]], 0.05 if is_full else None)


def _in_turn(builders: dict[Path, Callable[[Path], Cost]]) -> list[Cost]:
    """The median of three runs of each. Each run has a new folder, inside the one given."""

    def timed(folder: Path, run: int) -> Cost:
        # What is still to be written to the disk would be written in the timed run.
        os.sync()
        return builders[folder](folder / str(run))

    rounds = [[timed(folder, run) for folder in builders] for run in range(3)]
    return [median(list(costs)) for costs in zip(*rounds, strict=True)]


def publishing(report: Report, long: Path, tenth: Path, folder: Path, is_full: bool) -> None:
    top = folder / "sites"
    shutil.rmtree(top, ignore_errors=True)
    sites = [top / "long" / "first", top / "tenth" / "0"]
    gitnomic(long, "publish", "-o", sites[0])
    pages = plain_site.write_like(sites[0], top / "words")
    *costs, yardstick = _in_turn(
        {
            top / "long": partial(gitnomic, long, "publish", "-o"),
            top / "tenth": partial(gitnomic, tenth, "publish", "-o"),
            top / "plain": partial(plain_site.build, top / "words"),
        }
    )
    report.times("Cold `publish`, long / a tenth: time", costs, 11)
    report.sizes("Cold `publish`, long / a tenth: memory", costs[0].memory, costs[1].memory, 11)
    report.sizes("Cold `publish`, long / a tenth: bytes written", *map(bytes_in, sites), 11)
    measure = f"Cold `publish`, long / plain MkDocs on {pages:,} pages"
    report.times(measure, [costs[0], yardstick], 0.33 if is_full else 1)
    report.add("The long game's site", "", bytes_in(sites[0]) / MB, 300, " MB")
    report.add("Its search index", "", bytes_in(sites[0] / "search") / MB, 5, " MB")
    most = max(map(fullest, (long, sites[0])))
    report.add("Most files in a folder, game or site", "", most, 1000, "")
