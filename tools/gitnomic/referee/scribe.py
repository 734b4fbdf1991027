"""Playing an agenda and committing it: at once, or sealed first and then with the beacon's dice."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from gitnomic.beacon import archive, rounds
from gitnomic.beacon.client import fetch
from gitnomic.model.config import BeaconConfig, Config
from gitnomic.model.game import Game
from gitnomic.model.identity import CHATS
from gitnomic.model.problem import Invalid, Problem
from gitnomic.model.proposal import Proposal
from gitnomic.play.reading import proposal_numbered
from gitnomic.play.recorder import Seeds, seeds_for
from gitnomic.play.runner import Engine
from gitnomic.play.table import Table
from gitnomic.referee.clone import Clone, Declined
from gitnomic.referee.events import Agenda, Batch, RequestSent
from gitnomic.referee.latecomers import LateTable
from gitnomic.referee.memory import MEMORY, Memory, encode, memory_files, read_file
from gitnomic.referee.pace import Pace
from gitnomic.referee.perform import merging
from gitnomic.referee.plan.planning import SyncPlan, make_plan
from gitnomic.referee.plan.sifting import Sieve, Stopping
from gitnomic.store.committer import TooLarge
from gitnomic.store.state_files import SEALED
from gitnomic.store.store import Store


class Unfinished(Exception):
    """Only a part of what is due has been committed, or none, and there is a next part to try."""


class Paused(Exception):
    """A long run has committed what it has, and goes on if it has time."""


def sealed_batch(root: Path, game: Game) -> Batch | None:
    batch = read_file(root, SEALED, Batch)
    if batch and game.seq + 1 != batch.first + batch.done:
        message = "the game was played from a clone while these moves waited for their dice"
        hint = "That would change the rolls. Undo those commits with `git revert`."
        raise Invalid(Problem(message, SEALED, 1, hint))
    return batch


def round_for(beacon: BeaconConfig, agenda: Agenda, now: float) -> int:
    """A round that does not exist yet, and leaves time for a push."""
    return rounds.round_after(beacon, max(now, agenda.time) + beacon.lead)


@dataclass
class Scribe:
    """Its caller holds the game's lock. `owner` has the repository, and is empty with no forge."""

    clone: Clone
    engine: Engine
    config: Config
    owner: str
    now: Callable[[], float] = time.time
    sleep: Callable[[float], None] = time.sleep
    sieve: Sieve = field(default_factory=Sieve)
    # With none, a plan is never paused.
    pace: Pace | None = None
    on_commit: Callable[[SyncPlan], None] = lambda plan: None

    def table(
        self, store: Store, memory: Memory, seeds: Seeds | None = None, owner: str | None = None
    ) -> Table:
        is_whole = self.sieve.keeping.stopped is None
        return LateTable(
            store.game,
            self.engine if is_whole else Stopping(self.engine, self.sieve),
            self.config,
            store=store,
            seeds=seeds or seeds_for(self.config.dice),
            owner=self.owner if owner is None else owner,
            pin=memory.pin,
        )

    def plan(
        self, store: Store, memory: Memory, todo: Agenda, seeds: Seeds | None = None
    ) -> SyncPlan:
        # The repository's owner is the referee by default only for the forge and for chat.
        senders = (event.sender for event in todo.events if isinstance(event, RequestSent))
        is_servers = any(sender.provider not in CHATS for sender in senders)
        game, table = store.game, self.table(store, memory, seeds, "" if is_servers else None)
        # A proposal may have been decided by a live server, or with `gitnomic do`.
        elsewhere = [
            proposal_numbered(store.root, game, tracked.number)
            for tracked in memory.pulls.values()
            if tracked.number and not tracked.outcome and tracked.number not in game.proposals
        ]
        is_enough = self.pace.stint(table) if self.pace else bool
        return make_plan(table, memory, todo, elsewhere, self.sieve.dues, is_enough)

    def commit(
        self, store: Store, plan: SyncPlan, extra: dict[str, bytes | None], anyway: bool = False
    ) -> None:
        stretches, memory, keeping = plan.stretches, plan.memory, self.sieve.keeping
        # A part is cleared only if the forge has seen all that it adds, even a mere reply.
        is_on_trial = plan.agenda.partial and memory.outbox
        if not (stretches or extra or anyway or plan.has_learnt or is_on_trial):
            return
        parents = merging.second_parents(self.clone, plan) if keeping.merges else {}
        for pull, head in parents.items():
            memory.pulls[pull].merged, memory.pulls[pull].merged_at = head, plan.agenda.time
        for stretch in () if keeping.trimmings else stretches:
            stretch.message = f"Log up to record {stretch.game.seq}"
        memory.seq = plan.game.seq if stretches else memory.seq
        has_memory = self.owner or (store.root / MEMORY).exists()
        files = (memory_files(store.root, memory) if has_memory else {}) | extra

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
            if self.sieve.declined(plan.dues):
                raise Unfinished from None
            raise
        self.on_commit(plan)

    def seal(self, store: Store, plan: SyncPlan) -> Batch:
        """Commits what is left of the agenda. It must be on `origin` before it is rolled."""
        number = round_for(self.config.beacon, plan.agenda, self.now())
        batch = Batch(number, plan.game.seq + 1, plan.agenda)
        self.commit(store, plan, {SEALED: encode(batch)})
        self.sieve.passed(for_good=False)
        return batch

    def roll(self, store: Store, memory: Memory, batch: Batch) -> SyncPlan:
        signature = fetch(self.config.beacon, batch.round, self.now(), self.sleep)
        whole, part = batch.agenda, self.sieve.cut(batch.agenda.events, are_sealed=True)
        plan = self.plan(
            store,
            memory,
            whole.part(part),
            lambda seq: rounds.seed(batch.round, signature, seq - batch.first),
        )
        signed = archive.Signed(batch.first, batch.round, signature)
        kept = {} if batch.done else archive.stored(store.root, signed)
        # With the first commit, so that every commit on main verifies.
        for stretch in plan.stretches[:1]:
            stretch.extra |= kept
        events = [*plan.agenda.events, *part.later]
        rest = replace(plan.agenda, events=events, time=whole.time, partial=whole.partial)
        left = replace(batch, agenda=rest, done=plan.game.seq + 1 - batch.first)
        is_left = part.is_partial or plan.paused
        self.commit(store, plan, kept | {SEALED: encode(left) if is_left else None})
        self.sieve.passed(for_good=not plan.paused)
        if is_left:
            raise Paused if plan.paused else Unfinished
        return plan
