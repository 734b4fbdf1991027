"""What a front end hands to the table, and how that is split into commands."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from gitnomic.engine.parser import asks_for_a_seat
from gitnomic.formats import credentials, proposing
from gitnomic.formats.commands import CommandLine, comment_lines, verb_of
from gitnomic.formats.text import clean
from gitnomic.model import limits
from gitnomic.model.game import Game
from gitnomic.model.identity import Identity
from gitnomic.model.inputs import Refused, origin_of
from gitnomic.model.problem import Invalid, Problem
from gitnomic.model.values import composed

_BLANK = "(not shown)"
_TOO_LONG = f"a comment may be at most {limits.COMMENT_LENGTH:,} characters"
_TOO_MANY = f"A comment may hold at most {limits.COMMENT_COMMANDS} commands, so none was run."


@dataclass(frozen=True)
class Message:
    """Something that someone said. `text` may be given as lines, if it was split to be stored."""

    sender: Identity
    text: str | tuple[CommandLine, ...]
    # Unique to it, so that it is played once. With one, a refusal is logged too.
    origin: str = ""
    # When it was sent, if it has waited since.
    time: int | None = None
    # The proposal that it stood under.
    about: int | None = None
    # Set where people also talk. Talk then gets no answer, and neither does a stranger.
    overheard: bool = False
    # Why these may not be the words that were sent at that time, if they may not.
    doubt: str = ""
    # Set for someone who came by a link that is open to all.
    uninvited: bool = False

    @cached_property
    def lines(self) -> tuple[CommandLine, ...]:
        if not isinstance(self.text, str):
            return tuple(map(_without_secret, self.text))
        if len(self.text) > limits.COMMENT_LENGTH:
            raise Invalid(Problem(_TOO_LONG, hint="Write a transcript, and `gitnomic play` it."))
        if self.overheard or "\n" in self.text.strip():
            return lines_of(self.text)
        return (_without_secret(CommandLine(clean(self.text).strip(), 1)),)


@dataclass(frozen=True)
class Request:
    """One command of a message. If it is `turned_down`, that is the reason, and it is not run."""

    sender: Identity
    text: str
    attachment: str = ""
    origin: str = ""
    time: int | None = None
    about: int | None = None
    overheard: bool = False
    turned_down: str = ""

    @property
    def proposes(self) -> bool:
        return verb_of(self.text) == proposing.VERB and not self.turned_down


def refused(text: str, reason: str) -> Refused:
    """The move that logs a command as turned down, with only so much of its text."""
    return Refused(text[: limits.REFUSED_LENGTH], reason)


def lines_of(text: str) -> tuple[CommandLine, ...]:
    """The lines that could be commands, in a form that is safe to store."""
    return tuple(map(_without_secret, comment_lines(text)))


def _without_secret(line: CommandLine) -> CommandLine:
    """Any line may be a command under some rule, so each one that holds a secret is refused."""
    if not credentials.holds_secret((line.text, line.attachment)):
        return line
    return CommandLine(blanked(line.text), line.number, withheld=credentials.REFUSAL)


def blanked(text: str) -> str:
    """A stranger's /join gets an answer, so that much is kept."""
    return f"/join {_BLANK}" if verb_of(text) == "join" else _BLANK


def split(
    game: Game, message: Message, is_known: bool, are_meant: Callable[[list[str]], list[bool]]
) -> list[Request]:
    """The message's commands, under the rules of this moment."""
    lines = list(message.lines)
    if message.overheard and not is_known:
        # What follows a stranger's /join is a player's, if the join is accepted.
        asking = [asks_for_a_seat(game, line.text) for line in lines]
        lines = lines[asking.index(True) :] if any(asking) else []
    if len(lines) > (0 if message.overheard else 1):
        meant = zip(lines, are_meant([composed(line.text) for line in lines]), strict=True)
        lines = [line for line, is_meant in meant if is_meant or line.withheld]
    if not message.overheard and not (lines and lines[0].text):
        raise Invalid(Problem("that holds no command", hint="/help lists them."))
    requests = [
        Request(
            message.sender,
            line.text,
            line.attachment,
            origin_of(message.origin, place),
            message.time,
            message.about,
            message.overheard,
            line.withheld,
        )
        for place, line in enumerate(lines)
    ]
    reason = message.doubt or (_TOO_MANY if len(requests) > limits.COMMENT_COMMANDS else "")
    if not (requests and reason):
        return requests
    # Whatever else is wrong with the message, its sender must hear of a secret in it.
    warning = next((line.withheld for line in lines if line.withheld), "")
    return [replace(requests[0], turned_down=f"{reason} {warning}".strip())]
