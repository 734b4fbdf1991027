"""The channels that a host has set up. Secrets come from the environment, never from the game."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from gitnomic.chat.channel import Channel
from gitnomic.model.config import ChatConfig
from gitnomic.model.problem import Unavailable

if TYPE_CHECKING:
    from gitnomic.chat.service import Service

SLACK_TOKEN = "GITNOMIC_SLACK_TOKEN"
SLACK_APP_TOKEN = "GITNOMIC_SLACK_APP_TOKEN"
SLACK_URL = "GITNOMIC_SLACK_URL"
DISCORD_WEBHOOK = "GITNOMIC_DISCORD_WEBHOOK"
DISCORD_TOKEN = "GITNOMIC_DISCORD_TOKEN"
DISCORD_URL = "GITNOMIC_DISCORD_URL"
BOT_TOKENS = {"slack": SLACK_TOKEN, "discord": DISCORD_TOKEN}


def channels(config: ChatConfig, environ: Mapping[str, str], game_url: str = "") -> list[Channel]:
    """Those that are only posted to. Where the game is played, its bot tells the news."""
    found: list[Channel] = []
    token, webhook = (environ.get(name, "").strip() for name in (SLACK_TOKEN, DISCORD_WEBHOOK))
    if config.slack_channel and token and "slack" not in config.played:
        from gitnomic.chat.slack import Slack

        found.append(Slack(token, config.slack_channel, environ.get(SLACK_URL, "")))
    if webhook and "discord" not in config.played:
        from gitnomic.chat.discord import Discord

        found.append(Discord(webhook, game_url))
    return found


def service(name: str, channel: str, environ: Mapping[str, str]) -> "Service":
    """The bot for a channel. Nothing is sent until it is used."""
    token = _token(environ, BOT_TOKENS[name])
    if not token:
        hint = f"Run `gitnomic connect {name}`, or put the token in {BOT_TOKENS[name]}."
        raise Unavailable(f"there is no token for the {name.title()} bot", hint)
    if name == "slack":
        from gitnomic.chat.slack_app.service import SlackService

        app_token = _token(environ, SLACK_APP_TOKEN)
        return SlackService(token, app_token, channel, environ.get(SLACK_URL, ""))
    from gitnomic.chat.discord_app.service import DiscordService

    return DiscordService(token, channel, environ.get(DISCORD_URL, ""))


def _token(environ: Mapping[str, str], name: str) -> str:
    """A client would repeat a token that it cannot put in a header."""
    token = environ.get(name, "").strip()
    if not (token.isascii() and token.isprintable()):
        raise Unavailable(f"{name} has characters that no token has", "Copy it again.")
    return token
