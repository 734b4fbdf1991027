"""Taking a game to a forge."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from tenacity import Retrying, retry_if_not_result, stop_after_attempt, wait_fixed

from gitnomic.forges.interface import (
    Admin,
    Finding,
    Needs,
    Repository,
)
from gitnomic.forges.transport import Denied
from gitnomic.formats import settings
from gitnomic.model.config import Config, ForgeConfig
from gitnomic.model.problem import Invalid, Problem, Unavailable
from gitnomic.play.founding import Founding, found, optional_workflows
from gitnomic.referee.clone import REMOTE, Clone, Outrun, remote_url
from gitnomic.referee.hosting.doctor import examine
from gitnomic.referee.hosting.host import RELAY_PATH, Host, installed_relay, needs_of, workflow_of
from gitnomic.referee.wording import comments
from gitnomic.store import landing
from gitnomic.store.files import read_config, settings_with
from gitnomic.store.repo import Repo

# How many seconds a forge may take to notice a push.
_NOTICING = 60


def obtain(host: Host, repository: Repository, root: Path, founding: Founding, time: int) -> None:
    """Puts a game in `root`: the one that the repository holds, or else a new one."""
    root.mkdir(parents=True, exist_ok=True)
    repo = Repo(root)
    repo.run("init", "--quiet")
    if repository.branch and not repo.resolve("HEAD"):
        repo.run("symbolic-ref", "HEAD", f"refs/heads/{repository.branch}")
    attach(repo, repository)
    clone = Clone(root, host.forge.web_url, host.token)
    clone.fetch()
    if not (clone.upstream or clone.is_taken):
        found(root, founding, time)
        repo.run("branch", "--move", clone.branch)
    elif clone.upstream and repo.entries(clone.upstream, settings.FILE):
        repo.run("checkout", "--quiet", "-B", clone.branch, f"{REMOTE}/{clone.branch}")
    else:
        hint = "Name a new or empty repository, or one made from the template."
        raise Invalid(Problem(f"{host.where.repo} holds something that is not a game", hint=hint))


def require_attachable(repo: Repo, where: ForgeConfig, exists: bool) -> None:
    """A remote that is a folder has no name to go by, and can only be a repository that exists."""
    url = remote_url(repo)
    name = "/" + url.rstrip("/").removesuffix(".git").replace(":", "/").casefold()
    is_folder = ":" not in url or url.startswith("file:")
    if url and not (exists if is_folder else name.endswith(f"/{where.repo.casefold()}")):
        message = f"this checkout's {REMOTE} is another repository than {where.repo}"
        raise Invalid(Problem(message, hint=f"Run `git remote rename {REMOTE} upstream` first."))


def attach(repo: Repo, repository: Repository) -> None:
    if not remote_url(repo):
        repo.run("remote", "add", REMOTE, repository.clone_url)
        branch = repo.game_branch()
        repo.run("config", f"branch.{branch}.remote", REMOTE)
        repo.run("config", f"branch.{branch}.merge", f"refs/heads/{branch}")


def go_live(
    host: Host,
    repository: Repository,
    root: Path,
    wishes: Mapping[str, object],
    time: int,
    fast_relay: bool = False,
    referee_token: str = "",
) -> list[Finding]:
    """Pushes the game with its settings, and mends what can be. Returns what is then found."""
    attach(Repo(root), repository)
    clone = Clone(root, host.forge.web_url, host.token)
    with landing.locked(root):
        try:
            ahead, store, config = clone.update(), clone.open(), read_config(root)
            changes = hosted_settings(host, repository, config)
            if not config.referee:
                changes["referee"] = store.game.referee or host.admin.whoami()
            files = settings_with(root, {**changes, **wishes})
            relay = optional_workflows()[RELAY_PATH]
            if fast_relay and installed_relay(root) != relay:
                files[RELAY_PATH] = relay
            # The game and its settings go in one push, or its first run would set it up too.
            if files:
                store.commit_files(files, "Host the game", time)
            elif ahead:
                clone.push(store.head or "HEAD")
        except Outrun:
            raise Unavailable("someone else pushed meanwhile", "Run it again.") from None
    _await(lambda: not (host.admin.repository() or repository).is_empty)
    if (root / workflow_of(host)).exists():
        _await(host.admin.lists_workflows)
    # A forge takes the first branch that it is given for its default.
    repository = host.admin.repository() or repository
    refusals = mend(host.admin, repository, needs_of(root, referee_token))
    # The push has started the workflow too, but perhaps before Pages was switched on.
    with suppress(Denied):
        host.forge.publish(clone.branch)
    return [
        Finding(f.subject, False, f"{f.detail}; {refusals[f.subject]}", f.fix)
        if f.subject in refusals
        else f
        for f in examine(host, repository, root)
    ]


def hosted_settings(host: Host, repository: Repository, config: Config) -> dict[str, object]:
    """What `nomic.toml` needs on that forge. This opens the issue for commands if there is none."""
    where = host.where
    # A number from another repository means nothing in this one.
    number = config.forge.issue if config.forge.repo in ("", where.repo) else 0
    welcome = comments.welcome(pulls_wake=where.kind != "gitea")
    issue = host.admin.command_issue(number) or host.admin.open_command_issue(welcome)
    changes: dict[str, object] = {"forge.kind": where.kind, "forge.issue": issue}
    changes |= {"forge.repo": where.repo} | ({"forge.url": where.url} if where.url else {})
    if not config.site_url and repository.site_url:
        changes["site_url"] = repository.site_url
    if config.dice.source == "local":
        changes["dice.source"] = "beacon"
    return changes


def mend(admin: Admin, repository: Repository, needs: Needs) -> dict[str, str]:
    """Makes each repair, and returns why the forge refused any, by its subject."""
    refusals: dict[str, str] = {}
    tried: set[str] = set()
    # One repair may bring up another, as switching Actions on does.
    for _ in range(2):
        for finding in admin.inspect(repository, needs):
            if finding.repair and finding.subject not in tried:
                tried.add(finding.subject)
                try:
                    finding.repair()
                except Denied as denied:
                    refusals[finding.subject] = str(denied)
    return refusals


def _await(is_ready: Callable[[], bool]) -> None:
    """If it never is, or the token may not ask, the checks that follow say so."""
    waiting = Retrying(
        retry=retry_if_not_result(bool),
        wait=wait_fixed(1),
        stop=stop_after_attempt(_NOTICING),
        retry_error_callback=lambda state: None,
    )
    with suppress(Denied):
        waiting(is_ready)
