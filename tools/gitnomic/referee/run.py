"""One run of the referee: observe, plan, push, and only then perform."""

import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from gitnomic.beacon import archive, rounds
from gitnomic.beacon.client import fetch
from gitnomic.chat.connect import channels
from gitnomic.forges.interface import PAGE, Forge
from gitnomic.model.problem import Invalid, Problem, Unavailable
from gitnomic.model.proposal import Proposal
from gitnomic.model.record import Record
from gitnomic.play.moves import move_of
from gitnomic.play.reading import proposal_numbered
from gitnomic.play.runner import Runner
from gitnomic.play.sitting import Seeds, Sitting, seeds_for
from gitnomic.referee import (
    agenda,
    announce,
    ledger,
    marks,
    markup,
    merging,
    perform,
    plan,
    tampering,
    writeback,
)
from gitnomic.referee.clone import Clone, Declined, Outrun
from gitnomic.referee.desk import Desk
from gitnomic.referee.events import Agenda
from gitnomic.referee.observe import Observation, observe
from gitnomic.referee.sifting import Sieve, Stopping
from gitnomic.store import landing
from gitnomic.store.files import read_config
from gitnomic.store.store import Store

SEALED = "state/beacon/sealed.json"
_STARTS = 8


class Batch(Struct, frozen=True, omit_defaults=True):
    """Inputs that wait for a round of the beacon. Their first record has the number `first`.

    If it had to be pushed in parts, `done` records are in the log, and `agenda` is what is left.
    """

    round: int
    first: int
    agenda: Agenda
    done: int = 0


class _Unfinished(Exception):
    """Only a part of what is due has been pushed, or none, and there is a next part to try."""


@dataclass
class Report:
    """What a run did; in a dry run, what it would do."""

    records: list[Record] = field(default_factory=list)
    deeds: list[perform.Deed] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    pushed: bool = False
    # In a dry run, how many events would have to wait for the beacon; None if none would.
    waiting: int | None = None


