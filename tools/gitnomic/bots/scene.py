"""The game at one moment, and the channel that it is being played in."""

from dataclasses import dataclass
from functools import cached_property

from gitnomic.chat.service import Service
from gitnomic.engine import queries
from gitnomic.engine.commands import KERNEL_VERBS
from gitnomic.formats.commands import split_command, verb_of
from gitnomic.formats.usage import Form
from gitnomic.model.config import Config
from gitnomic.model.game import Game, Seat
from gitnomic.model.identity import key_of, provider_of
from gitnomic.play.runner import Engine
from gitnomic.play.table import Table


@dataclass(frozen=True)
class Scene:
    """Only a bot that `is_live` hears buttons. `site` is an address that every player can open."""

    service: Service
    engine: Engine
    game: Game
    config: Config
    referee: str
    site: str = ""
    is_live: bool = False

    @cached_property
    def forms(self) -> list[Form]:
        return self.engine.ask(queries.forms, self.game)

    @cached_property
    def verbs(self) -> set[str]:
        named = (form.signature for form in self.forms if not form.signature.regex)
        return {*KERNEL_VERBS, *(signature.verb for signature in named)}

    def free_text(self, command: str) -> str:
        """The end of a command, where that is the player's own words."""
        verb, rest = verb_of(command), split_command(command)[1]
        if reason := rest.partition(" because ")[2]:
            return reason
        for slots in (form.signature.slots for form in self.forms if form.signature.verb == verb):
            words = rest.split(None, len(slots) - 1)
            if slots and slots[-1].type == "text" and len(words) == len(slots):
                pairs = zip(slots, words, strict=True)
                if all(word.casefold() in slot.choices for slot, word in pairs if slot.choices):
                    return words[-1]
        return ""

    @cached_property
    def table(self) -> Table:
        """For commands that only read. Nothing that is played at it is kept."""
        return Table(self.game, self.engine, self.config, owner=self.referee)

    def seat_of(self, user: str) -> Seat | None:
        return self.game.seat_of(key_of(self.service.name, user))

    def user_of(self, name: str) -> str:
        """Whom to ping for that player, if anyone."""
        seat, service = self.game.seat(name), self.service
        if seat is None:
            return ""
        own = [key.partition(":")[2] for key in seat.identities if provider_of(key) == service.name]
        named = seat.links.get(service.name, "").upper()
        return next(filter(service.is_id, [*reversed(own), named]), "")

    def page(self, address: str) -> str:
        return f"{self.site.rstrip('/')}/{address}" if self.site else ""
