"""What the referee must remember of the forge between runs. None of it is part of the game.

It is committed with the records that it accounts for, so the two can never disagree. A run
changes its copy freely and commits it only if it has a reason: whatever else it noted, the
next run works out again.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal, TypeVar

import msgspec
from msgspec import Struct

from gitnomic.chat.channel import Ping
from gitnomic.model.game import Game
from gitnomic.model.problem import Invalid, Problem
from gitnomic.model.proposal import Proposal
from gitnomic.play.doorway import Knocks
from gitnomic.play.seating import Pin
from gitnomic.referee.events import Ballot

T = TypeVar("T")

MEMORY = "state/forge/ledger.json"
_DECIDED = "state/forge/decided"
_PULLS_A_FILE = 500
_HEADS_KEPT = 20
# Format 1 has no `asked_again`, and stores this in `uncounted` to mean it, so it never changes.
ASKED_AGAIN = "the vote may have been cast on other changes than these. Please vote again."

Hindrance = Literal["", "maintenance", "draft", "stacked", "invalid", "refused"]


class Passage(Struct, frozen=True, omit_defaults=True):
    """Markdown that is safe to post, and the players who must act on it."""

    text: str
    to: tuple[str, ...] = ()
    # The digest of an open proposal, whose preview is added as this is posted.
    previews: str = ""


class Notice(Struct, omit_defaults=True):
    """A comment that is owed."""

    issue: int
    passages: list[Passage] = []


class News(Struct, frozen=True, omit_defaults=True):
    """A message that chat is owed, and the pull request or issue that it should link to."""

    text: str
    pings: tuple[Ping, ...] = ()
    pull: int = 0
    issue: int = 0


class Tracked(Struct, omit_defaults=True):
    """A pull request as it was last seen. It has a `number` once it is a proposal."""

    head: str = ""
    # The changes that the head holds, if it is valid, and the shape of its own commits.
    digest: str = ""
    commits: int = 0
    merges: bool = False
    # Why the head is not what is in play.
    hindrance: Hindrance = ""
    why: str = ""
    number: int | None = None
    # Every head seen that held the revision in play.
    heads: list[str] = []
    closed: bool = False
    # How much of the pull request's history has been dealt with.
    force_pushes: int = 0
    closings: int = 0
    reviews: list[int] = []
    # Why each vote that did not count did not, by the voter's name.
    uncounted: dict[str, str] = {}
    news: list[Passage] = []
    # The preview that release 0.1.0 made, and its basis. See `wording.kept` for where it is now.
    preview: str = ""
    basis: str = ""
    outcome: Proposal | None = None
    # The head that became the adoption's second parent, and when.
    merged: str = ""
    merged_at: int = 0
    # Those in `uncounted` who were asked to vote again, with when they last voted.
    asked_again: dict[str, int] = {}
    # How often its author has said /submit, and whether what it holds must not be stored.
    submits: int = 0
    withheld: bool = False
    # Set if the referee opened it, to show a proposal that was made elsewhere. `digest` is then
    # git's id for the file that the head holds, and `heads` are those that showed `revision`.
    mirror: bool = False
    revision: int = 0
    # When a run first saw that revision, and so put it in the comment.
    shown: int = 0

    def note_head(self, head: str) -> None:
        """It holds the revision in play."""
        self.heads = [*dict.fromkeys([*self.heads, head])][-_HEADS_KEPT:]


class Memory(Struct, omit_defaults=True):
    """Comments written before `cursor`, and those in `seen`, have been dealt with."""

    cursor: int = 0
    seen: dict[int, int] = {}
    # The last record that a run committed. Release 0.1.0 publishes by it.
    seq: int = 0
    # The accounts whose tokens have run the referee. Only their markers are believed.
    voices: list[int] = []
    # The account behind the referee's name, which then cannot pass to a newcomer.
    referee: tuple[str, int] | None = None
    # The login of each player who has been renamed; empty if only known to be someone else's.
    logins: dict[str, str] = {}
    # The issue for commands: the one that the settings name, or else the one last used.
    hall: int = 0
    pulls: dict[int, Tracked] = {}
    outbox: dict[str, Notice] = {}
    # Messages for chat, numbered from 1, until every channel has had them.
    told: int = 0
    news: dict[int, News] = {}
    # The marks that `origin` would not take as refs.
    marks: dict[str, int] = {}
    # The votes and `/submit`s that still waited for their pull request when an agenda was cut.
    held: list[Ballot] = []
    submitted: list[int] = []
    knocks: Knocks = {}
    # Of each open proposal from a comment, the last revision whose answer said how to vote.
    explained: dict[int, int] = {}
    # What the forge last refused to do for each open proposal's mirror, and is not asked again.
    refused: dict[int, str] = {}

    def pull_of(self, proposal: Proposal) -> int:
        """The pull request that it came from, or its mirror; 0 if it has neither."""
        if proposal.pull:
            return proposal.pull.number
        mirrors = (n for n, t in self.pulls.items() if t.mirror and t.number == proposal.number)
        return next(mirrors, 0)

    @property
    def pin(self) -> Pin | None:
        return self.referee and (self.referee[0], str(self.referee[1]))

    def keep_pin(self, pin: Pin | None) -> None:
        self.referee = pin and (pin[0], int(pin[1]))


def copy_of(memory: Memory) -> Memory:
    return msgspec.json.decode(msgspec.json.encode(memory), type=Memory)


def encode(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value), indent=1) + b"\n"


def read_file(root: Path, path: str, shape: type[T]) -> T | None:
    try:
        return msgspec.json.decode((root / path).read_bytes(), type=shape)
    except FileNotFoundError:
        return None
    except (ValueError, RecursionError) as error:
        raise _lost(path, f"this file is damaged: {error}") from None


def _lost(path: str, message: str) -> Invalid:
    hint = f"Bring back the referee's last version, which `git log -- {path}` shows, and push."
    return Invalid(Problem(message, path, 1, hint))


def read_memory(root: Path, game: Game) -> Memory:
    memory = read_file(root, MEMORY, Memory)
    if memory is None and any(seat.accounts for seat in game.roster.values()):
        raise _lost(MEMORY, "this file is missing, and without it every move would be made again")
    for tracked in memory.pulls.values() if memory else ():
        asked = [name for name, why in tracked.uncounted.items() if why == ASKED_AGAIN]
        tracked.asked_again = dict.fromkeys(asked, 0) | tracked.asked_again
    return memory or Memory()


def _shelf(pull: int) -> str:
    return f"{_DECIDED}/{pull // _PULLS_A_FILE:04}.json"


def decided_pulls(root: Path, pulls: Iterable[int]) -> dict[int, int]:
    """The proposal that each of those pull requests was, where it has been decided."""
    wanted = set(pulls)
    shelves = (read_file(root, path, dict[int, int]) or {} for path in set(map(_shelf, wanted)))
    return {pull: number for shelf in shelves for pull, number in shelf.items() if pull in wanted}


def every_decided_pull(root: Path) -> dict[int, int]:
    paths = (f"{_DECIDED}/{file.name}" for file in sorted((root / _DECIDED).glob("*.json")))
    shelves = (read_file(root, path, dict[int, int]) or {} for path in paths)
    return {pull: number for shelf in shelves for pull, number in shelf.items()}


def memory_files(root: Path, memory: Memory) -> dict[str, bytes | None]:
    """The memory's file, and the lists of decided pull requests that it adds to."""
    shelves: dict[str, dict[int, int]] = {}
    for pull, tracked in memory.pulls.items():
        if tracked.outcome:
            path = _shelf(pull)
            shelf = shelves.setdefault(path, read_file(root, path, dict[int, int]) or {})
            shelf[pull] = tracked.outcome.number
    return {path: encode(value) for path, value in {MEMORY: memory, **shelves}.items()}
