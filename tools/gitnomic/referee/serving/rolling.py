"""A server's moves that wait for the beacon. The caller holds the lock throughout."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from gitnomic.formats import credentials
from gitnomic.formats.text import clean
from gitnomic.model import limits
from gitnomic.model.identity import Identity
from gitnomic.model.problem import Invalid
from gitnomic.model.values import composed
from gitnomic.play.messages import Message, Request, blanked
from gitnomic.play.table import Table
from gitnomic.referee.events import Agenda, Event, RequestSent
from gitnomic.referee.memory import Memory, read_memory
from gitnomic.referee.plan.planning import SyncPlan
from gitnomic.referee.scribe import Paused, Scribe, Unfinished, sealed_batch
from gitnomic.referee.serving.uplink import Uplink
from gitnomic.store.state_files import SEALED
from gitnomic.store.store import load

_TOO_LONG = f"A proposal may be at most {limits.size_text(limits.PROPOSAL_BYTES)}."


def finish(scribe: Scribe, link: Uplink) -> SyncPlan | None:
    """Pushes and rolls all of the batch that is sealed, if one is. Gives its last plan."""
    plan = None
    while (link.root / SEALED).exists():
        # This refuses a batch whose places have shifted, before it is pushed.
        sealed_batch(link.root, load(link.root).game)
        link.send_batch()
        store = load(link.root)
        if batch := sealed_batch(link.root, store.game):
            with suppress(Paused, Unfinished):
                plan = scribe.roll(store, read_memory(link.root, store.game), batch)
    return plan


def agenda_of(table: Table, memory: Memory, messages: Sequence[Message], until: int) -> Agenda:
    """The commands of those messages that have not been played, and what is due."""
    unique = {message.origin: message for message in messages}
    fresh = [message for origin, message in unique.items() if not table.answered(origin)]
    events: list[Event] = [_sealable(request, until) for request in _requests(table, fresh)]
    time = max([until, *(event.time for event in events)])
    return Agenda(
        time,
        f"news-{table.game.seq}-{time}",
        events,
        held=memory.held,
        submitted=memory.submitted,
    )


def _requests(table: Table, messages: Sequence[Message]) -> Iterator[Request]:
    for message in messages:
        # One that holds no command is never logged, and must not hold up the others.
        with suppress(Invalid):
            yield from table.requests(message)


def _sealable(request: Request, until: int) -> RequestSent:
    """As the table will read it, with nothing that must stay out of the game's history."""
    text = composed(clean(request.text))[: limits.COMMAND_LENGTH + 1]
    attachment, sender, reason = clean(request.attachment), request.sender, request.turned_down
    if credentials.holds_secret(clean(sender.name)):
        sender, reason = Identity(blanked(""), sender.provider, sender.id), credentials.REFUSAL
    if credentials.holds_secret((text, attachment)):
        text, reason = blanked(text), credentials.REFUSAL
    elif request.proposes and len(attachment) > limits.PROPOSAL_BYTES:
        reason = _TOO_LONG
    if reason or not request.proposes:
        attachment = "" if reason else attachment[: limits.COMMAND_LENGTH + 1]
    time = until if request.time is None else request.time
    return RequestSent(
        time, request.origin, sender, text, attachment, request.about, request.overheard, reason
    )
