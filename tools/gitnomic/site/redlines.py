"""What changed in a rule, word by word."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape

from markupsafe import Markup

from gitnomic.formats.redline import Piece, redline
from gitnomic.model.rule import Rule
from gitnomic.site import reading_text
from gitnomic.views import changes

_KINDS = {True: "mutable", False: "immutable"}
_NAMES = {"book": "Book", "id": "Number", "title": "Title"}
# Front matter with which the library offers a starter's rule to other games.
PACKING = ("portable", "summary", "elsewhere")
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
    facts = [_fact(t) for t in change.traits if before or t.kind != "meta" or t.name not in PACKING]
    code, examples = marked(*change.code, "\n"), marked(*change.examples, "\n")
    return Difference(facts, marked_prose(*change.text), code, change.deed, examples)


def _fact(trait: changes.Trait) -> tuple[str, str, str]:
    if trait.label in _NAMES:
        return _NAMES[trait.label], trait.old, trait.new
    if trait.kind == "mutable":
        return "Kind", _KINDS.get(trait.old, ""), _KINDS[trait.new]
    return f"{trait.label[0].upper()}{trait.label[1:]}", *trait.shown


# An amendment is shown under its rule and again under its proposal.
@lru_cache(maxsize=20_000)
def marked_prose(old: str, new: str) -> Markup:
    """The redline of two Markdown texts as they read, unless only their marks tell them apart."""
    if old.split() == new.split() and old.count("\n\n") == new.count("\n\n"):
        return Markup()
    was, now = reading_text.as_read(old), reading_text.as_read(new)
    return marked(old, new) if was == now else marked(was, now, drawn=reading_text.as_html)


def forget_if_over(most: int) -> None:
    """For a process that goes on running, and draws only the pages that are asked for."""
    if marked_prose.cache_info().currsize > most:
        marked_prose.cache_clear()
        reading_text.forget()


def marked(old: str, new: str, gap: str = " ", drawn: Callable[[str], str] = escape) -> Markup:
    """The redline, or nothing if the texts are the same. Long unchanged parts are cut at `gap`."""
    if old == new:
        return Markup()
    pieces = _pieces(old, new, gap)
    html = []
    for index, (kind, text) in enumerate(pieces):
        if kind == "same":
            kept = _shortened(text, index > 0, index < len(pieces) - 1, gap)
            html.append('<span class="gn-gap">…</span>'.join(map(drawn, kept)))
        else:
            html.append(f"<{_TAGS[kind]}>{drawn(text)}</{_TAGS[kind]}>")
    return Markup("".join(html))


def _pieces(old: str, new: str, gap: str) -> list[Piece]:
    # Most amendments touch one place, and matching words is slow, so the two ends are set aside.
    head = old.rfind(gap, 0, _shared(old, new)) + 1
    ending = old[len(old) - _shared(old[head:][::-1], new[head:][::-1]) :]
    tail = ending[ending.find(gap) :] if gap in ending else ""
    middle = redline(old[head : len(old) - len(tail)], new[head : len(new) - len(tail)])
    pieces: list[Piece] = []
    for kind, text in [("same", old[:head]), *middle, ("same", tail)]:
        if pieces and pieces[-1][0] == kind:
            pieces[-1] = (pieces[-1][0], pieces[-1][1] + text)
        elif text:
            pieces.append((kind, text))
    return pieces


def _shared(old: str, new: str) -> int:
    """How many characters both begin with."""
    places = range(min(len(old), len(new)))
    return bisect_left(places, True, key=lambda place: not new.startswith(old[: place + 1]))


def _shortened(text: str, after_change: bool, before_change: bool, gap: str) -> list[str]:
    start = text.find(gap, _CONTEXT) + 1 if after_change else 0
    end = text.rfind(gap, 0, max(0, len(text) - _CONTEXT)) if before_change else len(text)
    if (after_change and not start) or end - start < _CONTEXT // 2:
        return [text]
    return [text[:start], text[end:]]
