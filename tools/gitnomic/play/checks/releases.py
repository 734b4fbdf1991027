"""Which release wrote each record, going by the log."""

import re
from collections.abc import Iterable

from packaging.version import InvalidVersion, Version

from gitnomic import __version__
from gitnomic.model.config import FORMAT
from gitnomic.model.game import Game
from gitnomic.model.inputs import Checkpoint, Start
from gitnomic.model.record import Record

_OWN = Version(__version__)
# A newer engine may play a game of format 1, but does not say so, and writes as that release did.
_OF_FORMAT_1 = Version("0.1.0")


def _release(engine: str) -> Version | None:
    found = re.match(r"gitnomic ([^\s,]+)", engine)
    try:
        return Version(found[1]) if found else None
    except InvalidVersion:
        return None


class Releases:
    def __init__(self, named: str = "") -> None:
        self._named = Version(named) if named else None
        # That of the record last seen.
        self.writer = _OWN

    @property
    def named(self) -> str:
        """The last release that a record has named, if any."""
        return str(self._named or "")

    @property
    def is_earlier(self) -> bool:
        return self.writer < _OWN

    @property
    def is_later(self) -> bool:
        return self.writer > _OWN

    def see(self, game: Game, record: Record) -> str:
        """Returns what is wrong with the record as one that names a release."""
        move, wrong = record.input.move, ""
        begins = isinstance(move, Start) and game.phase == "lobby" and not record.refusal
        if isinstance(move, Checkpoint | Start) and (begins or isinstance(move, Checkpoint)):
            before, self._named = self._named, _release(move.engine)
            if self._named is None:
                wrong = "it names no release"
            elif before and self._named < before:
                wrong = f"it goes back from release {before} to {self._named}"
        does_more = record.effects or record.dice or record.refusal or record.faults
        if isinstance(move, Checkpoint) and (does_more or record.input.time != game.time):
            wrong = "a checkpoint does nothing, and this one does"
        if record.input.format > FORMAT:
            wrong = f"it names format {record.input.format}, which this release does not have"
        is_old = max(game.format, record.input.format) == 1
        self.writer = min(self._named or _OWN, _OF_FORMAT_1) if is_old else self._named or _OWN
        return wrong


def later_than_own(records: Iterable[Record]) -> str:
    """The release that took over last, if that is later than this one."""
    moves = (record.input.move for record in records if not record.refusal)
    named = (_release(move.engine) for move in moves if isinstance(move, Checkpoint | Start))
    latest = max(filter(None, named), default=_OWN)
    return str(latest) if latest > _OWN else ""
