"""Links, sessions and tokens. Each is a random secret, of which only a hash is kept."""

import hashlib
import secrets
import time
from collections.abc import Callable
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from gitnomic.engine.roster import NAME
from gitnomic.formats import credentials
from gitnomic.live.database import Database
from gitnomic.live.grants import BROWSER, Grant, Moment
from gitnomic.model import clock
from gitnomic.model.game import Game
from gitnomic.model.identity import key_of, provider_of
from gitnomic.model.problem import Invalid, Problem
from gitnomic.model.values import composed, folded

Kind = Literal["link", "session"]
Note = Literal["address", "cookie", "owner"]

LINK_SECONDS = 7 * clock.DAY
JOINING_SECONDS = clock.DAY
JOINING_USES = 100
SESSION_SECONDS = 365 * clock.DAY
# `formats.credentials` knows this, so that a link pasted into a move never enters the log.
_PREFIX = "gnomic_"
_SCHEMA = """
create table if not exists passes (
    hash blob primary key, kind text, grant blob, expires integer, uses integer
);
create table if not exists notes (name text primary key, value text);
"""


def _hash(secret: str) -> bytes:
    return hashlib.sha256(secret.encode(errors="replace")).digest()


def checked_name(name: str) -> str:
    name = composed(name.strip().removeprefix("@"))
    if credentials.holds_secret(name):
        raise Invalid(Problem("that is a link's secret or a token, and cannot be a name"))
    if not NAME.fullmatch(name):
        hint = "A name is up to 60 letters, digits, dots, dashes and underscores."
        raise Invalid(Problem(f"`{name[:60]}` cannot be a name", hint=hint))
    return name


def on_the_hosts_word(role: Literal["named", "host"], name: str, game: Game) -> Grant:
    seat = game.seat(name)
    if seat and provider_of(seat.home) == BROWSER:
        return Grant(role, seat.name, seat.home.partition(":")[2])
    return Grant(role, seat.name, home=seat.home) if seat else Grant(role, name)


class Access:
    def __init__(self, root: Path, now: Callable[[], float] = time.time) -> None:
        self._database, self._now = Database(root, "access", _SCHEMA, durable=True), now

    def close(self) -> None:
        self._database.close()

    def grant_for(self, name: str, moment: Moment) -> Grant:
        """A newcomer gets an identity of their own, so that no one can claim their seat by name."""
        name, game = checked_name(name), moment.game
        if game.seat(name) or folded(name) == folded(moment.referee):
            return on_the_hosts_word("named", name, game)
        return Grant("named", name, self.invited(name, game) or secrets.token_hex(6))

    def invited(self, name: str, game: Game) -> str:
        """The id of a newcomer who has been given that name and has yet to join, if any has."""
        found = (
            grant.browser
            for _, grant in self._every()
            if grant.role == "named" and folded(grant.name) == folded(name)
            if not game.seat_of(key_of(BROWSER, grant.browser))
        )
        return next(filter(None, found), "")

    def link(self, grant: Grant) -> str:
        if grant.role == "guest":
            return self._issue("link", grant, JOINING_SECONDS, JOINING_USES)
        return self._issue("link", grant, LINK_SECONDS, 1)

    def session(self, grant: Grant) -> str:
        if grant.role == "guest":
            grant = replace(grant, browser=secrets.token_hex(6))
        return self._issue("session", grant, SESSION_SECONDS, 1)

    def find(self, kind: Kind, secret: str) -> Grant | None:
        query = "select grant from passes where hash = ? and kind = ? and expires > ? and uses > 0"
        with self._database.using() as database:
            row = database.execute(query, (_hash(secret), kind, self._now())).fetchone()
        return msgspec.json.decode(row[0], type=Grant) if row else None

    def spend(self, secret: str) -> bool:
        """Uses a link. False if someone else has just used it up."""
        query = "update passes set uses = uses - 1 where hash = ? and kind = 'link' and uses > 0"
        with self._database.using() as database:
            return database.execute(query, (_hash(secret),)).rowcount == 1

    def change(self, secret: str, grant: Grant) -> None:
        with self._database.using() as database:
            query = "update passes set grant = ? where hash = ?"
            database.execute(query, (msgspec.json.encode(grant), _hash(secret)))

    def end(self, secret: str) -> None:
        self._delete([_hash(secret)])

    def end_links(self, role: str) -> int:
        return self._delete([key for key, grant in self._every("link") if grant.role == role])

    def turn_guests_away(self, game: Game) -> int:
        """Ends each link for joining, and the session of each who came by one and has no seat."""
        guests = ((key, grant) for key, grant in self._every() if grant.role == "guest")
        return self._delete([k for k, g in guests if not game.seat_of(key_of(BROWSER, g.browser))])

    def revoke(self, name: str, moment: Moment) -> int:
        """Ends each link, session and token of that name or its seat, and says how many."""
        name = checked_name(name)
        seat = moment.game.seat(name)
        # A browser that the seat has offered itself to could take it at any time.
        offered = seat and seat.links.get(BROWSER)
        keys = [
            *(seat.identities if seat else ()),
            *([key_of(BROWSER, offered)] if offered else ()),
        ]

        def is_theirs(grant: Grant) -> bool:
            holder = grant.name or (moment.referee if grant.role == "host" else "")
            return folded(holder) == folded(name) or key_of(BROWSER, grant.browser) in keys

        return self._delete([key for key, grant in self._every() if is_theirs(grant)])

    def noted(self, name: Note) -> str:
        with self._database.using() as database:
            row = database.execute("select value from notes where name = ?", (name,)).fetchone()
        return row[0] if row else ""

    def note(self, name: Note, value: str) -> None:
        with self._database.using() as database:
            database.execute("replace into notes values (?, ?)", (name, value))

    def cookie(self) -> str:
        """Its name. A cookie goes to every port of a host, and so to any other game there."""
        if not self.noted("cookie"):
            self.note("cookie", f"gitnomic-{secrets.token_hex(4)}")
        return self.noted("cookie")

    def _issue(self, kind: Kind, grant: Grant, seconds: int, uses: int) -> str:
        secret, now = _PREFIX + secrets.token_urlsafe(24), int(self._now())
        row = (_hash(secret), kind, msgspec.json.encode(grant), now + seconds, uses)
        with self._database.using() as database:
            database.execute("delete from passes where expires <= ? or uses < 1", (now,))
            database.execute("insert into passes values (?, ?, ?, ?, ?)", row)
        return secret

    def _every(self, kind: str = "%") -> list[tuple[bytes, Grant]]:
        query = "select hash, grant from passes where kind like ? and expires > ? and uses > 0"
        with self._database.using() as database:
            rows = database.execute(query, (kind, self._now())).fetchall()
        return [(key, msgspec.json.decode(grant, type=Grant)) for key, grant in rows]

    def _delete(self, hashes: list[bytes]) -> int:
        with self._database.using() as database:
            database.executemany("delete from passes where hash = ?", [(key,) for key in hashes])
        return len(hashes)
