"""Reading a command's arguments against its usage."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from gitnomic.engine import books, roster, script_values
from gitnomic.engine.run import NearMiss, Refuse, refuse, refuse_unknown
from gitnomic.formats.text import straight
from gitnomic.formats.usage import Signature, Slot
from gitnomic.model.game import Game
from gitnomic.model.record import Refusal
from gitnomic.model.values import Json

_WORD = re.compile(r'\s*(?:"([^"]*)"(?!\S)|(\S+))')


def first_fit(
    game: Game, signatures: Sequence[Signature], text: str, about: int | None = None
) -> tuple[int, list[Json]]:
    """The place of the first usage that `text` fits, and the arguments that it gives."""
    failures = []
    for place, signature in enumerate(signatures):
        try:
            return place, read_arguments(game, signature, _numbered(signature, text, about))
        except Refuse as refused:
            failures.append(refused)
    failures = [failures[place] for place in nearest(signatures, text)]
    near = next((failure for failure in failures if isinstance(failure, NearMiss)), None)
    usages = " or ".join(signature.shown for signature in signatures)
    failure = failures[-1] if text.strip() else failures[0]
    raise near or Refuse(replace(failure.refusal, hint=f"Write {usages}"))


def nearest(signatures: Sequence[Signature], text: str) -> list[int]:
    """The places of the usages that have the most of their fixed words in `text`."""
    words = text.casefold().split()
    counts = [
        sum(word in slot.choices for slot, word in zip(signature.slots, words, strict=False))
        for signature in signatures
    ]
    most = max(counts)
    return [place for place, count in enumerate(counts) if count == most]


def _numbered(signature: Signature, text: str, about: int | None) -> str:
    """Under a proposal, a command that starts with a proposal's number can leave it out."""
    takes_number = bool(signature.slots) and signature.slots[0].name == "n"
    if about is not None and takes_number and not text.lstrip("#")[:1].isdigit():
        return f"{about} {text}"
    return text


def read_arguments(game: Game, signature: Signature, text: str) -> list[Json]:
    """One value for each named slot: None for one left out, and a list for one that repeats."""
    usage = f"Write {signature.shown}"
    plain, at = straight(text), 0
    found: list[Json] = []
    for slot in signature.slots:
        words: list[Json] = []
        if slot.type == "text":
            words, at = [text[at:].strip()] if text[at:].strip() else [], len(text)
        while (slot.many or not words) and (word := _WORD.match(plain, at)):
            at = word.end()
            if slot.type == "rule" and word[0].strip().casefold() == "rule":
                continue
            words.append(read_argument(game, slot, word[2] or word[1], usage))
        if not words and not slot.optional:
            refuse(f"/{signature.verb} needs {slot}.", usage)
        if slot.name:
            found.append(words if slot.many else next(iter(words), None))
    if text[at:].strip():
        refuse(f"/{signature.verb} does not take `{text[at:].strip()[:60]}`.", usage)
    return found


def read_argument(game: Game, slot: Slot, word: str, usage: str) -> Json:
    if slot.choices:
        if word.casefold() not in slot.choices:
            refuse_unknown(f"`{word[:60]}` is not {slot}.", word, slot.choices, usage)
        return word.casefold()
    if slot.type == "player":
        return roster.named(game, word if game.seat(word) else word.rstrip(",:"), "playing").name
    if slot.type in ("int", "count"):
        if not re.fullmatch(r"#?[-+]?[0-9]{1,15}", word):
            refuse(f"`{word[:60]}` is not a whole number.", usage)
        if slot.type == "count" and int(word.lstrip("#")) < 1:
            refuse(f"{slot.name.upper()} must be 1 or more.", usage)
        return int(word.lstrip("#"))
    if slot.type == "rule":
        try:
            return script_values.of_rule(books.find_rule(game.rules, word))
        except books.NoSuchRule as missing:
            reason, hint = missing.args
            kind = NearMiss if isinstance(missing, books.MisspeltRule) else Refuse
            raise kind(Refusal(f"{reason[0].upper()}{reason[1:]}.", hint=hint)) from None
    return word
