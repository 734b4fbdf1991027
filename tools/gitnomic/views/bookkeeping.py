"""Entering a record's changes in the players' ledgers."""

from collections.abc import Iterator

from gitnomic.model import effects as e
from gitnomic.model import values
from gitnomic.model.proposal import Proposal
from gitnomic.model.record import Record
from gitnomic.model.values import quantities
from gitnomic.views.causes import occasion_of
from gitnomic.views.episodes import (
    Shift,
)
from gitnomic.views.ledgers import LedgerRow, begun_with
from gitnomic.views.past import Chronicle
from gitnomic.views.rounds import Round


def keep_books(
    past: Chronicle, record: Record, shifts: list[Shift], number: int | None, during: Round
) -> list[tuple[str, LedgerRow]]:
    """Returns the new rows, each with its player. They lead to the event that comes next."""
    changes = [(shift, *change) for shift in shifts for change in _changes(shift)]
    rows: list[tuple[str, LedgerRow]] = []
    if not changes:
        return rows
    occasion = occasion_of(record, past.game) if number is None else number
    outcome = "" if number is None else _outcome(past.proposal(number), record)
    # What a new round clears away was not at stake in the decision that brought it.
    deciding = bool(record.closed) and during.seq != record.seq
    for shift, name, change, total in changes:
        given = (name, change, total, shift.cause, occasion, during.number, shift.steps)
        row = LedgerRow(record.seq, record.input.time, *given, len(past.events), outcome)
        rows.append((str(shift.path[1]), row))
        _enter(past, *rows[-1], during)
        # What a proposal grants once says nothing of what the game is played for.
        if deciding and shift.cause.proposal is None:
            past.stakes[name] += abs(change)
            during.stakes[name] += abs(change)
    return rows


def _changes(shift: Shift) -> Iterator[tuple[str, int, int]]:
    """The name, change and new total of each of a player's numbers that it moved."""
    path = shift.path
    if path[0] == "players" and len(path) > 1 and all(isinstance(step, str) for step in path):
        old, new = (quantities(v, values.dotted(path[2:])) for v in (shift.old, shift.new))
        for name in {**old, **new}:
            total = new.get(name, 0)
            if (change := total - old.get(name, 0)) or shift.steps:
                yield name, change, total


def _outcome(proposal: Proposal, record: Record) -> str:
    if proposal.status != "open":
        return proposal.status
    if any(isinstance(effect, e.Opened) for effect in record.effects):
        return "revised" if proposal.revision else "made"
    return "open"


def _enter(past: Chronicle, player: str, row: LedgerRow, during: Round) -> None:
    past.ledgers[player].append(row)
    past.booked.setdefault(player, set()).add(row.quantity)
    during.moves[row.quantity] += 1
    if during.number > 1 and row.seq == during.seq:
        course = begun_with(row.total, row.quantity, during)
    else:
        course = past.course(player, row.quantity, during)
        course.add(row)
    past.courses[during.number, player, row.quantity] = course
