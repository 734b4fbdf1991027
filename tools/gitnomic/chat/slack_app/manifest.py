"""The app that a group makes for itself. Slack lets such an app read history at a useful rate."""

import json
from urllib.parse import quote

from gitnomic.chat.service import COMMANDS
from gitnomic.model.values import Json

_EVERYWHERE = ("chat:write", "commands", "files:read", "files:write", "im:write", "users:read")


def scopes(is_private: bool) -> list[str]:
    kind = "groups" if is_private else "channels"
    return [*_EVERYWHERE, *(f"{kind}:{right}" for right in ("history", "read", "write.topic"))]


def manifest() -> dict[str, Json]:
    commands = [
        {"command": f"/{name}", "description": help_, "should_escape": True}
        for name, help_ in COMMANDS.items()
    ]
    return {
        "display_information": {"name": "Nomic", "description": "Referees a game of Nomic."},
        "features": {
            # The bot sends direct messages, and reads none.
            "app_home": {"messages_tab_enabled": True, "messages_tab_read_only_enabled": True},
            "bot_user": {"display_name": "nomic"},
            "slash_commands": commands,
        },
        "oauth_config": {"scopes": {"bot": sorted({*scopes(False), *scopes(True)})}},
        "settings": {
            "event_subscriptions": {"bot_events": ["message.channels", "message.groups"]},
            "interactivity": {"is_enabled": True},
            "socket_mode_enabled": True,
        },
    }


def creation_link() -> str:
    encoded = quote(json.dumps(manifest(), separators=(",", ":")), safe="")
    return f"https://api.slack.com/apps?new_app=1&manifest_json={encoded}"
