"""Amendments that were written from an earlier text of their rule, and undo what came since.

A file does not say which rules it was made from, so this goes by which text it is nearest to.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from gitnomic.engine import books
from gitnomic.formats import examples, rewrite
from gitnomic.formats.rulefile import parse_rule
from gitnomic.model.game import Game
from gitnomic.model.problem import Invalid, Problem
from gitnomic.model.proposal import Change, Draft
from gitnomic.model.rule import Rule
from gitnomic.play.pasted.past import Recall, Step

# How much of the shorter text the longer must have, for one to be an edit of the other.
_RELATED = 0.5
_HINT = "If that is not meant, make the edit again on the rule as it now stands."

_Pairs = frozenset[tuple[str, str]]


def suspects(game: Game, draft: Draft) -> dict[str, list[Change]]:
    """By key, the edits of each rule that has a past and is amended. This needs no log."""
    edits: dict[str, list[Change]] = {}
    for change in draft.changes:
        if change.kind in ("amend", "add", "remove") and not change.from_library:
            with suppress(books.NoSuchRule):
                key = change.key or books.find_rule(game.rules, change.rule).key
                edits.setdefault(key, []).append(change)
    return {
        key: changes
        for key, changes in edits.items()
        if key in game.rules
        and game.rules[key].revision
        and any(change.kind == "amend" for change in changes)
    }


def warnings(game: Game, draft: Draft, recall: Recall) -> Iterator[Problem]:
    """Never errors: a player may mean to undo, and an audit reads the text again with no past."""
    edits = suspects(game, draft)
    past = recall() if edits else ()
    for key, changes in edits.items():
        rule = left = game.rules[key]
        steps = [s for s in past if s.after and s.after.key == key and s.seq <= game.seq]
        try:
            for change in changes if steps else ():
                left = parse_rule(rewrite.rewritten(left, change), rule.book, rule.id)
        except Invalid:
            # The engine says what is wrong with it.
            continue
        if step := _undone(rule, left, steps):
            what = f"it undoes what was changed {step.how}"
            message = f"this may be older than rule {rule.ref}: {what}"
            first = next(change for change in changes if change.kind == "amend")
            yield Problem(message, first.file, first.line, _HINT, warning=True)


def _undone(rule: Rule, left: Rule, steps: Sequence[Step]) -> Step | None:
    """The step that replaced the words, examples or code nearest to those that are `left`."""
    earlier = [(step, _parts(step.before)) for step in steps if step.before]
    for place, (now, ours) in enumerate(zip(_parts(rule), _parts(left), strict=True)):
        least, found = len(ours ^ now), None
        for step, parts in earlier:
            old = parts[place]
            is_related = len(ours & old) > _RELATED * min(len(ours), len(old))
            if is_related and len(ours ^ old) < least:
                least, found = len(ours ^ old), step
        if found:
            return found
    return None


def _parts(rule: Rule) -> list[_Pairs]:
    """Placeholders stay unfilled, since an amendment leaves a setting as it is."""
    words, shown = examples.apart(rule.prose)
    texts = (words, examples.together("", shown), "\n".join(block.text for block in rule.code))
    return [frozenset(pairwise(["", *text.split(), ""])) for text in texts]
