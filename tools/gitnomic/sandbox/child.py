"""A child process with memory and CPU limits, for what Starlark itself does not meter.

`[0] * 1000000000` aborts a process and `max(range(2000000000))` hangs one, in a single step.
"""

import pickle
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from gitnomic.model import limits
from gitnomic.model.problem import Unavailable
from gitnomic.sandbox.starting import start

T = TypeVar("T")

# Where the system has no CPU timer, the parent gives up on a hook after this long by the clock.
_WATCHDOG_SECONDS = 15 * limits.HOOK_CPU_SECONDS


class Killed(Exception):
    """The child died while running the code that `label` names."""

    def __init__(self, label: str) -> None:
        super().__init__(label)
        self.label = label


class Child:
    """Runs functions in the child. Each gets the sandbox, and a dict that lasts as it does."""

    def __init__(self) -> None:
        self._process = start()
        self._closed = threading.Event()
        if not hasattr(signal, "setitimer"):
            threading.Thread(target=self._watch, daemon=True).start()

    def run(self, function: Callable[..., T], *args: object) -> T:
        self.send(function, *args)
        return self.receive()  # type: ignore[no-any-return]

    def send(self, function: Callable[..., object], *args: object) -> None:
        """Sets the child to work. If it has died, `receive` will say so."""
        request = pickle.dumps((function, args))
        with suppress(OSError):
            self._process.requests.write(request)
            self._process.requests.flush()

    def receive(self) -> Any:
        try:
            result, error = pickle.load(self._process.replies)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.close()
            if not (label := self._process.label.value):
                hint = "Check that the machine has memory free, and try again."
                raise Unavailable("the process that runs rule code died", hint) from None
            raise Killed(label.decode()) from None
        if error is not None:
            raise error
        return result

    def close(self) -> None:
        if not self._closed.is_set():
            self._closed.set()
            self._process.stop()
            self._process.replies.close()
            with suppress(OSError):
                self._process.requests.close()

    def _watch(self) -> None:
        seen = b""
        while not self._closed.wait(_WATCHDOG_SECONDS):
            if seen and seen == self._process.label.value:
                self._process.stop()
            seen = self._process.label.value
