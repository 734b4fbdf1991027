"""The settings that a game needs on Gitea."""

from typing import Any
from urllib.parse import quote

from gitnomic.forges.admin import RepositoryPayload, RestAdmin, findings, no_command_issue
from gitnomic.forges.gitea import Gitea
from gitnomic.forges.interface import (
    NO_NEEDS,
    PUBLISH_WORKFLOW,
    REFEREE_WORKFLOW,
    Finding,
    Needs,
    Repository,
)
from gitnomic.forges.transport import Denied, body
from gitnomic.model.config import owner_of

SECRET = "GITNOMIC_TOKEN"
_WORKFLOWS = (REFEREE_WORKFLOW, PUBLISH_WORKFLOW)
_LABEL = "ubuntu-latest"
_BY_CRON = "or run `gitnomic sync` from cron in a clone."
# The parts of a branch's rule that stop the referee, and what undoes each.
_OBSTACLES = {
    "require_signed_commits": "untick Require Signed Commits",
    "protected_file_patterns": "empty Protected File Patterns",
}


class GiteaAdmin(RestAdmin):
    forge: Gitea

    def describe(self, payload: RepositoryPayload) -> Repository:
        team = self.forge.http.read(
            f"{self.forge.api}/orgs/{payload.owner.login}", allow=(403, 404)
        )
        return Repository(
            url=payload.html_url,
            clone_url=payload.clone_url,
            site_url="",
            branch=payload.default_branch,
            public=not payload.private,
            owned_by_person=not team.is_success,
            is_empty=payload.empty,
        )

    def cost(self, repository: Repository) -> str:
        seen = "public" if repository.public else "private, so players must be invited"
        return (
            f"The game is {seen}. Runs use your own runner and cost no minutes. Gitea has no "
            "Pages: the site is pushed to the branch `pages`, for any web server to serve. "
            f"`setup` keeps its token in the secret {SECRET}, where whoever can write can get at "
            "it; `gitnomic setup --help` says how to keep another."
        )

    def lists_workflows(self) -> bool:
        # Until a queue has seen its first push, Gitea answers 500 to the question.
        settings = self.get("")
        return not settings.get("empty") and (
            not settings.get("has_actions") or self.workflow_states().keys() >= set(_WORKFLOWS)
        )

    def inspect(self, repository: Repository, needs: Needs = NO_NEEDS) -> list[Finding]:
        checks = {
            "Merges": self._merges,
            "Protection": lambda subject: self._protection(subject, repository.branch),
            "Command issue": lambda subject: self._pinned(subject, needs.issue),
            "Workflows": self._workflows,
        }
        if self.get("").get("has_actions"):
            checks["Referee's token"] = lambda subject: self._secret(subject, needs.token)
            checks["Runner"] = self._runner
        return findings(checks)

    def _workflows(self, subject: str) -> Finding:
        settings, unlisted = self.get(""), "Push .gitea/workflows/."
        if not settings.get("has_actions"):
            # Where the whole server has them off, Gitea takes the change and ignores it.
            fix = f"Switch them on, in Settings > Repository or in the server's app.ini; {_BY_CRON}"
            repair = self.change("PATCH", "", {"has_actions": True})
            return Finding(subject, None, "Actions are off, so nothing referees", fix, repair)
        if settings.get("empty"):
            return Finding(subject, False, "the repository is empty", unlisted)
        return self.check_workflows(subject, _WORKFLOWS, unlisted)

    def _secret(self, subject: str, token: str) -> Finding:
        """A job's own token cannot push to a protected branch, nor write at all for a fork."""
        fix = (
            f"Settings > Actions > Secrets: add {SECRET}, holding the token of an account that can "
            "push, with the scopes write:repository, write:issue and read:user."
        )
        repair = self.change(
            "PUT", f"/actions/secrets/{SECRET}", {"data": token or self.forge.token}
        )
        try:
            names = {secret["name"] for secret in self.forge.pages("/actions/secrets")}
        except Denied as denied:
            return Finding(subject, None, f"{SECRET} could not be checked: {denied}", fix, repair)
        if SECRET in names:
            detail = f"the workflows use the secret {SECRET}"
            return Finding(subject, True, detail, fix, repair if token else None)
        detail = f"there is no secret {SECRET}, and without it the referee cannot push"
        return Finding(subject, False, detail, fix, repair)

    def _runner(self, subject: str) -> Finding:
        """A runner may be the repository's, its owner's or the server's, and few may list all."""
        owner = owner_of(self.forge.repo)
        for place in (f"repos/{self.forge.repo}", f"orgs/{owner}", "user", "admin"):
            url = f"{self.forge.api}/{place}/actions/runners"
            response = self.forge.http.read(url, allow=(403, 404))
            for runner in body(response)["runners"] if response.is_success else ():
                if any(label["name"] == _LABEL for label in runner["labels"] or ()):
                    return Finding(subject, True, f"{runner['name']} is labelled {_LABEL}")
        fix = f"Unless the server has one, add one under Settings > Actions > Runners; {_BY_CRON}"
        return Finding(subject, None, f"this token sees none labelled {_LABEL}", fix)

    def _merges(self, subject: str) -> Finding:
        wanted = {"has_pull_requests": True, "allow_manual_merge": True}
        settings = self.get("")
        if all(settings.get(name) for name in wanted):
            return Finding(subject, True, "an adopted pull request is shown as merged")
        return Finding(
            subject,
            False,
            "an adopted pull request will be shown as closed",
            "Settings > Repository > Pull Requests: tick Manually merged.",
            self.change("PATCH", "", {**wanted, "autodetect_manual_merge": True}),
        )

    def _protection(self, subject: str, branch: str) -> Finding:
        # Gitea answers 500 about a branch that it has, while it takes the repository for empty.
        is_empty = self.get("").get("empty")
        found = {} if is_empty else self.get(f"/branches/{quote(branch)}") or {}
        # The rule in force may be a pattern's.
        name = found.get("effective_branch_protection_name") or branch
        path = f"/branch_protections/{quote(name, safe='')}"
        rule = self.get(path)
        if rule and (steps := _obstacles(rule, found)):
            detail = f"the rule {name} blocks the referee's pushes"
            return Finding(subject, False, detail, f"Settings > Branches: {'; '.join(steps)}.")
        if rule and rule.get("enable_push") and not rule.get("enable_force_push"):
            return Finding(subject, True, f"{branch} cannot be force-pushed or deleted")
        wanted = {"enable_push": True, "enable_force_push": False}
        blocked = rule and not rule.get("enable_push")
        return Finding(
            subject,
            False,
            f"nobody may push to {branch}"
            if blocked
            else f"the history of {branch} can be rewritten",
            f"Settings > Branches: a rule for {branch} with Enable Push and Disable Force Push.",
            self.change("PATCH", path, wanted)
            if rule
            else self.change("POST", "/branch_protections", {"rule_name": branch, **wanted}),
        )

    def _pinned(self, subject: str, number: int) -> Finding:
        issue = self.find_command_issue(number)
        if issue is None:
            return no_command_issue(subject)
        if issue.pin_order:
            return Finding(subject, True, f"#{issue.number} is pinned")
        return Finding(
            subject,
            False,
            f"#{issue.number} is not pinned",
            f"Open issue #{issue.number} and press Pin.",
            lambda: self.forge.pin(issue.number),
        )


def _obstacles(rule: dict[str, Any], branch: dict[str, Any]) -> list[str]:
    steps = [step for part, step in _OBSTACLES.items() if rule.get(part)]
    if rule.get("enable_push_whitelist") and not branch.get("user_can_push"):
        steps.append("add the referee's account to those who may push")
    return steps
