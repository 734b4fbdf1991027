"""`setup` and `doctor`."""

import os
from pathlib import Path

import click

from gitnomic.bots import checkup
from gitnomic.chat import tokens
from gitnomic.cli import context, output
from gitnomic.cli.forge import Kind, forge_of, forge_options, token
from gitnomic.forges.address import administer, connect
from gitnomic.forges.interface import Finding, Repository
from gitnomic.model.config import ForgeConfig
from gitnomic.model.problem import Invalid, Problem
from gitnomic.play.founding import Founding, is_vacant
from gitnomic.referee.hosting.doctor import examine
from gitnomic.referee.hosting.host import Host
from gitnomic.referee.hosting.setup import go_live, obtain, require_attachable
from gitnomic.store import shipped
from gitnomic.store.files import find_root, read_config
from gitnomic.store.repo import Repo

_MARKS = {True: ("ok ", "green"), False: ("FIX", "red"), None: (" ? ", "yellow")}


def _host(where: ForgeConfig) -> Host:
    secret = token()
    return Host(where, connect(where, secret), administer(where, secret), secret)


def _game_at(folder: Path) -> Path | None:
    try:
        return find_root(folder)
    except Invalid:
        return None


@click.command()
@click.argument("name", metavar="[OWNER/NAME]", required=False)
@forge_options
@click.option(
    "--private",
    is_flag=True,
    help="If the repository must be made, make it private. On GitHub, collaborators on a personal "
    "repository can write to it, and so are trusted.",
)
@click.option(
    "--rules",
    "starter",
    metavar="STARTER",
    help=f"For a new game; by default, {shipped.DEFAULT_STARTER}.",
)
@click.option("--slack-channel", metavar="ID", help="Where to post, such as C0123ABCD.")
@click.option(
    "--fast-relay",
    is_flag=True,
    help="On GitHub, also wake the referee for a pull request that has a conflict, or that comes "
    "from a brand-new account.",
)
def setup(
    name: str | None,
    kind: Kind | None,
    url: str | None,
    repo: str | None,
    private: bool,
    starter: str | None,
    slack_channel: str | None,
    fast_relay: bool = False,
) -> None:
    """Put a game on GitHub or Gitea, ready to play.

    Inside a game, this hosts that game. Anywhere else it makes a folder NAME, with the game
    that the repository holds or else a new one. It is safe to run again.

    On Gitea the workflows need a token of their own. Unless they have one, yours is stored as the
    secret GITNOMIC_TOKEN. To store another, put it in GITNOMIC_REFEREE_TOKEN.
    """
    root = _game_at(context.folder())
    if root and starter:
        raise click.UsageError(f"--rules is for a new game, and {root} is one already.")
    host = _host(forge_of(root, kind, url, name or repo))
    if fast_relay and host.where.kind != "github":
        raise click.UsageError("--fast-relay is for GitHub. Gitea needs no relay.")
    folder = root or context.folder() / host.where.repo.partition("/")[2]
    is_game = (folder / "nomic.toml").is_file()
    existing = host.admin.repository()
    if is_game:
        require_attachable(Repo(folder), host.where, existing is not None)
    elif not is_vacant(folder):
        raise Invalid(Problem(f"{folder} already holds something", hint="Run it somewhere else."))
    rules = shipped.starter(starter or shipped.DEFAULT_STARTER)
    title = read_config(folder).title if is_game else folder.name.replace("-", " ").capitalize()
    repository = existing or host.admin.create(f"{title}: a game of Nomic", not private)
    if not is_game:
        obtain(host, repository, folder, Founding(rules, title), context.now())
    wishes = {"chat.slack_channel": slack_channel} if slack_channel else {}
    theirs = os.environ.get("GITNOMIC_REFEREE_TOKEN", "").strip()
    found = go_live(host, repository, folder, wishes, context.now(), fast_relay, theirs)
    sound = _show(host, repository, found)
    where = f"\nThe game is at {repository.url}, and your copy is in {folder}."
    output.line(where, fg="green" if sound else None)
    if not all(finding.ok for finding in found):
        output.line(
            "It may not play until each line marked FIX or ? above is seen to.", fg="yellow"
        )
    issue = f"{repository.url}/issues/{read_config(folder).forge.issue}"
    output.hint(f"Players say /join at {issue}, and then the referee says /start.")
    click.get_current_context().exit(0 if sound else 1)


@click.command()
@forge_options
def doctor(kind: Kind | None, url: str | None, repo: str | None) -> None:
    """Check a hosted game and its chat bots, and name each fix. It changes nothing."""
    root = context.root()
    config = read_config(root)
    bots = list(checkup.examine(config, tokens.with_kept(config.chat, os.environ)))
    if bots and not (config.forge.repo or kind or url or repo):
        click.get_current_context().exit(0 if _list(bots) else 1)
    host = _host(forge_of(root, kind, url, repo))
    repository = host.admin.repository()
    if repository is None:
        hint = f"Run `gitnomic setup {host.where.repo}`, or check the token."
        raise Invalid(Problem(f"the forge shows no repository {host.where.repo}", hint=hint))
    found = [*examine(host, repository, root), *bots]
    sound = _show(host, repository, found)
    if any(finding.repair for finding in found):
        output.hint("`gitnomic setup` changes the forge's settings for you.")
    click.get_current_context().exit(0 if sound else 1)


def _show(host: Host, repository: Repository, found: list[Finding]) -> bool:
    sound = _list(found)
    output.line(f"\n{host.admin.cost(repository)}")
    return sound


def _list(found: list[Finding]) -> bool:
    for finding in found:
        mark, colour = _MARKS[finding.ok]
        output.line(f"{mark} {finding.subject}: {finding.detail}", fg=colour)
        output.hint("" if finding.ok else f"  {finding.fix}")
    return all(finding.ok is not False for finding in found)
