"""What is wrong with the machine or the network, for the referee to see."""

from collections.abc import Callable
from typing import Literal

from gitnomic.model.problem import Invalid, Problem, Unavailable

Kind = Literal["files", "saving", "origin", "forge", "slack", "discord"]
Failure = Invalid | Unavailable | OSError

HEADLINES: dict[Kind, str] = {
    "files": "The game cannot be opened, so no move is played.",
    "saving": "Moves cannot be saved. None is half played, and each player is told to try again.",
    "origin": "The game cannot be pushed. It is safe here, and is pushed as soon as it can be.",
    "forge": "The forge cannot be read. What is said there is played as soon as it can be.",
    "slack": "The bot on Slack is held up. It catches up as soon as it can.",
    "discord": "The bot on Discord is held up. It catches up as soon as it can.",
}


def problems_of(failure: Failure) -> tuple[Problem, ...]:
    if isinstance(failure, Invalid):
        return failure.problems
    return (Problem(str(failure), hint=failure.hint if isinstance(failure, Unavailable) else ""),)


class Troubles:
    """`on_change` is told of each that begins, changes or, with no problems, ends."""

    def __init__(self, on_change: Callable[[Kind, tuple[Problem, ...]], None]) -> None:
        self._found: dict[Kind, tuple[Problem, ...]] = {}
        self._on_change = on_change

    @property
    def now(self) -> dict[Kind, tuple[Problem, ...]]:
        return dict(self._found)

    def report(self, kind: Kind, failure: Failure) -> None:
        if (problems := problems_of(failure)) != self._found.get(kind):
            self._found[kind] = problems
            self._on_change(kind, problems)

    def clear(self, kind: Kind) -> None:
        if self._found.pop(kind, None):
            self._on_change(kind, ())
