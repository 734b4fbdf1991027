"""The game at one moment, and the channel that it is being played in."""

from dataclasses import dataclass
from functools import cached_property

from gitnomic.chat.service import Service
from gitnomic.engine import queries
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
