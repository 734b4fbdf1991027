"""`host`. The server is imported late, since `--help` imports every command."""

import io
import sys
from contextlib import closing
from typing import TYPE_CHECKING

import click

from gitnomic.cli import context, output
from gitnomic.live import address as addresses
from gitnomic.live.grants import Grant
from gitnomic.model.problem import Invalid, Problem
from gitnomic.store.files import read_config
from gitnomic.store.store import read_game

if TYPE_CHECKING:
    from gitnomic.live.hosted import Hosted


def _qr_code(link: str) -> None:
    import segno

    drawn = io.StringIO()
    segno.make(link, micro=False).terminal(drawn, border=2, compact=True)
    # A code must be dark on light, whatever the terminal's own colours.
    for row in drawn.getvalue().splitlines():
        output.line(row, fg="bright_white", bg="black")


def _greet(hosted: "Hosted", lan: bool) -> None:
    from gitnomic.cli.serving import referees_link

    address = hosted.address
    joining = addresses.sign_in_link(address.url, hosted.access.link(Grant("guest")))
    output.line(f"The game is at {address.url}", bold=True)
    for other in address.others:
        output.hint(f"and at {other}")
    if address.url.startswith(f"http://{addresses.LOOPBACK[0]}:"):
        why = "It is on no network." if lan else "For phones on this network, add --lan."
        output.hint(f"Only this machine can reach it. {why}")
    output.heading("To join, scan this or open the link. It is good for a day.")
    _qr_code(joining)
    output.line(joining)
    output.heading("The referee's own link, good for one use. Keep it to yourself.")
    output.line(referees_link(hosted))
    output.line()
    output.hint("Ctrl-C stops the server. Nothing is lost, and everyone stays signed in.")
    sys.stdout.flush()


@click.command()
@click.option(
    "-p", "--port", type=click.IntRange(0, 65535), help="By default 8000, or any that is free."
)
@click.option("--lan", is_flag=True, help="Let phones and computers on this network reach it.")
@click.option("--url", metavar="PUBLIC", help="The address that players open, behind a proxy.")
@click.option(
    "--every",
    type=click.IntRange(1, 3600),
    default=30,
    show_default=True,
    metavar="SECONDS",
    help="How often to read the forge.",
)
@click.option("--hand-back", is_flag=True, help="Let the forge's workflow referee again, and exit.")
def host(port: int | None, lan: bool, url: str | None, every: int, hand_back: bool) -> None:
    """Serve the game, to be played from browsers and phones, and run its chat bots."""
    from gitnomic.cli.serving import courier_of, run_server

    root = context.root()
    if not hand_back:
        public = addresses.public_url(url) if url else ""
        return run_server(root, lambda hosted: _greet(hosted, lan), port, lan, public, every)
    from gitnomic.live.chat.notebook import marks_for_sync
    from gitnomic.live.server import sole_host

    with sole_host(root):
        courier = courier_of(root)
        if courier is None or not courier.has_forge:
            raise Invalid(Problem("this game has no forge, so there is no workflow to hand it to"))
        with closing(courier):
            was_ours = courier.hand_back(marks_for_sync(root, read_config(root), read_game(root)))
    return output.line(f"The workflow referees the game {'again' if was_ours else 'already'}.")
