"""The standings, and each player's page with their ledger."""

from collections.abc import Iterator, Sequence
from functools import partial

from gitnomic.site import addresses
from gitnomic.site.chart import Chart, chart
from gitnomic.site.drawing import draw
from gitnomic.site.page import File, Leaf, Page
from gitnomic.site.routes import Named, One, Paged, Route, everything
from gitnomic.site.source import Source
from gitnomic.views import duties, tables
from gitnomic.views.ledgers import LedgerRow


def charts(source: Source, players: Sequence[str], most: int) -> list[Chart]:
    found: list[Chart] = []
    for quantity in source.standings.columns:
        if len(found) < most and (drawn := chart(source.past, players, quantity)):
            found.append(drawn)
    return found


def pages(source: Source) -> Iterator[Page | File]:
    return everything(routes(source))


def routes(source: Source) -> Iterator[Route]:
    yield One("players/", partial(_standings, source))
    yield Named("players/", source.game.roster, partial(_of_player, source))


def _standings(source: Source) -> Page:
    rows = source.standings.rows
    others = [seat for name, seat in source.game.roster.items() if name not in rows]
    body = draw("players.html", source, charts=charts(source, list(rows), 6), others=others)
    return Page("players/", "Players", "Players", body)


def _of_player(source: Source, name: str) -> Iterator[Route]:
    past, seat, address = source.past, source.game.roster[name], addresses.player(name)

    def older(leaf: Leaf[LedgerRow]) -> Page:
        kinds = _kinds(source, name)
        body = draw("player-past.html", source, seat=seat, ledger=leaf, kinds=kinds, made=None)
        return Page(leaf.address, leaf.titled(f"Ledger of {name}"), "Players", body)

    def earlier(leaf: Leaf[int]) -> Page:
        made = leaf.mapped(past.proposal)
        body = draw("player-past.html", source, seat=seat, ledger=None, made=made)
        return Page(leaf.address, leaf.titled(f"Proposals by {name}"), "Players", body)

    ledger = Paged(past.ledgers.get(name, []), address, 200, older, "ledger", has_front=False)
    made = Paged(past.by_author.get(name, []), address, 100, earlier, "proposals", has_front=False)
    yield One(address, lambda: _player(source, name, ledger.newest, made.newest))
    yield from (ledger, made)


def _kinds(source: Source, name: str) -> list[str]:
    return sorted(source.past.booked.get(name, ()))


def _player(source: Source, name: str, ledger: Leaf[LedgerRow], made: Leaf[int]) -> Page:
    game = source.game
    seat, held = game.roster[name], game.players.get(name, {})
    numbers = {key: held[key] for key in source.standings.columns if type(held.get(key)) is int}
    views = [view for view in source.views if view.player == name]
    # The views are drawn only for those who still play, so they stand for no one else's state.
    hidden = source.covered if seat.status == "playing" else set()
    rest = tables.uncovered(
        {k: v for k, v in held.items() if k not in numbers}, "players.*", hidden
    )
    shared = tables.uncovered(game.state, "state", source.covered)
    body = draw(
        "player.html",
        source,
        seat=seat,
        numbers=numbers,
        views=views,
        duties=duties.of_player(game, name, source.declared.get(name, ())),
        rest=rest,
        charts=charts(source, [name], 2),
        ledger=ledger,
        kinds=_kinds(source, name),
        posts=[row[0] for row in shared.rows if row[1] == name],
        made=made.mapped(source.past.proposal),
        won=[past for past in source.past.rounds[:-1] if name in past.winners],
    )
    return Page(addresses.player(name), name, "Players", body)
