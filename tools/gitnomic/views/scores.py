"""Standings, and how they came about, for whatever numbers the players have."""

from collections import Counter
from dataclasses import dataclass

from gitnomic.formats.standings import Ranking
from gitnomic.model import values
from gitnomic.model.values import quantities
from gitnomic.views import ranking
from gitnomic.views.ledgers import LedgerRow
from gitnomic.views.past import Chronicle
from gitnomic.views.rounds import Round


@dataclass(frozen=True)
class Standings:
    """`rows` has each player's numbers, in the order of `columns`, the leader first.

    The first `shown` columns are those that `ranking` names. With none, the order is a guess.
    """

    columns: list[str]
    rows: dict[str, list[int | None]]
    ranking: Ranking | None = None
    shown: int | None = None


def standings(past: Chronicle, during: Round | None = None) -> Standings:
    """As they are now, or as that round left them."""
    game, winners = (during.game, during.winners) if during else (past.game, past.game.winners)
    names = dict.fromkeys([*game.playing(idle=True), *winners])
    held = {name: quantities(game.players.get(name, {})) for name in names}
    rows = (game.players.get(name, {}) for name in names)
    plain = {key for row in rows for key, value in row.items() if values.is_integer(value)}
    said = ranking.declared(game)
    named = ranking.columns(said, {key for row in held.values() for key in row}) if said else []
    columns = [*named, *_guessed(past, during or past.rounds[-1], plain.difference(named))]
    scores = {name: row.get(columns[0]) if columns else None for name, row in held.items()}
    order = ranking.ranked(game, scores, winners, bool(said and said.is_lowest_first))
    numbers = {name: [held[name].get(key) for key in columns] for name in order}
    return Standings(columns, numbers, said, len(named) or None)


def _guessed(past: Chronicle, during: Round, names: set[str]) -> list[str]:
    """What the rules pay out most at decisions is the likeliest to be the score."""
    # Until a round's own decisions pay, those of the rounds before it are the guide.
    if during is past.rounds[-1]:
        earlier = past.stakes - during.stakes
    else:
        earlier = sum((other.stakes for other in past.rounds[: during.number - 1]), Counter())
    stakes, moves = during.stakes, during.moves
    return sorted(names, key=lambda key: (-stakes[key], -earlier[key], -moves[key], key))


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
