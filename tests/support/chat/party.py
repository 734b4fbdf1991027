"""A game that is played in a channel, under a real `gitnomic host`."""

import itertools
from contextlib import contextmanager

from tests.support.chat.discord import FakeGuild
from tests.support.chat.slack import FakeWorkspace
from tests.support.games import gitnomic
from tests.support.live import Host, eventually

SERVICES = {"slack": FakeWorkspace, "discord": FakeGuild}


@contextmanager
def service(name, **options):
    with SERVICES[name](**options) as chat:
        # The machine may be too busy for the services' three seconds.
        chat.patience = 60
        yield chat


def connect(root, chat):
    result = gitnomic(
        "connect", chat.name, "--channel", chat.channel, folder=root, env=chat.environ
    )
    assert result.exit_code == 0, result.output
    return result


def words(posts):
    return "\n".join(post.text for post in posts)


class Party:
    """Each deed waits until the bot has dealt with it, and gives what the bot then posted."""

    def __init__(self, chat, root, *options, env=None, **more):
        self.chat, self.root = chat, root
        self.host = Host(root, *options, env=chat.environ | (env or {}), **more)
        self._watcher, self._count, self._known = chat.member("watcher"), itertools.count(), 0

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.host.__exit__(*error)

    def start(self):
        before = self.chat.connections
        self.host.start()
        self.await_connection(before)
        return self

    def await_connection(self, before):
        eventually(lambda: self.chat.connections > before and self.chat.is_connected)

    def await_topic(self, changes):
        """The topic, and the file that it links to, come after the answers to a move."""
        eventually(lambda: len(self.chat.topics) >= changes)
        self.settle()

    def settle(self):
        """The bot answers in order, so this asks it something and waits for that."""
        mark = f"none-{next(self._count)}-such"
        self.chat.slash(self._watcher, "nomic", f"rules {mark}")
        eventually(lambda: any(mark in post.text for post in self.chat.posts[self._known :]))
        posts = self.chat.posts[self._known :]
        self._known += len(posts)
        return [post for post in posts if post.to != self._watcher.id]

    def say(self, *args, **options):
        self.chat.say(*args, **options)
        return self.settle()

    def slash(self, member, text, command="nomic", **options):
        self.chat.slash(member, command, text, **options)
        return self.settle()

    def click(self, *args, **options):
        self.chat.click(*args, **options)
        return self.settle()

    def fill_in(self, member, opening, text):
        """`opening` does what brings up the form."""
        self.chat.forms.pop(member.id, None)
        opening()
        eventually(lambda: member.id in self.chat.forms)
        self.chat.submit(member, text)
        return self.settle()

    def seat(self, name):
        member = self.chat.member(name)
        self.say(member, "!join")
        return member

    def card(self, number, kind="Proposal"):
        """The one public message of a proposal or a poll."""
        starts = tuple(f"{kind} {number}{after}" for after in (" by ", "/", ": "))
        public = (post for post in self.chat.posts if not post.to and post.strong)
        [post] = [post for post in public if post.text.startswith(starts)]
        return post

    def acts(self):
        return self.host.acts()

    @property
    def status(self):
        return self.host.read("status")

    @property
    def records(self):
        return self.host.records
