"""Putting what is new on the forge in the order in which it happened."""

from collections.abc import Callable, Iterable, Iterator

from gitnomic.forges.snapshot import Closing, PullRequest, Snapshot
from gitnomic.model.game import Game
from gitnomic.play.messages import lines_of
from gitnomic.referee.events import (
    Agenda,
    Ballot,
    CommentSeen,
    Event,
    Part,
    PullSeen,
    Withdrawal,
    bulletin_key,
    reply_key,
)
from gitnomic.referee.memory import Memory, Tracked
from gitnomic.referee.observe.observation import Observation
from gitnomic.referee.plan import mirrors
from gitnomic.referee.wording.markup import own_key

# A forge may show a comment a little after the time that it gives it.
_LAG = 10


def draw_up(
    seen: Observation,
    memory: Memory,
    game: Game,
    cut: Callable[[list[Event]], Part] = Part,
    from_chat: Iterable[Event] = (),
) -> Agenda:
    """The agenda, whose comments the memory's cursor passes. `cut` may leave the last for later."""
    snapshot = seen.snapshot
    mirrors.enrol(memory, snapshot, seen.candidates)
    timed = [*_comments(seen, memory), *(((e.time, float("inf")), e) for e in from_chat)]
    # A vote that waited for a pull request which has since been decided still gets its answer.
    orders = (ballot.order for ballot in memory.held if ballot.pull not in seen.trails)
    timed += [((order.time, order.comment), order) for order in orders if order]
    pulls: list[Event] = []
    for number, pull in sorted(snapshot.pulls.items()):
        tracked = memory.pulls.get(number)
        # One opened while the snapshot was being read belongs to the next run.
        if tracked or (number not in seen.decided and pull.created <= snapshot.time):
            timed += _history(pull, tracked or Tracked(), snapshot.time)
            pulls.append(_pull(pull, seen, memory))
    part = cut([event for _, event in sorted(timed, key=lambda pair: pair[0])] + pulls)
    until = snapshot.time if part.until is None else part.until
    unread = {event.id for event in part.later if isinstance(event, CommentSeen)}
    memory.cursor = max(memory.cursor, min(until, snapshot.time - _LAG))
    memory.seen = {
        comment: time
        for comment, time in memory.seen.items()
        if time >= memory.cursor and comment not in unread
    }
    return Agenda(
        time=snapshot.time,
        bulletin=bulletin_key(game.seq, snapshot.time),
        trails=seen.trails,
        decided=seen.decided,
        mergeable=[n for n, pull in sorted(snapshot.pulls.items()) if pull.state != "merged"],
        held=[ballot for ballot in memory.held if ballot.pull in seen.trails],
        submitted=[pull for pull in memory.submitted if pull in seen.trails],
    ).part(part)


def put_back(memory: Memory, left: list[Event], snapshot: Snapshot) -> None:
    """Moves the cursor back, so that the comments among those events are read again."""
    unread = {event.id: event.time for event in left if isinstance(event, CommentSeen)}
    passed, memory.cursor = memory.cursor, min([memory.cursor, *unread.values()])
    for comment in (*snapshot.openings, *snapshot.comments):
        if memory.cursor <= comment.time < passed:
            memory.seen[comment.id] = comment.time
    memory.seen = {comment: time for comment, time in memory.seen.items() if comment not in unread}


# A time and then an id. A closing that has none comes last in its second.
_Timed = tuple[tuple[int, float], Event]


def _comments(seen: Observation, memory: Memory) -> Iterator[_Timed]:
    answered = {own_key(comment, memory.voices) for comment in seen.snapshot.comments}
    for comment in (*seen.snapshot.openings, *seen.snapshot.comments):
        if reply_key(comment.id) in answered and comment.time >= memory.cursor:
            # A command that only reads is answered without a commit.
            memory.seen[comment.id] = comment.time
        new = memory.cursor <= comment.time <= seen.snapshot.time and comment.id not in memory.seen
        author = comment.author
        if new and author and not author.bot and not own_key(comment, memory.voices):
            memory.seen[comment.id] = comment.time
            found = lines_of(comment.body)
            lines = tuple((line.text, line.attachment) for line in found)
            withheld = {place: line.withheld for place, line in enumerate(found) if line.withheld}
            facts = (comment.time, comment.id, comment.issue, author, lines, comment.edited)
            yield (comment.time, comment.id), CommentSeen(*facts, withheld)


def _history(pull: PullRequest, tracked: Tracked, now: int) -> Iterator[_Timed]:
    done = set(tracked.reviews)
    for review in pull.reviews:
        if review.id not in done and review.time <= now:
            facts = (pull.number, review.author, review.choice, review.id, review.commit)
            yield (review.time, review.place or review.id), Ballot(review.time, *facts)
    # Whoever owns the referee's token opened a mirror, and did not make its proposal.
    for count, closing in () if tracked.mirror else withdrawals(pull):
        if closing.actor and count > tracked.closings and closing.time <= now:
            withdrawal = Withdrawal(closing.time, pull.number, closing.actor, count)
            yield (closing.time, closing.place or float("inf")), withdrawal


def withdrawals(pull: PullRequest) -> Iterator[tuple[int, Closing]]:
    """Each time that its author closed it, with its place among all its closings."""
    # Pressing Merge and deleting the fork both close a pull request without withdrawing it.
    meant = pull.closings[:-1] if pull.state == "merged" or pull.orphaned else pull.closings
    for count, closing in enumerate(meant, 1):
        if closing.actor and pull.author and closing.actor.id == pull.author.id:
            yield count, closing


def _pull(pull: PullRequest, seen: Observation, memory: Memory) -> PullSeen:
    now = seen.snapshot.time
    return PullSeen(
        time=now,
        pull=pull.number,
        author=pull.author,
        head=pull.head,
        state=pull.state,
        force_pushes=len(pull.force_pushes),
        closings=sum(closing.time <= now for closing in pull.closings),
        is_draft=pull.draft,
        stacked=_foundation(pull, seen, memory),
        content=seen.contents.get(pull.number),
    )


def _foundation(pull: PullRequest, seen: Observation, memory: Memory) -> str:
    """What the pull request is built on, if not on the main branch alone."""
    if pull.base != seen.branch:
        return f"the branch {pull.base}"
    content = seen.contents.get(pull.number)
    commits = set(content.commits) if content else set()
    in_play = memory.pulls.get(pull.number, Tracked()).number is not None
    for number, other in sorted(seen.snapshot.pulls.items()) if commits else ():
        tracked = memory.pulls.get(number, Tracked())
        # Only one that came first counts, or anyone could block a proposal by copying it.
        numbered = tracked.number is not None
        first = numbered if numbered != in_play else number < pull.number
        theirs = {other.head, tracked.head, *tracked.heads}
        theirs.update(seen.contents[number].commits if number in seen.contents else ())
        alive = other.state == "open" or (numbered and not tracked.outcome)
        if first and alive and not commits.isdisjoint(theirs):
            return f"pull request {number}"
    return ""
