"""One channel of Slack's, through its Web API."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any
from urllib.parse import urljoin

import httpx
import msgspec
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from gitnomic.chat import slack
from gitnomic.chat.channel import Rejected
from gitnomic.chat.letters import Letter, Part
from gitnomic.chat.looping import Loop
from gitnomic.chat.service import Attached, Ear, Heard, Later, To
from gitnomic.chat.slack_app import blocks, manifest, messages
from gitnomic.chat.slack_app.messages import Message, position_of, ts_of
from gitnomic.model import clock
from gitnomic.model.problem import Unavailable

_PAGE = 500
# Only its first message shows that a thread has new replies. This is how far back one is sought.
_THREADS = 7 * clock.DAY * messages.MICROSECONDS
_FILES = "https://files.slack.com/"
_REINSTALL = "Add it under OAuth & Permissions, and install the app again."
_APP_TOKEN = (
    "Under Basic Information, make an app-level token with connections:write. "
    "Then run `gitnomic connect slack`, or put it in GITNOMIC_SLACK_APP_TOKEN."
)


@contextmanager
def _asking(is_aside: bool = False) -> Iterator[None]:
    """`is_aside` says that the rest of what the bot does must not wait for this to be mended."""
    with slack.reported():
        try:
            yield
        except SlackApiError as error:
            response = error.response
            if response.status_code == 429:
                waits = (v for k, v in response.headers.items() if k.lower() == "retry-after")
                raise Later("Slack", float(next(waits, 1))) from None
            code = response.get("error") if response.status_code == 200 else None
            failure = Rejected if is_aside else Unavailable
            if code == "missing_scope":
                raise failure(
                    f"the app lacks the scope {response.get('needed')}", _REINSTALL
                ) from None
            # Any other error about one person or one file would never end.
            if is_aside and code and code not in slack.PASSING:
                raise Rejected(f"Slack answered {code}") from None
            raise


class SlackService:
    name, room, form_room = "slack", 3000, blocks.FORM_ROOM

    def __init__(self, token: str, app_token: str, channel: str, url: str = "") -> None:
        self._token, self._app_token, self._channel = token, app_token, channel
        self._url = slack.api_url(url)
        self._client = WebClient(token, self._url, timeout=15, retry_handlers=[])
        self._hang_up: Callable[[], None] = lambda: None

    @cached_property
    def me(self) -> str:
        with _asking():
            return str(self._client.auth_test()["user_id"])

    def size(self, parts: Sequence[Part]) -> int:
        return blocks.size(parts)

    def is_id(self, user: str) -> bool:
        return bool(slack.MEMBER.fullmatch(user))

    def position_at(self, time: float) -> int:
        return int(time * messages.MICROSECONDS)

    def examine(self, is_live: bool) -> str:
        with _asking():
            headers = {k.lower(): v for k, v in self._client.auth_test().headers.items()}
            channel: dict[str, Any] = self._client.conversations_info(channel=self._channel)[
                "channel"
            ]
        granted = headers.get("x-oauth-scopes", "").replace(" ", "").split(",")
        if lacking := [
            s for s in manifest.scopes(channel.get("is_private", False)) if s not in granted
        ]:
            raise Unavailable(f"the app lacks the scope {' and '.join(lacking)}", _REINSTALL)
        if channel.get("is_archived"):
            raise Unavailable(f"#{channel['name']} is archived", "Bring it back, or name another.")
        if not channel.get("is_member"):
            raise Unavailable(f"the app is not in #{channel['name']}", "Say /invite @nomic there.")
        if is_live:
            self._try_app_token()
        return f"#{channel['name']}"

    def _try_app_token(self) -> None:
        if not self._app_token:
            raise Unavailable("there is no app-level token, so buttons cannot work", _APP_TOKEN)
        try:
            with _asking(is_aside=True):
                self._client.apps_connections_open(app_token=self._app_token)
        except Rejected as refusal:
            raise Unavailable(f"the app-level token is refused: {refusal}", _APP_TOKEN) from None

    def listen(self, ear: Ear) -> None:
        from gitnomic.chat.slack_app.socket_mode import SocketMode

        loop = Loop("slack")
        socket = SocketMode(self._token, self._app_token, self._url, self._channel, ear)
        loop.start(socket.open())
        self._hang_up = lambda: loop.close(socket.close())

    def history(self, after: int, threads: Collection[int] | None = None) -> list[Heard]:
        start = after if threads is None else max(after - _THREADS, 1)
        found = self._read(self._client.conversations_history, start)
        if threads is not None:
            answered = (one.ts for one in found if position_of(one.latest_reply) > after)
            for ts in {*answered, *(ts_of(older) for older in threads if older <= start)}:
                # The message may have been deleted.
                try:
                    found += self._read(self._client.conversations_replies, after, ts=ts)
                except Rejected:
                    continue
        heard = {one.position: one for one in map(messages.heard, found) if one.position > after}
        return [heard[position] for position in sorted(heard)]

    def _read(self, method: Callable[..., Any], after: int, **more: str) -> list[Message]:
        with _asking(is_aside=bool(more)):
            pages = method(channel=self._channel, oldest=ts_of(after), limit=_PAGE, **more)
            return [msgspec.convert(one, Message) for page in pages for one in page["messages"]]

    def plain(self, text: str, mention: Callable[[str], str]) -> str:
        return messages.plain(text, mention)

    def name_of(self, user: str) -> str:
        with _asking(is_aside=True):
            found: dict[str, Any] = self._client.users_info(user=user)["user"]
        return str(found["profile"].get("display_name") or found.get("real_name") or found["name"])

    def download(self, file: Attached) -> bytes:
        # A file that is only linked, as from a shared drive, must not be sent the token.
        if not file.url.startswith((_FILES, urljoin(self._url, "/"))):
            raise Rejected("the file is not kept on Slack")
        try:
            response = httpx.get(
                file.url, headers={"Authorization": f"Bearer {self._token}"}, timeout=30
            )
        except httpx.HTTPError as error:
            raise Unavailable(f"cannot reach Slack ({type(error).__name__})") from None
        if response.status_code != 200:
            failure = Unavailable if response.status_code in (429, *range(500, 600)) else Rejected
            raise failure(f"Slack answered {response.status_code} about the file")
        return response.content

    def send(self, to: To, letter: Letter) -> int:
        message = blocks.message(letter)
        with _asking(is_aside=bool(to.user)):
            if to.user and not to.is_late:
                self._client.chat_postEphemeral(channel=self._channel, user=to.user, **message)
                return 0
            message |= {"unfurl_links": False, "unfurl_media": False, "mrkdwn": False}
            sent = self._client.chat_postMessage(channel=to.user or self._channel, **message)
        return position_of(sent["ts"])

    def edit(self, position: int, letter: Letter) -> None:
        with _asking():
            self._client.chat_update(
                channel=self._channel, ts=ts_of(position), **blocks.message(letter)
            )

    def attach(self, to: To, name: str, text: str) -> str:
        """No message that only one person sees can have a file, so theirs goes directly."""
        with _asking(is_aside=True):
            direct = self._client.conversations_open(users=to.user) if to.user else None
            sent = self._client.files_upload_v2(
                channel=direct["channel"]["id"] if direct else self._channel,
                thread_ts=ts_of(to.under) if to.under and not direct else None,
                filename=name,
                content=text.encode(),
            )
            file: dict[str, str] = sent["files"][0]
            if direct and not to.is_late:
                where = "The file is in your direct messages."
                self._client.chat_postEphemeral(channel=self._channel, user=to.user, text=where)
            return file.get("permalink") or str(
                self._client.files_info(file=file["id"])["file"]["permalink"]
            )

    def set_topic(self, link: str) -> None:
        with _asking():
            self._client.conversations_setTopic(channel=self._channel, topic=slack.topic_for(link))

    def close(self) -> None:
        self._hang_up()
