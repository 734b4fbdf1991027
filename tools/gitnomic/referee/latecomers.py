"""Votes from the forge or chat that are read after later moves from elsewhere were logged."""

from functools import cached_property

from gitnomic.engine.parser import read_spoken
from gitnomic.model.effects import Opened, Unvoted, Voted
from gitnomic.model.identity import CHATS, FORGE, Identity, provider_of
from gitnomic.model.inputs import Command, Due, Input, Move
from gitnomic.model.record import Record, Refusal
from gitnomic.play.messages import refused
from gitnomic.play.table import Table
from gitnomic.store import log

_VOTED_SINCE = "A later vote from elsewhere stands, so this one was not counted."
_REVISED_SINCE = "The proposal has changed since, so this vote was not counted. Vote again."


class LateTable(Table):
    """The log's clock never goes back, so the engine would take such a vote for the newest.

    One from the forge is answered and not logged, as is a vote that comes too late for its
    proposal. Chat is answered from the log.
    """

    def enter(self, sender: Identity, move: Move, time: int, origin: str = "") -> Record:
        is_late = sender.provider in (FORGE, *CHATS) and time < self.game.time
        if is_late and isinstance(move, Command):
            name = self.identify(sender).name
            reason = self._overtaken(name, sender.provider, move, time)
            if reason and sender.provider in CHATS:
                move = refused(move.text, reason)
            elif reason:
                given = Input(time, move, name, sender.id, origin)
                return Record(self.game.seq + 1, given, refusal=Refusal(reason))
        return super().enter(sender, move, time, origin)

    def _overtaken(self, name: str, provider: str, command: Command, time: int) -> str:
        """Why a vote that was made at that time no longer counts, if it does not."""
        spoken = read_spoken(self.game, command.text)
        if spoken is None:
            return ""
        numbers = (
            [command.about or 0] if spoken.names_none else spoken.among([*self.game.proposals])
        )
        for proposal in filter(None, map(self.game.proposals.get, numbers)):
            later = self._from_elsewhere(provider, time)
            # On a pull request, `plan.evidence` has already weighed this.
            is_weighed = provider == FORGE and proposal.pull
            is_revised = any(
                isinstance(effect, Opened) and effect.proposal.number == proposal.number
                for record in later
                if record.input.time == proposal.revised
                for effect in record.effects
            )
            if spoken.supports and is_revised and not is_weighed:
                return _REVISED_SINCE
            votes = (
                e for record in later for e in record.effects if isinstance(e, Voted | Unvoted)
            )
            if any((vote.number, vote.player) == (proposal.number, name) for vote in votes):
                return _VOTED_SINCE
        return ""

    def _from_elsewhere(self, provider: str, time: int) -> list[Record]:
        """The moves after that time that were not made through that provider."""
        tail = self._tail
        while self.store and (not tail or (tail[0].seq > 1 and tail[0].input.time > time)):
            tail[:] = log.since(self.store.root, self.store.game.seq - max(100, 4 * len(tail)))
            if not tail:
                break
        moves = (r for r in tail if r.input.time > time and not isinstance(r.input.move, Due))
        return [
            r
            for r in moves
            if provider != (FORGE if r.input.account else provider_of(r.input.identity))
        ]

    @cached_property
    def _tail(self) -> list[Record]:
        """As much of the log's end as has been needed."""
        return []
