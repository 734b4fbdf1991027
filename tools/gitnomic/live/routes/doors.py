"""Signing in and out, and what the referee can do about who may."""

import segno
from msgspec import Struct
from msgspec.structs import replace
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from gitnomic.live.access import SESSION_SECONDS, checked_name, on_the_hosts_word
from gitnomic.live.address import LOOPBACK, sign_in_link
from gitnomic.live.grants import Grant
from gitnomic.live.routes import asking
from gitnomic.live.routes.asking import Denied, body, hosted_by, json
from gitnomic.model import limits

_DEAD = "This link has been used, has run out, or was never good. Ask the referee for a new one."
_TAKEN = (
    "Someone has the name {name} already, so pick another. "
    "If that is you, open this link in the browser that you play from."
)


class _Link(Struct):
    secret: str
    # The referee's, where the game has named none.
    name: str = ""


class _Name(Struct):
    name: str = ""


async def _link(request: Request) -> tuple[_Link, Grant]:
    hosted = hosted_by(request)
    hosted.moves.take(asking.machine(request))
    asking.require_json(request)
    sent, moment = await body(request, _Link), await hosted.moment()
    grant = hosted.access.find("link", sent.secret)
    if grant is None or grant.identity(moment.game) is None:
        raise Denied(401, _DEAD)
    if grant.role == "host" and moment.referee:
        grant = replace(on_the_hosts_word("host", moment.referee, moment.game), acting=grant.acting)
    return sent, grant


async def peek(request: Request) -> Response:
    """Says whom a link is for, and does not use it: a chat or a mailbox may open it first."""
    _, grant = await _link(request)
    present = asking.visitor(request, hosted_by(request).steward.keeping.moment)
    is_near = request.url.hostname in LOOPBACK
    return json(
        {
            "ok": True,
            "role": grant.role,
            "name": grant.acting or grant.name,
            "present": present.actor.name if present and present.actor.playing else "",
            "at_once": is_near and bool(grant.name) and not present,
        }
    )


async def sign_in(request: Request) -> Response:
    hosted = hosted_by(request)
    sent, grant = await _link(request)
    is_first_referee = grant.role == "host" and not grant.name
    if is_first_referee:
        grant = _first_referee(request, checked_name(sent.name))
    if not hosted.access.spend(sent.secret):
        raise Denied(401, _DEAD)
    secret = hosted.access.session(grant)
    if is_first_referee:
        hosted.appoint(grant.name)
    return _with_cookie(request, secret, SESSION_SECONDS)


def _first_referee(request: Request, name: str) -> Grant:
    """Whoever else goes by that name would become the referee too."""
    hosted = hosted_by(request)
    moment = hosted.steward.keeping.moment
    grant, present = on_the_hosts_word("host", name, moment.game), asking.visitor(request, moment)
    holder = grant.browser or hosted.access.invited(name, moment.game)
    if holder and not (present and present.grant.browser == holder):
        raise Denied(409, _TAKEN.format(name=grant.name))
    return replace(grant, browser=holder)


async def sign_out(request: Request) -> Response:
    asking.signed_in(request)
    hosted_by(request).access.end(asking.secret_of(request))
    return _with_cookie(request, "", 0)


def _with_cookie(request: Request, secret: str, seconds: int) -> Response:
    response, is_secure = json({"ok": True}), request.headers.get("origin", "").startswith("https:")
    # With no path a browser takes that of this request's folder, whatever a proxy has made of it.
    response.set_cookie(
        hosted_by(request).cookie, secret, seconds, path=None, secure=is_secure, httponly=True
    )
    return response


async def invite(request: Request) -> Response:
    """With no name, a link that anyone may join by."""
    await asking.referee(request)
    hosted, name = hosted_by(request), (await body(request, _Name)).name
    moment = hosted.steward.keeping.moment
    grant = hosted.access.grant_for(name, moment) if name else Grant("guest")
    link = sign_in_link(hosted.address.url, hosted.access.link(grant))
    picture = segno.make(link, micro=False).svg_data_uri(scale=6, light="#fff")
    return json({"ok": True, "link": link, "picture": picture})


async def revoke(request: Request) -> Response:
    """With no name, every link for joining, and whoever has used one and not joined."""
    await asking.referee(request)
    hosted, name = hosted_by(request), (await body(request, _Name)).name
    access, moment = hosted.access, hosted.steward.keeping.moment
    ended = access.revoke(name, moment) if name else access.turn_guests_away(moment.game)
    hosted.news.tell()
    return json({"ok": True, "ended": ended})


async def act(request: Request) -> Response:
    """With no name, the referee is themselves again."""
    found, hosted = await asking.referee(request), hosted_by(request)
    if not hosted.steward.keeping.moment.is_rehearsal:
        raise Denied(403, "Only in a rehearsal can the referee act as someone else.")
    name = (await body(request, _Name)).name
    grant = replace(found.grant, acting=checked_name(name) if name else "")
    hosted.access.change(asking.secret_of(request), grant)
    return json({"ok": True})


ROUTES = [
    Route(path, endpoint, methods=["POST"], max_body_size=4 * limits.KB)
    for path, endpoint in {
        "/peek": peek,
        "/sign-in": sign_in,
        "/sign-out": sign_out,
        "/api/invite": invite,
        "/api/revoke": revoke,
        "/api/act": act,
    }.items()
]
