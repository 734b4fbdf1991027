"""What changed in a rule, word by word."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape
from os.path import commonprefix

from markupsafe import Markup

from gitnomic.formats.redline import Piece, redline
from gitnomic.model.rule import Rule
from gitnomic.views import changes

_WRAPPED = re.compile(r"(?<=[^\n])\n(?![\n \t]|[-+*>#|`]|\d+[.)] )")
_KINDS = {True: "mutable", False: "immutable"}
_NAMES = {"book": "Book", "id": "Number", "title": "Title"}
_TAGS = {"removed": "del", "added": "ins"}
# How many characters of what stays are shown on each side of a change.
_CONTEXT = 220


@dataclass(frozen=True)
class Difference:
    """`facts` are (what, old, new)."""

    facts: list[tuple[str, str, str]]
    text: Markup
    code: Markup
    deed: changes.Deed = "amends"
    examples: Markup = field(default_factory=Markup)


def difference(before: Rule | None, after: Rule | None) -> Difference:
    change = changes.of_rule(before, after)
    facts = [_fact(trait) for trait in change.traits]
    code, examples = marked(*change.code, "\n"), marked(*change.examples, "\n")
    return Difference(facts, _marked_prose(*change.text), code, change.deed, examples)


def _fact(trait: changes.Trait) -> tuple[str, str, str]:
    if trait.label in _NAMES:
        return _NAMES[trait.label], trait.old, trait.new
    if trait.kind == "mutable":
        return "Kind", _KINDS.get(trait.old, ""), _KINDS[trait.new]
    return f"{trait.label[0].upper()}{trait.label[1:]}", *trait.shown


# An amendment is shown under its rule and again under its proposal.
@lru_cache(maxsize=20_000)
def _marked_prose(old: str, new: str) -> Markup:
    return marked(_WRAPPED.sub(" ", old), _WRAPPED.sub(" ", new))


def forget_if_over(most: int) -> None:
    """For a process that goes on running, and draws only the pages that are asked for."""
    if _marked_prose.cache_info().currsize > most:
        _marked_prose.cache_clear()


def marked(old: str, new: str, gap: str = " ") -> Markup:
    """The redline, or nothing if the texts are the same. Long unchanged parts are cut at `gap`."""
    if old == new:
        return Markup()
    pieces = _pieces(old, new, gap)
    html = []
    for index, (kind, text) in enumerate(pieces):
        if kind == "same":
            html.append(_shortened(text, index > 0, index < len(pieces) - 1, gap))
        else:
            html.append(f"<{_TAGS[kind]}>{escape(text)}</{_TAGS[kind]}>")
    return Markup("".join(html))


def _pieces(old: str, new: str, gap: str) -> list[Piece]:
    # Most amendments touch one place, and matching words is slow, so the two ends are set aside.
    head = old.rfind(gap, 0, len(commonprefix([old, new]))) + 1  # noqa: RUF071
    ending = commonprefix([old[head:][::-1], new[head:][::-1]])[::-1]  # noqa: RUF071
    tail = ending[ending.find(gap) :] if gap in ending else ""
    middle = redline(old[head : len(old) - len(tail)], new[head : len(new) - len(tail)])
    pieces: list[Piece] = []
    for kind, text in [("same", old[:head]), *middle, ("same", tail)]:
        if pieces and pieces[-1][0] == kind:
            pieces[-1] = (pieces[-1][0], pieces[-1][1] + text)
        elif text:
            pieces.append((kind, text))
    return pieces


def _shortened(text: str, after_change: bool, before_change: bool, gap: str) -> str:
    start = text.find(gap, _CONTEXT) + 1 if after_change else 0
    end = text.rfind(gap, 0, max(0, len(text) - _CONTEXT)) if before_change else len(text)
    if (after_change and not start) or end - start < _CONTEXT // 2:
        return escape(text)
    return f'{escape(text[:start])}<span class="gn-gap">…</span>{escape(text[end:])}'
