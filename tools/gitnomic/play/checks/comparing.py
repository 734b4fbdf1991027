"""How a logged record differs from the same input played again."""

import re
from collections.abc import Iterator
from itertools import zip_longest

import msgspec
from msgspec import UNSET
from msgspec.structs import replace

from gitnomic.formats.proposalfile import digest_of
from gitnomic.formats.rulefile import read_rule
from gitnomic.model import effects as e
from gitnomic.model import values
from gitnomic.model.inputs import Adopt, Edit, Move, Propose, Start
from gitnomic.model.record import Record
from gitnomic.model.values import MISSING, Json
from gitnomic.store.audit import differences


def in_substance(logged: Record, replayed: Record, by_earlier: bool) -> str:
    """The first difference that is not one of the engine's wording, if there is any."""
    return _first(_substance(logged, by_earlier), _substance(replayed, by_earlier))


def in_wording(logged: Record, replayed: Record) -> str:
    return _first(_words(logged), _words(replayed))


def within(move: Move) -> str:
    """What a move holds twice, as read and as written, must agree: only one of the two runs."""
    for rule in move.rules or () if isinstance(move, Start | Edit) else ():
        read, _ = read_rule(rule.source, rule.book, rule.id)
        # An edit's keys are not used, and of two rules with one key the second gets a suffix.
        is_its_key = isinstance(move, Edit) or re.fullmatch(f"{re.escape(read.key)}(-2)*", rule.key)
        if not is_its_key or _first([rule], [replace(read, key=rule.key)]):
            return f"rule {rule.ref} is not what its text says"
    draft = move.draft if isinstance(move, Propose | Adopt) else None
    if draft and draft.digest != digest_of(draft.changes, draft.meta):
        return "its changes are not those that votes are tied to"
    return ""


def _first(logged: list[object], replayed: list[object]) -> str:
    texts = [msgspec.json.encode(side) for side in (logged, replayed)]
    if texts[0] == texts[1]:
        return ""
    ours, theirs = map(msgspec.json.decode, texts)
    for one, other in zip_longest(ours, theirs, fillvalue=MISSING):
        is_alike = _kind(one) == _kind(other)
        for path, old, new in differences(one, other) if is_alike else [((), one, other)]:
            was, now = ("nothing" if v is MISSING else values.show(v)[:200] for v in (old, new))
            subject = one.get("path") if is_alike and isinstance(one, dict) else None
            where = values.dotted(subject or path) or "its effects"
            return f"for {where} the log has {was}, and the rules give {now}"
    return ""


def _kind(item: Json) -> Json:
    return (item.get("kind"), item.get("path")) if isinstance(item, dict) else None


def _words(record: Record) -> list[object]:
    return [{"refusal": record.refusal, "faults": record.faults}, *record.effects]


def _substance(record: Record, by_earlier: bool) -> list[object]:
    summary = {
        # The gate refuses what an earlier release did not know, in its own way.
        "input": record.input.time if by_earlier else record.input,
        "refused": record.refusal is not None,
        "refusing rule": record.refusal.rule if record.refusal and not by_earlier else "",
        "dice": record.dice,
        "faults": [(fault.rule, fault.hook) for fault in record.faults],
    }
    return [summary, *(bare for effect in record.effects for bare in _bare(effect, by_earlier))]


def _bare(effect: e.Effect, by_earlier: bool) -> Iterator[e.Effect]:
    """The effect without the words that a release is free to improve."""
    match effect:
        case e.Said(tone="act" | "ruling"):
            yield effect
        case e.Said(tone="reply") if by_earlier:
            return
        case e.Said():
            wordless = replace(effect, text="", title="", panels=())
            yield replace(wordless, headline=UNSET) if by_earlier else wordless
        case e.Opened(proposal) | e.Closed(proposal):
            standing = replace(proposal.standing, reason="")
            yield replace(effect, proposal=replace(proposal, standing=standing))
        case e.PollClosed(poll):
            yield replace(effect, poll=replace(poll, reason=""))
        case e.Counted():
            yield replace(effect, standing=replace(effect.standing, reason=""))
        case e.Failed():
            yield replace(effect, failure=replace(effect.failure, error=""))
        case e.Charged() if by_earlier:
            yield replace(effect, steps=0)
        case _:
            yield effect
