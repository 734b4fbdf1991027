"""A game at one moment. Folding the log's effects gives exactly this."""

from typing import Literal

from msgspec import Struct

from gitnomic.model.config import DiceSource
from gitnomic.model.identity import FORGE, key_of, provider_of
from gitnomic.model.poll import Poll
from gitnomic.model.proposal import Proposal, Status
from gitnomic.model.rule import Rule
from gitnomic.model.values import Json, folded

Phase = Literal["lobby", "playing", "ended"]


class Seat(Struct, frozen=True, omit_defaults=True):
    """A place on the roster. `account` is the forge's id, which outlasts a change of name."""

    name: str
    status: Literal["playing", "waiting", "left", "removed"]
    joined: int
    account: str = ""
    idle: bool = False
    proposed: int = 0
    adopted: int = 0
    first_proposal: int | None = None
    # Every quantity that this player has ever had any of.
    held: tuple[str, ...] = ()
    # Whom the player has named on each provider: to be pinged, and to be let into this seat.
    links: dict[str, str] = {}
    # The identity that it was taken with, unless that was a forge's account of the same name.
    home: str = ""
    # The identities that were added later.
    linked: tuple[str, ...] = ()
    # The identities that have asked for this seat, each with what `links` must say to agree.
    askers: dict[str, str] = {}

    @property
    def identities(self) -> list[str]:
        return [key for key in (key_of(FORGE, self.account), self.home, *self.linked) if key]

    @property
    def accounts(self) -> list[str]:
        """The id of each of its accounts on the forge."""
        return [key.partition(":")[2] for key in self.identities if provider_of(key) == FORGE]

    def goes_to(self, account: str) -> bool:
        """Whether the forge's account that has this seat's name may sit in it.

        A name claims only a seat that was made on the command line and has no account yet.
        """
        return account in self.accounts or not (self.accounts or self.home)

    @property
    def active(self) -> bool:
        return self.status == "playing" and not self.idle


class Timer(Struct, frozen=True, omit_defaults=True):
    id: str
    rule: str
    event: str
    due: int
    args: tuple[Json, ...] = ()
    every: int = 0
    # Set for one that is fired again after a fault, which only its rule hears.
    again: bool = False


class Failure(Struct, frozen=True):
    """The first fault of one hook. Its place is within the code, since prose may move that."""

    hook: str
    error: str
    time: int
    block: int
    offset: int

    def line_in(self, rule: Rule) -> int:
        return rule.code[self.block].line + self.offset


class Task(Struct, frozen=True):
    """Prose that an adopted proposal left for the referee to carry out."""

    proposal: int
    text: str


class Adjustment(Struct, frozen=True):
    path: str
    operator: Literal["=", "+=", "-="]
    value: Json


class Spent(Struct, frozen=True):
    """What a rule's timers and deadlines have used on one day, counted from 1970."""

    day: int
    firings: int = 0
    steps: int = 0


class Game(Struct, frozen=True):
    seq: int = 0
    time: int = 0
    phase: Phase = "lobby"
    referee: str = ""
    started: int = 0
    winners: tuple[str, ...] = ()
    # The number of the last proposal made, and of the last adopted; 0 for none.
    last_number: int = 0
    edition: int = 0
    state: dict[str, Json] = {}
    timers: dict[str, Timer] = {}
    tasks: tuple[Task, ...] = ()
    # Adjustments made in the lobby, which wait for the start.
    opening: tuple[Adjustment, ...] = ()
    # Bytes of state, and timers fired at `time`; each has a limit.
    size: int = 0
    burst: int = 0
    roster: dict[str, Seat] = {}
    players: dict[str, dict[str, Json]] = {}
    rules: dict[str, Rule] = {}
    proposals: dict[int, Proposal] = {}
    # From here on, the fields are those that format 1 lacks.
    format: int = 1
    dice: DiceSource | None = None
    spent: dict[str, Spent] = {}
    round: int = 1
    round_title: str = ""
    last_poll: int = 0
    # The open ones.
    polls: dict[int, Poll] = {}
    # How the latest proposals ended, oldest first.
    outcomes: dict[int, Status] = {}
    # The keys of the rules that have written to each `state.NAME` and `players.NAME`.
    keepers: dict[str, tuple[str, ...]] = {}
    # Each function, as `KEY:NAME`, that a rule had before the kernel had a hook of that name.
    own_hooks: tuple[str, ...] = ()
    # By a rule's key, until its code is amended or the referee clears them.
    failures: dict[str, tuple[Failure, ...]] = {}
    # The one-off timers whose hook faulted, until the referee fires them again or drops them.
    missed: dict[str, Timer] = {}

    @property
    def tree(self) -> dict[str, Json]:
        """What a path of state points into."""
        return {"players": self.players, "state": self.state}

    def seat(self, name: str) -> Seat | None:
        """The seat of that name, whatever its letter case and with or without an @."""
        if name in self.roster:
            return self.roster[name]
        wanted = folded(name.removeprefix("@"))
        # The referee often has no seat, so most searches are in vain, and one pass can tell.
        if wanted not in folded(" ".join(self.roster)):
            return None
        return next((seat for seat in self.roster.values() if folded(seat.name) == wanted), None)

    def seat_of_account(self, account: str) -> Seat | None:
        return self.seat_of(key_of(FORGE, account))

    def seat_of(self, key: str) -> Seat | None:
        """The seat that has the identity of that key."""
        seats = self.roster.values() if key else ()
        return next((seat for seat in seats if key in seat.identities), None)

    def missed_by(self, key: str) -> list[Timer]:
        return [timer for timer in self.missed.values() if timer.rule == key]

    def playing(self, idle: bool = False) -> list[str]:
        """The players in joining order; the idle ones too if asked."""
        return [
            name
            for name, seat in self.roster.items()
            if seat.status == "playing" and (idle or not seat.idle)
        ]
