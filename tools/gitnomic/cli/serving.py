"""Running the live server, for `host` and `demo`."""

import os
import signal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from gitnomic.chat import connect, tokens
from gitnomic.chat.service import Service
from gitnomic.cli import output
from gitnomic.cli.forge import forge_of, token
from gitnomic.forges import address
from gitnomic.live import address as addresses
from gitnomic.live import server
from gitnomic.live.chat.crew import Chats
from gitnomic.live.grants import Grant
from gitnomic.live.hosted import Hosted, Surroundings
from gitnomic.live.troubles import HEADLINES, Kind
from gitnomic.model.config import FORMAT, Config, owner_of
from gitnomic.model.problem import Invalid, Problem, Unavailable
from gitnomic.referee.clone import remote_url
from gitnomic.referee.courier import Courier
from gitnomic.sandbox.forking import forking
from gitnomic.store.files import read_config
from gitnomic.store.repo import Repo
from gitnomic.store.store import opened


def courier_of(root: Path) -> Courier | None:
    """None for a game that has no origin."""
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
        output.warning(text)


def _services(config: Config) -> list[Service]:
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
    ready: Callable[[Hosted], None],
    port: int | None,
    lan: bool = False,
    url: str = "",
    every: float = 30,
) -> None:
    """Serves until Ctrl-C."""
    with forking(allowed=False), server.sole_host(root), addresses.listen(port, lan) as listener:
        # Files that were edited by hand are reported here, before anyone is invited.
        with opened(root):
            pass
        config = read_config(root)
        courier, owner = courier_of(root), owner_of(config.forge.repo)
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


def referees_link(hosted: Hosted, acting: str = "") -> str:
    """It takes the place of the last run's, which may be lying in a log."""
    hosted.access.end_links("host")
    secret = hosted.access.link(Grant("host", acting=acting))
    return addresses.sign_in_link(hosted.address.url, secret)
