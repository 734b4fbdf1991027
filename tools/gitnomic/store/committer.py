"""Building commits without touching the working tree or the index.

One `git fast-import` makes any number of them, and needs no identity, hook or signing key.
"""

import contextlib
from collections.abc import Mapping, Sequence

from gitnomic.model import limits
from gitnomic.model.problem import Invalid, Problem
from gitnomic.store.repo import Repo, failure

Files = Mapping[str, bytes | None]

_IDENTITY = "gitnomic <gitnomic@invalid>"
# It is emptied before git would write it, so the commits belong to no branch until they land.
_BRANCH = "refs/gitnomic/building"
_COMMAND = ("-c", "pack.compression=1", "fast-import", "--quiet", "--done")


class TooLarge(Invalid):
    """The engine's limits should prevent this. Once in the history, such a file stays there."""

    def __init__(self, path: str) -> None:
        message = f"this file would pass {limits.FILE_BYTES // 10**6} MB, so nothing was saved"
        super().__init__(Problem(message, path, 1, "Make the game hold less, in smaller steps."))


class Committer:
    def __init__(self, repo: Repo, parent: str | None) -> None:
        self._git = repo.start(*_COMMAND)
        self._parent = parent
        self._count = 0
        # Each file that the commits change, as the last of them leaves it.
        self.files: dict[str, bytes | None] = {}

    def begin(self, message: str, time: int, merges: Sequence[str] = ()) -> None:
        self._count += 1
        self._send(f"commit {_BRANCH}\nmark :{self._count}\n".encode())
        self._send(f"committer {_IDENTITY} {time} +0000\n".encode())
        self._data(message.encode() + b"\n")
        if self._count == 1 and self._parent:
            self._send(f"from {self._parent}\n".encode())
        for commit in merges:
            self._send(f"merge {commit}\n".encode())

    def write(self, files: Files) -> None:
        for path, data in files.items():
            if data and len(data) > limits.FILE_BYTES:
                raise TooLarge(path)
        self.files.update(files)
        for path, data in sorted(files.items(), key=lambda item: item[1] is not None):
            if data is None:
                self._send(b"D " + _quoted(path) + b"\n")
            else:
                self._send(b"M 100644 inline " + _quoted(path) + b"\n")
                self._data(data)

    def tree(self, path: str) -> str:
        """The id of a folder in the commit being built; nothing if it has none."""
        words = self._ask(b"ls " + _quoted(path) + b"\n").split()
        return "" if words[0] == "missing" else words[2]

    def finish(self) -> str:
        """The id of the last commit, once all of them are safely stored."""
        head = self._ask(f"\nget-mark :{self._count}\n".encode()).strip()
        _, errors = self._git.proc.communicate(f"reset {_BRANCH}\n\ndone\n".encode())
        if self._git.proc.returncode:
            raise failure(_COMMAND, errors)
        return head

    def _data(self, data: bytes) -> None:
        self._send(b"data %d\n" % len(data) + data + b"\n")

    def _send(self, data: bytes) -> None:
        # If git has died, the next answer that it fails to give says why.
        with contextlib.suppress(BrokenPipeError):
            self._git.proc.stdin.write(data)

    def _ask(self, question: bytes) -> str:
        self._send(question)
        with contextlib.suppress(BrokenPipeError):
            self._git.proc.stdin.flush()
        answer: bytes = self._git.proc.stdout.readline()
        if not answer:
            with contextlib.suppress(BrokenPipeError):
                self._git.proc.stdin.close()
            raise failure(_COMMAND, self._git.proc.stderr.read())
        return answer.decode(errors="replace")


def _quoted(path: str) -> bytes:
    escaped = path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    return b'"' + escaped.encode() + b'"'
