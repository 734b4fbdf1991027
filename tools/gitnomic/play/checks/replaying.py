"""Running a log's inputs again, on every core.

A record depends only on the game before it, and folding gives that game without running any rule.
So each sandbox takes a stint of the log, while this process reads ahead and checks the results.
"""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from itertools import zip_longest

from gitnomic.engine.index import Indexer
from gitnomic.engine.step import step
from gitnomic.model.fold import fold
from gitnomic.model.game import Game
from gitnomic.model.problem import Invalid, Unavailable
from gitnomic.model.record import Record
from gitnomic.sandbox.child import Child, Killed
from gitnomic.sandbox.forking import cores
from gitnomic.sandbox.runtime import Sandbox
from gitnomic.store import log

# Long enough that sending the game costs little, and short enough that the cores finish together.
STINT_RECORDS, _STINT_BYTES = 500, 1_000_000
# This process could not keep more of them busy.
_MOST_CORES = 6


# A record, with its file and line.
_Entry = tuple[Record, str, int]
# The same, and what the rules gave: that very record if the two are alike, or None if unknown.
Replayed = tuple[Record, str, int, Record | None]


@dataclass
class _Stint:
    before: Game
    entries: list[_Entry] = field(default_factory=list)
    # Each record as this engine writes it.
    lines: list[bytes] = field(default_factory=list)
    size: int = 0


def replayed(game: Game, entries: Iterable[_Entry]) -> Generator[Replayed, None, None]:
    """Each entry in order. Damage to the log is raised only once all before it has been given."""
    # The spare one has a core while another waits for its next stint.
    count, damage = min(cores(), _MOST_CORES) + 1, None
    with ExitStack() as stack:
        sandboxes = deque(stack.enter_context(closing(_Sandbox())) for _ in range(count))
        try:
            for stint in _stints(game, entries):
                done = sandboxes[0].finish()
                sandboxes[0].begin(stint)
                sandboxes.rotate(-1)
                yield from done
        except Invalid as invalid:
            damage = invalid
        for sandbox in sandboxes:
            yield from sandbox.finish()
    if damage:
        raise damage


def _stints(game: Game, entries: Iterable[_Entry]) -> Iterator[_Stint]:
    """They end with the first record that does not fit the game, if there is one."""
    stint, damage = _Stint(game), None
    try:
        for record, file, line in entries:
            stint.entries.append((record, file, line))
            stint.lines.append(log.encode(record))
            stint.size += len(stint.lines[-1])
            game = log.folded(game, record, file, line)
            if len(stint.entries) >= STINT_RECORDS or stint.size >= _STINT_BYTES:
                yield stint
                stint = _Stint(game)
    except Invalid as invalid:
        damage = invalid
    if stint.entries:
        yield stint
    if damage:
        raise damage


class _Sandbox:
    """A child that starts when it is first needed, and again after it has been killed."""

    def __init__(self) -> None:
        self._child: Child | None = None
        self._entries: list[_Entry] = []

    def begin(self, stint: _Stint) -> None:
        self._child, self._entries = self._child or Child(), stint.entries
        self._child.send(_replay, stint.before, stint.lines)

    def finish(self) -> list[Replayed]:
        """Waits for the stint that it has begun, if any."""
        entries, self._entries = self._entries, []
        results: list[Record | bool] = []
        try:
            results = self._child.receive() if self._child and entries else []
        except (Killed, Unavailable):
            self._child = None
        return [
            (record, file, line, record if result is True else result or None)
            for (record, file, line), result in zip_longest(entries, results)
        ]

    def close(self) -> None:
        if self._child:
            self._child.close()


def _replay(
    sandbox: Sandbox, kept: dict[str, Indexer], game: Game, lines: list[bytes]
) -> list[Record | bool]:
    """In the child: True for each record that comes out the same, or else what comes out.

    It stops at an input that cannot be played. Trying that one by itself will say why.
    """
    indexer = kept.get("indexer") or kept.setdefault("indexer", Indexer(sandbox))
    results: list[Record | bool] = []
    with suppress(Exception):
        for line in lines:
            record = log.decode(line)
            again = step(indexer, game, record.input, record.dice.seed if record.dice else None)
            # Python holds True and 1 equal, and the log does not.
            results.append(log.encode(again) == line or again)
            game = fold(game, record)
    return results
