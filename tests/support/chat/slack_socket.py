"""Socket Mode: the envelopes that Slack sends, and their acknowledgements."""

import contextlib
import copy
import json
import uuid
from dataclasses import dataclass, field

from aiohttp import WSMsgType, web

APP, TEAM = "A0EXAMPLE01", "T0EXAMPLE01"


@dataclass(eq=False)
class Sent:
    """Something that was done in the workspace, whether or not the bot was told."""

    id: str
    kind: str
    payload: dict
    attempt: int = 0
    # The payload of each acknowledgement, which is {} for a bare one.
    acks: list = field(default_factory=list)


class Sockets:
    def __init__(self, chat):
        self.chat = chat
        self.open, self.tickets, self.waiting = [], set(), {}

    def address(self):
        self.tickets.add(ticket := str(uuid.uuid4()))
        return f"{self.chat.url.replace('http', 'ws', 1)}/link/?ticket={ticket}&app_id={APP}"

    async def serve(self, request):
        if request.query.get("ticket") not in self.tickets:
            return web.Response(status=401)
        socket = web.WebSocketResponse(timeout=1)
        await socket.prepare(request)
        hello = {"type": "hello", "num_connections": len(self.open) + 1}
        await socket.send_json(hello | {"connection_info": {"app_id": APP}})
        self.open.append(socket)
        self.chat.connections += 1
        try:
            async for frame in socket:
                if frame.type == WSMsgType.TEXT:
                    await self.acknowledged(json.loads(frame.data))
        finally:
            with contextlib.suppress(ValueError):
                self.open.remove(socket)
        return socket

    async def acknowledged(self, ack):
        sent = self.waiting.pop(ack.get("envelope_id"), None)
        if sent:
            payload = ack.get("payload") or {}
            # Slack shows the text of an acknowledgement only for a command.
            if sent.kind == "slash_commands" and (payload.get("text") or payload.get("blocks")):
                command = sent.payload
                await self.chat.api.respond(command["channel_id"], command["user_id"], payload)
            sent.acks.append(payload)

    async def send(self, sent):
        if self.open:
            is_event = sent.kind == "events_api"
            envelope = {"envelope_id": str(uuid.uuid4()), "type": sent.kind}
            envelope |= {"payload": sent.payload, "accepts_response_payload": not is_event}
            if is_event or sent.attempt:
                envelope["retry_attempt"] = sent.attempt
                envelope["retry_reason"] = "timeout" if sent.attempt else ""
            self.waiting[envelope["envelope_id"]] = sent
            with contextlib.suppress(ConnectionError):
                await self.open[-1].send_json(envelope)
        return sent

    async def announce(self, message, deliver=True):
        chat, ts = self.chat, message["ts"]
        event = copy.deepcopy(message) | {"channel": chat.channel, "event_ts": ts}
        event["channel_type"] = "group" if chat.is_private else "channel"
        grant = {"enterprise_id": None, "team_id": TEAM, "user_id": chat.bot.id, "is_bot": True}
        payload = {
            "type": "event_callback",
            "token": "example",
            "team_id": TEAM,
            "api_app_id": APP,
            "event": event,
            "event_id": chat.new_id("Ev"),
            "event_time": int(float(ts)),
            "authorizations": [grant | {"is_enterprise_install": False}],
            "is_ext_shared_channel": False,
        }
        sent = Sent(ts, "events_api", payload)
        may_hear = chat.is_member and chat.scope(chat.channel, "history") in chat.scopes
        return await self.send(sent) if deliver and may_hear else sent

    async def drop(self):
        closing, self.open = self.open, []
        for socket in closing:
            await socket.close(code=1001)
