"""Opening each mirror, keeping its branch at the revision in play, and deleting that afterwards.

What is done here is not noted in the memory. The run goes round again, and finds it on the forge
as it would after a crash.
"""

import re
from collections.abc import Iterable

from gitnomic.forges.interface import Forge, Mirroring
from gitnomic.forges.transport import Denied
from gitnomic.model.problem import Unavailable
from gitnomic.model.proposal import Proposal
from gitnomic.referee.clone import Clone
from gitnomic.referee.memory import Memory, Notice, memory_files, read_memory
from gitnomic.referee.observe.mirrors import blob_shown
from gitnomic.referee.observe.observation import Observation
from gitnomic.referee.perform.writes import Deed, Result
from gitnomic.referee.wording import mirrors as wording
from gitnomic.store.committer import Committer
from gitnomic.store.repo import GitFailed
from gitnomic.store.store import Store

# Git has no codes for these. The first is another run's push, and the second the forge's no.
_OVERTAKEN = re.compile("stale info|cannot lock ref|failed to update ref|incorrect old value")
_REFUSED = re.compile(r"\[remote rejected\]|error: 403|HTTP 4(?:03|13)")


class Mirrors:
    """No failure here fails a run, since `/vote N` works without a pull request."""

    def __init__(
        self, forge: Forge, clone: Clone, store: Store, seen: Observation, result: Result
    ) -> None:
        self._forge, self._clone, self._store = forge, clone, store
        self._seen, self._result = seen, result
        self._branches = dict(clone.branches)

    def keep_up(self, memory: Memory, todo: Iterable[Deed]) -> bool:
        """True if there is now something for another look at the forge to find."""
        done, refused = len(self._result.done), []
        for deed in todo:
            proposal = self._store.game.proposals[deed.subject]
            try:
                (self._open if deed.kind == "open" else self._follow)(deed, proposal)
            except Denied as denied:
                self._warn(f"could not {deed}, so its voters must use /vote: {denied}")
                refused.append(deed)
            except Unavailable as failure:
                self._warn(f"could not {deed}, and the next run tries again: {failure}")
        has_given_up = bool(refused) and self._give_up(refused, memory.hall)
        return has_given_up or len(self._result.done) > done

    def _warn(self, warning: str) -> None:
        self._result.warnings.append(warning)

    def _mirroring(self) -> Mirroring:
        if not isinstance(self._forge, Mirroring):
            raise Denied(404, "this kind of forge cannot open pull requests")
        return self._forge

    def _open(self, deed: Deed, proposal: Proposal) -> None:
        forge, clone, branch = self._mirroring(), self._clone, wording.branch_of(proposal.number)
        tip = self._branches.get(branch, "")
        # A run that was cut short may have left it ready.
        is_ready = (
            tip
            and clone.fetch_commit(tip)
            and wording.is_shown_by(proposal, blob_shown(clone.repo, tip, proposal.number))
        )
        if not (is_ready or self._push(branch, self._commit(proposal, self._store.head))):
            return
        # A branch can have only one pull request, so someone else's would keep the mirror out.
        for pull in self._seen.snapshot.pulls.values():
            if pull.branch == branch and pull.state == "open" and pull.number in self._seen.mirrors:
                forge.close(pull.number)
        title, text = wording.title(proposal), wording.description(proposal)
        if opened := forge.open_pull(branch, clone.branch, title, text):
            self._result.voices.update([opened.author.id] if opened.author else [])
            self._result.done.append(deed)

    def _follow(self, deed: Deed, proposal: Proposal) -> None:
        """A revision is a commit on top, which keeps the commits that reviews name."""
        pull, branch = self._seen.snapshot.pulls[deed.issue], wording.branch_of(proposal.number)
        if self._branches.get(branch) != pull.head:
            # The forge has yet to notice a push, or another run has just made one.
            return
        is_clean = self._seen.trails[pull.number].digest and self._clone.fetch_commit(pull.head)
        # The title goes first, since after the push nothing would show that it is owed.
        if pull.title != (title := wording.title(proposal)):
            self._mirroring().retitle(pull.number, title)
        if self._push(branch, self._commit(proposal, pull.head if is_clean else self._store.head)):
            self._result.done.append(deed)

    def _commit(self, proposal: Proposal, parent: str | None) -> str:
        """Two runs make the same commit."""
        committer = Committer(self._clone.repo, parent)
        committer.begin(wording.commit_message(proposal), proposal.revised)
        committer.write({wording.path_of(proposal.number): wording.file_of(proposal)})
        return committer.finish()

    def _push(self, branch: str, commit: str) -> bool:
        """False if someone else has moved the branch. No commit means to delete it."""
        try:
            self._clone.push_aside(branch, commit)
        except GitFailed as failed:
            if _OVERTAKEN.search(failed.said):
                return False
            if _REFUSED.search(failed.said):
                raise Denied(403, f"the forge refused a push to {branch}") from None
            raise
        return True

    def _give_up(self, refused: list[Deed], hall: int) -> bool:
        """Commits the refusals with the notices that they call for, so that each is given once."""
        store = self._store
        memory = read_memory(store.root, store.game)
        for deed in refused:
            memory.refused[deed.subject] = deed.text
            if deed.kind == "open" and hall and deed.subject not in memory.explained:
                told = wording.without(store.game.proposals[deed.subject])
                memory.outbox[f"unmirrored-{deed.subject}"] = Notice(hall, told)
        files, time = memory_files(store.root, memory), self._seen.snapshot.time
        try:
            store.commit_files(files, "Keep the referee's place", time)
        except Unavailable as failure:
            self._warn(f"that could not be noted, so the next run asks again: {failure}")
            return False
        return True

    def tidy(self, memory: Memory) -> None:
        """Deletes each branch whose proposal is decided, or is to have no mirror."""
        game = self._store.game
        for branch in self._branches:
            number = wording.number_in(branch)
            proposal = game.proposals.get(number)
            is_wanted = proposal and (memory.pull_of(proposal) or number not in memory.refused)
            if is_wanted or not 0 < number <= game.last_number:
                continue
            try:
                if not self._is_in_use(branch, memory) and self._push(branch, ""):
                    self._result.done.append(Deed("tidy", 0, subject=number))
            except Unavailable as failure:
                # A host who forbids it hears of it with each move, and not from idle runs.
                if self._clone.has_pushed:
                    self._warn(f"the branch {branch} could not be deleted: {failure}")

    def _is_in_use(self, branch: str, memory: Memory) -> bool:
        """Deleting it would close its pull request, which may be about to show as merged."""
        return any(
            self._mirroring().is_open(number)
            for number, pull in self._seen.snapshot.pulls.items()
            if (pull.branch, pull.state) == (branch, "open")
            if number in memory.pulls and memory.pulls[number].number
        )
