"""Perform: make the forge show what the pushed game says. Every step is safe to repeat."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from gitnomic.forges.interface import Forge
from gitnomic.forges.snapshot import Comment, PullRequest
from gitnomic.forges.transport import Denied, Full, Locked
from gitnomic.model.game import Game
from gitnomic.referee.memory import Memory
from gitnomic.referee.observe.observation import Observation
from gitnomic.referee.wording import comments, markup, mirrors

# A forge takes a while to see that a head has reached main, and closing first would hide that.
_MERGE_PATIENCE = 600


@dataclass(frozen=True)
class Deed:
    """One write. `subject` is the comment to edit or delete, and `text` a body or a head.

    For a mirror, `subject` is the proposal, and `text` names the deed in the memory's `refused`.
    """

    kind: Literal["post", "edit", "delete", "close", "merge", "open", "follow", "tidy"]
    issue: int
    text: str = ""
    subject: int = 0
    key: str = ""

    def __str__(self) -> str:
        what = {
            "post": "comment on",
            "edit": "update the comment on",
            "delete": "delete a doubled comment on",
            "close": "close",
            "merge": "mark as merged",
            "open": "open a pull request for",
            "follow": "update the branch of",
            "tidy": "delete the branch of",
        }
        whose = f"proposal {self.subject}" if self.is_for_a_mirror else f"#{self.issue}"
        return f"{what[self.kind]} {whose}"

    @property
    def is_for_a_mirror(self) -> bool:
        return self.kind in ("open", "follow", "tidy")


@dataclass
class Result:
    done: list[Deed] = field(default_factory=list)
    # The accounts that the posts turned out to come from.
    voices: set[int] = field(default_factory=set)
    # Comments that can never be posted, because their issue is deleted or locked.
    abandoned: set[str] = field(default_factory=set)
    denied: list[Denied] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # Posts whose issue takes no more comments.
    turned_away: list[Deed] = field(default_factory=list)


def own_comments(found: Iterable[Comment], memory: Memory) -> dict[tuple[int, str], list[Comment]]:
    """The engine's comments by issue and purpose, oldest first."""
    own: dict[tuple[int, str], list[Comment]] = {}
    for _, comment in sorted({comment.id: comment for comment in found}.items()):
        if key := markup.own_key(comment, memory.voices):
            own.setdefault((comment.issue, key), []).append(comment)
    return own


def doubles(own: dict[tuple[int, str], list[Comment]]) -> list[Deed]:
    return [Deed("delete", c.issue, subject=c.id) for group in own.values() for c in group[1:]]


def deeds(game: Game, memory: Memory, seen: Observation) -> Iterator[Deed]:
    """What the forge still lacks."""
    snapshot = seen.snapshot
    on_pulls = [comment for pull in snapshot.pulls.values() for comment in pull.comments]
    own = own_comments([*on_pulls, *snapshot.comments], memory)
    yield from doubles(own)
    # A notice for an issue that is full is posted on another.
    posted = {key for _, key in own}
    for key, owed in sorted(memory.outbox.items(), key=lambda item: _in_order(item[0])):
        if key not in posted:
            yield Deed("post", owed.issue, comments.notice(key, owed, memory), key=key)
    for number, pull in sorted(snapshot.pulls.items()):
        if number in memory.pulls:
            yield from _comment(
                pull, comments.on_pull(game, memory, pull, seen.previews.get(number)), own
            )
        if number in seen.decided and pull.state == "open":
            yield from _finish(pull, memory, seen, own)
    if seen.has_mirrors:
        owed_mirrors = _mirrors(game, memory, seen)
        yield from (deed for deed in owed_mirrors if memory.refused.get(deed.subject) != deed.text)


def _mirrors(game: Game, memory: Memory, seen: Observation) -> Iterator[Deed]:
    """A mirror that someone has closed stays closed, and its comment says how to vote."""
    for proposal in game.proposals.values():
        number = memory.pull_of(proposal)
        pull, trail = seen.snapshot.pulls.get(number), seen.trails.get(number)
        if not number:
            yield Deed("open", 0, "open", proposal.number)
        elif proposal.pull or not (pull and trail and pull.state == "open"):
            continue
        elif trail.head == pull.head and not mirrors.is_shown_by(proposal, trail.digest):
            yield Deed("follow", number, f"{proposal.label} after {pull.head}", proposal.number)


def _in_order(key: str) -> tuple[bool, list[int]]:
    """Replies in the order of their comments, and then the news."""
    return key.startswith("news"), [int(part) for part in key.split("-")[1:]]


def _comment(
    pull: PullRequest, text: str, own: dict[tuple[int, str], list[Comment]]
) -> Iterator[Deed]:
    posted = own.get((pull.number, comments.PROPOSAL))
    if posted and not text:
        yield Deed("delete", pull.number, subject=posted[0].id)
    elif posted and not markup.same(posted[0].body, text):
        yield Deed("edit", pull.number, text, posted[0].id)
    elif text and not posted:
        yield Deed("post", pull.number, text)


def _finish(
    pull: PullRequest, memory: Memory, seen: Observation, own: dict[tuple[int, str], list[Comment]]
) -> Iterator[Deed]:
    tracked = memory.pulls.get(pull.number)
    ended = tracked.outcome.closed or 0 if tracked and tracked.outcome else 0
    if any(closing.time >= ended for closing in pull.closings):
        key = f"reopened-{len(pull.closings)}"
        if (pull.number, key) not in own:
            yield Deed("post", pull.number, comments.reopened(key, seen.decided[pull.number]))
    elif (
        tracked
        and tracked.merged == pull.head
        and seen.snapshot.time < tracked.merged_at + _MERGE_PATIENCE
    ):
        yield Deed("merge", pull.number, pull.head)
        return
    yield Deed("close", pull.number)


def perform(
    forge: Forge, todo: Iterable[Deed], child_of: Callable[[str], str], result: Result | None = None
) -> Result:
    """A write that the forge denies does not hold up the others. `result` is added to."""
    result = result or Result()
    for deed in todo:
        try:
            match deed.kind:
                case "post":
                    author = forge.post(deed.issue, deed.text).author
                    result.voices.update([author.id] if author else [])
                case "edit":
                    forge.edit(deed.subject, deed.text)
                case "delete":
                    forge.delete(deed.subject)
                case "close":
                    forge.close(deed.issue)
                case "open" | "follow" | "tidy":
                    # These take git too, and `perform.mirrors` does them.
                    continue
                case "merge":
                    if advice := forge.mark_merged(deed.issue, child_of(deed.text)):
                        forge.close(deed.issue)
                        result.done.append(Deed("close", deed.issue))
                        result.warnings = [*dict.fromkeys([*result.warnings, advice])]
                        continue
            result.done.append(deed)
        except Denied as denied:
            if isinstance(denied, Full):
                result.turned_away.append(deed)
            elif denied.status in (404, 410) or isinstance(denied, Locked):
                result.abandoned.update([deed.key] if deed.key else [])
            else:
                result.denied.append(denied)
    return result
