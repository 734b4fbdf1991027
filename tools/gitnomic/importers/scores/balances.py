"""Matching a table of scores to a game's players, and its columns to their balances."""

import re
from collections.abc import Sequence
from copy import deepcopy

from gitnomic.importers.scores.records import USUAL, heading
from gitnomic.importers.scores.table import Score
from gitnomic.model.game import Game
from gitnomic.model.keeping import declared_stats
from gitnomic.model.problem import Invalid, Problem, suggest


def balance_names(
    headings: Sequence[str], game: Game, chosen: Sequence[str], file: str
) -> tuple[dict[str, str], list[Problem]]:
    """The balance that each column sets. `chosen` holds the host's own HEADING[=NAME]."""
    known = {USUAL["balance"], *declared_stats(game.rules.values())}.union(*game.players.values())
    names = {title: name for title in headings for name in known if heading(name) == title}
    for choice in chosen:
        title, _, name = choice.partition("=")
        title, name = heading(title), name.strip() or re.sub(r"\W+", "_", heading(title))
        if title not in headings or not re.fullmatch(r"\w+(\.\w+)*", name):
            hint = f"Write HEADING[=NAME]. The headings are: {', '.join(headings) or 'none'}."
            raise Invalid(Problem(f"--column {choice} fits no column", file, 1, hint))
        names = {one: other for one, other in names.items() if other != name} | {title: name}
    likely = set(headings if len(headings) == 1 else USUAL["headings"]) & {*headings} - {*names}
    if len(likely) == 1 and USUAL["balance"] not in names.values():
        names[likely.pop()] = USUAL["balance"]
    hint = "To bring it in, add --column HEADING, or --column HEADING=NAME to rename it."
    message = "left out the column `{}`, which no rule keeps"
    rest = [title for title in headings if title not in names]
    unused = [Problem(message.format(title), file, 1, hint, bool(names)) for title in rest]
    if not names:
        raise Invalid(*unused)
    return names, unused


def match_players(
    scores: Sequence[Score], game: Game, file: str
) -> tuple[dict[str, Score], list[Problem]]:
    """Each player's rows as one, and a warning for each row that is nobody's."""
    matched: dict[str, Score] = {}
    warnings, problems = [], []
    for score in scores:
        seat = game.seat(name := score.login or score.name)
        if seat is None or seat.status != "playing":
            hint = "Have them /join and import again, or give their name in a `login` column."
            hint = suggest(name, game.playing(idle=True), hint)
            warnings.append(Problem(f"{name} matches no player", file, score.line, hint, True))
            continue
        first = matched.setdefault(seat.name, deepcopy(score))
        if any(first.balances.setdefault(key, n) != n for key, n in score.balances.items()):
            message = f"{seat.name} has other numbers on line {first.line}"
            problems.append(Problem(message, file, score.line, "Keep one of the two lines."))
    if not matched:
        problems = [*warnings, Problem("no name here is a player's, so nothing was imported", file)]
    if problems:
        raise Invalid(*problems)
    return matched, warnings
