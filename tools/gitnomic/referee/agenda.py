"""Putting what is new on the forge in the order in which it happened."""

from collections.abc import Callable, Iterator

from gitnomic.forges.snapshot import PullRequest
from gitnomic.formats.commands import comment_lines
from gitnomic.model.game import Game
from gitnomic.referee.events import (
    Agenda,
    Ballot,
    Event,
    Part,
    Remark,
    Sight,
    Withdrawal,
    reply_key,
)
from gitnomic.referee.ledger import Ledger, Tracked
from gitnomic.referee.markup import own_key
from gitnomic.referee.observe import Observation
from gitnomic.referee.withholding import without_secrets

# A forge may show a comment a little after the time that it gives it.
_LAG = 10


def draw_up(
    seen: Observation, ledger: Ledger, game: Game, cut: Callable[[list[Event]], Part] = Part
) -> Agenda:
    """The agenda, whose comments the ledger's cursor passes. `cut` may leave the last for later."""
    snapshot = seen.snapshot
    timed = [*_remarks(seen, ledger)]
    sights: list[Event] = []
    for number, pull in sorted(snapshot.pulls.items()):
        tracked = ledger.pulls.get(number)
        # One opened while the snapshot was being read belongs to the next run.
        if tracked or (number not in seen.decided and pull.created <= snapshot.time):
            timed += _history(pull, tracked or Tracked(), snapshot.time)
            sights.append(_sight(pull, seen, ledger))
    part = cut([event for _, event in sorted(timed, key=lambda pair: pair[0])] + sights)
    until = snapshot.time if part.until is None else part.until
    unread = {event.id for event in part.later if isinstance(event, Remark)}
    ledger.cursor = max(ledger.cursor, min(until, snapshot.time - _LAG))
    ledger.seen = {
        comment: time
        for comment, time in ledger.seen.items()
        if time >= ledger.cursor and comment not in unread
    }
    return Agenda(
        time=snapshot.time,
        bulletin=f"news-{game.seq}-{snapshot.time}",
        trails=seen.trails,
        decided=seen.decided,
        mergeable=[n for n, pull in sorted(snapshot.pulls.items()) if pull.state != "merged"],
        held=[ballot for ballot in ledger.held if ballot.pull in seen.trails],
        submitted=[pull for pull in ledger.submitted if pull in seen.trails],
    ).part(part)


# A time and then an id. A closing that has none comes last in its second.
_Timed = tuple[tuple[int, float], Event]


def _remarks(seen: Observation, ledger: Ledger) -> Iterator[_Timed]:
    answered = {own_key(comment, ledger.voices) for comment in seen.snapshot.comments}
    for comment in (*seen.snapshot.openings, *seen.snapshot.comments):
        if reply_key(comment.id) in answered and comment.time >= ledger.cursor:
            # A command that only reads is answered without a commit.
            ledger.seen[comment.id] = comment.time
        new = ledger.cursor <= comment.time <= seen.snapshot.time and comment.id not in ledger.seen
        author = comment.author
        if new and author and not author.bot and not own_key(comment, ledger.voices):
            ledger.seen[comment.id] = comment.time
            lines = tuple((line.text, line.attachment) for line in comment_lines(comment.body))
            remark = Remark(comment.time, comment.id, comment.issue, author, lines, comment.edited)
            yield (comment.time, comment.id), without_secrets(remark)


def _history(pull: PullRequest, tracked: Tracked, now: int) -> Iterator[_Timed]:
    done = set(tracked.reviews)
    for review in pull.reviews:
        if review.id not in done and review.time <= now:
            facts = (pull.number, review.author, review.choice, review.id, review.commit)
            yield (review.time, review.place or review.id), Ballot(review.time, *facts)
    # Pressing Merge and deleting the fork both close a pull request without withdrawing it.
    meant = pull.closings[:-1] if pull.state == "merged" or pull.orphaned else pull.closings
    for count, closing in enumerate(meant, 1):
        by_author = closing.actor and pull.author and closing.actor.id == pull.author.id
        if closing.actor and by_author and count > tracked.closings and closing.time <= now:
            withdrawal = Withdrawal(closing.time, pull.number, closing.actor, count)
            yield (closing.time, closing.place or float("inf")), withdrawal


def _sight(pull: PullRequest, seen: Observation, ledger: Ledger) -> Sight:
    now = seen.snapshot.time
    return Sight(
        time=now,
        pull=pull.number,
        author=pull.author,
        head=pull.head,
        state=pull.state,
        force_pushes=len(pull.force_pushes),
        closings=sum(closing.time <= now for closing in pull.closings),
        is_draft=pull.draft,
        stacked=_foundation(pull, seen, ledger),
        content=seen.contents.get(pull.number),
    )


def _foundation(pull: PullRequest, seen: Observation, ledger: Ledger) -> str:
    """What the pull request is built on, if not on the main branch alone."""
    if pull.base != seen.branch:
        return f"the branch {pull.base}"
    content = seen.contents.get(pull.number)
    commits = set(content.commits) if content else set()
    in_play = ledger.pulls.get(pull.number, Tracked()).number is not None
    for number, other in sorted(seen.snapshot.pulls.items()) if commits else ():
        tracked = ledger.pulls.get(number, Tracked())
        # Only one that came first counts, or anyone could block a proposal by copying it.
        numbered = tracked.number is not None
        first = numbered if numbered != in_play else number < pull.number
        theirs = {other.head, tracked.head, *tracked.heads}
        theirs.update(seen.contents[number].commits if number in seen.contents else ())
        alive = other.state == "open" or (numbered and not tracked.outcome)
        if first and alive and not commits.isdisjoint(theirs):
            return f"pull request {number}"
    return ""
