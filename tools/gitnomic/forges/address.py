"""Which forge a game is on, from whatever names it."""

import re
from collections.abc import Mapping
from urllib.parse import urlsplit

from msgspec.structs import replace

from gitnomic.forges.interface import Admin, Witness
from gitnomic.model.config import ForgeConfig
from gitnomic.model.problem import Invalid, Problem

_REPO = re.compile(r"[\w.-]+/[\w.-]+", re.ASCII)
_REMOTE = re.compile(r"(?:(https?)://|ssh://)?(?:[^@/]+@)?([\w.-]+(?::\d+)?)[:/](.+?)(?:\.git)?/?")


def resolve(named: ForgeConfig, environ: Mapping[str, str], remote: str) -> ForgeConfig:
    """`named`, with its gaps filled from a workflow's environment and then the git remote."""
    url, repo = named.url, named.repo.strip("/").removesuffix(".git")
    url = url or environ.get(
        "GITHUB_API_URL" if named.kind == "github" else "GITHUB_SERVER_URL", ""
    )
    repo = repo or environ.get("GITHUB_REPOSITORY", "")
    if not remote.startswith(".") and (found := _REMOTE.fullmatch(remote)):
        steps = f"/{found[3]}".split("/")
        folders = steps[:-2]
        repo = repo or "/".join(steps[-2:])
        # A host in an ssh address may be an alias, and the token must not go to a guess.
        url = url or (f"{found[1]}://{found[2]}{'/'.join(folders)}" if found[1] else "")
    if not _REPO.fullmatch(repo):
        message = f"`{repo}` is not OWNER/NAME" if repo else "this game has no forge yet"
        raise Invalid(Problem(message, hint="Run `gitnomic setup OWNER/NAME`, or give --repo."))
    if named.kind == "gitea" and not url:
        raise Invalid(Problem("Gitea needs an address", hint="Give --url https://HOST."))
    url = url and _web_address(url)
    return replace(
        named, url=url.rstrip("/").removesuffix(".git").removesuffix(f"/{repo}"), repo=repo
    )


def _web_address(given: str) -> str:
    """A slip such as `http:/host` must not send the token to a host called http."""
    url = given if ":/" in given else f"https://{given}"
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return url
    except ValueError:
        pass
    raise Invalid(Problem(f"`{given}` is not a web address", hint="Give --url https://HOST."))


def is_elsewhere(url: str, remote: str) -> bool:
    """Whether the git remote is on a host, and not on that of the forge at `url`."""
    found = None if remote.startswith(".") else _REMOTE.fullmatch(remote)
    host = (urlsplit(url).hostname or "github.com").removeprefix("api.")
    return found is not None and found[2].partition(":")[0].casefold() != host


def connect(where: ForgeConfig, token: str) -> Witness:
    """Only that kind of forge is imported, since pydantic's models are slow to build."""
    if where.kind == "gitea":
        from gitnomic.forges.gitea import Gitea

        return Gitea(where.url, where.repo, token)
    from gitnomic.forges.github import GitHub

    return GitHub(where.url, where.repo, token)


def administer(where: ForgeConfig, token: str) -> Admin:
    from gitnomic.forges.gitea import Gitea
    from gitnomic.forges.gitea_admin import GiteaAdmin
    from gitnomic.forges.github import GitHub
    from gitnomic.forges.github_admin import GitHubAdmin

    if where.kind == "gitea":
        return GiteaAdmin(Gitea(where.url, where.repo, token))
    return GitHubAdmin(GitHub(where.url, where.repo, token))
