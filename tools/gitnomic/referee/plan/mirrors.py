"""Mirrors: taking one on, noting what it shows, and whether a vote is on the revision in play."""

from gitnomic.forges.snapshot import Snapshot
from gitnomic.model.proposal import Proposal
from gitnomic.referee.events import Ballot, CommandSeen, PullSeen, Trail
from gitnomic.referee.memory import Memory, Passage, Tracked
from gitnomic.referee.plan.planner import Planner
from gitnomic.referee.wording.mirrors import is_shown_by

_REVISED = "Proposal {number} has been revised. Only votes against it stand, so please vote again."


def enrol(memory: Memory, snapshot: Snapshot, candidates: dict[int, Proposal]) -> None:
    """A mirror is known by its branch and its author, so a crash after opening it loses nothing.

    Anyone may open a pull request from the referee's branch, but not in the referee's name.
    """
    for number, proposal in sorted(candidates.items()):
        author = snapshot.pulls[number].author
        if author and author.id in memory.voices and not memory.pull_of(proposal):
            memory.pulls[number] = Tracked(number=proposal.number, mirror=True)


def look_at(planner: Planner, seen: PullSeen, tracked: Tracked) -> None:
    proposal = planner.game.proposals.get(tracked.number or 0)
    trail = planner.agenda.trails.get(seen.pull)
    if proposal and tracked.revision != proposal.revision:
        _call_again(planner, seen.pull, proposal, tracked)
        tracked.revision, tracked.shown = proposal.revision, seen.time
        tracked.heads, tracked.news = [], []
    if trail:
        tracked.head, tracked.digest = trail.head, trail.digest
        if proposal and is_shown_by(proposal, trail.digest):
            tracked.note_head(trail.head)
    tracked.closed = seen.state != "open"


def _call_again(planner: Planner, pull: int, proposal: Proposal, tracked: Tracked) -> None:
    """A new comment notifies them by itself, and so does the answer to a `/propose`."""
    is_told = planner.memory.explained.get(proposal.number) == proposal.revision
    if tracked.head and proposal.yet_to_vote and not is_told:
        text = _REVISED.format(number=proposal.number)
        planner.call(pull, [Passage(text, tuple(proposal.yet_to_vote))])


def shows(commit: str, proposal: Proposal, tracked: Tracked, trail: Trail) -> bool:
    """Whether that commit of a mirror is known to hold the revision in play."""
    if commit == trail.head and is_shown_by(proposal, trail.digest):
        return True
    return tracked.revision == proposal.revision and commit in tracked.heads


def is_on_revision(review: Ballot, proposal: Proposal, tracked: Tracked, trail: Trail) -> bool:
    # After a force-push GitHub may name a later commit than the reviewer saw.
    return trail.forced < review.time and shows(review.commit, proposal, tracked, trail)


def may_be_stale(planner: Planner, command: CommandSeen, proposal: Proposal) -> bool:
    """Whether a `/vote` stands on a mirror that may then have shown other changes.

    A mirror lags behind a revision until a run sees that, and anyone with access can push to it.
    """
    if proposal.pull or command.issue != planner.memory.pull_of(proposal):
        return False
    tracked, trail = planner.memory.pulls[command.issue], planner.agenda.trails.get(command.issue)
    if trail and trail.head != tracked.head and not shows(trail.head, proposal, tracked, trail):
        return True
    return tracked.revision != proposal.revision or command.time < tracked.shown
