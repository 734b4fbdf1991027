"""Remembering calls that only read, since each vote asks again who votes and what a ballot weighs.

A loaded rule is frozen. Given the same arguments and the same answers to its reads, a function
gives the same result in the same number of steps.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from gitnomic.model.values import Json

Host = Callable[[str, Sequence[Json]], Json]

# The host answers these without changing anything, calling a rule or charging steps of its own.
READS = frozenset({"get", "players", "is_player", "now", "started", "date"})
# These keep the memory small, whatever rule code does.
_MOST_CALLS, _MOST_READS, _LONGEST = 1000, 4, 2000


@dataclass(slots=True)
class Call:
    """Each of `reads` is what the host was asked, and its answer as written by `repr`.

    Python holds True and 1 equal, and rule code does not, so values are compared as text.
    """

    reads: list[tuple[str, Sequence[Json], str]] = field(default_factory=list)
    is_repeatable: bool = True
    result: Json = None
    steps: int = 0
    # The last scene in which the reads were found to hold.
    scene: int | None = None

    def noting(self, host: Host) -> Host:
        def noted(name: str, args: Sequence[Json]) -> Json:
            self.is_repeatable &= name in READS and len(self.reads) < _MOST_READS
            answer = host(name, args)
            if self.is_repeatable:
                self.reads.append((name, args, repr(answer)))
            return answer

        return noted

    def holds(self, host: Host) -> bool:
        try:
            return all(repr(host(name, args)) == answer for name, args, answer in self.reads)
        except ValueError:
            # Running the code gives the fault its line.
            return False


@dataclass(slots=True)
class Toll:
    """What some calls took together. If they `are_repeatable`, they would take the same again."""

    steps: int = 0
    labels: tuple[str, ...] = ()
    are_repeatable: bool = False


class Recall:
    """A `scene` is a number that stays the same only while every read would get the same answer."""

    def __init__(self) -> None:
        self._calls: dict[str, Call] = {}

    def find(self, key: str, host: Host, scene: int | None) -> Call | None:
        call = self._calls.get(key)
        if call and (scene is None or scene != call.scene):
            if not call.holds(host):
                return None
            call.scene = scene
        return call

    def keep(self, key: str, call: Call) -> None:
        if max(len(key), len(repr((call.reads, call.result)))) <= _LONGEST:
            self._calls[key] = call
            if len(self._calls) > _MOST_CALLS:
                del self._calls[next(iter(self._calls))]
