"""Votes from the forge that are read after later moves from other front ends were logged."""

from functools import cached_property

from gitnomic.engine.parser import read_spoken
from gitnomic.model.effects import Unvoted, Voted
from gitnomic.model.identity import FORGE, Identity
from gitnomic.model.inputs import Command, Due, Input, Move
from gitnomic.model.record import Record, Refusal
from gitnomic.play.table import Table
from gitnomic.store import log

_VOTED_SINCE = "A later vote from elsewhere stands, so this one was not counted."
_REVISED_SINCE = "The proposal has changed since, so this vote was not counted. Vote again."


class LateTable(Table):
    """The log's clock never goes back, so the engine would take such a vote for the newest.

    It is answered and not logged, as is a vote that comes too late for its proposal.
    """

    def enter(self, sender: Identity, move: Move, time: int, origin: str = "") -> Record:
        is_late = sender.provider == FORGE and time < self.game.time
        if is_late and isinstance(move, Command):
            name = self.identify(sender).name
            if reason := self._overtaken(name, move, time):
                given = Input(time, move, name, sender.id, origin)
                return Record(self.game.seq + 1, given, refusal=Refusal(reason))
        return super().enter(sender, move, time, origin)

    def _overtaken(self, name: str, command: Command, time: int) -> str:
        """Why a vote that was made at that time no longer counts, if it does not."""
        spoken = read_spoken(self.game, command.text)
        number = next(iter(spoken.numbers), command.about) if spoken else None
        proposal = self.game.proposals.get(number or 0)
        if spoken is None or proposal is None:
            return ""
        # On a pull request, `plan.evidence` has already weighed this.
        if spoken.supports and not proposal.pull and time < proposal.revised:
            later = self._from_elsewhere(time)
            if any(record.input.time == proposal.revised for record in later):
                return _REVISED_SINCE
        for record in self._from_elsewhere(time):
            votes = (effect for effect in record.effects if isinstance(effect, Voted | Unvoted))
            if any((vote.number, vote.player) == (number, name) for vote in votes):
                return _VOTED_SINCE
        return ""

    def _from_elsewhere(self, time: int) -> list[Record]:
        """The moves after that time that were not made on the forge."""
        tail = self._tail
        while self.store and (not tail or (tail[0].seq > 1 and tail[0].input.time > time)):
            tail[:] = log.since(self.store.root, self.store.game.seq - max(100, 4 * len(tail)))
            if not tail:
                break
        moves = (r for r in tail if not (r.input.account or isinstance(r.input.move, Due)))
        return [record for record in moves if record.input.time > time]

    @cached_property
    def _tail(self) -> list[Record]:
        """As much of the log's end as has been needed."""
        return []
