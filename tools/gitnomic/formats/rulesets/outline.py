"""One way to read a document as rules: where each ends, and which headings only group them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from gitnomic.formats.plain.lines import SourceLine, bare, count_words, ends_sentence
from gitnomic.formats.rulesets.marks import (
    DIVISIONS,
    RULE_WORDS,
    Mark,
    is_title,
    standing,
)
from gitnomic.formats.rulesets.readme import HOUSEKEEPING
from gitnomic.formats.text import abridged, one_line, plural

# A short last line that belongs to the rule above it: "Amended by ann", "Author: ann".
_SIGN_OFF = re.compile(
    r"\w+ed(\(\d+\))? (by|on) |(author|proposer|date|history|see also): \S", re.I
)


class Outline(Struct, frozen=True):
    marks: tuple[Mark, ...]
    # For each mark, the index of the first line that is not its rule's.
    ends: tuple[int, ...]
    # The lines that head groups of rules.
    groups: tuple[Mark, ...]
    # The share of the document's words inside the rules, where one huge rule counts for little.
    share: float
    # The share of the rules whose number or title is not a repeat.
    distinct: float


def opening(outline: Outline, lines: Sequence[SourceLine]) -> str:
    """A reading in a few words, for a person to recognise."""
    line = lines[outline.marks[0].index]
    text = one_line(f"{'#' * line.level} {line.text}")
    return f'{plural(len(outline.marks), "line")} like "{abridged(text, 40)}"'


def spans(outline: Outline, lines: Sequence[SourceLine]) -> list[tuple[Mark, int]]:
    """Each rule's mark and end. A group that is headed as the rules are, and has text, is one."""
    found = list(zip(outline.marks, outline.ends, strict=True))
    first = outline.marks[0]
    stops = sorted([mark.index for mark in (*outline.marks, *outline.groups)] + [len(lines)])
    levels = [group.shape.level for group in outline.groups]
    for group in outline.groups:
        end = stops[bisect_right(stops, group.index)]
        has_text = count_words(lines[group.index + 1 : end]) or ends_sentence(group.rest)
        # A heading that can be cited and heads nothing is a rule with only a title.
        below = lines[end].level if end < len(lines) else 0
        stub = lines[group.index].anchor and below <= group.shape.level
        if first.id:
            alike = first.shape.form.startswith(f"{group.shape.form}.") and not group.shape.word
            alike |= group.shape.word in RULE_WORDS
        else:
            title = group.index == stops[0] and levels.count(group.shape.level) == 1
            about = re.fullmatch(HOUSEKEEPING, bare(group.rest), re.I)
            alike = first.shape.level > 0 and not (title or about) and standing(group.rest) is None
        found += [(group, end)] if alike and (has_text or stub) else []
    if is_cited([mark for mark, _ in found], lines):
        heads = ((mark, lines[mark.index], end) for mark, end in found)
        found = [(replace(mark, id=head.anchor, rest=head.text), end) for mark, head, end in heads]
    return sorted(found, key=lambda span: span[0].index)


def is_cited(marks: Sequence[Mark], lines: Sequence[SourceLine]) -> bool:
    """Whether these are headings with no numbers, which the prose cites by name."""
    named = [mark for mark in marks if mark.shape.level and lines[mark.index].anchor]
    return sum(not mark.id for mark in named) * 2 > len(marks)


