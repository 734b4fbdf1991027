"""`publish` and `serve`."""

import signal
from pathlib import Path

import click

from gitnomic.cli import context
from gitnomic.cli import output as terminal
from gitnomic.model.problem import Invalid, Problem, Unavailable
from gitnomic.sandbox.forking import forking

PORT = 8000


def build_site(root: Path, output: Path) -> None:
    from gitnomic.site.build import build

    build(root, output, terminal.progress)


def serve_site(root: Path, port: int) -> None:
    """Serves on loopback until Ctrl-C. Port 0 is any that is free."""
    from gitnomic.site import server

    def ready(url: str) -> None:
        terminal.line(f"The rulebook is at {url}", bold=True)
        terminal.hint("It follows the game as you play. Ctrl-C stops it.")

    def failed(failure: Invalid | Unavailable) -> None:
        invalid = isinstance(failure, Invalid)
        terminal.problems(failure.args if invalid else [Problem(str(failure))])

    with forking(allowed=False):
        server.serve(root, port, terminal.progress, ready, failed)


@click.command()
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Where to put it; site/ in the game unless given.",
)
def publish(output: Path | None) -> None:
    """Build the rulebook site."""
    root = context.root()
    output = output or root / "site"
    build_site(root, output)
    terminal.line(f"The rulebook is in {output}.")
    terminal.hint("Read it with: gitnomic serve")


@click.command()
@click.option(
    "-p",
    "--port",
    type=click.IntRange(0, 65535),
    default=PORT,
    show_default=True,
    help="0 takes any that is free.",
)
def serve(port: int) -> None:
    """Read the rulebook site on this machine."""
    # Being told to stop is like Ctrl-C, so that the scratch copy of the site is cleared away.
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        serve_site(context.root(), port)
    finally:
        signal.signal(signal.SIGTERM, usual)
