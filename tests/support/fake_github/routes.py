"""The REST routes that the engine uses."""

import re
from datetime import datetime

from tests.support.fake_github import payloads
from tests.support.fake_github.world import Disallowed, Run, Unprocessable, git
from tests.support.loopback import Reply

ROUTES = []
NOT_FOUND = Reply(404, {"message": "Not Found"})
FORBIDDEN = Reply(403, {"message": "Resource not accessible by integration"})


def route(method, path, model=None, admin=False):
    """`model` names the githubkit model that the reply must fit."""

    def register(handler):
        pattern = path.replace("~", "/repos/host/game").replace("#", "([^/]+)")
        ROUTES.append((method, re.compile(pattern), handler, model, admin))
        return handler

    return register


@route("GET", "/user", "PublicUser")
def get_user(hub, request):
    is_bot = request.user.type == "Bot"
    return FORBIDDEN if is_bot else Reply(200, payloads.profile(hub, request.user))


@route("POST", "/user/repos", "FullRepository", admin=True)
def create_repository(hub, request):
    hub.create()
    hub.private = request.json["private"]
    return Reply(201, payloads.repository(hub))


@route("GET", "~", "FullRepository")
def get_repository(hub, request):
    return Reply(200, payloads.repository(hub))


@route("GET", "~/activity", "Activity")
def list_activity(hub, request):
    hub.notice_push()
    found = hub.pushes if request.query["ref"] == f"refs/heads/{hub.branch}" else []
    return hub.paged(
        request, found[:: 1 if request.query.get("direction") == "asc" else -1], payloads.push
    )


@route("GET", "~/issues/comments", "IssueComment")
def list_comments(hub, request):
    since = datetime.fromisoformat(request.query.get("since", "1970-01-01T00:00:00Z")).timestamp()
    found = [c for c in hub.comments.values() if (c.edited or c.created) >= since]
    return hub.paged(request, found, payloads.comment)


@route("POST", "~/issues/#/comments", "IssueComment")
def post_comment(hub, request, number):
    if int(number) not in hub.issues:
        return NOT_FOUND
    comment = hub.comment(request.user.login, int(number), request.json["body"], takes_time=False)
    return Reply(201, payloads.comment(hub, comment))


@route("PATCH", "~/issues/comments/#", "IssueComment")
def edit_comment(hub, request, number):
    if not (comment := hub.comments.get(int(number))):
        return NOT_FOUND
    if len(request.json["body"]) > 65_536:
        raise Unprocessable("body is too long (maximum is 65536 characters)")
    comment.body, comment.edited = request.json["body"], hub.now
    return Reply(200, payloads.comment(hub, comment))


@route("DELETE", "~/issues/comments/#")
def delete_comment(hub, request, number):
    return Reply(204) if hub.comments.pop(int(number), None) else NOT_FOUND


@route("GET", "~/issues", "Issue")
def list_issues(hub, request):
    every = request.query.get("state") == "all"
    found = [issue for issue in reversed(hub.issues.values()) if every or issue.state == "OPEN"]
    return hub.paged(request, found, payloads.issue)


@route("POST", "~/issues", "Issue")
def open_issue(hub, request):
    number = hub.open_issue(request.user.login, request.json["title"], request.json["body"])
    return Reply(201, payloads.issue(hub, hub.issues[number]))


@route("GET", "~/issues/#", "Issue")
def get_issue(hub, request, number):
    issue = hub.issues.get(int(number))
    return Reply(200, payloads.issue(hub, issue)) if issue else NOT_FOUND


@route("PATCH", "~/issues/#", "Issue")
def close_issue(hub, request, number):
    assert request.json == {"state": "closed"}
    hub.close(request.user.login, int(number), takes_time=False)
    return Reply(200, payloads.issue(hub, hub.issues[int(number)]))


@route("GET", "~/issues/#/comments", "IssueComment")
def list_thread(hub, request, number):
    return hub.paged(request, hub.thread(int(number)), payloads.comment)


@route("GET", "~/issues/#/timeline", "IssueEvent")
def list_events(hub, request, number):
    return hub.paged(request, hub.issues[int(number)].events, payloads.event)


@route("GET", "~/pulls", "PullRequestSimple")
def list_pulls(hub, request):
    found = [issue for issue in hub.issues.values() if issue.head and issue.state == "OPEN"]
    return hub.paged(request, found, payloads.pull)


@route("POST", "~/pulls", "PullRequest")
def open_pull(hub, request):
    if request.user.login == "github-actions" and not hub.workflows_open_pulls:
        raise Disallowed("GitHub Actions is not permitted to create or approve pull requests.")
    form = request.json
    if len(form["title"]) > 256:
        raise Unprocessable("Validation Failed")
    facts = (form["head"], form["title"], form["body"], form["base"])
    return Reply(
        201, payloads.pull(hub, hub.issues[hub.open_pull_from(request.user.login, *facts)])
    )


@route("GET", "~/pulls/#", "PullRequest")
def get_pull(hub, request, number):
    return Reply(200, payloads.pull(hub, hub.issues[int(number)]))


