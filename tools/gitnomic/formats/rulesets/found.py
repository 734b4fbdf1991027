"""What reading someone's ruleset gives."""

from typing import Any

from msgspec import Struct

from gitnomic.model.problem import Problem


class FoundRule(Struct, frozen=True):
    id: str
    title: str
    text: str
    # None where the source does not say.
    mutable: bool | None = None
    # What else the source records about the rule, for its front matter.
    details: dict[str, Any] = {}
    file: str = ""
    line: int = 0

    def warning(self, message: str, hint: str = "") -> Problem:
        return Problem(message, self.file, self.line, hint, warning=True)


class LeftOut(Struct, frozen=True):
    """A passage that belongs to no rule."""

    file: str
    line: int
    text: str


class Found(Struct, frozen=True):
    rules: tuple[FoundRule, ...]
    # How the rules were told apart, in words.
    method: str
    left_out: tuple[LeftOut, ...] = ()
    debris: tuple[str, ...] = ()
    warnings: tuple[Problem, ...] = ()
