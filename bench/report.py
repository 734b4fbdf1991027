"""The table of measures and their targets."""

import os
import platform
import re
import sys
from dataclasses import dataclass, field
from typing import NoReturn

import click

from bench.measure import Cost

MB = 1_000_000


@dataclass
class Report:
    rows: list[tuple[str, str, str, str, bool]] = field(default_factory=list)
    peaks: dict[str, int] = field(default_factory=dict)

    def add(
        self, measure: str, figures: str, value: float, target: float | None, unit: str
    ) -> None:
        shown = f"{value:,.2f}" if value < 100 else f"{value:,.0f}"
        most = "" if target is None else f"{target:g}{unit}"
        self.rows.append((measure, figures, shown + unit, most, target is None or value <= target))
        say(f"{measure}: {shown}{unit}")

    def times(self, measure: str, costs: list[Cost], target: float | None) -> None:
        ours, theirs = costs
        figures = " / ".join(f"{c.seconds:.2f} s, {c.memory / MB:.0f} MB" for c in costs)
        self.add(measure, figures, ours.seconds / theirs.seconds, target, "x")
        name = re.split(",| /", measure)[0]
        self.peaks[name] = max(ours.memory, self.peaks.get(name, 0))

    def waits(self, measure: str, ours: float, theirs: float, target: float | None) -> None:
        figures = f"{ours * 1000:,.1f} ms / {theirs * 1000:,.1f} ms"
        self.add(measure, figures, ours / theirs, target, "x")

    def sizes(self, measure: str, ours: int, theirs: int, target: float | None) -> None:
        self.add(measure, f"{ours / MB:.0f} MB / {theirs / MB:.0f} MB", ours / theirs, target, "x")

    def finish(self) -> NoReturn:
        """Prints the table, and exits with 1 if a target was missed."""
        click.echo(
            f"\n{platform.platform()}, Python {platform.python_version()}, {os.cpu_count()} cores\n"
        )
        click.echo("| Measure | Time and peak memory | Result | At most |\n|---|---|---|---|")
        for *cells, holds in self.rows:
            click.echo(f"| {' | '.join(cells)}{'' if holds else ': **missed**'} |")
        sys.exit(0 if all(row[-1] for row in self.rows) else 1)


def say(text: str) -> None:
    click.echo(text, err=True)
