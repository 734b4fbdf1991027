"""Decide which recurring shape marks the rules of a document."""

import re
from contextlib import suppress
from itertools import accumulate

from msgspec.structs import replace

from gitnomic.formats.plain.document import Document
from gitnomic.formats.plain.lines import bare, count_words
from gitnomic.formats.rulesets.marks import (
    RULE_WORDS,
    bullets,
    find_marks,
    marks_by_pattern,
)
from gitnomic.formats.rulesets.outline import Outline, is_cited, opening, outline_of
from gitnomic.formats.rulesets.readme import rules_section
from gitnomic.formats.rulesets.sequences import families, with_strays
from gitnomic.model.problem import Invalid, Problem

PATTERN_HINT = (
    "Give --pattern a regular expression for the start of each rule's first line, "
    r"such as --pattern 'Law (?P<id>\d+):'"
)
_ABOUT_RULES = re.compile(r"(\w+ ){0,2}(rules|ruleset|rulebook):?", re.I)


def find_outline(document: Document, pattern: re.Pattern[str] | None) -> tuple[Outline, list[str]]:
    """The reading to use, and the first line of a rule under each other plausible reading."""
    if not pattern and (section := rules_section(document.lines)):
        before = [replace(line, text="", level=0) for line in document.lines[: section.start]]
        alone = replace(document, lines=(*before, *document.lines[section.start : section.stop]))
        with suppress(Invalid):
            return _find_outline(alone, None)
    return _find_outline(document, pattern)


def _find_outline(document: Document, pattern: re.Pattern[str] | None) -> tuple[Outline, list[str]]:
    lines = document.lines
    marks = find_marks(lines)
    words = [0, *accumulate(count_words([line]) for line in lines)]
    if pattern:
        chosen = marks_by_pattern(lines, pattern)
        if not chosen:
            message = f"no line starts with a match for --pattern {pattern.pattern}"
            raise Invalid(Problem(message, document.file, hint=PATTERN_HINT))
        return outline_of(chosen, marks, lines, words), []
    found = sorted(families(marks, lines), key=len, reverse=True)[:40]
    outlines = [outline_of(family, marks, lines, words) for family in found]
    if not any(map(_plausible, outlines)) and (items := bullets(lines)):
        outlines.append(outline_of(items, marks, lines, words))
    evident = [outline for outline in outlines if _evident(outline)]
    plausible = [outline for outline in outlines if _plausible(outline)]
    cited = [outline for outline in outlines if is_cited(outline.marks, lines)]
    if evident:
        best = max(evident, key=lambda one: (one.marks[0].shape.word in RULE_WORDS, one.share))
        plausible = [] if best.share > 0.5 else plausible
    elif plausible or sum(len(outline.marks) for outline in cited) > 1:
        best = _finest(plausible, document) if plausible else cited[0]
        if best in cited:
            best, plausible = max(cited, key=_depth), []
    else:
        message = "cannot tell where the rules begin: no kind of heading or number recurs"
        raise Invalid(Problem(message, document.file, hint=PATTERN_HINT))
    known = {*best.marks, *best.groups}
    others = [opening(other, lines) for other in plausible if not known.issuperset(other.marks)]
    return outline_of(with_strays(best.marks, marks), marks, lines, words), others


def _evident(outline: Outline) -> bool:
    """The document itself calls these its rules, or numbers them as Nomic rules are numbered."""
    first = outline.marks[0]
    above = [group for group in outline.groups if group.index < first.index]
    sectioned = bool(above) and "mutable" in above[-1].rest.lower()
    if not first.id or outline.share < (0.02 if sectioned else 0.15):
        return False
    if first.shape.word in RULE_WORDS:
        return outline.distinct > 0.5 or not first.shape.level
    listed = above and first.shape.form == "1" and not first.shape.level
    named = listed and _ABOUT_RULES.fullmatch(bare(above[-1].rest))
    nomic = all(re.fullmatch(r"\d{3,}[a-z]?|[A-Z]+-?\d+[a-z]?", mark.id) for mark in outline.marks)
    whole = outline.distinct > 0.8 or sectioned
    return len(outline.marks) > 1 and whole and bool(nomic or sectioned or named)


def _plausible(outline: Outline) -> bool:
    shape = outline.marks[0].shape
    if shape.style == "standing":
        return False
    # A short line is weak evidence of a title, so it takes more of them.
    faint = not shape.form and shape.style in {"short", "colon", "bullet"}
    enough = len(outline.marks) >= (3 if faint else 2)
    return enough and outline.share >= (0.75 if faint else 0.45) and outline.distinct > 0.8


def _finest(outlines: list[Outline], document: Document) -> Outline:
    """The smallest units that still hold nearly all the text. Larger ones only group them."""
    widest = max(outline.share for outline in outlines)
    close = [outline for outline in outlines if outline.share >= 0.75 * widest]
    marked = [one for one in close if one.marks[0].shape.style not in {"short", "colon"}]
    best, *rest = sorted(marked or close, key=lambda one: (-len(one.marks), -one.share))
    extents = zip(best.marks, best.ends, strict=True)
    held = {index for mark, end in extents for index in range(mark.index, end)}
    for other in rest:
        inside = sum(mark.index in held for mark in other.marks)
        if inside * 2 > len(other.marks) and len(other.marks) > 0.7 * len(best.marks):
            if bool(best.marks[0].id) != bool(other.marks[0].id):
                return best if best.marks[0].id else other
            if _depth(best) and _depth(other):
                return max(best, other, key=_depth)
            choices = f"{opening(best, document.lines)} or {opening(other, document.lines)}"
            line = document.lines[best.marks[0].index].number
            message = f"cannot tell whether the rules begin at {choices}"
            raise Invalid(Problem(message, document.file, line, PATTERN_HINT))
    return best


def _depth(outline: Outline) -> int:
    return outline.marks[0].shape.level
