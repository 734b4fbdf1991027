"""Writing to the terminal. Players' text is never read as markup or as a control code."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import click
import msgspec

from gitnomic.formats.text import clean
from gitnomic.model import display
from gitnomic.model.problem import Problem, errors
from gitnomic.views import json_output
from gitnomic.views.tables import cell

_PIPED_WIDTH = 160


def line(text: str = "", err: bool = False, **style: Any) -> None:
    click.echo(click.style(clean(text), **style) if style else clean(text), err=err)


def heading(text: str) -> None:
    line(f"\n{text}", bold=True)


def hint(text: str, err: bool = False) -> None:
    if text:
        line("\n".join(f"  {part}" for part in text.split("\n")), err, dim=True)


def warning(text: str) -> None:
    line(f"warning: {text}", err=True, fg="yellow")


def json(value: object) -> None:
    import json as standard

    # ASCII alone survives any terminal and any locale.
    click.echo(standard.dumps(msgspec.to_builtins(value), indent=2))


def problems(found: Iterable[Problem]) -> None:
    listed = list(found)
    for problem, following in zip(listed, [*listed[1:], None], strict=False):
        line(str(problem), err=True, fg="yellow" if problem.warning else "red")
        if following is None or following.hint != problem.hint:
            hint(problem.hint, err=True)


def table(found: display.TablePanel) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, column in enumerate(found.columns):
        numbers = all(isinstance(row[index], int | None) for row in found.rows if row[index:])
        drawn.add_column(
            Text(clean(column)), justify="right" if numbers else "left", overflow="fold"
        )
    for row in found.rows:
        drawn.add_row(*(Text(clean(cell(value))) for value in row))
    Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH).print(drawn)


def panel(found: display.Panel) -> None:
    if found.title:
        line(found.title, underline=True)
    match found:
        case display.Text(text):
            line(text)
        case display.TablePanel():
            table(found)
        case display.Grid():
            line(display.picture(found))
        case display.Cards(cards):
            for card in cards:
                name = f"{card.icon} {card.title}".strip()
                line(
                    f"  [{name}] {card.text}".rstrip(),
                    fg=_COLOURS.get(card.colour),
                    dim=card.marked,
                )


_COLOURS = {
    "red": "red",
    "orange": 208,
    "yellow": "yellow",
    "green": "green",
    "blue": "blue",
    "indigo": 63,
    "violet": "magenta",
    "brown": 130,
}


def redline(old: str, new: str) -> None:
    """The marks carry the meaning where there is no colour."""
    from gitnomic.formats.redline import redline as pieces

    styles = {"removed": ("[-", "-]", "red"), "added": ("{+", "+}", "green")}
    text = ""
    for kind, words in pieces(clean(old), clean(new)):
        opening, closing, colour = styles.get(kind, ("", "", ""))
        core = words.rstrip("\n")
        marked = click.style(f"{opening}{core}{closing}", fg=colour) if colour and core else core
        text += marked + words[len(core) :]
    click.echo("\n".join(f"  {part}".rstrip() for part in text.rstrip().split("\n")))


@contextmanager
def progress(what: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Shows how far long work has come. Work that ends within a few seconds shows nothing."""
    import time

    live = sys.stderr.isatty()
    due, shown = time.monotonic() + 2, False

    def reached(done: int) -> None:
        nonlocal due, shown
        if time.monotonic() >= due:
            due, shown = time.monotonic() + (0.2 if live else 10), True
            text = f"{what}: {done:,} of {total:,}" if total else f"{what}: {done:,}"
            click.echo(f"\r{text}" if live else text, err=True, nl=not live)

    try:
        yield reached
    finally:
        if shown and live:
            click.echo("\r\x1b[K", err=True, nl=False)


def conclude(found: list[Problem], as_json: bool, success: str, **more: object) -> None:
    """Ends a command that looks for problems."""
    if as_json:
        json(json_output.checked(found) | more)
    else:
        problems(found)
        if not errors(found):
            line(success, fg="green")
    if errors(found):
        sys.exit(1)
