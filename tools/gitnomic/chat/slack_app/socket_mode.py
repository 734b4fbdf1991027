"""Hearing Slack through Bolt. Each event is noted before it is acknowledged, and played later."""

import logging
import re
import time
from contextlib import suppress
from typing import Any

import msgspec
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncAck, AsyncApp
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from gitnomic.chat.service import COMMANDS, ELSEWHERE, Ear, Heard
from gitnomic.chat.slack_app import blocks, messages

Payload = dict[str, Any]

# The client logs each try of an outage with a traceback. Reading the history reports it once.
_LOG = logging.getLogger(__name__)
_LOG.setLevel(logging.CRITICAL)


class SocketMode:
    """Its methods run in one event loop. The client connects again by itself."""

    def __init__(self, token: str, app_token: str, url: str, channel: str, ear: Ear) -> None:
        self._tokens, self._url, self._channel, self._ear = (token, app_token), url, channel, ear
        self._handler: AsyncSocketModeHandler | None = None

    async def open(self) -> None:
        self._client = AsyncWebClient(self._tokens[0], self._url, logger=_LOG)

        # Bolt would otherwise ask Slack who it is, and drop each event while that fails.
        async def authorize() -> AuthorizeResult:
            return AuthorizeResult(enterprise_id=None, team_id=None, bot_token=self._tokens[0])

        app = AsyncApp(client=self._client, authorize=authorize, logger=_LOG)
        app.event("message")(self._on_message)
        app.action(re.compile("press-"))(self._on_press)
        app.view(blocks.FORM)(self._on_form)
        app.error(self._on_error)
        for name in COMMANDS:
            app.command(f"/{name}")(self._on_command)
        self._handler = AsyncSocketModeHandler(app, self._tokens[1], _LOG, ping_interval=5)
        self._handler.client.message_listeners.append(self._on_frame)
        await self._handler.connect_async()  # type: ignore[no-untyped-call]

    async def close(self) -> None:
        if self._handler:
            await self._handler.close_async()  # type: ignore[no-untyped-call]

    async def _on_frame(self, client: object, frame: Payload, raw: str | None) -> None:
        if frame.get("type") == "hello":
            self._ear.connected()

    async def _on_error(self, error: Exception) -> None:
        logging.getLogger(__package__).error("An event of Slack's was lost", exc_info=error)

    async def _on_message(self, event: Payload) -> None:
        if event.get("channel") == self._channel:
            self._ear.hear(messages.heard(msgspec.convert(event, messages.Message)))

    async def _on_command(self, ack: AsyncAck, body: Payload) -> None:
        if body["channel_id"] != self._channel:
            await ack(ELSEWHERE.format(f"<#{self._channel}>"))
            return
        verb = body["command"].removeprefix("/nomic")
        text = f"{verb} {body.get('text', '')}".strip()
        await self._tap(
            ack, Heard("slash", body["user_id"], time.time(), text, key=body["trigger_id"])
        )

    async def _on_press(self, ack: AsyncAck, body: Payload, action: Payload) -> None:
        when, under = float(action["action_ts"]), body["container"].get("message_ts", "")
        heard = Heard(
            "press",
            body["user"]["id"],
            when,
            action["value"],
            key=body["trigger_id"],
            under=messages.position_of(under),
        )
        await self._tap(ack, heard)

    async def _on_form(self, ack: AsyncAck, body: Payload, view: Payload) -> None:
        written = view["state"]["values"][blocks.FORM][blocks.FORM]["value"] or ""
        user, command = body["user"]["id"], view["private_metadata"]
        await self._tap(
            ack, Heard("form", user, time.time(), command, key=view["id"], body=written)
        )

    async def _tap(self, ack: AsyncAck, heard: Heard) -> None:
        if command := self._ear.form_for(heard):
            # A trigger lasts three seconds. After that the tap is answered in words.
            with suppress(SlackApiError):
                await self._client.views_open(trigger_id=heard.key, view=blocks.form(command))
                await ack()
                return
        self._ear.hear(heard)
        await ack()