def outline_of(
    family: Sequence[Mark], marks: Sequence[Mark], lines: Sequence[SourceLine], words: list[int]
) -> Outline:
    """The reading in which `family` opens the rules. `words` has the count above each line."""
    groups = _groups(family, marks, lines, words)
    stops = sorted([mark.index for mark in (*family, *groups)] + [len(lines)])
    ends = [stops[bisect_right(stops, mark.index)] for mark in family]
    fenced = sum(any(one.ruler for one in lines[max(0, m.index - 2) : m.index]) for m in family)
    ruled = any(line.ruler for line in lines[family[0].index : family[-1].index])
    for at, mark in enumerate(family):
        if mark.shape.style == "row":
            ends[at] = mark.index + 1
        elif fenced > max(1, 0.8 * len(family)) or (at == len(family) - 1 and not ruled):
            # What follows a ruler between the rules, or the only one after them, is no rule's.
            body = range(mark.index + 2, ends[at])
            ends[at] = next((index for index in body if lines[index].ruler), ends[at])
    sizes = [words[end] - words[mark.index] for mark, end in zip(family, ends, strict=True)]
    # A rule that is printed twice is no sign of a list that starts again.
    entries = {
        (mark.id, mark.rest, size if mark.id else mark.index)
        for mark, size in zip(family, sizes, strict=True)
    }
    sizes.sort()
    if len(sizes) > 1:
        sizes[-1] = min(sizes[-1], 5 * sizes[-2] + 20)
    names = {mark.id or bare(mark.rest).casefold() for mark in family}
    share = sum(sizes) / max(1, words[-1])
    return Outline(tuple(family), tuple(ends), tuple(groups), share, len(names) / len(entries))


def _groups(
    family: Sequence[Mark], marks: Sequence[Mark], lines: Sequence[SourceLine], words: list[int]
) -> list[Mark]:
    """The marks that stand above the family's, and so end a rule without opening one."""
    starts = [mark.index for mark in family]
    members, own = set(starts), family[0].shape
    others = [mark for mark in marks if mark.index not in members and not mark.doubtful]
    heads = set()
    alone: set[int] = set()
    for mark in others:
        at = bisect_left(starts, mark.index)
        between = words[starts[at]] - words[mark.index + 1] if at < len(starts) else None
        # It may be the title of the rule above, if that has nothing else so far.
        title = at and words[mark.index] == words[starts[at - 1] + 1] and not family[at - 1].rest
        if mark.shape.level and (mark.shape.level < own.level or (not own.level and at == 0)):
            heads.add(mark.shape)
        elif mark.shape.style == "standing":
            # With text under it, it may be a rule's own title or subheading. It heads a group
            # only in a document that opens with such a heading.
            habit = min(alone, default=mark.index) < starts[0] and not bare(mark.rest).endswith(":")
            if not title and (between == 0 or at == 0 or (habit and lines[mark.index - 1].blank)):
                alone.add(mark.index)
        elif own.level:
            continue
        elif between == 0 and (mark.shape.level or _heads_a_group(mark, lines[mark.index])):
            # A bare short line may as well end the rule above, so it speaks only for itself.
            if mark.shape.style not in {"short", "colon", "bold"}:
                heads.add(mark.shape)
            elif not title:
                alone.add(mark.index)
    deepest = max([shape.level for shape in heads] + [own.level - 1])
    deepest = max(deepest, max(mark.shape.level for mark in family) if own.form else 0)
    return [
        mark
        for mark in others
        if 0 < mark.shape.level <= deepest
        or mark.index in alone
        or (mark.shape in heads and _heads_a_group(mark, lines[mark.index]))
        or (own.form.startswith(f"{mark.shape.form}.") and _parent(mark, family))
    ]


def _heads_a_group(mark: Mark, line: SourceLine) -> bool:
    if mark.id:
        division = mark.shape.word in DIVISIONS or mark.shape.form == "I"
        return division and (not mark.rest or is_title(mark.rest))
    signs_off = not line.level and _SIGN_OFF.match(bare(line.text))
    return mark.shape.style != "lead" and is_title(line.text) and not signs_off


def _parent(mark: Mark, family: Sequence[Mark]) -> bool:
    """Whether this is the 2 above 2.1."""
    at = bisect_left(family, mark.index, key=lambda member: member.index)
    first = at == 0 or not family[at - 1].id.startswith(f"{mark.id}.")
    return first and at < len(family) and family[at].id.startswith(f"{mark.id}.")
