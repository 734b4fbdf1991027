"""Taking a game to a forge, and checking that all is still well there."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tenacity import Retrying, retry_if_not_result, stop_after_attempt, wait_fixed

from gitnomic.chat.connect import SLACK_TOKEN
from gitnomic.forges.interface import (
    FAST_RELAY,
    REFEREE_WORKFLOW,
    Admin,
    Finding,
    Forge,
    Needs,
    Repository,
)
from gitnomic.forges.transport import Denied
from gitnomic.formats import settings
from gitnomic.model.config import Config, ForgeConfig
from gitnomic.model.problem import Invalid, Problem, Unavailable
from gitnomic.play.founding import Founding, found, optional_workflows
from gitnomic.referee import comments, ledger
from gitnomic.referee.clone import REMOTE, Clone, Outrun, remote_url
from gitnomic.referee.run import SEALED
from gitnomic.store import landing
from gitnomic.store.files import read_config, settings_with
from gitnomic.store.repo import Repo
from gitnomic.store.store import load

WELCOME = comments.WELCOME
_FAST_RELAY = f".github/workflows/{FAST_RELAY}"
# How many seconds a forge may take to list new workflows.
_LISTING = 60


@dataclass(frozen=True)
class Host:
    where: ForgeConfig
    forge: Forge
    admin: Admin
    token: str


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
            relay = optional_workflows()[_FAST_RELAY]
            if fast_relay and _fast_relay(root) != relay:
                files[_FAST_RELAY] = relay
            # The game and its settings go in one push, or its first run would set it up too.
            if files:
                store.commit_files(files, "Host the game", time)
            elif ahead:
                clone.push(store.head or "HEAD")
        except Outrun:
            raise Unavailable("someone else pushed meanwhile", "Run it again.") from None
    if (root / _workflow(host)).exists():
        _await_workflows(host.admin)
    # A forge takes the first branch that it is given for its default.
    repository = host.admin.repository() or repository
    refusals = mend(host.admin, repository, _needs(root, referee_token))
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


def _await_workflows(admin: Admin) -> None:
    """If they never come, or the token may not ask, the checks that follow say so."""
    waiting = Retrying(
        retry=retry_if_not_result(bool),
        wait=wait_fixed(1),
        stop=stop_after_attempt(_LISTING),
        retry_error_callback=lambda state: None,
    )
    with suppress(Denied):
        waiting(admin.lists_workflows)


def _workflow(host: Host) -> str:
    return f".{host.where.kind}/workflows/{REFEREE_WORKFLOW}"


def _fast_relay(root: Path) -> bytes:
    file = root / _FAST_RELAY
    return file.read_bytes().replace(b"\r\n", b"\n") if file.is_file() else b""


def _needs(root: Path, token: str = "") -> Needs:
    asked_for = _fast_relay(root) == optional_workflows()[_FAST_RELAY]
    return Needs(read_config(root).forge.issue, asked_for, token)


def examine(host: Host, repository: Repository, root: Path) -> list[Finding]:
    config = read_config(root)
    own = [*_game(root), *_settings(host, repository, config, root)]
    return [*own, *host.admin.inspect(repository, _needs(root))]


def referee_finding(host: Host, repository: Repository, config: Config) -> Finding:
    owner = host.where.repo.partition("/")[0]
    if config.referee or repository.owned_by_person:
        return Finding("Referee", True, config.referee or f"{owner}, who owns the repository")
    detail = f"none is named, and {owner} is an organisation"
    return Finding("Referee", False, detail, 'Set referee = "LOGIN" in nomic.toml.')


def _game(root: Path) -> Iterator[Finding]:
    try:
        with landing.locked(root):
            ledger.read_ledger(root, load(root).game)
    except Invalid as invalid:
        yield Finding("Game", False, str(invalid.problems[0]), invalid.problems[0].hint)
        return
    if (root / SEALED).exists():
        fix = "Run the referee workflow again; its log says why the beacon was not reached."
        yield Finding("Game", False, "moves are waiting for a round of the beacon", fix)
    else:
        yield Finding("Game", True, "its files are as the engine left them")


def _settings(host: Host, repository: Repository, config: Config, root: Path) -> Iterator[Finding]:
    branch = Repo(root).game_branch()
    if repository.branch != branch:
        detail = f"the game is on {branch}, and the default branch is {repository.branch}"
        fix = f"Make {branch} the default branch, or run `git switch {repository.branch}`."
        yield Finding("Branch", False, detail, fix)
    if host.where.kind == "github" and _fast_relay(root) and not _needs(root).fast_relay:
        fix = "Run `gitnomic upgrade`, and push. `setup --fast-relay` installs one that works."
        yield Finding("Old relay", False, f"{FAST_RELAY} fails on every proposal", fix)
    if missing := [p for p in (_workflow(host), "tools/gitnomic") if not (root / p).exists()]:
        fix = "Run `gitnomic upgrade`, and push."
        yield Finding("Engine", False, f"the game lacks {' and '.join(missing)}", fix)
    yield referee_finding(host, repository, config)
    dice = {
        "beacon": (True, "from the drand beacon"),
        "local": (False, "from the runner, so whoever can repeat a run can roll again"),
        "rehearsal": (None, "from a seed that anyone can read; fit for a rehearsal only"),
    }
    fix = 'Set source = "beacon" under [dice] in nomic.toml.'
    yield Finding("Dice", *dice[config.dice.source], fix)
    if not config.forge.issue:
        fix = "Set issue = N under [forge] in nomic.toml."
        yield Finding("News", False, "nomic.toml names no issue to post it on", fix)
    if config.chat.slack_channel:
        detail = f"posts go to {config.chat.slack_channel} if the workflow has its token"
        yield Finding("Slack", None, detail, f"Keep the bot token in the secret {SLACK_TOKEN}.")
