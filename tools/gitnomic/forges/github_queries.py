"""The GraphQL that reads pull requests, and the shape of its answers."""

from collections.abc import Iterable
from typing import Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from gitnomic.forges.rest import Time, User, account
from gitnomic.forges.snapshot import (
    Aside,
    Closing,
    Comment,
    ForcePush,
    PullRequest,
    Review,
    opening,
)

T = TypeVar("T")

PULLS_A_PAGE = 50
PIN = "mutation($issue: ID!) { pinIssue(input: {issueId: $issue}) { issue { number } } }"
UNPIN = PIN.replace("pinIssue", "unpinIssue")

_WHO = """fragment Who on Actor {
  __typename login ... on User { databaseId } ... on Bot { databaseId }
}"""
_MORE = "pageInfo { hasNextPage endCursor }"
# Each list inside a pull request: its extra arguments, and what is read of each item.
LISTS = {
    "reviews": ("", "fullDatabaseId state body submittedAt commit { oid } author { ...Who }"),
    "comments": ("", "fullDatabaseId body createdAt lastEditedAt author { ...Who }"),
    "timelineItems": (
        ", itemTypes: [REVIEW_DISMISSED_EVENT, HEAD_REF_FORCE_PUSHED_EVENT, CLOSED_EVENT]",
        """__typename
        ... on ReviewDismissedEvent { createdAt previousReviewState review { fullDatabaseId } }
        ... on HeadRefForcePushedEvent { createdAt beforeCommit { oid } afterCommit { oid } }
        ... on ClosedEvent { createdAt actor { ...Who } }""",
    ),
}


def _list(name: str, after: str = "") -> str:
    arguments, fields = LISTS[name]
    return f"{name}(first: 100{after}{arguments}) {{ {_MORE} nodes {{ {fields} }} }}"


_PULL = f"""fragment Pull on PullRequest {{
  number title state isDraft createdAt baseRefName headRefName headRefOid isCrossRepository
  headRepository {{ nameWithOwner }} author {{ ...Who }}
  {" ".join(map(_list, LISTS))}
}}"""


_ISSUES = f"""issues(first: 100, after: $cursor, filterBy: {{since: $since}}) {{
  {_MORE} nodes {{ number body createdAt lastEditedAt author {{ ...Who }} }}
}}"""
ISSUES_QUERY = f"""query($owner: String!, $name: String!, $cursor: String, $since: DateTime) {{
  repository(owner: $owner, name: $name) {{ {_ISSUES} }}
}}\n{_WHO}"""


def pulls_query(numbers: Iterable[int], with_open: bool, with_issues: bool = False) -> str:
    """The pull requests of those numbers, and a page of the open ones.

    The first page can bring that of the issues with it, which saves a request.
    """
    fields = [f"pull{number}: pullRequest(number: {number}) {{ ...Pull }}" for number in numbers]
    if with_open:
        page = f"states: OPEN, first: {PULLS_A_PAGE}, after: $cursor"
        fields.append(f"pullRequests({page}) {{ {_MORE} nodes {{ ...Pull }} }}")
    variables = "$owner: String!, $name: String!" + (", $cursor: String" if with_open else "")
    if with_issues:
        fields.append(_ISSUES)
        variables += ", $since: DateTime"
    repository = f"repository(owner: $owner, name: $name) {{ {' '.join(fields)} }}"
    return f"query({variables}) {{ {repository} }}\n{_PULL}\n{_WHO}"


def overflow_query(name: str) -> str:
    """A further page of one of a pull request's lists."""
    variables = "$owner: String!, $name: String!, $number: Int!, $cursor: String"
    pull = f"pullRequest(number: $number) {{ {_list(name, ', after: $cursor')} }}"
    return f"query({variables}) {{ repository(owner: $owner, name: $name) {{ {pull} }} }}\n{_WHO}"


