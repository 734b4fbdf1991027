"""The channels that a host has set up. Secrets come from the environment, never from the game."""

from collections.abc import Mapping

from gitnomic.chat.channel import Channel
from gitnomic.model.config import ChatConfig

SLACK_TOKEN = "GITNOMIC_SLACK_TOKEN"
SLACK_URL = "GITNOMIC_SLACK_URL"
DISCORD_WEBHOOK = "GITNOMIC_DISCORD_WEBHOOK"


def channels(config: ChatConfig, environ: Mapping[str, str], game_url: str = "") -> list[Channel]:
    found: list[Channel] = []
    if config.slack_channel and (token := environ.get(SLACK_TOKEN, "").strip()):
        from gitnomic.chat.slack import Slack

        found.append(Slack(token, config.slack_channel, environ.get(SLACK_URL, "")))
    if webhook := environ.get(DISCORD_WEBHOOK, "").strip():
        from gitnomic.chat.discord import Discord

        found.append(Discord(webhook, game_url))
    return found
