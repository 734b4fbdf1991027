"""Moving the branch and the working tree to new commits, so that a crash leaves one or the other.

The new files are written aside first, with a journal. Moving the branch is the one step that
decides; what follows it needs no free space, and the next command finishes it if need be.
"""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from gitnomic.model.problem import Invalid, Problem
from gitnomic.store.committer import Files
from gitnomic.store.repo import AS_ENGINE, GitFailed, Repo


class Journal(Struct, frozen=True):
    head: str
    written: tuple[str, ...]
    deleted: tuple[str, ...]


def git_folder(root: Path) -> Path | None:
    dot = root / ".git"
    if dot.is_file():
        return root / dot.read_text(encoding="utf-8").removeprefix("gitdir:").strip()
    return dot if dot.is_dir() else None


def private_folder(root: Path) -> Path:
    """Where the engine keeps what belongs to this checkout alone."""
    folder = git_folder(root)
    if folder is None:
        hint = "Clone the game with git, or make a new one with `gitnomic init DIR`."
        raise Invalid(Problem(f"{root} is not a git repository", hint=hint))
    return folder / "gitnomic"


@contextmanager
def locked(root: Path) -> Iterator[None]:
    """Waits for any other command on this game to end."""
    from filelock import FileLock

    private_folder(root).mkdir(exist_ok=True)
    with FileLock(private_folder(root) / "lock"):
        yield


def unfinished(root: Path) -> bool:
    return git_folder(root) is not None and (private_folder(root) / "journal").exists()


def land(repo: Repo, old: str | None, new: str, files: Files, indexed: bool = True) -> None:
    """Unless `indexed`, git's index is left to `catch_up`, or else to the next command."""
    # A new journal would hide the files that an earlier one still owes to the index.
    recover(repo)
    folder = private_folder(repo.root)
    shutil.rmtree(folder / "staged", ignore_errors=True)
    (folder / "staged").mkdir(parents=True)
    written = {path: data for path, data in files.items() if data is not None}
    journal = Journal(new, tuple(written), tuple(path for path in files if path not in written))
    try:
        for place, data in enumerate(written.values()):
            (folder / "staged" / str(place)).write_bytes(data)
        (folder / "staged" / "journal").write_bytes(msgspec.json.encode(journal))
    except OSError:
        shutil.rmtree(folder / "staged", ignore_errors=True)
        raise
    (folder / "staged" / "journal").replace(folder / "journal")
    repo.run(*AS_ENGINE, "update-ref", "-m", "gitnomic", "HEAD", new, old or "")
    _finish(repo, journal)
    # The game has landed whole. If this fails the journal stays, and the next command mends it.
    if indexed:
        with suppress(GitFailed):
            _update_index(repo, journal)


def catch_up(repo: Repo) -> None:
    """Brings the index up to a landing that was not `indexed`, under the same hold of the lock."""
    file = private_folder(repo.root) / "journal"
    with suppress(GitFailed, OSError):
        _update_index(repo, msgspec.json.decode(file.read_bytes(), type=Journal), refresh=False)


def recover(repo: Repo) -> None:
    """Finishes or forgets a landing that was cut short. The caller holds the lock."""
    if not unfinished(repo.root):
        return
    file = private_folder(repo.root) / "journal"
    _clear_locks(repo, file.stat().st_mtime)
    with suppress(msgspec.DecodeError):
        journal = msgspec.json.decode(file.read_bytes(), type=Journal)
        if repo.resolve("HEAD") == journal.head:
            _finish(repo, journal)
            _update_index(repo, journal)
            return
    file.unlink()


def _clear_locks(repo: Repo, since: float) -> None:
    """A git that was killed with the engine leaves its lock files behind."""
    folder = private_folder(repo.root).parent
    for lock in (folder / "index.lock", folder / "HEAD.lock", *folder.glob("refs/heads/*.lock")):
        with suppress(FileNotFoundError):
            if lock.stat().st_mtime >= since:
                # One that is still running needs only a moment, and then removes its own.
                time.sleep(min(1, max(0, lock.stat().st_mtime + 1 - time.time())))
                lock.unlink()


def _finish(repo: Repo, journal: Journal) -> None:
    root, folder = repo.root, private_folder(repo.root)
    staged = [(folder / "staged" / str(n), root / path) for n, path in enumerate(journal.written)]
    # Once a file has been moved the deletions are done, and a name may differ only in its case.
    if all(source.exists() for source, _ in staged):
        for path in journal.deleted:
            with suppress(FileNotFoundError, NotADirectoryError):
                if not (root / path).is_dir():
                    (root / path).unlink()
            with suppress(OSError):
                os.removedirs((root / path).parent)
    for source, target in staged:
        if source.exists():
            # As in the commit, a file takes the place of a folder, and a folder that of a file.
            if target.parent.is_file():
                target.parent.unlink()
            elif target.is_dir():
                shutil.move(target, tempfile.mkdtemp(dir=folder, prefix="rescued-"))
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(source, target)


def _update_index(repo: Repo, journal: Journal, refresh: bool = True) -> None:
    """To `refresh` it is to look at every file, so that the next command need read none."""
    names = "".join(f"{path}\0" for path in (*journal.deleted, *journal.written)).encode()
    options = ["--add", "--remove", "--replace", "-q", "--unmerged", *["--refresh"] * refresh]
    try:
        repo.run("update-index", *options, "-z", "--stdin", feed=names)
    except GitFailed:
        # With -q, git does not say that this is why.
        if (lock := private_folder(repo.root).parent / "index.lock").exists():
            hint = "If no git is running, one that was killed left it. Delete it, and try again."
            raise GitFailed(f"{lock} is in the way", hint) from None
        raise
    (private_folder(repo.root) / "journal").unlink()
