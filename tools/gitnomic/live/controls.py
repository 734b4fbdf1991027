"""What the templates may ask about whoever is looking."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from gitnomic.engine import schedule
from gitnomic.formats.commands import verb_of
from gitnomic.formats.usage import Form
from gitnomic.live.grants import Caller, Moment
from gitnomic.live.troubles import Kind
from gitnomic.model import clock
from gitnomic.model.identity import Identity
from gitnomic.model.problem import Problem
from gitnomic.site.source import Source
from gitnomic.views import controls, duties
from gitnomic.views.controls import Control
from gitnomic.views.duties import Duty

# Each of these has a better place than the list of moves.
_ELSEWHERE = ("join", "help", "answer", "start", "again")


@dataclass(frozen=True)
class Viewer:
    caller: Caller | None
    moment: Moment
    troubles: dict[Kind, tuple[Problem, ...]]


class Controls:
    """`as_referee` makes them those of a rehearsal's referee, whomever they are playing."""

    def __init__(
        self, source: Source, forms: Sequence[Form], viewer: Viewer, as_referee: bool = False
    ) -> None:
        self._source, self._every, self._viewer = source, forms, viewer
        self._game, found = source.game, viewer.caller
        self.is_referee = bool(found and found.is_referee)
        self.as_referee = as_referee and self.is_referee
        self.referee, self.is_rehearsal = viewer.moment.referee, viewer.moment.is_rehearsal
        self.is_guest = bool(found and found.grant.role == "guest")
        self.troubles = viewer.troubles if self.is_referee else {}
        self.me = found and found.actor
        if self.as_referee:
            self.me = viewer.moment.actor(Identity(self.referee))

    @cached_property
    def refereeing(self) -> "Controls":
        return Controls(self._source, self._every, self._viewer, as_referee=True)

    @cached_property
    def _forms(self) -> list[Form]:
        return controls.allowed(self._every, self._game, self.me) if self.me else []

    @cached_property
    def duties(self) -> list[Duty]:
        """Their own as a player. The referee's are listed apart."""
        if not (self.me and self.me.playing):
            return []
        declared = self._source.declared.get(self.me.name, ())
        found = duties.of_player(self._game, self.me.name, declared)
        return [duty for duty in found if duty.kind in ("vote", "poll", "rule")]

    @cached_property
    def chores(self) -> list[Duty]:
        return duties.of_referee(self._game) if self.is_referee else []

    def completing(self, start: str, usage: str = "") -> list[Control]:
        if usage:
            meant = (form for form in self._forms if form.signature.shown == usage)
            return [controls.blank_form(form, self._game) for form in meant][:1]
        return controls.completing(self._forms, self._game, start)

    def is_proposing(self, start: str) -> bool:
        """That has a page, and no form."""
        return verb_of(start) == "propose"

    def of_rule(self, key: str) -> list[Control]:
        """With no key, the kernel's. The referee's own are left out."""
        return [c for c in self._listed(key) if c.form.who != "referee"]

    @cached_property
    def rules(self) -> list[str]:
        return list(dict.fromkeys(form.rule for form in self._forms if form.rule))

    @cached_property
    def referees(self) -> list[Control]:
        found = [control for key in ("", *self.rules) for control in self._listed(key)]
        return [c for c in found if c.form.who == "referee" or c.start == "/adjust"]

    @cached_property
    def until_due(self) -> str:
        """How long to wait for the next timer or deadline, as `/wait` takes it."""
        due = schedule.upcoming(self._game)
        return f"{max(1, math.ceil((due.time - self._game.time) / clock.MINUTE))}m" if due else ""

    def _listed(self, key: str) -> list[Control]:
        forms = [form for form in self._forms if form.rule == key]
        if not key:
            forms = [form for form in forms if self._is_listed(form)]
        found = (controls.blank_form(form, self._game) for form in forms)
        # One command may have several spellings.
        alike = {(c.title, c.help, len(c.blanks)): c for c in found if c.is_possible}
        return list(alike.values())

    def _is_listed(self, form: Form) -> bool:
        verb, names = form.signature.verb, [slot.name for slot in form.signature.slots]
        asks_for_a_seat = verb == "link" and names == ["name"]
        is_seated = bool(self.me and self.me.takes_part)
        return not (verb in _ELSEWHERE or "poll" in names or (asks_for_a_seat and is_seated))
