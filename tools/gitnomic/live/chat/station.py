"""One channel's way in. Events and the history both feed its queue, and nothing gets in twice."""

import threading
import time
from collections.abc import Callable, Collection

from gitnomic.bots import hearing as understanding
from gitnomic.chat.service import Heard, Later, Service
from gitnomic.live.chat.notebook import Hearing
from gitnomic.live.errands import PATIENCE
from gitnomic.model import clock
from gitnomic.model.problem import Unavailable

# Slack sends an event again for up to five minutes.
_REMEMBERED = 20 * clock.MINUTE
_DOUBLE_CLICK = 5
# The least time between two readings of the history, and the time after a failure.
_PAUSE, _RETRY = 1, 3

# Is told which part of a bot has failed and how, or with None that it works again.
Ailing = Callable[[str, Unavailable | None], None]


class Station:
    """The service's thread calls it as an `Ear`, and the clerk calls the rest."""

    def __init__(
        self,
        service: Service,
        page: Hearing,
        keep: Callable[[Hearing], None],
        wake: Callable[[], None],
        ailing: Ailing,
        now: Callable[[], float],
    ) -> None:
        self.service, self.ailing, self._page = service, ailing, page
        self._keep, self._wake, self._now, self._turn = keep, wake, now, threading.RLock()
        self._said: dict[int, Heard] = {}
        # The last position that the history gave, and when it was asked.
        self._reached, self.read_at = page.cursor, 0.0
        # Each connection may have left a gap, until the history has been read after it.
        self._connections, self._mended = 1, 0
        self._next_try, self._failing_since = 0.0, float("inf")

    def hear(self, heard: Heard) -> None:
        page = self._page
        with self._turn:
            if heard.key and heard.key not in page.tapped:
                page.taps.setdefault(heard.key, heard)
                self._keep(page)
            elif heard.user and heard.position > page.floor and heard.position not in page.seen:
                # The first copy is as it was sent, whatever edit the history has by now.
                self._said.setdefault(heard.position, heard)
        self._wake()

    def form_for(self, heard: Heard) -> str:
        return understanding.form_for(heard)

    def connected(self) -> None:
        self._connections += 1
        self.ailing("listening", None)
        self._wake()

    def dropped(self) -> None:
        self._connections += 1

    def failed(self, failure: Unavailable) -> None:
        self.ailing("listening", failure)

    @property
    def has_gap(self) -> bool:
        return self._mended < self._connections

    @property
    def is_waited_for(self) -> bool:
        """A history that cannot be read holds up play for only so long."""
        return time.monotonic() < self._failing_since + PATIENCE

    def read(self, threads: Collection[int]) -> None:
        """Reads the history, unless it is too soon for that."""
        if time.monotonic() < self._next_try and not (self.has_gap and self._is_well):
            return
        connections, began, page = self._connections, self._now(), self._page
        try:
            if self.has_gap:
                found = self.service.history(page.floor, threads)
            else:
                found = self.service.history(self._reached)
        except Unavailable as failure:
            self._failing_since = min(self._failing_since, time.monotonic())
            pause = failure.seconds if isinstance(failure, Later) else _RETRY
            self._next_try = time.monotonic() + (
                pause if self.is_waited_for else max(pause, PATIENCE)
            )
            if not isinstance(failure, Later):
                self.ailing("reading", failure)
            return
        for heard in found:
            self.hear(heard)
        self._reached = max([self._reached, *(h.position for h in found if not h.under)])
        self._mended, self.read_at = connections, began
        self._next_try, self._failing_since = time.monotonic() + _PAUSE, float("inf")
        self.ailing("reading", None)
        self._settle()

    @property
    def _is_well(self) -> bool:
        return self._failing_since == float("inf")

    def first(self) -> Heard | None:
        with self._turn:
            waiting = (*self._said.values(), *self._page.taps.values())
        # Discord's times are in milliseconds, and a tap reaches the bot later than a message.
        return min(waiting, key=lambda h: (h.time, bool(h.key), h.position), default=None)

    def is_double_click(self, heard: Heard) -> bool:
        last = self._page.presses.get(heard.user)
        if last is None or (last.kind, last.text, last.under) != (
            heard.kind,
            heard.text,
            heard.under,
        ):
            return False
        return heard.time - last.time < _DOUBLE_CLICK

    def save(self) -> None:
        with self._turn:
            self._keep(self._page)

    def finish(self, heard: Heard, is_talk: bool) -> None:
        page = self._page
        with self._turn:
            if page.taps.pop(heard.key, None):
                page.tapped[heard.key] = heard.time
            if self._said.pop(heard.position, None):
                page.seen.add(heard.position)
            if heard.kind == "press":
                page.presses[heard.user] = heard
            elif not is_talk:
                page.presses.pop(heard.user, None)
            # A long history may be all talk, and is then noted once.
            if not (is_talk and self._said):
                self._settle(anyway=True)

    def _settle(self, anyway: bool = False) -> None:
        page, old = self._page, self._now() - _REMEMBERED
        with self._turn:
            cursor = min([self._reached, *(position - 1 for position in self._said)])
            if cursor <= page.cursor and not anyway:
                return
            page.cursor = max(page.cursor, cursor)
            page.floor = max(page.floor, min(page.cursor, self.service.position_at(old)))
            page.seen = {position for position in page.seen if position > page.floor}
            page.tapped = {key: when for key, when in page.tapped.items() if when > old}
            page.presses = {user: last for user, last in page.presses.items() if last.time > old}
            self._keep(page)
