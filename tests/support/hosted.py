"""A game hosted on the fake GitHub, with a referee's checkout beside it."""

import copy
import shutil
import subprocess

from gitnomic.forges.github import GitHub
from gitnomic.formats.commands import CommandLine
from gitnomic.formats.settings import with_settings
from gitnomic.model.identity import Identity
from gitnomic.play import reading
from gitnomic.play.founding import Founding, found
from gitnomic.play.messages import Message
from gitnomic.play.table import stored_table
from gitnomic.play.verify import verify
from gitnomic.referee.audit.auditing import audit
from gitnomic.referee.sync import Sync
from gitnomic.store import log, shipped
from gitnomic.store.store import read_game
from tests.support.fake_github.server import FakeGitHub, is_write
from tests.support.fake_github.world import START, World, git
from tests.support.games import rule

DAY = 86_400
HALL = 1
# A small game in which anyone proposes and revises at will, so that only the forge is on trial.
RULES = {
    "rules/1.md": rule(
        """
        def answer_deadline(p):
            return p.revised + days(settings.days)

        def answer_outcome(p):
            if len(p.votes) < len(p.voters) and now() < p.deadline:
                return wait("It closes early if everyone votes.")
            if p.tally["for"] > p.tally["against"]:
                return adopt("It had a majority.")
            return reject("It had no majority.")
        """,
        "A vote lasts {{ days }} days, or until everyone has voted. A majority adopts.",
        "title: Voting\nsettings:\n  days: 3",
    ),
    "rules/2.md": rule(
        """
        coins = stat("coins")

        def on_join(player):
            coins.start(player, 1)

        def on_adopted(p):
            coins.add(p.author, 1)

        def gamble(player):
            say("%s wins %d." % (player, coins.add(player, roll(1000))))

        action("/gamble", gamble, "Win some coins.")
        """,
        "Each player starts with a coin, and gains one for each adopted proposal.",
        "title: Coins",
    ),
    "rules/3.md": rule(
        prose="Players are polite.\n\nThey greet each newcomer.", front="title: Manners"
    ),
}


def idea(title="Courtesy", text="Players say thank you."):
    return {"proposals/idea.md": f"# {title}\n\n## Enact {title}\n\n{text}\n"}


def changes(text, title="A change"):
    return {"proposals/idea.md": f"# {title}\n\n{text}\n"}


