"""A game that is kept open between moves, and opened again when something else has touched it."""

from collections.abc import Callable, Sequence
from functools import reduce
from pathlib import Path

from gitnomic.live.grants import Moment
from gitnomic.model.fold import fold
from gitnomic.model.game import Game
from gitnomic.model.record import Record
from gitnomic.store import log, watching
from gitnomic.store.files import read_config
from gitnomic.store.store import Store, load

# Told the records that are new, or None if the log no longer goes on from what it was.
Listener = Callable[[Sequence[Record] | None], None]


class Keeping:
    """Any thread may read `moment`, ask `is_behind` and set `owner`."""

    def __init__(self, root: Path, moment: Moment, on_opened: Listener) -> None:
        self.root, self._on_opened = root, on_opened
        self._known, self.owner = (moment.game, moment.config), moment.owner
        self._store: Store | None = None
        # Many moves leave the game as it was, so only the log shows that one has been undone.
        self._last = log.since(root, moment.game.seq - 1)[:1]
        self._stamp = watching.Stamp([], [], [])
        self._glance: watching.Stats = []

    @property
    def moment(self) -> Moment:
        return Moment(*self._known, self.owner)

    @property
    def is_behind(self) -> bool:
        """Whether a move has been committed that nobody has been told of."""
        return watching.glance(self.root) != self._glance

    @property
    def is_stale(self) -> bool:
        return self._store is None or watching.stamp(self.root) != self._stamp

    def store(self) -> Store:
        """The caller holds the game's lock."""
        if self._store is None or self.is_stale:
            # Taken first, so that an edit made during the reading is read next time.
            self._store, self._stamp = None, watching.stamp(self.root)
            try:
                config, store = read_config(self.root), load(self.root)
                store.require_branch()
                store.tidies, records, seq = False, self._since(store.game), store.game.seq
                self._known, self._last = (store.game, config), log.since(self.root, seq - 1)[:1]
                self._on_opened(records)
                self._store = store
            finally:
                self.settle()
        return self._store

    def follow(self, store: Store, last: Record) -> None:
        """Takes in a commit that was made on the store."""
        game, config = self._known
        self._stamp = watching.after_commit(
            self.root, self._stamp, store.game.rules is not game.rules
        )
        self._known, self._last = (store.game, config), [last]

    def settle(self) -> None:
        """Everyone has been told of the last commit."""
        self._glance = watching.glance(self.root)

    def forget(self) -> None:
        self._store = None

    def _since(self, game: Game) -> list[Record] | None:
        known = self.moment.game
        overlap = len(self._last)
        records = log.since(self.root, known.seq - overlap)
        if [*map(log.encode, records[:overlap])] != [*map(log.encode, self._last)]:
            return None
        del records[:overlap]
        try:
            return records if reduce(fold, records, known) == game else None
        except (LookupError, ValueError, TypeError, AttributeError):
            return None
