"""The channels where a game with no server is played, as one run of `sync` deals with them."""

from collections.abc import Callable, Mapping
from pathlib import Path

from gitnomic.bots import progress
from gitnomic.bots.scene import Scene
from gitnomic.bots.visit import Visit
from gitnomic.chat import connect
from gitnomic.chat.service import Service
from gitnomic.engine import schedule
from gitnomic.model import clock
from gitnomic.model.game import Game
from gitnomic.model.identity import Identity
from gitnomic.model.problem import Problem, Unavailable
from gitnomic.play.table import Table
from gitnomic.referee.events import RequestSent
from gitnomic.referee.perform.announce import or_later
from gitnomic.referee.perform.marks import Marks
from gitnomic.referee.plan.requests import sealable

# How long a deadline waits for a chat that cannot be read.
_MINUTES = 15


class Chats:
    """No failure of a service's stops the run."""

    def __init__(
        self,
        root: Path,
        environ: Mapping[str, str],
        sleep: Callable[[float], None],
        warn: Callable[[str], None],
    ) -> None:
        self._root, self._environ, self._sleep, self._warn = root, environ, sleep, warn
        self._visits: dict[str, Visit] = {}
        self._is_unread = False
        # How each proposal from chat was read, for its author.
        self.warnings: list[tuple[Identity, tuple[Problem, ...]]] = []

    @property
    def services(self) -> list[Service]:
        return [visit.service for visit in self._visits.values()]

    def close(self) -> None:
        for service in self.services:
            service.close()

    def read(self, table: Table, marks: Marks, until: int) -> list[RequestSent]:
        found, self._is_unread = list[RequestSent](), False
        for name, channel in table.config.chat.played.items():
            try:
                visit = self._visit(name, channel, table, marks, until)
                requests = visit.hear(_scene(visit, table), table, until)
                found += [sealable(request, until) for request in requests]
            except Unavailable as failure:
                self._is_unread = True
                self._warn(f"{name.title()} cannot be read: {failure}. {failure.hint}".strip())
        return found

    def hold_back(self, game: Game, now: int) -> bool:
        """Whether a deadline has just passed, before which a move may have been made unseen."""
        due = schedule.due(game, now) if self._is_unread else None
        if is_held := due is not None and due.time > max(game.time, now - _MINUTES * clock.MINUTE):
            self._warn(f"a deadline has passed, so play waits up to {_MINUTES} minutes for that")
        return is_held

    def tell(self, table: Table, marks: Marks, is_played: bool) -> dict[str, int]:
        """Gives the marks that have moved. `is_played` says that all that was read now is."""
        moved: dict[str, int] = {}
        for name, visit in self._visits.items():
            scene = _scene(visit, table)
            with or_later(self._warn):
                visit.tell(scene)
                for sender, problems in self.warnings:
                    if sender.provider == name:
                        visit.warn(sender, problems)
                if is_played:
                    visit.answer(scene)
            moved |= {k: v for k, v in visit.progress.marks(name).items() if marks.get(k) != [v]}
        self.warnings = []
        return moved

    def _visit(self, name: str, channel: str, table: Table, marks: Marks, now: int) -> Visit:
        """Another run may have gone further since this one last looked."""
        config, known = table.config, progress.marked(name, marks)
        if name not in self._visits:
            service = connect.service(name, channel, self._environ)
            begun = progress.resumed(self._root, service, config, table.game, now, known)
            self._visits[name] = Visit(self._root, service, begun, self._sleep, self._warn)
        own = self._visits[name].progress
        if known:
            own.heard, own.told = max(own.heard, known.heard), max(own.told, known.told)
        # The topic follows the site, and `perform.announce` keeps its mark.
        own.topic = None
        return self._visits[name]


def _scene(visit: Visit, table: Table) -> Scene:
    config = table.config
    return Scene(visit.service, table.engine, table.game, config, table.referee, config.site_url)
