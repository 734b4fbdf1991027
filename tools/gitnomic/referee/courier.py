"""All that a live server says to `origin`, the forge and the beacon."""

import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from gitnomic.chat.connect import channels
from gitnomic.forges.interface import Forge, Upkeep
from gitnomic.formats import settings
from gitnomic.model.config import FORMAT, owner_of
from gitnomic.model.problem import Invalid, Problem, Unavailable
from gitnomic.play.messages import Message
from gitnomic.play.recorder import Stopwatch
from gitnomic.play.runner import Runner
from gitnomic.referee.clone import Outrun, remote_url
from gitnomic.referee.memory import MEMORY, encode, read_memory
from gitnomic.referee.pace import Pace
from gitnomic.referee.perform import marks
from gitnomic.referee.scribe import Scribe, Unfinished
from gitnomic.referee.serving import news, patience, rolling
from gitnomic.referee.serving.discretion import Discretion
from gitnomic.referee.serving.reading import Horizon, LiveSync
from gitnomic.referee.serving.uplink import TRIES, Uplink, kept_moving
from gitnomic.store import landing
from gitnomic.store.files import read_config, settings_with
from gitnomic.store.store import load

# A reading lets go of the game after this many seconds of play, and returns after this many in all.
_STINT, _READING = 2, 60


@dataclass(frozen=True)
class Reading:
    """Everything on the forge up to `time` is played, with the timers and deadlines due by then."""

    time: int
    warnings: list[str]


class Courier:
    """The checkout needs a remote called `origin`. `forge` is None if the game has no forge.

    One thread may `roll` while another calls `push` or `read`. A failure raises `Unavailable` or
    `Invalid`, with nothing lost and no credentials in its words.
    """

    def __init__(
        self,
        root: Path,
        forge: Forge | None,
        token: str,
        environ: Mapping[str, str],
        now: Callable[[], float] = time.time,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self.has_forge = forge is not None
        self._root, self._forge, self._token, self._environ = root, forge, token, environ
        self._now, self._sleep = now, sleep
        self._wire, self._stopwatch, self._read_until = threading.Lock(), Stopwatch(), 0
        self._discretion = Discretion(token, remote_url(self._uplink().repo))
        self._closing = ExitStack()
        self._runner = self._closing.enter_context(Runner())
        if forge:
            patience.hurry(forge)

    def take_over(self) -> bool:
        """Catches up, and makes this server the one referee. True if it changed the setting."""
        with self._discretion.failing(), landing.locked(self._root):
            link = self._uplink()
            try:
                if self.has_forge:
                    return self._set_live(link, True)
                link.send_locked(may_follow=True)
            except Unavailable:
                # Unless the workflow must first be stopped, play can go on and be pushed later.
                if self.has_forge and not read_config(self._root).forge.live:
                    raise
            return False

    def hand_back(self, reached: Mapping[str, int] | None = None) -> bool:
        """Pushes everything, and leaves the game to `sync`. True if it changed the setting.

        `reached` are the marks that the workflow is to go on from.
        """
        with self._discretion.failing():
            link = self._uplink()
            with landing.locked(self._root):
                has_changed = self._set_live(link, False, reached)
            if has_changed and isinstance(self._forge, Upkeep):
                # Otherwise the next comment or the hourly run wakes it.
                with suppress(Unavailable):
                    self._forge.wake(link.branch)
            return has_changed

    def reached(self) -> marks.Marks:
        """How far the workflow had got; nothing if `origin` cannot say."""
        with suppress(Unavailable), landing.locked(self._root):
            link = self._uplink()
            link.fetch()
            return marks.known(link, read_memory(self._root, load(self._root).game))
        return {}

    def push(self) -> None:
        """Pushes what is committed, never by force. The caller does not hold the game's lock."""
        with self._discretion.failing():
            self._uplink().send()

    def read(self, horizon: Horizon = lambda game, now: now) -> Reading:
        """One run of the referee, if it `has_forge`. The caller does not hold the game's lock."""
        assert self._forge
        pace = Pace(push_seconds=_STINT, run_seconds=_READING, stopwatch=self._stopwatch)
        run = LiveSync(
            self._root,
            self._forge,
            self._token,
            self._environ,
            now=self._now,
            sleep=self._sleep,
            pace=pace,
        )
        with self._discretion.failing():
            report = run.run(self._uplink(), self._runner, horizon)
        self._read_until = max(self._read_until, run.read_until)
        return Reading(self._read_until, [self._discretion.hide(text) for text in report.warnings])

    def roll(self, messages: Sequence[Message], until: int) -> None:
        """Plays those messages and what is due, with the beacon. The caller holds the lock.

        After a failure they may have been sealed, and are then played by the next call.
        """
        with self._discretion.failing():
            link = self._uplink()
            scribe = self._scribe(link)
            rolling.finish(scribe, link)
            try:
                self._play(scribe, link, messages, until)
            except Unfinished:
                hint = "Make the game hold less, in smaller steps."
                raise Invalid(Problem("these moves write too much to save", hint=hint)) from None

    def close(self) -> None:
        self._closing.close()

    def _uplink(self) -> Uplink:
        web_url = self._forge.web_url if self._forge else ""
        return Uplink(self._root, web_url, self._token, self._wire, self._now)

    def _scribe(self, link: Uplink) -> Scribe:
        owner = owner_of(self._forge.repo) if self._forge else ""
        return Scribe(link, self._runner, read_config(self._root), owner, self._now, self._sleep)

    def _play(self, scribe: Scribe, link: Uplink, messages: Sequence[Message], until: int) -> None:
        store = load(self._root)
        memory = read_memory(self._root, store.game)
        table = scribe.table(store, memory)
        todo = rolling.agenda_of(table, memory, messages, until)
        if todo.events:
            self._require_upgraded("to roll the beacon's dice for a live server")
        if self.has_forge and channels(scribe.config.chat, self._environ):
            news.queue(table, memory)
        plan = scribe.plan(store, memory, todo)
        if plan.finished:
            return scribe.commit(store, plan, {})
        # A seal stops all play until it is rolled, so none is made for an `origin` that is down.
        link.send_locked()
        current = self._scribe(link)
        if current.config != scribe.config:
            return self._play(current, link, messages, until)
        scribe.seal(load(self._root), plan)
        rolling.finish(scribe, link)
        return None

    def _set_live(
        self, link: Uplink, is_live: bool, reached: Mapping[str, int] | None = None
    ) -> bool:
        """The setting reaches `origin` before the checkout, so a workflow that is running loses."""
        was_sent = False
        for _ in range(TRIES):
            link.send_locked(may_follow=True)
            if read_config(self._root).forge.live == is_live:
                # A push may arrive although its answer does not.
                return was_sent
            if is_live:
                self._require_upgraded("to be hosted live on a forge")
            files, was_sent = settings_with(self._root, {"forge.live": is_live}), True
            if reached:
                # In the same commit, so that no run begins without them.
                memory = read_memory(self._root, load(self._root).game)
                memory.marks |= reached
                files[MEMORY] = encode(memory)
            subject = "Host the game live" if is_live else "Hand the game back to the workflow"
            with suppress(Outrun):
                link.open().commit_files(files, subject, int(self._now()))
                return True
        raise kept_moving()

    def _require_upgraded(self, purpose: str) -> None:
        if read_config(self._root).format < FORMAT:
            message = f"this game's own engine is too old for the game {purpose}"
            raise Invalid(Problem(message, settings.FILE, 1, "First run `gitnomic upgrade`."))
