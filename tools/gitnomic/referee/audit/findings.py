"""What the parts of an audit share: the forge's account, the log's, and the verdict."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from gitnomic.engine.actions import Actor
from gitnomic.forges.snapshot import Account, Snapshot
from gitnomic.model import clock
from gitnomic.model.game import Game
from gitnomic.model.problem import Problem
from gitnomic.model.proposal import Proposal
from gitnomic.model.record import Record
from gitnomic.play.checks.verdict import Verdict
from gitnomic.play.seating import recognise
from gitnomic.referee.events import identity_of
from gitnomic.referee.memory import Memory

# A forge may show a comment a little late, and the log's clock cannot go back for it.
LAG = clock.MINUTE


class Logged(NamedTuple):
    """A record, with the game before it and its place in the log."""

    record: Record
    game: Game
    file: str
    line: int
    # Whether an earlier release wrote it.
    by_earlier: bool = False


@dataclass
class Life:
    """A proposal that has a pull request: its first head, and when it was seen and closed."""

    number: int
    head: str
    sightings: list[int] = field(default_factory=list)
    closed: int | None = None
    # Whether its branch has a merge commit, after which no earlier vote can be trusted.
    merges: bool = False
    # The proposal as it opened, if the pull request is only its mirror.
    mirrored: Proposal | None = None


@dataclass
class Findings:
    verdict: Verdict
    snapshot: Snapshot
    memory: Memory
    # By the number of the pull request.
    lives: dict[int, Life]
    # Up to when a run has surely read the forge.
    horizon: int
    # The referee now.
    referee: str
    # Each span from a move on the forge to a later one from another front end. That one may have
    # overtaken what was said on the forge meanwhile.
    gaps: list[tuple[int, int]] = field(default_factory=list)

    @cached_property
    def pull_numbers(self) -> dict[int, int]:
        """The pull request of each proposal that has one."""
        return {life.number: pull for pull, life in self.lives.items()}

    def was_overtaken(self, time: int) -> bool:
        return any(start - LAG <= time <= end for start, end in self.gaps)

    def actor(self, game: Game, account: Account) -> Actor:
        return recognise(game, identity_of(account), game.referee, self.memory.pin)[0]

    def has_moved(self, pull: int) -> bool:
        found, life = self.snapshot.pulls.get(pull), self.lives.get(pull)
        return not (found and life) or bool(found.force_pushes) or found.head != life.head

    def may_have_waited(self, pull: int, time: int) -> bool:
        """Whether a vote then may have been held until its pull request was looked at."""
        return self.has_moved(pull) or time <= self.lives[pull].sightings[-1]

    def wrong(self, at: Logged, why: str) -> None:
        hint = f"It gives its origin as {at.record.input.origin or 'nothing'}."
        self.verdict.problems.append(
            Problem(f"record {at.record.seq}: {why}", at.file, at.line, hint)
        )

    def differs(self, at: Logged, why: str) -> None:
        """It is not wrong if an earlier release wrote it, which may have read a text otherwise."""
        if at.by_earlier:
            message = f"record {at.record.seq} differs, written by an earlier release: {why}"
            self.verdict.differences.append(Problem(message, at.file, at.line))
        else:
            self.wrong(at, why)

    def doubt(self, at: Logged, why: str) -> None:
        self.verdict.unchecked.append(f"record {at.record.seq}: {why}")

    def missing(self, what: str, time: int, is_read: bool = False) -> None:
        """Something that a player did is not in the log."""
        if self.was_overtaken(time):
            self.verdict.unchecked.append(
                f"{what} is not logged, and a move from elsewhere came first"
            )
        elif is_read or time < self.horizon:
            self.verdict.problems.append(Problem(f"{what} was never logged"))
        else:
            self.verdict.unchecked.append(f"{what} waits for the referee's next run")

    def is_by(self, at: Logged, author: Account | None) -> bool:
        given = at.record.input
        if author is None:
            self.doubt(at, "the account that made it has been deleted")
        elif str(author.id) != given.account or author.bot:
            self.wrong(at, f"it is logged as {given.actor}'s, and {author.login} made it")
        elif not _goes_by(at, author):
            self.doubt(
                at, f"it is logged as {given.actor}'s, and that account is now {author.login}"
            )
        else:
            return True
        return False

    def confirm(self, at: Logged, made: int, voted_on: int = 0) -> None:
        """All else agrees, so only its time is left. `voted_on` is a vote's pull request."""
        time, life = at.record.input.time, self.lives.get(voted_on)
        when = f"it was made at {clock.iso(made)}, and is logged at {clock.iso(time)}"
        was_behind = time == at.game.time and (time - made <= LAG or self.was_overtaken(made))
        if time == made or (time > made and life and time in life.sightings):
            self.verdict.confirmed = (self.verdict.confirmed or 0) + 1
        elif time > made and (was_behind or (voted_on and self.may_have_waited(voted_on, made))):
            self.doubt(at, when)
        else:
            self.wrong(at, when)


def _goes_by(at: Logged, author: Account) -> bool:
    """A seat goes with its account. Without one, the name could claim a seat or the referee's."""
    given = at.record.input
    seat = at.game.seat_of_account(given.account)
    return given.actor.casefold() == (seat.name if seat else author.login).casefold()
