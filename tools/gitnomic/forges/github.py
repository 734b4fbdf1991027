"""GitHub: pull requests are read with GraphQL, and the rest is REST."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, TypeVar
from urllib.parse import urlsplit

from msgspec.structs import replace
from pydantic import BaseModel

from gitnomic.forges.github_gaps import has_gap, is_gap, pull_by_rest, with_gaps
from gitnomic.forges.github_queries import (
    ISSUES_QUERY,
    LISTS,
    PIN,
    PULLS_A_PAGE,
    UNPIN,
    IssueNode,
    Page,
    PullNode,
    overflow_query,
    pulls_query,
)
from gitnomic.forges.interface import PAGE, PUBLISH_WORKFLOW, Publication, State
from gitnomic.forges.rest import IssuePayload, RestForge, Time, User, account
from gitnomic.forges.snapshot import Account, Comment, PullRequest, Push, Snapshot, Watch
from gitnomic.forges.transport import Denied, Forbidden, Transport, body, clock, parse
from gitnomic.model.clock import iso
from gitnomic.model.problem import Unavailable

T = TypeVar("T")

PUBLIC_API = "https://api.github.com"
ACTIONS = Account(41898282, "github-actions", bot=True)
_ENTERPRISE = "/api/v3"


def api_root(url: str) -> str:
    url = url.rstrip("/").removesuffix("/graphql")
    if not url or urlsplit(url).hostname in ("github.com", "www.github.com"):
        return PUBLIC_API
    return f"{url}/v3" if url.endswith("/api") else url


class _Numbered(BaseModel):
    number: int


class _Activity(BaseModel):
    before: str
    after: str
    timestamp: Time


class _Run(BaseModel):
    head_sha: str
    conclusion: str | None = None
    created_at: Time

    def publication(self) -> Publication:
        ended: State = "done" if self.conclusion == "success" else "failed"
        return Publication(self.head_sha, self.created_at, ended if self.conclusion else "running")


class GitHub(RestForge):
    """`url` is the API's root or the web's; empty means github.com."""

    def __init__(self, url: str, repo: str, token: str) -> None:
        api = api_root(url)
        headers = {
            "Accept": "application/vnd.github+json",
            "X-GitHub-Api-Version": "2022-11-28",
        }
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        self._is_anonymous = not token
        # GitHub asks for a second between writes, on pain of a secondary rate limit.
        super().__init__(Transport(headers, pace=1 if api == PUBLIC_API else 0), api, repo)

    @property
    def web_url(self) -> str:
        root = "https://github.com" if self.api == PUBLIC_API else self.api
        return f"{root.removesuffix(_ENTERPRISE)}/{self.repo}"

    @property
    def graphql_url(self) -> str:
        return f"{self.api.removesuffix('/v3')}/graphql"

    def pull_url(self, number: int) -> str:
        return f"{self.web_url}/pull/{number}"

    def located(self, read: Callable[[], T]) -> T:
        """The result of `read`, tried again under /api/v3 in case the address is a web root."""
        try:
            return read()
        except Denied as denied:
            if self.api == PUBLIC_API or self.api.endswith(_ENTERPRISE):
                raise
            self.api += _ENTERPRISE
            try:
                return read()
            except Denied:
                self.api = self.api.removesuffix(_ENTERPRISE)
                raise denied from None

    def observe(self, watch: Watch) -> Snapshot:
        return self.located(lambda: self._observe(watch))

    def _observe(self, watch: Watch) -> Snapshot:
        # A workflow's token is nobody's, and is refused here. The answer still tells the time.
        first = self.http.read(f"{self.api}/user", allow=(403, 404))
        me = account(parse(User, body(first))) if first.is_success else None
        named = sorted(watch.closed)[:PULLS_A_PAGE]
        # A new issue has been updated since, and those that are only that are dropped below.
        since = iso(max(watch.since - 1, 0))
        query = pulls_query(named, with_open=True, with_issues=True)
        found = self._repository(query, cursor=None, since=since)
        pulls, warnings = {}, []
        for number, node in self._nodes(watch, named, found).items():
            try:
                pulls[number] = self._whole(number, node)
            except Denied as denied:
                warnings.append(f"pull request {number} cannot be read, and waits: {denied}")
        openings = self._openings(found, watch.since)
        # REST cannot show an edit made within the second, and GraphQL can.
        edited = {c.id for pull in pulls.values() for c in pull.comments if c.edited}
        comments = tuple(
            replace(comment, edited=True) if comment.id in edited else comment
            for comment in self.comments_since(watch.since)
        )
        return Snapshot(clock(first), me or ACTIONS, pulls, comments, openings, tuple(warnings))

    def past(self, pulls: frozenset[int]) -> Snapshot:
        if not self._is_anonymous:
            return self.observe(Watch(0, pulls, pulls))
        # GraphQL answers nobody who has no token.
        now, found = clock(self.located(lambda: self.http.read(self.at()))), {}
        for number in sorted(pulls):
            with suppress(Denied):
                found[number] = pull_by_rest(self, number)
        return Snapshot(now, ACTIONS, found, self.comments_since(0), self.openings_since(0))

    def pushes(self, branch: str) -> list[Push] | None:
        try:
            listed = list(self.pages("/activity", ref=f"refs/heads/{branch}", direction="asc"))
        except Denied:
            return None
        moves = parse(list[_Activity], listed)
        return [
            Push(m.timestamp, m.before.strip("0") and m.before, m.after)
            for m in moves
            if m.after.strip("0")
        ]

    def _openings(self, found: dict[str, Any], time: int) -> tuple[Comment, ...]:
        nodes, since = [], iso(max(time - 1, 0))
        while not has_gap(found.get("issues")):
            page = parse(Page[IssueNode], found.get("issues"))
            nodes += page.items
            if not page.page_info.has_next_page:
                return tuple(node.value() for node in nodes if node.created_at >= time)
            found = self._repository(ISSUES_QUERY, cursor=page.page_info.end_cursor, since=since)
        return self.openings_since(time)

    def _nodes(self, watch: Watch, named: list[int], found: dict[str, Any]) -> dict[int, Any]:
        """What GraphQL shows of each pull request, by its number."""
        nodes = {number: found.get(f"pull{number}") for number in named}
        listed: list[Any] = []
        while True:
            page = parse(Page[Any], found.get("pullRequests"))
            listed += page.items
            if not page.page_info.has_next_page:
                break
            query = pulls_query((), with_open=True)
            found = self._repository(query, cursor=page.page_info.end_cursor)
        if gaps := list(filter(is_gap, listed)):
            # Only REST can say which ones those were.
            every = parse(list[_Numbered], list(self.pages("/pulls", state="open")))
            nodes |= {pull.number: gaps[0] for pull in every}
        nodes |= {node["number"]: node for node in listed if not is_gap(node)}
        rest = sorted(watch.pulls - set(nodes))
        for start in range(0, len(rest), PULLS_A_PAGE):
            numbers = rest[start : start + PULLS_A_PAGE]
            found = self._repository(pulls_query(numbers, with_open=False))
            nodes |= {number: found.get(f"pull{number}") for number in numbers}
        return {number: node for number, node in nodes.items() if node}

    def _whole(self, number: int, node: Any) -> PullRequest:
        if has_gap(node):
            return pull_by_rest(self, number)
        for name in LISTS:
            page = parse(Page[object], node.get(name))
            while page.page_info.has_next_page:
                cursor = page.page_info.end_cursor
                found = self._repository(overflow_query(name), number=number, cursor=cursor)
                if has_gap(found):
                    return pull_by_rest(self, number)
                page = parse(Page[object], (found.get("pullRequest") or {}).get(name))
                node[name]["nodes"] += page.nodes
        return parse(PullNode, node).value()

    def _repository(self, query: str, **variables: object) -> dict[str, Any]:
        owner, _, name = self.repo.partition("/")
        variables |= {"owner": owner, "name": name}
        try:
            data = self.http.query(self.graphql_url, query, variables)
        except Forbidden as forbidden:
            if not (forbidden.data or {}).get("repository"):
                raise
            data = with_gaps(forbidden)
        if not data or not data.get("repository"):
            hint = "Check the name, and that the token may read the repository."
            raise Unavailable(f"GitHub has no repository {self.repo}", hint)
        return parse(dict[str, Any], data["repository"])

    def pages(self, path: str, **params: object) -> Iterator[object]:
        response = self.http.read(self.at(path), {"per_page": PAGE, **params})
        yield from parse(list[object], body(response))
        while "next" in response.links:
            response = self.http.read(response.links["next"]["url"])
            yield from parse(list[object], body(response))

    def publications(self, branch: str) -> list[Publication] | None:
        path = self.at(f"/actions/workflows/{PUBLISH_WORKFLOW}/runs")
        response = self.http.read(path, {"branch": branch, "per_page": 10}, allow=(403, 404))
        if not response.is_success:
            return None
        runs = parse(list[_Run], body(response).get("workflow_runs"))
        return [run.publication() for run in runs if run.conclusion != "skipped"]

    def pin(self, number: int, pinned: bool = True) -> None:
        issue = parse(IssuePayload, body(self.http.read(self.at(f"/issues/{number}"))))
        self.http.mutate(self.graphql_url, PIN if pinned else UNPIN, {"issue": issue.node_id})

    def mark_merged(self, pull: int, commit: str) -> str:
        """GitHub sees for itself that the head has reached the main branch."""
        return ""
