"""What a workflow can do of `setup`, for a game made from the template. It names the rest."""

from contextlib import suppress
from pathlib import Path

from gitnomic.forges.interface import Finding, Needs
from gitnomic.forges.transport import Denied
from gitnomic.model.config import owner_of
from gitnomic.referee.clone import Clone, Outrun
from gitnomic.referee.hosting import doctor, setup
from gitnomic.referee.hosting.host import Host
from gitnomic.referee.memory import Notice, Passage, memory_files, read_memory
from gitnomic.referee.wording import markup
from gitnomic.store import landing
from gitnomic.store.files import read_config, settings_with
from gitnomic.store.store import read_game

_KEY = "setup-0"
_TRIES = 3
_DONE = "### The game is ready\n\nPlayers can `/join` here, and the referee can then `/start`."
_LEFT = "A workflow may not change these settings, so they are left to you."
_AFTER = "Then run **Publish** on the Actions tab, or make any move, and the site will be at {}"


def is_due(root: Path) -> bool:
    """A game that has begun keeps the dice that it began with."""
    return not read_config(root).forge.repo and read_game(root).phase == "lobby"


def set_up(host: Host, root: Path, time: int) -> list[str]:
    """Returns any warning, since the game can be played even if this is refused."""
    clone = Clone(root, host.forge.web_url, host.token)
    with landing.locked(root):
        for _ in range(_TRIES):
            try:
                with suppress(Outrun):
                    clone.update()
                    return _set_up(host, clone, time) if is_due(root) else []
            except Denied as denied:
                return [f"the game could not be set up, and the next run tries again: {denied}"]
    return ["the main branch kept moving, so the next run sets the game up"]


def _set_up(host: Host, clone: Clone, time: int) -> list[str]:
    store, config, repository = clone.open(), read_config(clone.root), host.admin.repository()
    if repository is None:
        return [f"the forge shows no repository {host.where.repo}"]
    changes = setup.hosted_settings(host, repository, config)
    needs = Needs(int(str(changes["forge.issue"])))
    setup.mend(host.admin, repository, needs)
    found = [
        *host.admin.inspect(repository, needs),
        doctor.referee_finding(host, repository, config),
    ]
    owner = owner_of(host.where.repo) if repository.owned_by_person else ""
    # It goes with the settings and is posted as any reply is, so that a crash cannot lose it.
    memory = read_memory(clone.root, store.game)
    site = str(changes.get("site_url", config.site_url))
    memory.outbox[_KEY] = Notice(needs.issue, _note(found, config.referee or owner, site))
    files = settings_with(clone.root, changes) | memory_files(clone.root, memory)
    store.commit_files(files, "Host the game", time)
    return []


def _note(found: list[Finding], reader: str, site: str) -> list[Passage]:
    left = [_step(finding) for finding in found if not finding.ok]
    rest = [
        Passage(_LEFT, (reader,) if reader else ()),
        Passage(markup.bullets(left)),
    ]
    return [Passage(_DONE), *(rest if left else ()), Passage(_AFTER.format(site))]


def _step(finding: Finding) -> str:
    """Where the token may not look, the detail is only its refusal, and is left out."""
    detail = "" if finding.ok is None else f" {markup.plain(finding.detail)}."
    return f"[ ] **{finding.subject}:**{detail} {markup.message(finding.fix)}"
