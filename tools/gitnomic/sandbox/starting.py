"""The two ways to start the child.

A new interpreter is the safe one: it takes no lock from another thread, and has none of the
parent's files, environment or memory. A fork saves its imports, which matters only to a command
that is about to end.
"""

import os
import signal
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from gitnomic.sandbox.forking import MAY_FORK
from gitnomic.sandbox.worker import LABEL_BYTES, Label, serve

# Without these, some builds of Python do not start.
_KEPT = ("SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME")
_BOOT = "import sys; sys.path[:] = sys.argv[1:]; from gitnomic.sandbox.worker import main; main()"


@dataclass(frozen=True)
class Started:
    requests: IO[bytes]
    replies: IO[bytes]
    label: Label
    # Kills the process and waits for it.
    stop: Callable[[], None]


def start() -> Started:
    return _fork() if MAY_FORK.get() and sys.platform == "linux" else _spawn()


def _spawn() -> Started:
    flags = ["-B"] if sys.dont_write_bytecode else []
    paths = [str(Path(path).absolute()) for path in sys.path]
    with tempfile.TemporaryFile(buffering=0) as file:
        file.write(bytes(LABEL_BYTES))
        label = Label(file.fileno())
        process = subprocess.Popen(
            [sys.executable, *flags, "-c", _BOOT, *paths],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=file,
            env={name: os.environ[name] for name in _KEPT if name in os.environ},
            # Ctrl-C is the parent's to deal with.
            start_new_session=True,
        )

    def stop() -> None:
        process.kill()
        process.wait()

    assert process.stdin and process.stdout
    return Started(process.stdin, process.stdout, label, stop)


def _fork() -> Started:
    label, (asked, ask), (answered, answer) = Label(), os.pipe(), os.pipe()
    with warnings.catch_warnings():
        # The child takes no lock that another thread of the parent could be holding.
        warnings.simplefilter("ignore", DeprecationWarning)
        pid = os.fork()
    if not pid:
        try:
            _let_go(keep=(asked, answer))
            serve(os.fdopen(asked, "rb"), os.fdopen(answer, "wb"), label)
        finally:
            os._exit(1)
    os.close(asked)
    os.close(answer)

    def stop() -> None:
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)

    return Started(os.fdopen(ask, "wb"), os.fdopen(answered, "rb"), label, stop)


def _let_go(keep: tuple[int, int]) -> None:
    """Drops the parent's files. Their numbers stay taken, since copied objects may close them."""
    os.environ.clear()
    nothing = os.open(os.devnull, os.O_RDWR)
    for number in [int(path.name) for path in Path("/proc/self/fd").iterdir()]:
        if number not in keep:
            os.dup2(nothing, number)
