"""Keeping open connections from using up the files that saving a move needs."""

import asyncio
import sys
from contextlib import suppress
from typing import ClassVar

from uvicorn.protocols.http.h11_impl import H11Protocol

_FILES_WANTED = 8192


def most_files() -> int:
    """How many this process may have open, once it has asked for more."""
    if sys.platform == "win32":
        return _FILES_WANTED
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _FILES_WANTED if hard == resource.RLIM_INFINITY else min(hard, _FILES_WANTED)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
            return wanted
        return soft
    return wanted


def at_most(count: int) -> type[H11Protocol]:
    """Past that many, each new connection closes the oldest that is asking for nothing."""

    class Counted(H11Protocol):
        every: ClassVar[dict["Counted", None]] = {}

        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            self.every[self] = None
            if len(self.every) > count:
                idle = next(c for c in self.every if c.cycle is None or c.cycle.response_complete)
                del self.every[idle]
                idle.transport.abort()

        def connection_lost(self, exc: Exception | None) -> None:
            self.every.pop(self, None)
            super().connection_lost(exc)

    return Counted
