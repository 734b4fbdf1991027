"""Plays games of several sizes, measures each pair side by side, and prints the table."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from bench import games, growth, live, release
from bench.report import MB, Report, say

_PARTS = ("release", "everyday", "verify", "publish", "live")


@click.command()
@click.option("--full", is_flag=True, help=f"Make the long game {games.FULL:,} proposals.")
@click.option("--proposals", type=int, help=f"Or this many, in place of {games.QUICK:,}.")
@click.option("--only", type=click.Choice(_PARTS), multiple=True, help="Take just these measures.")
@click.option("--folder", type=click.Path(path_type=Path), default=games.FOLDER)
@click.option("--reuse", is_flag=True, help="Keep the games that an earlier run played.")
def main(
    full: bool, proposals: int | None, only: tuple[str, ...], folder: Path, reuse: bool
) -> None:
    folder, report, parts = folder.absolute(), Report(), only or _PARTS
    size = proposals or (games.FULL if full else games.QUICK)
    is_full, released = size >= games.FULL, release.engine(folder / "released")
    say(f"Playing the games. The long one has {size:,} proposals.")
    with ThreadPoolExecutor(2) as pool:
        wanted = dict.fromkeys((size, size // 10, games.SMALL))
        sizes = {n: pool.submit(games.of_size, folder, n, reuse) for n in wanted}
        old = (
            pool.submit(release.usual_game, folder, reuse, released) if "release" in parts else None
        )
    long, tenth, small = (sizes[n].result().game for n in (size, size // 10, games.SMALL))
    report.peaks["`play`"] = sizes[size].result().memory
    if old:
        release.verifying(report, old.result().game, released)
        release.everyday(report, folder / "recorded", released)
    if "everyday" in parts:
        growth.everyday(report, long, small, folder)
    if "verify" in parts:
        growth.verifying(report, long, tenth, folder, is_full)
    if "publish" in parts:
        growth.publishing(report, long, tenth, folder, is_full)
    largest = max(report.peaks, key=report.peaks.__getitem__)
    report.add("Peak memory of any command", largest, report.peaks[largest] / MB, 1000, " MB")
    if "live" in parts:
        live.live(report, long, small, folder, live.MOVES if is_full else live.QUICK_MOVES)
    report.finish()


main()
