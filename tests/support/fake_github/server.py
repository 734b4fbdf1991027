"""GitHub's HTTP: tokens, permissions, rate limits and paging."""

import base64
import re
from email.utils import formatdate
from urllib.parse import urlencode

from tests.support.fake_github import graph, pushes
from tests.support.fake_github.routes import FORBIDDEN, NOT_FOUND, ROUTES
from tests.support.fake_github.world import Disallowed, Unprocessable, World, git
from tests.support.loopback import Loopback, Reply

PERMISSIONS = {"issues": "issues", "pulls": "pull-requests", "actions": "actions", "pages": "pages"}


def is_write(request):
    if request.path.endswith("/graphql"):
        return request.json["query"].startswith("mutation")
    return request.method != "GET"


class FakeGitHub(World, Loopback):
    """A token is `token-LOGIN`; `token-github-actions` is a workflow's.

    With `enterprise` the API is under /api/v3, as on a company's server. `intercept`, if set,
    is given each request and a function that performs it, and returns the reply.

    `grants` are the permissions of the job that holds the workflow's token; None allows any.
    A publishing run ends at once as `publishing` says, or goes on if that is None. The workflows
    are left out of the next `unlisted` lists. GraphQL refuses each "Type.field" in `forbidden`.
    """

    def __init__(self, folder, enterprise=False, branch="main"):
        World.__init__(self, folder, branch=branch)
        Loopback.__init__(self)
        self.prefix = "/api/v3" if enterprise else ""
        self.graphql_path = "/api/graphql" if enterprise else "/graphql"
        self.api = self.url + self.prefix
        self.repo_api = f"{self.api}/repos/{self.repo}"
        self.intercept = None
        self.remaining, self.reset_in = 10**6, 3600
        self.revoked, self.disabled = set(), set()
        self.private, self.pages, self.approval = False, None, "first_time_contributors"
        self.rules, self.dispatches, self.answered = [], [], []
        self.grants, self.publishing, self.unlisted, self.forbidden = None, "success", 0, set()
        self.classic, self.policies, self.owner_type = None, [], "User"

    def answer(self, request):
        if self.intercept:
            reply = self.intercept(request, lambda: self._perform(request))
        else:
            reply = self._perform(request)
        headers = {
            "Date": formatdate(self.now, usegmt=True),
            "x-ratelimit-remaining": self.remaining,
            "x-ratelimit-reset": self.now + self.reset_in,
        }
        return Reply(reply.status, reply.json, headers | reply.headers, reply.content)

    def _granted(self, login, permission, level):
        if login != "github-actions" or self.grants is None:
            return True
        return self.grants.get(permission) in (level, "write")

    def _git(self, request, path):
        given = base64.b64decode(request.headers.get("authorization", "").partition(" ")[2])
        login = given.decode().partition(":token-")[2]
        is_writer = login in ("host", "github-actions")
        return pushes.serve(
            self, request, path, is_writer and self._granted(login, "contents", "write")
        )

    def _perform(self, request):
        if found := re.fullmatch(f"/{self.repo}(?:.git)?(/info/refs|/git-.*)", request.path):
            return self._git(request, found[1])
        token = request.headers.get("authorization", "").removeprefix("Bearer ")
        is_browsing = not (token or self.private) and request.method == "GET"
        token = "token-nobody" if is_browsing and "/repos/" in request.path else token
        if not token.startswith("token-") or token in self.revoked:
            return Reply(401, {"message": "Bad credentials"})
        request.user = self.user(token.removeprefix("token-"))
        is_graphql = request.path == self.graphql_path
        if self.remaining == 0:
            error = {"type": "RATE_LIMITED", "message": "API rate limit exceeded"}
            return Reply(200, {"errors": [error]}) if is_graphql else Reply(403, error)
        self.remaining -= 1
        if self.origin.exists():
            self.notice_merges()
        if is_graphql:
            return Reply(200, graph.answer(self, request.json["query"], request.json["variables"]))
        return self._rest(request) if request.path.startswith(self.prefix) else NOT_FOUND

    def _rest(self, request):
        path = request.path.removeprefix(self.prefix)
        if path.startswith("/repos/") and not self.origin.exists():
            return NOT_FOUND
        for method, pattern, handler, model, admin in ROUTES:
            if method == request.method and (found := pattern.fullmatch(path)):
                if (admin and request.user.login != "host") or not self._allows(request, path):
                    return FORBIDDEN
                try:
                    reply = handler(self, request, *found.groups())
                except Unprocessable as error:
                    return Reply(422, {"message": str(error)})
                except Disallowed as error:
                    return Reply(403, {"message": str(error)})
                if reply.status < 300:
                    self.answered.append((handler.__name__, model, reply.json))
                return reply
        return NOT_FOUND

    def _allows(self, request, path):
        permission = PERMISSIONS.get([*path.split("/"), "", "", ""][4])
        level = "read" if request.method == "GET" else "write"
        return not permission or self._granted(request.user.login, permission, level)

    def paged(self, request, items, shape):
        size = min(int(request.query.get("per_page", 30)), 100)
        page = int(request.query.get("page", 1))
        following = f"{self.url}{request.path}?{urlencode(request.query | {'page': page + 1})}"
        headers = {"Link": f'<{following}>; rel="next"'} if page * size < len(items) else {}
        return Reply(
            200, [shape(self, item) for item in items[(page - 1) * size :][:size]], headers
        )

    def workflows(self):
        if not (self.origin / "refs/heads" / self.branch).exists():
            return []
        listed = git(self.origin, "ls-tree", "--name-only", self.branch, ".github/workflows/")
        return [path.rpartition("/")[2] for path in listed.split()]
