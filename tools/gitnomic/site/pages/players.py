"""The standings, and each player's page with their ledger."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from gitnomic.model.proposal import Proposal
from gitnomic.site import addresses
from gitnomic.site.chart import Chart, chart
from gitnomic.site.drawing import draw
from gitnomic.site.page import Page, leaves
from gitnomic.site.source import Source
from gitnomic.views import duties, tables


def charts(source: Source, players: Sequence[str], most: int) -> list[Chart]:
    found: list[Chart] = []
    for quantity in source.standings.columns:
        if len(found) < most and (drawn := chart(source.past, players, quantity)):
            found.append(drawn)
    return found


def pages(source: Source) -> Iterator[Page]:
    game, standings = source.game, source.standings
    others = [seat for name, seat in game.roster.items() if name not in standings.rows]
    body = draw(
        "players.html", source, charts=charts(source, list(standings.rows), 6), others=others
    )
    yield Page("players/", "Players", "Players", body, gist="Standings, scores and charts.")
    authored = defaultdict(list)
    for _, story in sorted(source.past.stories.items()):
        authored[story.proposal.author].append(story.proposal)
    covered = source.covered
    for name in game.roster:
        yield from _player(source, name, authored[name], covered)


def _player(
    source: Source, name: str, proposals: list[Proposal], covered: set[str]
) -> Iterator[Page]:
    game, address = source.game, addresses.player(name)
    seat, held = game.roster[name], game.players.get(name, {})
    numbers = {key: held[key] for key in source.standings.columns if type(held.get(key)) is int}
    views = [view for view in source.views if view.player == name]
    # The views are drawn only for those who still play, so they stand for no one else's state.
    hidden = covered if seat.status == "playing" else set()
    rest = tables.uncovered(
        {k: v for k, v in held.items() if k not in numbers}, "players.*", hidden
    )
    ledger, *older = leaves(source.past.ledgers.get(name, []), address, 200, "ledger")
    made, *earlier = leaves(proposals, address, 100, "proposals")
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
        made=made,
        won=[past for past in source.past.rounds[:-1] if name in past.winners],
    )
    yield Page(address, name, "Players", body, gist="Player: scores, ledger and proposals.")
    for leaf in older:
        body = draw("player-past.html", source, seat=seat, ledger=leaf, made=None)
        yield Page(leaf.address, leaf.titled(f"Ledger of {name}"), "Players", body)
    for more in earlier:
        body = draw("player-past.html", source, seat=seat, ledger=None, made=more)
        yield Page(more.address, more.titled(f"Proposals by {name}"), "Players", body)
