"""The live server, in a long game and at 100 proposals."""

import asyncio
import itertools
import statistics
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path
from typing import Any

from bench import games, history
from bench.hosting import Memory, Server, hosting
from bench.measure import gitnomic
from bench.report import MB, Report, say
from gitnomic.store.store import read_game
from tests.support.games import git

MOVES, QUICK_MOVES = 10_000, 1_000
# A request takes milliseconds, so it is timed more often than a command is.
_TIMES = 31
_PLAYERS = history.active()
# `{}` is the number of the newest proposal.
_PAGES = {
    "Home": "",
    "An open proposal": "proposals/{}/",
    "The list of proposals": "proposals/",
    "A player": f"players/{_PLAYERS[0]}/",
    "A rule": "rules/75/",
    "The ruleset": "rules/",
    "The state": "state/",
    "How to play": "play/",
    "The proposal form": "propose/",
    "The search index": "search/search_index.json",
}

Timed = Callable[[], Awaitable[float]]


class Players:
    """They take turns, which keeps each within their allowance and stops any from going idle."""

    def __init__(self, server: Server, game: Path) -> None:
        self.server, self.game, self.number, self.moves = server, game, 0, 0
        self._turns, self._scribe = itertools.cycle(_PLAYERS), history.Scribe()
        self._choices = {name: itertools.cycle(("against", "for")) for name in _PLAYERS}
        # Another seed than the history's, or these would be its first proposals over again.
        self._scribe.dice.seed(2)

    async def propose(self) -> None:
        answer = await self._move(next(self._turns), "propose", history.proposal(self._scribe))
        effects = (effect for record in answer for effect in record["effects"])
        self.number = next(e["proposal"]["number"] for e in effects if e["kind"] == "opened")

    async def vote(self, choice: str = "") -> int:
        """Unless a choice is given, the voter changes their mind. Returns the last record's seq."""
        name = next(self._turns)
        text = f"/vote {self.number} {choice or next(self._choices[name])}"
        return int((await self._move(name, "do", text))[-1]["seq"])

    async def votes(self, count: int, choice: str = "") -> None:
        await asyncio.gather(*(self.vote(choice) for _ in range(count)))

    async def end_the_day(self) -> None:
        await self._move(history.REFEREE, "do", "/wait 1d")

    async def read(self, *addresses: str) -> None:
        for address in addresses:
            await self.server.get(next(self._turns), address.format(self.number))

    async def check(self) -> None:
        await self.server.post(next(self._turns), "check", history.proposal(self._scribe))

    async def _move(self, name: str, route: str, text: str) -> list[dict[str, Any]]:
        self.moves += 1
        return list((await self.server.post(name, route, text))["records"])


async def _seconds(work: Callable[[], Awaitable[object]]) -> float:
    # What the last request left the server to do is no part of this one.
    await asyncio.sleep(0.05)
    return await _at_once(work)


async def _at_once(work: Callable[[], Awaitable[object]]) -> float:
    began = time.perf_counter()
    await work()
    return time.perf_counter() - began


async def _in_turn(first: Timed, second: Timed, times: int = _TIMES) -> tuple[float, float]:
    """The median time of each, taking turns so that both meet the same noise, after a warm-up."""
    rounds = [(await first(), await second()) for _ in range(times + 1)][1:]
    return statistics.median(r[0] for r in rounds), statistics.median(r[1] for r in rounds)


async def _page_after_a_vote(players: Players, address: str) -> float:
    await players.vote()
    return await _at_once(partial(players.read, address))


async def _pages_after_an_adoption(players: Players) -> float:
    await players.propose()
    await players.votes(history.BALLOTS, "for")
    await players.end_the_day()
    if read_game(players.game).edition != players.number:
        raise RuntimeError(f"proposal {players.number} was not adopted")
    return await _at_once(partial(players.read, *_PAGES.values()))


