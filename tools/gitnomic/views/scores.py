"""Standings, and how they came about, for whatever numbers the players have."""

from collections import Counter
from dataclasses import dataclass

from gitnomic.model import values
from gitnomic.views.chronicle import Chronicle
from gitnomic.views.ledgers import LedgerRow
from gitnomic.views.rounds import Round


@dataclass(frozen=True)
class Standings:
    """`rows` has each player's numbers, in the order of `columns`, the leader first."""

    columns: list[str]
    rows: dict[str, list[int | None]]


def standings(past: Chronicle, during: Round | None = None) -> Standings:
    """As they are now, or as that round left them.

    Only the rules know what wins. What decisions pay out most is the best guess at the score.
    """
    game, winners = (during.game, during.winners) if during else (past.game, past.game.winners)
    during = during or past.rounds[-1]
    names = dict.fromkeys([*game.playing(idle=True), *winners])
    held = {name: game.players.get(name, {}) for name in names}
    plain = {key for row in held.values() for key, v in row.items() if values.is_integer(v)}
    # Until a round's own decisions pay, those of the rounds before it are the guide.
    if during is past.rounds[-1]:
        earlier = past.stakes - during.stakes
    else:
        earlier = sum((other.stakes for other in past.rounds[: during.number - 1]), Counter())
    stakes, moves = during.stakes, during.moves
    columns = sorted(plain, key=lambda key: (-stakes[key], -earlier[key], -moves[key], key))
    rows = {
        name: [row[key] if values.is_integer(row.get(key)) else None for key in columns]
        for name, row in held.items()
    }

    def place(name: str) -> tuple[bool, bool, int]:
        score = rows[name][0] if columns else 0
        return name not in winners, game.roster[name].idle, -(score or 0)

    return Standings(columns, {name: rows[name] for name in sorted(rows, key=place)})


def course(
    past: Chronicle, player: str, quantity: str, during: Round | None = None
) -> list[LedgerRow]:
    """Each change to one of a player's numbers, in the whole game or in one round.

    In a later round, the first is what they began it with, if that was anything.
    """
    if during:
        return list(past.course(player, quantity, during).rows)
    return [entry for entry in past.ledgers.get(player, []) if entry.quantity == quantity]


def label(quantity: str) -> str:
    return quantity.replace("_", " ").replace(".", " ")
