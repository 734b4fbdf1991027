"""What a bot needs of a chat service. A position is a message's id, as a number that only grows."""

from collections.abc import Callable, Collection, Sequence
from typing import Literal, Protocol

from msgspec import Struct

from gitnomic.chat.letters import Letter, Part
from gitnomic.model.problem import Unavailable

# Each is a slash command and what it says of itself. The services keep most other names.
COMMANDS = {
    "nomic": "Make a move in the game. With nothing after it, see what you can do.",
    "roll": "Roll dice, as in 1d4.",
}
ELSEWHERE = "The game is played in its own channel: {}"
FORM_TITLE, FORM_LABEL = "Make a proposal", "A proposal, or the whole ruleset"
FORM_HINT = "Up to {:,} characters. For more, attach a file to a message that says !propose."


class Later(Unavailable):
    """A rate limit, which ends after so many `seconds`."""

    def __init__(self, service: str, seconds: float) -> None:
        super().__init__(f"{service} asks the bot to slow down")
        self.seconds = seconds


class Attached(Struct, frozen=True):
    name: str
    size: int
    url: str


class Heard(Struct, frozen=True, omit_defaults=True):
    """Something that `user` did, at `time` by the service's clock. A bot's message has no user.

    What is `said` has a `position`, and stays in the channel's history. The rest are taps: they
    have a `key`, and only the bot sees them. The `text` of a `press` is the button's value, and
    that of a `form` is the command that opened it.
    """

    kind: Literal["said", "slash", "press", "form"]
    user: str
    time: float
    text: str
    position: int = 0
    key: str = ""
    # The message that it answers, or whose button it is.
    under: int = 0
    is_edited: bool = False
    files: tuple[Attached, ...] = ()
    # What was written in a form.
    body: str = ""


class To(Struct, frozen=True):
    """The channel, or `user` alone. `key` is the tap that is being answered, if one is.

    A file may go `under` a message.
    """

    user: str = ""
    key: str = ""
    under: int = 0
    # Set if they may not be looking, so that the message must last.
    is_late: bool = False


class Ear(Protocol):
    """Is called from the service's own thread, and never keeps it waiting."""

    def hear(self, heard: Heard) -> None: ...

    def form_for(self, heard: Heard) -> str:
        """The command whose form a tap asks for, if it asks for one."""

    def connected(self) -> None:
        """Whatever was said while there was no connection is in the history."""

    def dropped(self) -> None:
        """The events that a service sends again may come before it says that it is back."""

    def failed(self, failure: Unavailable) -> None: ...


class Service(Protocol):
    """One channel. Any thread may call it, and is kept until the service has answered.

    A failure is `Unavailable`: `Later` for a rate limit, and `Rejected` if no retry can help.
    """

    name: str
    # The `size` that one message may have, and how many characters a form takes.
    room: int
    form_room: int

    @property
    def me(self) -> str: ...

    def size(self, parts: Sequence[Part]) -> int: ...

    def is_id(self, user: str) -> bool: ...

    def position_at(self, time: float) -> int: ...

    def examine(self, is_live: bool) -> str:
        """The channel's name, if the bot has all that it needs there."""

    def listen(self, ear: Ear) -> None:
        """Returns at once, and keeps a connection until it is closed."""

    def history(self, after: int, threads: Collection[int] | None = None) -> list[Heard]:
        """Oldest first. With `threads`, also the replies to those and to recent messages."""

    def plain(self, text: str, mention: Callable[[str], str]) -> str:
        """The text as it was typed, with each mention as that function spells its id."""

    def name_of(self, user: str) -> str: ...

    def download(self, file: Attached) -> bytes: ...

    def send(self, to: To, letter: Letter) -> int: ...

    def edit(self, position: int, letter: Letter) -> None: ...

    def attach(self, to: To, name: str, text: str) -> str:
        """Gives the file's address."""

    def set_topic(self, link: str) -> None: ...

    def close(self) -> None: ...
