"""Where a plan is worked out: telling who is who, stepping the game, passing on what it says."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice

from msgspec.structs import replace

from gitnomic.chat.channel import Ping
from gitnomic.engine.actions import Actor
from gitnomic.engine.step import identify
from gitnomic.forges.snapshot import Account
from gitnomic.model import inputs
from gitnomic.model.config import Config
from gitnomic.model.effects import Closed, Effect, Opened, Said
from gitnomic.model.game import Game
from gitnomic.model.inputs import Command, Input, Move
from gitnomic.model.proposal import Proposal
from gitnomic.model.record import Record
from gitnomic.play.sitting import Sitting
from gitnomic.referee import markup
from gitnomic.referee.events import Agenda, Order, reply_key
from gitnomic.referee.ledger import Ledger, News, Notice, Passage
from gitnomic.views.narration import rolls

_NEWS_ON_A_PULL = 12
_PASSAGES = 200


@dataclass
class Desk:
    """`move_of` gives `/start` its ruleset."""

    sitting: Sitting
    ledger: Ledger
    agenda: Agenda
    config: Config
    move_of: Callable[[Game, Command], Move]
    # Set when the ledger holds something that the next run could not work out again.
    must_commit: bool = False
    # The pull requests adopted, for the commits that may take their heads as parents.
    adopted: list[int] = field(default_factory=list)
    # Whether previews may show a trial run.
    trials: bool = True
    # How many timers and decisions may follow the last event, and how many did.
    most_dues: int | None = None
    dues: int = 0

    @property
    def game(self) -> Game:
        return self.sitting.game

    @property
    def hall(self) -> int:
        return self.config.forge.issue or self.ledger.hall

    def actor(self, account: Account) -> Actor:
        """Who an account is. The referee's name stays with the account that first used it."""
        referee, pin = self.sitting.referee, self.ledger.referee
        pinned = pin[1] if pin and pin[0] == referee.casefold() else None
        login = referee if account.id == pinned else account.login
        actor = identify(replace(self.game, referee=referee), login, str(account.id))
        if actor.referee and pinned is None:
            self.ledger.referee = (referee.casefold(), account.id)
        if actor.referee and pinned not in (None, account.id):
            return Actor(actor.name, actor.account)
        return actor

    def attempt(self, time: int, move: Move, account: Account, origin: str) -> tuple[Record, Game]:
        actor = self.actor(account)
        return self.sitting.attempt(Input(time, move, actor.name, actor.account, origin))

    def apply(self, time: int, move: Move, account: Account, origin: str) -> Record:
        return self.keep(*self.attempt(time, move, account, origin))

    def keep(self, record: Record, game: Game) -> Record:
        self.sitting.keep(record, game)
        self._note(record)
        return record

    def catch_up(self, until: int, most: int | None = None) -> None:
        before, self.dues = self.game.proposals, 0
        for record in islice(self.sitting.catch_up(until), most):
            self.dues += 1
            self._note(record)
            move, pull = record.input.move, None
            if isinstance(move, inputs.Decide | inputs.Deadline):
                pull = before[move.number].pull
            self.report(record, pull.number if pull else 0)

    def _note(self, record: Record) -> None:
        """Marks the pull requests that a record decides, and queues its news for chat."""
        for proposal in record.closed:
            self.conclude(proposal)
        news = [e for e in record.effects if isinstance(e, Said) and e.tone in ("news", "ruling")]
        opened = [effect.proposal for effect in record.effects if isinstance(effect, Opened)]
        for place, said in enumerate(news):
            # A decision's own news leads to its pull request, and the turn after it does not.
            about = [*opened, *(record.closed if not said.to else ())]
            pull = next((proposal.pull for proposal in about if proposal.pull), None)
            self.chat(said.text, said.to, pull.number if pull and (said.to or not place) else 0)

    def conclude(self, proposal: Proposal) -> None:
        if proposal.pull and (tracked := self.ledger.pulls.get(proposal.pull.number)):
            tracked.outcome = replace(proposal, draft=replace(proposal.draft, changes=(), text=""))
            tracked.news = []
            self.agenda.decided[proposal.pull.number] = proposal.number
            self.adopted += [proposal.pull.number] if proposal.status == "adopted" else []

    def chat(self, text: str, to: tuple[str, ...], pull: int) -> None:
        seats = [seat for name in to if (seat := self.game.seat(name)) and seat.links]
        self.ledger.told += 1
        pings = tuple(Ping(seat.name, seat.links) for seat in seats)
        hall = self.hall if to and not pull else 0
        self.ledger.news[self.ledger.told] = News(markup.cut(text, 2000), pings, pull, hall)

    def report(self, record: Record, pull: int) -> None:
        """Tells of a record that answers no comment: on its pull request, or else in the hall."""
        tracked = self.ledger.pulls.get(pull)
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

    def answer(self, order: Order, passages: list[Passage]) -> None:
        quoted = Passage(f"> {markup.plain(order.author.login)}: {markup.code(order.text)}")
        self.owe(reply_key(order.comment), order.issue, [quoted, *passages])

    def owe(self, key: str, issue: int, passages: list[Passage]) -> None:
        if issue and passages:
            owed = self.ledger.outbox.setdefault(key, Notice(issue))
            # After a long silence it is the latest news that matters.
            owed.passages = [*owed.passages, *passages][-_PASSAGES:]


def _without_headlines(record: Record) -> Record:
    """The kernel announces each opening and ending, and so does the top of the comment."""
    effects = [
        effect
        for cause, effect in zip((None, *record.effects), record.effects, strict=False)
        if not (isinstance(effect, Said) and _is_headline(cause))
    ]
    return replace(record, effects=tuple(effects))


def _is_headline(effect: Effect | None) -> bool:
    is_new = isinstance(effect, Opened) and not effect.proposal.revision
    return is_new or isinstance(effect, Closed)


def passages_of(record: Record, replies: bool = True) -> list[Passage]:
    found = []
    if record.refusal and replies:
        found.append(Passage(f"**Refused.**{markup.refusal(record.refusal)}"))
    for said in record.effects:
        if isinstance(said, Said) and (replies or said.tone != "reply"):
            title = f"**{markup.plain(said.title)}**" if said.title.strip() else ""
            parts = [title, markup.words(said.text), *map(markup.panel, said.panels)]
            found.append(Passage(markup.fitted(parts, 30_000, "The rest is too long."), said.to))
    if record.dice:
        seed = record.dice.seed
        source = f"round {seed.round} of the beacon" if seed.round else f"{seed.source} dice"
        found.append(Passage(f"Rolled {rolls(record.dice)}, with {source}."))
    if record.faults:
        faults = markup.problems(fault.problem for fault in record.faults)
        found.append(Passage(f"Rule code failed, and what it did was undone:\n\n{faults}"))
    return found
