"""Opening a game, and committing what has been played."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from gitnomic.model import effects
from gitnomic.model.game import Game
from gitnomic.model.problem import Invalid, Problem
from gitnomic.model.proposal import Proposal
from gitnomic.model.record import Record
from gitnomic.store import audit, landing, log, state_files
from gitnomic.store.committer import Committer, Files
from gitnomic.store.files import paths_under
from gitnomic.store.repo import MAIN, GitFailed, Repo
from gitnomic.store.state_files import Seal

SEALED_FOLDERS = ("rules", "proposals", log.FOLDER)
_SUBJECTS = {"adopted": "Adopt", "rejected": "Reject", "withdrawn": "Withdraw", "void": "Void"}


@dataclass
class Stretch:
    """The records of one commit, and the game after them. Only the last closes a proposal."""

    records: list[Record]
    game: Game
    # Other files for the same commit, which the log does not account for.
    extra: dict[str, bytes | None] = field(default_factory=dict)
    message: str = ""


def _sealed(root: Path) -> tuple[Game, dict[str, bytes]] | None:
    """The game and its files' hashes, if the seal vouches for them."""
    seal, files = state_files.read_seal(root), state_files.read_files(root)
    if seal is None:
        return None if files or log.segments(root) else (Game(), {})
    hashes = state_files.hashes_of(files, {})
    return (
        (state_files.game_of(files), hashes) if state_files.digest(hashes) == seal.state else None
    )


def _audited(root: Path, tracked: Sequence[str] = ()) -> tuple[Game, dict[str, bytes]]:
    game, _, problems = audit.audit(root, tracked)
    if problems:
        raise Invalid(*problems[:20])
    return game, state_files.hashes_of(state_files.read_files(root), {})


def read_game(root: Path) -> Game:
    """The game now. Unless a write is under way or a file is wrong, this needs no git."""
    if not landing.unfinished(root) and (found := _sealed(root)):
        return found[0]
    with steady(root):
        return (_sealed(root) or _audited(root))[0]


@contextmanager
def steady(root: Path) -> Iterator[None]:
    """Holds a game still while much of it is read. A copy that nobody can write needs no lock."""
    folder = landing.git_folder(root)
    if folder is None or not os.access(folder, os.W_OK):
        yield
        return
    with landing.locked(root):
        if landing.unfinished(root):
            # Only git's index can still be behind if this fails, and a reader does not need it.
            with suppress(GitFailed):
                landing.recover(Repo(root))
        yield


