"""HTTP for the Discord stand-in. A handler takes a Call, and returns JSON or raises a Refusal."""

import json
import math
from dataclasses import dataclass

from aiohttp import web

from tests.support.chat.discord_limits import Refusal, Violation

PREFIX = "/api/v10"


@dataclass
class Call:
    query: dict
    body: object
    files: list


def answer(data, status=200):
    if data is None:
        return web.Response(status=204)
    # discord.py reads a body as text if the type names a charset, and a 429 without Via as a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 example"}
    if status == 429:
        headers["Retry-After"] = str(math.ceil(data["retry_after"]))
    return web.Response(body=json.dumps(data).encode(), status=status, headers=headers)


async def read(request):
    if request.content_type == "application/json":
        return Call(request.query, await request.json(), [])
    form = await request.post()
    parts = [part for part in form.values() if isinstance(part, web.FileField)]
    files = [(part.filename, part.file.read()) for part in parts]
    return Call(request.query, json.loads(form.get("payload_json", "null")), files)


def route(server, method, pattern, handler, needs_token):
    async def serve(request):
        path = request.path.removeprefix(PREFIX)
        call = await read(request)
        server.requests.append((request.method, path, call.body))
        if server.is_down:
            return web.Response(status=503, text="Service Unavailable")
        if needs_token and request.headers.get("Authorization") != f"Bot {server.token}":
            return answer({"message": "401: Unauthorized", "code": 0}, 401)
        try:
            try:
                return answer(handler(call, **request.match_info))
            except (AttributeError, KeyError, TypeError, ValueError) as error:
                raise Violation("request", f"could not be read: {error!r}") from error
        except Refusal as refusal:
            if isinstance(refusal, Violation):
                server.violations.append(f"{request.method} {path}: {refusal.words}")
            return answer(refusal.body, refusal.status)

    return web.route(method, PREFIX + pattern, serve)
