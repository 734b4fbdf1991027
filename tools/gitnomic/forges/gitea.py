"""Gitea, which has REST alone and so takes a few requests for each pull request."""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import Any, Literal

from msgspec.structs import replace
from pydantic import BaseModel

from gitnomic.forges.interface import PUBLISH_WORKFLOW, Publication, State
from gitnomic.forges.rest import (
    GITEA_ACTIONS,
    IssueComment,
    PullPayload,
    RestForge,
    Time,
    User,
    account,
)
from gitnomic.forges.snapshot import (
    Aside,
    Closing,
    ForcePush,
    PullRequest,
    Push,
    Review,
    Snapshot,
    Watch,
)
from gitnomic.forges.transport import Denied, Transport, body, clock, parse

_API = "/api/v1"
_NO_MERGES = (
    "Gitea shows an adopted pull request as merged only where manual merges are allowed. "
    "Run `gitnomic setup`, or tick Manually merged in Settings > Repository > Pull Requests."
)
_CHOICES: dict[str, Literal["for", "against"]] = {"APPROVED": "for", "REQUEST_CHANGES": "against"}


class _Review(BaseModel):
    id: int
    user: User | None = None
    state: str
    body: str | None = None
    commit_id: str = ""
    submitted_at: Time


class _Task(BaseModel):
    workflow_id: str
    head_branch: str
    head_sha: str
    status: str
    created_at: Time

    def publication(self) -> Publication:
        failed = self.status in ("failure", "cancelled")
        state: State = "done" if self.status == "success" else "failed" if failed else "running"
        return Publication(self.head_sha, self.created_at, state)


class _Activity(BaseModel):
    id: int
    op_type: str
    ref_name: str = ""
    content: str = ""
    created: Time

    def push(self) -> Push | None:
        try:
            said = json.loads(self.content)
            head = str(said["HeadCommit"]["Sha1"])
        except (ValueError, KeyError, TypeError):
            return None
        compared = re.search(r"(\w+)\.\.\.\w+$", said.get("CompareURL") or "")
        return Push(self.created, compared[1] if compared else "", head)


class _Merging(BaseModel):
    """An older server leaves these out, and may then do either."""

    allow_manual_merge: bool = True
    autodetect_manual_merge: bool = True


class _Filling(BaseModel):
    empty: bool = False


class _Event(IssueComment):
    type: str
    review_id: int = 0


def _force_push(event: _Event) -> ForcePush | None:
    try:
        push = json.loads(event.body or "")
    except ValueError:
        return None
    if not push.get("is_force_push"):
        return None
    commits = push.get("commit_ids") or [""]
    return ForcePush(event.created_at, commits[0], commits[-1])


