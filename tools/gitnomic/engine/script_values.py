"""The kernel's values as rule code sees them, and the checks on what comes back."""

from contextlib import suppress

from gitnomic.formats import examples, frontmatter
from gitnomic.model.game import Game, Seat
from gitnomic.model.proposal import Change, Proposal
from gitnomic.model.rule import Rule
from gitnomic.model.values import Json, checked, is_integer


def of_rule(rule: Rule) -> dict[str, Json]:
    return {
        "struct__": "rule",
        "key": rule.key,
        "id": rule.id,
        "ref": rule.ref,
        "book": rule.book,
        "title": rule.title,
        "mutable": rule.mutable,
        "revision": rule.revision,
        "settings": rule.settings,
        "meta": rule.meta,
    }


def of_seat(seat: Seat) -> dict[str, Json]:
    return {
        "struct__": "seat",
        "name": seat.name,
        "playing": seat.status == "playing",
        "idle": seat.idle,
        "joined": seat.joined,
        "proposed": seat.proposed,
        "adopted": seat.adopted,
        "first_proposal": seat.first_proposal,
    }


def of_change(game: Game, change: Change) -> dict[str, Json]:
    """However a change is written, rules see one of five kinds."""
    rule = game.rules.get(change.key)
    kind = "repeal" if change.repeals else change.kind
    kind = kind if kind in ("enact", "repeal", "once") else "amend"
    return {
        "struct__": "change",
        "kind": "transmute" if change.transmutes else kind,
        "written": change.kind,
        "library": change.file.removeprefix("library:") if change.from_library else None,
        "key": change.key or None,
        "rule": rule.ref if rule else None,
        "title": rule.title if rule else change.title,
        "book": rule.book if rule else change.book,
        "mutable": rule.mutable if rule else change.mutable is not False,
    }


def of_arrival(game: Game, change: Change) -> dict[str, Json]:
    """A change as the book that it ends in sees it, where a rule that is moved in is a new one."""
    seen = of_change(game, change)
    return seen | {"kind": "enact", "book": change.value} if change.kind == "move" else seen


def of_content(rule: Rule | None) -> dict[str, Json]:
    """What `guard_change` also sees: the rule as the proposal would leave it, if it leaves one."""
    if rule is None:
        return {"text": "", "settings": {}, "meta": {}, "has_code": False}
    front = frontmatter.read(frontmatter.split(rule.source)[0], rule.path, 1)
    return {
        "text": examples.words_of(rule),
        "settings": rule.settings,
        "meta": front.values,
        "has_code": bool(rule.code),
    }


def of_proposal(game: Game, proposal: Proposal) -> dict[str, Json]:
    return {
        "struct__": "proposal",
        "number": proposal.number,
        "revision": proposal.revision,
        "title": proposal.title,
        "author": proposal.author,
        "status": proposal.status,
        "opened": proposal.opened,
        "revised": proposal.revised,
        "meta": proposal.draft.meta,
        "notes": proposal.notes,
        "changes": [of_change(game, change) for change in proposal.draft.each_change],
        "voters": list(proposal.voters),
        "votes": dict(sorted(proposal.votes.items())),
        "tally": {"abstain": 0, "against": 0, "for": 0, **proposal.standing.tally},
        "deadline": proposal.standing.deadline,
    }


def integer(value: Json, what: str = "this") -> int:
    if not is_integer(value):
        raise ValueError(f"{what} must be a whole number (no fractions), not {value!r:.60}")
    return int(checked(value))


def text(value: Json, what: str = "this") -> str:
    if not isinstance(value, str):
        raise ValueError(f"{what} must be text, not {value!r:.60}")
    return value


def player(game: Game, name: Json) -> str:
    """The name, if it is that of anyone on the roster, now or in the past."""
    seat = game.roster.get(name) if isinstance(name, str) else None
    if seat is None:
        raise ValueError(f"{name!r:.60} is not a player")
    return seat.name


def players(game: Game, names: Json) -> tuple[str, ...]:
    if not isinstance(names, list):
        raise ValueError(f"a list of players is needed, not {names!r:.60}")
    with suppress(TypeError):
        if (unique := dict.fromkeys(names)).keys() <= game.roster.keys():
            return tuple(unique)
    return tuple(dict.fromkeys(player(game, name) for name in names))