async def _by_size(report: Report, pair: list[Players]) -> None:
    async def row(measure: str, timed: Callable[[Players], Awaitable[float]], times: int) -> None:
        long, small = await _in_turn(partial(timed, pair[0]), partial(timed, pair[1]), times)
        report.waits(f"{measure}, long / 100 proposals", long, small, 1.5)

    await row("A live move", lambda players: _seconds(players.vote), _TIMES)
    for name, address in _PAGES.items():
        await row(f"{name} after a vote", partial(_page_after_a_vote, address=address), _TIMES)
    await row("All of those pages after an adoption", _pages_after_an_adoption, 7)


async def _with_open_pages(report: Report, players: Players, cold: Callable[[], float]) -> None:
    server, crowd, reloads = players.server, len(_PLAYERS), list[float]()
    async with AsyncExitStack() as stack:
        streams = [await stack.enter_async_context(server.stream(name)) for name in _PLAYERS]

        async def heard(seq: int) -> None:
            await asyncio.gather(*(stream.reach(seq) for stream in streams))

        async def to_every_stream() -> float:
            await heard(seq := read_game(players.game).seq)
            began, voting = time.perf_counter(), asyncio.create_task(players.vote())
            await heard(seq + 1)
            told = time.perf_counter() - began
            await asyncio.gather(voting, *(server.get(name, "") for name in _PLAYERS))
            reloads.append(time.perf_counter() - began)
            return told

        told, command = await _in_turn(to_every_stream, partial(asyncio.to_thread, cold), 15)
        report.waits(f"From a POST to {crowd} event streams / a cold `do`", told, command, 0.3)
        again = statistics.median(reloads[1:])
        report.waits(f"From a POST to {crowd} pages fetched again / the same", again, command, None)
        many, one = (partial(_seconds, partial(players.votes, count)) for count in (crowd, 1))
        report.waits(f"{crowd} votes at once / one", *await _in_turn(many, one, 15), 10)


async def _play_on(players: Players, moves: int) -> list[Memory]:
    """Plays days like the history's, with a reader. Returns the memory in use after each."""
    last, sizes, pages = players.moves + moves, [], itertools.cycle(_PAGES.values())
    while players.moves < last:
        for choice in ("for", "against"):
            await players.propose()
            await players.votes(history.BALLOTS, choice)
            await players.read(next(pages), next(pages), next(pages))
        await players.check()
        await players.end_the_day()
        sizes.append(players.server.memory())
    return sizes


async def _memory(report: Report, players: Players, moves: int) -> None:
    say(f"Playing {moves:,} moves on the server, after a warm-up of {moves // 5:,}.")
    await players.read("versions/volumes/0.json", "events/", "players/", "api/rules")
    warm = await _play_on(players, max(1, moves // 5))
    sizes = await _play_on(players, moves)
    most = max(size.whole for size in warm + sizes)
    report.add("The server and its children", "", most / MB, 500, " MB")
    after, before = (statistics.median_low(s.lasting for s in some[-5:]) for some in (sizes, warm))
    # After a shorter warm-up, the caches are still filling.
    target = 1.05 if moves >= MOVES else None
    report.sizes(f"The same without git, after {moves:,} moves / before", after, before, target)


def _cold(game: Path) -> Callable[[], float]:
    number, voters = games.propose(game, history.Scribe()), itertools.cycle(_PLAYERS[1:])
    return lambda: gitnomic(game, "do", "--as", next(voters), f"/vote {number} against").seconds


def _unhosted_copy(game: Path, folder: Path) -> Path:
    """A server would push each move to the game that it was cloned from."""
    copy = games.scratch_copy(game, folder)
    git(copy, "remote", "remove", "origin")
    return copy


def live(report: Report, long: Path, small: Path, folder: Path, moves: int) -> None:
    *hosted, spare = (
        _unhosted_copy(game, folder / f"copy{n}") for n, game in enumerate((long, small, long))
    )

    async def measure(pair: list[Players]) -> None:
        for players in pair:
            await players.propose()
        await _with_open_pages(report, pair[0], _cold(spare))
        await _by_size(report, pair)
        await _memory(report, pair[0], moves)

    with hosting(hosted[0]) as first, hosting(hosted[1]) as second:
        asyncio.run(measure([Players(first, hosted[0]), Players(second, hosted[1])]))
