"""Putting back files that were edited by hand or damaged."""

from pathlib import Path

import msgspec

from gitnomic.model.problem import Invalid, Problem
from gitnomic.store import audit, landing, log, state_files
from gitnomic.store.committer import Committer
from gitnomic.store.repo import GitFailed, Repo
from gitnomic.store.state_files import Seal
from gitnomic.store.store import Store, require_main


def restore(root: Path, time: int) -> tuple[list[str], Path]:
    """Returns the files put back, and the folder that keeps what they held.

    The log comes back from git, and everything else from the log. The caller holds the lock.
    """
    repo = Repo(root)
    landing.recover(repo)
    require_main(repo)
    rescue = landing.private_folder(root) / "rescued" / str(time)
    files: dict[str, bytes | None] = {}

    def put(path: str, data: bytes | None) -> None:
        files[path] = data
        if (root / path).is_file():
            (rescue / path).parent.mkdir(parents=True, exist_ok=True)
            (rescue / path).write_bytes((root / path).read_bytes())

    seal = _last_seal(repo)
    for path, data in _log_repairs(repo, seal).items():
        put(path, data)
        _write(root / path, data)
    if seal and state_files.read_seal(root) != seal:
        put(state_files.SEAL, state_files.pretty(seal))
        _write(root / state_files.SEAL, state_files.pretty(seal))
    game, check, _ = audit.audit(root, repo.names("ls-files", "-z", "proposals"))
    for path, data in check.repairs.items():
        put(path, data)
    for path in repo.modified("rules", "proposals", "state"):
        if path not in files and audit.is_game_file(path, game):
            files[path] = (root / path).read_bytes() if (root / path).is_file() else None
    if files:
        store = Store(repo, game, state_files.hashes_of(state_files.read_files(root), {}))
        committer = Committer(repo, store.head)
        committer.begin("Restore the game's files from the log", time)
        committer.write(files)
        if game.seq:
            store.seal(committer, files)
        store.land(committer)
    return sorted(files), rescue


def _write(path: Path, data: bytes | None) -> None:
    if data is None:
        path.unlink(missing_ok=True)
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def _last_seal(repo: Repo) -> Seal | None:
    for commit in repo.text("rev-list", "-50", "HEAD", "--", state_files.SEAL).split():
        try:
            return msgspec.json.decode(repo.blob(f"{commit}:{state_files.SEAL}"), type=Seal)
        except (GitFailed, ValueError):
            continue
    return None


def _log_repairs(repo: Repo, seal: Seal | None) -> dict[str, bytes | None]:
    try:
        inside = repo.entries(seal.trees[log.FOLDER], recurse=True) if seal else {}
    except (GitFailed, KeyError):
        hint = "Fetch the whole history with `git fetch --unshallow`, or clone the game again."
        raise Invalid(Problem("git lacks the log as it was last written", hint=hint)) from None
    wanted = {f"{log.FOLDER}/{name}": blob for name, blob in inside.items()}
    committed = repo.entries("HEAD", log.FOLDER, recurse=True)
    strays = [path for path in (*log.segments(repo.root), *committed) if path not in wanted]
    repairs: dict[str, bytes | None] = dict.fromkeys(strays)
    for path, blob in wanted.items():
        file = repo.root / path
        data = file.read_bytes().replace(b"\r\n", b"\n") if file.is_file() else b""
        if audit.blob_id(data, blob) != blob or committed.get(path) != blob:
            repairs[path] = repo.blob(blob)
    return repairs
