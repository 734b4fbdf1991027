"""Sharing a long list of jobs among forked processes, which see the chronicle without a copy."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import pairwise
from typing import Generic, NoReturn, TypeVar

from gitnomic.sandbox.forking import MAY_FORK, cores

T = TypeVar("T")

# Each process compiles the templates and fills the caches again, which fewer jobs do not repay.
_JOBS_EACH = 300
# Each comes to hold its own copy of the memory that it reads.
_MOST_PROCESSES = 4
# The numbers of all the batches must fit in the smallest pipe, which holds 4,096 bytes.
_BATCHES, _NUMBER_BYTES = 1024, 2


def processes_for(jobs: int) -> int:
    """How many processes may do that many jobs, counting this one."""
    # A host's hook may have started a thread, and a fork would keep its locks for ever.
    if sys.platform != "linux" or not MAY_FORK.get() or threading.active_count() > 1:
        return 1
    return max(1, min(cores(), _MOST_PROCESSES, jobs // _JOBS_EACH))


def share(
    jobs: Sequence[T], do: Callable[[T], None], processes: int, reached: Callable[[int], None]
) -> None:
    """Does every job, in any order. A job must leave its result on disk, and bear repeating.

    Only this process raises. If a worker fails, its jobs are done again here, so that an error
    is the same as with one process.
    """
    left = _Crew(jobs, do).run(processes - 1, reached) if processes > 1 else jobs
    for count, job in enumerate(left, len(jobs) - len(left)):
        do(job)
        reached(count)


class _Crew(Generic[T]):
    """This process and its workers. Each takes the next batch when it has finished its last."""

    def __init__(self, jobs: Sequence[T], do: Callable[[T], None]) -> None:
        # Neighbours stay together, since they read the same memory and reuse each other's work.
        # The last go first: a site ends with its slowest jobs, which would keep the rest waiting.
        ends = [len(jobs) * number // _BATCHES for number in range(_BATCHES, -1, -1)]
        self._batches = dict(enumerate(jobs[start:end] for end, start in pairwise(ends)))
        self._count, self._do = len(jobs), do
        self._workers: list[int] = []

    def run(self, workers: int, reached: Callable[[int], None]) -> list[T]:
        """Returns the jobs that may not have been done."""
        with ExitStack() as after:
            queue = _queue()
            after.callback(os.close, queue)
            # The collector writes to all that it looks at, and each process would then copy that.
            gc.freeze()
            after.callback(gc.unfreeze)
            after.callback(self._stop)
            for _ in range(workers):
                self._start(queue)
            for number in _taken(queue):
                for job in self._batches.pop(number):
                    self._do(job)
                reached(self._count * number // _BATCHES)
            if self._all_end_well():
                return []
        return [job for batch in self._batches.values() for job in batch]

    def _start(self, queue: int) -> None:
        """If no process is to be had, the others do its share."""
        parent = os.getpid()
        # Ctrl-C waits until the worker is on the list, and never reaches the worker itself.
        usual = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            with suppress(OSError):
                self._workers.append(os.fork() or self._work(queue, parent))
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, usual)

    def _work(self, queue: int, parent: int) -> NoReturn:
        status = 1
        try:
            for number in _taken(queue):
                for job in self._batches[number]:
                    # A parent that was killed could not stop its workers.
                    if os.getppid() != parent:
                        os._exit(1)
                    self._do(job)
            status = 0
        finally:
            os._exit(status)

    def _all_end_well(self) -> bool:
        while self._workers:
            is_well = _ends_well(self._workers[-1])
            self._workers.pop()
            if not is_well:
                return False
        return True

    def _stop(self) -> None:
        for worker in self._workers:
            with suppress(ProcessLookupError):
                os.kill(worker, signal.SIGKILL)
        for worker in self._workers:
            _ends_well(worker)


def _queue() -> int:
    """A pipe that holds the number of every batch."""
    reading, writing = os.pipe()
    os.write(writing, b"".join(number.to_bytes(_NUMBER_BYTES) for number in range(_BATCHES)))
    os.close(writing)
    return reading


def _taken(queue: int) -> Iterator[int]:
    while number := os.read(queue, _NUMBER_BYTES):
        yield int.from_bytes(number)


def _ends_well(worker: int) -> bool:
    try:
        return os.waitpid(worker, 0)[1] == 0
    except ChildProcessError:
        # Whatever started the command had it ignore its children, so there is no telling.
        return False
