"""How much a run does before it pushes, and before it leaves the rest to the next run."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from gitnomic.play.recorder import Stopwatch
from gitnomic.play.table import Table


@dataclass
class Pace:
    """A workflow's job is stopped after 30 minutes, and with it all that was not pushed."""

    push_records: int = 2000
    push_seconds: float = 30
    run_seconds: float = 600
    stopwatch: Stopwatch = field(default_factory=Stopwatch)
    began: float = field(default_factory=time.monotonic)

    @property
    def is_over(self) -> bool:
        return time.monotonic() - self.began >= self.run_seconds

    def stint(self, table: Table) -> Callable[[], bool]:
        """Says when the table has played enough for one push. What is refused counts too."""
        recorder, began = table.recorder, time.monotonic()
        recorder.stopwatch = self.stopwatch

        def is_enough() -> bool:
            is_late = time.monotonic() - began >= self.push_seconds
            return recorder.attempts >= (1 if is_late else self.push_records)

        return is_enough
