"""Answering a stranger once, however often they ask for a seat."""

import zlib

from gitnomic.formats.text import one_line
from gitnomic.model import clock, limits

# For each identity, when it was answered and a hash of what it had said.
Knocks = dict[str, list[tuple[int, int]]]

_ANSWERS_A_DAY = 3


def _hash(text: str) -> int:
    return zlib.crc32(one_line(text[: limits.REFUSED_LENGTH]).casefold().encode())


class Doorway:
    """Keeps `knocks` up to date, for a front end that must remember them."""

    def __init__(self, knocks: Knocks) -> None:
        self.knocks = knocks

    def _recent(self, key: str, time: int) -> list[tuple[int, int]]:
        return [knock for knock in self.knocks.get(key, ()) if knock[0] > time - clock.DAY]

    def has_answered(self, key: str, time: int) -> bool:
        return bool(self._recent(key, time))

    def may_refuse(self, key: str, time: int, text: str) -> bool:
        """Someone whose name is taken tries another, and must hear if that is taken too."""
        recent = [said for _, said in self._recent(key, time)]
        return len(recent) < _ANSWERS_A_DAY and _hash(text) not in recent

    def note(self, key: str, time: int, text: str) -> None:
        for other in [other for other in self.knocks if not self._recent(other, time)]:
            del self.knocks[other]
        self.knocks[key] = [*self._recent(key, time), (time, _hash(text))][-_ANSWERS_A_DAY:]
