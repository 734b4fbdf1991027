"""Finding the pull requests on the referee's own branches, and what their heads show."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path

from gitnomic.forges.snapshot import PullRequest
from gitnomic.model.game import Game
from gitnomic.model.problem import Invalid
from gitnomic.model.proposal import Proposal
from gitnomic.play.reading import proposal_numbered
from gitnomic.referee.clone import Clone
from gitnomic.referee.events import Trail
from gitnomic.referee.memory import Memory, Tracked
from gitnomic.referee.observe.heads import MOST_COMMITS, differences, entries_of, own_commits
from gitnomic.referee.wording.mirrors import number_in, path_of
from gitnomic.store.repo import Repo


def reserved(pulls: Iterable[PullRequest], memory: Memory) -> dict[int, int]:
    """The proposal that each pull request's branch is kept for. None of these is ever a proposal.

    Whoever opened it, the referee pushes to that branch, and would be revising it in their name.
    """
    found = {}
    for pull in pulls:
        tracked = memory.pulls.get(pull.number, Tracked())
        if tracked.number is None:
            found[pull.number] = number_in(pull.branch)
        elif tracked.mirror:
            found[pull.number] = tracked.number
    return {pull: number for pull, number in found.items() if number}


def made_elsewhere(root: Path, game: Game, numbers: dict[int, int]) -> dict[int, Proposal]:
    """Those of the proposals that exist and came from no pull request, under the same keys."""
    found = {}
    for pull, number in numbers.items():
        with suppress(Invalid):
            found[pull] = proposal_numbered(root, game, number)
    return {pull: proposal for pull, proposal in found.items() if not proposal.pull}


def has_moved(pull: PullRequest, memory: Memory) -> bool:
    return pull.head != memory.pulls.get(pull.number, Tracked()).head


def trail(
    clone: Clone, pull: PullRequest, number: int, memory: Memory, fetched: Collection[str]
) -> Trail:
    """If the head could not be fetched, this is the last one that was."""
    tracked = memory.pulls.get(pull.number, Tracked())
    if has_moved(pull, memory) and pull.head in fetched:
        return Trail(
            pull.head, blob_shown(clone.repo, pull.head, number), 0, False, pull.last_forced
        )
    return Trail(tracked.head, tracked.digest, 0, False, pull.last_forced)


def blob_shown(repo: Repo, head: str, number: int, onto: str = "HEAD") -> str:
    """Git's id for that proposal's file; nothing if any commit of the branch does anything else."""
    own = own_commits(repo, head, onto)
    if not 0 < len(own) <= MOST_COMMITS or any(len(parents) != 1 for parents in own.values()):
        return ""
    feed = "".join(f"{commit}\n" for commit in own).encode()
    changed = list(entries_of(differences(repo, "--stdin", "--no-commit-id", feed=feed) or b""))
    is_clean = {(entry.path, entry.mode) for entry in changed} == {(path_of(number), "100644")}
    return changed[0].new if is_clean else ""
