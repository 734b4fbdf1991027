"""What a run has to deal with, in order. An agenda is whole in itself, so it can be sealed."""

from msgspec import Struct
from msgspec.structs import replace

from gitnomic.forges.snapshot import Account
from gitnomic.model.identity import FORGE, Identity
from gitnomic.model.inputs import origin_of
from gitnomic.model.problem import Problem
from gitnomic.model.proposal import Choice, Draft


class Content(Struct, frozen=True, omit_defaults=True):
    """What a head holds. `draft` is None if it is invalid or touches nothing of the game's."""

    draft: Draft | None = None
    problems: tuple[Problem, ...] = ()
    # Its commits that the main branch lacks, newest first.
    commits: tuple[str, ...] = ()
    merges: bool = False
    # Set if what it holds must not be stored.
    withheld: bool = False
    # Set if its files were not read, since its author is not a player.
    unread: bool = False

    @property
    def digest(self) -> str:
        return self.draft.digest if self.draft else ""


class Spell(Struct, frozen=True):
    """The commits that may have been the head between two force-pushes. `end` 0 means now."""

    start: int
    end: int
    commits: tuple[str, ...]


class Trail(Struct, frozen=True, omit_defaults=True):
    """Where a pull request's head is, and where it has been since the last run.

    `spells` is empty if it has not moved. `digests` has the changes of each commit in them,
    as far as they could be read, and `rewritten` is when `commit_id`s may last have been moved.
    """

    head: str
    digest: str
    commits: int
    merges: bool
    forced: int = 0
    rewritten: int = 0
    spells: tuple[Spell, ...] = ()
    digests: dict[str, str] = {}


class _Event(Struct, frozen=True, omit_defaults=True, tag_field="kind"):
    """Tags and the names of fields are stored in a sealed batch, and so never change."""

    time: int


def reply_key(comment: int) -> str:
    """Names the answer to a comment, or to the description of an issue."""
    return f"reply-{comment}" if comment > 0 else f"opening-{-comment}"


def bulletin_key(seq: int, time: int) -> str:
    """Names the news of an agenda that goes from record `seq` up to that time."""
    return f"news-{seq}-{time}"


def comment_origin(comment: int, issue: int) -> str:
    return f"comment:{comment}" if comment > 0 else f"issue:{issue}"


def review_origin(review: int) -> str:
    return f"review:{review}"


def closing_origin(pull: int, count: int) -> str:
    return f"pull:{pull}:closed:{count}"


def message_of(origin: str) -> str:
    """The origin of the comment that a command's origin is in."""
    return ":".join(origin.split(":")[:2])


def identity_of(account: Account) -> Identity:
    return Identity(account.login, FORGE, str(account.id))


class CommentSeen(_Event, frozen=True, tag="remark"):
    """A comment, as the lines that are its author's own, each with its attachment.

    A line that must not be stored is left out, and `withheld` has the reason by its place.
    """

    id: int
    issue: int
    author: Account
    lines: tuple[tuple[str, str], ...]
    edited: bool = False
    withheld: dict[int, str] = {}

    @property
    def origin(self) -> str:
        return comment_origin(self.id, self.issue)


class CommandSeen(_Event, frozen=True, tag="order"):
    """One command of a comment, once the rules have said that it is one."""

    comment: int
    issue: int
    author: Account
    text: str
    attachment: str = ""
    place: int = 0
    # Why it is turned down, if it is.
    withheld: str = ""
    # The proposals on which its comment holds different votes. 0 is the one that it stands under.
    contested: tuple[int, ...] = ()

    @property
    def origin(self) -> str:
        return origin_of(comment_origin(self.comment, self.issue), self.place)


class Ballot(_Event, frozen=True, tag="ballot"):
    """A vote on a pull request, by a review that names `commit` or else by the command `order`.

    The words of `order` are what is cast, and `choice` then says only what evidence they need.
    One that is `cleared` has waited for the revision that it is known to be about.
    """

    pull: int
    author: Account | None
    choice: Choice
    review: int = 0
    commit: str = ""
    order: CommandSeen | None = None
    cleared: bool = False


class Withdrawal(_Event, frozen=True, tag="withdrawal"):
    """The author closed the pull request, for the `count`th time that anyone did."""

    pull: int
    author: Account
    count: int


class PullSeen(_Event, frozen=True, tag="sight"):
    """A pull request as the run found it. `content` is None if there was no need to read it."""

    pull: int
    author: Account | None
    head: str
    state: str
    force_pushes: int
    closings: int
    is_draft: bool = False
    # What it is built on, if that is not the main branch.
    stacked: str = ""
    content: Content | None = None
    # Set once it has been looked at, and only the votes that waited for that are left.
    done: bool = False


class RequestSent(_Event, frozen=True, tag="request"):
    """One command from chat, or one that a live server took and that waits for dice."""

    origin: str
    sender: Identity
    text: str
    attachment: str = ""
    about: int | None = None
    overheard: bool = False
    # Why it is turned down, if it is.
    withheld: str = ""


Event = CommentSeen | CommandSeen | Ballot | Withdrawal | PullSeen | RequestSent


class Part(Struct, frozen=True):
    """The events of an agenda that go in one push, and the time where the `later` ones begin."""

    events: list[Event]
    later: list[Event] = []
    until: int | None = None
    is_partial: bool = False


class Agenda(Struct, omit_defaults=True):
    """`events` is worked off from the front, up to `time`."""

    time: int
    # Names the one comment that gathers the news which answers nobody.
    bulletin: str
    events: list[Event] = []
    trails: dict[int, Trail] = {}
    # The proposal that each decided pull request was.
    decided: dict[int, int] = {}
    # Pull requests whose head may become a second parent: those not merged by hand.
    mergeable: list[int] = []
    # Votes and `/submit`s that wait until their pull request has been looked at.
    held: list[Ballot] = []
    submitted: list[int] = []
    # Set if something was left for another push, with the author of each pull request there.
    partial: bool = False
    authors: dict[int, Account | None] = {}

    def part(self, part: Part) -> "Agenda":
        if not part.is_partial:
            return replace(self, events=part.events)
        time = self.time if part.until is None else part.until
        authors = self.authors | authors_in(part.later)
        return replace(self, time=time, events=part.events, partial=True, authors=authors)


class Batch(Struct, frozen=True, omit_defaults=True):
    """Inputs that wait for a round of the beacon. Their first record has the number `first`.

    If it had to be pushed in parts, `done` records are in the log, and `agenda` is what is left.
    """

    round: int
    first: int
    agenda: Agenda
    done: int = 0


def authors_in(events: list[Event]) -> dict[int, Account | None]:
    return {event.pull: event.author for event in events if isinstance(event, PullSeen)}
