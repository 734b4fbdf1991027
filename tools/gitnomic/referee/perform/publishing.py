"""Seeing that the site shows the game as it stands, however many tries that takes."""

from dataclasses import dataclass, field, replace

import msgspec

from gitnomic.forges.interface import PUBLISH_WORKFLOW, Forge, Publication, Upkeep
from gitnomic.forges.transport import Denied
from gitnomic.model import clock
from gitnomic.model.config import Config
from gitnomic.model.game import Game
from gitnomic.referee.clone import Clone
from gitnomic.referee.perform.marks import Marks, reached
from gitnomic.store import state_files

# The marks: the last record that publishing was asked for, when, and the last one seen published.
_ASKED, _ASKED_AT, _UP = "site", "site-asked", "site-up"
_LATE = 15 * clock.MINUTE
# Where Pages is off, every try fails and sends the host an e-mail.
_QUICK_TRIES, _SLOW_TRY = 3, 6 * clock.HOUR
_FAILED = f"{PUBLISH_WORKFLOW} failed, so the site lags. Its log, or `gitnomic doctor`, says why."


@dataclass(frozen=True)
class Site:
    """`edition` is the latest version of the rules that the site is known to show."""

    edition: int | None = None
    # Whether the latest version is on its way, and worth waiting for.
    coming: bool = False
    marks: dict[str, int] = field(default_factory=dict)
    warnings: tuple[str, ...] = ()


class _Stage(msgspec.Struct):
    seq: int = 0
    edition: int = 0


def keep_up(
    forge: Forge, clone: Clone, config: Config, game: Game, marks: Marks, now: int, again: bool
) -> Site:
    """Starts publishing if it is due. `again` says that something besides the game has changed."""
    if reached(marks, _UP, -1) >= game.seq and not again:
        return Site(game.edition)
    # Until a game is played or set up, or where it has no such workflow, the host publishes it.
    is_ours = any(clone.root.glob(f".git*/workflows/{PUBLISH_WORKFLOW}"))
    if not (is_ours and (game.seq or config.forge.repo)):
        return Site(game.edition)
    up = Site(game.edition, marks={_ASKED: game.seq, _UP: game.seq})
    asked = reached(marks, _ASKED, -1) >= game.seq and not again
    runs = forge.publications(clone.branch) if isinstance(forge, Upkeep) else None
    if runs is None:
        # Where the forge does not tell how a run ends, asking is all that can be done.
        return up if asked or (site := _ask(forge, clone, game, now)).coming else site
    latest = runs[0] if runs else Publication("", 0, "running")
    # A shallow clone may lack the run's commit, which is worth fetching only if it may be current.
    stage = _stage(clone, latest.commit, fetch=asked)
    current = stage.seq >= game.seq and not again
    if current and latest.state == "done":
        return up
    asked_at = reached(marks, _ASKED_AT)
    waited = now - max(asked_at, latest.time if current else 0)
    # A run takes a moment to be listed, and on Gitea it must first find a runner.
    has_failed = current and latest.state == "failed" and latest.time >= asked_at
    tries = sum(run.commit == latest.commit for run in runs)
    if not (asked or current) or waited >= _SLOW_TRY or (has_failed and tries < _QUICK_TRIES):
        site = _ask(forge, clone, game, now)
    else:
        site = Site(coming=waited < _LATE)
    return replace(
        site,
        edition=stage.edition if latest.state == "done" and stage.seq >= 0 else None,
        coming=site.coming and latest.state != "failed",
        warnings=site.warnings or ((_FAILED,) if has_failed else ()),
    )


def _ask(forge: Forge, clone: Clone, game: Game, now: int) -> Site:
    try:
        forge.publish(clone.branch)
    except Denied as denied:
        # A host who has switched Actions off hears of it with each move, and not from idle runs.
        is_idle = denied.status == 404 and not clone.has_pushed
        warning = f"{PUBLISH_WORKFLOW} was not started, and the next run tries again: {denied}"
        return Site(warnings=() if is_idle else (warning,))
    return Site(coming=True, marks={_ASKED: game.seq, _ASKED_AT: now})


def _stage(clone: Clone, commit: str, fetch: bool) -> _Stage:
    """How far the game had got in that commit."""
    if not (commit and (clone.present([commit]) or (fetch and clone.fetch_commit(commit)))):
        return _Stage(-1)
    blob = clone.repo.entries(commit, state_files.MAIN).get(state_files.MAIN)
    return msgspec.json.decode(clone.repo.blob(blob), type=_Stage) if blob else _Stage()
