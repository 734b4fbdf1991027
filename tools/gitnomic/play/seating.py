"""Who someone is to the game, and whether they are its referee."""

from msgspec.structs import replace

from gitnomic.engine.actions import Actor
from gitnomic.engine.identities import identify
from gitnomic.formats.text import clean, one_line
from gitnomic.model.game import Game
from gitnomic.model.identity import FORGE, Identity
from gitnomic.model.values import composed

# The referee's name in lower case, and the forge's account that first used it. The referee need
# not have a seat, so nothing else keeps that name from whoever has the login next.
Pin = tuple[str, str]


def recognise(
    game: Game, sender: Identity, referee: str, pin: Pin | None
) -> tuple[Actor, Pin | None]:
    """Who they are, and the pin from now on."""
    account = sender.id if sender.provider == FORGE else ""
    pinned = pin[1] if pin and pin[0] == referee.casefold() else ""
    name = referee if account and account == pinned else composed(one_line(clean(sender.name)))
    actor = identify(replace(game, referee=referee), name, account, "" if account else sender.key)
    if not (actor.referee and account):
        return actor, pin
    if not pinned:
        return actor, (referee.casefold(), account)
    is_theirs = account == pinned or game.seat_of(sender.key)
    return actor if is_theirs else Actor(actor.name, account), pin


def is_impostor(actor: Actor, referee: str) -> bool:
    """Whether the engine, which knows of no pin, could take them for the referee."""
    has_the_name = bool(referee) and actor.name.casefold() == referee.casefold()
    return bool(actor.account) and has_the_name and not actor.referee
