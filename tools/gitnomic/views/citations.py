"""Finding the rules and proposals that a text names."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from operator import itemgetter

from gitnomic.model.rule import MAIN, Rule

_ID = r"[^\W_](?:[\w./-]{0,120}[^\W_])?"
_CITATION = re.compile(
    rf"(?<![\w/.-])(?:(?P<word>(?i:rules?|proposals?|props?))\s+#?(?P<named>{_ID})"
    rf"|(?=[\w./-]{{0,120}}\d)(?P<bare>{_ID}))"
)
_DIGIT = re.compile(r"\d")
_FOLDED = bytes.maketrans(b"123456789RULEPO", b"000000000rulepo")
_FURTHER = re.compile(rf"(?:,?\s+(?:and|or|to)\s+|,\s*)(?P<named>{_ID})")
_NUMBER = re.compile(r"(\d{1,9})(?:/\d+)?")


@dataclass(frozen=True, slots=True)
class Citation:
    """`target` is a rule's key or a proposal's number."""

    start: int
    end: int
    target: str | int


@dataclass
class Names:
    """Which rule each id has meant over time. An id outlasts its rule until another takes it."""

    holders: dict[str, list[tuple[int, str]]] = field(default_factory=dict)
    numbers: set[int] = field(default_factory=set)

    def note(self, rule: Rule, seq: int) -> None:
        held = self.holders.setdefault(rule.ref.casefold(), [])
        if not held or held[-1][1] != rule.key:
            held.append((seq, rule.key))

    def has_proposal(self, number: int) -> bool:
        return number in self.numbers

    def rule(self, name: str, seq: int, book: str = MAIN) -> str | None:
        """The key of the rule that `name` meant after record `seq`, in a text of `book`."""
        for ref in (f"{book}/{name}", name):
            held = self.holders.get(ref.casefold())
            if held and (place := bisect_right(held, seq, key=itemgetter(0))):
                return held[place - 1][1]
        return None


def citations(text: str, names: Names, seq: int, book: str = MAIN) -> Iterator[Citation]:
    """`M-3b`, `Rule 21`, `r625`, `pieces/2`, `Rules 19 and 21` and `Proposal 1910`, in order."""
    at, signs = 0, _signs(text)
    while found := _search(text, signs, at):
        at = found.end()
        if found["bare"]:
            if target := _bare(found["bare"], names, seq, book):
                yield Citation(found.start(), at, target)
            continue
        word = found["word"].casefold()
        while found and (named := _named(word, found["named"], names, seq, book)) is not None:
            yield Citation(
                found.start("word" if found.re is _CITATION else "named"), found.end(), named
            )
            at = found.end()
            found = _FURTHER.match(text, at) if word.endswith("s") else None
        if found and found.re is _CITATION:
            # In "the proposal M-2 allows", the second word may be a citation of its own.
            at = found.start("named")


def _signs(text: str) -> bytes:
    """A byte for each character, with `0` for each digit and at the start of `rule` or `prop`.

    The first word of any citation has one of those, and they are far quicker to look for.
    """
    data = (text if text.isascii() else _DIGIT.sub("0", text)).encode("ascii", "replace")
    return data.translate(_FOLDED).replace(b"rule", b"0ule").replace(b"prop", b"0rop")


def _search(text: str, signs: bytes, at: int) -> re.Match[str] | None:
    if (sign := signs.find(b"0", at)) < 0:
        return None
    return _CITATION.search(text, max(at, text.rfind(" ", at, sign)))


def _named(word: str, name: str, names: Names, seq: int, book: str) -> str | int | None:
    if word.startswith("prop"):
        found = _NUMBER.fullmatch(name)
        return int(found[1]) if found and names.has_proposal(int(found[1])) else None
    # "A rule a player dislikes" does not cite rule A.
    return None if name.isalpha() and name.islower() else _rule(name, names, seq, book)


def _bare(name: str, names: Names, seq: int, book: str) -> str | None:
    if name[0].isdigit() or not any(map(str.isalpha, name)):
        return None
    short = name[0] in "rR" and name[1:2].isdigit()
    return _rule(name, names, seq, book) or (_rule(name[1:], names, seq, book) if short else None)


def _rule(name: str, names: Names, seq: int, book: str) -> str | None:
    """`21.A.3` is a section of rule 21, and `21/2` a revision, unless a rule has that very id."""
    while not (key := names.rule(name, seq, book)):
        cut = max(name.rfind("."), name.rfind("/"))
        if cut < 0:
            return None
        name = name[:cut]
    return key
