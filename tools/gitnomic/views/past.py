"""What a chronicle holds, and what can be asked of it."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import MutableMapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from gitnomic.model.game import Game
from gitnomic.model.proposal import Proposal
from gitnomic.model.rule import Rule
from gitnomic.model.values import quantities
from gitnomic.views.causes import Cause
from gitnomic.views.citations import Names
from gitnomic.views.episodes import (
    Event,
    Judgement,
    PollStory,
    Revision,
    Story,
    Version,
)
from gitnomic.views.ledgers import Course, LedgerRow, begun_with
from gitnomic.views.rounds import Round
from gitnomic.views.stowage import Growing

_NEAR_THE_END = 3


@dataclass
class Chronicle:
    game: Game = field(default_factory=Game)
    names: Names = field(default_factory=Names)
    histories: dict[str, Growing[Revision]] = field(default_factory=lambda: defaultdict(list))
    stories: MutableMapping[int, Story] = field(default_factory=dict)
    ledgers: dict[str, list[LedgerRow]] = field(default_factory=lambda: defaultdict(list))
    events: Growing[Event] = field(default_factory=list)
    judgements: Growing[Judgement] = field(default_factory=list)
    versions: Growing[Version] = field(default_factory=list)
    # How much of each quantity has changed hands at decisions, which hints at what is the score.
    stakes: Counter[str] = field(default_factory=Counter)
    ending: str = ""
    polls: MutableMapping[int, PollStory] = field(default_factory=dict)
    # The last is the present one.
    rounds: list[Round] = field(default_factory=lambda: [Round()])
    # By edition, when a version's rules were first reworded, enacted or repealed without a vote.
    overtaken: dict[int, int] = field(default_factory=dict)
    # The rules that could adjust a gain while the game's format had no way to say that they had.
    unnoted: dict[str, Cause] = field(default_factory=dict)
    # From here on, the fields only save a page from walking the whole past.
    # The proposals' numbers in order: all, the decided, those of each ending and of each author.
    numbers: list[int] = field(default_factory=list)
    decided: list[int] = field(default_factory=list)
    by_status: dict[str, list[int]] = field(default_factory=dict)
    by_author: dict[str, list[int]] = field(default_factory=dict)
    closed_polls: list[int] = field(default_factory=list)
    # The record at which each version began.
    version_seqs: list[int] = field(default_factory=list)
    version_names: list[str] = field(default_factory=list)
    # By a rule's key, each id that it has had and the judgements that cite it.
    refs: dict[str, dict[str, None]] = field(default_factory=dict)
    judged: dict[str, list[int]] = field(default_factory=dict)
    # By player, each quantity that is anywhere in their ledger.
    booked: dict[str, set[str]] = field(default_factory=dict)
    # By round, player and quantity.
    courses: dict[tuple[int, str, str], Course] = field(default_factory=dict)

    def proposal(self, number: int) -> Proposal:
        return self.stories[number].proposal

    def news(self, most: int) -> list[Event]:
        """The latest events that were announced, newest first."""
        return list(islice((event for event in reversed(self.events) if not event.is_quiet), most))

    def version_with(self, key: str, seq: int) -> int:
        """The place of the first version that had the rule as it was written at record `seq`."""
        history = self.histories[key]
        place = _last_by(history, seq)
        while not history[place].is_rewrite:
            place -= 1
        return bisect_left(self.version_seqs, history[place].seq)

    def version_of(self, revision: Revision) -> str:
        """The name of the first version with the text that it left, if any version has that."""
        history = self.histories[revision.rule.key]
        left = history[_last_by(history, revision.seq)].after
        if not (left and revision.after and left.source == revision.after.source):
            return ""
        return self.version_names[self.version_with(left.key, revision.seq)]

    def repeals(self) -> list[Revision]:
        """The last revision of each rule that is no longer in force."""
        return [history[-1] for history in self.histories.values() if history[-1].after is None]

    def former_refs(self, rule: Rule) -> list[str]:
        return [ref for ref in self.refs.get(rule.key, ()) if ref != rule.ref]

    def judgement(self, number: int) -> Judgement:
        return self.judgements[number - 1]

    def course(self, player: str, quantity: str, during: Round) -> Course:
        if known := self.courses.get((during.number, player, quantity)):
            return known
        if during.number == 1:
            return Course()
        held = self.rounds[during.number - 2].game.players.get(player, {})
        return begun_with(quantities(held).get(quantity, 0), quantity, during)


def _last_by(history: Sequence[Revision], seq: int) -> int:
    """The place of the last revision up to that record.

    Most pages ask about the newest few, and a server keeps the older ones on disk.
    """
    for place in range(len(history))[: -_NEAR_THE_END - 1 : -1]:
        if history[place].seq <= seq:
            return place
    return bisect_right(history, seq, key=lambda revision: revision.seq) - 1
