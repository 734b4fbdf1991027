"""An event loop in a thread of its own, for the clients that are written for one."""

import asyncio
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")

_CLOSING_SECONDS = 5


class Loop:
    def __init__(self, name: str) -> None:
        started = Future[tuple[asyncio.AbstractEventLoop, asyncio.Event]]()

        async def stay() -> None:
            started.set_result((asyncio.get_running_loop(), end := asyncio.Event()))
            await end.wait()

        self._thread = threading.Thread(target=asyncio.run, args=(stay(),), name=name, daemon=True)
        self._thread.start()
        self._loop, self._end = started.result()

    def start(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def close(self, last: Coroutine[Any, Any, None]) -> None:
        """Runs `last`, and then cancels whatever is left."""
        self.start(last).add_done_callback(lambda _: self._loop.call_soon_threadsafe(self._end.set))
        self._thread.join(_CLOSING_SECONDS)
