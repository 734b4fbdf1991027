"""What the two stand-ins share: a server on loopback, and a channel as its members see it."""

import asyncio
import threading
import time
from dataclasses import dataclass, field

from aiohttp import web


@dataclass
class Member:
    id: str
    name: str
    is_bot: bool = False
    takes_private_messages: bool = True

    @property
    def mention(self):
        """Put in what someone says, this is a real mention. Typing `<@ID>` is not, on Slack."""
        return f"\0{self.id}\0"


@dataclass(eq=False)
class Post:
    """A message of the bot's. `text` is what a reader sees, with a mention as `@NAME`."""

    id: str
    text: str = ""
    # The id of the one member who can see it, and whether it lasts, as a direct message does.
    to: str = ""
    is_direct: bool = False
    # The ids of those whom it notified, with "everyone" for a whole channel or role.
    pings: list = field(default_factory=list)
    buttons: list = field(default_factory=list)
    # The runs of `text` that are shown in each way.
    struck: list = field(default_factory=list)
    strong: list = field(default_factory=list)
    quoted: list = field(default_factory=list)
    code: list = field(default_factory=list)
    # Addresses that it links to under other words.
    masked: list = field(default_factory=list)
    # The name and text of its file, and the address that leads to that.
    file: tuple | None = None
    link: str = ""
    # The id of the message that it stands under.
    under: str = ""
    edits: int = 0


class Room:
    """Subclasses give `routes()`. Their handlers run in one loop, which `call` lets a test use."""

    def __init__(self, now=time.time):
        self.now = now
        self.members, self.posts, self.topics = {}, [], []
        # Each request that broke a documented limit, in words.
        self.violations = []
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self.call(self._start())

    def routes(self):
        raise NotImplementedError

    def call(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(60)

    async def _start(self):
        app = web.Application(client_max_size=64 * 2**20)
        app.add_routes(self.routes())
        self._runner = web.AppRunner(app, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.call(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        assert error[0] or not self.violations, self.violations
