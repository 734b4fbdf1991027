"""Git, as far as a game needs it."""

import os
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from gitnomic.model.problem import Invalid, Problem, Unavailable, suggest

MAIN = "main"
# Where git notes the default branch of `origin`.
ORIGIN_HEAD = "refs/remotes/origin/HEAD"
# Whatever repository the caller's environment points git at, the game's own is meant.
_UNSET = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
# For a git that may have been given no name of its own.
AS_ENGINE = ("-c", "user.name=gitnomic", "-c", "user.email=gitnomic@invalid")
_MOST_LOOSE = 3000
_FRUGAL = (
    "pack.threads=1",
    "pack.windowMemory=16m",
    "pack.deltaCacheSize=8m",
    "core.deltaBaseCacheLimit=8m",
    "core.packedGitLimit=32m",
    "core.packedGitWindowSize=4m",
)


class GitFailed(Unavailable):
    # All that git wrote to standard error.
    said = ""


class Repo:
    def __init__(self, root: Path) -> None:
        try:
            import git
        except ImportError:
            raise Unavailable("git is not installed", "Install git, and try again.") from None
        self.root = root
        self._git = git.Git(root)

    def start(self, *args: str, env: dict[str, str] | None = None) -> Any:
        """A running git, with pipes. It is stopped when the last reference to it goes."""
        for name in _UNSET:
            os.environ.pop(name, None)
        # An optional lock, taken outside any journal, would be left behind by a kill.
        command = ["git", "--literal-pathspecs", "--no-optional-locks", *args]
        extra = {"GIT_TERMINAL_PROMPT": "0", **(env or {})}
        return self._git.execute(command, istream=subprocess.PIPE, as_process=True, env=extra)

    def run(self, *args: str, feed: bytes = b"", env: dict[str, str] | None = None) -> bytes:
        process = self.start(*args, env=env)
        output, errors = process.proc.communicate(feed)
        if process.proc.returncode:
            raise failure(args, errors)
        return bytes(output)

    def text(self, *args: str) -> str:
        return self.run(*args).decode(errors="replace").strip()

    def names(self, *args: str) -> list[str]:
        """What a command that was given `-z` lists."""
        return [name for name in self.run(*args).decode(errors="replace").split("\0") if name]

    def resolve(self, name: str) -> str | None:
        try:
            return self.text("rev-parse", "--verify", "--quiet", "--end-of-options", name)
        except GitFailed:
            return None

    def pack(self) -> None:
        """Packs loose objects if there are many. That is a courtesy, and may fail unnoticed."""
        with suppress(GitFailed):
            self.run("-c", "gc.autoDetach=false", "gc", "--auto", "--quiet")

    def pack_lightly(self) -> None:
        """The same in little memory, since `gc` maps the whole history to look for garbage."""
        options = (word for setting in _FRUGAL for word in ("-c", setting))
        with suppress(GitFailed):
            if int(self.text("count-objects").split()[0]) > _MOST_LOOSE:
                self.run(*options, "repack", "-d", "-q", "--geometric=2")

    def holds(self, tip: str, commit: str) -> bool:
        """Whether `commit` is in the history of `tip`."""
        try:
            self.run("merge-base", "--is-ancestor", commit, tip)
        except GitFailed:
            return False
        return True

    def game_branch(self) -> str:
        """The branch that the game is played on, as far as this checkout knows."""
        current = self.text("branch", "--show-current")
        if current == MAIN:
            return MAIN
        if default := self.text("for-each-ref", "--format=%(symref:lstrip=3)", ORIGIN_HEAD):
            return default
        return current if current and not self.resolve(f"refs/heads/{MAIN}") else MAIN

    def entries(self, tree: str, *paths: str, recurse: bool = False) -> dict[str, str]:
        """The id of each entry of a tree, by path."""
        rows = self.names("ls-tree", "-z", *(["-r"] if recurse else []), tree, "--", *paths)
        return {row.split("\t", 1)[1]: row.split("\t", 1)[0].split()[2] for row in rows}

    def blob(self, name: str) -> bytes:
        return self.run("cat-file", "blob", name)

    def contents(self, name: str) -> bytes | None:
        """As `blob`, for many files: one git answers them all. None if there is no such file."""
        try:
            return bytes(self._git.get_object_data(name)[3])
        except ValueError:
            return None

    def modified(self, *paths: str) -> list[str]:
        """The tracked files that differ from the last commit."""
        rows = self.names("status", "--porcelain", "-z", "-uno", "--no-renames", "--", *paths)
        return [row[3:] for row in rows]

    def unsaved(self, paths: Iterable[str]) -> list[str]:
        """Those of `paths` that hold work which no commit has."""
        wanted = set(paths)
        tops = sorted({path.split("/")[0] for path in wanted})
        rows = self.names("status", "--porcelain", "-z", "-uall", "--no-renames", "--", *tops)
        return [row[3:] for row in rows if row[3:] in wanted] if tops else []

    def touched(self, branch: str, limit: int) -> dict[str, tuple[bytes | None, bytes | None]]:
        """Each file that a branch changes since it left the game's, before and after."""
        head = self.resolve(f"{branch}^{{commit}}")
        if head is None:
            known = self.text("branch", "--format=%(refname:short)").split()
            raise Invalid(Problem(f"there is no branch {branch}", hint=suggest(branch, known)))
        rows = self.names("diff", "--raw", "-z", "--no-abbrev", "--no-renames", f"HEAD...{head}")
        found = {}
        for row, path in zip(rows[::2], rows[1::2], strict=True):
            _, mode, old, new, _ = row.split()
            if mode in ("120000", "160000"):
                hint = "A proposal holds plain files only."
                raise Invalid(Problem("this is a link or a submodule", path, 1, hint))
            limit -= int(self.text("cat-file", "-s", new)) if new.strip("0") else 0
            if limit < 0:
                raise Invalid(Problem("this branch is past the size limit of a proposal", path, 1))
            before, after = (self.blob(name) if name.strip("0") else None for name in (old, new))
            found[path] = before, after
        return found


def failure(args: Iterable[str], errors: bytes) -> GitFailed:
    said = errors.decode(errors="replace").strip().splitlines()
    reason = next((line for line in said if line.startswith(("fatal:", "error:"))), "")
    reason = reason or "".join(said[-1:])
    verb = next(arg for arg in args if not arg.startswith("-") and "=" not in arg)
    full = "space" in " ".join(said).casefold() or "too large" in " ".join(said).casefold()
    hint = "Free some disk space, and try again." if full else "\n".join(said[:6])
    failed = GitFailed(f"git {verb} failed: {reason or 'it gave no reason'}", hint)
    failed.said = "\n".join(said)
    return failed
