"""Matching a table of scores to a game's players, and its columns to their balances."""

import re
import tomllib
import unicodedata
from collections.abc import Sequence

from gitnomic.importers.scores.table import Score
from gitnomic.model.game import Game
from gitnomic.model.problem import Invalid, Problem, closest
from gitnomic.store.shipped import DATA

_STAT = re.compile(r"""\bstat\(\s*["']([\w.]+)["']""")


def balance_names(
    headings: Sequence[str], game: Game, chosen: Sequence[str], file: str
) -> tuple[dict[str, str], list[Problem]]:
    """The balance that each column sets. `chosen` holds the host's own HEADING[=NAME]."""
    usual = tomllib.loads((DATA / "scores.toml").read_text(encoding="utf-8"))
    codes = (code.text for rule in game.rules.values() for code in rule.code)
    known = {name for code in codes for name in _STAT.findall(code)} | {usual["balance"]}
    known |= {name for balances in game.players.values() for name in balances}
    by_heading = {name.casefold().replace("_", " "): name for name in known}
    names = {heading: by_heading[heading] for heading in headings if heading in by_heading}
    for choice in chosen:
        heading, _, name = (part.strip() for part in choice.partition("="))
        heading = heading.casefold().replace("_", " ")
        name = name or re.sub(r"\W+", "_", heading)
        if heading not in headings or not re.fullmatch(r"\w+(\.\w+)*", name):
            hint = (
                f"Write HEADING or HEADING=NAME. The headings are: {', '.join(headings) or 'none'}."
            )
            raise Invalid(Problem(f"--column {choice} fits no column", file, 1, hint))
        names = {one: other for one, other in names.items() if other != name} | {heading: name}
    rest = [heading for heading in headings if heading not in names]
    likely = rest if len(headings) == 1 else [one for one in rest if one in usual["headings"]]
    if len(likely) == 1 and usual["balance"] not in names.values():
        names[likely[0]] = usual["balance"]
    hint = "To bring it in, add --column HEADING, or --column HEADING=NAME to rename it."
    unused = [
        Problem(f"left out the column `{heading}`, which no rule keeps", file, 1, hint, bool(names))
        for heading in headings
        if heading not in names
    ]
    if not names:
        raise Invalid(*unused)
    return names, unused


def match_players(
    scores: Sequence[Score], game: Game, file: str
) -> tuple[dict[str, Score], list[Problem]]:
    """Each player's row, and a warning for each row that is nobody's."""
    players = game.playing(idle=True)
    matched: dict[str, Score] = {}
    warnings, problems = [], []
    for score in scores:
        name = score.login or score.name
        seat = game.seat(unicodedata.normalize("NFC", name))
        if seat is None or seat.status != "playing":
            meant = closest(name, players)
            hint = (
                f"Did you mean {meant}?"
                if meant
                else ("Have them /join and import again, or give their name in a `login` column.")
            )
            warnings.append(Problem(f"{name} matches no player", file, score.line, hint, True))
        elif (first := matched.setdefault(seat.name, score)).balances != score.balances:
            message = f"{seat.name} has other numbers on line {first.line}"
            problems.append(Problem(message, file, score.line, "Keep one of the two lines."))
    if not matched:
        problems += [
            *warnings,
            Problem("no name here is a player's, so nothing was imported", file),
        ]
    if problems:
        raise Invalid(*problems)
    return matched, warnings
