"""A table of balances: a CSV as a spreadsheet saves it, or a leaderboard pasted from a chat."""

import csv
import re
from collections import Counter
from collections.abc import Collection
from itertools import zip_longest

from msgspec import Struct

from gitnomic.formats.text import straight
from gitnomic.importers.scores.leaderboard import leaderboard_rows
from gitnomic.importers.scores.numbers import BadNumber, is_number, whole_number
from gitnomic.model.problem import Invalid, Problem

Row = tuple[int, list[str]]

_NAME = re.compile(
    r"(chat |slack |discord |display |player )?(name|player|user ?(name)?|handle|nick\w*)s?"
    r"|who|chat|slack|discord|member|participant|spieler|joueur|jugador|nom|nombre|naam|speler"
)
_LOGIN = re.compile(r"((github|gitea|forge|git)\b.*|login|account)")
_POSITION = re.compile(r"#|rank|place|pos|position|no|nr|order|id|row|index")
_SUM = re.compile(r"(grand |sub)?totals?|sum|average|summe|gesamt|somme|suma|totaal", re.I)
_HINT = "Give one player to a line, such as `ann,12`, under an optional header."


class Score(Struct, frozen=True):
    line: int
    name: str
    login: str
    # By column heading. A table with no header has the one column "".
    balances: dict[str, int]
    # What is wrong with the other cells, which matters only if their column is wanted.
    unreadable: dict[str, Problem]


def read_scores(
    text: str, file: str, players: Collection[str] = ()
) -> tuple[list[Score], list[Problem]]:
    """Each player's row, and a warning for each line that is not one."""
    text = straight(text)
    known = {player.casefold() for player in players}
    rows = _table(text, file, known) or leaderboard_rows(text)
    data = [(line, cells) for line, cells in rows if len(cells) > 1 and any(map(is_number, cells))]
    header = next((row for row in rows if _is_header(row[1])), None) or _line_above(data, rows)
    if header:
        data = [row for row in rows if row[0] > header[0] and sum(map(bool, row[1])) > 1]
    if not data:
        raise Invalid(Problem("found no name with a number beside it", file, 1, _HINT))
    name, login, numbers = _columns(header, data, file)
    data = [row for row in data if not header or row[1] != header[1]]
    scores = []
    for line, cells in data:
        cell = dict(enumerate(cells)).get
        if _SUM.fullmatch(cell(name, "").rstrip(":")) or not (cell(name) or cell(login)):
            continue
        balances, unreadable = {}, {}
        for at, title in numbers.items():
            try:
                if cell(at):
                    balances[title] = whole_number(cells[at])
            except BadNumber as error:
                unreadable[title] = Problem(error.args[0], file, line, error.args[1])
        if balances or unreadable:
            who = _name(cell(name, "")), _name(cell(login, ""))
            scores.append(Score(line, *who, balances, unreadable))
    if len(numbers) == 1:
        require_readable(scores, numbers.values())
    used = {score.line for score in scores} | {header[0] if header else 0}
    return scores, [
        Problem(
            f"left out this line: {' '.join(filter(None, cells))[:60]}", file, line, warning=True
        )
        for line, cells in rows
        if line not in used
    ]


def require_readable(scores: list[Score], headings: Collection[str]) -> None:
    problems = [one.unreadable[key] for one in scores for key in headings if key in one.unreadable]
    if problems:
        raise Invalid(*problems)


def _line_above(data: list[Row], rows: list[Row]) -> Row | None:
    """Over several columns of numbers, the line above is their header, in whatever words."""
    at = rows.index(data[0]) if data else 0
    if not at or sum(map(is_number, data[0][1])) < 2 or len(rows[at - 1][1]) != len(data[0][1]):
        return None
    line, cells = rows[at - 1]
    names = next((at for at, cell in enumerate(data[0][1]) if cell and not is_number(cell)), None)
    return None if names is None else (line, [*cells[:names], "name", *cells[names + 1 :]])


def _players_down(rows: list[Row], players: set[str]) -> list[Row]:
    """A sheet with a column for each player, turned so that each has a row."""
    counts = [len(players & {_name(cell).casefold() for cell in cells}) for _, cells in rows]
    if sum(map(bool, counts)) != 1 or max(counts) < 2:
        return rows
    (line, names), *below = rows[counts.index(max(counts)) :]
    figures = [cells for _, cells in below if any(map(is_number, cells))]
    # Of a ledger with a row for each round, only the totals are balances.
    figures = [cells for cells in figures if _SUM.fullmatch(cells[0].rstrip(":"))][:1] or figures
    columns = [list(column) for column in zip_longest(names, *figures, fillvalue="")]
    if _name(names[0]).casefold() not in players:
        return [(line - 1, ["name", *columns[0][1:]]), *((line, cells) for cells in columns[1:])]
    return [(line, cells) for cells in columns]


