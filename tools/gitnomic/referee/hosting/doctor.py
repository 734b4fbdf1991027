"""Checking that all is well with a hosted game."""

from collections.abc import Iterator
from pathlib import Path

from gitnomic.chat.connect import SLACK_TOKEN
from gitnomic.forges.interface import (
    FAST_RELAY,
    Finding,
    Repository,
)
from gitnomic.model.config import Config, owner_of
from gitnomic.model.problem import Invalid
from gitnomic.referee.hosting.host import Host, installed_relay, needs_of, workflow_of
from gitnomic.referee.memory import read_memory
from gitnomic.store import landing
from gitnomic.store.files import read_config
from gitnomic.store.repo import Repo
from gitnomic.store.state_files import SEALED
from gitnomic.store.store import load


def examine(host: Host, repository: Repository, root: Path) -> list[Finding]:
    config = read_config(root)
    own = [*_game(root), *_settings(host, repository, config, root)]
    return [*own, *host.admin.inspect(repository, needs_of(root))]


def referee_finding(host: Host, repository: Repository, config: Config) -> Finding:
    owner = owner_of(host.where.repo)
    if config.referee or repository.owned_by_person:
        return Finding("Referee", True, config.referee or f"{owner}, who owns the repository")
    detail = f"none is named, and {owner} is an organisation"
    return Finding("Referee", False, detail, 'Set referee = "LOGIN" in nomic.toml.')


def _game(root: Path) -> Iterator[Finding]:
    try:
        with landing.locked(root):
            read_memory(root, load(root).game)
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
    if host.where.kind == "github" and installed_relay(root) and not needs_of(root).fast_relay:
        fix = "Run `gitnomic upgrade`, and push. `setup --fast-relay` installs one that works."
        yield Finding("Old relay", False, f"{FAST_RELAY} fails on every proposal", fix)
    if missing := [p for p in (workflow_of(host), "tools/gitnomic") if not (root / p).exists()]:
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
    if config.chat.slack_channel and "slack" not in config.chat.played:
        detail = f"posts go to {config.chat.slack_channel} if the workflow has its token"
        yield Finding("Slack", None, detail, f"Keep the bot token in the secret {SLACK_TOKEN}.")
