"""Whom a link or a session stands for."""

from typing import Literal

from msgspec import Struct

from gitnomic.engine.actions import Actor
from gitnomic.model.config import Config
from gitnomic.model.game import Game
from gitnomic.model.identity import Identity, key_of
from gitnomic.play.seating import recognise

BROWSER = "browser"
# What the log calls someone who came by the link for joining, until they have picked a name.
# No seat can have it.
NEWCOMER = "a newcomer"


class Grant(Struct, frozen=True, omit_defaults=True):
    """A `guest` came by the link for joining. The host has `named` anyone else, or is the `host`.

    With no `browser` id it speaks under `name` on the host's word, as `gitnomic do` would.
    """

    role: Literal["guest", "named", "host"]
    name: str = ""
    browser: str = ""
    # That of the name's seat, when this was granted.
    home: str = ""
    # The seat that a rehearsal's referee is playing.
    acting: str = ""

    def identity(self, game: Game) -> Identity | None:
        """None if the name has since gone to someone who chose it."""
        seat = game.seat(self.name)
        if not self.browser:
            return None if seat and seat.home != self.home else Identity(self.name)
        is_unseated = not game.seat_of(key_of(BROWSER, self.browser))
        if self.role == "named" and is_unseated and seat and not seat.identities:
            # The host invited this name, and the host has seated it from the command line.
            return Identity(seat.name)
        return Identity(self.name or NEWCOMER, BROWSER, self.browser)


class Moment(Struct, frozen=True):
    """The game as last committed. `owner` is the referee if nothing else names one."""

    game: Game
    config: Config
    owner: str = ""

    @property
    def referee(self) -> str:
        return self.config.referee or self.game.referee or self.owner

    @property
    def is_rehearsal(self) -> bool:
        return self.config.dice.source == "rehearsal"

    def actor(self, sender: Identity) -> Actor:
        return recognise(self.game, sender, self.referee, None)[0]


class Caller(Struct, frozen=True):
    """Someone who is signed in. Their moves are `sender`'s, who in a rehearsal may be another."""

    grant: Grant
    sender: Identity
    actor: Actor
    is_referee: bool
    # The same for each of a player's sessions and tokens, and from before they were seated.
    scope: str
    # What the scope was before this browser was given a seat that is not its own.
    former: str = ""

    @property
    def is_known(self) -> bool:
        return self.actor.playing or self.is_referee


def caller(grant: Grant, moment: Moment, acting: str | None = None) -> Caller | None:
    own = grant.identity(moment.game)
    if own is None:
        return None
    is_referee, name = moment.actor(own).referee, grant.acting if acting is None else acting
    sender = Identity(name) if name and is_referee and moment.is_rehearsal else own
    actor = moment.actor(sender)
    if actor.seated:
        scope = moment.game.roster[actor.name].home or actor.name.casefold()
    else:
        scope = sender.key or actor.name.casefold()
    former = key_of(BROWSER, grant.browser) if grant.browser and sender is own else ""
    return Caller(grant, sender, actor, is_referee, scope, "" if former == scope else former)
