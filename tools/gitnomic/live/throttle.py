"""Each caller's allowance of requests, so that one who floods the server holds up nobody else."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

_MOST_CALLERS = 10_000


class TooMany(Exception):
    def __init__(self, seconds: float) -> None:
        super().__init__(seconds)
        self.seconds = max(1, math.ceil(seconds))


@dataclass
class _Bucket:
    left: float
    time: float
    waiting: int = 0
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)


class Throttle:
    """Allows `burst` requests at once, and `rate` a second after that."""

    def __init__(
        self, burst: int, rate: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._burst, self._rate, self._clock = burst, rate, clock
        self._buckets: dict[str, _Bucket] = {}

    def take(self, key: str, cost: int = 1) -> _Bucket:
        now, cost = self._clock(), min(cost, self._burst)
        # Taking it out and putting it back keeps the one longest unused at the front.
        bucket = self._buckets.pop(key, None) or _Bucket(self._burst, now)
        bucket.left = min(self._burst, bucket.left + (now - bucket.time) * self._rate)
        bucket.time, self._buckets[key] = now, bucket
        if len(self._buckets) > _MOST_CALLERS:
            del self._buckets[next(iter(self._buckets))]
        if bucket.left < cost or bucket.waiting >= self._burst:
            raise TooMany((cost - bucket.left) / self._rate)
        bucket.left -= cost
        return bucket

    @asynccontextmanager
    async def turn(self, key: str, cost: int = 1) -> AsyncIterator[None]:
        """Each caller has one request under way, so however slow those are, callers take turns."""
        bucket = self.take(key, cost)
        bucket.waiting += 1
        try:
            async with bucket.turn:
                yield
        finally:
            bucket.waiting -= 1