class Hosted:
    """`hub` is the forge, whose issue 1 takes commands; `root` is the referee's checkout."""

    def __init__(self, folder, branch="main"):
        folder.mkdir(parents=True, exist_ok=True)
        self.hub = FakeGitHub(folder, branch=branch)
        self.root = folder / "checkout"
        self.login, self.environ = "github-actions", {}
        # A sandbox for `elsewhere`, which otherwise starts its own.
        self.runner = None

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.hub.__exit__(*error)

    def found(self, rules=RULES, settings=None, seed="test", with_engine=False):
        """`rules` may name a starter, and `settings` are for nomic.toml."""
        rules = shipped.starter(rules) if isinstance(rules, str) else rules
        found(self.root, Founding(rules, "Test", "", seed), START, with_engine)
        self.hub.create()
        git(self.root, "branch", "--move", self.hub.branch)
        git(self.root, "remote", "add", "origin", "../origin.git")
        workflow = self.root / ".github/workflows/publish.yml"
        if not workflow.exists():
            workflow.parent.mkdir(parents=True)
            workflow.touch()
        self.configure(settings or {})
        self.hub.open_issue("host", "Commands")
        return self

    def configure(self, settings):
        file = self.root / "nomic.toml"
        file.write_text(with_settings(file.read_text(), settings))
        git(self.root, "add", "--all")
        git(self.root, "commit", "--quiet", "--allow-empty", "-m", "Change the settings")
        git(self.root, "push", "--quiet", "origin", self.hub.branch)

    def start(self, players=("ann", "bob", "cy"), command="/start"):
        for name in players:
            self.say(name, "/join")
        starting = self.say("host", command)
        self.sync()
        assert self.game.phase == "playing", self.reply(starting)
        return self

    def copy(self, folder):
        """The same game and the same forge, to go on from here in another way."""
        shutil.copytree(self.hub.folder, folder)
        twin = Hosted(folder)
        kept = {*vars(World(folder)), "dispatches", "publishing"} - {"folder", "origin"}
        vars(twin.hub).update(copy.deepcopy({name: vars(self.hub)[name] for name in kept}))
        return twin

    def clone(self, name, *options):
        git(self.hub.folder, "clone", "--quiet", *options, self.hub.origin.as_uri(), name)
        return self.hub.folder / name

    def say(self, name, text, on=HALL):
        return self.hub.comment(name, on, text)

    def elsewhere(self, sender, text, attachment=""):
        """Plays a command as a live server does: at the checkout's own table, and then pushed."""
        sender = Identity(sender) if isinstance(sender, str) else sender
        time, lines = self.hub.act(), (CommandLine(text, 1, attachment),)
        with stored_table(self.root, lambda: time, self.runner) as table:
            [outcome] = table.say(Message(sender, lines, f"web:{table.game.seq:016x}", time))
        assert not outcome.record.refusal, outcome.record.refusal
        git(self.root, "push", "--quiet", "origin", self.hub.branch)

    def wait(self, seconds):
        self.hub.now += seconds

    def sync(self, root=None, **options):
        self.hub.act()
        token = f"token-{self.login}"
        forge = GitHub(self.hub.url, self.hub.repo, token)
        forge.http._sleep = lambda seconds: None
        clock = {"now": lambda: self.hub.now, "sleep": self.wait} | options
        report = Sync(root or self.root, forge, token, self.environ, **clock).sync()
        self.hub.notice_merges()
        return report

    def propose(self, name="ann", files=None, **options):
        """Opens a pull request and lets the referee see it."""
        number = self.hub.open_pull(name, files or idea(), **options)
        self.sync()
        return number

    @property
    def game(self):
        return read_game(self.root)

    @property
    def records(self):
        return [record for record, _ in log.history(self.root)]

    def proposal(self, number=1):
        return reading.proposal_numbered(self.root, self.game, number)

    def said(self, on):
        """What the engine has written on an issue or pull request."""
        return [c.body for c in self.hub.thread(on) if c.body.startswith("<!-- gitnomic")]

    def comment(self, pull):
        """The engine's one comment about a proposal."""
        [body] = [body for body in self.said(pull) if body.startswith("<!-- gitnomic proposal")]
        return body

    def reply(self, comment):
        [body] = [body for body in self.said(comment.issue) if f"reply-{comment.id} " in body]
        return body

    def on_main(self, path):
        return git(self.hub.origin, "show", f"{self.hub.branch}:{path}")

    def state(self, pull):
        return self.hub.issues[pull].state

    def assert_idle(self):
        """Another run at most notes that the site is up. Returns its requests."""

        def refs():
            listed = git(self.hub.origin, "for-each-ref").splitlines()
            return [ref for ref in listed if "/marks/site-up/" not in ref]

        before, asked = refs(), len(self.hub.requests)
        self.sync()
        requests = self.hub.requests[asked:]
        assert [f"{r.method} {r.path}" for r in requests if is_write(r)] == []
        assert refs() == before
        return requests

    def history(self):
        """Every byte that the game's branch has ever held."""
        names = git(self.hub.origin, "rev-list", "--objects", "--no-object-names", self.hub.branch)
        command = ["git", "-C", self.hub.origin, "cat-file", "--batch"]
        return subprocess.run(command, input=names.encode(), capture_output=True, check=True).stdout

    def audited(self, root=None, token="token-eve"):
        """What `verify --forge` finds."""
        verdict = verify(root or self.root)
        if not verdict.problems:
            audit(root or self.root, GitHub(self.hub.url, self.hub.repo, token), token, verdict)
        return verdict

    def assert_sound(self):
        self.assert_idle()
        verdict = self.audited()
        assert not (verdict.problems or verdict.differences), verdict
        assert git(self.root, "status", "--porcelain") == ""
        assert git(self.root, "rev-parse", "HEAD") == self.hub.main()