@route("GET", "~/pulls/#/reviews", "PullRequestReview")
def list_reviews(hub, request, number):
    reviews = hub.issues[int(number)].reviews
    return hub.paged(request, reviews, lambda hub, item: payloads.review(hub, number, item))


@route("PATCH", "~/pulls/#", "PullRequest")
def update_pull(hub, request, number):
    if request.json == {"state": "closed"}:
        hub.close(request.user.login, int(number), takes_time=False)
    else:
        assert list(request.json) == ["title"]
        hub.issues[int(number)].title = request.json["title"]
    return Reply(200, payloads.pull(hub, hub.issues[int(number)]))


@route("POST", "~/pulls/#/reviews", "PullRequestReview")
def post_review(hub, request, number):
    states = {"APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED", "COMMENT": "COMMENTED"}
    review = hub.review(request.user.login, int(number), states[request.json["event"]])
    return Reply(200, payloads.review(hub, number, review))


@route("POST", "~/actions/workflows/#/dispatches")
def dispatch(hub, request, name):
    if name not in hub.workflows():
        return NOT_FOUND
    if request.json["ref"] != hub.branch:
        raise Unprocessable(f"No ref found for: {request.json['ref']}")
    hub.dispatches.append((name, hub.main()))
    if name == "publish.yml":
        hub.runs.append(Run(hub.main(), hub.now, hub.publishing))
    return Reply(204)


@route(
    "GET",
    "~/actions/workflows/publish.yml/runs",
    "ReposOwnerRepoActionsWorkflowsWorkflowIdRunsGetResponse200",
)
def list_runs(hub, request):
    runs = hub.runs[::-1] if request.query["branch"] == hub.branch else []
    found = [payloads.run(hub, run) for run in runs[: int(request.query["per_page"])]]
    return Reply(200, {"total_count": len(runs), "workflow_runs": found})


@route("GET", "~/actions/policies", "ReposOwnerRepoActionsPoliciesGetResponse200", admin=True)
def list_policies(hub, request):
    return Reply(200, {"total_count": len(hub.policies), "policies": hub.policies})


@route("POST", "~/actions/policies", "ActionsPolicy", admin=True)
def create_policy(hub, request):
    own = {"id": 1, "target": "actions", "source_type": "Repository", "source": hub.repo}
    hub.policies.append(request.json | own)
    return Reply(201, hub.policies[-1])


@route("GET", "~/actions/workflows", "ReposOwnerRepoActionsWorkflowsGetResponse200")
def list_workflows(hub, request):
    hub.unlisted -= 1
    names = hub.workflows() if hub.unlisted < 0 else []
    found = [payloads.workflow(hub, *pair) for pair in enumerate(names, 1)]
    return Reply(200, {"total_count": len(found), "workflows": found})


@route("PUT", "~/actions/workflows/#/enable", admin=True)
def enable_workflow(hub, request, name):
    hub.disabled.discard(name)
    return Reply(204)


@route("GET", "~/pages", "Page")
def get_pages(hub, request):
    return Reply(200, payloads.pages(hub)) if hub.pages else NOT_FOUND


@route("POST", "~/pages", "Page", admin=True)
def create_pages(hub, request):
    if hub.private:
        raise Unprocessable("Your current plan does not support GitHub Pages for this repository.")
    hub.pages = request.json["build_type"]
    return Reply(201, payloads.pages(hub))


@route("PUT", "~/pages", admin=True)
def update_pages(hub, request):
    hub.pages = request.json["build_type"]
    return Reply(204)


@route("GET", "~/rules/branches/(.+)")
def list_rules(hub, request, branch):
    return Reply(200, hub.rules if branch == hub.branch else [])


@route("GET", "~/branches/(.+)/protection", "BranchProtection", admin=True)
def get_classic_protection(hub, request, branch):
    return NOT_FOUND if hub.classic is None else Reply(200, hub.classic)


@route("POST", "~/rulesets", "RepositoryRuleset", admin=True)
def create_ruleset(hub, request):
    hub.rules += request.json["rules"]
    git(hub.origin, "config", "receive.denyNonFastForwards", "true")
    return Reply(201, request.json | {"id": 1, "source": hub.repo})


_TOKEN = "~/actions/permissions/workflow"


@route("GET", _TOKEN, "ActionsGetDefaultWorkflowPermissions", admin=True)
def get_token_permissions(hub, request):
    allowed = {"can_approve_pull_request_reviews": hub.workflows_open_pulls}
    return Reply(200, {"default_workflow_permissions": "read"} | allowed)


@route("PUT", _TOKEN, admin=True)
def set_token_permissions(hub, request):
    hub.workflows_open_pulls = request.json["can_approve_pull_request_reviews"]
    return Reply(204)


_APPROVAL = "~/actions/permissions/fork-pr-contributor-approval"


@route("GET", _APPROVAL, "ActionsForkPrContributorApproval", admin=True)
def get_approval(hub, request):
    return Reply(200, {"approval_policy": hub.approval})


@route("PUT", _APPROVAL, admin=True)
def set_approval(hub, request):
    hub.approval = request.json["approval_policy"]
    return Reply(204)
