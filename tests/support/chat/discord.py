"""A stand-in for Discord: one server with a bot in it, and what a test can make happen there."""

import copy
import functools
import re
import time

from tests.support.chat.discord_gateway import Gateway
from tests.support.chat.discord_interactions import Interactions
from tests.support.chat.discord_limits import CONTENT, TEXT_INPUT
from tests.support.chat.discord_rest import Rest
from tests.support.chat.discord_server import Message, Server, birth
from tests.support.chat.room import Member


def in_loop(method):
    """The handlers take no locks, so a test's changes are made in their thread."""

    @functools.wraps(method)
    def wait(self, *arguments, **options):
        async def run():
            return method(self, *arguments, **options)

        return self.call(run())

    return wait


class FakeGuild(Server):
    name = "discord"
    token = "discord-example-token"

    def __init__(self, now=time.time):
        self.gateway, self.interactions = Gateway(self), Interactions(self)
        self.rest = Rest(self)
        super().__init__(now)
        self.environ = {"GITNOMIC_DISCORD_TOKEN": self.token, "GITNOMIC_DISCORD_URL": self.url}
        self.has_intent, self.is_member, self.is_down = True, True, False
        self.page, self.patience, self.form_limit = 100, 3, TEXT_INPUT
        self.topic_changes, self.blocked = None, ""
        self.commands, self.forms, self.requests = set(), {}, []
        self.connections = self.limited = 0

    def routes(self):
        return [*self.gateway.routes(), *self.rest.routes()]

    def dispatch(self, event, data):
        self.gateway.dispatch(event, data)

    @property
    @in_loop
    def is_connected(self):
        return any(session.socket for session in self.gateway.sessions.values())

    @in_loop
    def drop(self, resumable=True):
        self.gateway.drop(resumable)

    @in_loop
    def limit(self, kind, times=1, seconds=1, after=0):
        self.rest.waits[kind] = [None] * after + [seconds] * times

    @in_loop
    def member(self, name, is_bot=False):
        member = Member(self.snowflake(), name, is_bot)
        self.members[member.id] = member
        return member

    @in_loop
    def say(self, member, text, file=None, under=None, deliver=True):
        message = Message(self.snowflake(), self.channel, member)
        if under:
            message.under = self.messages[under.id]
        if file:
            self.attach(message, *file)
        self._type(message, text)
        return self.publish(message, deliver)

    @in_loop
    def whisper(self, member, text):
        channel = self.direct_channel(member)
        message = Message(self.snowflake(), channel, member)
        self._type(message, text)
        return self.publish(message)

    @in_loop
    def say_in_a_thread(self, member, text):
        """The bot is told of a new public thread, and of what is said there."""
        id = self.snowflake()
        details = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": birth(id)}
        thread = {"id": id, "type": 11, "guild_id": self.guild, "parent_id": self.channel}
        thread |= {"name": "aside", "owner_id": member.id, "message_count": 0, "member_count": 1}
        self.dispatch("THREAD_CREATE", thread | {"thread_metadata": details, "newly_created": True})
        message = Message(self.snowflake(), id, member)
        self._type(message, text)
        return self.publish(message)

    @in_loop
    def edit(self, sent, text):
        self._type(sent, text)
        self.announce_edit(sent)

    @in_loop
    def delete(self, sent):
        self.remove(self.messages[sent.id])

    @in_loop
    def redeliver(self, sent):
        self.dispatch(*sent.event)

    @in_loop
    def slash(self, member, command, text="", elsewhere=False):
        command = command.removeprefix("/")
        assert command in self.commands, f"/{command} is not registered"
        channel = self.other_channel if elsewhere else self.channel
        return self.interactions.slash(member, channel, command, self._encode(text).strip())

    @in_loop
    def snapshot(self, post):
        return copy.deepcopy(self.messages[post.id].components)

    @in_loop
    def click(self, member, post, label, as_of=None):
        assert post.to in ("", member.id), f"{member.name} cannot see that message"
        message = self.messages[post.id]
        rows = message.components if as_of is None else as_of
        return self.interactions.click(member, message, rows, label)

    @in_loop
    def submit(self, member, text):
        assert member.id in self.forms, f"no form was opened for {member.name}"
        # A text input has no mention picker, so a mention there is only its words.
        text = re.sub(r"\0(\d+)\0", lambda found: "@" + self.name_of(found[1]), text)
        return self.interactions.submit(member, text)

    def _encode(self, text):
        text = text.replace(self.bot_role.mention, f"<@&{self.bot_role.id}>")
        return re.sub(r"\0(\d+)\0", r"<@\1>", text)

    def _type(self, message, text):
        content = self._encode(text)
        assert len(content) <= CONTENT, f"nobody can send {len(content)} characters"
        self.write(message, content, None)
