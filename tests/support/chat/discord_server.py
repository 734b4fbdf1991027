"""What the Discord stand-in holds, and the JSON in which Discord gives it."""

import mimetypes
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from urllib.parse import quote

from discord import Permissions

from tests.support.chat.discord_markdown import show
from tests.support.chat.room import Member, Post, Room

EPOCH_MS = 1_420_070_400_000
EPHEMERAL, LOADING = 64, 128
GRANTED = "view_channel send_messages read_message_history attach_files manage_channels"
EVERYTHING = {"parse": ["users", "roles", "everyone"], "replied_user": True}


@dataclass(eq=False)
class Message:
    id: str
    channel: str
    author: Member
    content: str = ""
    under: "Message | None" = None
    components: list = field(default_factory=list)
    attachments: list = field(default_factory=list)
    users: list = field(default_factory=list)
    roles: list = field(default_factory=list)
    everyone: bool = False
    flags: int = 0
    edited: str | None = None
    # The member who alone sees an ephemeral message.
    to: str = ""
    # Fields that only some messages have, such as an interaction's.
    extra: dict = field(default_factory=dict)
    post: Post | None = None
    event: tuple = ()


def moment(seconds):
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="microseconds")


def birth(snowflake):
    return moment(((int(snowflake) >> 22) + EPOCH_MS) / 1000)


def buttons(rows):
    parts = (part for row in rows for part in row["components"])
    return [part for part in parts if part["type"] == 2 and not part.get("disabled")]