class Store:
    """A game that is open for writing. Get one from `opened`."""

    def __init__(self, repo: Repo, game: Game, hashes: dict[str, bytes]) -> None:
        self.repo, self.root, self.game = repo, repo.root, game
        self.head = repo.resolve("HEAD")
        self._hashes = hashes
        # Packing, and writing git's index, take longer as a game grows. A server does them later.
        self.tidies = True
        seal = state_files.read_seal(self.root)
        self._segment = seal.segment if seal else 0
        tail = self.root / log.segment_path(self._segment)
        self._tail = tail.read_bytes().replace(b"\r\n", b"\n") if tail.exists() else b""

    def commit(
        self,
        stretches: Sequence[Stretch],
        second_parent: Callable[[Proposal], str | None] = lambda proposal: None,
    ) -> None:
        """Makes one commit of each stretch. `second_parent` is asked about each adoption."""
        if not stretches:
            return
        committer = Committer(self.repo, self.head)
        for stretch in stretches:
            closed = [p for record in stretch.records for p in record.closed]
            heads = [second_parent(p) for p in closed if p.status == "adopted"]
            time = max([stretch.game.time, *(record.input.time for record in stretch.records)])
            committer.begin(
                stretch.message or _message(stretch, closed), time, [head for head in heads if head]
            )
            committer.write(stretch.extra)
            if stretch.records:
                self._write(committer, stretch)
        self.land(committer)

    def commit_files(self, files: Files, message: str, time: int) -> None:
        """Commits files that the log does not account for, such as settings and workflows."""
        self.require_saved(files)
        committer = Committer(self.repo, self.head)
        committer.begin(message, time)
        committer.write(files)
        self.land(committer)

    def require_saved(self, files: Files) -> None:
        if unsaved := self.repo.unsaved(files):
            hint = "Commit it or put it aside, and try again."
            raise Invalid(*(Problem("this file has uncommitted work", p, 1, hint) for p in unsaved))

    def require_branch(self) -> None:
        head = (landing.private_folder(self.root).parent / "HEAD").read_bytes()
        if not head.startswith(b"ref:"):
            message = "no branch is checked out, so git would lose what is played here"
            raise Invalid(
                Problem(message, hint=f"Run `git switch {self.repo.game_branch()}` first.")
            )

    def land(self, committer: Committer) -> None:
        self.require_branch()
        head = committer.finish()
        landing.land(self.repo, self.head, head, committer.files, self.tidies)
        self.head = head
        if self.tidies:
            self.repo.pack()

    def seal(self, committer: Committer, files: Files) -> None:
        """Ends a commit that wrote `files`."""
        self._hashes = state_files.hashes_of(files, self._hashes)
        trees = {folder: committer.tree(folder) for folder in SEALED_FOLDERS}
        seal = Seal(self._segment, state_files.digest(self._hashes), trees)
        committer.write({state_files.SEAL: state_files.pretty(seal)})

    def _write(self, committer: Committer, stretch: Stretch) -> None:
        files: dict[str, bytes | None] = {}
        if self.game.phase == "lobby" and stretch.game.phase != "lobby":
            # The ruleset that was logged replaces whatever the host had in rules/.
            known = [*paths_under(self.root, "rules"), *self.repo.names("ls-files", "-z", "rules")]
            files |= dict.fromkeys(filter(audit.is_rule_file, known))
        files |= state_files.written(stretch.game, self.game if self.game.seq else None)
        for record in stretch.records:
            if len(self._tail) >= log.SEGMENT_BYTES:
                self._segment, self._tail = self._segment + 1, b""
            self._tail += log.encode(record)
            files[log.segment_path(self._segment)] = self._tail
            for path, data in audit.decided_files(record).items():
                if (self.root / path).exists():
                    raise Invalid(Problem("this file is in the way", path, 1, "Move it elsewhere."))
                files[path] = data
        committer.write(files)
        self.seal(committer, files)
        self.game = stretch.game


@contextmanager
def opened(root: Path) -> Iterator[Store]:
    """Waits its turn, and refuses a game whose files were edited by hand."""
    with landing.locked(root):
        yield load(root)


def load(root: Path) -> Store:
    """The game as it now stands, for a caller who holds the lock."""
    repo = Repo(root)
    landing.recover(repo)
    require_main(repo)
    found, seal = _sealed(root), state_files.read_seal(root)
    modified = repo.modified("rules", "proposals", "state")
    trees = repo.entries("HEAD", *SEALED_FOLDERS)
    moved = (
        [name for name, tree in seal.trees.items() if trees.get(name, "") != tree] if seal else []
    )
    if found:
        paths = {rule.path for rule in found[0].rules.values()}
        added = [path for path in paths_under(root, "rules") if path not in paths]
        if moved or any(audit.is_game_file(path, found[0]) for path in (*modified, *added)):
            found = None
    game, hashes = found or _audited(root, repo.names("ls-files", "-z", "proposals"))
    for path in [*modified, *([log.FOLDER + "/"] if log.FOLDER in moved else [])]:
        if audit.is_game_file(path, game):
            raise Invalid(Problem("this was edited by hand", path, 1, log.RECOVERY))
    return Store(repo, game, hashes)


def require_main(repo: Repo) -> None:
    branch = repo.text("branch", "--show-current")
    if branch in ("", MAIN):
        return
    played = repo.game_branch()
    if branch != played and repo.resolve(f"refs/heads/{played}"):
        message = f"the game is played on the branch {played}, and {branch} is checked out"
        raise Invalid(Problem(message, hint=f"Run `git switch {played}` first."))


def _message(stretch: Stretch, closed: list[Proposal]) -> str:
    if not stretch.records:
        return "Keep the referee's place"
    first, last = stretch.records[0].seq, stretch.records[-1].seq
    span = f"record {first}" if first == last else f"records {first} to {last}"
    if closed:
        # A forge acts on "fixes #1", "@name" and "[skip ci]" in a message.
        title = " ".join(re.sub(r"[^\w,.']+", " ", closed[0].title).split())[:50]
        subject = f"{_SUBJECTS.get(closed[0].status, 'Close')} proposal {closed[0].number}: {title}"
    elif any(isinstance(e, effects.Started) for r in stretch.records for e in r.effects):
        subject = "Start the game"
    else:
        return f"Log {span}"
    return f"{subject}\n\nThe log gains {span}."
