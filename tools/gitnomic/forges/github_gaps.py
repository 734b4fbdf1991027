"""Working round the fields that GitHub's GraphQL will not show.

A forbidden field comes back null, and null has meanings of its own: a deleted account, a fork that
is gone. So each gap is marked, and what has one is read again with REST.
"""

from typing import Any

from msgspec.structs import replace
from pydantic import BaseModel

from gitnomic.forges.github_queries import CHOICES
from gitnomic.forges.rest import IssueComment, PullPayload, RestForge, Time, User, account
from gitnomic.forges.snapshot import Aside, Closing, ForcePush, PullRequest, Review
from gitnomic.forges.transport import Forbidden, body, parse

_GAP = object()
# Without one of these commits the referee only asks a voter again.
_DISPENSABLE = ("commit", "beforeCommit", "afterCommit")


def with_gaps(forbidden: Forbidden) -> Any:
    """The data of a query, with a mark for each gap."""
    for path in forbidden.paths:
        holder = forbidden.data
        # A null rises to the nearest field that may be null, which ends the path early.
        for step in path if holder else ():
            if is_gap(holder) or (isinstance(holder, dict) and step not in holder):
                break
            if holder[step] is not None:
                holder = holder[step]
                continue
            if step == "headRepository":
                # Only whether the fork exists matters, and one that is forbidden does.
                holder[step] = {}
            elif step not in _DISPENSABLE:
                holder[step] = _GAP
            break
    return forbidden.data


def is_gap(value: object) -> bool:
    return value is _GAP


def has_gap(value: object) -> bool:
    if isinstance(value, dict | list):
        return any(map(has_gap, value.values() if isinstance(value, dict) else value))
    return is_gap(value)


class _Review(BaseModel):
    id: int
    user: User | None = None
    state: str
    body: str | None = None
    commit_id: str | None = None
    submitted_at: Time | None = None


class _Dismissal(BaseModel):
    review_id: int
    state: str


class _Event(BaseModel):
    event: str = ""
    created_at: Time = 0
    actor: User | None = None
    commit_id: str | None = None
    dismissed_review: _Dismissal | None = None


def pull_by_rest(forge: RestForge, number: int) -> PullRequest:
    """It takes four requests, and does not tell what a force-push replaced."""
    pull = parse(PullPayload, body(forge.http.read(forge.at(f"/pulls/{number}"))))
    events = parse(list[_Event], list(forge.pages(f"/issues/{number}/timeline")))
    comments = parse(list[IssueComment], list(forge.pages(f"/issues/{number}/comments")))
    dismissed = {
        e.dismissed_review.review_id: e.dismissed_review.state for e in events if e.dismissed_review
    }
    votes, asides = [], []
    for review in parse(list[_Review], list(forge.pages(f"/pulls/{number}/reviews"))):
        state, time = dismissed.get(review.id, review.state).upper(), review.submitted_at
        author = account(review.user)
        if time is not None and state in CHOICES:
            votes.append(Review(review.id, author, CHOICES[state], time, review.commit_id or ""))
        elif time is not None and state == "COMMENTED":
            asides.append(Aside(author, review.body or "", time))
    return replace(
        pull.value(),
        reviews=tuple(votes),
        comments=tuple(comment.value(number) for comment in comments),
        force_pushes=tuple(
            ForcePush(event.created_at, "", event.commit_id or "")
            for event in events
            if event.event == "head_ref_force_pushed"
        ),
        closings=tuple(
            Closing(event.created_at, account(event.actor))
            for event in events
            if event.event == "closed"
        ),
        asides=tuple(asides),
    )
