"""Remembering calls that only read state, since each vote asks again what every ballot weighs.

A loaded rule is frozen. Given the same arguments and the same answers to its reads, a function
gives the same result in the same number of steps.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from gitnomic.model.values import Json

Host = Callable[[str, Sequence[Json]], Json]

_READ = "get"
# These keep the memory small, whatever rule code does.
_MOST_CALLS, _MOST_ARGUMENTS, _MOST_READS, _LONGEST = 1000, 4, 4, 60


@dataclass(slots=True)
class Call:
    """Each of `reads` is what the host was given, and what it answered."""

    reads: list[tuple[Sequence[Json], Json]] = field(default_factory=list)
    is_repeatable: bool = True
    result: Json = None
    steps: int = 0

    def noting(self, host: Host) -> Host:
        def noted(name: str, args: Sequence[Json]) -> Json:
            answer = host(name, args)
            self.is_repeatable = (
                self.is_repeatable
                and name == _READ
                and len(self.reads) < _MOST_READS
                and _are_small(*args[0], *args[1:], answer)
            )
            if self.is_repeatable:
                self.reads.append((args, answer))
            return answer

        return noted

    def holds(self, host: Host) -> bool:
        try:
            return all(_is_same(host(_READ, args), answer) for args, answer in self.reads)
        except ValueError:
            # Running the code gives the fault its line.
            return False


class Recall:
    def __init__(self) -> None:
        self._calls: dict[str, Call] = {}

    def find(self, label: str, args: Sequence[Json], host: Host) -> Call | None:
        call = self._calls.get(_key(label, args))
        return call if call and call.holds(host) else None

    def keep(self, label: str, args: Sequence[Json], call: Call) -> None:
        if call.is_repeatable and _are_small(call.result) and (key := _key(label, args)):
            self._calls[key] = call
            if len(self._calls) > _MOST_CALLS:
                del self._calls[next(iter(self._calls))]


def _key(label: str, args: Sequence[Json]) -> str:
    return repr((label, *args)) if len(args) <= _MOST_ARGUMENTS and _are_small(*args) else ""


def _is_same(one: Json, other: Json) -> bool:
    # Python holds True and 1 equal, and rule code does not.
    return type(one) is type(other) and one == other


def _are_small(*values: Json) -> bool:
    return all(
        value is None
        or (isinstance(value, int) and value.bit_length() < 64)
        or (isinstance(value, str) and len(value) <= _LONGEST)
        for value in values
    )
