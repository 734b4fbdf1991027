"""Joining and leaving."""

import re

from msgspec.structs import replace

from gitnomic.engine.run import Run, refuse, refuse_unknown
from gitnomic.model.effects import Seated
from gitnomic.model.game import Game, Seat

NAME = re.compile(r"\w[\w.-]{0,59}")


def named(game: Game, name: str, *statuses: str) -> Seat:
    """The seat that a command names, which must have one of `statuses`."""
    seat = game.seat(name)
    if seat is None or seat.status not in statuses:
        others = [other.name for other in game.roster.values() if other.status in statuses]
        what = "a player" if "playing" in statuses else "waiting to join"
        refuse_unknown(f"{name.removeprefix('@')} is not {what}.", name.removeprefix("@"), others)
    return seat


def join(run: Run, name: str, account: str, gated: bool, home: str = "") -> None:
    """`home` is the identity of a newcomer who chose their name, which so claims nothing."""
    seat = run.game.seat(name)
    other = "Choose another with /join as NAME." if account or home else ""
    if not NAME.fullmatch(name):
        refuse("A name is up to 60 letters, digits, dots, dashes and underscores.", other)
    if seat and (home or (account and not seat.goes_to(account))):
        hint = f"{other} If that is you, say /link {seat.name}."
        refuse(f"The name {seat.name} belongs to another player.", hint)
    if home and name.casefold() == run.game.referee.casefold():
        refuse(f"The name {name} is the referee's.", other)
    if seat and seat.status == "playing":
        refuse(f"{seat.name} has already joined.")
    if seat and seat.status == "removed":
        refuse(f"{seat.name} is out of this game.")
    seat = seat or Seat(name, "waiting", run.game.time, account, home=home)
    if gated and run.game.phase == "playing":
        run.guard("join", seat.name)
        run.emit(Seated(replace(seat, status="waiting")))
        run.tell_referee(f"{seat.name} asks to join. The referee can /admit {seat.name}.")
    else:
        admit(run, seat)


def admit(run: Run, seat: Seat) -> None:
    run.guard("join", seat.name)
    run.emit(Seated(replace(seat, status="playing", idle=False)))
    run.announce(f"{seat.name} joins the game.")
    run.react("join", seat.name)


def depart(run: Run, seat: Seat, forever: bool) -> None:
    run.emit(Seated(replace(seat, status="removed" if forever else "left", idle=False)))
    if seat.status == "playing":
        run.announce(f"{seat.name} {'is out of' if forever else 'leaves'} the game.")
        run.react("leave", seat.name)
