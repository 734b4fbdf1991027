"""The Discord stand-in's API for users, servers, channels and messages."""

import math

from aiohttp import web

from tests.support.chat.discord_http import route
from tests.support.chat.discord_limits import (
    Invalid,
    Refusal,
    Violation,
    check_commands,
    check_length,
    check_message,
    require,
)
from tests.support.chat.discord_server import Message

MESSAGE_CONTENT_LIMITED = 1 << 19
TOPIC_SECONDS = 600
# Discord says only that a nonce is remembered for a few minutes.
NONCE_SECONDS = 180


class Rest:
    def __init__(self, server):
        self.server = server
        # For each kind, what the next requests get: None to pass, or the seconds to wait.
        self.waits = {}
        self._nonces, self._topic_times = {}, []

    def routes(self):
        with_token = [
            ("GET", "/users/@me", self.get_self),
            ("GET", "/oauth2/applications/@me", self.get_application),
            ("GET", "/users/{user}", self.get_user),
            ("POST", "/users/@me/channels", self.open_direct),
            ("GET", "/guilds/{guild}", self.get_guild),
            ("GET", "/guilds/{guild}/members/{user}", self.get_member),
            ("PUT", "/applications/{application}/guilds/{guild}/commands", self.set_commands),
            ("GET", "/channels/{channel}", self.get_channel),
            ("PATCH", "/channels/{channel}", self.set_topic),
            ("GET", "/channels/{channel}/messages", self.history),
            ("POST", "/channels/{channel}/messages", self.post),
            ("GET", "/channels/{channel}/messages/{message}", self.get_message),
            ("PATCH", "/channels/{channel}/messages/{message}", self.edit),
        ]
        without = [*self.server.interactions.routes(), ("*", "/{path:.*}", self.unserved)]
        return [
            *(route(self.server, *each, needs_token=True) for each in with_token),
            *(route(self.server, *each, needs_token=False) for each in without),
            web.get("/attachments/{channel}/{id}/{name}", self._download),
        ]

    async def _download(self, request):
        if self.server.is_down:
            return web.Response(status=503, text="Service Unavailable")
        data = self.server.files.get(request.match_info["id"])
        return web.Response(status=404 if data is None else 200, body=data)

    def unserved(self, call, path):
        raise Violation("path", "is not one that the stand-in serves")

    def flags(self):
        return MESSAGE_CONTENT_LIMITED if self.server.has_intent else 0

    def throttle(self, kind):
        if self.waits.get(kind) and (seconds := self.waits[kind].pop(0)) is not None:
            self._make_wait(seconds)

    def screen(self, body):
        if self.server.blocked and self.server.blocked in (body.get("content") or ""):
            raise Refusal(400, 200000, "Message was blocked by automatic moderation")

    def _make_wait(self, seconds):
        self.server.limited += 1
        details = {"retry_after": seconds, "global": False}
        raise Refusal(429, 0, "You are being rate limited.", **details)

    def _enter(self, channel, *permissions):
        server = self.server
        if channel in server.recipients:
            return
        if channel not in server.channel_names:
            raise Refusal(404, 10003, "Unknown Channel")
        if not server.may("view_channel"):
            raise Refusal(403, 50001, "Missing Access")
        if not all(map(server.may, permissions)):
            raise Refusal(403, 50013, "Missing Permissions")

    def _can_look_back(self, channel):
        return channel in self.server.recipients or self.server.may("read_message_history")

    def _visible(self, channel):
        messages = self.server.messages.items()
        return {id: each for id, each in messages if each.channel == channel and not each.to}

    def _find(self, channel, id):
        self._enter(channel)
        if not (message := self._visible(channel).get(id)):
            raise Refusal(404, 10008, "Unknown Message")
        return message

    def _shown(self, message):
        data = self.server.message_json(message)
        return data if self.server.has_intent else self.server.without_content(data)

    def get_self(self, call):
        return self.server.user_json(self.server.bot)

    def get_application(self, call):
        server = self.server
        application = {"id": server.application, "name": server.bot.name, "flags": self.flags()}
        application |= {"description": "", "icon": None, "verify_key": "example"}
        application |= {"bot_public": False, "bot_require_code_grant": False}
        return {**application, "owner": server.user_json(server.owner)}

    def get_user(self, call, user):
        if user not in self.server.members:
            raise Refusal(404, 10013, "Unknown User")
        return self.server.user_json(self.server.members[user])

    def open_direct(self, call):
        if not (member := self.server.members.get(str(call.body["recipient_id"]))):
            raise Refusal(400, 50033, "Invalid Recipient(s)")
        return self.server.channel_json(self.server.direct_channel(member))

    def get_guild(self, call, guild):
        if guild != self.server.guild or not self.server.is_member:
            raise Refusal(404, 10004, "Unknown Guild")
        return self.server.guild_json()

    def get_member(self, call, guild, user):
        self.get_guild(call, guild)
        if user not in self.server.members:
            raise Refusal(404, 10007, "Unknown Member")
        return self.server.member_json(self.server.members[user])

    def set_commands(self, call, application, guild):
        server = self.server
        if (application, guild) != (server.application, server.guild) or not server.is_member:
            raise Refusal(403, 50001, "Missing Access")
        check_commands(call.body)
        return server.interactions.register(call.body)

    def get_channel(self, call, channel):
        self._enter(channel)
        return self.server.channel_json(channel)

    def set_topic(self, call, channel):
        server, topic = self.server, call.body["topic"]
        self.throttle("topic")
        self._enter(channel, "manage_channels")
        check_length("topic", topic, 1024)
        now = server.now()
        recent = [time for time in self._topic_times if now - time < TOPIC_SECONDS]
        if server.topic_changes is not None and len(recent) >= server.topic_changes:
            self._make_wait(min(recent, default=now) + TOPIC_SECONDS - now)
        self._topic_times = [*recent, now]
        server.topic_of[channel] = topic
        server.topics.append(topic)
        server.dispatch("CHANNEL_UPDATE", server.channel_json(channel))
        return server.channel_json(channel)

    def history(self, call, channel):
        self.throttle("history")
        self._enter(channel)
        limit = int(call.query.get("limit", 50))
        require(1 <= limit <= 100, "limit", f"is {limit}, not 1 to 100")
        if not self._can_look_back(channel):
            return []
        limit = min(limit, self.server.page)
        after, before = int(call.query.get("after", 0)), int(call.query.get("before", 2**64))
        found = [each for id, each in self._visible(channel).items() if after < int(id) < before]
        page = found[:limit] if "after" in call.query else found[-limit:]
        return [self._shown(message) for message in reversed(page)]

    def get_message(self, call, channel, message):
        self._enter(channel, "read_message_history")
        return self._shown(self._find(channel, message))

    def post(self, call, channel):
        server, body = self.server, call.body or {}
        self.throttle("post")
        self._enter(channel, "send_messages", *(["attach_files"] if call.files else []))
        check_message(body, call.files)
        if not (recipient := server.recipients.get(channel)):
            self.screen(body)
        elif recipient.is_bot or not recipient.takes_private_messages:
            raise Refusal(403, 50007, "Cannot send messages to this user")
        nonce = str(body.get("nonce", ""))
        message, time = self._nonces.get(nonce, (None, -math.inf))
        if not (nonce and body.get("enforce_nonce") and server.now() - time < NONCE_SECONDS):
            under = self._replied_to(channel, body.get("message_reference"))
            message = Message(server.snowflake(), channel, server.bot, under=under)
            server.fill(message, body, call.files)
            server.publish(message)
            self._nonces[nonce] = (message, server.now())
        return server.message_json(message) | ({"nonce": body["nonce"]} if nonce else {})

    def _replied_to(self, channel, reference):
        if not reference:
            return None
        if not self._can_look_back(channel):
            raise Refusal(400, 160002, "Cannot reply without permission to read message history")
        under = self._visible(channel).get(str(reference["message_id"]))
        if not under and reference.get("fail_if_not_exists", True):
            raise Invalid("message_reference", "Unknown message")
        return under

    def edit(self, call, channel, message):
        self.throttle("edit")
        message = self._find(channel, message)
        if message.author is not self.server.bot:
            raise Refusal(403, 50005, "Cannot edit a message authored by another user")
        self._enter(channel, *(["attach_files"] if call.files else []))
        return self.change(message, call.body, call.files)

    def change(self, message, body, files):
        check_message(body, files, message)
        if not message.to and message.channel not in self.server.recipients:
            self.screen(body)
        self.server.fill(message, body, files)
        self.server.announce_edit(message)
        return self.server.message_json(message)
