"""The lines of players' ledgers, and the course that each of their numbers takes in a round."""

from dataclasses import dataclass, field

from gitnomic.views.causes import Cause
from gitnomic.views.rounds import Round


@dataclass(frozen=True, slots=True)
class Step:
    """A rule adjusted an amount that `was` one thing to `now` another."""

    cause: Cause
    was: int
    now: int


@dataclass(frozen=True, slots=True)
class LedgerRow:
    """A line of a player's ledger. `occasion` is a proposal's number, or else a few words."""

    seq: int
    time: int
    quantity: str
    change: int
    total: int
    cause: Cause
    occasion: int | str
    round: int = 1
    steps: tuple[Step, ...] = ()
    # Its place among the events, and what then became of the proposal that is its occasion.
    event: int = 0
    outcome: str = ""


@dataclass(slots=True)
class Course:
    """The changes to one player's number in one round. `low` and `high` take in zero."""

    rows: list[LedgerRow] = field(default_factory=list)
    low: int = 0
    high: int = 0
    latest: int = 0

    def add(self, row: LedgerRow) -> None:
        self.rows.append(row)
        self.low, self.high = min(self.low, row.total), max(self.high, row.total)
        self.latest = max(self.latest, row.time)


def begun_with(total: int, quantity: str, during: Round) -> Course:
    """In a later round, the first row is what the player began it with, if that was anything."""
    course, cause = Course(), Cause(round=during.number)
    if total:
        row = LedgerRow(during.seq, during.began, quantity, 0, total, cause, "", during.number)
        course.add(row)
    return course
