"""Putting the routes together, and serving them until interrupted."""

import socket
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path

import uvicorn
from filelock import FileLock, Timeout
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from gitnomic.live import connections, database
from gitnomic.live.doorkeeper import Doorkeeper
from gitnomic.live.hosted import Hosted
from gitnomic.live.routes import doors, moves, reading
from gitnomic.live.routes.asking import Denied, json
from gitnomic.live.steward import AwaitsDice, NotPlayed
from gitnomic.live.throttle import TooMany
from gitnomic.model.problem import Invalid, Problem, Unavailable
from gitnomic.play.answers import result_of_invalid

# The cause may name this machine's files, so it is for the referee alone.
_NOT_NOW = "The server cannot save anything just now. Nothing is lost: try again in a moment."
_NO_DICE = (
    "The game is waiting for its dice. A move that was sealed is played when they come, "
    "so look before you make yours again."
)


@contextmanager
def sole_host(root: Path) -> Iterator[None]:
    lock = FileLock(database.folder(root) / "host.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        hint = "Stop the other `gitnomic host` first. `gitnomic invite` works while it runs."
        raise Invalid(Problem("this game is already being hosted", hint=hint)) from None
    try:
        yield
    finally:
        lock.release()


async def _refusal(request: Request, error: Exception) -> Response:
    headers = {}
    match error:
        case Denied():
            status, reason = error.status, error.reason
            headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
        case TooMany():
            status, reason = 429, "That is too many requests at once. Wait a moment."
            headers = {"Retry-After": str(error.seconds)}
        case Invalid():
            result = result_of_invalid(error)
            status, reason = 409, f"{result.reason} {result.hint}".strip()
        case _:
            reason = _NO_DICE if isinstance(error, AwaitsDice) else _NOT_NOW
            status, headers = 503, {"Retry-After": "2"}
    response = json({"ok": False, "reason": reason}, status)
    response.headers.update(headers)
    return response


def application(hosted: Hosted, ready: Callable[[], None]) -> Starlette:
    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        async with hosted.running():
            ready()
            yield

    refused = (Denied, TooMany, Invalid, Unavailable, NotPlayed, ClientDisconnect)
    app = Starlette(
        routes=[*moves.ROUTES, *doors.ROUTES, *reading.ROUTES],
        middleware=[
            # Else a site could give its own name this machine's address, and pass for the game.
            Middleware(TrustedHostMiddleware, hosted.address.hosts, www_redirect=False),
            Middleware(Doorkeeper, hosted.address),
        ],
        exception_handlers=dict.fromkeys(refused, _refusal),
        lifespan=lifespan,
    )
    app.state.hosted = hosted
    return app


def serve(hosted: Hosted, listener: socket.socket, ready: Callable[[], None]) -> None:
    files = connections.most_files()
    config = uvicorn.Config(
        application(hosted, ready),
        http=connections.at_most(files // 2),
        # So many are accepted at a time, before any is counted.
        backlog=files // 16,
        log_level="error",
        access_log=False,
        lifespan="on",
        ws="none",
        server_header=False,
        timeout_graceful_shutdown=5,
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])
