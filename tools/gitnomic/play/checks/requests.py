"""Whether the sealed commands of a live server or of chat were played, as they were and in order.

No forge has a copy of these, so the sealed batch is their only witness.
"""

from collections import deque
from collections.abc import Sequence

from msgspec import Struct

from gitnomic.engine.parser import only_reads
from gitnomic.formats import credentials, proposing
from gitnomic.formats.commands import verb_of
from gitnomic.formats.text import clean, one_line
from gitnomic.model import limits
from gitnomic.model.identity import CHATS, FORGE, key_of
from gitnomic.model.inputs import Command, Input, Propose, Refused, Start
from gitnomic.model.values import composed, folded


class _Sender(Struct, frozen=True):
    name: str = ""
    provider: str = ""
    id: str = ""


class SealedEvent(Struct, frozen=True):
    """As much of an event as is needed here. Only those of one kind are not the forge's."""

    kind: str = ""
    time: int = 0
    origin: str = ""
    sender: _Sender = _Sender()
    text: str = ""
    attachment: str = ""
    overheard: bool = False
    withheld: str | dict[int, str] = ""


class Requests:
    """Those of one batch, which are ticked off as the log shows them."""

    def __init__(self, events: Sequence[SealedEvent] = ()) -> None:
        self._waiting = deque(event for event in events if event.kind == "request")
        self.are_all = 0 < len(self._waiting) == len(events)

    @property
    def owed(self) -> str:
        """The origin of the next one that must leave a record."""
        return next((event.origin for event in self._waiting if _is_logged(event)), "")

    def tick_off(self, given: Input) -> bool:
        """Whether that input is the next of them."""
        for place, event in enumerate(self._waiting):
            if event.origin == given.origin and _is_by(event, given) and _says(event, given):
                for _ in range(place + 1):
                    self._waiting.popleft()
                return True
            if _is_logged(event):
                break
        return False


def _is_logged(event: SealedEvent) -> bool:
    return bool(event.origin) and not (event.overheard or only_reads(_as_read(event).text))


def _as_read(event: SealedEvent) -> Command:
    most = limits.COMMAND_LENGTH + 1
    return Command(composed(clean(event.text))[:most], clean(event.attachment)[:most])


def _is_by(event: SealedEvent, given: Input) -> bool:
    sender = event.sender
    if sender.id:
        return key_of(sender.provider, sender.id) == (
            given.identity or key_of(FORGE, given.account)
        )
    name = composed(one_line(clean(sender.name))).strip().lstrip("@")
    return not (given.identity or given.account) and folded(name) == folded(given.actor.lstrip("@"))


def _says(event: SealedEvent, given: Input) -> bool:
    move, typed = given.move, _as_read(event)
    is_proposal = proposing.VERB in (verb_of(event.text), verb_of(typed.text))
    if isinstance(move, Refused):
        # The table turns down only these by itself, and a forge's account with the referee's name.
        has_cause = event.withheld or given.account or credentials.holds_secret(typed)
        # A vote that is read late may have been overtaken.
        is_late = event.sender.provider in CHATS and event.time < given.time
        has_cause = has_cause or (is_late and verb_of(typed.text) in ("vote", "unvote"))
        return bool(has_cause) or is_proposal or verb_of(typed.text) == "start"
    if event.withheld:
        return False
    if isinstance(move, Command):
        return (move.text, move.attachment) == (typed.text, typed.attachment)
    if isinstance(move, Start):
        return move.text == typed.text
    return isinstance(move, Propose) and is_proposal
