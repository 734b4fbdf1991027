"""Observe: one snapshot of the forge, and what git says of the heads that have moved."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace

from gitnomic.forges.interface import Forge
from gitnomic.forges.snapshot import PullRequest, Snapshot, Watch
from gitnomic.formats.commands import comment_lines, verb_of
from gitnomic.model.game import Game
from gitnomic.model.proposal import Proposal
from gitnomic.referee.clone import Clone
from gitnomic.referee.events import Agenda, Content, Spell, Trail
from gitnomic.referee.memory import Memory, Tracked, decided_pulls
from gitnomic.referee.observe import mirrors
from gitnomic.referee.observe.heads import own_commits, read_head
from gitnomic.referee.observe.reading import Reader
from gitnomic.referee.wording.kept import Preview
from gitnomic.store.files import read_config
from gitnomic.store.repo import MAIN

# Past this many, the heads that a pull request went through are taken to hold other changes.
_MOST_HEADS = 30
_REF_LAGS = (1, 2, 4)


@dataclass
class Observation:
    snapshot: Snapshot
    # The proposal that each decided pull request was.
    decided: dict[int, int]
    contents: dict[int, Content] = field(default_factory=dict)
    trails: dict[int, Trail] = field(default_factory=dict)
    branch: str = MAIN
    # Set if there was no time to read every head that has moved.
    is_partial: bool = False
    # Added after the push: those that the comments lack.
    previews: dict[int, Preview] = field(default_factory=dict)
    # Unset in format 1, where the game's own engine would take a mirror for a new proposal.
    has_mirrors: bool = False
    # The pull requests from the referee's branches, each with the number in its branch's name.
    mirrors: dict[int, int] = field(default_factory=dict)
    # Of those that the memory does not know, the proposal that each could be the mirror of.
    candidates: dict[int, Proposal] = field(default_factory=dict)

    def after(self, played: Agenda) -> "Observation":
        """The same, knowing also of the pull requests that an agenda has decided."""
        return replace(self, decided=played.decided)


def watch(memory: Memory) -> Watch:
    numbered = {number: t for number, t in memory.pulls.items() if t.number is not None}
    closed = frozenset(number for number, t in numbered.items() if t.closed or t.outcome)
    return Watch(memory.cursor, frozenset(numbered), closed)


def observe(
    forge: Forge,
    clone: Clone,
    memory: Memory,
    sleep: Callable[[float], None],
    reader: Reader | None = None,
    game: Game | None = None,
) -> Observation:
    """Without the `game`, as release 0.1.0 called it, there are no mirrors."""
    reader = reader or Reader()
    snapshot = forge.observe(watch(memory))
    known = decided_pulls(clone.root, {*snapshot.pulls, *(c.issue for c in snapshot.comments)})
    undecided = [pull for pull in snapshot.pulls.values() if pull.number not in known]
    has_mirrors = game is not None and read_config(clone.root).format >= 2
    own = mirrors.reserved(undecided, memory) if has_mirrors else {}
    stale = [p for p in undecided if p.number not in own and _must_read(p, memory, clone.branch)]
    wanted = stale + [p for p in undecided if p.number in own and mirrors.has_moved(p, memory)]
    heads = {pull.number: pull.head for pull in wanted}
    found = clone.fetch_heads(heads)
    # A forge moves an open pull request's ref a moment after its branch. If the head is still
    # missing it has been force-pushed away, and that push wakes another run.
    for lag in _REF_LAGS:
        if found.issuperset(pull.head for pull in wanted if pull.state == "open"):
            break
        sleep(lag)
        found = clone.fetch_heads(heads)
    seen = Observation(snapshot, known, branch=clone.branch, has_mirrors=has_mirrors, mirrors=own)
    numbered = watch(memory).pulls
    new = {pull: number for pull, number in own.items() if pull not in numbered}
    seen.candidates = mirrors.made_elsewhere(clone.root, game, new) if game else {}
    # One that is built on another is read by every run, and so must keep no other waiting.
    again = {pull.number for pull in stale if _is_still_stacked(pull, memory)}
    # A vote on a proposal needs its head read, so those go first.
    for pull in sorted(
        stale, key=lambda p: (p.number in again, p.number not in numbered, p.number)
    ):
        seen.is_partial |= reader.is_spent and pull.number not in again
        if pull.head in found and not reader.is_spent:
            is_heard = pull.number in numbered or (pull.author and reader.is_player(pull.author))
            content = read_head(
                clone.repo, pull.head, pull.title, reader, is_strangers=not is_heard
            )
            seen.contents[pull.number] = content
    for number, pull in snapshot.pulls.items():
        if number in own:
            seen.trails[number] = mirrors.trail(clone, pull, own[number], memory, found)
        elif number not in known:
            tracked = memory.pulls.get(number, Tracked())
            walk = _Walk(clone, pull, reader)
            seen.trails[number] = _trail(walk, tracked, seen.contents.get(number), snapshot)
    return seen


def _moved(pull: PullRequest, tracked: Tracked) -> bool:
    return pull.head != tracked.head or len(pull.force_pushes) > tracked.force_pushes


def _is_still_stacked(pull: PullRequest, memory: Memory) -> bool:
    tracked = memory.pulls.get(pull.number)
    return tracked is not None and tracked.hindrance == "stacked" and not _moved(pull, tracked)


def _must_read(pull: PullRequest, memory: Memory, branch: str) -> bool:
    tracked = memory.pulls.get(pull.number)
    if tracked is None or _moved(pull, tracked):
        return True
    if tracked.hindrance == "maintenance":
        return False
    submitted = pull.number in memory.submitted or any(
        comment.author == pull.author
        and comment.time >= memory.cursor
        and comment.id not in memory.seen
        and any(verb_of(line.text) == "submit" for line in comment_lines(comment.body))
        for comment in pull.comments
    )
    if submitted or tracked.hindrance == "refused":
        return submitted
    if pull.draft and tracked.hindrance == "draft":
        return False
    if tracked.hindrance == "stacked" or pull.base != branch:
        return True
    return pull.draft != (tracked.hindrance == "draft")


def _trail(walk: "_Walk", tracked: Tracked, content: Content | None, snapshot: Snapshot) -> Trail:
    pull = walk.pull
    if not _moved(pull, tracked):
        return Trail(pull.head, tracked.digest, tracked.commits, tracked.merges, pull.last_forced)
    content = content or Content(merges=True)
    head = (pull.head, content.digest, len(content.commits), content.merges, pull.last_forced)
    if tracked.number is None:
        return Trail(*head)
    pushes = pull.force_pushes[tracked.force_pushes :]
    starts = [(0, tracked.head), *((push.time, push.after) for push in pushes)]
    ends = [*((push.time, push.before) for push in pushes), (0, pull.head)]
    walk.digests = {tracked.head: tracked.digest, pull.head: content.digest}
    if not content.commits:
        walk.missing.add(pull.head)
    spells = tuple(
        Spell(start, end, walk.between(first, last))
        for (start, first), (end, last) in zip(starts, ends, strict=True)
    )
    rewritten = snapshot.time if walk.undated else max((push.time for push in pushes), default=0)
    return Trail(*head, rewritten, spells, walk.digests)


@dataclass
class _Walk:
    """Follows a branch through its pushes, reading the changes at each commit on the way."""

    clone: Clone
    pull: PullRequest
    reader: Reader
    digests: dict[str, str] = field(default_factory=dict)
    missing: set[str] = field(default_factory=lambda: {""})
    # Set by a merge, or by a rewrite that the forge did not report.
    undated: bool = False

    def between(self, first: str, last: str) -> tuple[str, ...]:
        """Every commit that ordinary pushes from `first` to `last` may have shown."""
        if first == last:
            self._read([first])
            return (first,)
        if not self._have(last):
            return (first, last)
        parents = own_commits(self.clone.repo, last)
        pushed: list[str] = []
        waiting = [last]
        while waiting:
            if (commit := waiting.pop()) in parents and commit not in (first, *pushed):
                pushed.append(commit)
                waiting += parents[commit]
            if len(pushed) > _MOST_HEADS:
                self.undated = True
                return (first, "", last)
        self.undated |= first not in parents or any(len(parents[c]) > 1 for c in pushed)
        self._read([first, *pushed])
        return (first, *reversed(pushed))

    def _have(self, commit: str) -> bool:
        if commit == self.pull.head or commit in self.missing:
            return commit not in self.missing
        if len(self.digests) > _MOST_HEADS or not self.clone.fetch_commit(commit):
            self.missing.add(commit)
        return commit not in self.missing

    def _read(self, commits: Collection[str]) -> None:
        for commit in commits:
            if commit in self.digests or self.reader.is_spent:
                continue
            if self.clone.present([commit]) or self._have(commit):
                self.digests[commit] = read_head(
                    self.clone.repo, commit, self.pull.title, self.reader
                ).digest
