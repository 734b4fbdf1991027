"""Whether a roll of the beacon's has the round and the place that were fixed before it."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec import Struct

from gitnomic.beacon import archive
from gitnomic.beacon.rounds import due
from gitnomic.model import clock
from gitnomic.model.config import BeaconConfig, DiceSource
from gitnomic.model.inputs import Due, Edit, Input, Refused
from gitnomic.model.problem import Problem
from gitnomic.model.record import Record
from gitnomic.play.checks.requests import Requests, SealedEvent
from gitnomic.store.history import History
from gitnomic.store.state_files import SEALED

# A comment wakes the referee at once, and a timer waits for the hourly run.
_LONG_FOR_A_MOVE, _LONG_FOR_A_TIMER = 15 * clock.MINUTE, 2 * clock.HOUR
_HINT = f"`git log -p -- {SEALED}` shows each batch as it was sealed."


class _Agenda(Struct, frozen=True):
    time: int
    events: tuple[SealedEvent, ...] = ()


class Sealed(Struct, frozen=True):
    """A batch, as much of it as is needed here, and the first commit that had it."""

    round: int
    first: int
    agenda: _Agenda
    done: int = 0
    commit: str = ""


def sealed_in(history: History) -> dict[tuple[int, int], Sealed]:
    """By first record and round."""
    found: dict[tuple[int, int], Sealed] = {}
    for commits, data in history.versions(SEALED):
        with suppress(ValueError):
            batch = msgspec.structs.replace(
                msgspec.json.decode(data, type=Sealed), commit=commits[0]
            )
            if not batch.done:
                found.setdefault((batch.first, batch.round), batch)
    return found


class Batches:
    """Is told of each record in turn."""

    def __init__(self, root: Path, history: History, notes: list[str]) -> None:
        self._root, self._history, self._notes = root, history, notes
        self._rolled = archive.batches(root)
        self._firsts = [signed.first for signed in self._rolled]
        self._uses = Counter(signed.round for signed in self._rolled)
        # The first record of the latest batch, and the first since that cannot have been sealed.
        self._opening: Record | None = None
        self._intruder = 0
        # What a live server sealed in that batch; None if this copy lacks the commit.
        self._requests: Requests | None = Requests()
        self._is_checked = False
        self._unseen = 0

    @cached_property
    def _sealed(self) -> dict[tuple[int, int], Sealed]:
        return sealed_in(self._history)

    def see(self, record: Record, source: DiceSource | None) -> str:
        """Returns what is wrong with its dice, if they claim to be the beacon's."""
        place, given = bisect_right(self._firsts, record.seq), record.input
        batch = self._rolled[place - 1] if place else None
        if batch and batch.first == record.seq:
            if self._owed:
                return f"the move {self._owed} was sealed in the batch before, and never played"
            self._opening, self._intruder, self._is_checked = record, 0, False
            self._requests = self._requests_in(batch)
        if not (isinstance(given.move, Due | Edit) or self._was_sealed(given)):
            if self._owed:
                return f"it has the place of the move {self._owed}, which was sealed"
            self._intruder = self._intruder or record.seq
        if not (source and record.dice and record.dice.seed.source == "beacon"):
            return ""
        beacon = source.beacon
        if wrong := archive.seed_problem(self._root, beacon, record):
            return wrong
        seed, opening = record.dice.seed, self._opening
        if not (batch and opening) or (seed.round, seed.place) != (
            batch.round,
            record.seq - batch.first,
        ):
            return f"its batch does not give it place {seed.place} in round {seed.round}"
        if self._uses[batch.round] > 1 and self._is_shared(batch):
            return f"round {batch.round} rolled more than one batch"
        if self._intruder:
            return f"record {self._intruder} was slipped into its batch, which shifts its dice"
        return self._against_history(record, batch, opening, beacon)

    @property
    def _owed(self) -> str:
        return self._requests.owed if self._requests else ""

    def _requests_in(self, batch: archive.Signed) -> Requests | None:
        if sealed := self._sealed.get((batch.first, batch.round)):
            return Requests(sealed.agenda.events)
        return Requests() if self._history.covers(batch.first) else None

    def _was_sealed(self, given: Input) -> bool:
        """A move from the forge is taken at its word here, and is for an audit to check."""
        if self._requests is None:
            return bool(given.account or given.origin)
        return self._requests.tick_off(given) or bool(given.account and not self._requests.are_all)

    def _is_shared(self, batch: archive.Signed) -> bool:
        """Two beacons may each have a round of that number."""
        return sum(other.signature == batch.signature for other in self._rolled) > 1

    def _against_history(
        self, record: Record, batch: archive.Signed, opening: Record, beacon: BeaconConfig
    ) -> str:
        given, sealed = opening.input, self._sealed.get((batch.first, batch.round))
        is_covered = self._history.covers(batch.first)
        if sealed and record.input.time > max(sealed.agenda.time, given.time):
            return f"it came after the batch for round {batch.round} was sealed"
        if is_covered and not sealed:
            return f"no batch was sealed for round {batch.round} from record {batch.first}"
        if not (sealed or opening.dice or given.killed or isinstance(given.move, Refused)):
            return f"its batch begins at record {batch.first}, which rolls nothing"
        if not self._is_checked:
            self._is_checked, self._unseen = True, self._unseen + (sealed is None)
            delay = due(beacon, batch.round) - given.time
            if delay > (_LONG_FOR_A_TIMER if isinstance(given.move, Due) else _LONG_FOR_A_MOVE):
                late = f"{delay // clock.MINUTE:,} minutes after the input"
                self._notes.append(f"record {batch.first}: round {batch.round} was named {late}")
        return ""

    def finish(self, last: int) -> Iterator[Problem]:
        if self._unseen:
            self._notes.append(
                f"this copy lacks the commits that sealed {self._unseen:,} of the batches, so "
                "their rounds are the log's word; `git fetch --unshallow` brings them"
            )
        for one, following in zip(self._rolled, self._rolled[1:], strict=False):
            if one.first == following.first:
                self._notes.append(f"record {one.first}: round {one.round} was named, and not used")
        rolled = {(signed.first, signed.round) for signed in self._rolled}
        waiting = list(self._sealed)[-1:] if (self._root / SEALED).exists() else []
        if self._owed and not (waiting and waiting[0] in rolled):
            message = f"the move {self._owed} was sealed in the last batch, and never played"
            yield Problem(message, archive.FOLDER, 1, _HINT)
        for first, number in self._sealed:
            if (first, number) not in rolled and ((first, number) not in waiting or first <= last):
                message = (
                    f"record {first}: its batch was sealed for round {number}, and never rolled"
                )
                yield Problem(message, archive.FOLDER, 1, _HINT)
