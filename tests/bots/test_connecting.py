"""`connect` and `doctor`."""

import json
import re
from urllib.parse import parse_qs, urlsplit

import pytest

from gitnomic.chat.connect import channels
from gitnomic.chat.slack_app.manifest import manifest
from gitnomic.store.files import read_config
from tests.support.chat.party import connect, service
from tests.support.games import git, gitnomic

LINKS = {
    "slack": "https://example.slack.com/archives/{}",
    "discord": "https://discord.com/channels/1234/{}",
}


@pytest.fixture
def root(new_game):
    game = new_game(start=None)
    game.save()
    return game.root


def test_tokens_that_are_typed_are_kept_outside_the_game(chat, root, tmp_path):
    env = {name: url for name, url in chat.environ.items() if name.endswith("_URL")}
    tokens = [chat.token, *([chat.app_token] if chat.name == "slack" else [])]
    env |= {"XDG_CONFIG_HOME": str(tmp_path / "config")}
    typed = "".join(f" {text} \n" for text in (*tokens, LINKS[chat.name].format(chat.channel)))
    result = gitnomic("connect", chat.name.title(), folder=root, input=typed, env=env)
    assert result.exit_code == 0, result.output
    [greeting], config = chat.posts, read_config(root).chat
    assert "!join" in greeting.text and config.played == {chat.name: chat.channel}
    assert "play = true" in git(root, "show", "HEAD:nomic.toml") and not git(root, "status", "-s")
    files = [path.read_bytes() for path in root.rglob("*") if path.is_file()]
    assert not any(chat.token.encode() in data for data in (*files, result.output.encode()))
    [kept] = (tmp_path / "config").rglob("*.json")
    assert kept.stat().st_mode & 0o077 == 0
    query = parse_qs(urlsplit(re.findall(r"https://\S+\?\S+", result.output)[-1]).query)
    if chat.name == "slack":
        assert json.loads(query["manifest_json"][0]) == manifest()
        assert set(manifest()["oauth_config"]["scopes"]["bot"]) == chat.scopes
    else:
        assert query["client_id"] == [chat.application] and "bot" in query["scope"][0]

    assert gitnomic("doctor", folder=root, env=env).exit_code == 0
    again = gitnomic("connect", chat.name, folder=root, input="\n\n\n", env=env)
    assert again.exit_code == 0 and read_config(root).chat == config


@pytest.mark.parametrize(
    ("name", "fault", "cause"),
    [
        ("slack", lambda chat: chat.scopes.remove("channels:history"), "channels:history"),
        ("slack", lambda chat: chat.scopes.remove("channels:read"), "channels:read"),
        ("slack", lambda chat: setattr(chat, "is_member", False), "/invite"),
        ("slack", lambda chat: setattr(chat, "token", "xoxb-new"), "invalid_auth"),
        ("slack", lambda chat: setattr(chat, "app_token", "xapp-new"), "connections:write"),
        ("discord", lambda chat: chat.permissions.remove("manage_channels"), "Manage Channels"),
        ("discord", lambda chat: setattr(chat, "has_intent", False), "Message Content"),
        ("discord", lambda chat: setattr(chat, "is_member", False), "Invite the bot"),
        ("discord", lambda chat: setattr(chat, "token", "new"), "refuses the bot's token"),
        ("discord", lambda chat: setattr(chat, "is_down", True), "503"),
    ],
)
def test_connect_and_doctor_name_what_the_bot_lacks(root, name, fault, cause):
    with service(name) as chat:
        connect(root, chat)
        fault(chat)
        head = git(root, "rev-parse", "HEAD")
        for words, status in ((["doctor"], 1), (["connect", name, "--channel", chat.channel], 3)):
            result = gitnomic(*words, folder=root, env=chat.environ)
            assert (result.exit_code, cause in result.output) == (status, True), result.output
        assert (len(chat.posts), git(root, "rev-parse", "HEAD")) == (1, head)


def test_a_channel_that_only_gets_news_stays_so_until_it_is_connected(new_game):
    game = new_game(start=None)
    with service("slack") as slack, service("discord") as discord:
        game.save()
        game.configure({"chat.slack_channel": slack.channel})
        git(game.root, "commit", "--quiet", "--all", "-m", "Post to Slack")
        connect(game.root, discord)
        config = read_config(game.root).chat
        assert [*config.played] == ["discord"]
        assert [channel.name for channel in channels(config, slack.environ)] == ["slack"]
        connect(game.root, slack)
        assert [*read_config(game.root).chat.played] == ["slack", "discord"]


def test_a_slip_is_named_before_anything_is_sent(root):
    with service("slack") as chat:
        env = {"GITNOMIC_SLACK_URL": chat.environ["GITNOMIC_SLACK_URL"]}
        wrong = gitnomic("connect", "slack", folder=root, input=f"{chat.app_token}\n", env=env)
        named = gitnomic("connect", "slack", "--channel", "#nomic", folder=root, env=env)
        settings = root / "nomic.toml"
        settings.write_text(settings.read_text().replace("format = 2", "format = 1"))
        old = gitnomic("connect", "slack", folder=root, env=env)
        assert (
            "xoxb-" in wrong.stderr and "copy its link" in named.stderr and "upgrade" in old.stderr
        )
        assert chat.requests == []
