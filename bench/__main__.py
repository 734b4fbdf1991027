"""Plays games of three sizes, measures each pair side by side, and prints the table."""

import shutil
from pathlib import Path

import click

from bench import games, plain_site
from bench.live import live
from bench.measure import bytes_in, fullest, gitnomic, python, side_by_side
from bench.report import MB, Report, say


def everyday(report: Report, full: Path, small: Path, folder: Path, times: int) -> None:
    pair = [games.scratch_copy(game, folder / f"copy{n}") for n, game in enumerate((full, small))]
    statuses = [lambda game=game: gitnomic(game, "status") for game in pair]
    report.times("`status`, full / 100 proposals", side_by_side(*statuses, times), 1.5)
    bare = side_by_side(statuses[0], lambda: python("-c", "import click, git"), times)
    report.times("`status`, full / importing click and GitPython", bare, 2.5)
    for name, timed in (("A vote", games.voting), ("An adoption", games.adopting)):
        report.times(f"{name}, full / 100 proposals", side_by_side(*map(timed, pair), times), 1.5)
    with games.syncing(pair[0]) as first, games.syncing(pair[1]) as second:
        report.times(
            "An idle `sync`, full / 100 proposals", side_by_side(first, second, times), 1.5
        )
    for args in (["proposals", "--json"], ["proposals"], ["tally", "1"], ["check"], ["show"]):
        report.peaks[f"`{' '.join(args)}`"] = gitnomic(pair[0], *args).memory


def whole_history(report: Report, full: Path, usual: Path, folder: Path) -> None:
    costs = [gitnomic(game, "verify") for game in (full, usual)]
    report.times("`verify`, full / usual: time", costs, 11)
    report.sizes("`verify`, full / usual: memory", costs[0].memory, costs[1].memory, 11)
    sites = [folder / "site-full", folder / "site-usual"]
    for site in sites:
        shutil.rmtree(site, ignore_errors=True)
    costs = [gitnomic(g, "publish", "-o", s) for g, s in zip((full, usual), sites, strict=True)]
    report.times("Cold `publish`, full / usual: time", costs, 11)
    report.sizes("Cold `publish`, full / usual: memory", costs[0].memory, costs[1].memory, 11)
    report.sizes("Cold `publish`, full / usual: bytes written", *map(bytes_in, sites), 11)
    yardstick, pages = plain_site.build_like(sites[0], folder / "plain")
    report.times(
        f"Cold `publish`, full / plain MkDocs on {pages:,} pages", [costs[0], yardstick], 1
    )
    report.add("The site at full size", "", bytes_in(sites[0]) / MB, 300, " MB")
    report.add("Its search index", "", bytes_in(sites[0] / "search") / MB, 5, " MB")
    report.add(
        "Most files in a folder, game or site", "", max(map(fullest, (full, sites[0]))), 1000, ""
    )


@click.command()
@click.option("--proposals", default=games.FULL, help="The full size; the usual size is a tenth.")
@click.option("--folder", type=click.Path(path_type=Path), default=games.FOLDER)
@click.option("--times", default=7, help="How often each everyday command is timed.")
@click.option("--reuse", is_flag=True, help="Keep the games that an earlier run played.")
def main(proposals: int, folder: Path, times: int, reuse: bool) -> None:
    folder, report = folder.absolute(), Report()
    sizes = {"full": proposals, "usual": proposals // 10, "small": games.SMALL}
    say(f"Playing games of {[*sizes.values()]} proposals. At full size the run takes an hour.")
    (full, report.peaks["`play`"]), (usual, _), (small, _) = games.of_sizes(folder, sizes, reuse)
    everyday(report, full, small, folder, times)
    whole_history(report, full, usual, folder)
    largest = max(report.peaks, key=report.peaks.__getitem__)
    report.add("Peak memory of any command", largest, report.peaks[largest] / MB, 1000, " MB")
    live(report, full, small, folder)
    report.finish()


main()
