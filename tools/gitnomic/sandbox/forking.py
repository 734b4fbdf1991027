"""Saying that the child may be forked. Every command does, so this imports nothing of weight."""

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
