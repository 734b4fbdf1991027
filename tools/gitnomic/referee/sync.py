"""One run of the referee: observe, plan, push, and only then perform."""

import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from gitnomic.chat.connect import channels
from gitnomic.forges.interface import PAGE, Forge, Upkeep
from gitnomic.forges.snapshot import Account
from gitnomic.forges.transport import AGAIN, Denied
from gitnomic.model.config import owner_of
from gitnomic.model.game import Game
from gitnomic.model.problem import Invalid, Unavailable
from gitnomic.model.record import Record
from gitnomic.play.pasted import past
from gitnomic.play.runner import Engine, Runner
from gitnomic.referee.clone import Clone, Outrun
from gitnomic.referee.events import Agenda, identity_of
from gitnomic.referee.memory import Memory, read_memory
from gitnomic.referee.observe.observation import Observation, observe
from gitnomic.referee.observe.reading import Reader
from gitnomic.referee.pace import Pace
from gitnomic.referee.perform import announce, marks, tampering, writeback, writes
from gitnomic.referee.perform.previews import Previewer
from gitnomic.referee.plan import agenda, upkeep
from gitnomic.referee.plan.planning import SyncPlan
from gitnomic.referee.plan.sifting import Sieve
from gitnomic.referee.scribe import Paused, Scribe, Unfinished, sealed_batch
from gitnomic.referee.wording import markup
from gitnomic.store import landing
from gitnomic.store.files import read_config
from gitnomic.store.store import Store

if TYPE_CHECKING:
    from gitnomic.referee.chatting import Chats

_STARTS = 8


@dataclass
class Report:
    """What a run did; in a dry run, what it would do."""

    records: list[Record] = field(default_factory=list)
    deeds: list[writes.Deed] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    pushed: bool = False
    # In a dry run, how many events would have to wait for the beacon; None if none would.
    waiting: int | None = None
    # Set if it did nothing, because a live server is the game's referee.
    is_live: bool = False


