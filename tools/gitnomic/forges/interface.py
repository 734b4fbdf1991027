"""All that the referee and the host ask of a forge."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, Protocol, runtime_checkable

from gitnomic.forges.snapshot import Account, Comment, PullRequest, Push, Snapshot, Watch

# Comments on one page of GitHub's API.
PAGE = 100
# GitHub refuses more than 65,536 characters. Counting bytes keeps every script inside that.
COMMENT_BYTES = 65_000
PUBLISH_WORKFLOW = "publish.yml"
REFEREE_WORKFLOW = "referee.yml"
FAST_RELAY = "fast-relay.yml"

State = Literal["running", "done", "failed"]


class Forge(Protocol):
    """Any method may raise `Unavailable`, and a write that raised may have taken effect."""

    repo: str

    @property
    def web_url(self) -> str:
        """The repository's address in a browser."""

    def pull_url(self, number: int) -> str: ...

    def observe(self, watch: Watch) -> Snapshot: ...

    def comments_since(self, time: int) -> tuple[Comment, ...]: ...

    def post(self, issue: int, text: str) -> Comment: ...

    def edit(self, comment: int, text: str) -> None: ...

    def delete(self, comment: int) -> None: ...

    def close(self, pull: int) -> None: ...

    def mark_merged(self, pull: int, commit: str) -> str:
        """Say that `commit` on the main branch has the pull request's head as a parent.

        If the forge will never show that as a merge, returns what the host could do about it.
        """

    def publish(self, branch: str) -> None:
        """Start the publishing workflow."""


class Witness(Forge, Protocol):
    """A forge as anyone may read it, with or without a token, to hold a log against it."""

    def past(self, pulls: frozenset[int]) -> Snapshot:
        """Those pull requests, and every comment and issue that there is."""

    def pushes(self, branch: str) -> list[Push] | None:
        """Oldest first, as far back as the forge remembers; None if it does not tell."""


@dataclass(frozen=True)
class Thread:
    """An issue, and how many comments it has."""

    number: int
    title: str
    author: Account | None
    comments: int


@dataclass(frozen=True)
class Publication:
    """A run of the publishing workflow."""

    commit: str
    time: int
    state: State


@runtime_checkable
class Upkeep(Forge, Protocol):
    """A forge on which the referee can also look after the command issue and the site."""

    def thread(self, number: int) -> Thread | None: ...

    def open_threads(self) -> list[Thread]: ...

    def open_thread(self, title: str, text: str) -> int: ...

    def close_thread(self, number: int) -> None: ...

    def pin(self, number: int, pinned: bool = True) -> None: ...

    def wake(self, branch: str) -> None:
        """Start the referee's workflow."""

    def publications(self, branch: str) -> list[Publication] | None:
        """The latest runs, newest first; None if the forge does not tell."""


@runtime_checkable
class Mirroring(Forge, Protocol):
    """A forge on which the referee can open pull requests of its own."""

    def open_pull(self, branch: str, base: str, title: str, text: str) -> PullRequest | None:
        """None if that branch of the repository has one open already."""

    def retitle(self, pull: int, title: str) -> None: ...

    def is_open(self, pull: int) -> bool: ...


@dataclass(frozen=True)
class Repository:
    url: str
    clone_url: str
    site_url: str
    branch: str
    public: bool
    owned_by_person: bool
    # Gitea still says so for a while after the first push.
    is_empty: bool = False


@dataclass(frozen=True)
class Finding:
    """One check of a hosted game. `fix` is for a person, and `repair` does the same by API.

    `ok` is None where the token may not look.
    """

    subject: str
    ok: bool | None
    detail: str
    fix: str = ""
    repair: Callable[[], object] | None = None


@dataclass(frozen=True)
class Needs:
    """What one game asks of its forge, beyond what every game does."""

    # The issue for commands; with none, it is found by its title.
    issue: int = 0
    fast_relay: bool = False
    # A token for the workflows to use, in place of any that they have.
    token: str = field(default="", repr=False)


NO_NEEDS = Needs()


class Admin(Protocol):
    """What `setup` and `doctor` need. It takes an administrator's token."""

    def whoami(self) -> str: ...

    def repository(self) -> Repository | None: ...

    def create(self, description: str, public: bool) -> Repository: ...

    def command_issue(self, number: int = 0) -> int | None:
        """The open issue for commands: that one, or else the first with the usual title."""

    def open_command_issue(self, text: str) -> int: ...

    def inspect(self, repository: Repository, needs: Needs = NO_NEEDS) -> list[Finding]: ...

    def lists_workflows(self) -> bool:
        """False while the forge has yet to notice workflows that were just pushed."""

    def cost(self, repository: Repository) -> str:
        """Who can see the game, and what that costs."""


COMMAND_ISSUE = "Play here: commands"
