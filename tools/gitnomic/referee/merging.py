"""Which adopted pull requests get their commits into the game's history, and so show as merged."""

from gitnomic.formats import credentials
from gitnomic.model import limits
from gitnomic.referee.clone import Clone
from gitnomic.referee.desk import Desk
from gitnomic.store.repo import Repo

# Enough for several versions of the largest proposal.
_MOST_BYTES = 8 * limits.PROPOSAL_BYTES


def second_parents(clone: Clone, desk: Desk) -> dict[int, str]:
    """The head of each adopted pull request that still holds exactly what was adopted."""
    wanted = {}
    for pull in desk.adopted:
        outcome, trail = desk.ledger.pulls[pull].outcome, desk.agenda.trails.get(pull)
        intact = outcome and trail and trail.digest == outcome.draft.digest
        if trail and intact and pull in desk.agenda.mergeable:
            wanted[pull] = trail.head
    found, parents = clone.fetch_heads(wanted), {}
    for pull, head in wanted.items():
        if head in found and _is_fit(clone.repo, head):
            parents[pull] = desk.ledger.pulls[pull].merged = head
            desk.ledger.pulls[pull].merged_at = desk.agenda.time
    return parents


def _is_fit(repo: Repo, head: str) -> bool:
    """Its commits would bring in even what a later one took out again."""
    names = repo.run("rev-list", "--objects", "--no-object-names", head, "^HEAD")
    sizes = repo.run("cat-file", "--batch-check=%(objectsize)", feed=names)
    if sum(map(int, sizes.split())) > _MOST_BYTES:
        return False
    everything = repo.run("cat-file", "--batch", feed=names)
    return not credentials.line_of_secret(everything.decode(errors="replace"))
