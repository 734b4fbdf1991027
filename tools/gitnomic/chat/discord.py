"""Discord, through a webhook. Its address is a secret, so no message repeats it."""

import re

import httpx
from tenacity import RetryCallState, Retrying, retry_if_result, stop_after_attempt

from gitnomic import __version__
from gitnomic.chat.channel import Post, Rejected, shortened
from gitnomic.model.problem import Unavailable

MEMBER = re.compile(r"[0-9]{5,20}")
_TEXT = 2000
_PINGS = 50
_NO_PREVIEWS = 4
# Discord asks for an address that tells it about the client.
_ABOUT = "https://en.wikipedia.org/wiki/Nomic"
# Discord also answers 400 where the webhook is a forum's, which no message gets past.
_FORUM = range(220_001, 220_005)


def escape(text: str) -> str:
    return re.sub(r"[\\*_~`|>#<\[\]@]", r"\\\g<0>", text)


def _code(response: httpx.Response) -> int:
    try:
        return int(response.json()["code"])
    except (ValueError, KeyError, TypeError):
        return 0


def _retry_after(state: RetryCallState) -> float:
    try:
        return min(float(state.outcome.result().json()["retry_after"]), 10) if state.outcome else 1
    except (ValueError, KeyError, TypeError):
        return 1


class Discord:
    name = "discord"

    def __init__(self, webhook: str, game_url: str = "") -> None:
        self._webhook = webhook
        agent = f"DiscordBot ({game_url or _ABOUT}, {__version__})"
        self._client = httpx.Client(timeout=15, headers={"User-Agent": agent})

    def post(self, message: Post) -> None:
        ids = [ping.links.get(self.name, "") for ping in message.pings]
        members = list(dict.fromkeys(filter(MEMBER.fullmatch, ids)))[:_PINGS]
        tail = " ".join([*(f"<@{member}>" for member in members), message.link]).strip()
        text = shortened(message.text, _TEXT - len(tail) - 1, escape)
        payload = {
            "content": f"{text}\n{tail}".strip(),
            "allowed_mentions": {"parse": [], "users": members},
            "flags": _NO_PREVIEWS,
        }
        retrying = Retrying(
            retry=retry_if_result(lambda response: response.status_code == 429),
            wait=_retry_after,
            stop=stop_after_attempt(4),
            retry_error_callback=lambda state: state.outcome and state.outcome.result(),
        )
        try:
            # Without `wait`, a message that was not saved is answered like one that was.
            url = httpx.URL(self._webhook).copy_merge_params({"wait": "true"})
            response = retrying(self._client.post, url, json=payload)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise Unavailable(f"cannot reach Discord ({type(error).__name__})") from None
        if response.is_success:
            return
        status, code = response.status_code, _code(response)
        answer = f"Discord answered {status}" + (f", with code {code}" if code else "")
        if status in (401, 404) or code in _FORUM:
            hint = "Make a webhook for a text channel, and put it in GITNOMIC_DISCORD_WEBHOOK."
            raise Unavailable(answer, hint)
        raise Rejected(answer) if status in (400, 413) else Unavailable(answer)

    def set_topic(self, link: str) -> None:
        """A webhook cannot set a topic, so the link is posted."""
        self.post(Post("Current rules:", link))
