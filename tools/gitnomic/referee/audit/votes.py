"""Reviews against the log, and why a vote may rightly be missing from it."""

from collections import defaultdict

from gitnomic.engine.parser import read_spoken, read_vote
from gitnomic.forges.snapshot import Account, PullRequest, Review
from gitnomic.model.effects import Unvoted, Voted
from gitnomic.model.game import Game
from gitnomic.model.inputs import Command, Propose
from gitnomic.referee.audit.findings import Findings, Logged
from gitnomic.referee.events import review_origin

_OLDER = "the vote is older than the revision that it counts for"


class Votes:
    def __init__(self, findings: Findings, can_be_deleted: bool) -> None:
        self._findings, self._can_be_deleted = findings, can_be_deleted
        pulls = findings.snapshot.pulls.values()
        self._reviews = {review_origin(r.id): (pull, r) for pull in pulls for r in pull.reviews}
        self._unread = sorted(self._reviews, key=lambda origin: -self._reviews[origin][1].time)
        self._players: set[str] = set()
        self._logged: set[str] = set()
        # When each account last made a vote that was logged, on each pull request.
        self._last: dict[tuple[int, str], int] = defaultdict(int)

    def advance(self, game: Game, until: float) -> None:
        """Notes which of the reviews before that time were by players."""
        while self._unread and (review := self._reviews[self._unread[-1]][1]).time < until:
            origin, author = self._unread.pop(), review.author
            seat = author and not author.bot and self._findings.actor(game, author)
            # Within one second, a review may have come before its author's /join.
            if seat and seat.playing and game.roster[seat.name].joined < review.time:
                self._players.add(origin)

    def see_sighting(self, at: Logged) -> None:
        """A review that waited for this proposal is not counted if its author has left since."""
        move, findings = at.record.input.move, self._findings
        pull = (
            findings.snapshot.pulls.get(move.pull.number)
            if isinstance(move, Propose) and move.pull
            else None
        )
        for review in pull.reviews if pull else ():
            if review.author and not findings.actor(at.game, review.author).playing:
                self._players.discard(review_origin(review.id))

    def note(self, pull: int, account: str, time: int) -> None:
        self._last[pull, account] = max(self._last[pull, account], time)

    def note_unseen(self, at: Logged) -> None:
        """Takes the log's word for a vote that the forge no longer shows as it was."""
        pulls = self._findings.pull_numbers
        for effect in at.record.effects:
            if isinstance(effect, Voted | Unvoted) and (pull := pulls.get(effect.number)):
                self.note(pull, at.record.input.account, at.record.input.time)

    def is_overtaken(self, pull: int, author: Account, time: int) -> bool:
        """A vote that waits gives way to the same voter's next."""
        return (
            self._findings.may_have_waited(pull, time) and self._last[pull, str(author.id)] >= time
        )

    def see(self, at: Logged) -> None:
        findings, given = self._findings, at.record.input
        self._logged.add(given.origin)
        if given.origin not in self._reviews:
            self.note_unseen(at)
            is_whole = findings.lives.keys() <= findings.snapshot.pulls.keys()
            if self._can_be_deleted or not is_whole:
                return findings.doubt(at, "its review has been deleted, or was never made")
            return findings.wrong(at, "nobody made this review")
        pull, review = self._reviews[given.origin]
        life = findings.lives.get(pull.number)
        if not (findings.is_by(at, review.author) and review.author):
            return None
        self.note(pull.number, given.account, review.time)
        cast = read_vote(at.game, given.move.text) if isinstance(given.move, Command) else None
        if not life or cast != (life.number, review.choice):
            return findings.wrong(at, f"its review is a vote {review.choice} #{pull.number}")
        return self.confirm(at, pull, review.time, review)

    def confirm(self, at: Logged, pull: PullRequest, made: int, review: Review | None) -> None:
        """A vote that is older than its revision counts only if nothing changed under it."""
        findings, move = self._findings, at.record.input.move
        proposal = at.game.proposals.get(findings.lives[pull.number].number)
        cast = read_spoken(at.game, move.text) if isinstance(move, Command) else None
        is_early = proposal and made < proposal.revised and cast and cast.supports
        if (
            is_early
            and proposal
            and not proposal.pull
            and proposal.revision
            and not at.record.refusal
        ):
            return findings.doubt(at, _OLDER)
        if is_early and proposal and proposal.pull:
            if any(made < push.time <= proposal.revised for push in pull.force_pushes):
                return findings.wrong(at, f"#{pull.number} was force-pushed after this vote")
            if review.commit != proposal.pull.head if review else proposal.revision:
                return findings.doubt(at, _OLDER)
        return findings.confirm(at, made, pull.number)

    def finish(self) -> None:
        for origin, (pull, review) in self._reviews.items():
            if origin in self._players and origin not in self._logged:
                self._account_for(pull, review)

    def _account_for(self, pull: PullRequest, review: Review) -> None:
        findings, life = self._findings, self._findings.lives.get(pull.number)
        if not (life and review.author) or self.is_overtaken(
            pull.number, review.author, review.time
        ):
            return
        counted = next((time for time in life.sightings if time >= review.time), review.time)
        if life.closed is not None and life.closed <= counted:
            return
        what = (
            f"{review.author.login}'s review {review.id} of #{pull.number}, a vote {review.choice},"
        )
        tracked = findings.memory.pulls.get(pull.number)
        is_early = review.time < life.sightings[0]
        is_unsure = findings.has_moved(pull.number) or review.commit != pull.head
        if review.choice == "for" and (is_unsure or (is_early and life.merges)):
            findings.verdict.unchecked.append(f"{what} is not logged, and may be on other changes")
        else:
            findings.missing(what, review.time, bool(tracked and review.id in tracked.reviews))
