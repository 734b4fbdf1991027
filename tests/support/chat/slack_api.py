"""The Web API's methods for conversations, messages and modals."""

import copy
import time
from dataclasses import dataclass

from tests.support.chat.room import Post
from tests.support.chat.slack_history import author
from tests.support.chat.slack_limits import Refusal, check_message, check_view, enforce, size
from tests.support.chat.slack_socket import APP, TEAM
from tests.support.chat.slack_text import SHOWN, handle, read


@dataclass
class Placed:
    """A Post with what Slack holds of it."""

    post: Post
    channel: str
    message: dict


class Api:
    def __init__(self, chat):
        self.chat = chat
        self.placed, self.triggers, self.spent = {}, {}, set()

    async def identify(self, arguments):
        bot = self.chat.bot
        team = {"url": self.chat.url + "/", "team": "Example", "team_id": TEAM}
        own = {"user": handle(bot), "user_id": bot.id, "bot_id": author(bot)["bot_id"]}
        return team | own | {"is_enterprise_install": False}

    async def connect(self, arguments):
        return {"url": self.chat.sockets.address()}

    async def user(self, arguments):
        member = self.member(arguments["user"])
        profile = {"real_name": member.name, "display_name": "" if member.is_bot else member.name}
        user = {"id": member.id, "team_id": TEAM, "name": handle(member), "real_name": member.name}
        return {"user": user | {"profile": profile, "is_bot": member.is_bot, "deleted": False}}

    def member(self, key):
        if key not in self.chat.members:
            raise Refusal("user_not_found")
        return self.chat.members[key]

    def partner(self, channel):
        return self.chat.members.get("U" + channel[1:]) if channel.startswith("D") else None

    def visible(self, channel):
        chat = self.chat
        is_hidden = chat.is_private and not chat.is_member
        if channel != chat.other_channel and (channel != chat.channel or is_hidden):
            raise Refusal("channel_not_found")

    def joined(self, channel):
        self.visible(channel)
        if channel != self.chat.channel or not self.chat.is_member:
            raise Refusal("not_in_channel")

    def writable(self, channel):
        if channel in self.chat.members:
            channel = "D" + channel[1:]
        if partner := self.partner(channel):
            if partner.is_bot:
                raise Refusal("cannot_dm_bot")
            # No member can refuse an app's messages, so this is the nearest real failure.
            if not partner.takes_private_messages:
                raise Refusal("messages_tab_disabled")
            return channel
        self.joined(channel)
        if self.chat.is_archived:
            raise Refusal("is_archived")
        return channel

    async def describe(self, arguments):
        chat, channel = self.chat, arguments["channel"]
        self.visible(channel)
        is_own = channel == chat.channel
        return {
            "channel": {
                "id": channel,
                "name": chat.channel_name(channel),
                "is_channel": True,
                "is_im": False,
                "is_member": is_own and chat.is_member,
                "is_private": is_own and chat.is_private,
                "is_archived": is_own and chat.is_archived,
                "topic": {"value": chat.topics[-1] if is_own and chat.topics else ""},
            }
        }

    async def history(self, arguments):
        self.joined(arguments["channel"])
        return self.chat.history.top(arguments)

    async def replies(self, arguments):
        self.joined(arguments["channel"])
        return self.chat.history.replies(arguments)

    async def open_direct(self, arguments):
        member = self.member(arguments["users"])
        if member.is_bot:
            raise Refusal("cannot_dm_bot")
        return {"channel": {"id": "D" + member.id[1:]}}

    async def set_topic(self, arguments):
        chat, topic = self.chat, arguments["topic"]
        self.joined(self.writable(arguments["channel"]))
        enforce("too_long", size("the topic", topic, 250, least=0))
        chat.topics.append(topic)
        text = f"set the channel topic: {topic}" if topic else "cleared channel topic"
        notice = {"subtype": "channel_topic", "user": chat.bot.id, "text": text, "topic": topic}
        await chat.sockets.announce(chat.history.add(notice))
        return await self.describe(arguments)

    async def post(self, arguments):
        channel = self.writable(arguments["channel"])
        check_message(arguments)
        message = await self.publish(channel, arguments)
        return {"channel": channel, "ts": message["ts"], "message": message}

    async def post_ephemeral(self, arguments):
        channel = self.writable(arguments["channel"])
        if arguments["user"] not in self.chat.members:
            raise Refusal("user_not_in_channel")
        check_message(arguments)
        return {"message_ts": (await self.publish(channel, arguments, to=arguments["user"]))["ts"]}

    async def respond(self, channel, user, payload):
        """An answer to a command or a click, which needs no scope and no membership."""
        is_public = payload.get("response_type") == "in_channel"
        try:
            check_message(payload)
            await self.publish(channel, payload, to="" if is_public else user)
        except Refusal as refusal:
            self.chat.violations += [f"a response: {breach}" for breach in refusal.breaches]
            return refusal.answer
        return {"ok": True}

    async def publish(self, channel, arguments, file=None, to=""):
        chat, partner = self.chat, self.partner(channel)
        is_public = channel == chat.channel and not to
        post = self.screened(arguments, is_public)
        fields = author(chat.bot) | self.content(arguments)
        if file:
            post.file = (file["name"], chat.files.contents[file["id"]].decode(errors="replace"))
            post.link = file["permalink"]
            fields |= {"subtype": "file_share", "files": [file], "upload": False}
        under = arguments.get("thread_ts")
        if under and arguments.get("reply_broadcast"):
            fields["subtype"] = "thread_broadcast"
        if is_public:
            message = chat.history.add(fields, under)
        else:
            message = {"type": "message", "ts": chat.history.stamp(), **fields}
            message |= {"thread_ts": under} if under else {}
        post.id, post.under = message["ts"], message.get("thread_ts", "")
        post.to, post.is_direct = (partner.id, True) if partner and not to else (to, False)
        self.placed[post.id] = Placed(post, channel, message)
        chat.posts.append(post)
        if is_public:
            await chat.sockets.announce(message)
        return message

    def screened(self, arguments, is_public):
        post, blocked = read(arguments, self.chat.members), self.chat.blocked
        texts = (post.text, arguments.get("text") or "")
        if is_public and blocked and any(blocked in text for text in texts):
            raise Refusal("msg_blocked_by_dlp")
        return post

    def content(self, arguments):
        blocks = self.named(arguments.get("blocks") or [])
        return {"text": arguments.get("text") or ""} | ({"blocks": blocks} if blocks else {})

    def named(self, blocks):
        """Slack makes up the ids that a block or a control lacks."""
        blocks = copy.deepcopy(blocks)
        for block in blocks:
            block.setdefault("block_id", self.chat.new_id("b"))
            controls = block["elements"] if block["type"] == "actions" else []
            for control in filter(None, (*controls, block.get("element"), block.get("accessory"))):
                control.setdefault("action_id", self.chat.new_id("a"))
        return blocks

    async def update(self, arguments):
        chat, channel, ts = self.chat, arguments["channel"], arguments["ts"]
        if self.writable(channel) != channel:
            raise Refusal("channel_not_found")
        placed, is_public = self.placed.get(ts), channel == chat.channel
        if is_public and ts in chat.history.messages:
            if not placed:
                raise Refusal("cant_update_message")
        elif not (placed and placed.post.is_direct and placed.channel == channel):
            raise Refusal("message_not_found")
        check_message(arguments)
        post, seen = placed.post, self.screened(arguments, is_public)
        # Text alone takes the old blocks away, and only then is the message marked as edited.
        fields = {"blocks": []} | self.content(arguments)
        if not fields["blocks"]:
            fields["edited"] = {"user": chat.bot.id, "ts": chat.history.stamp()}
        event = chat.history.change(ts, fields) if is_public else None
        placed.message |= fields
        vars(post).update({name: getattr(seen, name) for name in SHOWN})
        post.pings += [who for who in seen.pings if who not in post.pings]
        post.edits += 1
        if event:
            await chat.sockets.announce(event)
        return {"channel": channel, "ts": ts, "text": fields["text"], "message": placed.message}

    def trigger(self, member):
        key = f"{self.chat.new_id('')}.{self.chat.history.stamp()}"
        self.triggers[key] = (member.id, time.monotonic())
        return key

    async def open_view(self, arguments):
        chat, key, view = self.chat, arguments["trigger_id"], arguments["view"]
        check_view(view, chat.form_limit)
        if key not in self.triggers:
            raise Refusal("invalid_trigger_id", ["the trigger_id was never given out"])
        who, born = self.triggers[key]
        # Neither is a violation: a loaded machine causes one, and a second delivery the other.
        if key in self.spent:
            raise Refusal("exchanged_trigger_id")
        if time.monotonic() - born >= chat.patience:
            raise Refusal("expired_trigger_id")
        self.spent.add(key)
        opened = {"private_metadata": "", "callback_id": "", **view, "id": chat.new_id("V")}
        opened |= {"blocks": self.named(view["blocks"]), "state": {"values": {}}, "team_id": TEAM}
        opened |= {"root_view_id": opened["id"], "app_id": APP, "hash": chat.history.stamp()}
        chat.forms[who] = opened
        return {"view": opened}
