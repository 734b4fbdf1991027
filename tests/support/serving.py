"""A live server's side of a hosted game: a courier, and moves from browsers."""

import itertools

from filelock import FileLock, Timeout

from gitnomic.forges.github import GitHub
from gitnomic.model.identity import Identity
from gitnomic.play.messages import Message
from gitnomic.play.table import stored_table
from gitnomic.referee.courier import Courier
from gitnomic.store import landing
from tests.support.fake_github.world import git

TOKEN = "token-host"


class Served:
    """`game` is a `Hosted`, whose checkout is the server's."""

    def __init__(self, game, runner, has_forge=True):
        self.game, self.root, self._runner = game, game.root, runner
        self.has_forge, self._ids = has_forge, itertools.count()
        self.sleep = game.wait
        self.restart()

    def restart(self):
        hub = self.game.hub
        forge = GitHub(hub.url, hub.repo, TOKEN) if self.has_forge else None
        if forge:
            forge.http._sleep = lambda seconds: None
        clock = (lambda: hub.now), (lambda seconds: self.sleep(seconds))
        self.courier = Courier(self.root, forge, TOKEN, self.game.environ, *clock)

    def message(self, sender, text, origin=""):
        sender = Identity(sender) if isinstance(sender, str) else sender
        self.game.hub.act()
        return Message(sender, text, origin or f"web:{next(self._ids):04x}", self.game.hub.now)

    def move(self, sender, text, origin=""):
        """Plays and commits, as the game's thread does with what needs no dice."""
        message = self.message(sender, text, origin)
        with stored_table(self.root, lambda: message.time, self._runner) as table:
            return table.say(message)[0].record

    def read(self):
        self.game.hub.act()
        reading = self.courier.read()
        self.game.hub.notice_merges()
        return reading

    def roll(self, *messages):
        with landing.locked(self.root):
            self.courier.roll(messages, self.game.hub.now)

    @property
    def head(self):
        return git(self.root, "rev-parse", "HEAD")

    @property
    def is_locked(self):
        try:
            with FileLock(landing.private_folder(self.root) / "lock", timeout=0):
                return False
        except Timeout:
            return True

    def cut_off(self):
        """Makes `origin` unreachable, and returns what mends it."""
        git(self.root, "remote", "set-url", "origin", "../nowhere.git")
        return lambda: git(self.root, "remote", "set-url", "origin", "../origin.git")

    def assert_sound(self):
        self.courier.push()
        verdict = self.game.audited()
        assert not (verdict.problems or verdict.differences), verdict
        assert git(self.root, "status", "--porcelain") == ""
        assert self.head == self.game.hub.main()
