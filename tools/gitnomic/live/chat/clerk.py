"""The thread that plays what is said in chat, one message at a time and in the order of saying."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from pathlib import Path

from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_fixed

from gitnomic.bots import hearing, questions
from gitnomic.bots.hearing import Understood
from gitnomic.bots.scene import Scene
from gitnomic.bots.teller import LATE
from gitnomic.bots.voice import Reply
from gitnomic.bots.wording import news
from gitnomic.chat.letters import Letter, Part, block, line
from gitnomic.chat.service import Heard, To
from gitnomic.engine import schedule
from gitnomic.formats import credentials
from gitnomic.live.chat.speaker import Speaker
from gitnomic.live.chat.station import Station
from gitnomic.live.errands import PATIENCE
from gitnomic.live.steward import NotPlayed
from gitnomic.model.game import Game
from gitnomic.model.problem import Unavailable
from gitnomic.play.answers import Result
from gitnomic.play.messages import Message

_TICK, _RETRY = 0.25, 2
_FAILED = "The bot could not deal with that. Look at `!status` before you try again."


@dataclass(frozen=True)
class Bot:
    station: Station
    speaker: Speaker
    scene: Callable[[], Scene]


class Clerk:
    """Each history is read after a connection, before a deadline, and `every` so many seconds."""

    def __init__(
        self,
        root: Path,
        play: Callable[[Message], Future[Result]],
        sign_in: questions.SignIn,
        every: float,
        now: Callable[[], float],
    ) -> None:
        self.bots: list[Bot] = []
        self._root, self._play, self._sign_in = root, play, sign_in
        self._every, self._now = every, now
        # When the message that is being played was said, and when the next deadline is.
        self._playing: int | None = None
        self._due = 0
        self._wake, self._stop = threading.Event(), threading.Event()
        self.thread = threading.Thread(target=self._run, name="clerk", daemon=True)

    def wake(self) -> None:
        self._wake.set()

    def stop(self) -> None:
        self._stop.set()
        self._wake.set()

    def horizon(self, game: Game, now: int) -> int:
        """Up to when the game may be played, so that no deadline passes ahead of a move in chat."""
        due = schedule.due(game, now) if self.bots else None
        if due is None or due.time <= game.time:
            return now
        self._due, playing = due.time, self._playing
        if playing is not None:
            return min(now, max(playing, due.time - 1))
        if self._unread(due.time):
            self._wake.set()
            return due.time - 1
        first = self._first()
        return min(now, max(int(first[1].time), due.time - 1)) if first else now

    def _unread(self, time: int) -> list[Station]:
        stations = (bot.station for bot in self.bots)
        return [s for s in stations if s.is_waited_for and (s.has_gap or s.read_at < time)]

    def _first(self) -> tuple[Bot, Heard] | None:
        waiting = ((bot, heard) for bot in self.bots if (heard := bot.station.first()))
        return min(waiting, key=lambda pair: pair[1].time, default=None)

    def _run(self) -> None:
        while not self._stop.is_set():
            self._wake.clear()
            try:
                is_busy = self._round()
            except Exception:
                # If this thread ended, no deadline would ever pass.
                logging.getLogger(__name__).exception("Chat could not be read")
                is_busy = self._stop.wait(_RETRY)
            if not is_busy:
                self._wake.wait(_TICK)

    def _round(self) -> bool:
        for bot in self.bots:
            station = bot.station
            if station.has_gap or station.read_at < max(self._due, self._now() - self._every):
                station.read(bot.speaker.cards)
        if (first := self._first()) is None:
            return False
        bot, heard = first
        game, said = bot.scene().game, int(min(heard.time, self._now()))
        due = schedule.due(game, said)
        self._due = max(self._due, due.time if due and due.time > game.time else 0)
        if self._unread(min(self._due, said)):
            return False
        self._playing = said
        try:
            is_talk = self._deal_with(bot, heard)
        except NotPlayed:
            return self._stop.wait(_RETRY)
        except Exception as error:
            if not isinstance(error, Unavailable):
                logging.getLogger(__name__).exception("A message in chat failed")
            self._reply(bot, heard, questions.privately([_FAILED]))
            is_talk = False
        finally:
            self._playing = None
        bot.station.finish(heard, is_talk)
        return True

    def _deal_with(self, bot: Bot, heard: Heard) -> bool:
        """True if it was only talk."""
        if bot.station.is_double_click(heard):
            self._reply(bot, heard, Reply(Letter((line("You have just pressed that."),))))
            return False
        found, parts, is_played = self._understand(bot, heard), list[Part](), False
        if found.moves:
            # What was passed over before it must not be heard again after it.
            bot.station.save()
            result = self._result(found.moves)
            parts += news.for_a_tap(result, found.moves.origin) if heard.key else []
            parts += news.warnings(result.warnings)
            is_played = result.ok
        parts += questions.privately(found.notes).letter.parts
        # A tap that got no answer would look like a fault.
        asked = found.questions or ((hearing.STATUS,) if heard.key and not parts else ())
        if heard.body and not is_played and not credentials.holds_secret(heard.body):
            parts += [line("So that it is not lost, you wrote:"), block(heard.body)]
        if parts:
            self._reply(bot, heard, Reply(Letter(tuple(parts)), is_private=True))
        for question in asked:
            reply = questions.answer(bot.scene(), self._root, found.sender, question, self._sign_in)
            self._reply(bot, heard, reply)
        return not (found.moves or asked or parts)

    def _understand(self, bot: Bot, heard: Heard) -> Understood:
        """It may need a name or a file from the service, and waits for so long."""
        about = bot.speaker.cards.get(heard.under)
        retrying = Retrying(
            sleep=self._sleep,
            retry=retry_if_exception_type(Unavailable),
            wait=wait_fixed(_RETRY),
            stop=stop_after_delay(PATIENCE),
            reraise=True,
        )
        return retrying(lambda: hearing.understand(bot.scene(), heard, about))

    def _sleep(self, seconds: float) -> None:
        if self._stop.wait(seconds):
            raise NotPlayed

    def _result(self, message: Message) -> Result:
        answer = self._play(message)
        while not wait([answer], _TICK).done:
            self._sleep(0)
        return answer.result()

    def _reply(self, bot: Bot, heard: Heard, reply: Reply) -> None:
        asker = To(heard.user, heard.key, is_late=self._now() - heard.time > LATE)
        bot.speaker.reply(bot.scene().game.seq, asker, reply)
