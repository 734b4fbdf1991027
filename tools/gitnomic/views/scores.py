"""Standings, and how they came about, for whatever numbers the players have."""

from collections import Counter
from dataclasses import dataclass

from gitnomic.model import values
from gitnomic.views.chronicle import Chronicle, LedgerRow


@dataclass(frozen=True)
class Standings:
    """`rows` has each player's numbers, in the order of `columns`, the leader first."""

    columns: list[str]
    rows: dict[str, list[int | None]]


def standings(past: Chronicle) -> Standings:
    """Only the rules know what wins. What decisions pay out most is the best guess at the score."""
    game = past.game
    names = dict.fromkeys([*game.playing(idle=True), *game.winners])
    held = {name: game.players.get(name, {}) for name in names}
    plain = {key for row in held.values() for key, v in row.items() if values.is_integer(v)}
    moves = Counter(entry.quantity for ledger in past.ledgers.values() for entry in ledger)
    columns = sorted(plain, key=lambda key: (-past.stakes[key], -moves[key], key))
    rows = {
        name: [row[key] if values.is_integer(row.get(key)) else None for key in columns]
        for name, row in held.items()
    }

    def place(name: str) -> tuple[bool, bool, int]:
        score = rows[name][0] if columns else 0
        return name not in game.winners, game.roster[name].idle, -(score or 0)

    return Standings(columns, {name: rows[name] for name in sorted(rows, key=place)})


def course(past: Chronicle, player: str, quantity: str) -> list[LedgerRow]:
    """Each change to one of a player's numbers."""
    return [entry for entry in past.ledgers.get(player, ()) if entry.quantity == quantity]


def label(quantity: str) -> str:
    return quantity.replace("_", " ").replace(".", " ")
