"""Proposals and withdrawals against their pull requests."""

import re

import msgspec

from gitnomic.forges.snapshot import PullRequest
from gitnomic.model.inputs import Command, Propose
from gitnomic.model.proposal import Pull
from gitnomic.referee.audit.findings import LAG, Findings, Logged
from gitnomic.referee.clone import Clone
from gitnomic.referee.events import closing_origin
from gitnomic.referee.observe.heads import read_head
from gitnomic.referee.observe.reading import Reader
from gitnomic.referee.plan.agenda import withdrawals
from gitnomic.store.history import History

_PULLS_A_FETCH = 500
_COMMIT = re.compile("[0-9a-f]{40,64}")


class Proposals:
    def __init__(self, findings: Findings, clone: Clone, history: History, reader: Reader) -> None:
        self._findings, self._clone, self._history, self._reader = findings, clone, history, reader
        self._logged: set[str] = set()
        # The head and the time of each pull request's latest revision so far.
        self._latest: dict[int, tuple[str, int]] = {}
        # Fetching heads would deepen a shallow clone, which is for its owner to decide.
        self._is_shallow = clone.repo.text("rev-parse", "--is-shallow-repository") == "true"
        pulls = {} if self._is_shallow else findings.snapshot.pulls
        heads = [(number, pull.head) for number, pull in pulls.items()]
        for start in range(0, len(heads), _PULLS_A_FETCH):
            clone.fetch_heads(dict(heads[start : start + _PULLS_A_FETCH]))

    def see(self, at: Logged) -> None:
        findings, given = self._findings, at.record.input
        _, number, what, *count = [*given.origin.split(":"), "", ""]
        pull = findings.snapshot.pulls.get(int(number)) if number.isdecimal() else None
        self._logged.add(given.origin)
        if pull is None:
            findings.doubt(at, "its pull request has been deleted, or was never made")
        elif what == "closed":
            self._withdrawal(at, pull, count[0])
        elif not findings.is_by(at, pull.author):
            pass
        elif isinstance(given.move, Propose) and given.move.pull == Pull(pull.number, what):
            self._proposal(at, pull, what, given.move)
        else:
            findings.wrong(at, f"#{pull.number} did not make this move")

    def _withdrawal(self, at: Logged, pull: PullRequest, count: str) -> None:
        findings, life = self._findings, self._findings.lives.get(pull.number)
        closing = {str(n): closing for n, closing in enumerate(pull.closings, 1)}.get(count)
        if not (closing and life and at.record.input.move == Command(f"/withdraw {life.number}")):
            findings.wrong(at, f"nobody made this move by closing #{pull.number}")
        elif findings.is_by(at, closing.actor):
            findings.confirm(at, closing.time)

    def _proposal(self, at: Logged, pull: PullRequest, head: str, move: Propose) -> None:
        findings, record, life = self._findings, at.record, self._findings.lives.get(pull.number)
        time, latest = record.input.time, self._latest.get(pull.number)
        revises = life.number if life and life.number in at.game.proposals else None
        if not record.refusal:
            self._latest[pull.number] = head, time
        if time < pull.created or move.revises != revises or (latest and revises is None):
            return findings.wrong(at, f"#{pull.number} did not make this move then")
        if self._is_shallow:
            return findings.doubt(at, f"a shallow clone does not show what #{pull.number} held")
        onto, was_head = self._history.before(record.seq), self._was_head(pull, head, time)
        if was_head is False or (
            was_head and latest and self._goes_back(pull, *latest, head, time)
        ):
            return findings.wrong(at, f"#{pull.number} was not then at the commit {head[:12]}")
        if not (was_head and onto):
            return findings.doubt(at, f"git no longer shows what #{pull.number} held then")
        # Where a file has no title it took the pull request's, which may have been edited since.
        content = read_head(self._clone.repo, head, move.draft.title, self._reader, onto=onto)
        if life:
            life.merges |= content.merges
        if msgspec.json.encode(content.draft) == msgspec.json.encode(move.draft):
            return findings.confirm(at, record.input.time)
        return findings.differs(at, f"its changes are not those of #{pull.number} at {head[:12]}")

    def _was_head(self, pull: PullRequest, head: str, time: int) -> bool | None:
        """None if it may have been, on a branch that is lost."""
        is_lost = False
        for tip in (pull.head, *(p.before for p in pull.force_pushes if p.time >= time - LAG)):
            if not (tip and (self._clone.present([tip]) or self._clone.fetch_commit(tip))):
                is_lost = True
            elif _COMMIT.fullmatch(head) and self._clone.repo.holds(tip, head):
                return True
        return None if is_lost else False

    def _goes_back(self, pull: PullRequest, old: str, since: int, new: str, until: int) -> bool:
        """Only a force-push takes a branch back to an earlier commit."""
        is_forced = any(since - LAG <= push.time <= until + LAG for push in pull.force_pushes)
        return new != old and not is_forced and self._clone.repo.holds(old, new)

    def finish(self) -> None:
        for number, life in self._findings.lives.items():
            if not life.mirrored and (pull := self._findings.snapshot.pulls.get(number)):
                for count, closing in withdrawals(pull):
                    is_open = life.sightings[0] < closing.time < (life.closed or float("inf"))
                    if is_open and closing_origin(number, count) not in self._logged:
                        self._findings.missing(
                            f"the closing of #{number} by its author", closing.time
                        )
