"""The thread that does what no move should wait for: pushing, reading the forge, and packing."""

import logging
import threading
import time
from collections.abc import Callable
from pathlib import Path

from gitnomic.live.troubles import Kind, Troubles
from gitnomic.model.problem import Invalid, Unavailable
from gitnomic.referee.courier import Courier
from gitnomic.referee.serving.reading import Horizon
from gitnomic.store.repo import Repo

# How long a deadline waits for the forge to be read.
PATIENCE = 30
# The least time between two tries of one errand, which keeps a busy game within a forge's limits.
_RETRY, _AFTER_A_MOVE = 3, 10
_COMMITS_UNPACKED = 200


class Errands:
    """With no `courier` the game has no origin. The forge is read `every` so many seconds.

    `heard_until` says up to when a game may be played without overtaking what was said in chat.
    """

    def __init__(
        self,
        root: Path,
        courier: Courier | None,
        troubles: Troubles,
        every: float,
        warn: Callable[[str], None],
        heard_until: Horizon,
    ) -> None:
        self.heard_until = heard_until
        self.courier, self._repo, self._troubles = courier, Repo(root), troubles
        self._every, self._warn = every, warn
        self._wake, self._is_stopping = threading.Event(), False
        self._thread = threading.Thread(target=self._run, name="errands", daemon=True)
        self._is_unpushed, self._commits = True, _COMMITS_UNPACKED
        self._pushed_at = self._read_at = -float("inf")
        self._read_after, self._warned = every, list[str]()
        self._waiting_since: float | None = None
        self._read_until = 0

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Tries once more to push."""
        self._is_stopping = True
        self._wake.set()
        self._thread.join(PATIENCE)

    def committed(self, by_us: bool) -> None:
        self._is_unpushed, self._commits = True, self._commits + 1
        self._read_within(_AFTER_A_MOVE if by_us else self._every)

    def holds_back(self, is_due: bool) -> bool:
        """Whether a timer or deadline must wait. Reading the forge plays it, after any votes."""
        if not (is_due and self.courier and self.courier.has_forge):
            self._waiting_since = None
            return False
        self._waiting_since = since = self._waiting_since or time.monotonic()
        self._read_within(_RETRY)
        return time.monotonic() - since < PATIENCE

    def _read_within(self, seconds: float) -> None:
        self._read_after = min(self._read_after, seconds)
        self._wake.set()

    def _run(self) -> None:
        while not self._is_stopping:
            self._round()
            self._wake.wait(0.5)
            self._wake.clear()
        if self._is_unpushed:
            self._push()

    def _round(self) -> None:
        if self._is_unpushed and time.monotonic() >= self._pushed_at + _RETRY:
            self._push()
        if time.monotonic() >= self._read_at + self._read_after:
            self._read_after = self._every
            if self.courier and self.courier.has_forge:
                self._try("forge", self._read)
            self._read_at = time.monotonic()
        if self._commits >= _COMMITS_UNPACKED:
            self._commits = 0
            self._repo.pack_lightly()

    def _push(self) -> None:
        self._is_unpushed = False
        if self.courier and not self._try("origin", self.courier.push):
            self._is_unpushed, self._pushed_at = True, time.monotonic()

    def _read(self) -> None:
        assert self.courier
        reading = self.courier.read(self.heard_until)
        if reading.time > self._read_until:
            # Where several deadlines have passed, each waits its own time.
            self._read_until, self._waiting_since = reading.time, None
        warnings = reading.warnings
        for warning in warnings:
            if warning not in self._warned:
                self._warn(warning)
        self._warned = warnings

    def _try(self, kind: Kind, errand: Callable[[], None]) -> bool:
        try:
            errand()
        except (Invalid, Unavailable, OSError) as failure:
            self._troubles.report(kind, failure)
            return False
        except Exception as error:
            # If this thread ended, nothing would be pushed again and nobody would know.
            logging.getLogger(__name__).exception("An errand failed")
            self._troubles.report(kind, Unavailable(f"the server met {type(error).__name__}"))
            return False
        self._troubles.clear(kind)
        return True
