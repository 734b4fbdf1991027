"""Whether to fork, and how many cores there are. Every command imports this, so it is light."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# A new thread does not inherit this, so a server's threads never fork.
MAY_FORK = ContextVar("may_fork", default=False)


@contextmanager
def forking(allowed: bool = True) -> Iterator[None]:
    """Says whether this thread is a one-off command, which serves nobody."""
    token = MAY_FORK.set(allowed)
    try:
        yield
    finally:
        MAY_FORK.reset(token)


def cores() -> int:
    """How many this process may use."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return usable or 1
