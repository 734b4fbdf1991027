"""What setting a game up has in common on both forges."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pydantic import BaseModel

from gitnomic.forges.interface import COMMAND_ISSUE, Finding, Repository
from gitnomic.forges.rest import RestForge, User
from gitnomic.forges.transport import Denied, body, parse


class RepositoryPayload(BaseModel):
    html_url: str
    clone_url: str
    default_branch: str = ""
    private: bool
    owner: User
    empty: bool = False


class Issue(BaseModel):
    number: int
    title: str
    node_id: str = ""
    pin_order: int = 0
    pull_request: object = None


class RestAdmin(ABC):
    def __init__(self, forge: RestForge) -> None:
        self.forge = forge

    @abstractmethod
    def describe(self, payload: RepositoryPayload) -> Repository: ...

    def get(self, path: str) -> Any:
        """What is at that path of the repository, or None."""
        response = self.forge.http.read(self.forge.at(path), allow=(404,))
        return body(response) if response.is_success else None

    def change(self, method: str, path: str, json: object = None) -> Callable[[], object]:
        return lambda: self.forge.http.write(method, self.forge.at(path), json)

    def whoami(self) -> str:
        return parse(User, body(self.forge.http.read(f"{self.forge.api}/user"))).login

    def repository(self) -> Repository | None:
        found = self.get("")
        return self.describe(parse(RepositoryPayload, found)) if found else None

    def create(self, description: str, public: bool) -> Repository:
        owner, _, name = self.forge.repo.partition("/")
        place = "user" if owner.casefold() == self.whoami().casefold() else f"orgs/{owner}"
        form = {"name": name, "description": description, "private": not public}
        response = self.forge.http.write("POST", f"{self.forge.api}/{place}/repos", form)
        return self.describe(parse(RepositoryPayload, body(response)))

    def find_command_issue(self, number: int = 0) -> Issue | None:
        """The open issue of that number, or else of the usual title."""
        listed = (parse(Issue, item) for item in self.forge.pages("/issues", state="open"))
        issues = [issue for issue in listed if not issue.pull_request]
        # Anyone can open an issue of that title, but not before the host's.
        named = [i for i in issues if i.number == number] or [
            i for i in issues if i.title == COMMAND_ISSUE
        ]
        return min(named, key=lambda issue: issue.number, default=None)

    def command_issue(self, number: int = 0) -> int | None:
        issue = self.find_command_issue(number)
        return issue.number if issue else None

    def open_command_issue(self, text: str) -> int:
        return self.forge.open_thread(COMMAND_ISSUE, text)

    def workflow_states(self) -> dict[str, str]:
        """The state of each workflow that the forge lists, by its file's name."""
        listed = (self.get("/actions/workflows?per_page=100") or {}).get("workflows") or []
        return {item["path"].rpartition("/")[2]: item["state"] for item in listed}

    def check_workflows(self, subject: str, names: Sequence[str], unlisted_fix: str) -> Finding:
        states = self.workflow_states()
        if missing := [name for name in names if name not in states]:
            return Finding(
                subject, False, f"the forge does not list {', '.join(missing)}", unlisted_fix
            )
        off = [name for name in names if states[name] != "active"]
        if not off:
            return Finding(subject, True, "all are switched on")
        quiet = any(states[name] == "disabled_inactivity" for name in off)
        why = ", as happens to a schedule after 60 quiet days" if quiet else ""
        return Finding(
            subject,
            False,
            f"{', '.join(off)} switched off{why}",
            "Actions > the workflow > Enable workflow.",
            lambda: [self.change("PUT", f"/actions/workflows/{name}/enable")() for name in off],
        )


def findings(checks: Mapping[str, Callable[[str], Finding]]) -> list[Finding]:
    """Each check's finding. One that the token may not make does not stop the others."""

    def run(subject: str) -> Finding:
        try:
            return checks[subject](subject)
        except Denied as denied:
            fix = "Use the token of an administrator of the repository."
            return Finding(subject, None, f"could not be checked: {denied}", fix)

    return [run(subject) for subject in checks]


def no_command_issue(subject: str) -> Finding:
    fix = f'Open an issue titled "{COMMAND_ISSUE}", and pin it.'
    return Finding(subject, False, "there is none", fix)