@dataclass
class Sync:
    root: Path
    forge: Forge
    token: str
    environ: Mapping[str, str]
    dry: bool = False
    now: Callable[[], float] = time.time
    sleep: Callable[[float], None] = time.sleep
    report: Report = field(default_factory=Report)
    # What performing has taught this run, for its next start to commit.
    _lessons: writes.Result = field(default_factory=writes.Result)
    # The marks for the memory to keep, likewise, if they have changed.
    _marks: dict[str, int] | None = None
    pace: Pace = field(default_factory=Pace)
    # The game just after each pull request that this run proposed or revised.
    _openings: dict[int, Game] = field(default_factory=dict)
    # Set once it is known that the game is played in chat.
    _chats: "Chats | None" = None

    def sync(self) -> Report:
        clone = Clone(self.root, self.forge.web_url, self.token)
        with Runner() as runner, landing.locked(self.root):
            try:
                return self._run(clone, runner)
            finally:
                if self._chats:
                    self._chats.close()

    def _run(self, clone: Clone, runner: Engine) -> Report:
        self._clone, self._runner = clone, runner
        self._previewer = Previewer(runner, lambda: past.logged(self.root))
        self._sieve, starts = Sieve(), 0
        while starts < _STARTS:
            try:
                if self._start():
                    return self.report
            except Outrun:
                pass
            except Unfinished:
                continue
            except Paused:
                if self.pace.is_over:
                    return self._hand_over()
                continue
            starts += 1
        raise Unavailable("the main branch kept moving while the referee worked", AGAIN)

    def _hand_over(self) -> Report:
        self._warn(["there is more to do than one run has time for, and the next carries on"])
        # Where there is no such workflow, the next run is cron's or the host's.
        with suppress(Denied):
            if isinstance(self.forge, Upkeep):
                self.forge.wake(self._clone.branch)
        return self.report

    def _start(self) -> bool:
        """Goes through everything once. False if there is reason to go through it again."""
        self._clone.fetch()
        if self._clone.is_hosted_live():
            self.report.is_live = True
            return True
        ahead = self._clone.catch_up()
        self._read_settings()
        try:
            store = self._clone.open()
        except Invalid as invalid:
            if not (self.dry or ahead):
                tampering.report(self.forge, self._clone, self._config, invalid.problems)
            raise
        memory = read_memory(self.root, store.game)
        batch = sealed_batch(self.root, store.game)
        if ahead and not self.dry:
            self._clone.push(store.head or "HEAD")
        if self._sieve.needs_control:
            # Nobody's move is blamed unless the forge takes a push with nothing in it.
            store.commit_files({}, "See whether the forge takes a push", int(self.now()))
            self._sieve.needs_control = False
        if batch:
            if self.dry:
                self.report.waiting = len(batch.agenda.events)
            else:
                self._scribe.roll(store, memory, batch)
            return self.dry
        seen = self._observe(store, memory)
        todo = self._prepare(store, memory, seen)
        if self._chats and self._chats.hold_back(store.game, seen.snapshot.time):
            return True
        plan = self._scribe.plan(store, memory, todo)
        if self.dry:
            self.report.records = plan.records
            self.report.waiting = None if plan.finished else len(plan.agenda.events)
            self._openings = plan.openings
            seen = self._with_previews(plan.game, plan.memory, seen.after(plan.agenda))
            self.report.deeds = list(writes.deeds(plan.game, plan.memory, seen))
            return True
        if plan.finished or plan.paused:
            self._commit(store, plan, seen)
        else:
            plan = self._scribe.roll(store, plan.memory, self._scribe.seal(store, plan))
        return self._follow_up(store, plan, seen)

    def _read_settings(self) -> None:
        self._config = read_config(self.root)
        self._scribe = Scribe(
            self._clone,
            self._runner,
            self._config,
            owner_of(self.forge.repo),
            self.now,
            self.sleep,
            self._sieve,
            None if self.dry else self.pace,
            self._note_commit,
        )

    def _observe(self, store: Store, memory: Memory) -> Observation:
        reader = Reader(self._runner, self._plays(store, memory))
        seen = observe(self.forge, self._clone, memory, self.sleep, reader, store.game)
        self._warn(seen.snapshot.warnings)
        return seen

    def _commit(self, store: Store, plan: SyncPlan, seen: Observation) -> None:
        if plan.paused:
            agenda.put_back(plan.memory, plan.agenda.events, seen.snapshot)
        # Unless what has been dealt with is remembered, the rest is never reached.
        is_part = plan.paused or seen.is_partial
        self._scribe.commit(store, plan, {}, is_part or self._has_own_news(plan.memory, seen))
        self._sieve.passed(for_good=plan.finished)

    def _note_commit(self, plan: SyncPlan) -> None:
        if self._sieve.keeping.stopped is not None:
            self._warn(["rule code was stopped, because the forge would not store what it did"])
        self._lessons, self._marks = writes.Result(), None
        self._openings |= plan.openings
        if self._chats:
            self._chats.warnings += plan.warnings
        self.report.pushed = True
        self.report.records += plan.records

    def _follow_up(self, store: Store, plan: SyncPlan, seen: Observation) -> bool:
        """Performs a committed plan, unless there is more to play first."""
        if plan.agenda.partial:
            raise Unfinished
        if plan.paused or seen.is_partial:
            if self.pace.is_over:
                self._perform(store, plan.memory, seen.after(plan.agenda), is_all=False)
            raise Paused
        unread = (
            seen.snapshot.pulls[n].author for n, found in seen.contents.items() if found.unread
        )
        if any(map(self._plays(store, plan.memory), filter(None, unread))):
            return False
        return self._perform(store, plan.memory, seen.after(plan.agenda))

    def _plays(self, store: Store, memory: Memory) -> Callable[[Account], bool]:
        table = self._scribe.table(store, memory)
        return lambda account: not account.bot and table.identify(identity_of(account)).playing

    def _with_previews(self, game: Game, memory: Memory, seen: Observation) -> Observation:
        seen.previews = self._previewer.needed(game, memory, seen.snapshot, self._openings)
        self._previewer.add_to_answers(game, memory)
        return seen

    def _warn(self, warnings: Iterable[str]) -> None:
        self.report.warnings = list(dict.fromkeys([*self.report.warnings, *warnings]))

    def _prepare(self, store: Store, memory: Memory, seen: Observation) -> Agenda:
        snapshot, game, lessons = seen.snapshot, store.game, self._lessons
        memory.voices = sorted({*memory.voices, snapshot.me.id, *lessons.voices})
        for key in lessons.abandoned:
            memory.outbox.pop(key, None)
        memory.hall = self._config.forge.issue or memory.hall
        memory.marks = memory.marks if self._marks is None else self._marks
        chats = channels(self._config.chat, self.environ)
        known = marks.known(self._clone, memory)
        # Where the game has come to be played, the mark of mere posting no longer moves.
        posting = {name: at for name, at in known.items() if name not in self._config.chat.played}
        upkeep.tidy(memory, game, snapshot, announce.heard(posting, chats, memory))
        upkeep.note_names(memory, game, snapshot)
        return self._draw_up(store, memory, seen)

    def _draw_up(self, store: Store, memory: Memory, seen: Observation) -> Agenda:
        if self._config.chat.played and not self._chats:
            # Only such a game pays for these imports.
            from gitnomic.referee.chatting import Chats

            self._chats = Chats(self.root, self.environ, self.sleep, lambda t: self._warn([t]))
        table, known = self._scribe.table(store, memory), marks.known(self._clone, memory)
        said = self._chats.read(table, known, seen.snapshot.time) if self._chats else []
        return agenda.draw_up(seen, memory, store.game, self._sieve.cut, said)

    def _has_own_news(self, memory: Memory, seen: Observation) -> bool:
        """Whether the memory is worth a commit, whatever the plan adds to it."""
        snapshot, lessons = seen.snapshot, self._lessons
        passed = [comment for comment in snapshot.comments if comment.updated < memory.cursor]
        talk = [comment for comment in passed if not markup.own_key(comment, memory.voices)]
        # The engine's own comments alone are no reason for an idle run to commit.
        backlog = len(passed if self.report.pushed else talk) > PAGE
        backlog |= sum(issue.time < memory.cursor for issue in snapshot.openings) > PAGE
        return backlog or bool(lessons.voices or lessons.abandoned) or self._marks is not None

    def _perform(
        self, store: Store, memory: Memory, seen: Observation, is_all: bool = True
    ) -> bool:
        """`is_all` says that everything which was read has been played."""
        result, hall, kept = writes.Result(), memory.hall, memory.marks
        seen = self._with_previews(store.game, memory, seen)
        try:
            crowded = writeback.write_back(self.forge, self._clone, store, memory, seen, result)
        finally:
            self.report.deeds += result.done
            self._warn(result.warnings)
        chats = channels(self._config.chat, self.environ, self.forge.web_url)
        # The site links to the issue for commands.
        now, republish = seen.snapshot.time, memory.hall != hall
        clone, bots = self._clone, self._chats.services if self._chats else []
        if self._chats:
            table = self._scribe.table(store, memory)
            moved = self._chats.tell(table, marks.known(clone, memory), is_all)
            self._warn(marks.note(clone, memory, moved))
        self._warn(
            announce.announce(
                self.forge, clone, chats, self._config, store.game, memory, now, republish, bots
            )
        )
        self._marks = None if memory.marks == kept else memory.marks
        if result.denied and self._marks is None:
            hint = "The game is pushed. Let the token write to issues and pull requests."
            raise Unavailable(str(result.denied[0]), hint)
        self._lessons = writes.Result([], result.voices - set(memory.voices), result.abandoned)
        learnt = self._lessons.voices or self._lessons.abandoned or self._marks is not None
        return not (crowded or learnt)