def _table(text: str, file: str, players: set[str]) -> list[Row]:
    """The rows, under whichever delimiter cuts the most lines into a name and a number."""
    tables = []
    aligned = re.sub(r"(?<=\S) {2,}", "\t", text)
    for source, delimiter in [*((text, one) for one in "\t;|,"), (aligned, "\t")]:
        reader = csv.reader(source.split("\n"), delimiter=delimiter, skipinitialspace=True)
        try:
            rows = [(reader.line_num, [_cell(cell) for cell in cells]) for cells in reader]
        except csv.Error as error:
            raise Invalid(Problem(f"this is not CSV: {error}", file, reader.line_num)) from None
        rows = [row for row in rows if re.search(r"\w|#", "".join(row[1]))]
        rows = [row for row in rows if not re.fullmatch("sep=.?", "".join(row[1]))]
        # Runs of spaces part columns only under a header. Elsewhere they pad a leaderboard.
        if source is text or any(_is_header(cells) for _, cells in rows):
            tables.append(_players_down(rows, players))
    best = max(tables, key=_fit)
    pasted = leaderboard_rows(text)
    # "ann: 1,200" has a comma in it, and is no CSV.
    split_number = any(
        re.search(r"[: ]\s*-?\d+$|: *-?\d+ \w+$", cells[0]) for _, cells in best if cells[1:]
    )
    headed = any(_is_header(cells) for _, cells in best)
    return best if headed or (_fit(best) >= max(1, _fit(pasted)) and not split_number) else []


def _fit(rows: list[Row]) -> int:
    return sum(
        _is_header(cells)
        or (any(map(is_number, cells)) and not all(map(is_number, filter(None, cells))))
        for _, cells in rows
    )


def _cell(text: str) -> str:
    """Without the quoting that a spreadsheet or Markdown adds."""
    text = re.sub(r'^="(.*)"$', r"\1", text.strip()).strip("*`'\"")
    return " ".join(re.sub(r"^\[([^]]+)\]\(.*\)$", r"\1", text).split())


def _name(text: str) -> str:
    return re.sub(r"^https?://[^/]+/|^<@\w+\||^@|[>/]$", "", text)


def _heading(text: str) -> str:
    return re.sub(r"[\s_-]+", " ", text.casefold()).strip(" .:")


def _is_header(cells: list[str]) -> bool:
    named = any(_NAME.fullmatch(title) or _LOGIN.fullmatch(title) for title in map(_heading, cells))
    return named and sum(map(bool, cells)) > 1 and not any(map(is_number, cells))


def _columns(header: Row | None, data: list[Row], file: str) -> tuple[int, int, dict[int, str]]:
    """Where the names are, where the logins are (or -1), and the title of each numeric column."""
    numeric: Counter[int] = Counter()
    filled: Counter[int] = Counter()
    for _, cells in data:
        filled.update(at for at, cell in enumerate(cells) if cell)
        numeric.update(at for at, cell in enumerate(cells) if is_number(cell))
    if header:
        return _titled_columns(header, data, numeric, file)
    numbers = [at for at in sorted(filled) if numeric[at] * 2 > filled[at]]
    words = [at for at in sorted(filled) if at not in numbers]
    if len(numbers) == 2 and words and numbers[0] < words[0] < numbers[1]:
        numbers.pop(0)  # A rank.
    if len(numbers) != 1 or not 0 < len(words) < 3:
        hint = "Add a first line that names the columns, with `name` over the players."
        raise Invalid(Problem("cannot tell which column holds what", file, data[0][0], hint))
    return words[0], words[1] if words[1:] else -1, {numbers[0]: ""}


def _titled_columns(
    header: Row, data: list[Row], numeric: Counter[int], file: str
) -> tuple[int, int, dict[int, str]]:
    titles = [_heading(cell) for cell in header[1]]
    for line, cells in data:
        if any(cells[len(titles) :]):
            hint = 'Put "quotes" around a value that has a comma in it.'
            raise Invalid(Problem("this row has more cells than the header", file, line, hint))
    logins = [at for at, title in enumerate(titles) if _LOGIN.fullmatch(title)]
    names = [at for at, title in enumerate(titles) if _NAME.fullmatch(title)]
    others = [at for at, title in enumerate(titles) if title and at not in logins + names]
    others = [at for at in others if not _POSITION.fullmatch(titles[at])]
    numbers = {at: titles[at] for at in others if numeric[at] or len(others) == 1}
    if not numbers or len(set(numbers.values())) < len(numbers):
        message = "two columns have the same heading" if numbers else "no column holds numbers"
        raise Invalid(Problem(message, file, header[0], _HINT))
    return (names or logins)[0], logins[0] if logins else -1, numbers
