"""The settings of a GitHub repository that a template does not copy."""

from gitnomic.forges.admin import RepositoryPayload, RestAdmin, findings, no_command_issue
from gitnomic.forges.github import GitHub
from gitnomic.forges.github_protection import protection
from gitnomic.forges.github_queries import PIN
from gitnomic.forges.interface import FAST_RELAY, NO_NEEDS, Finding, Needs, Repository
from gitnomic.forges.transport import Denied, body

PINNED = """query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { issue(number: $number) { isPinned } }
}"""

_LENIENT = "first_time_contributors_new_to_github"
_WORKFLOWS = ("referee.yml", "relay.yml", "clock.yml", "publish.yml")
_POLICY = {
    "name": "The game's fast relay",
    "enforcement": "active",
    "conditions": {
        "workflow_path": {"include": [f".github/workflows/{FAST_RELAY}"], "exclude": []}
    },
    "rules": [
        {
            "type": "restrict_action_events",
            "parameters": {"allowed_events": ["pull_request_target"]},
        }
    ],
}


class GitHubAdmin(RestAdmin):
    forge: GitHub

    def whoami(self) -> str:
        return self.forge.located(super().whoami)

    def repository(self) -> Repository | None:
        self.forge.located(
            lambda: body(self.forge.http.read(f"{self.forge.api}/user", allow=(403,)))
        )
        return super().repository()

    def describe(self, payload: RepositoryPayload) -> Repository:
        owner, _, name = self.forge.repo.partition("/")
        host = f"{owner.lower()}.github.io"
        return Repository(
            url=payload.html_url,
            clone_url=payload.clone_url,
            site_url=f"https://{host}/" if name.lower() == host else f"https://{host}/{name}/",
            branch=payload.default_branch,
            public=not payload.private,
            owned_by_person=payload.owner.type == "User",
        )

    def cost(self, repository: Repository) -> str:
        if repository.public:
            return "The game is public: anyone can read it, and its runs and its site are free."
        access = (
            "Players must be invited, and every collaborator on a personal repository can write to "
            "it, so each player is trusted as the host is. An organisation can give just Read."
            if repository.owned_by_person
            else "Invite players with the role Read, since whoever can write is trusted."
        )
        return (
            "The game is private. Each run takes at least one minute of Actions, and the hourly "
            "clock alone about 720 of the Free plan's 2,000 a month. Pages needs a paid plan, "
            f"and the site is public all the same. {access}"
        )

    def lists_workflows(self) -> bool:
        return self.workflow_states().keys() >= set(_WORKFLOWS)

    def inspect(self, repository: Repository, needs: Needs = NO_NEEDS) -> list[Finding]:
        unlisted = "Push .github/workflows/, and allow Actions under Settings > Actions > General."
        checks = {
            "Pages": self._pages,
            "Protection": lambda subject: protection(self.forge, subject, repository.branch),
            "Workflows": lambda subject: self.check_workflows(subject, _WORKFLOWS, unlisted),
            "Command issue": lambda subject: self._pinned(subject, needs.issue),
            "Pull requests": self._pull_requests,
        }
        if repository.public:
            checks["Runs from forks"] = self._approval
        if repository.public and needs.fast_relay:
            checks["Fast relay"] = self._policy
        return findings(checks)

    def _pages(self, subject: str) -> Finding:
        pages = self.get("/pages")
        if pages and pages.get("build_type") == "workflow":
            return Finding(subject, True, f"published by the workflow at {pages.get('html_url')}")
        return Finding(
            subject,
            False,
            "built from a branch" if pages else "switched off",
            "Settings > Pages > Source: GitHub Actions.",
            self.change("PUT" if pages else "POST", "/pages", {"build_type": "workflow"}),
        )

    def _approval(self, subject: str) -> Finding:
        path = "/actions/permissions/fork-pr-contributor-approval"
        fix = (
            "Settings > Actions > General: Require approval for first-time contributors "
            "who are new to GitHub."
        )
        try:
            policy = (self.get(path) or {}).get("approval_policy")
        except Denied as denied:
            return Finding(subject, None, f"could not be checked: {denied}", fix)
        if policy == _LENIENT:
            return Finding(subject, True, "only accounts new to GitHub wait for approval")
        repair = self.change("PUT", path, {"approval_policy": _LENIENT})
        return Finding(
            subject, False, "a new player's review will not wake the referee", fix, repair
        )

    def _pull_requests(self, subject: str) -> Finding:
        """The one setting covers opening a pull request too, whatever its name says."""
        path, setting = "/actions/permissions/workflow", "can_approve_pull_request_reviews"
        fix = (
            "Settings > Actions > General: Allow GitHub Actions to create and approve pull "
            "requests. An organisation must first allow it in its own settings."
        )
        try:
            is_allowed = (self.get(path) or {}).get(setting)
        except Denied as denied:
            return Finding(subject, None, f"could not be checked: {denied}", fix)
        if is_allowed:
            return Finding(subject, True, "the referee can open one for a proposal made elsewhere")
        detail = "a proposal from a comment or a browser gets none, so reviews cannot count on it"
        return Finding(subject, False, detail, fix, self.change("PUT", path, {setting: True}))

    def _policy(self, subject: str) -> Finding:
        policies = (self.get("/actions/policies?per_page=100") or {}).get("policies", [])
        if any((p["name"], p["enforcement"]) == (_POLICY["name"], "active") for p in policies):
            return Finding(subject, True, "a policy lets it run")
        return Finding(
            subject,
            False,
            "it fails on every proposal, unless a policy allows pull_request_target for it",
            f"Settings > Actions > Policies: add one named {_POLICY['name']}; or delete the file.",
            self.change("POST", "/actions/policies", _POLICY),
        )

    def _pinned(self, subject: str, number: int) -> Finding:
        issue = self.find_command_issue(number)
        if issue is None:
            return no_command_issue(subject)
        owner, _, name = self.forge.repo.partition("/")
        http, url = self.forge.http, self.forge.graphql_url
        data = http.query(url, PINNED, {"owner": owner, "name": name, "number": issue.number})
        if data["repository"]["issue"]["isPinned"]:
            return Finding(subject, True, f"#{issue.number} is pinned")
        return Finding(
            subject,
            False,
            f"#{issue.number} is not pinned",
            f"Open issue #{issue.number} and press Pin issue.",
            lambda: http.mutate(url, PIN, {"issue": issue.node_id}),
        )
