"""A sync beside a server, which goes on playing whenever the checkout is not being changed."""

from collections.abc import Callable

from gitnomic.chat.connect import channels
from gitnomic.model.game import Game
from gitnomic.model.problem import Invalid, Problem
from gitnomic.play.runner import Engine
from gitnomic.referee.clone import Outrun
from gitnomic.referee.events import Agenda, Event, Part
from gitnomic.referee.memory import Memory, decided_pulls, read_memory
from gitnomic.referee.observe.observation import Observation
from gitnomic.referee.plan import agenda
from gitnomic.referee.plan.planning import SyncPlan
from gitnomic.referee.serving import news, rolling
from gitnomic.referee.serving.uplink import Uplink
from gitnomic.referee.sync import Report, Sync
from gitnomic.store import landing
from gitnomic.store.committer import Files
from gitnomic.store.repo import Repo
from gitnomic.store.state_files import SEALED
from gitnomic.store.store import Store, load

# Given a game and the time, says up to when it may be played.
Horizon = Callable[[Game, int], int]


class LiveSync(Sync):
    """It commits first and pushes afterwards, as the server does.

    The lock is held across the network only for a sealed batch, since no move may come between
    that and its roll.
    """

    # Up to when everything on the forge has been played.
    read_until = 0
    _has_news = False
    # Set if the reading stops there, for the server to play what was said in chat first.
    _held_at: int | None = None

    def run(self, link: Uplink, runner: Engine, horizon: Horizon) -> Report:
        self._link, self._horizon = link, horizon
        return self._run(link, runner)

    def _hand_over(self) -> Report:
        self._warn(["there is more on the forge than one reading has time for"])
        return self.report

    def _start(self) -> bool:
        link = self._link
        link.fetch()
        with landing.locked(self.root):
            link.take_in()
            self._read_settings()
            if not self._config.forge.live:
                message = "the game is no longer hosted live, so its workflow reads the forge"
                raise Invalid(Problem(message, hint="Stop this server, and start it again."))
            rolling.finish(self._scribe, link)
            store = load(self.root)
            memory = read_memory(self.root, store.game)
        seen = self._observe(store, memory)
        self._fetch_adoptable(memory, seen)
        with landing.locked(self.root):
            if (self.root / SEALED).exists():
                return False
            plan = self._play(seen)
            store = _SharedStore(link, plan)
        if plan.finished and self._held_at is not None:
            self.read_until = self._held_at
            return True
        if plan.finished and not (plan.agenda.partial or seen.is_partial):
            self.read_until = seen.snapshot.time
        return self._follow_up(store, plan, seen)

    def _fetch_adoptable(self, memory: Memory, seen: Observation) -> None:
        """An adoption wants its head as a second parent, and must not fetch under the lock."""
        numbered = {pull for pull, tracked in memory.pulls.items() if tracked.number}
        heads = {pull: trail.head for pull, trail in seen.trails.items() if pull in numbered}
        present = self._link.present(heads.values()) if heads else set()
        self._link.fetch_heads({pull: head for pull, head in heads.items() if head not in present})

    def _play(self, seen: Observation) -> SyncPlan:
        """Against the game as it now stands, which may have moved since it was observed."""
        self._read_settings()
        store = load(self.root)
        memory = read_memory(self.root, store.game)
        seen.decided |= decided_pulls(self.root, seen.snapshot.pulls)
        plan = self._scribe.plan(store, memory, self._prepare(store, memory, seen))
        with self._link.offline():
            if plan.finished or plan.paused:
                self._commit(store, plan, seen)
                return plan
            self._scribe.seal(store, plan)
        return rolling.finish(self._scribe, self._link) or plan

    def _prepare(self, store: Store, memory: Memory, seen: Observation) -> Agenda:
        todo = super()._prepare(store, memory, seen)
        has_chat = bool(channels(self._config.chat, self.environ))
        self._has_news = has_chat and news.queue(self._scribe.table(store, memory), memory)
        return todo

    def _draw_up(self, store: Store, memory: Memory, seen: Observation) -> Agenda:
        """The server's own bots read chat."""
        until, self._held_at = self._horizon(store.game, seen.snapshot.time), None

        def cut(events: list[Event]) -> Part:
            part = self._sieve.cut(events)
            if until >= seen.snapshot.time or (part.until is not None and part.until <= until):
                return part
            self._held_at, count = until, sum(event.time <= until for event in part.events)
            return Part(part.events[:count], [*part.events[count:], *part.later], until, True)

        return agenda.draw_up(seen, memory, store.game, cut)

    def _has_own_news(self, memory: Memory, seen: Observation) -> bool:
        return self._has_news or super()._has_own_news(memory, seen)

    def _perform(
        self, store: Store, memory: Memory, seen: Observation, is_all: bool = True
    ) -> bool:
        # The forge is told of nothing that it does not have.
        link = self._link
        if store.head != link.upstream:
            link.send()
        link.has_pushed |= self.report.pushed
        return super()._perform(store, memory, seen, is_all)


class _SharedStore(Store):
    """The game as a plan left it, for performing. A commit goes on top of any later moves."""

    def __init__(self, link: Uplink, plan: SyncPlan) -> None:
        super().__init__(Repo(link.root), plan.game, {})
        self._link = link

    def commit_files(self, files: Files, message: str, time: int) -> None:
        with landing.locked(self.root):
            # They were worked out with no lock, and a roll may have changed them since.
            if self.repo.entries("HEAD", *files) != self.repo.entries(self.head or "HEAD", *files):
                raise Outrun
            load(self.root).commit_files(files, message, time)
        self._link.send()
