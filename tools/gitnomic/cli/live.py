"""`host` and `invite`."""

import io
import os
import signal
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gitnomic.chat import connect, tokens
from gitnomic.cli import context, output
from gitnomic.formats.text import plural
from gitnomic.live import address as addresses
from gitnomic.live.access import Access
from gitnomic.live.grants import Grant, Moment
from gitnomic.live.troubles import HEADLINES, Kind
from gitnomic.model.config import FORMAT, Config
from gitnomic.model.problem import Invalid, Problem, Unavailable
from gitnomic.sandbox.forking import forking
from gitnomic.store.files import read_config
from gitnomic.store.store import opened, read_game

if TYPE_CHECKING:
    from gitnomic.chat.service import Service
    from gitnomic.live.hosted import Hosted
    from gitnomic.referee.courier import Courier


def _courier(root: Path) -> "Courier | None":
    """None for a game that has no origin."""
    from gitnomic.cli.sync import forge_of, token
    from gitnomic.forges import address
    from gitnomic.referee.clone import remote_url
    from gitnomic.referee.courier import Courier
    from gitnomic.store.repo import Repo

    config = read_config(root)
    if config.forge.repo:
        secret = token()
        forge = address.connect(forge_of(root, None, None, None), secret)
        return Courier(root, forge, secret, os.environ)
    if remote_url(Repo(root)):
        return Courier(root, None, "", os.environ)
    if config.dice.source == "beacon":
        hint = 'Add a remote called origin, or write source = "local" under [dice].'
        message = "dice from the beacon need an origin to push sealed moves to"
        raise Invalid(Problem(message, "nomic.toml", 1, hint))
    return None


def _tell(kind: Kind, problems: tuple[Problem, ...]) -> None:
    # The terminal may be a file on the disk that is full.
    with suppress(OSError):
        if problems:
            output.line(HEADLINES[kind], err=True, bold=True)
            output.problems(problems)
        else:
            output.line(f"That is mended: {HEADLINES[kind].partition('.')[0]}.", True, fg="green")


def _warn(text: str) -> None:
    with suppress(OSError):
        output.line(f"warning: {text}", err=True, fg="yellow")


def _services(config: Config) -> list["Service"]:
    """One that fails its check is run all the same, since the fault may pass."""
    found, environ = [], tokens.with_kept(config.chat, os.environ)
    for name, channel in config.chat.played.items():
        try:
            found.append(connect.service(name, channel, environ))
            output.line(f"The bot plays in {found[-1].examine(is_live=True)} on {name.title()}.")
        except Unavailable as failure:
            _warn(f"{name.title()}: {failure}. {failure.hint}".strip())
    return found


def run_server(
    root: Path,
    ready: "Callable[[Hosted], None]",
    port: int | None,
    lan: bool = False,
    url: str = "",
    every: float = 30,
) -> None:
    """Serves until Ctrl-C."""
    from gitnomic.live import server
    from gitnomic.live.chat.crew import Chats
    from gitnomic.live.hosted import Hosted, Surroundings

    with forking(allowed=False), server.sole_host(root), addresses.listen(port, lan) as listener:
        # Files that were edited by hand are reported here, before anyone is invited.
        with opened(root):
            pass
        config = read_config(root)
        courier, owner = _courier(root), config.forge.repo.partition("/")[0]
        if config.format < FORMAT and not config.forge.repo:
            _warn("no newcomer can join this game from a browser until you run `gitnomic upgrade`")
        if courier and courier.take_over():
            output.line("This server now referees the game, and the workflow stands aside.")
            output.hint("When you are done hosting: gitnomic host --hand-back")
        # Taking over may have brought newer settings.
        services = _services(read_config(root))
        chats = Chats(services, url, courier.reached() if courier and services and owner else {})
        around = Surroundings(
            courier, owner, every, progress=output.progress, tell=_tell, warn=_warn, chats=chats
        )
        hosted = Hosted(root, addresses.address_of(listener.getsockname()[1], lan, url), around)
        hosted.access.note("address", hosted.address.url)
        # The server raises this again once it has stopped, and that is no failure.
        usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            server.serve(hosted, listener, lambda: ready(hosted))
        finally:
            signal.signal(signal.SIGTERM, usual)
            if courier:
                courier.close()


def referees_link(hosted: "Hosted", acting: str = "") -> str:
    """It takes the place of the last run's, which may be lying in a log."""
    hosted.access.end_links("host")
    secret = hosted.access.link(Grant("host", acting=acting))
    return addresses.sign_in_link(hosted.address.url, secret)


def _qr_code(link: str) -> None:
    import segno

    drawn = io.StringIO()
    segno.make(link, micro=False).terminal(drawn, border=2, compact=True)
    # A code must be dark on light, whatever the terminal's own colours.
    for row in drawn.getvalue().splitlines():
        output.line(row, fg="bright_white", bg="black")


def _greet(hosted: "Hosted", lan: bool) -> None:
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
    root = context.root()
    if not hand_back:
        public = addresses.public_url(url) if url else ""
        return run_server(root, lambda hosted: _greet(hosted, lan), port, lan, public, every)
    from gitnomic.live.chat.notebook import marks_for_sync
    from gitnomic.live.server import sole_host

    with sole_host(root):
        courier = _courier(root)
        if courier is None or not courier.has_forge:
            raise Invalid(Problem("this game has no forge, so there is no workflow to hand it to"))
        with closing(courier):
            was_ours = courier.hand_back(marks_for_sync(root, read_config(root), read_game(root)))
    return output.line(f"The workflow referees the game {'again' if was_ours else 'already'}.")


@click.command()
@click.argument("name")
@click.option("--token", "as_token", is_flag=True, help="Print only a token, for a script.")
@click.option("--revoke", is_flag=True, help="End all their links, sessions and tokens.")
@click.option("--url", metavar="PUBLIC", help="By default, where the game was last hosted.")
def invite(name: str, as_token: bool, revoke: bool, url: str | None) -> None:
    """Print a link that signs in a player, a newcomer or the referee, once."""
    if as_token and revoke:
        raise click.UsageError("Give --token or --revoke, not both.")
    root = context.root()
    config, game = read_config(root), read_game(root)
    with closing(Access(root)) as access:
        owner = config.forge.repo.partition("/")[0] or access.noted("owner")
        moment = Moment(game, config, owner)
        if revoke:
            ended = plural(access.revoke(name, moment), "sign-in")
            return output.line(f"Ended {ended} of {name}, counting links, sessions and tokens.")
        grant = access.grant_for(name, moment)
        if as_token:
            return output.line(access.session(grant))
        usual = access.noted("address") or f"http://{addresses.LOOPBACK[0]}:{addresses.PORT}/"
        top = addresses.public_url(url) if url else usual
        output.line(addresses.sign_in_link(top, access.link(grant)))
    what = "signs in as" if game.seat(name) or not grant.browser else "lets a newcomer join as"
    return output.hint(f"It {what} {grant.name}, once, within 7 days. Send it to them alone.", True)
