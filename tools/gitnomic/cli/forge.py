"""The options that name a forge, and the token for it."""

import os
from pathlib import Path
from typing import Literal

import click
from msgspec.structs import replace

from gitnomic.cli.context import F
from gitnomic.forges.address import resolve
from gitnomic.model.config import ForgeConfig
from gitnomic.model.problem import Unavailable
from gitnomic.referee.clone import remote_url
from gitnomic.store.files import read_config
from gitnomic.store.repo import Repo

Kind = Literal["github", "gitea"]


def forge_options(command: F) -> F:
    kinds = click.Choice(["github", "gitea"], case_sensitive=False)
    command = click.option("--repo", metavar="OWNER/NAME", help="The game's repository.")(command)
    command = click.option("--url", help="The forge's address, or its API's.")(command)
    return click.option("--forge", "kind", type=kinds, help="By default, as in nomic.toml.")(
        command
    )


def token() -> str:
    found = (os.environ.get("GITNOMIC_TOKEN") or os.environ.get("GITHUB_TOKEN") or "").strip()
    if not found or not (found.isascii() and found.isprintable()):
        hint = (
            "Put one in GITNOMIC_TOKEN. With GitHub's CLI: export GITNOMIC_TOKEN=$(gh auth token)"
        )
        wrong = "the token has characters that no token has"
        raise Unavailable(wrong if found else "there is no token for the forge", hint)
    return found


def forge_of(
    root: Path | None, kind: Kind | None, url: str | None, repo: str | None
) -> ForgeConfig:
    """The options, and then what the game and its checkout say."""
    known = read_config(root).forge if root else ForgeConfig()
    named = replace(known, kind=kind or known.kind, url=url or known.url, repo=repo or known.repo)
    return resolve(named, os.environ, remote_url(Repo(root)) if root else "")
