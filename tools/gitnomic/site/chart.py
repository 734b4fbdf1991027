"""Where the lines of a chart go. The template draws them."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import count

from gitnomic.model import clock
from gitnomic.site.colours import COLOURS, colours
from gitnomic.views import scores
from gitnomic.views.chronicle import Chronicle, LedgerRow
from gitnomic.views.rounds import Round

WIDTH, HEIGHT = 440, 220
LEFT, RIGHT, TOP, BOTTOM = 46, 430, 10, 194
# A line has at most this many steps, however long the game.
_STEPS = 128


@dataclass(frozen=True)
class Series:
    player: str
    colour: str
    path: str
    total: int
    y: int


@dataclass(frozen=True)
class Chart:
    """`levels` are (y, amount). It spans times, or records where the clock has hardly moved."""

    quantity: str
    lines: list[Series]
    levels: list[tuple[int, str]]
    span: tuple[int, int]
    timed: bool


def chart(
    past: Chronicle, players: Sequence[str], quantity: str, during: Round | None = None
) -> Chart | None:
    """The leaders' lines in that round, or else in the present one.

    None if no one's number has changed since they first had it.
    """
    during = during or past.rounds[-1]
    game, began = during.game, during.began
    courses = {
        name: found for name in players if (found := scores.course(past, name, quantity, during))
    }
    if not any(len(found) > 1 or found[0].time > began for found in courses.values()):
        return None
    leaders = sorted(courses, key=lambda name: -courses[name][-1].total)[: len(COLOURS)]
    palette = colours(game.roster, leaders)
    entries = [entry for name in leaders for entry in courses[name]]
    ended = max(during.ended or game.time, *(entry.time for entry in entries))
    timed = ended - began >= clock.HOUR
    first = min(entry.seq for entry in entries)
    span = (began, ended) if timed else (first, max(game.seq, first + 1))
    amounts = _levels(min(0, *(e.total for e in entries)), max(0, *(e.total for e in entries)))

    def y(amount: int) -> int:
        return round(BOTTOM - (amount - amounts[0]) * (BOTTOM - TOP) / (amounts[-1] - amounts[0]))

    def line(name: str) -> Series:
        path, last = [], None
        for step, total in _sampled(courses[name], span, timed):
            x = LEFT + step * (RIGHT - LEFT) // _STEPS
            if y(total) != last:
                path.append(f"M{x} {y(total)}" if last is None else f"H{x}V{y(total)}")
                last = y(total)
        total = courses[name][-1].total
        return Series(name, palette[name], "".join(path) + f"H{RIGHT}", total, y(total))

    levels = [(y(amount), _short(amount)) for amount in amounts]
    return Chart(quantity, [line(name) for name in leaders], levels, span, timed)


def _sampled(entries: list[LedgerRow], span: tuple[int, int], timed: bool) -> list[tuple[int, int]]:
    places = [entry.time if timed else entry.seq for entry in entries]
    reached = (
        bisect_right(places, span[0] + (span[1] - span[0]) * step // _STEPS)
        for step in range(_STEPS + 1)
    )
    return [(step, entries[n - 1].total if n else 0) for step, n in enumerate(reached)]


def _short(amount: int) -> str:
    # A score may be too large for a float.
    return str(amount) if abs(amount) < 100_000 else f"{Decimal(amount):.1e}".replace("+", "")


def _levels(low: int, high: int) -> list[int]:
    """Round amounts that take in both."""
    sizes = (digit * 10**power for power in count() for digit in (1, 2, 5))
    size = next(size for size in sizes if (high - low) <= 5 * size)
    return list(range(low // size * size, max(high, low + 1) + size, size))
