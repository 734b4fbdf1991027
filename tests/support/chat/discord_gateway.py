"""The Discord stand-in's gateway, in uncompressed JSON frames."""

import asyncio
import contextlib
import json
from dataclasses import dataclass, field

from aiohttp import WSMsgType, web
from discord import Intents

DISPATCH, HEARTBEAT, IDENTIFY, RESUME = 0, 1, 2, 6
RECONNECT, INVALID_SESSION, HELLO, ACK = 7, 9, 10, 11


class Socket:
    """Frames wait in a queue, so that code which cannot await still sends them in order."""

    def __init__(self, stream):
        self.stream, self.outbox = stream, asyncio.Queue()

    def send(self, op, data=None, event=None, number=None):
        self.outbox.put_nowait(json.dumps({"op": op, "d": data, "t": event, "s": number}))

    async def pump(self):
        with contextlib.suppress(ConnectionError):
            while True:
                await self.stream.send_str(await self.outbox.get())


@dataclass
class Session:
    id: str
    intents: Intents
    socket: Socket | None
    events: list = field(default_factory=list)

    def send(self, event, data):
        self.events.append((data, event, len(self.events) + 1))
        if self.socket:
            self.socket.send(DISPATCH, *self.events[-1])


class Gateway:
    def __init__(self, server):
        self.server, self.sessions = server, {}

    def routes(self):
        return [web.get("/gateway", self._serve), web.get("/gateway/", self._serve)]

    def dispatch(self, event, data):
        is_direct = "guild_id" not in data
        for session in self.sessions.values():
            intents, shown = session.intents, data
            if event.startswith("MESSAGE_"):
                can_see = intents.guild_messages and self.server.may("view_channel")
                if not (intents.dm_messages if is_direct else can_see):
                    continue
                if "content" in data and not intents.message_content:
                    shown = self.server.without_content(data)
            session.send(event, shown)

    def drop(self, resumable):
        for session in self.sessions.values():
            if session.socket:
                session.socket.send(RECONNECT)
            session.socket = None
        if not resumable:
            self.sessions.clear()

    async def _serve(self, request):
        if self.server.is_down:
            return web.Response(status=503, text="Service Unavailable")
        stream = web.WebSocketResponse()
        await stream.prepare(request)
        self.server.connections += 1
        socket = Socket(stream)
        pump = asyncio.create_task(socket.pump())
        socket.send(HELLO, {"heartbeat_interval": 41_250})
        try:
            while (frame := await stream.receive()).type is WSMsgType.TEXT:
                if code := self._hear(socket, json.loads(frame.data)):
                    await stream.close(code=code)
            is_goodbye = frame.type is WSMsgType.CLOSE and frame.data in (1000, 1001)
            for session in [each for each in self.sessions.values() if each.socket is socket]:
                session.socket = None
                if is_goodbye:
                    del self.sessions[session.id]
        finally:
            pump.cancel()
        return stream

    def _hear(self, socket, frame):
        """Returns the code to close with, if the frame deserves that."""
        op, data = frame["op"], frame.get("d")
        if op in (IDENTIFY, RESUME) and data["token"] != self.server.token:
            return 4004
        if op == HEARTBEAT:
            socket.send(ACK)
        elif op == RESUME:
            self._resume(socket, data)
        elif op == IDENTIFY:
            intents = Intents._from_value(data["intents"])
            lacks_content = intents.message_content and not self.server.has_intent
            if lacks_content or intents.members or intents.presences:
                return 4014
            self._identify(socket, intents)
        return None

    def _identify(self, socket, intents):
        server = self.server
        session = Session(f"session-{server.connections}-{len(self.sessions)}", intents, socket)
        self.sessions[session.id] = session
        ready = {
            "v": 10,
            "user": server.user_json(server.bot),
            "guilds": [{"id": server.guild, "unavailable": True}] if server.is_member else [],
            "session_id": session.id,
            "resume_gateway_url": server.url.replace("http", "ws", 1) + "/gateway",
            "application": {"id": server.application, "flags": server.rest.flags()},
        }
        session.send("READY", ready)
        if server.is_member and intents.guilds:
            guild = {
                "unavailable": False,
                "member_count": len(server.members),
                # Without the privileged intents, a bot is told of no member but itself.
                "members": [server.member_json(server.bot)],
                "channels": [server.channel_json(id) for id in server.channel_names],
                "threads": [],
            }
            session.send("GUILD_CREATE", server.guild_json() | guild)

    def _resume(self, socket, data):
        session = self.sessions.get(data["session_id"])
        if not session:
            socket.send(INVALID_SESSION, False)
            return
        session.socket = socket
        for missed in session.events[data["seq"] or 0 :]:
            socket.send(DISPATCH, *missed)
        session.send("RESUMED", {})
