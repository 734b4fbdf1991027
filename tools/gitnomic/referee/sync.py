"""One run of the referee: observe, plan, push, and only then perform."""

import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from gitnomic.beacon import archive, rounds
from gitnomic.beacon.client import fetch
from gitnomic.chat.connect import channels
from gitnomic.forges.interface import PAGE, Forge, Upkeep
from gitnomic.forges.snapshot import Account
from gitnomic.forges.transport import Denied
from gitnomic.model.game import Game
from gitnomic.model.problem import Invalid, Problem, Unavailable
from gitnomic.model.proposal import Proposal
from gitnomic.model.record import Record
from gitnomic.play.reading import proposal_numbered
from gitnomic.play.recorder import Seeds, seeds_for
from gitnomic.play.runner import Engine, Runner
from gitnomic.play.table import Table
from gitnomic.referee.clone import Clone, Declined, Outrun
from gitnomic.referee.events import Agenda, Batch, identity_of
from gitnomic.referee.memory import Memory, encode, memory_files, read_file, read_memory
from gitnomic.referee.observe.observation import Observation, observe
from gitnomic.referee.observe.reading import Reader
from gitnomic.referee.pace import Pace
from gitnomic.referee.perform import announce, marks, merging, tampering, writeback, writes
from gitnomic.referee.perform.previews import Previewer
from gitnomic.referee.plan import agenda, upkeep
from gitnomic.referee.plan.planning import SyncPlan, make_plan
from gitnomic.referee.plan.sifting import Sieve, Stopping
from gitnomic.referee.wording import markup
from gitnomic.store import landing
from gitnomic.store.committer import TooLarge
from gitnomic.store.files import read_config
from gitnomic.store.state_files import SEALED
from gitnomic.store.store import Store

_STARTS = 8


class _Unfinished(Exception):
    """Only a part of what is due has been pushed, or none, and there is a next part to try."""


class _Paused(Exception):
    """A long run has pushed what it has, and goes on if it has time."""


