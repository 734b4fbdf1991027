"""What someone may do now, as forms to fill in. They are made from the commands' usages alone."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from gitnomic.engine import books
from gitnomic.engine.actions import Actor
from gitnomic.formats.commands import split_command
from gitnomic.formats.usage import Form, Slot
from gitnomic.model import values
from gitnomic.model.game import Game
from gitnomic.model.values import quantities

Kind = Literal["word", "text", "int", "count", "choice", "value"]
# Each is what goes into the command, and what is shown for it.
Options = tuple[tuple[str, str], ...]

_WORD = re.compile(r'"[^"]*"(?!\S)|\S+')
_PLAIN: dict[str, Kind] = {"text": "text", "int": "int", "count": "count"}


@dataclass(frozen=True)
class Blank:
    """`before` goes ahead of whatever fills it. Unless it is a `choice`, `options` only suggest."""

    label: str
    kind: Kind
    options: Options = ()
    optional: bool = False
    many: bool = False
    before: str = " "


@dataclass(frozen=True)
class Control:
    """The command is `start`, then each piece, which is a blank or fixed text."""

    form: Form
    title: str
    start: str
    pieces: tuple[Blank | str, ...]

    @property
    def help(self) -> str:
        """The kernel's own help for /adjust is about its spelling, which a form has no need of."""
        is_adjust = not self.form.rule and self.form.signature.verb == "adjust"
        return "Change a score, or anything else that is kept." if is_adjust else self.form.help

    @property
    def blanks(self) -> list[Blank]:
        return [piece for piece in self.pieces if isinstance(piece, Blank)]

    @property
    def span(self) -> tuple[int, int | None]:
        """How many more words it needs, and how many it takes."""
        is_endless = any(blank.many or blank.kind == "text" for blank in self.blanks)
        fewest = sum(not blank.optional for blank in self.blanks)
        return fewest, None if is_endless else len(self.blanks)

    @property
    def is_whole(self) -> bool:
        """Whether `start` is a command as it stands."""
        return all(isinstance(piece, Blank) and piece.optional for piece in self.pieces)

    @property
    def is_possible(self) -> bool:
        return all(b.options or b.optional for b in self.blanks if b.kind == "choice")


def allowed(forms: Iterable[Form], game: Game, actor: Actor) -> list[Form]:
    """Those that the kernel would let them try. The rules may still refuse."""
    who = {"outsiders"} | ({"players", "anyone"} if actor.playing else set())
    who |= {"referee", "anyone"} if actor.referee else set()
    # The kernel takes these at any time, so as to say why not.
    only = {"start": "lobby", "again": "ended"}

    def is_timely(form: Form) -> bool:
        phase = "" if form.rule else only.get(form.signature.verb, "")
        return game.phase == phase if phase else game.phase in form.phases

    return [form for form in forms if form.who in who and is_timely(form)]


def completing(forms: Iterable[Form], game: Game, start: str) -> list[Control]:
    """Each way to finish a command that begins so."""
    verb, rest = split_command(start)
    found = (
        _control(form, game, start.strip(), _WORD.findall(rest))
        for form in forms
        if form.signature.verb == verb and not form.signature.regex
    )
    possible = (control for control in found if control and control.is_possible)
    return sorted(possible, key=lambda control: bool(control.form.rule))


def blank_form(form: Form, game: Game) -> Control:
    signature = form.signature
    if not signature.regex:
        control = _control(form, game, f"/{signature.verb}", [])
        assert control
        return control
    pieces: list[Blank | str] = []
    for slot, literal in zip(signature.slots, signature.literals[1:], strict=True):
        pieces += [_blank(form, slot, game, ""), *([literal] if literal else [])]
    return Control(form, _titled([signature.verb]), signature.literals[0], tuple(pieces))


def _control(form: Form, game: Game, start: str, words: Sequence[str]) -> Control | None:
    slots = form.signature.slots
    if words[len(slots) :] and not (slots and (slots[-1].many or slots[-1].type == "text")):
        return None
    for slot, word in zip(slots, words, strict=False):
        is_number = slot.type not in ("int", "count") or word.lstrip("#+-").isdecimal()
        if not is_number or (slot.choices and word.casefold() not in slot.choices):
            return None
    left = slots[len(words) :]
    fixed = [slot.choices[0] for slot in left if not slot.name]
    title = _titled([form.signature.verb, *([_numbered(form)] if words else []), *words, *fixed])
    return Control(form, title, start, tuple(_pieces(form, left, game, words)))


