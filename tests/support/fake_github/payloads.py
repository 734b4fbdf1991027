"""REST replies, with every field that GitHub's OpenAPI description requires."""

import re

from gitnomic.model.clock import iso

_USER_LINKS = (
    "avatar html followers following gists starred subscriptions organizations repos events "
    "received_events"
)
_REPOSITORY_LINKS = (
    "archive assignees blobs branches collaborators comments commits compare contents contributors "
    "deployments downloads events forks git_commits git_refs git_tags git issue_comment "
    "issue_events issues keys labels languages merges milestones notifications pulls releases ssh "
    "stargazers statuses subscribers subscription tags teams trees hooks svn"
)
_REPOSITORY_COUNTS = (
    "forks_count stargazers_count watchers_count size open_issues_count subscribers_count "
    "network_count forks open_issues watchers"
)
_PULL_LINKS = "html diff patch issue commits review_comments review_comment comments statuses"


def _links(url, names):
    return {"url": url} | {f"{name}_url": f"{url}/{name}" for name in names.split()}


def _each(names, value):
    return dict.fromkeys(names.split(), value)


def _dates(created, updated=None):
    return {"created_at": iso(created), "updated_at": iso(updated or created)}


def user(hub, who):
    if who.deleted:
        return None
    login = who.login + ("[bot]" if who.type == "Bot" else "")
    own = {"id": who.id, "node_id": f"U_{who.id}", "login": login, "type": who.type}
    links = _links(f"{hub.api}/users/{who.login}", _USER_LINKS)
    return own | links | {"gravatar_id": "", "site_admin": False}


def profile(hub, who):
    blank = _each("name company blog location email hireable bio", None)
    counts = _each("public_repos public_gists followers following", 0)
    return user(hub, who) | blank | counts | _dates(hub.now)


def repository(hub):
    owner, name = hub.repo.split("/")
    return (
        _links(hub.repo_api, _REPOSITORY_LINKS)
        | _each(_REPOSITORY_COUNTS, 0)
        | _each("description mirror_url homepage language license", None)
        | _each("fork has_projects has_wiki has_discussions archived disabled", False)
        | _dates(hub.now)
        | {"id": 1, "node_id": "R_1", "name": name, "full_name": hub.repo}
        | {
            "owner": user(hub, hub.user(owner)) | {"type": hub.owner_type},
            "private": hub.private,
            "default_branch": hub.branch,
        }
        | {"html_url": f"{hub.url}/{hub.repo}", "clone_url": str(hub.origin)}
        | {"has_issues": True, "has_pages": bool(hub.pages), "pushed_at": iso(hub.now)}
    )


def comment(hub, item):
    return (
        _links(f"{hub.repo_api}/issues/comments/{item.id}", "html")
        | _dates(item.created, item.edited)
        | {"id": item.id, "node_id": f"IC_{item.id}", "body": item.body}
        | {"user": user(hub, item.author), "issue_url": f"{hub.repo_api}/issues/{item.issue}"}
    )


def issue(hub, item):
    url = f"{hub.repo_api}/issues/{item.number}"
    return (
        _links(url, "repository labels comments events html")
        | _dates(item.created)
        | {"id": item.number, "node_id": f"I_{item.number}", "number": item.number}
        | {"title": item.title, "body": item.body, "user": user(hub, item.author)}
        | {"state": "open" if item.state == "OPEN" else "closed", "locked": False}
        | {"labels": [], "milestone": None, "closed_at": None}
        | {"comments": len(hub.thread(item.number))}
        | ({"pull_request": _links(url, "html diff patch")} if item.head else {})
    )


def pull(hub, item):
    url = f"{hub.repo_api}/pulls/{item.number}"

    def end(ref, sha, is_forked=False):
        who, repo = user(hub, item.author), repository(hub) | ({"id": 2} if is_forked else {})
        return {"label": ref, "ref": ref, "sha": sha, "repo": repo, "user": who}

    return (
        issue(hub, item)
        | _links(url, _PULL_LINKS)
        | _each("merged_at auto_merge mergeable merged_by", None)
        | _each("review_comments commits additions deletions changed_files", 0)
        | {"head": end(item.branch, item.head, item.is_forked), "base": end(item.base, hub.main())}
        | {"_links": _each(f"self {_PULL_LINKS}", {"href": url}), "author_association": "NONE"}
        | {"merged": item.state == "MERGED", "mergeable_state": "unknown"}
        | {"maintainer_can_modify": False, "draft": item.draft}
    )


def review(hub, number, item):
    url = f"{hub.repo_api}/pulls/{number}"
    return (
        {"id": item.id, "node_id": f"PRR_{item.id}", "user": user(hub, item.author)}
        | {"body": item.body}
        | {"state": item.state, "commit_id": item.commit, "author_association": "NONE"}
        | {"html_url": url, "pull_request_url": url}
        | ({"submitted_at": iso(item.submitted)} if item.submitted else {})
        | {"_links": _each("html pull_request", {"href": url})}
    )


def event(hub, item):
    name = re.sub(r"(?<=.)(?=[A-Z])", "_", item["kind"].removesuffix("Event")).lower()
    dismissal = item.get("review") and {
        "review_id": item["review"].id,
        "state": item["previous"].lower(),
        "dismissal_message": None,
    }
    return (
        {"id": 1, "node_id": "E_1", "url": hub.repo_api, "event": name, "commit_url": None}
        | {"actor": user(hub, item["actor"]), "created_at": iso(item["time"])}
        | {"commit_id": item.get("after")}
        | ({"dismissed_review": dismissal} if dismissal else {})
    )


def push(hub, item):
    time, before, after = item
    own = {"id": 1, "node_id": "PSH_1", "ref": f"refs/heads/{hub.branch}", "actor": None}
    return own | {"before": before, "after": after, "timestamp": iso(time), "activity_type": "push"}


def run(hub, item):
    links = "html jobs logs check_suite artifacts cancel rerun workflow"
    return (
        _links(f"{hub.repo_api}/actions/runs/1", links)
        | _dates(item.created)
        | _each("id run_number workflow_id", 1)
        | _each("repository head_repository", repository(hub))
        | {"node_id": "WR_1", "head_branch": hub.branch, "head_sha": item.commit}
        | {"path": ".github/workflows/publish.yml", "display_title": "Publish"}
        | {"event": "workflow_dispatch", "pull_requests": [], "head_commit": None}
        | {"status": "completed" if item.conclusion else "queued", "conclusion": item.conclusion}
    )


def pages(hub):
    site = {"html_url": f"{hub.url}/pages/", "build_type": hub.pages}
    return site | {"url": f"{hub.repo_api}/pages", "status": None, "cname": None, "public": True}


def workflow(hub, number, name):
    state = "disabled_inactivity" if name in hub.disabled else "active"
    return (
        _links(f"{hub.repo_api}/actions/workflows/{number}", "html badge")
        | _dates(hub.now)
        | {"id": number, "node_id": f"W_{number}", "name": name, "state": state}
        | {"path": f".github/workflows/{name}"}
    )
