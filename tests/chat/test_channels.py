import pytest

from gitnomic.chat.channel import Ping, Post, Rejected
from gitnomic.chat.connect import channels
from gitnomic.chat.discord import Discord
from gitnomic.chat.slack import Slack
from gitnomic.model.config import ChatConfig
from gitnomic.model.problem import Unavailable
from tests.support.fake_chat import FakeDiscord, FakeSlack
from tests.support.loopback import Reply

LINK = "https://example.com/pull/2"
PINGS = (
    Ping("ann", {"slack": "U012AB", "discord": "123456789"}),
    Ping("bob", {"slack": "U1><!channel", "discord": "&99999"}),
    Ping("cy"),
)


@pytest.fixture
def slack():
    with FakeSlack() as fake:
        fake.client = Slack(fake.token, fake.channel, fake.url)
        yield fake


@pytest.fixture
def discord():
    with FakeDiscord() as fake:
        fake.client = Discord(fake.webhook)
        yield fake


def test_slack_pings_linked_players_and_nobody_that_the_text_names(slack):
    slack.client.post(Post("<!channel> & <@U999>", LINK, PINGS))
    [sent] = slack.messages
    assert sent["text"] == f"&lt;!channel&gt; &amp; &lt;@U999&gt;\n<@U012AB> {LINK}"
    assert sent["link_names"] is False


def test_discord_pings_linked_players_and_nobody_that_the_text_names(discord):
    discord.client.post(Post("@everyone <@5555555> [a](b)", LINK, PINGS))
    [sent] = discord.messages
    assert sent["content"] == f"\\@everyone \\<\\@5555555\\> \\[a\\](b)\n<@123456789> {LINK}"
    assert sent["allowed_mentions"] == {"parse": [], "users": ["123456789"]}


@pytest.mark.parametrize("text", ["<" * 9000, "a" * 9000, "a" * 1900 + "<" * 3000])
def test_a_long_message_is_cut_and_keeps_its_link(slack, discord, text):
    slack.client.post(Post(text, LINK))
    discord.client.post(Post(text, LINK))
    assert 1000 < len(slack.messages[0]["text"]) <= 4000
    assert slack.messages[0]["text"].endswith(f"…\n{LINK}")
    assert discord.messages[0]["content"].endswith(f"…\n{LINK}")


def test_the_slack_topic_holds_the_link(slack):
    slack.client.set_topic(LINK)
    assert slack.topics == [f"Current rules: {LINK}"]


def test_both_wait_out_a_rate_limit(slack, discord):
    slack.failures = [Reply(429, {"ok": False, "error": "ratelimited"}, {"Retry-After": "0"})]
    discord.failures = [Reply(429, {"retry_after": 0.01})]
    slack.client.post(Post("Hello"))
    discord.client.post(Post("Hello"))
    assert len(slack.messages) == len(discord.messages) == 1


def test_an_error_that_slack_sends_with_status_200_is_a_failure_with_its_fix(slack):
    slack.failures = [Reply(200, {"ok": False, "error": "not_in_channel"})]
    with pytest.raises(Unavailable, match="not_in_channel") as failure:
        slack.client.post(Post("Hello"))
    assert "Invite" in failure.value.hint


@pytest.mark.parametrize(
    ("service", "reply", "for_good"),
    [
        ("slack", Reply(200, {"ok": False, "error": "msg_too_long"}), True),
        ("slack", Reply(200, {"ok": False, "error": "a_new_filter"}), True),
        ("slack", Reply(200, {"ok": False, "error": "token_revoked"}), False),
        ("slack", Reply(200, {"ok": False, "error": "internal_error"}), False),
        ("slack", Reply(503, {"ok": False, "error": "anything"}), False),
        ("discord", Reply(400, {"code": 240000}), True),
        ("discord", Reply(400, {"code": 220001}), False),
        ("discord", Reply(403), False),
        ("discord", Reply(502), False),
    ],
)
def test_only_a_refusal_of_the_message_itself_is_for_good(request, service, reply, for_good):
    fake = request.getfixturevalue(service)
    fake.failures = [reply]
    with pytest.raises(Unavailable) as failure:
        fake.client.post(Post("Hello"))
    assert isinstance(failure.value, Rejected) == for_good


def test_a_dead_webhook_is_reported_without_its_secret(discord):
    with pytest.raises(Unavailable, match="404") as failure:
        Discord(discord.webhook + "-old").post(Post("Hello"))
    assert "secret" not in str(failure.value)


def test_a_channel_exists_only_with_its_secret():
    config = ChatConfig("C0EXAMPLE")
    assert channels(config, {"GITNOMIC_SLACK_TOKEN": "", "GITNOMIC_DISCORD_WEBHOOK": ""}) == []
    assert [c.name for c in channels(config, {"GITNOMIC_SLACK_TOKEN": "x"})] == ["slack"]
