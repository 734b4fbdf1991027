"""Whether GitHub guards a game's history, and still lets the referee push."""

from typing import Any
from urllib.parse import quote

from gitnomic.forges.github import GitHub
from gitnomic.forges.interface import Finding
from gitnomic.forges.transport import Denied, body, parse

# REST leaves these two out of a classic rule.
CLASSIC = """query($owner: String!, $name: String!, $branch: String!) {
  repository(owner: $owner, name: $name) {
    mergeQueue(branch: $branch) { id }
    ref(qualifiedName: $branch) { branchProtectionRule { requiresDeployments } }
  }
}"""

_GUARDS = ("non_fast_forward", "deletion")
_HARMLESS = (*_GUARDS, "creation", "branch_name_pattern", "tag_name_pattern", "copilot_code_review")
# The workflow's token cannot be exempted from a rule, so each of these stops the referee.
_OBSTACLES = (
    *("pull_request", "merge_queue", "update", "required_linear_history", "required_signatures"),
    *("required_status_checks", "required_deployments", "workflows"),
    *("code_scanning", "code_quality", "code_coverage", "license_compliance_scanning"),
)
# A classic rule has each of the first kind only if it is on, and says whether the others are.
_CLASSIC_PARTS = ("required_pull_request_reviews", "required_status_checks", "restrictions")
_CLASSIC_SWITCHES = ("required_signatures", "required_linear_history", "lock_branch")
_CLASSIC_GUARDS = {"non_fast_forward": "allow_force_pushes", "deletion": "allow_deletions"}
_RULESET = {
    "name": "The game's history",
    "target": "branch",
    "enforcement": "active",
    "conditions": {"ref_name": {"include": ["~DEFAULT_BRANCH"], "exclude": []}},
    "rules": [{"type": kind} for kind in _GUARDS],
}


def protection(forge: GitHub, subject: str, branch: str) -> Finding:
    kinds = _ruleset_kinds(forge, branch)
    if obstacles := [kind for kind in _OBSTACLES if kind in kinds]:
        return _blocked(subject, branch, obstacles, "Settings > Rules > Rulesets")
    unseen = None
    try:
        obstacles, guards = _classic(forge, branch)
    except Denied as denied:
        unseen, guards = denied, set()
    if obstacles:
        return _blocked(subject, branch, obstacles, "Settings > Branches > Branch protection rules")
    if not (kinds | guards).issuperset(_GUARDS):
        return Finding(
            subject,
            False,
            f"the history of {branch} can be rewritten",
            "Settings > Rules > Rulesets > New branch ruleset: make it active, target the default "
            "branch, and tick only Restrict deletions and Block force pushes.",
            lambda: forge.http.write("POST", forge.at("/rulesets"), _RULESET),
        )
    if unseen:
        raise unseen
    if others := sorted(kinds.difference(_HARMLESS)):
        detail = f"a rule on {branch} may refuse some of the referee's pushes: {', '.join(others)}"
        return Finding(subject, None, detail, "Settings > Rules > Rulesets: untick it.")
    return Finding(subject, True, f"{branch} cannot be force-pushed or deleted")


def _blocked(subject: str, branch: str, obstacles: list[str], place: str) -> Finding:
    detail = f"a rule on {branch} blocks the referee's pushes: {', '.join(obstacles)}"
    return Finding(subject, False, detail, f"{place}: untick it.")


def _ruleset_kinds(forge: GitHub, branch: str) -> set[str]:
    try:
        rules = parse(list[dict[str, Any]], list(forge.pages(f"/rules/branches/{quote(branch)}")))
    except Denied as denied:
        # An older server has no rulesets.
        if denied.status != 404:
            raise
        rules = []
    return {str(rule.get("type")) for rule in rules}


def _classic(forge: GitHub, branch: str) -> tuple[list[str], set[str]]:
    """What a classic rule blocks, and which guards it gives."""
    response = forge.http.read(forge.at(f"/branches/{quote(branch)}/protection"), allow=(404,))
    if not response.is_success:
        return [], set()
    rule = parse(dict[str, Any], body(response))

    def is_on(name: str) -> bool:
        return bool((rule.get(name) or {}).get("enabled"))

    obstacles = [name for name in _CLASSIC_PARTS if rule.get(name) is not None]
    obstacles += filter(is_on, _CLASSIC_SWITCHES)
    guards = {guard for guard, allowing in _CLASSIC_GUARDS.items() if not is_on(allowing)}
    return obstacles or _beyond_rest(forge, branch), guards


def _beyond_rest(forge: GitHub, branch: str) -> list[str]:
    owner, _, name = forge.repo.partition("/")
    variables = {"owner": owner, "name": name, "branch": branch}
    found = forge.http.query(forge.graphql_url, CLASSIC, variables)["repository"]
    rule = (found["ref"] or {}).get("branchProtectionRule") or {}
    present = {
        "merge_queue": found["mergeQueue"],
        "required_deployments": rule.get("requiresDeployments"),
    }
    return [kind for kind, value in present.items() if value]
