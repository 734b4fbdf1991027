"""Putting a server's bots together, and starting and stopping them."""

import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import cast

from gitnomic.bots.questions import SignIn
from gitnomic.bots.scene import Scene
from gitnomic.chat.service import Service
from gitnomic.live.chat.clerk import Bot, Clerk
from gitnomic.live.chat.notebook import Notebook
from gitnomic.live.chat.speaker import Speaker
from gitnomic.live.chat.station import Station
from gitnomic.live.grants import Moment
from gitnomic.live.troubles import Kind, Troubles
from gitnomic.model.problem import Unavailable
from gitnomic.play.answers import Result
from gitnomic.play.messages import Message
from gitnomic.play.runner import Runner

_STOPPING_SECONDS = 3


@dataclass(frozen=True)
class Chats:
    """`site` is set if every player can open the server's pages. `marks` are those of `sync`."""

    services: Sequence[Service] = ()
    site: str = ""
    marks: Mapping[str, list[int]] = field(default_factory=dict)


@dataclass(frozen=True)
class Server:
    """What the bots need of the rest of it."""

    root: Path
    home: str
    moment: Callable[[], Moment]
    play: Callable[[Message], Future[Result]]
    sign_in: SignIn
    troubles: Troubles
    warn: Callable[[str], None]
    every: float
    now: Callable[[], float]


class Crew:
    def __init__(self, chats: Chats, server: Server) -> None:
        self._chats, self._server = chats, server
        self.clerk = Clerk(server.root, server.play, server.sign_in, server.every, server.now)
        # A trial run for one channel's card must not hold up a move.
        self._hearing, self._telling = Runner(), Runner()
        self._ailments: dict[tuple[str, str], Unavailable] = {}
        self._turn = threading.Lock()
        self._notebook: Notebook | None = None

    def start(self) -> None:
        """Before the steward starts, so that a deadline waits for the first reading."""
        if not self._chats.services:
            return
        self._notebook = notebook = Notebook(self._server.root)
        self.clerk.bots += [self._bot(service, notebook) for service in self._chats.services]
        for bot in self.clerk.bots:
            bot.station.service.listen(bot.station)
            bot.speaker.thread.start()
        self.clerk.thread.start()

    def moved(self) -> None:
        for bot in self.clerk.bots:
            bot.speaker.wake()

    def stop(self) -> None:
        if self._notebook is None:
            return
        workers: list[Clerk | Speaker] = [self.clerk, *(bot.speaker for bot in self.clerk.bots)]
        for worker in workers:
            worker.stop()
        for worker in workers:
            worker.thread.join(_STOPPING_SECONDS)
        for service in self._chats.services:
            service.close()
        self._hearing.__exit__()
        self._telling.__exit__()
        self._notebook.close()

    def _bot(self, service: Service, notebook: Notebook) -> Bot:
        server = self._server
        hearing, telling = notebook.open(service, server.moment(), self._chats.marks, server.now())
        keep, ailing = partial(notebook.keep, service.name), partial(self._ailing, service.name)
        station = Station(service, hearing, keep, self.clerk.wake, ailing, server.now)
        scene = partial(self._scene, service, self._telling)
        speaker = Speaker(
            server.root, service, telling, keep, scene, server.home, ailing, server.warn, server.now
        )
        return Bot(station, speaker, partial(self._scene, service, self._hearing))

    def _scene(self, service: Service, runner: Runner) -> Scene:
        now = self._server.moment()
        return Scene(service, runner, now.game, now.config, now.referee, self._chats.site, True)

    def _ailing(self, name: str, part: str, failure: Unavailable | None) -> None:
        """The parts of a bot fail together in an outage, and that is one trouble."""
        with self._turn:
            if failure:
                self._ailments[name, part] = failure
            else:
                self._ailments.pop((name, part), None)
            left = [found for (other, _), found in self._ailments.items() if other == name]
            if left:
                self._server.troubles.report(cast(Kind, name), left[0])
            else:
                self._server.troubles.clear(cast(Kind, name))
