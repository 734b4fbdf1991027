"""Reading a request: who sent it, whether they may, and what it holds."""

import asyncio
from typing import TypeVar

import msgspec
from starlette.requests import Request
from starlette.responses import Response

from gitnomic.live.grants import Caller, Moment, caller
from gitnomic.live.hosted import Hosted

T = TypeVar("T")

_BODY_SECONDS = 60


class Denied(Exception):
    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status, self.reason = status, reason


def hosted_by(request: Request) -> Hosted:
    found: Hosted = request.app.state.hosted
    return found


def json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, media_type="application/json")


def machine(request: Request) -> str:
    """Whom to hold to a limit where nobody is signed in. No seat's scope looks like this."""
    return f"from {request.client.host if request.client else ''}"


def secret_of(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    # Any other scheme is for a proxy that asks for a password of its own.
    if scheme.casefold() == "bearer":
        return token.strip()
    return request.cookies.get(hosted_by(request).cookie, "")


def visitor(request: Request, moment: Moment, acting: str | None = None) -> Caller | None:
    secret = secret_of(request)
    grant = hosted_by(request).access.find("session", secret) if secret else None
    return caller(grant, moment, acting) if grant else None


def signed_in(request: Request) -> Caller:
    hosted = hosted_by(request)
    found = visitor(request, hosted.steward.keeping.moment)
    if found is None:
        hosted.reads.take(machine(request))
        raise Denied(401, "You are not signed in. Ask the referee for a link.")
    if "bearer" not in request.headers.get("authorization", "").casefold():
        require_json(request)
    return found


def require_json(request: Request) -> None:
    """No form on another site can send this, even from a browser that hides where it is from."""
    if not request.headers.get("content-type", "").casefold().startswith("application/json"):
        raise Denied(403, "A browser must send application/json.")


async def referee(request: Request) -> Caller:
    hosted = hosted_by(request)
    await hosted.moment()
    found = signed_in(request)
    hosted.moves.take(found.scope)
    if not found.is_referee:
        raise Denied(403, "Only the referee can do that.")
    return found


async def body(request: Request, shape: type[T]) -> T:
    try:
        async with asyncio.timeout(_BODY_SECONDS):
            return msgspec.json.decode(await request.body(), type=shape)
    except TimeoutError:
        raise Denied(408, "The request took too long to arrive.") from None
    except (ValueError, RecursionError) as error:
        raise Denied(400, f"The request is not the JSON that this takes: {error}.") from None
