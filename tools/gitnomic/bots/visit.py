"""Play in chat with no server: one run of `sync` reads the channel, and later answers it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt

from gitnomic.bots import hearing, origins, questions
from gitnomic.bots.cards import Cards, Deck
from gitnomic.bots.progress import Progress
from gitnomic.bots.scene import Scene
from gitnomic.bots.teller import Teller
from gitnomic.bots.voice import Voice
from gitnomic.bots.wording import news
from gitnomic.chat.letters import Letter
from gitnomic.chat.service import Later, Service, To
from gitnomic.model.identity import Identity
from gitnomic.model.problem import Problem
from gitnomic.play.messages import Request
from gitnomic.play.table import Table

# A longer rate limit is left to the next run.
_LONGEST_WAIT, _TRIES = 60, 6


def _wait(state: RetryCallState) -> float:
    limit = state.outcome and state.outcome.exception()
    return limit.seconds if isinstance(limit, Later) else 0


class Visit:
    """`progress` moves on with what has been done, whatever fails after that."""

    def __init__(
        self,
        root: Path,
        service: Service,
        progress: Progress,
        sleep: Callable[[float], None],
        warn: Callable[[str], None],
    ) -> None:
        self.service, self.progress, self._root = service, progress, root
        patiently = Retrying(
            sleep=sleep,
            retry=retry_if_exception(lambda e: isinstance(e, Later) and e.seconds <= _LONGEST_WAIT),
            wait=_wait,
            stop=stop_after_attempt(_TRIES),
            reraise=True,
        )
        self._voice = Voice(service, patiently, warn)
        # Each message that was read, by its position.
        self._read: dict[int, hearing.Understood | None] = {}

    def hear(self, scene: Scene, table: Table, until: int) -> list[Request]:
        """The commands that are new. A run that was cut short may have played some already."""
        self._read, patiently = {}, self._voice.patiently
        read: dict[int, hearing.Understood | None] = {}
        requests, joining = list[Request](), set[str]()
        for heard in patiently(lambda: self.service.history(self.progress.heard, ())):
            if int(heard.time) > until:
                break
            found = (
                patiently(hearing.understand, scene, heard, None, joining) if heard.user else None
            )
            read[heard.position] = found
            if not (found and found.moves):
                continue
            joining.add(heard.user)
            if table.answered(origins.of(self.service.name, heard), int(heard.time)):
                # What came before it had its turn too, even if that left no record.
                requests.clear()
                continue
            # Whether a newcomer is heeded depends on how their request for a seat goes.
            actor = table.identify(found.sender)
            is_known = actor.takes_part
            split = table.requests(replace(found.moves, overheard=False))
            requests += [replace(request, overheard=not is_known) for request in split]
        self._read = read
        return requests

    def tell(self, scene: Scene) -> None:
        def on_told(seq: int) -> None:
            self.progress.told = seq

        teller = Teller(self._root, self._voice, Cards(self._voice, Deck()), lambda: 0)
        teller.tell(scene, min(self.progress.told, scene.game.seq), on_told)

    def warn(self, sender: Identity, problems: tuple[Problem, ...]) -> None:
        self._voice.say(To(sender.id, is_late=True), Letter(tuple(news.warnings(problems))))

    def answer(self, scene: Scene) -> None:
        """All that was heard has been played, so only its questions are left."""
        for position, found in self._read.items():
            if found:
                asker = To(found.sender.id, is_late=True)
                if found.notes:
                    self._voice.reply(asker, questions.privately(found.notes))
                for question in found.questions:
                    reply = questions.answer(scene, self._root, found.sender, question)
                    self._voice.reply(asker, reply)
            self.progress.heard = position
        self._read = {}
