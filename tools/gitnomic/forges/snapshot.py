"""What a forge held at one moment, in words that belong to no one forge."""

from typing import Literal

from msgspec import Struct


class Account(Struct, frozen=True):
    """A login can pass to someone else; `id` cannot."""

    id: int
    login: str
    bot: bool = False


class Comment(Struct, frozen=True):
    """A comment on an issue or pull request. A deleted account's has no author."""

    id: int
    issue: int
    author: Account | None
    body: str
    time: int
    updated: int
    edited: bool = False


def opening(issue: int, author: Account | None, body: str, time: int, edited: bool) -> Comment:
    """An issue's description, as a comment. Its id is negative, so that it is no real one's."""
    return Comment(-issue, issue, author, body, time, time, edited)


class Aside(Struct, frozen=True):
    """A review that is no vote, and its text."""

    author: Account | None
    body: str
    time: int


class Review(Struct, frozen=True):
    """An approval or a request for changes, as it was submitted, even if since dismissed.

    `commit` is the forge's claim, and GitHub moves it after a force-push or a merge.
    `place` ranks it among the ids of comments, where the forge numbers both in one sequence.
    """

    id: int
    author: Account | None
    choice: Literal["for", "against"]
    time: int
    commit: str
    place: int = 0


class ForcePush(Struct, frozen=True):
    """A commit that the forge no longer knows is empty."""

    time: int
    before: str
    after: str


class Closing(Struct, frozen=True):
    """`place` is as a review's."""

    time: int
    actor: Account | None
    place: int = 0


class PullRequest(Struct, frozen=True):
    """`orphaned` means that the fork it came from is gone.

    `wakes` is false where a comment or review on it starts no run that could push.
    `branch` is where its head is, if that is in the game's own repository and not in a fork.
    """

    number: int
    title: str
    author: Account | None
    state: Literal["open", "closed", "merged"]
    draft: bool
    base: str
    head: str
    created: int
    orphaned: bool = False
    reviews: tuple[Review, ...] = ()
    comments: tuple[Comment, ...] = ()
    force_pushes: tuple[ForcePush, ...] = ()
    closings: tuple[Closing, ...] = ()
    asides: tuple[Aside, ...] = ()
    wakes: bool = True
    branch: str = ""

    @property
    def last_forced(self) -> int:
        """When it was last force-pushed; 0 if it never was."""
        return max((push.time for push in self.force_pushes), default=0)


class Watch(Struct, frozen=True):
    """What to read besides the open pull requests.

    Every pull request in `pulls` is read, open or not. `closed` says which are likely closed,
    which saves a request.
    """

    since: int = 0
    pulls: frozenset[int] = frozenset()
    closed: frozenset[int] = frozenset()


class Snapshot(Struct, frozen=True):
    """`time` is the forge's clock before anything was read, so nothing earlier is missing.

    `me` owns the token, and `comments` are those written or edited since the watch's time.
    `openings` are the descriptions of the issues opened since then.
    `warnings` name whatever the forge would not show.
    """

    time: int
    me: Account
    pulls: dict[int, PullRequest]
    comments: tuple[Comment, ...]
    openings: tuple[Comment, ...] = ()
    warnings: tuple[str, ...] = ()


class Push(Struct, frozen=True):
    """A move of the game's branch, at the forge's own time. `before` is empty if not known."""

    time: int
    before: str
    after: str
