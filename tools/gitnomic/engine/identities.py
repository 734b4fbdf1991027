"""Who someone is to the game, and giving a seat more than one identity.

An identity is added only when both ask, in either order: the seat names the identity, and the
identity names the seat.
"""

import re

from msgspec.structs import replace

from gitnomic.engine import roster
from gitnomic.engine.actions import Actor
from gitnomic.engine.run import Run, refuse
from gitnomic.model import limits
from gitnomic.model.effects import Seated
from gitnomic.model.game import Game, Seat
from gitnomic.model.identity import CHATS, FORGE, key_of, provider_of
from gitnomic.model.inputs import Command

FORGES = ("github", "gitea")
SERVICES = (*CHATS, *FORGES, "browser")

_CHAT_ID = re.compile(r"[A-Za-z0-9]{1,30}")
_OTHER_ID = re.compile(r"[\w.-]{1,60}", re.ASCII)


def identify(game: Game, name: str, account: str = "", identity: str = "") -> Actor:
    """Who someone is to the game. A seat goes with an identity, never with a name alone."""
    name = name.strip().removeprefix("@")
    seat = game.seat_of(identity or key_of(FORGE, account))
    if seat is None:
        seat = game.seat(name)
        if identity or (seat and account and not seat.goes_to(account)):
            return Actor(name, account, identity=identity)
    name = seat.name if seat else name
    is_referee = bool(name) and name.casefold() == game.referee.casefold()
    playing = bool(seat and seat.status == "playing")
    return Actor(name, account, bool(seat), playing, is_referee, identity)


def name_identity(run: Run, actor: Actor, command: Command, service: str, id_: str | None) -> None:
    """The seat's half. In chat it also says whom to ping."""
    provider, handle = _provider(service), id_ and _handle(service, id_)
    seat = _naming(run.game.roster[actor.name], provider, handle)
    run.emit(Seated(seat))
    if service in CHATS:
        run.reply(f"{seat.name} will {'' if handle else 'not '}be pinged on {service.title()}.")
    if not _let_in_asker(run, seat, provider) and service not in CHATS:
        run.reply(f"Now {handle} can say /link {seat.name} to play as {seat.name}.")


def name_seat(run: Run, actor: Actor, command: Command, name: str) -> None:
    """The identity's half."""
    if not actor.key:
        hint = "Name another identity, as in /link slack ID, and say /link NAME from there."
        refuse("The command line needs no link: it plays as whoever is named.", hint)
    seat = roster.named(run.game, name, "playing")
    if actor.referee:
        refuse("The referee cannot take another's seat.")
    _require_free(run.game, actor.key)
    provider, _, lasting_id = actor.key.partition(":")
    # Nobody knows their number on a forge, so there the seat names a login.
    handle = actor.name if provider == FORGE else lasting_id
    askers = [*seat.askers.items(), (actor.key, handle)][-limits.SEAT_ASKERS :]
    seat = replace(seat, askers=dict(askers))
    run.emit(Seated(seat))
    if not _let_in_asker(run, seat, provider):
        service = FORGES[0] if provider == FORGE else provider
        run.reply(f"To agree, {seat.name} says /link {service} {handle} from where they play now.")


def unlink(run: Run, actor: Actor, command: Command, service: str | None) -> None:
    """The identity that a seat was taken with always stays, so that nobody locks themselves out."""
    seat = run.game.roster[actor.name]
    if service:
        gone = [key for key in seat.linked if provider_of(key) == _provider(service)]
    else:
        gone = [actor.key] if actor.key in seat.linked else list(seat.linked)
    # While the seat still names an identity, that one could let itself in again.
    named = {_provider(service)} if service else set(map(provider_of, gone)) or set(seat.links)
    links = {provider: handle for provider, handle in seat.links.items() if provider not in named}
    if not gone and links == seat.links:
        refuse(f"{seat.name} has no such link.", "To give up the seat itself, say /leave.")
    kept = tuple(key for key in seat.linked if key not in gone)
    run.emit(Seated(replace(seat, linked=kept, links=links)))
    run.reply(f"{seat.name} is unlinked from {_places(named)}.")


def attach(run: Run, actor: Actor, command: Command, name: str, service: str, id_: str) -> None:
    """The referee speaks for a seat whose player has lost their identity."""
    provider, handle = _provider(service), _handle(service, id_)
    seat = _naming(roster.named(run.game, name, "playing"), provider, handle)
    run.emit(Seated(seat))
    run.announce(f"The referee attaches {handle} on {_places({provider})} to {seat.name}'s seat.")
    if provider != FORGE:
        _add(run, seat, key_of(provider, handle))
    elif not _let_in_asker(run, seat, provider):
        run.reply(f"To take it, {handle} says /link {seat.name}.")


def _provider(service: str) -> str:
    return FORGE if service in FORGES else service


def _places(providers: set[str]) -> str:
    named = (name.title() if name in CHATS else f"the {name}" for name in sorted(providers))
    return " and ".join(named)


def _handle(service: str, text: str) -> str:
    if service in CHATS and not _CHAT_ID.fullmatch(text):
        refuse("A chat id is letters and digits alone.", "Copy the member id from your profile.")
    if not _OTHER_ID.fullmatch(text := text.removeprefix("@")):
        refuse("A login or id is letters, digits, dots, dashes and underscores.")
    return text


def _naming(seat: Seat, provider: str, handle: str | None) -> Seat:
    links = {**seat.links, provider: handle}
    return replace(seat, links={name: value for name, value in links.items() if value})


def _let_in_asker(run: Run, seat: Seat, provider: str) -> bool:
    """Adds the latest identity to ask that the seat also names, if there is one."""
    named = seat.links.get(provider, "")
    for key, handle in reversed(seat.askers.items()):
        is_named = handle.casefold() == named.casefold() if provider == FORGE else handle == named
        if provider_of(key) == provider and is_named:
            _add(run, seat, key)
            return True
    return False


def _require_free(game: Game, key: str) -> None:
    """A removed player's identity stays with their seat, or they could come back in another."""
    if (held := game.seat_of(key)) and held.status in ("playing", "removed"):
        hint = "One person has one seat. From there, say /unlink or /leave first."
        refuse(f"That identity already has the seat of {held.name}.", hint)


def _add(run: Run, seat: Seat, key: str) -> None:
    _require_free(run.game, key)
    if len(seat.linked) >= limits.SEAT_IDENTITIES:
        refuse(f"A seat may have at most {limits.SEAT_IDENTITIES} links.", "Say /unlink first.")
    if old := run.game.seat_of(key):
        run.emit(Seated(_vacated(old, key)))
    # A login can pass to someone else, so naming one lets in one account, once.
    seat = _naming(seat, FORGE, None) if provider_of(key) == FORGE else seat
    askers = {other: handle for other, handle in seat.askers.items() if other != key}
    run.emit(Seated(replace(seat, linked=(*seat.linked, key), askers=askers)))
    run.announce(f"{seat.name} now also plays from {_places({provider_of(key)})}.")


def _vacated(seat: Seat, key: str) -> Seat:
    """The seat without that identity. It keeps a home, so that its name still claims nothing."""
    if key in seat.linked:
        return replace(seat, linked=tuple(other for other in seat.linked if other != key))
    return replace(seat, status="left", account="", home="vacated")
