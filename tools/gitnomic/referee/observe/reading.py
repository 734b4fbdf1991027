"""Whose pull requests are read, and for how long."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from gitnomic.engine.index import Indexer
from gitnomic.forges.snapshot import Account
from gitnomic.formats.edits import Touched, draft_of_files
from gitnomic.model.game import Game
from gitnomic.model.problem import Problem
from gitnomic.model.proposal import Draft
from gitnomic.play.moves import Read
from gitnomic.play.runner import Engine
from gitnomic.sandbox.program import Overrun
from gitnomic.store.shipped import LIBRARY

# Past this, the heads that are left wait until what has been read is pushed.
_SECONDS = 30


@dataclass
class Reader:
    """Reads in the sandbox, since Markdown can be written so as to take a parser very long."""

    engine: Engine | None = None
    is_player: Callable[[Account], bool] = lambda account: True
    seconds: float = 0

    @property
    def is_spent(self) -> bool:
        return self.seconds > _SECONDS

    def read(self, touched: Touched, title: str) -> Read:
        if self.engine is None:
            return draft_of_files(touched, LIBRARY, title)
        began = time.monotonic()
        found = self.engine.ask(_read, Game(), touched, title)
        self.seconds += time.monotonic() - began
        return found


def _read(indexer: Indexer, game: Game, touched: Touched, title: str) -> Read:
    try:
        with indexer.sandbox.working("read"):
            return draft_of_files(touched, LIBRARY, title)
    except Overrun:
        message, file = "this takes too long, or too much memory, to read", min(touched)
        return Draft(title, "", ()), [Problem(message, file, 1, "Split it into several proposals.")]
