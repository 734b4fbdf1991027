"""A game being hosted: its threads, and what the routes may ask of them."""

import asyncio
import gc
import logging
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from gitnomic.live.access import Access
from gitnomic.live.address import Address, sign_in_link
from gitnomic.live.chat.crew import Chats, Crew, Server
from gitnomic.live.errands import Errands
from gitnomic.live.grants import Moment
from gitnomic.live.news import News
from gitnomic.live.pages import Pages
from gitnomic.live.receipts import Origins
from gitnomic.live.steward import Steward
from gitnomic.live.throttle import Throttle
from gitnomic.live.troubles import Kind, Troubles
from gitnomic.model.problem import Problem
from gitnomic.model.record import Record
from gitnomic.play.runner import Runner
from gitnomic.referee.courier import Courier
from gitnomic.site.source import Progress, quietly
from gitnomic.store.files import read_config

T = TypeVar("T")

# How long a request waits, in steps of 10 ms, for a move that `gitnomic do` has just committed.
_PATIENCE = 100


@dataclass(frozen=True)
class Surroundings:
    """`tell` hears of each trouble as it begins or ends, and `warn` of what a forge's run says."""

    courier: Courier | None = None
    # The referee, if neither the settings nor the game name one.
    owner: str = ""
    every: float = 30
    now: Callable[[], float] = time.time
    progress: Progress = quietly
    tell: Callable[[Kind, tuple[Problem, ...]], None] = lambda kind, problems: None
    warn: Callable[[str], None] = lambda text: None
    chats: Chats = field(default_factory=Chats)


class Hosted:
    """Moves, pages and checks each have a thread and a sandbox, so none holds up the others."""

    def __init__(self, root: Path, address: Address, around: Surroundings) -> None:
        self.root, self.address, self.now, self._tell = root, address, around.now, around.tell
        self.access, self.troubles = Access(root, around.now), Troubles(self._troubled)
        self.cookie = self.access.cookie()
        self.moves, self.reads = Throttle(60, 10), Throttle(300, 50)
        self.checks, self.streams = Throttle(20, 2), Counter[str]()
        origins = Origins()
        self.pages = Pages(root, around.progress, origins.note)
        # The past lives as long as the server, and looking through it for garbage takes seconds.
        gc.freeze()
        # Until it has counted again, Python puts off a full collection as if the past were there.
        gc.collect()
        game, owner = self.pages.logged, around.owner or self.access.noted("owner")
        self.news = News(game.seq)
        server = Server(
            root,
            address.url,
            lambda: self.steward.keeping.moment,
            lambda message: self.steward.send(message),
            self._sign_in,
            self.troubles,
            around.warn,
            around.every,
            around.now,
        )
        self._bots = Crew(around.chats, server)
        self._errands = Errands(
            root, around.courier, self.troubles, around.every, around.warn, self._bots.clerk.horizon
        )
        self.steward: Steward = Steward(
            root,
            Moment(game, read_config(root), owner),
            origins,
            self._errands,
            self.troubles,
            self._moved,
            around.now,
        )
        self.checker = Runner()
        self._drawing, self._checking = ThreadPoolExecutor(1), ThreadPoolExecutor(1)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self._loop = asyncio.get_running_loop()
        self._drawing.submit(self.pages.warm_up)
        self._bots.start()
        self.steward.start()
        self._errands.start()
        try:
            yield
        finally:
            self._bots.stop()
            self.steward.stop()
            self._errands.stop()
            for lane in (self._drawing, self._checking):
                lane.shutdown(cancel_futures=True)
            self.checker.__exit__()
            self.pages.close()
            self.access.close()

    async def moment(self) -> Moment:
        """The game now, with whatever a command at the terminal has just played."""
        for _ in range(_PATIENCE):
            if not self.steward.keeping.is_behind:
                break
            self.steward.wake()
            await asyncio.sleep(0.01)
        return self.steward.keeping.moment

    def appoint(self, name: str) -> None:
        self.access.note("owner", name)
        self.steward.keeping.owner = name
        self.news.tell()

    async def drawing(self, work: Callable[[Pages], T]) -> T:
        """The work sees every move that has been answered."""
        return await asyncio.wrap_future(self._drawing.submit(work, self.pages))

    async def checking(self, work: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self._checking.submit(work))

    def _sign_in(self, name: str) -> str:
        grant = self.access.grant_for(name, self.steward.keeping.moment)
        return sign_in_link(self.address.url, self.access.link(grant))

    def _moved(self, records: Sequence[Record] | None, by_us: bool) -> None:
        self._drawing.submit(self.pages.follow, records, by_us).add_done_callback(_log_failure)
        self._bots.moved()
        seq = self.steward.keeping.moment.game.seq
        self._loop.call_soon_threadsafe(self.news.tell, seq, records or ())

    def _troubled(self, kind: Kind, problems: tuple[Problem, ...]) -> None:
        self._tell(kind, problems)
        self._loop.call_soon_threadsafe(self.news.tell)


def _log_failure(done: Future[None]) -> None:
    if not done.cancelled() and (error := done.exception()):
        logging.getLogger(__name__).error("The pages could not follow the game", exc_info=error)
