"""The templates, and the words that they can use. Whatever is put in one is escaped."""

import calendar
import re
import shlex
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup, escape

from gitnomic.formats.standings import ranking_of
from gitnomic.formats.text import abridged, plural
from gitnomic.model import clock, display, values
from gitnomic.model.values import MISSING, Json
from gitnomic.site import addresses, chart, fragments, grid, prose, redlines
from gitnomic.site.source import Source
from gitnomic.site.templating import Templates
from gitnomic.views import examples, failures, json_output, narration, scores, tables
from gitnomic.views.rulebook import rule_name

TEMPLATES = Path(__file__).parent / "templates"
STATUSES = {
    "open": "Open",
    "adopted": "Adopted",
    "rejected": "Rejected",
    "no-quorum": "No quorum",
    "withdrawn": "Withdrawn",
    "void": "Void",
}
_LONGEST_VALUE, _LONGEST_CELL = 160, 40
_MONTHS = tuple(calendar.month_abbr)
# Indentation, and the line that a tag stands on alone, would be repeated on every page.
_LAYOUT = re.compile(r"^ *(\{%(?:(?!%\}).)*%\})\n|^ +", re.MULTILINE)


@lru_cache(maxsize=4096)
def day(time: int) -> str:
    moment = datetime.fromtimestamp(min(max(time, 0), clock.LATEST), UTC)
    return f"{moment.day} {_MONTHS[moment.month]} {moment.year}"


@lru_cache(maxsize=4096)
def when(time: int, exact: bool = False) -> Markup:
    stamp = clock.iso(min(max(time, 0), clock.LATEST))
    hour = f", {stamp[11:16]} UTC" if exact else ""
    return Markup(f'<time datetime="{stamp}">{day(time)}{hour}</time>')


def link(address: str, words: object) -> Markup:
    return Markup(f'<a href="{addresses.url(address)}">{escape(words)!s}</a>')


@lru_cache(maxsize=4096)
def player_link(name: str) -> Markup:
    return link(addresses.player(name), name)


def player_links(names: Iterable[str]) -> Markup:
    return Markup(", ".join(map(player_link, names)))


def control(source: Source, name: str, *args: int | str) -> Markup:
    """Marks where a live server puts a control. Escaped text cannot spell the mark."""
    if not source.live:
        return Markup()
    return Markup(f"<live {escape(' '.join(map(str, (name, *args))))}>")


def brief(value: Json) -> str:
    text = "nothing" if value is MISSING else tables.cell(value) or values.show(value)
    return abridged(text, _LONGEST_VALUE)


def _numeric(table: display.TablePanel) -> list[bool]:
    """Which columns hold only numbers."""
    return [
        all(row[n] is None or values.is_integer(row[n]) for row in table.rows if row[n:])
        for n in range(max([len(table.columns), *map(len, table.rows)]))
    ]


def _wordy(table: display.TablePanel) -> bool:
    """Whether its sentences would leave its other columns no room on a phone."""
    texts = (value for row in table.rows for value in row if isinstance(value, str))
    return len(table.columns) > 2 and any(len(text) > _LONGEST_CELL for text in texts)


def _completed(start: str, usages: Iterable[display.Usage]) -> str:
    """The start of a command, and then what its shortest usage still calls for."""
    words = start.split()
    ways = [way for usage in usages if (way := usage.usage.split())[:1] == words[:1]]
    rest = min(ways, key=len, default=[])[len(words) :]
    return " ".join([start, *(word for word in rest if not word.startswith("["))])


def _template(name: str) -> str:
    return _LAYOUT.sub(r"\1", (TEMPLATES / name).read_text(encoding="utf-8"))


@cache
def environment() -> Environment:
    found = Templates(
        loader=FunctionLoader(_template),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        # Keeping every template is quicker than keeping track of the latest.
        cache_size=-1,
    )
    found.globals.update(
        MISSING=MISSING,
        STATUSES=STATUSES,
        at=addresses,
        href=addresses.href,
        link=link,
        control=control,
        player_link=player_link,
        player_links=player_links,
        rule_name=rule_name,
        day=day,
        when=when,
        plural=plural,
        quoted=shlex.quote,
        brief=brief,
        cell=tables.cell,
        numeric=_numeric,
        wordy=_wordy,
        completed=_completed,
        dotted=values.dotted,
        quantity=scores.label,
        enforcement=json_output.enforcement,
        failures=failures,
        examples=examples,
        count=narration.count,
        rolls=narration.rolls,
        sway=narration.sway,
        PACKING=redlines.PACKING,
        ranking_of=ranking_of,
        picturing=grid.picturing,
        picture=display.picture,
        layout=grid.layout,
        SIDE=grid.SIDE,
        frame=chart,
        Context=prose.Context,
        linked=prose.linked,
        coloured=prose.coloured,
        difference=redlines.difference,
    )
    found.filters["first_word"] = lambda text: text.partition(" ")[0]
    fragments.keep(found.get_template("parts.html").module)
    return found


def draw(template: str, source: Source, **given: Any) -> str:
    return environment().get_template(template).render(given, source=source, game=source.game)
