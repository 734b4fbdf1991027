"""A plan being worked out: making moves at the table, and passing on what the game says."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice

from msgspec.structs import replace

from gitnomic.chat.channel import Ping
from gitnomic.engine.actions import Actor
from gitnomic.forges.interface import COMMENT_BYTES
from gitnomic.forges.snapshot import Account
from gitnomic.model import inputs
from gitnomic.model.config import Config
from gitnomic.model.effects import Opened, Said, Written
from gitnomic.model.game import Game
from gitnomic.model.identity import Identity
from gitnomic.model.inputs import Move
from gitnomic.model.problem import Problem
from gitnomic.model.proposal import Proposal
from gitnomic.model.record import Record, Refusal
from gitnomic.play.table import Table
from gitnomic.referee.events import Agenda, CommandSeen, identity_of, reply_key
from gitnomic.referee.memory import Memory, News, Notice, Passage
from gitnomic.referee.plan.upkeep import NEWS_KEPT
from gitnomic.referee.wording import markup
from gitnomic.views.narration import rolled

_NEWS_ON_A_PULL = 12
_PASSAGES = 200


@dataclass(frozen=True)
class Planner:
    """`memory` and `agenda` are the plan's own copies."""

    table: Table
    memory: Memory
    agenda: Agenda
    # The game just after each pull request was proposed or revised.
    openings: dict[int, Game] = field(default_factory=dict)
    # How each proposal from another front end was read, which the log does not keep.
    warnings: list[tuple[Identity, tuple[Problem, ...]]] = field(default_factory=list)
    # A command of each comment that is owed word of which of its votes counted.
    contested: dict[int, CommandSeen] = field(default_factory=dict)

    @property
    def game(self) -> Game:
        return self.table.game

    @property
    def config(self) -> Config:
        return self.table.config

    @property
    def hall(self) -> int:
        return self.config.forge.issue or self.memory.hall

    def actor(self, account: Account) -> Actor:
        return self.table.identify(identity_of(account))

    def apply(self, time: int, move: Move, account: Account, origin: str) -> Record:
        return self.table.enter(identity_of(account), move, time, origin)

    def catch_up(
        self, until: int, most: int | None = None, is_enough: Callable[[], bool] = bool
    ) -> None:
        before = self.game.proposals
        for record in islice(self.table.due(until), most):
            move, pull = record.input.move, None
            # A rule that is suspended at a deadline is everyone's concern.
            is_quiet = not any(isinstance(effect, Written) for effect in record.effects)
            if isinstance(move, inputs.Decide) or (isinstance(move, inputs.Deadline) and is_quiet):
                pull = before[move.number].pull
            self.report(record, pull.number if pull else 0)
            if is_enough():
                break

    def note(self, record: Record) -> None:
        """Marks the pull requests that a logged record decides, and queues its news for chat."""
        for proposal in record.closed:
            self.conclude(proposal)
        opened = [effect.proposal for effect in record.effects if isinstance(effect, Opened)]
        pulls = {p.number: self.memory.pull_of(p) for p in (*opened, *record.closed)}
        # A call to act leads to the proposal just made. The turn after a decision leads to none.
        called = next((p.pull.number for p in opened if p.pull), 0)
        for said in record.effects:
            if isinstance(said, Said) and said.headline:
                self.chat(said.text, said.to, pulls.get(said.headline.proposal, 0))
            elif isinstance(said, Said) and said.tone in ("news", "ruling"):
                self.chat(said.text, said.to, called if said.to else 0)

    def conclude(self, proposal: Proposal) -> None:
        if tracked := self.memory.pulls.get(pull := self.memory.pull_of(proposal)):
            tracked.outcome = replace(proposal, draft=replace(proposal.draft, changes=(), text=""))
            tracked.news = []
            self.agenda.decided[pull] = proposal.number

    def chat(self, text: str, to: tuple[str, ...], pull: int) -> None:
        seats = [seat for name in to if (seat := self.game.seat(name)) and seat.links]
        self.memory.told += 1
        pings = tuple(Ping(seat.name, seat.links) for seat in seats)
        hall = self.hall if to and not pull else 0
        self.memory.news[self.memory.told] = News(markup.cut(text, 2000), pings, pull, hall)
        self.memory.news.pop(self.memory.told - NEWS_KEPT, None)

    def report(self, record: Record, pull: int) -> None:
        """Tells of a record that answers no comment: on its pull request, or else in the hall."""
        tracked = self.memory.pulls.get(pull)
        if tracked is None:
            self.owe(self.agenda.bulletin, self.hall, passages_of(record, replies=False))
            return
        passages = passages_of(_without_headlines(record), replies=False)
        # A pull request that was never seen before gets a new comment, which does notify.
        if self.config.forge.issue and tracked.head:
            self.call(pull, [passage for passage in passages if passage.to])
            passages = [Passage(passage.text) for passage in passages]
        tracked.news = [*tracked.news, *passages][-_NEWS_ON_A_PULL:]

    def call(self, pull: int, passages: list[Passage]) -> None:
        """Editing a comment may notify nobody, so those who must act are called from the hall."""
        linked = [Passage(f"#{pull}:{markup.gap(p.text)}{p.text}", p.to) for p in passages]
        self.owe(self.agenda.bulletin, self.config.forge.issue, linked)

    def answer(self, command: CommandSeen, passages: list[Passage]) -> None:
        quoted = Passage(f"> {markup.plain(command.author.login)}: {markup.code(command.text)}")
        self.owe(reply_key(command.comment), command.issue, [quoted, *passages])

    def owe(self, key: str, issue: int, passages: list[Passage]) -> None:
        if issue and passages:
            owed = self.memory.outbox.setdefault(key, Notice(issue))
            # After a long silence it is the latest news that matters.
            owed.passages = [*owed.passages, *passages][-_PASSAGES:]
            while sum(len(passage.text) for passage in owed.passages[1:]) > COMMENT_BYTES:
                del owed.passages[0]


def _without_headlines(record: Record) -> Record:
    """The kernel announces each opening and ending, and so does the top of the comment."""
    effects = tuple(
        said
        for said in record.effects
        if not (isinstance(said, Said) and said.headline and said.headline.event != "revised")
    )
    return replace(record, effects=effects)


def refusal_passage(refusal: Refusal) -> Passage:
    return Passage(f"**Refused.**{markup.refusal(refusal)}")


def passages_of(record: Record, replies: bool = True) -> list[Passage]:
    found = []
    if record.refusal and replies:
        found.append(refusal_passage(record.refusal))
    for said in record.effects:
        if isinstance(said, Said) and (replies or said.tone != "reply"):
            title = f"**{markup.plain(said.title)}**" if said.title.strip() else ""
            parts = [title, markup.words(said.text), *map(markup.panel, said.panels)]
            found.append(Passage(markup.fitted(parts, 30_000, "The rest is too long."), said.to))
    if record.dice:
        found.append(Passage(rolled(record.dice)))
    if record.faults:
        faults = markup.problems(fault.problem for fault in record.faults)
        found.append(Passage(f"Rule code failed, and what it did was undone:\n\n{faults}"))
    return found
