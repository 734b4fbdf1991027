"""Which rule in force each pasted rule is, and whether those that are left out are meant to go."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from gitnomic.engine import books
from gitnomic.formats.text import abridged
from gitnomic.model.problem import Invalid, Problem
from gitnomic.model.rule import MAIN, Rule
from gitnomic.play.pasted.paste import Paste, PastedRule
from gitnomic.play.pasted.wording import essence, likeness, word_pairs

_ALIKE = 0.5
# What a rule's own number, or its own title, adds to its likeness.
_NAMED = 0.3
_RUN = 3
_PARTIAL = (
    "Paste every rule that is to stay. To change only some, or to repeal many, write a proposal "
    "with headings such as `## Amend RULE` and `## Repeal RULE`."
)
_ELISION = re.compile(
    r"[\[(<]?(?:\.{3,}|…|(?:\.{3}|…)? ?(?:(?:the )?rest |all other rules )?(?:is |are )?"
    r"(?:unchanged|as before|(?:the )?same(?: as before)?|no changes?|snip|etc))\.*[\])>]?\.?",
    re.I,
)


@dataclass(frozen=True)
class Matching:
    """Each pasted rule, with the rule that it is, or None if it is new."""

    paste: Paste
    pairs: list[tuple[PastedRule, Rule | None]]
    # How many still read much as they did, and how many just as they did.
    recognised: int
    unchanged: int

    @property
    def kept(self) -> list[tuple[PastedRule, Rule]]:
        return [(pasted, rule) for pasted, rule in self.pairs if rule]

    def is_renumbered(self, pasted: PastedRule, rule: Rule) -> bool:
        """Rules that share a number in a game's own layout are told apart by a letter here."""
        if not pasted.ref or pasted.ref.casefold() == rule.ref.casefold():
            return False
        return self.paste.is_export or _stem(pasted.ref) != _stem(rule.ref)


def _stem(ref: str) -> str:
    return re.sub(r"(?<=\d)[a-z]$", "", ref.casefold())


def match(paste: Paste, rules: books.Rules) -> Matching:
    """The words count for more than the number, since a repeal often moves later numbers up."""
    pasted = [_in_its_book(one, rules, paste.is_export) for one in paste.rules]
    by_ref = {rule.ref.casefold(): rule for rule in rules.values()}
    found: dict[int, Rule] = {}
    left = dict(rules)
    for place, one in enumerate(pasted):
        rule = by_ref.get(one.ref.casefold())
        if rule and rule.key in left and essence(one.text) == essence(rule.text):
            found[place] = left.pop(rule.key)
    recognised = unchanged = len(found)
    for _, place, key, alike in sorted(_candidates(pasted, found, left)):
        if place not in found and key in left:
            found[place] = left.pop(key)
            recognised += alike
    pairs = [(one, found.get(place)) for place, one in enumerate(pasted)]
    return Matching(paste, pairs, recognised, unchanged)


def _in_its_book(pasted: PastedRule, rules: books.Rules, is_export: bool) -> PastedRule:
    """With its book in its `ref`, and in `heading` if that names one."""
    named = books.book_named(rules, pasted.heading) if pasted.heading else ""
    book = named if named in books.books(rules) else ""
    ref = pasted.ref.removeprefix(f"{MAIN}/")
    if ref and "/" not in ref:
        homes = [rule.book for rule in rules.values() if rule.id.casefold() == ref.casefold()]
        # The game's own layouts name a rule's book. Others need not, where there is no doubt.
        is_exact = is_export or any(rule.book == MAIN for rule in rules.values())
        home = book or (homes[0] if len(homes) == 1 and not is_exact else MAIN)
        ref = ref if home == MAIN else f"{home}/{ref}"
    return replace(pasted, ref=ref, heading=book)


def _candidates(
    pasted: list[PastedRule], found: dict[int, Rule], left: books.Rules
) -> Iterator[tuple[float, int, str, bool]]:
    theirs = {key: word_pairs(rule.text) for key, rule in left.items()}
    for place, one in enumerate(pasted):
        ours = None if place in found else word_pairs(one.text)
        for key, rule in left.items() if ours else ():
            alike = likeness(ours or frozenset(), theirs[key])
            has_ref = one.ref.casefold() == rule.ref.casefold()
            has_title = bool(one.title) and one.title.casefold() == rule.title.casefold()
            is_twin = _stem(one.ref) == _stem(rule.ref) and alike > _ALIKE / 2
            if has_ref or has_title or is_twin or alike >= _ALIKE:
                score = alike + _NAMED * (has_ref + has_title)
                yield -score, place, key, has_title or alike > _ALIKE / 2


