"""Lines that each give a name and a number, as a chat bot or a bulleted list does."""

import re
from collections.abc import Iterator

from gitnomic.formats.text import one_line
from gitnomic.importers.scores.records import IsPlayer, Record

_TITLE = r"(?!.{300}|\W*(?:top|round|week|turn|page) \d|.*(?: \d\d?:\d\d|\(top \d|\bas of\b))"
_LEAD = r"(?:\[\d\d?:\d\d[^\]]{0,6}\] )?(?:(?:\w+ )?(?:scores|standings|leaderboard): )?"
_RANK = r"(?>(?:[-+•>#]+ )*)(?P<rank>(?:#|T-?|=)?\d+(?:st|nd|rd|th)?[.):]{0,2} |)"
_PARTING = r"(?: ?(?:[-=]>|[:=•·→—]|\.{2,}+) ?|- | has | with | \(| )"
# "2 wins, 12 points" is 12, and "+2 (rule 301)" is a gain.
_OTHERS = r"(?:(?:\d+ \w+, )+(?=\S+ p(?:oin)?ts?\b))?(?![-+]\d.*\b(?:for|from|rule|proposal)\b)"
_UNIT = r"(?: ?(?:p(?:oin)?ts?|[^\W\d_]++(?! \w)))?"
_AMOUNT = rf"(?P<mark>(?:[-+=] )?[-+]?)(?P<amount>[$€£¥]?\d(?>(?:[.,']?\d| \d\d\d\b)*){_UNIT})"
_NAME, _REMARK = r"(?P<name>[\w@].*?)(?<!:)", r"\)?[.!]?(?:(?:[,;] | [-—(\[<]|(?-i: [A-Z]{4})).*)?"
_NAME_FIRST = re.compile(rf"(?i){_LEAD}{_TITLE}{_RANK}{_NAME}{_PARTING}{_OTHERS}{_AMOUNT}{_REMARK}")
_NUMBER_FIRST = re.compile(rf"{_TITLE}(?P<rank>\d+[.)] |• |){_AMOUNT}(?: ?[:—-])? {_NAME}{_REMARK}")
# An old score and a new one, a sum, or a gain and a total.
_WORKING = re.compile(r"\d ?(?:[-=]>|→|=) ?-?\d|[-+]\d+ \(\d+\)")
# A page's table, copied, often gives each name and each amount a line of its own.
_PAIR = re.compile(r"^([^\W\d].*)(\n\s*+)([-+−]?\d[\d,]*(?: \w+)?) *$", re.M)


def in_lines(text: str, is_player: IsPlayer) -> Iterator[Record]:
    def entry(part: str) -> list[re.Match[str]]:
        found = filter(None, (_NAME_FIRST.fullmatch(part), _NUMBER_FIRST.fullmatch(part)))
        return sorted(found, key=lambda one: not is_player(one["name"]))[:1]

    text = text if _PAIR.sub("", text).strip() else _PAIR.sub(r"\1: \3\2", text)
    entries = []
    for at, raw in enumerate(re.sub("[−–]", "-", text).split("\n"), 1):
        line = one_line(raw).replace(": - ", ": -")
        parts = [one for part in re.split("[,;] ", line) for one in entry(part)]
        several = any(is_player(one["name"]) or ":" in one[0] for one in parts[1:])
        entries += [(at, one) for one in (parts if several else entry(line))]
    marks = {(one.re, one["mark"]) for _, one in entries if is_player(one["name"])}
    units = {_unit(one["amount"]) for _, one in entries if is_player(one["name"])} - {""}
    for at, one in entries:
        # A dash set apart from its number is settled by what the other players' lines have there.
        seen = {mark for form, mark in marks if form is one.re}
        sign = bool(seen & ({"+ "} if one.re is _NAME_FIRST else {"+ ", "= ", "+", ""}))
        punctuation = bool(seen & {"- -", "- +"}) or (seen <= {"- "} and one.re is _NAME_FIRST)
        minus = "-" if one["mark"].endswith("-") or (one["mark"] == "- " and sign) else ""
        cells = [("#", one["rank"]), ("name", one["name"]), ("", minus + one["amount"])]
        doubts = {
            "dash": one["mark"] == "- " and sign == punctuation,
            "sum": _WORKING.search(one.string, one.start("mark")),
            "unit": len(units) > 1 and _unit(one["amount"]) not in {"", "p"},
        }
        yield Record(at, cells, next((doubt for doubt in doubts if doubts[doubt]), ""))


def _unit(amount: str) -> str:
    return re.sub(r"p(?:oin)?t$", "p", re.sub(r"^[\W\d]+|s$", "", amount.casefold()))
