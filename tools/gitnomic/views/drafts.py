"""A proposal, as the site's form would have made it."""

import json

from gitnomic.formats import frontmatter
from gitnomic.formats.markdown import blocks
from gitnomic.formats.proposalfile import read_draft
from gitnomic.model.game import Game
from gitnomic.model.proposal import Change, Draft
from gitnomic.model.values import Json


def for_the_form(game: Game, draft: Draft) -> dict[str, Json]:
    """Where the form has no way to say a part of it, `raw` has its text to edit instead."""
    # An open proposal's changes also hold what the rules chose for them, such as a book.
    written = read_draft(draft.text, draft.file, {})[0].changes
    is_plain = not (draft.needs or draft.meta.keys() - {"emergency"})
    if not is_plain or [c.heading for c in written] != [c.heading for c in draft.changes]:
        return {"raw": draft.text}
    changes = [_change(game, c, kept.key) for c, kept in zip(written, draft.changes, strict=True)]
    if not all(changes):
        return {"raw": draft.text}
    above = "\n".join(draft.text.split("\n")[: draft.changes[0].line - 1])
    body = frontmatter.split(above)[2]
    first = next(iter(blocks(body)), None)
    why = body.split("\n")[first.end if first and first.kind == "heading" else 0 :]
    fields = {"title": draft.title, "why": "\n".join(why).strip(), "emergency": draft.emergency}
    return {**fields, "changes": changes}


def _change(game: Game, change: Change, key: str) -> dict[str, Json] | None:
    rule, text = game.rules.get(key), change.body.strip("\n")
    if change.part or change.optional:
        return None
    if change.kind == "enact":
        fields = {"title": change.title, "book": change.book, "text": text}
        # The form leaves it to the rules unless it says "immutable".
        return (
            None
            if change.mutable
            else {"kind": "enact", "mutable": change.mutable is None, **fields}
        )
    if rule is None:
        return None
    found = {"kind": change.kind, "key": rule.key}
    if change.kind == "amend":
        return found | {"text": text}
    if change.kind == "set" and change.name in rule.settings:
        value = _typed(change.value, rule.settings[change.name])
        return None if value is None else found | {"name": change.name, "value": value}
    return found if change.kind in ("repeal", "transmute") and not text else None


def _typed(written: str, old: Json) -> str | None:
    try:
        value = json.loads(written)
    except (ValueError, RecursionError):
        return None
    if type(value) is not type(old):
        return None
    return value if isinstance(value, str) else written
