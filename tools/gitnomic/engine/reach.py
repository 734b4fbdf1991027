"""Which usages can never be reached, because others take all that they would."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product

from gitnomic.engine.index import Hook, Index
from gitnomic.formats.usage import Signature, Slot
from gitnomic.model.problem import Problem

# Past these, a usage is taken to be within reach.
_MOST_SHAPES = 100
_MOST_RIVALS = 50


def unreachable(index: Index, shared: bool = True) -> Iterator[tuple[Hook, Hook]]:
    """Each such action or way of voting, with one that comes before it and takes its place."""
    earlier: dict[str, list[Hook]] = defaultdict(list)
    for hook in index.actions:
        assert hook.signature
        regex = hook.signature.regex
        rivals = earlier[regex.pattern if regex else f"/{hook.signature.verb}"]
        if rivals and not (shared or regex) and rivals[0].rule.key != hook.rule.key:
            yield hook, rivals[0]
        elif rivals and (taker := _taker(hook, rivals[:_MOST_RIVALS])):
            yield hook, taker
        rivals.append(hook)
    yield from index.outbid


def warning(hook: Hook, taker: Hook, shared: bool = True) -> Problem:
    assert hook.signature and taker.signature
    message = (
        f"`{hook.signature.shown}` of rule {hook.rule.ref} can never be reached, as "
        f"`{taker.signature.shown}` of rule {taker.rule.ref} comes first"
    )
    hint = "Give one of them another word, or amend the rule that is there."
    if not (shared or hook.rule.key == taker.rule.key):
        hint += " After `gitnomic upgrade`, rules can share a command."
    return Problem(
        message, hook.rule.path, hook.program.line_declared(hook.entry), hint, warning=True
    )


def _taker(hook: Hook, rivals: list[Hook]) -> Hook | None:
    assert hook.signature
    if hook.signature.regex:
        # Any word fits a pattern's argument, and only then is its type looked at.
        return (
            rivals[0] if "@" in hook.signature.shown or _slots(hook) == _slots(rivals[0]) else None
        )
    taker = None
    for count, shape in enumerate(islice(_shapes(hook.signature), _MOST_SHAPES + 1)):
        taker = next((rival for rival in rivals if _takes(_slots(rival), shape)), None)
        if taker is None or count == _MOST_SHAPES:
            return None
    return taker


def _slots(hook: Hook) -> tuple[Slot, ...]:
    return tuple(replace(slot, name="") for slot in hook.signature.slots) if hook.signature else ()


def _shapes(signature: Signature) -> Iterator[tuple[Slot, ...]]:
    """Each way to write a usage: with or without its last optional parts, and with each choice."""
    slots = signature.slots
    ways = [
        [replace(slot, choices=(word,)) for word in slot.choices if not slot.many] or [slot]
        for slot in slots
    ]
    for length in range(signature.fewest, len(slots) + 1):
        yield from product(*ways[:length])


def _takes(slots: Sequence[Slot], shape: Sequence[Slot]) -> bool:
    for place, slot in enumerate(slots):
        rest = shape[place:]
        if not rest:
            return all(later.optional for later in slots[place:])
        if slot.type == "text" or slot.many:
            return all(_holds(slot, word) for word in rest)
        if rest[0].type == "text" or rest[0].many or not _holds(slot, rest[0]):
            return False
    return len(shape) == len(slots)


def _holds(slot: Slot, other: Slot) -> bool:
    """Whether each word that fits `other` fits `slot`."""
    if slot.choices:
        return bool(other.choices) and set(other.choices) <= set(slot.choices)
    return slot.type in ("word", "text", other.type) or (slot.type, other.type) == ("int", "count")