class _Node(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class _PageInfo(_Node):
    has_next_page: bool
    end_cursor: str | None = None


class Page(_Node, Generic[T]):
    page_info: _PageInfo
    nodes: list[T | None]

    @property
    def items(self) -> list[T]:
        return [node for node in self.nodes if node is not None]


class _Commit(_Node):
    oid: str


class _Identified(_Node):
    full_database_id: int


class _Review(_Identified):
    state: str
    body: str = ""
    submitted_at: Time | None = None
    commit: _Commit | None = None
    author: User | None = None


class _Comment(_Identified):
    body: str
    created_at: Time
    last_edited_at: Time | None = None
    author: User | None = None


class IssueNode(_Node):
    number: int
    body: str
    created_at: Time
    last_edited_at: Time | None = None
    author: User | None = None

    def value(self) -> Comment:
        edited = self.last_edited_at is not None
        return opening(self.number, account(self.author), self.body, self.created_at, edited)


class _Event(_Node):
    kind: str = Field(alias="__typename")
    created_at: Time = 0
    previous_review_state: str | None = None
    review: _Identified | None = None
    before_commit: _Commit | None = None
    after_commit: _Commit | None = None
    actor: User | None = None


CHOICES: dict[str | None, Literal["for", "against"]] = {
    "APPROVED": "for",
    "CHANGES_REQUESTED": "against",
}
_STATES: dict[str, Literal["open", "closed", "merged"]] = {
    "OPEN": "open",
    "CLOSED": "closed",
    "MERGED": "merged",
}


def _oid(commit: _Commit | None) -> str:
    return commit.oid if commit else ""


class PullNode(_Node):
    number: int
    title: str
    state: Literal["OPEN", "CLOSED", "MERGED"]
    is_draft: bool
    created_at: Time
    base_ref_name: str
    head_ref_name: str = ""
    head_ref_oid: str
    is_cross_repository: bool = True
    head_repository: object = None
    author: User | None = None
    reviews: Page[_Review]
    comments: Page[_Comment]
    timeline_items: Page[_Event]

    def value(self) -> PullRequest:
        events = self.timeline_items.items
        return PullRequest(
            number=self.number,
            title=self.title,
            author=account(self.author),
            state=_STATES[self.state],
            draft=self.is_draft,
            base=self.base_ref_name,
            head=self.head_ref_oid,
            created=self.created_at,
            orphaned=self.head_repository is None,
            branch="" if self.is_cross_repository else self.head_ref_name,
            reviews=tuple(self._votes()),
            comments=tuple(self._comment(node) for node in self.comments.items),
            force_pushes=tuple(
                ForcePush(event.created_at, _oid(event.before_commit), _oid(event.after_commit))
                for event in events
                if event.kind == "HeadRefForcePushedEvent"
            ),
            closings=tuple(
                Closing(event.created_at, account(event.actor))
                for event in events
                if event.kind == "ClosedEvent"
            ),
            asides=tuple(
                Aside(account(node.author), node.body, node.submitted_at)
                for node in self.reviews.items
                if node.state == "COMMENTED" and node.submitted_at is not None
            ),
        )

    def _votes(self) -> Iterable[Review]:
        # A dismissal overwrites a review's state, and only the timeline remembers the vote.
        dismissed = {
            event.review.full_database_id: event.previous_review_state
            for event in self.timeline_items.items
            if event.review
        }
        for node in self.reviews.items:
            state = (
                dismissed.get(node.full_database_id) if node.state == "DISMISSED" else node.state
            )
            if state in CHOICES and node.submitted_at is not None:
                yield Review(
                    node.full_database_id,
                    account(node.author),
                    CHOICES[state],
                    node.submitted_at,
                    _oid(node.commit),
                )

    def _comment(self, node: _Comment) -> Comment:
        return Comment(
            node.full_database_id,
            self.number,
            account(node.author),
            node.body,
            node.created_at,
            node.last_edited_at or node.created_at,
            edited=node.last_edited_at is not None,
        )
