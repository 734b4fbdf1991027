"""Whether each seed came from the source that the game had at the time."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from gitnomic.engine.dice import rehearsal_seed
from gitnomic.formats import settings
from gitnomic.formats.text import decode
from gitnomic.model.config import Config, DiceConfig, DiceSource
from gitnomic.model.game import Game
from gitnomic.model.inputs import Wait
from gitnomic.model.problem import Invalid, Problem
from gitnomic.model.record import Record, Seed
from gitnomic.play.checks.batches import Batches
from gitnomic.store.history import History

_QUICKNET = Config(dice=DiceConfig("beacon")).dice_source


def _told(source: DiceSource) -> str:
    if source.source == "beacon":
        chosen = f"the beacon with key {source.key[:16]}…, genesis {source.genesis}"
        return "drand quicknet" if source == _QUICKNET else f"{chosen}, period {source.period}"
    return f"{source.source} dice" + (f' with the seed "{source.seed}"' if source.seed else "")


class DiceCheck:
    """Is told of each record in turn, and adds to `notes`.

    The log names its source from format 2 on. The settings in git's history are a second witness,
    and for format 1 the only one.
    """

    def __init__(self, root: Path, config: Config, history: History, notes: list[str]) -> None:
        self._config, self._history, self._notes = config, history, notes
        self._batches = Batches(root, history, notes)
        self._last: DiceSource | None = None
        self._has_chosen_beacon = False

    @cached_property
    def _committed(self) -> list[tuple[int, DiceSource | None]]:
        """Each setting that was committed, with the last record that was logged under it."""
        found = []
        for commits, data in self._history.versions(settings.FILE):
            try:
                source = settings.read_config(decode(data, settings.FILE)).dice_source
            except Invalid:
                source = None
            found.append((self._history.stage(commits[-1]).seq, source))
        return found

    def _settings_at(self, seq: int) -> DiceSource | None:
        if not self._history.covers(seq):
            return None
        place = bisect_left(self._committed, seq, key=lambda setting: setting[0])
        return self._committed[place][1] if self._committed[place:] else self._config.dice_source

    def see(self, game: Game, record: Record) -> str:
        """Returns what is wrong with its dice."""
        source, seed = record.input.dice or game.dice, record.dice and record.dice.seed
        if source and source.source != "rehearsal" and isinstance(record.input.move, Wait):
            return "it moves the clock, which only a rehearsal can"
        if seed:
            committed = self._settings_at(record.seq)
            if source is None:
                source = self._presumed(seed, record.seq, committed)
                # A seed that was never committed is the host's word, as local dice are.
                seed = Seed("local", seed.value) if source.source == "local" else seed
            if wrong := _misfit(seed, record.seq, source, committed):
                return wrong
            self._has_chosen_beacon |= source.source == "beacon" and source != _QUICKNET
        if source and self._last and self._last != source:
            change = f"from {_told(self._last)} to {_told(source)}"
            self._notes.append(f"record {record.seq}: the dice change {change}")
        self._last = source or self._last
        return self._batches.see(record, source)

    def _presumed(self, seed: Seed, seq: int, committed: DiceSource | None) -> DiceSource:
        """The settings of a game on one machine may have been in use before they were committed."""
        known = [s for s in (committed, self._config.dice_source) if s and s.source == seed.source]
        if seed.source == "beacon":
            beacon = Config(dice=DiceConfig("beacon"), beacon=self._config.beacon)
            return known[0] if known else beacon.dice_source
        fitting = [source for source in known if seed == rehearsal_seed(source.seed, seq)]
        return [*fitting, *known, DiceSource("local")][0]

    def finish(self, last: int) -> Iterator[Problem]:
        now = self._config.dice_source
        if self._last and self._last != now:
            self._notes.append(
                f"nomic.toml changes the dice from {_told(self._last)} to {_told(now)}"
            )
        if self._has_chosen_beacon or (now.source == "beacon" and now != _QUICKNET):
            self._notes.append("the game has a beacon of the host's choosing, not drand quicknet")
        return self._batches.finish(last)


def _misfit(seed: Seed, seq: int, source: DiceSource, committed: DiceSource | None) -> str:
    if committed and committed.source == "beacon" and source != committed:
        return f"it rolls with {_told(source)}, and nomic.toml then named {_told(committed)}"
    if source.source == "rehearsal" and seed != rehearsal_seed(source.seed, seq):
        return "its dice do not come from the rehearsal's seed"
    if seed.source != source.source or (seed.source != "beacon" and (seed.round or seed.place)):
        return f"its dice are not the game's, which then had {_told(source)}"
    return ""
