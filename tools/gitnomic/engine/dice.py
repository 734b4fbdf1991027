"""Dice from one seed. A replay depends on this arithmetic, so it never changes."""

import hashlib

from gitnomic.model.record import Dice, Seed
from gitnomic.sandbox.program import Escape

MOST_SIDES = 10**12


class NeedsDice(Escape):
    """The input rolls, and it was given no seed. Nothing has happened."""


def rehearsal_seed(text: str, seq: int) -> Seed:
    return Seed("rehearsal", hashlib.sha256(f"{text}:{seq}".encode()).hexdigest()[:32])


class Cup:
    def __init__(self, seed: Seed | None) -> None:
        self._seed = seed
        self._rolls: list[tuple[int, int]] = []

    def roll(self, sides: int) -> int:
        if sides == 1:
            return 1
        if self._seed is None:
            raise NeedsDice
        digest = hashlib.sha256(f"{self._seed.value}:{len(self._rolls)}".encode()).digest()
        # With 256 bits, the remainder's bias is far below anything that could be measured.
        result = int.from_bytes(digest) % sides + 1
        self._rolls.append((sides, result))
        return result

    @property
    def count(self) -> int:
        return len(self._rolls)

    @property
    def dice(self) -> Dice | None:
        return Dice(self._seed, tuple(self._rolls)) if self._seed and self._rolls else None
