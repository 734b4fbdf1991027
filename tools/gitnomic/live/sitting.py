"""Playing one batch of a server's moves at the table, each of them once."""

from concurrent.futures import Future
from dataclasses import dataclass, field, replace

from gitnomic.live.grants import Moment
from gitnomic.live.receipts import Origins, Receipts
from gitnomic.model.problem import Invalid, Problem
from gitnomic.model.record import Record
from gitnomic.play.answers import Result, result_of, result_of_invalid
from gitnomic.play.doorway import Doorway, Knocks
from gitnomic.play.messages import Message
from gitnomic.play.recorder import Stopwatch
from gitnomic.play.runner import Runner
from gitnomic.play.table import NoDice
from gitnomic.referee.latecomers import LateTable
from gitnomic.store.store import Store

_UNHEARD = Problem("you are not playing", hint="To play, join under a name that nobody else has.")


@dataclass(eq=False)
class Order:
    message: Message
    # The origin that it had, if it was first sent before its sender had this seat.
    former: str = ""
    answer: Future[Result] = field(default_factory=Future)


@dataclass
class Lasting:
    """What one batch hands on to the next."""

    origins: Origins
    receipts: Receipts
    runner: Runner = field(default_factory=Runner)
    stopwatch: Stopwatch = field(default_factory=Stopwatch)
    knocks: Knocks = field(default_factory=dict)


class Sitting:
    """Until it is saved, throwing it away undoes all that was played."""

    def __init__(self, store: Store, moment: Moment, lasting: Lasting, until: int) -> None:
        self._lasting, self._is_rehearsal = lasting, moment.is_rehearsal
        self.records: list[Record] = []
        self.results: dict[str, Result] = {}
        self.table = table = LateTable(
            store.game,
            lasting.runner,
            moment.config,
            store=store,
            now=lambda: until,
            owner=moment.owner,
            origins=lasting.origins,
        )
        table.recorder.stopwatch, table.doorway = lasting.stopwatch, Doorway(dict(lasting.knocks))
        table.on_record = self.records.append

    def play(self, order: Order) -> None:
        origin = order.message.origin
        if origin not in self.results:
            self.results[origin] = self.answered(order) or self._say(order.message)

    def answered(self, order: Order) -> Result | None:
        """It may first have been sent long ago, so the log is searched with no regard to time."""
        for origin in filter(None, (order.message.origin, order.former)):
            if found := self._lasting.receipts.find(origin):
                return found
            if outcomes := self.table.answered(origin):
                return result_of(outcomes)
        return None

    def save(self) -> None:
        self.table.save()
        self._lasting.knocks = self.table.doorway.knocks

    def _say(self, message: Message) -> Result:
        message = replace(message, time=None) if self._is_rehearsal else message
        try:
            outcomes = self.table.say(message)
        except NoDice:
            raise
        except Invalid as invalid:
            return result_of_invalid(invalid)
        return result_of(outcomes) if outcomes else result_of_invalid(Invalid(_UNHEARD))
