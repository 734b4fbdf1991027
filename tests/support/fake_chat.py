"""Stand-ins for Slack's Web API and a Discord webhook, with their documented limits."""

import re
from urllib.parse import parse_qsl

from tests.support.loopback import Loopback, Reply


class FakeSlack(Loopback):
    """`failures` are replies to give first, in order. A message that holds `blocked` is refused."""

    token = "slack-example-token"
    channel = "C0EXAMPLE"

    def __init__(self):
        super().__init__()
        self.messages, self.topics, self.failures, self.blocked = [], [], [], ""

    def answer(self, request):
        if self.failures:
            return self.failures.pop(0)
        is_json = "json" in request.headers["content-type"]
        form = request.json if is_json else dict(parse_qsl(request.body.decode()))
        error = self._perform(request, form)
        return Reply(200, {"ok": False, "error": error} if error else {"ok": True})

    def _perform(self, request, form):
        if request.headers.get("authorization") != f"Bearer {self.token}":
            return "invalid_auth"
        if form.get("channel") != self.channel:
            return "channel_not_found"
        if request.path == "/chat.postMessage":
            if self.blocked and self.blocked in form["text"]:
                return "msg_blocked_by_dlp"
            return self.messages.append(form)
        if request.path == "/conversations.setTopic":
            return "too_long" if len(form["topic"]) > 250 else self.topics.append(form["topic"])
        return "unknown_method"


class FakeDiscord(Loopback):
    def __init__(self):
        super().__init__()
        self.webhook = f"{self.url}/api/webhooks/1/example-secret"
        self.messages, self.failures, self.blocked = [], [], ""

    def answer(self, request):
        if self.failures:
            return self.failures.pop(0)
        if self.url + request.path != self.webhook:
            return Reply(404, {"message": "Unknown Webhook", "code": 10015})
        if not re.fullmatch(r"DiscordBot \(https?://\S+, \S+\)", request.headers["user-agent"]):
            return Reply(403, {"message": "Cloudflare is blocking your request", "code": 40333})
        if self.blocked and self.blocked in request.json["content"]:
            return Reply(400, {"message": "Message was blocked by AutoMod", "code": 200000})
        if len(request.json["content"]) > 2000:
            return Reply(400, {"message": "Invalid Form Body", "code": 50035})
        self.messages.append(request.json)
        return Reply(200, {"id": "1"}) if request.query.get("wait") == "true" else Reply(204)
