"""A leaderboard as a chat bot prints it, cut into cells."""

import re

_AMOUNT = r"(?P<amount>[-+−]?\d(?:[\d.,']|(?<=\d) (?=\d{3}\b))*)"
_DECORATION = re.compile(r"(?<!\w):[a-z][\w+-]*:|[*`\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]")
_RANK = re.compile(
    r"(?:[-•] +)?(?:(?:#\d+[.):]?|(?:T-?|=)\d+[.):]?|\d+(?:[.)]|st|nd|rd|th)[.:]?"
    r"|\d+(?= +\D.*\s-?\d)) +)?"
)
_UNIT = r"(?: *[^\W\d_]{1,12})?"
_FORMS = [
    re.compile(
        rf"(?P<name>.+?)(?: *[-=]> *| *[:=•·→] *| +[-–—] +| *[–—] +"
        r"| +has +| +with +| +\(| *\.{{2,}} *| +)"
        rf"{_AMOUNT}{_UNIT}\)?[.!]?"
    ),
    re.compile(rf"{_AMOUNT}(?:{_UNIT} *[:–—-] +|{_UNIT} +(?=@)| +)(?P<name>\D.*)"),
]
_TIME_OR_TITLE = re.compile(
    r"\d:\d\d|\b(leaderboard|standings|scores|as of)\b|^\W*(top|round|week|turn|page) \d", re.I
)
# A message's time or a list's title before the entries, and a recent gain or a tag within one.
_ASIDE = re.compile(
    r"^\[\d\d?:\d\d[^\]]{0,6}\] |^(?:\w+ )?(?:scores|standings|leaderboard): (?=.)"
    r"|(?<=\d) \([-+−▲▼]\d+\)$|(?<=\w)#\d{4}\b",
    re.I,
)
_HANDLE = re.compile(r"[^@]*\((@[\w-]+)\)?,?")


def leaderboard_rows(text: str) -> list[tuple[int, list[str]]]:
    """Each line with its number: a name and an amount, or else its text as one cell."""
    rows: list[tuple[int, list[str]]] = []
    for number, raw in enumerate(text.split("\n"), 1):
        line = _ASIDE.sub("", " ".join(_DECORATION.sub("", raw).split()))
        if not re.search(r"\w", line):
            continue
        parts = re.split("[,;] ", line)
        entries = [_entry(part) for part in parts]
        # In "ann: 12 points, 2 wins" the second figure is no player's score.
        if (
            entries[0]
            and not re.match(r"-?\d+ ", line)
            and all(part[:1].isdigit() for part in parts[1:])
        ):
            entries = entries[:1]
        elif not all(entries):
            entries = [_entry(line) or [line]]
        rows += [(number, cells) for cells in entries]
    return _paired(rows)


def _paired(rows: list[tuple[int, list[str]]]) -> list[tuple[int, list[str]]]:
    """A page's table, copied, often gives each name and each amount a line of its own."""
    names, amounts = rows[::2], rows[1::2]
    if len(names) != len(amounts) or any(len(cells) > 1 for _, cells in rows):
        return rows
    if not all(re.fullmatch(_AMOUNT, cells[0]) for _, cells in amounts):
        return rows
    return [(line, name + amount) for (line, name), (_, amount) in zip(names, amounts, strict=True)]


def _entry(line: str) -> list[str]:
    if len(line) > 200 or _TIME_OR_TITLE.search(line):
        return []
    rank = _RANK.match(line)
    for form in _FORMS:
        if found := form.fullmatch(line, rank.end() if rank else 0):
            handle = _HANDLE.fullmatch(found["name"])
            return [handle[1] if handle else found["name"], found["amount"].rstrip(".,")]
    return []
