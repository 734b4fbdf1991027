"""What every request passes first, once its Host header is known to be ours."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gitnomic.live.address import Address

_HEADERS = {
    # Material writes small scripts and styles into each page.
    "Content-Security-Policy": "frame-ancestors 'none'; base-uri 'none'; form-action 'self'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Doorkeeper:
    """Refuses a POST from another site's page, and takes the sub-path off an address."""

    def __init__(self, app: ASGIApp, address: Address) -> None:
        self._app, self._origin, self._mount = app, address.origin, address.mount

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if scope["method"] not in ("GET", "HEAD") and self._is_foreign(Headers(scope=scope)):
            refusal = {"ok": False, "reason": "That came from another site's page."}
            return await JSONResponse(refusal, 403)(scope, receive, with_headers)
        # A proxy may or may not have taken it off. Every link is relative, so either works.
        if scope["path"].startswith(self._mount):
            scope = {**scope, "path": scope["path"][len(self._mount) - 1 :]}
        return await self._app(scope, receive, with_headers)

    def _is_foreign(self, headers: Headers) -> bool:
        ours = (self._origin, f"http://{headers.get('host', '').lower()}")
        is_elsewhere = headers.get("origin", self._origin) not in ours
        return is_elsewhere or headers.get("sec-fetch-site") in ("cross-site", "same-site")
