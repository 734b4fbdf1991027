"""`connect`."""

import os
import re
import sys
from contextlib import closing
from pathlib import Path

import click

from gitnomic.bots import checkup, moving_in
from gitnomic.chat import connect as services
from gitnomic.chat import tokens
from gitnomic.chat.service import Service
from gitnomic.cli import context, output
from gitnomic.model.config import Config
from gitnomic.model.problem import Invalid, Problem, Unavailable
from gitnomic.store.files import read_config
from gitnomic.store.store import read_game

# An id alone, or at the end of a link to the channel.
_CHANNEL = {
    "slack": re.compile(r"(?:\S*/)?([CG][A-Z0-9]{6,20})/?"),
    "discord": re.compile(r"(?:\S*/channels/\d+/)?(\d{15,20})/?"),
}
_COPY_LINK = "Right-click the channel's name, and copy its link."


class _Asking:
    """A token is taken from the environment if it is there. Only one that is typed is kept."""

    def __init__(self, config: Config) -> None:
        self.environ, self.typed = tokens.with_kept(config.chat, os.environ), dict[str, str]()

    def token(self, variable: str, what: str, start: str = "") -> None:
        if os.environ.get(variable, "").strip():
            return output.hint(f"{what}: taken from {variable}.")
        old = self.environ.get(variable, "")
        label = f"{what}, or Enter for the same as before" if old else what
        given = click.prompt(label, old or None, hide_input=True, show_default=False).strip()
        if not given.startswith(start):
            raise Invalid(Problem(f"that is not the {what}", hint=f"It begins with {start}"))
        self.environ[variable] = self.typed[variable] = given
        return None


def _for_slack(asking: _Asking) -> None:
    from gitnomic.chat.slack_app.manifest import creation_link

    output.heading("1. Open this link, choose your workspace, and create the app.")
    click.echo(creation_link())
    output.heading("2. Under Install App, install it, and copy the token that is then shown.")
    asking.token(services.SLACK_TOKEN, "Bot User OAuth Token", "xoxb-")
    output.heading("3. Under Basic Information, make an App-Level Token with connections:write.")
    asking.token(services.SLACK_APP_TOKEN, "App-Level Token", "xapp-")
    output.heading("4. In the game's channel, say /invite @nomic.")


def _for_discord(asking: _Asking) -> None:
    from gitnomic.chat.discord_app.service import DiscordService

    output.heading("1. Open this link, and make an application. Call it Nomic.")
    click.echo("https://discord.com/developers/applications?new_application=true")
    output.heading("2. On its Bot page, switch on Message Content Intent, save, and Reset Token.")
    asking.token(services.DISCORD_TOKEN, "Bot token")
    with closing(services.service("discord", "", asking.environ)) as service:
        assert isinstance(service, DiscordService)
        link = service.invitation_link()
    output.heading("3. Open this link, and add the bot to your server.")
    click.echo(link)
    output.heading("4. Choose the game's channel.")


def _channel(name: str, given: str) -> str:
    if found := _CHANNEL[name].fullmatch(given.strip()):
        return found[1]
    raise Invalid(
        Problem(
            f"that is neither the link nor the id of a channel on {name.title()}", hint=_COPY_LINK
        )
    )


def _examined(service: Service, config: Config) -> str:
    """At a terminal, whoever has missed a step can take it and go on."""
    while True:
        try:
            return service.examine(checkup.needs_server(config))
        except Unavailable as failure:
            if not sys.stdin.isatty():
                raise
            output.problems([Problem(str(failure), hint=failure.hint)])
            click.confirm("Check again?", default=True, abort=True)


def _next_steps(root: Path, name: str) -> None:
    config, game = read_config(root), read_game(root)
    if checkup.needs_server(config):
        output.line("Now run `gitnomic host`, or start it again. The bot runs while that does.")
    else:
        secret = services.BOT_TOKENS[name]
        output.line(
            f"Now keep the bot's token in the repository's secret {secret}, and `git push`."
        )
        output.line("The workflow then reads the channel. For buttons and no delay: gitnomic host")
    if moving_in.needs_clock(config):
        output.hint(f"{moving_in.CLOCK} runs every 5 minutes, which a private repository pays for.")
    for other in config.chat.news_only:
        output.hint(f"{other.title()} only gets news. To play there too: gitnomic connect {other}")
    referee = config.referee or game.referee
    seat = game.seat(referee)
    if not (referee or config.forge.repo):
        output.hint("Whoever says !start becomes the referee.")
    elif referee and not (seat and any(key.startswith(f"{name}:") for key in seat.identities)):
        first = "" if seat else f"run `gitnomic do --as {referee} /join`, then "
        output.hint(
            f"To referee from chat as {referee}: {first}say !link {referee} in the channel."
        )


@click.command()
@click.argument("name", metavar="slack|discord", type=click.Choice(_CHANNEL, case_sensitive=False))
@click.option("--channel", metavar="LINK", help="The channel's link, or its id.")
def connect(name: str, channel: str | None) -> None:
    """Set up a bot, so that the game can be played in a Slack or Discord channel.

    It asks for the tokens, unless they are in GITNOMIC_SLACK_TOKEN and GITNOMIC_SLACK_APP_TOKEN,
    or in GITNOMIC_DISCORD_TOKEN. It is safe to run again.
    """
    root, chosen = context.root(), _channel(name, channel) if channel else ""
    moving_in.require_ready(root)
    config = read_config(root)
    asking = _Asking(config)
    (_for_slack if name == "slack" else _for_discord)(asking)
    known = config.chat.named.get(name)
    chosen = chosen or _channel(name, click.prompt(f"{_COPY_LINK} Paste it here", known))
    with closing(services.service(name, chosen, asking.environ)) as service:
        where = _examined(service, config)
        kept = asking.typed and tokens.keep(name, chosen, asking.typed)
        moving_in.move_in(root, service, chosen, context.now())
    output.line(f"\nThe bot has greeted {where}.", fg="green")
    if kept:
        output.hint(f"What you typed is kept in {kept}, which only you can read.")
    _next_steps(root, name)
