"""Everything that can happen to a game."""

from msgspec import Struct

from gitnomic.model.config import DiceSource
from gitnomic.model.proposal import Draft, Pull
from gitnomic.model.rule import Rule
from gitnomic.model.values import Json


class _Move(Struct, frozen=True, omit_defaults=True, tag_field="kind", tag=str.lower):
    pass


class Command(_Move, frozen=True):
    """One line as a player typed it. `about` is the proposal on whose pull request it stood."""

    text: str
    attachment: str = ""
    about: int | None = None
    # Set where a newcomer must wait for the referee once the game has begun.
    gated: bool = False


class Start(_Move, frozen=True):
    """`/start`, with the ruleset as the host left it and the versions that run it."""

    text: str
    rules: tuple[Rule, ...]
    engine: str


class Propose(_Move, frozen=True):
    draft: Draft
    revises: int | None = None
    pull: Pull | None = None


class Adopt(_Move, frozen=True):
    """A proposal adopted with no vote, which only a rehearsal allows."""

    draft: Draft


class Refused(_Move, frozen=True):
    """Something that a front end turned down, logged so that it is never tried again."""

    text: str
    reason: str


class Wait(_Move, frozen=True):
    """Time passing in a rehearsal."""


class Fire(_Move, frozen=True):
    timer: str


class Deadline(_Move, frozen=True):
    number: int


class Decide(_Move, frozen=True):
    number: int


class Edit(_Move, frozen=True):
    """Files edited by hand, which the referee takes on openly. None leaves that part alone."""

    reason: str
    rules: tuple[Rule, ...] | None = None
    players: dict[str, dict[str, Json]] | None = None
    state: dict[str, Json] | None = None


class Checkpoint(_Move, frozen=True):
    """From here on, `engine` writes the log."""

    engine: str


Move = (
    Command
    | Start
    | Propose
    | Adopt
    | Refused
    | Wait
    | Fire
    | Deadline
    | Decide
    | Edit
    | Checkpoint
)

# The moves that nobody makes.
Due = Fire | Deadline | Decide
# In `Input.killed`, says that the rule behind a timer or deadline has had its time for the day.
OVERTIME = "overtime"


class Input(Struct, frozen=True, omit_defaults=True):
    time: int
    move: Move
    actor: str = ""
    # The forge's id for the actor, and for the comment, review or pull request.
    account: str = ""
    origin: str = ""
    # Set when the host's settings name another referee than the game has.
    referee: str = ""
    # Hooks that the sandbox had to kill. A kill depends on the machine, so a replay is told.
    killed: tuple[str, ...] = ()
    # The key of the actor's identity, where that is not on a forge.
    identity: str = ""
    # Set when the host's settings name a later format than the game has.
    format: int = 0
    # Set when the host's settings name other dice than the game has.
    dice: DiceSource | None = None

    def is_from(self, origin: str) -> bool:
        """Whether it is one of the commands of the message with that origin."""
        message, _, place = self.origin.rpartition(":")
        return self.origin == origin or (message == origin and place.isdecimal())


def origin_of(message: str, place: int) -> str:
    """The origin of a message's command, where the first has place 0."""
    return f"{message}:{place}" if message and place else message