@dataclass
class Run:
    root: Path
    forge: Forge
    token: str
    environ: Mapping[str, str]
    dry: bool = False
    now: Callable[[], float] = time.time
    sleep: Callable[[float], None] = time.sleep
    report: Report = field(default_factory=Report)
    # What performing has taught this run, for its next start to commit.
    _lessons: perform.Result = field(default_factory=perform.Result)
    # The marks for the ledger to keep, likewise, if they have changed.
    _marks: dict[str, int] | None = None

    def sync(self) -> Report:
        self._clone = Clone(self.root, self.forge.web_url, self.token)
        self._sieve, starts = Sieve(), 0
        with Runner() as self._runner, landing.locked(self.root):
            while starts < _STARTS:
                try:
                    if self._start():
                        return self.report
                except Outrun:
                    pass
                except _Unfinished:
                    continue
                starts += 1
        hint = "Nothing is lost: the next run carries on from here."
        raise Unavailable("the main branch kept moving while the referee worked", hint)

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
        book = ledger.read_ledger(self.root, store.game)
        batch = ledger.read(self.root, SEALED, Batch)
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
                self._roll(store, book, batch)
            return self.dry
        seen = observe(self.forge, self._clone, book, self.sleep)
        self._warn(seen.snapshot.warnings)
        desk = self._prepare(store, book, seen)
        finished = plan.work_off(desk)
        if self.dry:
            self.report.records = [r for stretch in desk.sitting.take() for r in stretch.records]
            self.report.waiting = None if finished else len(desk.agenda.events)
            self.report.deeds = list(perform.deeds(desk.game, book, seen))
            return True
        if finished:
            self._commit(store, desk, {})
            self._sieve.passed()
        else:
            self._roll(store, book, self._seal(store, desk))
        if desk.agenda.partial:
            raise _Unfinished
        return self._perform(store, book, seen)

    def _warn(self, warnings: Iterable[str]) -> None:
        self.report.warnings = list(dict.fromkeys([*self.report.warnings, *warnings]))

    def _desk(self, store: Store, book: ledger.Ledger, todo: Agenda, seeds: Seeds) -> Desk:
        owner = self.forge.repo.partition("/")[0]
        referee = self._config.referee or store.game.referee or owner
        sitting = Sitting(store.game, self._runner, seeds, referee)
        keeping = self._sieve.keeping
        sitting = sitting if keeping.stopped is None else Stopping(sitting, self._sieve)
        desk = Desk(sitting, book, todo, self._config, partial(move_of, self.root))
        desk.trials, desk.most_dues = keeping.trimmings, self._sieve.dues
        return desk

    def _prepare(self, store: Store, book: ledger.Ledger, seen: Observation) -> Desk:
        snapshot, game, lessons = seen.snapshot, store.game, self._lessons
        book.voices = sorted({*book.voices, snapshot.me.id, *lessons.voices})
        for key in lessons.abandoned:
            book.outbox.pop(key, None)
        book.hall = self._config.forge.issue or book.hall
        book.marks = book.marks if self._marks is None else self._marks
        chats = channels(self._config.chat, self.environ)
        plan.tidy(book, game, snapshot, announce.heard(marks.known(self._clone, book), chats, book))
        plan.note_names(book, game, snapshot)
        todo = agenda.draw_up(seen, book, game, self._sieve.cut)
        desk = self._desk(store, book, todo, seeds_for(self._config.dice))
        desk.must_commit = self._marks is not None
        for tracked in book.pulls.values():
            # The host may have decided a proposal from a clone, with `gitnomic do`.
            if tracked.number and not tracked.outcome and tracked.number not in game.proposals:
                desk.conclude(proposal_numbered(self.root, game, tracked.number))
                desk.adopted.clear()
                desk.must_commit = True
        passed = [comment for comment in snapshot.comments if comment.updated < book.cursor]
        talk = [comment for comment in passed if not markup.own_key(comment, book.voices)]
        # The engine's own comments alone are no reason for an idle run to commit.
        backlog = len(passed if self.report.pushed else talk) > PAGE
        backlog |= sum(issue.time < book.cursor for issue in snapshot.openings) > PAGE
        desk.must_commit |= backlog or bool(lessons.voices or lessons.abandoned)
        return desk

    def _commit(self, store: Store, desk: Desk, extra: dict[str, bytes | None]) -> None:
        stretches, book = desk.sitting.take(), desk.ledger
        # A part is cleared only if the forge has seen all that it adds, even a mere reply.
        if not (stretches or extra or desk.must_commit or (desk.agenda.partial and book.outbox)):
            return
        keeping = self._sieve.keeping
        parents = merging.second_parents(self._clone, desk) if keeping.merges else {}
        for stretch in () if keeping.trimmings else stretches:
            stretch.message = f"Log up to record {stretch.game.seq}"
        book.seq = desk.game.seq if stretches else book.seq
        files = ledger.files(self.root, book) | extra

        def second_parent(proposal: Proposal) -> str | None:
            return parents.get(proposal.pull.number) if proposal.pull else None

        subject = "Seal moves for the beacon" if extra.get(SEALED) else "Keep the referee's place"
        try:
            if stretches:
                stretches[-1].extra |= files
                store.commit(stretches, second_parent)
            else:
                store.commit_files(files, subject, desk.agenda.time)
        except Declined:
            if self._sieve.declined(desk.dues):
                raise _Unfinished from None
            raise
        if keeping.stopped is not None:
            self._warn(["rule code was stopped, because the forge would not store what it did"])
        self._lessons, self._marks = perform.Result(), None
        self.report.pushed = True
        self.report.records += [record for stretch in stretches for record in stretch.records]

    def _seal(self, store: Store, desk: Desk) -> Batch:
        """Pushes what is left of the agenda, with a round that does not exist yet."""
        beacon = self._config.beacon
        desk.agenda.events = plan.without_strangers(desk)
        number = rounds.round_after(beacon, max(self.now(), desk.agenda.time) + beacon.lead)
        batch = Batch(number, desk.game.seq + 1, desk.agenda)
        self._commit(store, desk, {SEALED: ledger.encode(batch)})
        self._sieve.passed(for_good=False)
        return batch

    def _roll(self, store: Store, book: ledger.Ledger, batch: Batch) -> None:
        signature = fetch(self._config.beacon, batch.round, self.now(), self.sleep)
        whole, part = batch.agenda, self._sieve.cut(batch.agenda.events)
        desk = self._desk(
            store,
            book,
            whole.part(part),
            lambda seq: rounds.seed(batch.round, signature, seq - batch.first),
        )
        plan.work_off(desk)
        signed = archive.Signed(batch.first, batch.round, signature)
        kept = {} if batch.done else archive.stored(self.root, signed)
        # With the first commit, so that every commit on main verifies.
        for stretch in desk.sitting.stretches[:1]:
            stretch.extra |= kept
        rest = replace(desk.agenda, events=part.later, time=whole.time, partial=whole.partial)
        left = replace(batch, agenda=rest, done=desk.game.seq + 1 - batch.first)
        self._commit(store, desk, kept | {SEALED: ledger.encode(left) if part.is_partial else None})
        self._sieve.passed()
        if part.is_partial:
            raise _Unfinished

    def _perform(self, store: Store, book: ledger.Ledger, seen: Observation) -> bool:
        result, hall, kept = perform.Result(), book.hall, book.marks
        try:
            crowded = writeback.write_back(self.forge, self._clone, store, book, seen, result)
        finally:
            self.report.deeds += result.done
            self._warn(result.warnings)
        chats = channels(self._config.chat, self.environ, self.forge.web_url)
        # The site links to the issue for commands.
        now, republish = seen.snapshot.time, book.hall != hall
        self._warn(
            announce.announce(
                self.forge, self._clone, chats, self._config, store.game, book, now, republish
            )
        )
        self._marks = None if book.marks == kept else book.marks
        if result.denied and self._marks is None:
            hint = "The game is pushed. Let the token write to issues and pull requests."
            raise Unavailable(str(result.denied[0]), hint)
        self._lessons = perform.Result([], result.voices - set(book.voices), result.abandoned)
        learnt = self._lessons.voices or self._lessons.abandoned or self._marks is not None
        return not (crowded or learnt)
