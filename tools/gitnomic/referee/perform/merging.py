"""Which adopted pull requests get their commits into the game's history, and so show as merged."""

from gitnomic.formats import credentials
from gitnomic.model import limits
from gitnomic.referee.clone import Clone
from gitnomic.referee.plan import mirrors
from gitnomic.referee.plan.planning import SyncPlan
from gitnomic.store.repo import Repo

# Enough for several versions of the largest proposal.
_MOST_BYTES = 8 * limits.PROPOSAL_BYTES


def second_parents(clone: Clone, plan: SyncPlan) -> dict[int, str]:
    """The head of each adopted pull request that still holds exactly what was adopted."""
    wanted = {}
    for proposal in (proposal for record in plan.records for proposal in record.closed):
        pull = plan.memory.pull_of(proposal) if proposal.status == "adopted" else 0
        tracked, trail = plan.memory.pulls.get(pull), plan.agenda.trails.get(pull)
        if not (tracked and trail and pull in plan.agenda.mergeable):
            continue
        is_mirrored = tracked.mirror and mirrors.shows(trail.head, proposal, tracked, trail)
        if is_mirrored or trail.digest == proposal.draft.digest:
            wanted[pull] = trail.head
    found = clone.fetch_heads(wanted)
    return {p: head for p, head in wanted.items() if head in found and _is_fit(clone.repo, head)}


def _is_fit(repo: Repo, head: str) -> bool:
    """Its commits would bring in even what a later one took out again."""
    names = repo.run("rev-list", "--objects", "--no-object-names", head, "^HEAD")
    sizes = repo.run("cat-file", "--batch-check=%(objectsize)", feed=names)
    if sum(map(int, sizes.split())) > _MOST_BYTES:
        return False
    everything = repo.run("cat-file", "--batch", feed=names)
    return not credentials.line_of_secret(everything.decode(errors="replace"))
