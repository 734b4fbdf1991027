"""A server's moves that wait for the beacon. The caller holds the lock throughout."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from gitnomic.model.problem import Invalid
from gitnomic.play.messages import Message, Request
from gitnomic.play.table import Table
from gitnomic.referee.events import Agenda, Event, bulletin_key
from gitnomic.referee.memory import Memory, read_memory
from gitnomic.referee.plan.planning import SyncPlan
from gitnomic.referee.plan.requests import sealable
from gitnomic.referee.scribe import Paused, Scribe, Unfinished, sealed_batch
from gitnomic.referee.serving.uplink import Uplink
from gitnomic.store.state_files import SEALED
from gitnomic.store.store import load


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
    events: list[Event] = [sealable(request, until) for request in _requests(table, fresh)]
    time = max([until, *(event.time for event in events)])
    return Agenda(
        time,
        bulletin_key(table.game.seq, time),
        events,
        held=memory.held,
        submitted=memory.submitted,
    )


def _requests(table: Table, messages: Sequence[Message]) -> Iterator[Request]:
    for message in messages:
        # One that holds no command is never logged, and must not hold up the others.
        with suppress(Invalid):
            actor = table.identify(message.sender)
            # Only a stranger's may leave no record, so `verify` holds the log to all the others.
            is_unsure = message.overheard and not actor.takes_part
            yield from (replace(found, overheard=is_unsure) for found in table.requests(message))
