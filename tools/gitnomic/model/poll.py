"""A question put to the players, which a rule opens and counts. It changes no rule."""

from typing import Literal

from msgspec import Struct

from gitnomic.model.values import Json


class Poll(Struct, frozen=True):
    """`rule` is the key of the rule that runs it, and `meta` is what that rule keeps with it.

    `tally` is the rule's own count, by labels of its own, and `reason` explains the result.
    """

    number: int
    rule: str
    question: str
    options: tuple[str, ...]
    opened: int
    deadline: int
    voters: tuple[str, ...] = ()
    # Set if its voters are the active players, whoever those are from moment to moment.
    for_all: bool = False
    author: str = ""
    # How to answer, in the rule's words.
    help: str = ""
    meta: dict[str, Json] = {}
    ballots: dict[str, tuple[str, ...]] = {}
    tally: dict[str, int] = {}
    status: Literal["open", "closed"] = "open"
    winners: tuple[str, ...] = ()
    reason: str = ""
    closed: int | None = None
    # What an answer begins with, which differs where a rule has its own /answer.
    verb: str = "/answer"

    @property
    def answers(self) -> dict[str, tuple[str, ...]]:
        """The ballots that count."""
        return {voter: self.ballots[voter] for voter in self.voters if voter in self.ballots}

    @property
    def yet_to_answer(self) -> list[str]:
        return [voter for voter in self.voters if voter not in self.ballots]

    def command(self, *options: str) -> str:
        """What a voter says to give that answer."""
        words = (f'"{option}"' if " " in option else option for option in options)
        return " ".join([f"{self.verb} {self.number}", *words])
