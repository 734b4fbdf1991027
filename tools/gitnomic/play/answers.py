"""What a program is told of a move, through the API or over HTTP."""

import hashlib
from dataclasses import dataclass, field

import msgspec

from gitnomic.model.effects import Said
from gitnomic.model.problem import Invalid
from gitnomic.model.record import Record, Refusal
from gitnomic.model.values import Json
from gitnomic.play.table import Outcome


@dataclass(frozen=True)
class Result:
    """What came of a move. `records` are as `do --json` prints them, and `said` has their words.

    Unless it is `ok`, the first refusal gives `reason`, `hint`, the `rule` and any `problems`.
    """

    ok: bool
    reason: str
    hint: str
    rule: str
    problems: list[Json]
    said: list[str]
    records: list[Json]
    # Set if a move with this id was played before, so that nothing was played now.
    repeated: bool
    # How the text of a proposal was read, and doubts about it. They are shaped as `problems` are.
    warnings: list[Json] = field(default_factory=list)


def origin_for(kind: str, sender: str, id_: str) -> str:
    """An id is its sender's own. It is hashed because the log is public, and for good."""
    return f"{kind}:{hashlib.sha256(ascii((sender, id_)).encode()).hexdigest()[:32]}"


def plain(value: object) -> Json:
    """A copy made of JSON's types alone, so that no inner class becomes part of the promise."""
    return msgspec.json.decode(msgspec.json.encode(value))


def records_of(result: Result) -> list[Record]:
    return msgspec.convert(result.records, list[Record], str_keys=True)


def result_of(outcomes: list[Outcome]) -> Result:
    refusals = [outcome.record.refusal for outcome in outcomes if outcome.record.refusal]
    first = refusals[0] if refusals else Refusal("")
    records = [record for outcome in outcomes for record in outcome.records]
    return Result(
        not refusals,
        first.reason,
        first.hint,
        first.rule,
        plain(first.problems),
        [e.text for record in records for e in record.effects if isinstance(e, Said) and e.text],
        plain(records),
        any(outcome.repeated for outcome in outcomes),
        plain([warning for outcome in outcomes for warning in outcome.warnings]),
    )


def result_of_invalid(invalid: Invalid) -> Result:
    """For a message that could not be split into commands at all."""
    first = invalid.problems[0]
    reason = f"{first.message[0].upper()}{first.message[1:]}."
    return Result(False, reason, first.hint, "", plain(invalid.problems), [], [], False)