@dataclass
class Report:
    """What a run did; in a dry run, what it would do."""

    records: list[Record] = field(default_factory=list)
    deeds: list[writes.Deed] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    pushed: bool = False
    # In a dry run, how many events would have to wait for the beacon; None if none would.
    waiting: int | None = None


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

    def sync(self) -> Report:
        self._clone = Clone(self.root, self.forge.web_url, self.token)
        self._sieve, starts = Sieve(), 0
        with Runner() as self._runner, landing.locked(self.root):
            self._previewer = Previewer(self._runner)
            while starts < _STARTS:
                try:
                    if self._start():
                        return self.report
                except Outrun:
                    pass
                except _Unfinished:
                    continue
                except _Paused:
                    if self.pace.is_over:
                        return self._hand_over()
                    continue
                starts += 1
        hint = "Nothing is lost: the next run carries on from here."
        raise Unavailable("the main branch kept moving while the referee worked", hint)

    def _hand_over(self) -> Report:
        self._warn(["there is more to do than one run has time for, and the next carries on"])
        # Where there is no such workflow, the next run is cron's or the host's.
        with suppress(Denied):
            if isinstance(self.forge, Upkeep):
                self.forge.wake(self._clone.branch)
        return self.report

    def _start(self) -> bool:
        """Goes through everything once. False if there is reason to go through it again."""
        ahead = self._clone.update()
        self._config = config = read_config(self.root)
        try:
            store = self._clone.open()
        except Invalid as invalid:
            if not (self.dry or ahead):
                tampering.report(self.forge, self._clone, config, invalid.problems)
            raise
        memory = read_memory(self.root, store.game)
        batch = read_file(self.root, SEALED, Batch)
        if batch and store.game.seq + 1 != batch.first + batch.done:
            message = "the game was played from a clone while these moves waited for their dice"
            hint = "That would change the rolls. Undo those commits with `git revert`."
            raise Invalid(Problem(message, SEALED, 1, hint))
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
                self._roll(store, memory, batch)
            return self.dry
        reader = Reader(self._runner, self._plays(store, memory))
        seen = observe(self.forge, self._clone, memory, self.sleep, reader)
        self._warn(seen.snapshot.warnings)
        todo = self._prepare(store, memory, seen)
        plan = self._plan(store, memory, todo, seeds_for(config.dice))
        if self.dry:
            self.report.records = plan.records
            self.report.waiting = None if plan.finished else len(plan.agenda.events)
            self._openings = plan.openings
            seen = self._with_previews(plan.game, plan.memory, seen.after(plan.agenda))
            self.report.deeds = list(writes.deeds(plan.game, plan.memory, seen))
            return True
        if plan.paused:
            agenda.put_back(plan.memory, plan.agenda.events, seen.snapshot)
        if plan.finished or plan.paused:
            # Unless what has been dealt with is remembered, the rest is never reached.
            is_part = plan.paused or seen.is_partial
            self._commit(store, plan, {}, is_part or self._has_own_news(plan.memory, seen))
            self._sieve.passed(for_good=plan.finished)
        else:
            plan = self._roll(store, plan.memory, self._seal(store, plan))
        if todo.partial:
            raise _Unfinished
        if plan.paused or seen.is_partial:
            if self.pace.is_over:
                self._perform(store, plan.memory, seen.after(plan.agenda))
            raise _Paused
        unread = (
            seen.snapshot.pulls[n].author for n, found in seen.contents.items() if found.unread
        )
        if any(map(self._plays(store, plan.memory), filter(None, unread))):
            return False
        return self._perform(store, plan.memory, seen.after(plan.agenda))

    def _plays(self, store: Store, memory: Memory) -> Callable[[Account], bool]:
        table = self._table(store, memory, seeds_for(self._config.dice))
        return lambda account: not account.bot and table.identify(identity_of(account)).playing

    def _with_previews(self, game: Game, memory: Memory, seen: Observation) -> Observation:
        seen.previews = self._previewer.needed(game, memory, seen.snapshot, self._openings)
        self._previewer.add_to_answers(game, memory)
        return seen

    def _warn(self, warnings: Iterable[str]) -> None:
        self.report.warnings = list(dict.fromkeys([*self.report.warnings, *warnings]))

    def _table(self, store: Store, memory: Memory, seeds: Seeds) -> Table:
        engine: Engine = self._runner
        return Table(
            store.game,
            engine if self._sieve.keeping.stopped is None else Stopping(engine, self._sieve),
            self._config,
            store=store,
            seeds=seeds,
            owner=self.forge.repo.partition("/")[0],
            pin=memory.pin,
        )

    def _plan(self, store: Store, memory: Memory, todo: Agenda, seeds: Seeds) -> SyncPlan:
        game, table = store.game, self._table(store, memory, seeds)
        # The host may have decided a proposal from a clone, with `gitnomic do`.
        elsewhere = [
            proposal_numbered(self.root, game, tracked.number)
            for tracked in memory.pulls.values()
            if tracked.number and not tracked.outcome and tracked.number not in game.proposals
        ]
        is_enough = bool if self.dry else self.pace.stint(table)
        return make_plan(table, memory, todo, elsewhere, self._sieve.dues, is_enough)

    def _prepare(self, store: Store, memory: Memory, seen: Observation) -> Agenda:
        snapshot, game, lessons = seen.snapshot, store.game, self._lessons
        memory.voices = sorted({*memory.voices, snapshot.me.id, *lessons.voices})
        for key in lessons.abandoned:
            memory.outbox.pop(key, None)
        memory.hall = self._config.forge.issue or memory.hall
        memory.marks = memory.marks if self._marks is None else self._marks
        chats = channels(self._config.chat, self.environ)
        upkeep.tidy(
            memory, game, snapshot, announce.heard(marks.known(self._clone, memory), chats, memory)
        )
        upkeep.note_names(memory, game, snapshot)
        return agenda.draw_up(seen, memory, game, self._sieve.cut)

    def _has_own_news(self, memory: Memory, seen: Observation) -> bool:
        """Whether the memory is worth a commit, whatever the plan adds to it."""
        snapshot, lessons = seen.snapshot, self._lessons
        passed = [comment for comment in snapshot.comments if comment.updated < memory.cursor]
        talk = [comment for comment in passed if not markup.own_key(comment, memory.voices)]
        # The engine's own comments alone are no reason for an idle run to commit.
        backlog = len(passed if self.report.pushed else talk) > PAGE
        backlog |= sum(issue.time < memory.cursor for issue in snapshot.openings) > PAGE
        return backlog or bool(lessons.voices or lessons.abandoned) or self._marks is not None

    def _commit(
        self, store: Store, plan: SyncPlan, extra: dict[str, bytes | None], anyway: bool = False
    ) -> None:
        stretches, memory, keeping = plan.stretches, plan.memory, self._sieve.keeping
        # A part is cleared only if the forge has seen all that it adds, even a mere reply.
        is_on_trial = plan.agenda.partial and memory.outbox
        if not (stretches or extra or anyway or plan.has_learnt or is_on_trial):
            return
        parents = merging.second_parents(self._clone, plan) if keeping.merges else {}
        for pull, head in parents.items():
            memory.pulls[pull].merged, memory.pulls[pull].merged_at = head, plan.agenda.time
        for stretch in () if keeping.trimmings else stretches:
            stretch.message = f"Log up to record {stretch.game.seq}"
        memory.seq = plan.game.seq if stretches else memory.seq
        files = memory_files(self.root, memory) | extra

        def second_parent(proposal: Proposal) -> str | None:
            return parents.get(memory.pull_of(proposal))

        subject = "Seal moves for the beacon" if extra.get(SEALED) else "Keep the referee's place"
        try:
            if stretches:
                stretches[-1].extra |= files
                store.commit(stretches, second_parent)
            else:
                store.commit_files(files, subject, plan.agenda.time)
        except (Declined, TooLarge):
            if self._sieve.declined(plan.dues):
                raise _Unfinished from None
            raise
        if keeping.stopped is not None:
            self._warn(["rule code was stopped, because the forge would not store what it did"])
        self._lessons, self._marks = writes.Result(), None
        self._openings |= plan.openings
        self.report.pushed = True
        self.report.records += plan.records

    def _seal(self, store: Store, plan: SyncPlan) -> Batch:
        """Pushes what is left of the agenda, with a round that does not exist yet."""
        beacon = self._config.beacon
        number = rounds.round_after(beacon, max(self.now(), plan.agenda.time) + beacon.lead)
        batch = Batch(number, plan.game.seq + 1, plan.agenda)
        self._commit(store, plan, {SEALED: encode(batch)})
        self._sieve.passed(for_good=False)
        return batch

    def _roll(self, store: Store, memory: Memory, batch: Batch) -> SyncPlan:
        signature = fetch(self._config.beacon, batch.round, self.now(), self.sleep)
        whole, part = batch.agenda, self._sieve.cut(batch.agenda.events)
        plan = self._plan(
            store,
            memory,
            whole.part(part),
            lambda seq: rounds.seed(batch.round, signature, seq - batch.first),
        )
        signed = archive.Signed(batch.first, batch.round, signature)
        kept = {} if batch.done else archive.stored(self.root, signed)
        # With the first commit, so that every commit on main verifies.
        for stretch in plan.stretches[:1]:
            stretch.extra |= kept
        events = [*plan.agenda.events, *part.later]
        rest = replace(plan.agenda, events=events, time=whole.time, partial=whole.partial)
        left = replace(batch, agenda=rest, done=plan.game.seq + 1 - batch.first)
        is_left = part.is_partial or plan.paused
        self._commit(store, plan, kept | {SEALED: encode(left) if is_left else None})
        self._sieve.passed(for_good=not plan.paused)
        if is_left:
            raise _Paused if plan.paused else _Unfinished
        return plan

    def _perform(self, store: Store, memory: Memory, seen: Observation) -> bool:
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
        self._warn(
            announce.announce(
                self.forge, self._clone, chats, self._config, store.game, memory, now, republish
            )
        )
        self._marks = None if memory.marks == kept else memory.marks
        if result.denied and self._marks is None:
            hint = "The game is pushed. Let the token write to issues and pull requests."
            raise Unavailable(str(result.denied[0]), hint)
        self._lessons = writes.Result([], result.voices - set(memory.voices), result.abandoned)
        learnt = self._lessons.voices or self._lessons.abandoned or self._marks is not None
        return not (crowded or learnt)