class Server(Room):
    def __init__(self, now):
        super().__init__(now)
        self._last_id = 0
        self.guild, self.channel, self.other_channel = (self.snowflake() for _ in range(3))
        self.application = self.snowflake()
        self.bot = Member(self.application, "Nomic", is_bot=True)
        self.bot_role = Member(self.snowflake(), "Nomic")
        self.owner = Member(self.snowflake(), "Owner")
        self.members[self.bot.id] = self.bot
        self.permissions = set(GRANTED.split())
        self.channel_names = {self.channel: "nomic", self.other_channel: "general"}
        self.messages, self.files, self.recipients, self.topic_of = {}, {}, {}, {}

    def dispatch(self, event, data):
        raise NotImplementedError

    def snowflake(self):
        self._last_id = max(self._last_id + 1, (int(self.now() * 1000) - EPOCH_MS) << 22)
        return str(self._last_id)

    def may(self, permission):
        return self.is_member and bool({permission, "administrator"} & self.permissions)

    def name_of(self, id):
        known = self.bot_role if id == self.bot_role.id else self.members.get(id)
        return known.name if known else self.channel_names.get(id, "unknown-user")

    def direct_channel(self, member):
        for channel, recipient in self.recipients.items():
            if recipient is member:
                return channel
        self.recipients[channel := self.snowflake()] = member
        return channel

    def write(self, message, content, allowed):
        """Mentions count even in code, so a test never passes on a point of Discord's parser."""
        allowed = EVERYTHING if allowed is None else allowed
        parsed = allowed.get("parse") or []

        def find(kind, pattern):
            listed = {str(id) for id in allowed.get(kind) or []}
            return [id for id in re.findall(pattern, content) if kind in parsed or id in listed]

        users = find("users", r"<@!?(\d+)>")
        if message.under and allowed.get("replied_user"):
            users.append(message.under.author.id)
        message.content = content.strip()
        message.users = [id for id in dict.fromkeys(users) if id in self.members]
        message.roles = list(dict.fromkeys(find("roles", r"<@&(\d+)>")))
        message.everyone = "everyone" in parsed and bool(re.search("@everyone|@here", content))

    def attach(self, message, name, data):
        self.files[id := self.snowflake()] = data
        url = f"{self.url}/attachments/{message.channel}/{id}/{quote(name, safe='')}"
        attachment = {"id": id, "filename": name, "size": len(data), "url": url, "proxy_url": url}
        if kind := mimetypes.guess_type(name)[0]:
            attachment["content_type"] = kind
        message.attachments.append(attachment)

    def fill(self, message, body, files):
        """Applies a request of the bot's to a message, new or old, and to its Post."""
        if "content" in body or not message.post:
            self.write(message, body.get("content") or "", body.get("allowed_mentions"))
        if "components" in body:
            message.components = body["components"] or []
        if "attachments" in body:
            kept = {str(each["id"]) for each in body["attachments"] or []}
            message.attachments = [each for each in message.attachments if each["id"] in kept]
        for name, data in files:
            self.attach(message, name, data)
        message.flags &= ~LOADING
        post = message.post or self._new_post(message)
        show(post, message.content, self.name_of)
        post.buttons = [button.get("label", "") for button in buttons(message.components)]
        crowd = ["everyone"] if message.everyone or message.roles else []
        post.pings = list(dict.fromkeys(post.pings + message.users + crowd))
        texts = [
            (each["filename"], self.files[each["id"]].decode(errors="replace"))
            for each in message.attachments
        ]
        post.file = texts[0] if texts else None
        # A test's thread may be watching, so it must not find the Post half made.
        if message.post:
            post.edits += 1
        else:
            message.post = post
            self.posts.append(post)

    def _new_post(self, message):
        post = Post(message.id, to=message.to, under=message.under.id if message.under else "")
        if recipient := self.recipients.get(message.channel):
            post.to, post.is_direct = recipient.id, not message.to
        if not post.to:
            post.link = f"https://discord.com/channels/{self.guild}/{message.channel}/{message.id}"
        return post

    def publish(self, message, deliver=True):
        self.messages[message.id] = message
        message.event = ("MESSAGE_CREATE", self._event_json(message))
        if deliver and not message.to:
            self.dispatch(*message.event)
        return message

    def announce_edit(self, message):
        message.edited = moment(self.now())
        if not message.to:
            self.dispatch("MESSAGE_UPDATE", self._event_json(message))

    def remove(self, message):
        del self.messages[message.id]
        for attachment in message.attachments:
            del self.files[attachment["id"]]
        if not message.to:
            where = {} if message.channel in self.recipients else {"guild_id": self.guild}
            data = {"id": message.id, "channel_id": message.channel, **where}
            self.dispatch("MESSAGE_DELETE", data)

    def without_content(self, data):
        """A message as a bot gets it that lacks the Message Content intent."""
        involved = [user["id"] for user in (data["author"], *data["mentions"])]
        if self.bot.id in involved or data["channel_id"] in self.recipients:
            return data
        return {**data, "content": "", "attachments": [], "components": []}

    def user_json(self, member):
        user = {"id": member.id, "avatar": None, "discriminator": "0", "public_flags": 0}
        if member.is_bot:
            return {**user, "username": member.name, "global_name": None, "bot": True}
        return {**user, "username": f"user{int(member.id) % 999_983}", "global_name": member.name}

    def membership_json(self, member):
        roles = [self.bot_role.id] if member is self.bot else []
        plain = {"nick": None, "avatar": None, "deaf": False, "mute": False, "flags": 0}
        return {**plain, "roles": roles, "joined_at": birth(member.id)}

    def member_json(self, member):
        return {**self.membership_json(member), "user": self.user_json(member)}

    def roles_json(self):
        granted = Permissions(**dict.fromkeys(self.permissions, True)).value
        plain = {"color": 0, "hoist": False, "mentionable": False, "flags": 0}
        everyone = {"id": self.guild, "name": "@everyone", "permissions": "0", "managed": False}
        own = {"id": self.bot_role.id, "name": self.bot_role.name, "permissions": str(granted)}
        own |= {"managed": True, "tags": {"bot_id": self.bot.id}}
        return [{**plain, **everyone, "position": 0}, {**plain, **own, "position": 1}]

    def guild_json(self):
        guild = {"id": self.guild, "name": "Example", "owner_id": self.owner.id, "icon": None}
        return {**guild, "roles": self.roles_json(), "features": [], "emojis": [], "stickers": []}

    def channel_json(self, id):
        if id in self.recipients:
            return {"id": id, "type": 1, "recipients": [self.user_json(self.recipients[id])]}
        channel = {"id": id, "type": 0, "guild_id": self.guild, "name": self.channel_names[id]}
        channel |= {"position": 0, "parent_id": None, "nsfw": False, "permission_overwrites": []}
        return {**channel, "topic": self.topic_of.get(id)}

    def message_json(self, message, is_nested=False):
        data = {
            "id": message.id,
            "type": 0,
            "channel_id": message.channel,
            "author": self.user_json(message.author),
            "content": message.content,
            "timestamp": birth(message.id),
            "edited_timestamp": message.edited,
            "mentions": [self.user_json(self.members[id]) for id in message.users],
            "mention_roles": message.roles,
            "mention_everyone": message.everyone,
            "attachments": list(message.attachments),
            "components": message.components,
            "flags": message.flags,
            "embeds": [],
            "pinned": False,
            "tts": False,
            **message.extra,
        }
        if under := message.under:
            where = {} if under.channel in self.recipients else {"guild_id": self.guild}
            reference = {"type": 0, "channel_id": under.channel, "message_id": under.id, **where}
            data |= {"type": 19, "message_reference": reference}
            if not is_nested:
                is_there = under.id in self.messages
                data["referenced_message"] = self.message_json(under, True) if is_there else None
        return data

    def _event_json(self, message):
        data = self.message_json(message)
        if message.channel in self.recipients:
            return data
        for user in data["mentions"]:
            user["member"] = self.membership_json(self.members[user["id"]])
        return {**data, "guild_id": self.guild, "member": self.membership_json(message.author)}
