"""The part of GitHub's REST API that Gitea copies."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Literal

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field

from gitnomic.forges.interface import PUBLISH_WORKFLOW, REFEREE_WORKFLOW, Thread
from gitnomic.forges.snapshot import Account, Comment, PullRequest, opening
from gitnomic.forges.transport import Denied, Transport, body, clock, parse
from gitnomic.model.clock import iso

Time = Annotated[
    int, BeforeValidator(lambda text: int(datetime.fromisoformat(str(text)).timestamp()))
]

# GitHub's stand-in for a deleted account; Gitea's is -1, and its Actions user is -2.
_GHOSTS = (10137, -1, 0)
GITEA_ACTIONS = Account(-2, "gitea-actions", bot=True)


class User(BaseModel):
    """An account, as REST or GraphQL spells it."""

    id: int | None = Field(None, validation_alias=AliasChoices("databaseId", "id"))
    login: str
    type: str = Field("User", validation_alias=AliasChoices("__typename", "type"))


def account(user: User | None) -> Account | None:
    if user is None or user.id is None:
        return None
    if user.id in _GHOSTS and user.login.casefold() == "ghost":
        return None
    bot = user.type == "Bot" or user.id == GITEA_ACTIONS.id
    return Account(user.id, user.login.removesuffix("[bot]"), bot)


class IssueComment(BaseModel):
    id: int
    user: User | None = None
    body: str | None = None
    created_at: Time
    updated_at: Time
    issue_url: str = ""
    pull_request_url: str = ""

    def value(self, issue: int = 0) -> Comment:
        number = issue or int((self.issue_url or self.pull_request_url).rpartition("/")[2])
        edited = self.updated_at > self.created_at
        text = self.body or ""
        author = account(self.user)
        return Comment(self.id, number, author, text, self.created_at, self.updated_at, edited)


class IssuePayload(IssueComment):
    number: int
    title: str = ""
    comments: int = 0
    node_id: str = ""
    pull_request: object = None

    def thread(self) -> Thread:
        return Thread(self.number, self.title, account(self.user), self.comments)

    def opening(self) -> Comment:
        # REST does not tell an edit from any other update, so each counts as one.
        edited = self.updated_at > self.created_at
        return opening(self.number, account(self.user), self.body or "", self.created_at, edited)


class _Repository(BaseModel):
    id: int


class _Branch(BaseModel):
    ref: str
    sha: str
    label: str = ""
    repo: _Repository | None = None

    @property
    def name(self) -> str:
        # Once a branch is deleted, Gitea gives its name only as the label.
        return self.label if self.ref.startswith("refs/pull/") else self.ref


class PullPayload(BaseModel):
    number: int
    title: str
    user: User | None = None
    state: Literal["open", "closed"]
    merged: bool = False
    draft: bool = False
    base: _Branch
    head: _Branch
    created_at: Time

    def value(self) -> PullRequest:
        """Without its reviews, comments and history, which take requests of their own."""
        return PullRequest(
            number=self.number,
            title=self.title,
            author=account(self.user),
            state="merged" if self.merged else self.state,
            draft=self.draft,
            base=self.base.ref,
            head=self.head.sha,
            created=self.created_at,
            orphaned=self.head.repo is None,
            branch=self.head.name if self.head.repo and self.head.repo == self.base.repo else "",
        )


class RestForge(ABC):
    def __init__(self, transport: Transport, api: str, repo: str) -> None:
        self.http = transport
        self.api = api
        self.repo = repo

    def at(self, path: str = "") -> str:
        return f"{self.api}/repos/{self.repo}{path}"

    @abstractmethod
    def pages(self, path: str, **params: object) -> Iterable[object]:
        """Every item of a list, however many pages it takes."""

    def comments_since(self, time: int) -> tuple[Comment, ...]:
        # Whether `since` itself is included is not documented, so ask for a second more.
        since = {"since": iso(time - 1)} if time > 1 else {}
        found = parse(list[IssueComment], list(self.pages("/issues/comments", **since)))
        return tuple({comment.id: comment.value() for comment in found}.values())

    def openings_since(self, time: int) -> tuple[Comment, ...]:
        found = self._issues(state="all", since=iso(max(time - 1, 0)))
        return tuple(issue.opening() for issue in found if issue.created_at >= time)

    def _issues(self, **wanted: object) -> list[IssuePayload]:
        try:
            found = parse(list[IssuePayload], list(self.pages("/issues", type="issues", **wanted)))
        except Denied as denied:
            if denied.status not in (404, 410):
                raise
            # The repository has its issues switched off.
            return []
        return [issue for issue in found if not issue.pull_request]

    def thread(self, number: int) -> Thread | None:
        response = self.http.read(self.at(f"/issues/{number}"), allow=(404, 410))
        return parse(IssuePayload, body(response)).thread() if response.is_success else None

    def open_threads(self) -> list[Thread]:
        return [issue.thread() for issue in self._issues(state="open")]

    def open_thread(self, title: str, text: str) -> int:
        response = self.http.write("POST", self.at("/issues"), {"title": title, "body": text})
        return parse(IssuePayload, body(response)).number

    def close_thread(self, number: int) -> None:
        self.http.write("PATCH", self.at(f"/issues/{number}"), {"state": "closed"})

    def post(self, issue: int, text: str) -> Comment:
        response = self.http.write("POST", self.at(f"/issues/{issue}/comments"), {"body": text})
        if not response.content.strip():
            # If it was not saved after all, the next run sees that and posts it again.
            return Comment(0, issue, None, text, clock(response), clock(response))
        return parse(IssueComment, body(response)).value(issue)

    def edit(self, comment: int, text: str) -> None:
        self.http.write("PATCH", self.at(f"/issues/comments/{comment}"), {"body": text}, (404,))

    def delete(self, comment: int) -> None:
        self.http.write("DELETE", self.at(f"/issues/comments/{comment}"), allow=(404,))

    def close(self, pull: int) -> None:
        self.http.write("PATCH", self.at(f"/pulls/{pull}"), {"state": "closed"})

    def open_pull(self, branch: str, base: str, title: str, text: str) -> PullRequest | None:
        form = {"head": branch, "base": base, "title": title, "body": text}
        try:
            response = self.http.write("POST", self.at("/pulls"), form)
        except Denied as denied:
            # Gitea says 409 to a second one. GitHub says 422, as it does to other faults.
            if denied.status == 409 or (denied.status == 422 and self._has_pull(branch)):
                return None
            raise
        return parse(PullPayload, body(response)).value()

    def _has_pull(self, branch: str) -> bool:
        head = f"{self.repo.partition('/')[0]}:{branch}"
        found = parse(list[PullPayload], list(self.pages("/pulls", state="open", head=head)))
        return any(pull.value().branch == branch for pull in found)

    def retitle(self, pull: int, title: str) -> None:
        self.http.write("PATCH", self.at(f"/pulls/{pull}"), {"title": title})

    def is_open(self, pull: int) -> bool:
        return parse(PullPayload, body(self.http.read(self.at(f"/pulls/{pull}")))).state == "open"

    def publish(self, branch: str) -> None:
        self._dispatch(PUBLISH_WORKFLOW, branch)

    def wake(self, branch: str) -> None:
        self._dispatch(REFEREE_WORKFLOW, branch)

    def _dispatch(self, workflow: str, branch: str) -> None:
        self.http.write(
            "POST", self.at(f"/actions/workflows/{workflow}/dispatches"), {"ref": branch}
        )
