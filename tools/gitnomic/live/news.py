"""Telling open pages that the game has moved. All of it runs in the event loop."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Sequence

import msgspec
from sse_starlette import ServerSentEvent

from gitnomic.formats.text import abridged
from gitnomic.model.effects import Answered, Said, Voted
from gitnomic.model.record import Record

_MOST_TOLD, _LONGEST = 5, 300
# A stream that falls further behind misses some news, and still learns of the last record.
_KEPT = 20


class News:
    def __init__(self, seq: int) -> None:
        self._seq, self._count = seq, 0
        self._recent: deque[tuple[int, bytes]] = deque(maxlen=_KEPT)
        self._changed = asyncio.Event()

    def tell(self, seq: int | None = None, records: Sequence[Record] = ()) -> None:
        """With no records, something else that a page shows has changed."""
        self._seq, self._count = self._seq if seq is None else seq, self._count + 1
        self._recent.append((self._count, self._event(records)))
        self._changed.set()
        self._changed = asyncio.Event()

    async def stream(self) -> AsyncIterator[bytes]:
        """Begins with where the game is, so that a page which was away catches up."""
        seen = self._count
        yield self._event((), is_first=True)
        while True:
            if seen == self._count:
                await self._changed.wait()
            unseen, seen = [event for count, event in self._recent if count > seen], self._count
            yield b"".join(unseen)

    def _event(self, records: Sequence[Record], is_first: bool = False) -> bytes:
        told = [
            {"seq": record.seq, "text": in_brief(said)}
            for record in records
            for said in record.effects
            if isinstance(said, Said)
            and said.text
            and (said.tone != "reply" or _is_a_ballot(record))
        ]
        data = msgspec.json.encode(
            {"seq": self._seq, "news": told[-_MOST_TOLD:], "first": is_first}
        )
        return ServerSentEvent(data.decode(), id=str(self._seq), retry=1000, sep="\n").encode()


def in_brief(said: Said) -> str:
    """A ruling's title says how it went."""
    return abridged(f"{said.title}\n{said.text}".strip(), _LONGEST)


def _is_a_ballot(record: Record) -> bool:
    """A vote is only acknowledged to its voter, and at a table everyone is waiting for it."""
    return any(isinstance(effect, Voted | Answered) for effect in record.effects)
