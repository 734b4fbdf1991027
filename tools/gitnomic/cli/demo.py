"""`demo`."""

import os
import shlex
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gitnomic.cli import context, output
from gitnomic.cli.transcript import tell_transcript
from gitnomic.model import clock
from gitnomic.play.founding import Founding, found
from gitnomic.store import shipped

if TYPE_CHECKING:
    from gitnomic.live.hosted import Hosted

STORY = shipped.DATA / "demo" / "story.txt"
# The story names the judges and cards that this seed gives.
_SEED = "bramble"
# The story leaves them with votes to cast.
_PLAYER = "bob"


@click.command()
@click.argument("folder", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@click.option("--no-serve", is_flag=True, help="Stop once the site is built.")
@click.option("--port", type=click.IntRange(0, 65535), help="By default 8000, or any that is free.")
def demo(folder: Path | None, no_serve: bool, port: int | None) -> None:
    """Play a short game in a scratch repository, and then play on in a browser."""
    root = context.folder() / folder if folder else Path(tempfile.mkdtemp(prefix="gitnomic-demo-"))
    found(
        root,
        Founding(shipped.starter("nweek"), "Village Nomic", "ref", _SEED),
        clock.REHEARSAL_START,
    )
    tell_transcript(root, STORY, STORY.name)

    # MkDocs is slow to import, and the story need not wait for it.
    from gitnomic.cli.site import build_site

    output.heading(f"The game is in {root}, and you can play on:")
    for command in ("show", "digest", "do --as ann /help"):
        output.hint(f"gitnomic -C {shlex.quote(str(root))} {command}")
    output.line()
    if no_serve:
        build_site(root, root / "site")
        output.line(f"Its site is built in {root / 'site'}.", fg="green")
        return
    from gitnomic.cli.serving import run_server

    run_server(root, _welcome, port)


def _welcome(hosted: "Hosted") -> None:
    from gitnomic.cli.serving import referees_link

    link = referees_link(hosted, _PLAYER)
    output.line(f"The game is at {hosted.address.url}")
    output.line(f"Votes are waiting. Open this link to play as {_PLAYER}:", bold=True)
    output.line(link)
    output.hint("There you can also act as any other player, and let time pass. Ctrl-C stops it.")
    if sys.stdout.isatty() and _has_a_desktop():
        click.launch(link)


def _has_a_desktop() -> bool:
    """Without one, a browser for the terminal would open and use up the link."""
    return sys.platform != "linux" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys())
