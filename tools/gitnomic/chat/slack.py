"""Slack, through its Web API: an incoming webhook cannot set a topic."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPException

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError, SlackClientError
from slack_sdk.http_retry.builtin_handlers import RateLimitErrorRetryHandler

from gitnomic.chat.channel import Post, Rejected, shortened
from gitnomic.model.problem import Unavailable

MEMBER = re.compile(r"[UW][A-Z0-9]{2,20}")
_TEXT = 4000
_TOPIC = 250
_HINTS = {
    "not_in_channel": "Invite the app to the channel.",
    "channel_not_found": (
        "If it is private, invite the app to it. "
        "Otherwise check its id, such as C0123ABCD, in chat.slack_channel."
    ),
    "missing_scope": "Give the app chat:write and channels:write.topic.",
    "invalid_auth": "Put the app's bot token in GITNOMIC_SLACK_TOKEN.",
}
# The errors that pass by themselves.
PASSING = ("ratelimited", "request_timeout", "service_unavailable", "internal_error", "fatal_error")
# The errors that say nothing about the message: the token, the channel or Slack is at fault.
# Slack adds codes as it likes, and any other is taken to be about the message.
_GENERAL = {
    *_HINTS,
    *PASSING,
    *("not_authed", "token_expired", "token_revoked", "not_allowed_token_type", "no_permission"),
    *("account_inactive", "access_denied", "accesslimited", "ekm_access_denied"),
    *("team_access_not_granted", "team_added_to_org", "team_not_found", "org_login_required"),
    *("two_factor_setup_required", "enterprise_is_restricted", "user_is_restricted"),
    *("is_archived", "restricted_action", "restricted_action_read_only_channel"),
    *("restricted_action_thread_only_channel", "method_not_supported_for_channel_type"),
    *("rate_limited", "message_limit_exceeded"),
    *("unknown_method", "method_deprecated", "deprecated_endpoint"),
}


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def api_url(given: str) -> str:
    return given.rstrip("/") + "/" if given else WebClient.BASE_URL


class Slack:
    name = "slack"

    def __init__(self, token: str, channel: str, url: str = "") -> None:
        self._channel = channel
        self._client = WebClient(
            token,
            base_url=api_url(url),
            timeout=15,
            retry_handlers=[RateLimitErrorRetryHandler(max_retry_count=2)],
        )

    def post(self, message: Post) -> None:
        ids = [ping.links.get(self.name, "").upper() for ping in message.pings]
        pings = " ".join(f"<@{member}>" for member in ids[:100] if MEMBER.fullmatch(member))
        tail = " ".join(part for part in (pings, escape(message.link)) if part)
        text = shortened(message.text, _TEXT - len(tail) - 1, escape)
        with reported():
            self._client.chat_postMessage(
                channel=self._channel,
                text=f"{text}\n{tail}".strip(),
                link_names=False,
                unfurl_links=False,
                unfurl_media=False,
            )

    def set_topic(self, link: str) -> None:
        with reported():
            self._client.conversations_setTopic(channel=self._channel, topic=topic_for(link))


def topic_for(link: str) -> str:
    topic = f"Current rules: {link}"
    return topic if len(topic) <= _TOPIC else link


@contextmanager
def reported() -> Iterator[None]:
    try:
        yield
    except SlackApiError as error:
        data = getattr(error.response, "data", None)
        code = str(data.get("error", "")) if isinstance(data, dict) else ""
        for_good = code and error.response.status_code == 200 and code not in _GENERAL
        kind = Rejected if for_good else Unavailable
        raise kind(f"Slack answered {code[:80] or 'with an error'}", _HINTS.get(code, "")) from None
    except (SlackClientError, OSError, HTTPException, ValueError) as error:
        raise Unavailable(f"cannot reach Slack: {error}") from None
