"""What the three imports have in common: how a file is read, and what of it was left out."""

from collections.abc import Sequence

import click

from gitnomic.cli import output
from gitnomic.formats.rulesets.found import LeftOut
from gitnomic.formats.text import abridged, one_line
from gitnomic.importers.accounting import by_name
from gitnomic.importers.text.files import Source
from gitnomic.model.problem import Problem

encoding_option = click.option(
    "--encoding", metavar="NAME", help="How the source was saved, such as windows-1250."
)
_MOST_FILES = 20
_NOTHING = "Nothing was left out."


def tell(passages: Sequence[LeftOut], debris: Sequence[str]) -> None:
    """Whole files come last in `passages`. They may be thousands, so only some are listed."""
    if not (passages or debris):
        output.line(f"\n{_NOTHING}")
        return
    output.heading("Left out")
    for note in debris:
        output.line(f"  {note}")
    unlisted = max(0, sum(not one.text for one in passages) - _MOST_FILES)
    for one in by_name(passages)[: len(passages) - unlisted]:
        where = f"line {one.line}: {abridged(one_line(one.text), 60)}" if one.text else "all of it"
        output.line(f"  {one.file}, {where}")
    if unlisted:
        output.line(f"  … and {unlisted} more files")


def warn(source: Source, passages: Sequence[LeftOut], others: Sequence[Problem] = ()) -> None:
    """For an import that keeps no copy of them. `others` are warnings of more that is left out."""
    notes = [LeftOut(source.file, 1, note) for note in source.debris]
    lost = [*as_warnings([*notes, *passages]), *others]
    output.problems([*source.warnings, *lost])
    if not lost:
        output.line(_NOTHING)


def as_warnings(passages: Sequence[LeftOut]) -> list[Problem]:
    return [
        Problem(f"left out: {abridged(one_line(one.text), 60)}", one.file, one.line, warning=True)
        for one in passages
    ]
