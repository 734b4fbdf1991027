"""What every Web API call goes through: its arguments, token, scope and rate limit."""

import contextlib
import copy
import json
from dataclasses import dataclass

from aiohttp import web

from tests.support.chat.slack_limits import Refusal

STRUCTURED = {"blocks", "attachments", "view", "files", "metadata"}
FLAGS = {"inclusive", "link_names", "mrkdwn", "reply_broadcast", "unfurl_links", "unfurl_media"}
RATED = {
    "chat.postMessage": "post",
    "chat.update": "edit",
    "conversations.setTopic": "topic",
    "conversations.history": "history",
    "conversations.replies": "history",
}


@dataclass
class Rate:
    times: int
    seconds: float
    after: int


def decoded(key, value):
    if isinstance(value, str) and key in STRUCTURED:
        with contextlib.suppress(ValueError):
            return json.loads(value)
    return value.lower() in ("1", "true") if isinstance(value, str) and key in FLAGS else value


class Gate:
    def __init__(self, chat):
        self.chat, self.rates = chat, {}
        api, files = chat.api, chat.files
        # A scope that starts with a colon depends on the kind of conversation.
        self.methods = {
            "auth.test": (api.identify, "", ""),
            "apps.connections.open": (api.connect, "", ""),
            "conversations.info": (api.describe, ":read", "channel"),
            "conversations.history": (api.history, ":history", "channel"),
            "conversations.replies": (api.replies, ":history", "channel ts"),
            "conversations.open": (api.open_direct, "im:write", "users"),
            "conversations.setTopic": (api.set_topic, ":write.topic", "channel topic"),
            "users.info": (api.user, "users:read", "user"),
            "chat.postMessage": (api.post, "chat:write", "channel"),
            "chat.postEphemeral": (api.post_ephemeral, "chat:write", "channel user"),
            "chat.update": (api.update, "chat:write", "channel ts"),
            "views.open": (api.open_view, "", "trigger_id view"),
            "files.getUploadURLExternal": (files.begin, "files:write", "filename length"),
            "files.completeUploadExternal": (files.complete, "files:write", "files"),
            "files.info": (files.info, "files:read", "file"),
        }

    async def serve(self, request):
        chat, name = self.chat, request.match_info["method"]
        is_json = request.content_type == "application/json" and await request.read()
        body = await request.json() if is_json else await request.post()
        arguments = {key: decoded(key, value) for key, value in {**request.query, **body}.items()}
        given = arguments.pop("token", "")
        token = request.headers.get("Authorization", "").removeprefix("Bearer ") or given
        chat.requests.append((name, copy.deepcopy(arguments)))
        if seconds := self.wait(name):
            answer = {"ok": False, "error": "ratelimited"}
            return web.json_response(answer, status=429, headers={"Retry-After": seconds})
        try:
            answer = {"ok": True, **await self.admit(name, token, arguments)(arguments)}
        except Refusal as refusal:
            chat.violations += [f"{name}: {breach}" for breach in refusal.breaches]
            answer = refusal.answer
        headers = {"x-oauth-scopes": self.granted()} if token == chat.token else {}
        return web.json_response(answer, headers=headers)

    def granted(self):
        return ",".join(sorted(self.chat.scopes))

    def wait(self, name):
        rate = self.rates.get(RATED.get(name))
        if rate and rate.after:
            rate.after -= 1
        elif rate and rate.times:
            rate.times -= 1
            self.chat.limited += 1
            return str(rate.seconds)
        return ""

    def admit(self, name, token, arguments):
        chat = self.chat
        if name not in self.methods:
            raise Refusal("unknown_method", ["the stand-in has no such method"])
        method, scope, required = self.methods[name]
        if token not in (chat.token, chat.app_token):
            raise Refusal("invalid_auth" if token else "not_authed")
        if token != (chat.app_token if name == "apps.connections.open" else chat.token):
            raise Refusal("not_allowed_token_type")
        if missing := [key for key in required.split() if arguments.get(key) is None]:
            raise Refusal("invalid_arguments", [f"{key} is missing" for key in missing])
        if scope.startswith(":"):
            scope = chat.scope(arguments["channel"], scope[1:])
        if scope and scope not in chat.scopes:
            raise Refusal("missing_scope", needed=scope, provided=self.granted())
        return method