def repealed(matching: Matching, rules: books.Rules, file: str) -> tuple[list[Rule], list[Rule]]:
    """The rules that are left out: those that go, and those of a set that the paste leaves alone.

    Raises Invalid if the paste looks like a part of the ruleset, or could be read in two ways.
    """
    kept = {rule.key for _, rule in matching.kept}
    held = {(r.book, r.mutable if p.mutable is None else p.mutable) for p, r in matching.kept}
    # A set that is there only by a rule that has moved into it is not there.
    held &= {(r.book, r.mutable) for p, r in matching.kept if p.mutable in (None, r.mutable)}
    every = books.in_reading_order(rules)
    covered = [rule for rule in every if (rule.book, rule.mutable) in held or rule.key in kept]
    gone = [rule for rule in covered if rule.key not in kept]
    doubts = [*_elisions(matching), *_ambiguities(matching, gone)]
    if problems := [Problem(message, file, line, hint) for message, line, hint in doubts]:
        raise Invalid(*problems)
    if cause := _why_partial(matching, covered, gone):
        names = abridged(", ".join(rule.ref for rule in gone), 200)
        message = f"this looks like only a part of the ruleset: {cause}"
        line = matching.pairs[-1][0].line
        raise Invalid(Problem(f"{message} ({names})" if gone else message, file, line, _PARTIAL))
    inside = {rule.key for rule in covered}
    return gone, [rule for rule in every if rule.key not in inside]


def _elisions(matching: Matching) -> Iterator[tuple[str, int, str]]:
    for pasted, rule in matching.pairs:
        for place, line in enumerate(map(str.strip, pasted.text.split("\n"))):
            if _ELISION.fullmatch(line) and not (rule and line in rule.text):
                yield (
                    f"`{line}` stands for text that is left out",
                    pasted.text_line + place,
                    _PARTIAL,
                )


def _ambiguities(matching: Matching, gone: list[Rule]) -> Iterator[tuple[str, int, str]]:
    uses = Counter(pasted.ref.casefold() for pasted, _ in matching.pairs if pasted.ref)
    for pasted, rule in matching.pairs:
        if uses.pop(pasted.ref.casefold(), 0) > 1:
            yield f"several rules are numbered {pasted.ref}", pasted.line, "Give each its own."
        twins = [] if rule else [r.ref for r in gone if _stem(r.ref) == _stem(pasted.ref)]
        if twins and not matching.paste.is_export:
            message = f"cannot tell whether this is rule {' or '.join(twins)}, or a new rule"
            yield message, pasted.line, "Give each rule a number of its own."
    texts = [(p, essence(p.text), essence(r.text) if r else "") for p, r in matching.pairs]
    for rule in gone:
        opening = essence(rule.text)[:60]
        label = re.compile(rf"(?<![\w./-]){re.escape(rule.id)}\b.{{0,200}}?{re.escape(opening)}")
        for pasted, now, was in texts:
            if opening in now and opening not in was and label.search(now):
                hint = "Begin it on a line of its own, as the other rules begin."
                yield f"rule {rule.ref} seems to have run into this one", pasted.line, hint


def _why_partial(matching: Matching, covered: list[Rule], gone: list[Rule]) -> str:
    missing = {rule.key for rule in gone}
    sizes = Counter((rule.book, rule.mutable) for rule in covered)
    for (book, mutable), lost in Counter((rule.book, rule.mutable) for rule in gone).items():
        size = sizes[book, mutable]
        if lost > 1 and 2 * lost > size:
            return f"it lacks {lost} of {size} {'mutable' if mutable else 'immutable'} rules"
    if len(gone) >= _RUN and 3 * len(gone) > len(covered):
        return f"it lacks {len(gone)} of {len(covered)} rules"
    (_, opening), (pasted, closing) = matching.pairs[0], matching.pairs[-1]
    head, tail = (
        len(list(takewhile(lambda rule: rule.key in missing, order)))
        for order in (covered, covered[::-1])
    )
    if opening and head >= _RUN:
        return f"it lacks the first {head} rules"
    if closing and tail >= _RUN:
        return f"it lacks the last {tail} rules"
    now, was = essence(pasted.text), essence(closing.text) if closing else ""
    is_cut = was.startswith(now) and len(now) < len(was) - 1
    if closing and is_cut and (tail or not now.endswith((".", "!", "?"))):
        return f"it breaks off in rule {closing.ref}"
    return ""
