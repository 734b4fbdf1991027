"""Real games in scratch repositories, played through one open table for speed."""

import json
import subprocess
import textwrap
from pathlib import Path

from click.testing import CliRunner

from gitnomic.cli.main import cli
from gitnomic.formats.commands import CommandLine
from gitnomic.formats.proposalfile import read_draft
from gitnomic.formats.settings import with_settings
from gitnomic.model import effects, values
from gitnomic.model.identity import Identity
from gitnomic.model.inputs import Propose
from gitnomic.play import moves, transcripts
from gitnomic.play.founding import Founding, found
from gitnomic.play.messages import Message
from gitnomic.play.runner import Runner
from gitnomic.play.table import Table
from gitnomic.store import shipped
from gitnomic.store.files import read_config
from gitnomic.store.store import load
from gitnomic.views import json_output

CHECKOUT = Path(__file__).parents[2]
SHARED = CHECKOUT.parent / "shared"
NOW = 1_800_000_000
REFEREE = "ref"


def gitnomic(*args, folder=None, input=None, env=None):
    """Runs the command line in this process. The result has exit_code, stdout, stderr, output."""
    words = [*(["-C", folder] if folder else []), *args]
    return CliRunner().invoke(cli, [str(w) for w in words], input, env, catch_exceptions=False)


def git(folder, *args):
    identity = ["-c", "user.name=example", "-c", "user.email=example@example.invalid"]
    command = ["git", "-C", str(folder), *identity, "-c", "commit.gpgsign=false", *map(str, args)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def rule(code="", prose="A rule.", front="title: Test"):
    """The text of a rule file. With the defaults, its code starts on line 7."""
    block = f"\n```starlark\n{textwrap.dedent(code).strip()}\n```\n" if code else ""
    return f"---\n{front}\n---\n{prose}\n{block}"


def said(outcome):
    found = (e for record in outcome.records for e in record.effects)
    return "\n".join(e.text for e in found if isinstance(e, effects.Said))


class Local:
    """A game under test. What is played is committed by `save`, and before `cli` runs."""

    def __init__(self, root, runner):
        self.root, self.runner = root, runner
        self.faults = []
        self._table = None

    @classmethod
    def new(cls, root, runner: Runner, starter="turns", rules=None, settings=(), seed="test"):
        """`rules` adds files by id or ref, such as {"M-8": text}; `seed=None` gives local dice."""
        files = shipped.starter(starter) if starter else {}
        files |= {f"rules/{ref}.md": text for ref, text in (rules or {}).items()}
        found(root, Founding(files, "Test", REFEREE, seed, settings), NOW, with_engine=False)
        return cls(root, runner)

    @property
    def table(self):
        if self._table is None:
            config, store = read_config(self.root), load(self.root)
            self._table = Table(store.game, self.runner, config, store=store, now=lambda: NOW)
            self._table.on_record = lambda record: self.faults.extend(record.faults)
        return self._table

    @property
    def game(self):
        return self.table.game

    def __getitem__(self, path):
        """A dotted path into the status document; None where there is nothing."""
        status = json_output.status(self.game, self.table.time)
        return values.get(status, values.split_path(status, path), None)

    def rule(self, ref):
        return next((found for found in self.game.rules.values() if found.ref == ref), None)

    def attempt(self, name, text, attachment=""):
        """`name` may be an Identity."""
        sender = Identity(name) if isinstance(name, str) else name
        [outcome] = self.table.say(Message(sender, (CommandLine(text, 1, attachment),)))
        return outcome

    def do(self, name, text, attachment=""):
        """A command that must go through."""
        outcome = self.attempt(name, text, attachment)
        assert not outcome.record.refusal, outcome.record.refusal
        return outcome

    def refused(self, name, text, attachment=""):
        """A command that must be refused. Returns the refusal."""
        refusal = self.attempt(name, text, attachment).record.refusal
        assert refusal, f"{text} went through"
        return refusal

    def begin(self, players=("ann", "bob", "cy"), start="/start"):
        """The players join and the referee starts. `start=None` leaves the game in the lobby."""
        for name in players:
            self.do(name, "/join")
        if start:
            self.do(REFEREE, start)

    def submit(self, name, text, revise=None, with_needs=False):
        """Offers the text of a proposal, or `library:NAME`. Raises Invalid if it cannot be read."""
        if text.startswith("library:"):
            read = moves.draft_from(text, self.root, self.game, with_needs)
        else:
            read = read_draft(textwrap.dedent(text).lstrip("\n"), "p.md", shipped.LIBRARY)
        draft = moves.complete(read, self.runner, self.game)
        return self.table.submit(Identity(name), Propose(draft, revise))

    def propose(self, name, text, revise=None, with_needs=False):
        """A proposal that must open. Returns its number."""
        refusal = self.submit(name, text, revise, with_needs).record.refusal
        assert not refusal, (refusal, refusal.problems)
        return revise or self.game.last_number

    def vote_through(self, number, choice="for"):
        """Every voter votes, until the proposal closes. Returns the last outcome."""
        outcome = None
        for voter in self.game.proposals[number].voters:
            if number in self.game.proposals:
                outcome = self.do(voter, f"/vote {number} {choice}")
        return outcome

    def play(self, path):
        """Plays a transcript file. Raises Invalid at a line that goes otherwise."""
        return list(transcripts.play_file(self.table, Path(path), Path(path).name))

    def configure(self, settings):
        self.save()
        file = self.root / "nomic.toml"
        file.write_text(with_settings(file.read_text(), settings))

    def go_back_to(self, game):
        """Plays on from an earlier moment, in memory alone."""
        earlier = Table(game, self.runner, self.table.config, now=lambda: NOW)
        earlier.on_record, self._table = self.table.on_record, earlier

    def save(self):
        if self._table:
            self._table.save()
        self._table = None

    def cli(self, *args, input=None):
        self.save()
        return gitnomic(*args, folder=self.root, input=input)

    def json(self, *args):
        result = self.cli(*args, "--json")
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    def verify(self):
        result = self.cli("verify")
        assert result.exit_code == 0, result.output
