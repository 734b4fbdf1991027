"""A Slack workspace on loopback, in which a test plays the people."""

import copy
import functools
import itertools
import time

from aiohttp import web

from tests.support.chat.room import Member, Room
from tests.support.chat.slack_api import Api
from tests.support.chat.slack_files import Files
from tests.support.chat.slack_history import History, author
from tests.support.chat.slack_http import RATED, Gate, Rate
from tests.support.chat.slack_socket import APP, TEAM, Sent, Sockets
from tests.support.chat.slack_text import MARKER, buttons, encode, handle

SCOPES = (
    *("commands", "chat:write", "users:read", "files:read", "files:write", "im:write"),
    *("channels:history", "channels:read", "channels:write.topic"),
    *("groups:history", "groups:read", "groups:write.topic"),
)


def in_loop(method):
    """Only the server's thread changes the workspace, so nothing needs a lock."""

    @functools.wraps(method)
    def run(self, *arguments, **options):
        return self.call(method(self, *arguments, **options))

    return run


class FakeWorkspace(Room):
    name = "slack"
    # The bot is never a member of the other one.
    channel, other_channel = "C0EXAMPLE01", "C0EXAMPLE02"
    token, app_token = "xoxb-example", "xapp-example"

    def __init__(self, now=time.time):
        self.scopes, self.commands = set(SCOPES), {"nomic", "roll"}
        self.is_member, self.is_private, self.is_archived, self.is_down = True, False, False, False
        self.page, self.patience, self.form_limit, self.blocked = 100, 3, 3000, ""
        self.requests, self.forms = [], {}
        self.connections = self.limited = 0
        self._ids = itertools.count(1)
        self.history, self.sockets, self.files = History(self), Sockets(self), Files(self)
        self.api = Api(self)
        self.gate = Gate(self)
        super().__init__(now)
        self.bot = self.member("gitnomic", is_bot=True)
        self.environ = {
            "GITNOMIC_SLACK_TOKEN": self.token,
            "GITNOMIC_SLACK_APP_TOKEN": self.app_token,
            "GITNOMIC_SLACK_URL": self.url + "/api",
        }

    def routes(self):
        handlers = [
            ("*", "/api/{method}", self.gate.serve),
            ("GET", "/link/", self.sockets.serve),
            ("POST", "/respond/{channel}/{user}", self._respond),
            ("POST", "/upload/v1/{key}", self.files.receive),
            ("GET", f"/files-pri/{TEAM}-{{key}}/{{name:.*}}", self.files.download),
            ("GET", "/", self.files.sign_in),
        ]
        return [web.route(verb, path, self._unless_down(serve)) for verb, path, serve in handlers]

    def _unless_down(self, serve):
        async def guarded(request):
            if self.is_down:
                return web.Response(status=503, text="Service Unavailable")
            return await serve(request)

        return guarded

    async def _respond(self, request):
        answer = await self.api.respond(payload=await request.json(), **request.match_info)
        return web.json_response(answer, status=200 if answer["ok"] else 400)

    def new_id(self, prefix):
        return f"{prefix}{next(self._ids):010}"

    def scope(self, channel, right):
        if channel.startswith("D"):
            return f"im:{right}"
        return f"{'groups' if self.is_private and channel == self.channel else 'channels'}:{right}"

    def channel_name(self, channel):
        return {self.channel: "nomic", self.other_channel: "random"}.get(channel, "directmessage")

    @in_loop
    async def member(self, name, is_bot=False):
        member = Member(self.new_id("U"), name, is_bot)
        self.members[member.id] = member
        return member

    @in_loop
    async def say(self, member, text, file=None, under=None, deliver=True):
        assert not under or under.id in self.history.messages, "that message has no thread"
        fields = author(member) | {"text": encode(text)}
        if file:
            fields |= {"subtype": "file_share", "files": [self.files.add(member, *file)]}
        return await self.sockets.announce(self.history.add(fields, under and under.id), deliver)

    @in_loop
    async def edit(self, sent, text):
        edited = {"user": self.history.messages[sent.id]["user"], "ts": self.history.stamp()}
        event = self.history.change(sent.id, {"text": encode(text), "edited": edited})
        return await self.sockets.announce(event)

    @in_loop
    async def delete(self, sent):
        return await self.sockets.announce(self.history.remove(sent.id))

    @in_loop
    async def slash(self, member, command, text="", elsewhere=False):
        assert command in self.commands, f"Slack does not deliver the undeclared /{command}"
        channel = self.other_channel if elsewhere else self.channel
        payload = {
            "token": "example",
            "team_id": TEAM,
            "team_domain": "example",
            "channel_id": channel,
            "channel_name": self.channel_name(channel),
            "user_id": member.id,
            "user_name": handle(member),
            "command": "/" + command,
            "text": encode(text, self.members),
            "api_app_id": APP,
            "is_enterprise_install": "false",
            "response_url": f"{self.url}/respond/{channel}/{member.id}",
            "trigger_id": self.api.trigger(member),
        }
        return await self.sockets.send(Sent(payload["trigger_id"], "slash_commands", payload))

    @in_loop
    async def snapshot(self, post):
        return copy.deepcopy(self.api.placed[post.id].message)

    @in_loop
    async def click(self, member, post, label, as_of=None):
        assert post.to in ("", member.id), f"{member.name} cannot see that message"
        placed = self.api.placed[post.id]
        offered = buttons((as_of or placed.message).get("blocks", ()))
        found = [pair for pair in offered if pair[1]["text"]["text"] == label]
        assert found, f"the message has no button {label!r}"
        (block, button), channel = found[0], placed.channel
        action = button | {"block_id": block["block_id"], "action_ts": self.history.stamp()}
        is_ephemeral = bool(post.to) and not post.is_direct
        container = {"type": "message", "message_ts": post.id, "channel_id": channel}
        payload = self._interaction("block_actions", member) | {
            "container": container | {"is_ephemeral": is_ephemeral},
            "channel": {"id": channel, "name": self.channel_name(channel)},
            "state": {"values": {}},
            "response_url": f"{self.url}/respond/{channel}/{member.id}",
            "actions": [action],
        }
        if post.under:
            payload["container"]["thread_ts"] = post.under
        # Slack keeps no ephemeral message, so it has none to send back.
        if not is_ephemeral:
            payload["message"] = self.history.shown(placed.message)
        return await self.sockets.send(Sent(action["action_ts"], "interactive", payload))

    @in_loop
    async def submit(self, member, text):
        view = copy.deepcopy(self.forms[member.id])
        inputs = [block for block in view["blocks"] if block["type"] == "input"]
        [block] = [block for block in inputs if block["element"]["type"] == "plain_text_input"]
        assert text or block.get("optional"), "Slack does not submit an empty required input"
        # A plain input has no real mentions.
        text = MARKER.sub(lambda match: "@" + self.members[match[1]].name, text)
        value = text[: block["element"].get("max_length", self.form_limit)] or None
        filled = {block["element"]["action_id"]: {"type": "plain_text_input", "value": value}}
        view["state"] = {"values": {block["block_id"]: filled}}
        payload = self._interaction("view_submission", member) | {"view": view, "response_urls": []}
        return await self.sockets.send(Sent(view["id"], "interactive", payload))

    def _interaction(self, kind, member):
        name = handle(member)
        return {
            "type": kind,
            "token": "example",
            "api_app_id": APP,
            "team": {"id": TEAM, "domain": "example"},
            "user": {"id": member.id, "username": name, "name": name, "team_id": TEAM},
            "enterprise": None,
            "is_enterprise_install": False,
            "trigger_id": self.api.trigger(member),
        }

    @in_loop
    async def redeliver(self, sent):
        sent.attempt += 1
        return await self.sockets.send(sent)

    @property
    def is_connected(self):
        return bool(self.sockets.open)

    @in_loop
    async def drop(self):
        await self.sockets.drop()

    @in_loop
    async def limit(self, kind, times=1, seconds=1, after=0):
        assert kind in RATED.values(), kind
        self.gate.rates[kind] = Rate(times, seconds, after)
