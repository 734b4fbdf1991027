"""What `verify` finds."""

from dataclasses import dataclass, field

import msgspec

from gitnomic.model.problem import Problem
from gitnomic.model.values import Json

_MOST_SHOWN = 20


@dataclass
class Verdict:
    records: int = 0
    replayed: int = 0
    problems: list[Problem] = field(default_factory=list)
    # What a reader should know was the host's word or choice: kills, edits, changes of dice.
    notes: list[str] = field(default_factory=list)
    # Where the log is not what this engine would write, and an earlier one may explain that.
    differences: list[Problem] = field(default_factory=list)
    # What the forge could neither confirm nor deny.
    unchecked: list[str] = field(default_factory=list)
    # How many moves the forge confirmed; None if it was not asked.
    confirmed: int | None = None
    # How many of those replayed were run by an earlier `verify` in this clone.
    remembered: int = 0

    @property
    def shown(self) -> list[Problem]:
        """One damaged folder can give thousands. Each that the forge shows is a case of its own."""
        return self.problems[: _MOST_SHOWN if self.confirmed is None else None]

    @property
    def counts(self) -> dict[str, Json]:
        """What its JSON has beside the problems."""
        found = {
            "records": self.records,
            "replayed": self.replayed,
            "remembered": self.remembered,
            "notes": self.notes,
            "differences": msgspec.to_builtins(self.differences),
        }
        asked = {"confirmed": self.confirmed, "unchecked": self.unchecked}
        return found if self.confirmed is None else found | asked

    def make_strict(self) -> None:
        self.problems += self.differences
        self.differences = []