def _numbered(form: Form) -> str:
    """What its first word is the number of, where the kernel knows that."""
    verb, first = form.signature.verb, form.signature.slots[0].name
    if verb == "vote" and first == "n":
        return "on proposal"
    return "" if form.rule else {"n": "proposal", "poll": "poll"}.get(first, "")


def _titled(words: Sequence[str]) -> str:
    title = " ".join([words[0].replace("-", " ").replace("_", " "), *filter(None, words[1:])])
    return title[0].upper() + title[1:]


def _pieces(
    form: Form, slots: Sequence[Slot], game: Game, words: Sequence[str]
) -> Iterator[Blank | str]:
    verb, every = form.signature.verb, form.signature.slots
    if not form.rule and verb == "adjust" and slots:
        yield from _adjustment(game)
        return
    for slot in slots:
        if not form.rule and slot.name == "options" and every[-2:-1] and words[-1:]:
            poll = game.polls.get(int(words[-1])) if words[-1].isdecimal() else None
            skipped = len(poll.command()) + 1 if poll else 0
            options = tuple((poll.command(o)[skipped:], o) for o in poll.options) if poll else ()
            yield Blank("Your answer, best first", "choice", options, many=True)
        else:
            yield _blank(form, slot, game) if slot.name else f" {slot.choices[0]}"
    if verb == "vote" and every[0].name == "n" and game.format > 1:
        yield Blank("Your reason", "text", optional=True, before=" because ")


def _blank(form: Form, slot: Slot, game: Game, before: str = " ") -> Blank:
    label, options = _known(form, slot, game)
    kind: Kind = _PLAIN.get(slot.type, "word") if options is None else "choice"
    return Blank(label, kind, options or (), slot.optional, slot.many, before)


def _known(form: Form, slot: Slot, game: Game) -> tuple[str, Options | None]:
    """Its label, and what can go in it where the kernel knows that."""
    label, verb = _titled([slot.name]), form.signature.verb
    if slot.choices:
        return label, _plain(dict.fromkeys(slot.choices))
    if slot.type == "player":
        return "Player" if slot.name == "name" else label, _plain(game.playing(idle=True))
    if slot.type == "rule" or (slot.name == "rule" and not form.rule):
        rules = (r for r in books.in_reading_order(game.rules) if form.rule or r.code)
        return label, tuple((rule.ref, f"{rule.ref} {rule.title}") for rule in rules)
    if form.rule and verb != "vote":
        return "Number" if slot.name == "n" else label, None
    if slot.name == "n" and verb == "done":
        return "Task", tuple((str(task.proposal), task.text[:80]) for task in game.tasks)
    if slot.name == "n" and slot.type == "int":
        found = sorted(game.proposals.items())
        return "Proposal", tuple((str(n), f"{p.label} {p.title}") for n, p in found)
    among = {"admit": ("waiting", "removed"), "remove": ("playing", "waiting")}.get(verb)
    if slot.name == "name" and verb in ("admit", "remove", "attach", "link"):
        seats = (seat for seat in game.roster.values() if seat.status in (among or ("playing",)))
        return "Player", _plain(seat.name for seat in seats)
    return label, None


def _plain(words: Iterable[str]) -> Options:
    return tuple((word, word) for word in words)


def _adjustment(game: Game) -> Iterator[Blank]:
    players = game.playing(idle=True)
    whose = [(f'players."{name}"' if "." in name else f"players.{name}", name) for name in players]
    yield Blank("Whose", "choice", (*whose, ("state", "The game's own")))
    held = [*(game.players.get(name, {}) for name in players), game.state]
    names = {name for some in held for name in (*some, *quantities(some))}
    simple = sorted(name for name in names if not any(_is_map(some, name) for some in held))
    yield Blank("What", "word", _plain(simple[:200]), before=".")
    yield Blank("How", "choice", (("+=", "Add"), ("-=", "Take away"), ("=", "Set to")))
    yield Blank("Amount, or text", "value")
    yield Blank("Why", "text", optional=True, before=" because ")


def _is_map(held: dict[str, values.Json], name: str) -> bool:
    return isinstance(held.get(name), dict)
