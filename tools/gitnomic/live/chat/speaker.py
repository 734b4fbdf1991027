"""The thread that writes to one channel. It follows the log, so a delay loses nothing."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from tenacity import RetryCallState, Retrying, retry_if_exception

from gitnomic.bots.cards import Cards
from gitnomic.bots.scene import Scene
from gitnomic.bots.teller import Teller
from gitnomic.bots.voice import Reply, Voice
from gitnomic.chat.channel import Rejected
from gitnomic.chat.service import Later, Service, To
from gitnomic.live.chat.notebook import Telling
from gitnomic.live.chat.station import Ailing
from gitnomic.model.game import Game
from gitnomic.model.problem import Invalid, Unavailable
from gitnomic.views import rulebook

T = TypeVar("T")

_LONGEST_PAUSE = 60
# Answers wait here while the service is away. A move's own news waits in the log.
_MOST_REPLIES = 1000


class _Stopped(Exception):
    pass


class Speaker:
    """`scene` gives the game as it now stands. `home` is the server's own address."""

    def __init__(
        self,
        root: Path,
        service: Service,
        page: Telling,
        keep: Callable[[Telling], None],
        scene: Callable[[], Scene],
        home: str,
        ailing: Ailing,
        warn: Callable[[str], None],
        now: Callable[[], float],
    ) -> None:
        self._service, self._page, self._keep = service, page, partial(keep, page)
        self._scene, self._home, self._ailing, self._warn = scene, home, ailing, warn
        self._voice = Voice(service, self._patiently, warn)
        self._teller = Teller(root, self._voice, Cards(self._voice, page.deck, self._keep), now)
        self._replies = deque[tuple[int, To, Reply]](maxlen=_MOST_REPLIES)
        self._shown: Game | None = None
        self._topic_waits = 0.0
        self._wake, self._stop = threading.Event(), threading.Event()
        self.thread = threading.Thread(
            target=self._run, name=f"{service.name} speaker", daemon=True
        )

    @property
    def cards(self) -> dict[int, int]:
        """The number of the proposal that the message at each position is about."""
        cards = dict(self._page.deck.proposals).items()
        return {at: number for number, card in cards for at in (card.position, card.call) if at}

    def wake(self) -> None:
        self._wake.set()

    def stop(self) -> None:
        self._stop.set()
        self._wake.set()

    def reply(self, seq: int, asker: To, reply: Reply) -> None:
        """It is sent once the channel has been told of record `seq`."""
        self._replies.append((seq, asker, reply))
        self._wake.set()

    def _run(self) -> None:
        while not self._stop.is_set():
            self._wake.clear()
            try:
                self._round(self._scene())
            except _Stopped:
                return
            except (Invalid, Unavailable, OSError):
                # The game's files cannot be read, which the steward reports.
                self._stop.wait(2)
            except Exception:
                # One move that cannot be drawn must not silence the bot for good.
                logging.getLogger(__name__).exception("A move could not be told in chat")
                self._page.told += 1
                self._stop.wait(2)
            self._wake.wait(1)

    def _round(self, scene: Scene) -> None:
        # The log is shorter after a `git revert`.
        self._page.told = min(self._page.told, scene.game.seq)
        if scene.game is not self._shown:
            self._teller.tell(scene, self._page.told, self._on_told)
            self._shown = scene.game
        self._answer()
        if scene.game.phase != "lobby" and self._page.topic != scene.game.edition:
            self._set_topic(scene)

    def _on_told(self, seq: int) -> None:
        self._page.told = seq
        self._keep()
        self._answer()

    def _answer(self) -> None:
        newest = self._scene().game.seq
        while self._replies and min(self._replies[0][0], newest) <= self._page.told:
            self._voice.reply(*self._replies.popleft()[1:])

    def _set_topic(self, scene: Scene) -> None:
        """Discord allows two changes in ten minutes, so no message waits for this."""
        link = scene.page(f"versions/{scene.game.edition}/") or self._rulebook(scene)
        if time.monotonic() < self._topic_waits:
            return
        try:
            self._service.set_topic(link)
        except Later as limit:
            self._topic_waits = time.monotonic() + limit.seconds
            return
        except Rejected as refusal:
            self._warn(f"the topic was not changed: {refusal}")
        except Unavailable as failure:
            self._topic_waits = time.monotonic() + _LONGEST_PAUSE
            self._ailing("topic", failure)
            return
        self._ailing("topic", None)
        self._page.topic = scene.game.edition
        self._keep()

    def _rulebook(self, scene: Scene) -> str:
        """Players may have no way to reach the site, so the rules are kept in the channel."""
        edition, page = scene.game.edition, self._page
        if not (page.rulebook and page.rulebook[0] == edition):
            text = rulebook.as_text(scene.game, scene.config.title)
            link = self._voice.attach(To(), f"rules-{edition}.txt", text)
            page.rulebook = edition, link or f"{self._home}versions/{edition}/"
            self._keep()
        return page.rulebook[1]

    def _patiently(self, call: Callable[[], T]) -> T:
        is_passing = retry_if_exception(
            lambda error: isinstance(error, Unavailable) and not isinstance(error, Rejected)
        )
        result = Retrying(sleep=self._sleep, retry=is_passing, wait=self._pause)(call)
        self._ailing("speaking", None)
        return result

    def _pause(self, state: RetryCallState) -> float:
        failure = state.outcome and state.outcome.exception()
        if isinstance(failure, Later):
            return failure.seconds
        if isinstance(failure, Unavailable) and not self._stop.is_set():
            self._ailing("speaking", failure)
        return min(state.attempt_number**2, _LONGEST_PAUSE)

    def _sleep(self, seconds: float) -> None:
        if self._stop.wait(seconds):
            raise _Stopped