class Gitea(RestForge):
    """`url` is the server's address, with or without /api/v1."""

    def __init__(self, url: str, repo: str, token: str) -> None:
        api = url.rstrip("/").removesuffix(_API) + _API
        super().__init__(Transport({"Authorization": f"token {token}"} if token else {}), api, repo)
        self.token = token

    @property
    def web_url(self) -> str:
        return f"{self.api.removesuffix(_API)}/{self.repo}"

    def pull_url(self, number: int) -> str:
        return f"{self.web_url}/pulls/{number}"

    def observe(self, watch: Watch) -> Snapshot:
        # A token may lack the scope to say whose it is; its first comment will tell.
        first = self.http.read(f"{self.api}/user", allow=(403, 404) if self.token else (401, 403))
        me = account(parse(User, body(first))) if first.is_success else None
        found = self._open_pulls()
        for number in sorted(watch.pulls - {pull.number for pull in found}):
            response = self.http.read(self.at(f"/pulls/{number}"), allow=(404,))
            if response.is_success:
                found.append(parse(PullPayload, body(response)))
        pulls = {pull.number: self._whole(pull) for pull in found}
        comments, openings = self.comments_since(watch.since), self.openings_since(watch.since)
        return Snapshot(clock(first), me or GITEA_ACTIONS, pulls, comments, openings)

    def past(self, pulls: frozenset[int]) -> Snapshot:
        return self.observe(Watch(0, pulls, pulls))

    def pushes(self, branch: str) -> list[Push] | None:
        try:
            feed = parse(list[_Activity], list(self.pages("/activities/feeds")))
        except Denied:
            return None
        own = (
            item
            for item in feed
            if (item.op_type, item.ref_name) == ("commit_repo", f"refs/heads/{branch}")
        )
        return [push for item in sorted(own, key=lambda item: item.id) if (push := item.push())]

    def _open_pulls(self) -> list[PullPayload]:
        def listed() -> list[PullPayload]:
            return parse(list[PullPayload], list(self.pages("/pulls", state="open", sort="oldest")))

        try:
            return listed()
        except Denied as denied:
            if denied.status != 404:
                raise
        # Gitea takes a repository for empty until a queue has seen its first push, and until
        # then it has no list of pull requests.
        return [] if parse(_Filling, body(self.http.read(self.at()))).empty else listed()

    def _whole(self, pull: PullPayload) -> PullRequest:
        number = pull.number
        # Asked for no page, the timeline comes whole. Its pages can be short before the last.
        timeline = body(self.http.read(self.at(f"/issues/{number}/timeline")))
        events = parse(list[_Event], timeline or [])
        reviews = parse(list[_Review], list(self.pages(f"/pulls/{number}/reviews")))
        # A review is dated from when it was begun, and its event from when it was submitted.
        submitted = {e.review_id: e.created_at for e in events if e.type == "review"}
        places = {e.review_id: e.id for e in events if e.type == "review"}
        pushes = (_force_push(event) for event in events if event.type == "pull_push")
        return replace(
            pull.value(),
            reviews=tuple(
                Review(
                    review.id,
                    account(review.user),
                    _CHOICES[review.state],
                    submitted.get(review.id, review.submitted_at),
                    review.commit_id,
                    places.get(review.id, 0),
                )
                for review in reviews
                if review.state in _CHOICES
            ),
            comments=tuple(event.value(number) for event in events if event.type == "comment"),
            force_pushes=tuple(push for push in pushes if push),
            closings=tuple(
                Closing(event.created_at, account(event.user), event.id)
                for event in events
                if event.type == "close"
            ),
            asides=tuple(
                Aside(account(r.user), r.body or "", submitted.get(r.id, r.submitted_at))
                for r in reviews
                if r.state == "COMMENT"
            ),
            # A run for a fork's comment gets no secrets, and none starts for a review.
            wakes=False,
        )

    def pages(self, path: str, **params: object) -> Iterator[Any]:
        # The server caps the size of a page as it likes and not every list has a Link header,
        # so only the total or an empty page shows the end.
        read = 0
        for page in count(1):
            response = self.http.read(self.at(path), {"limit": 50, "page": page, **params})
            items = parse(list[object], body(response) or [])
            yield from items
            read += len(items)
            total = response.headers.get("x-total-count", "")
            if not items or (total.isdecimal() and read >= int(total)):
                return

    def _dispatch(self, workflow: str, branch: str) -> None:
        # Gitea answers 500 where Actions is switched off, and no later try would do better.
        path = f"/actions/workflows/{workflow}/dispatches"
        if not self.http.write("POST", self.at(path), {"ref": branch}, (404, 500)).is_success:
            raise Denied(404, "Gitea has Actions switched off, or does not know the workflow")

    def publications(self, branch: str) -> list[Publication] | None:
        # Only the owner may list runs. Anyone may list the tasks that a runner has taken.
        response = self.http.read(self.at("/actions/tasks"), {"limit": 50}, allow=(403, 404))
        if not response.is_success:
            return None
        return [
            task.publication()
            for task in parse(list[_Task], body(response).get("workflow_runs") or [])
            if (task.workflow_id, task.head_branch) == (PUBLISH_WORKFLOW, branch)
            and task.status != "skipped"
        ]

    def pin(self, number: int, pinned: bool = True) -> None:
        self.http.write("POST" if pinned else "DELETE", self.at(f"/issues/{number}/pin"))

    def mark_merged(self, pull: int, commit: str) -> str:
        # Refused where the host has not allowed manual merges, or if Gitea saw it first.
        form = {"Do": "manually-merged", "MergeCommitID": commit}
        path = self.at(f"/pulls/{pull}/merge")
        if self.http.write("POST", path, form, allow=(403, 404, 405, 409)).is_success:
            return ""
        settings = parse(_Merging, body(self.http.read(self.at())))
        return "" if settings.allow_manual_merge or settings.autodetect_manual_merge else _NO_MERGES
