"""The one thread that plays. It commits together all the moves that came while it was busy."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path

from gitnomic.engine import queries, schedule
from gitnomic.live.errands import Errands
from gitnomic.live.grants import Moment
from gitnomic.live.keeping import Keeping
from gitnomic.live.receipts import Origins, Receipts
from gitnomic.live.sitting import Lasting, Order, Sitting
from gitnomic.live.troubles import Kind, Troubles
from gitnomic.model.problem import Invalid, Unavailable
from gitnomic.model.record import Record
from gitnomic.play.answers import Result
from gitnomic.play.messages import Message
from gitnomic.play.table import NoDice
from gitnomic.store import landing
from gitnomic.store.repo import Repo
from gitnomic.store.state_files import SEALED
from gitnomic.store.store import Store

# In seconds: how often it looks at the clock and the files, and tries again after a failure.
_TICK, _RETRY = 0.25, 2
# A batch takes no more moves than this, so that the first of them is answered.
_BATCH = 100


class NotPlayed(Exception):
    """The move could not be saved, or may not have been. Sending it again is safe."""


class AwaitsDice(NotPlayed):
    """Moves are sealed until the beacon answers, and this may be one of them."""


class Steward:
    """`on_moved` hears of each commit before any move is answered, and whether it was made here."""

    def __init__(
        self,
        root: Path,
        moment: Moment,
        origins: Origins,
        errands: Errands,
        troubles: Troubles,
        on_moved: Callable[[Sequence[Record] | None, bool], None],
        now: Callable[[], float],
    ) -> None:
        self.keeping = Keeping(root, moment, self._opened)
        self._root, self._now, self._lasting = root, now, Lasting(origins, Receipts(root))
        self._errands, self._troubles, self._on_moved = errands, troubles, on_moved
        self._orders: list[Order] = []
        self._wake, self._is_stopping, self._resting_until = threading.Event(), False, 0.0
        self._thread = threading.Thread(target=self._run, name="steward", daemon=True)

    def start(self) -> None:
        # Starting the sandbox and loading the rules would keep the first move waiting.
        self._lasting.runner.ask(queries.forms, self.keeping.moment.game)
        self._thread.start()

    def stop(self) -> None:
        self._is_stopping = True
        self._wake.set()
        self._thread.join()
        self._lasting.runner.__exit__()
        self._lasting.receipts.close()

    def wake(self) -> None:
        self._wake.set()

    def send(self, message: Message, former: str = "") -> Future[Result]:
        """A message that has a time keeps it, unless that is yet to come."""
        now = int(self._now())
        order = Order(replace(message, time=min(message.time or now, now)), former)
        self._orders.append(order)
        self._wake.set()
        return order.answer

    def _run(self) -> None:
        while not self._is_stopping:
            self._wake.wait(_TICK)
            self._wake.clear()
            if self._orders or self.keeping.is_behind or self._has_own_work():
                self._turn()

    def _has_sealed(self) -> bool:
        return (self._root / SEALED).exists()

    def _has_own_work(self) -> bool:
        is_rested = time.monotonic() >= self._resting_until
        return is_rested and (
            self.keeping.is_stale or landing.unfinished(self._root) or self._is_due(self._horizon())
        )

    def _turn(self) -> None:
        orders: list[Order] = []
        kind: Kind = "saving"
        try:
            with landing.locked(self._root):
                if landing.unfinished(self._root):
                    landing.recover(Repo(self._root))
                    self._troubles.clear(kind)
                kind = "files"
                store = self.keeping.store()
                self._troubles.clear(kind)
                kind = "saving"
                if self._has_sealed():
                    store = self._roll([], self.keeping.moment.game.time)
                results = self._play_with_dice(store, orders, self._horizon())
                self._lasting.receipts.keep(results)
                while orders:
                    order = orders.pop(0)
                    order.answer.set_result(results[order.message.origin])
                # Git writes its whole index each time, and no answer depends on that.
                landing.catch_up(store.repo)
        except Exception as error:
            self._fail(kind, error, orders)

    def _fail(self, kind: Kind, error: Exception, orders: list[Order]) -> None:
        if not isinstance(error, Invalid | Unavailable | OSError):
            logging.getLogger(__name__).exception("A move failed")
            error = Unavailable(f"the server met {type(error).__name__}")
        self.keeping.forget()
        self._resting_until = time.monotonic() + _RETRY
        self._troubles.report(kind, error)
        while self._orders:
            orders.append(self._orders.pop(0))
        failure = AwaitsDice if self._has_sealed() else NotPlayed
        for order in orders:
            order.answer.set_exception(failure())

    def _horizon(self) -> int:
        """The time up to which the game may be played."""
        moment, now = self.keeping.moment, int(self._now())
        if moment.is_rehearsal:
            return moment.game.time
        due = schedule.due(moment.game, now)
        is_held = self._errands.holds_back(due is not None and due.time > moment.game.time)
        return due.time - 1 if due and is_held else self._errands.heard_until(moment.game, now)

    def _is_due(self, until: int) -> bool:
        return schedule.due(self.keeping.moment.game, until) is not None

    def _taking(self, orders: list[Order], until: int) -> Iterator[Order]:
        """Adds each to `orders`. One that comes while others are played shares their commit."""
        is_rehearsal = self.keeping.moment.is_rehearsal
        while self._orders and len(orders) < _BATCH:
            # One that came after a deadline that is held back must not go before it.
            timely = (
                o for o in self._orders.copy() if is_rehearsal or (o.message.time or 0) <= until
            )
            if (order := next(timely, None)) is None:
                return
            self._orders.remove(order)
            orders.append(order)
            yield order
        if self._orders:
            self._wake.set()

    def _play_with_dice(self, store: Store, orders: list[Order], until: int) -> dict[str, Result]:
        taking = self._taking(orders, until)
        try:
            return self._play(store, taking, until)
        except NoDice:
            # Nothing was saved. Once they are in the log, the table has their answers.
            sitting = Sitting(store, self.keeping.moment, self._lasting, until)
            fresh = [order.message for order in [*orders, *taking] if not sitting.answered(order)]
            return self._play(self._roll(fresh, until), orders, until)

    def _roll(self, messages: list[Message], until: int) -> Store:
        if self._errands.courier is None:
            hint = "Add a remote called origin, or set the dice's source to local in nomic.toml."
            raise Unavailable("dice from the beacon need an origin to push sealed moves to", hint)
        self._errands.courier.roll(messages, until)
        self.keeping.forget()
        store = self.keeping.store()
        self._troubles.clear("saving")
        return store

    def _play(self, store: Store, orders: Iterable[Order], until: int) -> dict[str, Result]:
        sitting = Sitting(store, self.keeping.moment, self._lasting, until)
        for order in orders:
            sitting.play(order)
        if self._is_due(until):
            sitting.table.catch_up(until)
        if sitting.records:
            sitting.save()
            self.keeping.follow(store, sitting.records[-1])
            self._tell(sitting.records, by_us=True)
            self.keeping.settle()
            self._troubles.clear("saving")
        return sitting.results

    def _opened(self, records: Sequence[Record] | None) -> None:
        if records is None:
            self._lasting.receipts.forget()
        self._tell(records, by_us=False)

    def _tell(self, records: Sequence[Record] | None, by_us: bool) -> None:
        for record in records or ():
            self._lasting.origins.note(record)
        self._on_moved(records, by_us)
        self._errands.committed(by_us)
