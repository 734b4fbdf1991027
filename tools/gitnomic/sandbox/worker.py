"""The child's side: answering the parent, under limits on memory and CPU time."""

import contextlib
import faulthandler
import mmap
import os
import pickle
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, NoReturn

from gitnomic.model import limits
from gitnomic.model.problem import Invalid
from gitnomic.sandbox.program import Escape
from gitnomic.sandbox.runtime import Sandbox

LABEL_BYTES = 64
# A loaded rule stays in memory, so it gets less: what it hoards would be blamed on another.
_BYTES = {"load": limits.SANDBOX_BYTES // 8, "read": limits.SANDBOX_BYTES // 4}


class Label:
    """Names the code that is running, in memory that the parent can read after a kill."""

    def __init__(self, file: int = -1) -> None:
        self._shared = mmap.mmap(file, LABEL_BYTES)

    @property
    def value(self) -> bytes:
        return self._shared[:].rstrip(b"\0")

    @value.setter
    def value(self, label: bytes) -> None:
        self._shared[:] = label.ljust(LABEL_BYTES, b"\0")


def main() -> NoReturn:
    """Serves on the standard streams, of which the third is the file that holds the label."""
    serve(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"), Label(2))


def serve(requests: IO[bytes], replies: IO[bytes], label: Label) -> NoReturn:
    _confine()
    sandbox = Sandbox(_Watch(label))
    memory: dict[str, object] = {}
    while True:
        try:
            function, args = pickle.load(requests)
        except (EOFError, OSError):
            os._exit(0)
        reply: tuple[object, Exception | None]
        try:
            reply = function(sandbox, memory, *args), None
        except (Escape, Invalid) as error:
            reply = None, error
        except Exception:
            reply = None, RuntimeError(traceback.format_exc())
        replies.write(pickle.dumps(reply))
        replies.flush()


def _confine() -> None:
    faulthandler.disable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Rust reports an abort on standard error, and the parent explains it better.
    quiet = os.open(os.devnull, os.O_WRONLY)
    os.dup2(quiet, 1)
    os.dup2(quiet, 2)
    if sys.platform != "win32":
        import resource

        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    _allow(limits.SANDBOX_BYTES)


def _allow(extra: int) -> Callable[[], None]:
    """Lets the process grow by `extra` bytes at most, and returns the way back."""
    if sys.platform != "linux":
        return lambda: None
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    wanted = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize() + extra
    resource.setrlimit(
        resource.RLIMIT_AS, (wanted if soft == resource.RLIM_INFINITY else min(soft, wanted), hard)
    )
    return lambda: resource.setrlimit(resource.RLIMIT_AS, (soft, hard))


class _Watch:
    """Keeps the running code's label where the parent can read it, and arms the CPU timer."""

    def __init__(self, label: Label) -> None:
        self._label = label
        self._deadline = 0.0

    @contextlib.contextmanager
    def __call__(self, label: str) -> Iterator[None]:
        name, deadline = self._label.value, self._deadline
        kind = label.rpartition(":")[2]
        restore = _allow(_BYTES[kind]) if kind in _BYTES else None
        seconds = limits.WORK_CPU_SECONDS.get(kind, limits.HOOK_CPU_SECONDS)
        self._arm(label.encode(), time.process_time() + seconds, seconds)
        try:
            yield
        except BaseException as error:
            # After a panic in Rust, or with memory gone, nothing here can be trusted.
            if isinstance(error, MemoryError) or not isinstance(error, Exception):
                os._exit(1)
            raise
        finally:
            self._arm(name, deadline, deadline - time.process_time() if name else 0)
            if restore:
                restore()

    def _arm(self, label: bytes, deadline: float, left: float) -> None:
        self._label.value, self._deadline = label, deadline
        if left < 0:
            # The signal could come late, and be blamed on the next hook.
            os._exit(1)
        if hasattr(signal, "setitimer"):
            signal.setitimer(signal.ITIMER_PROF, left)
