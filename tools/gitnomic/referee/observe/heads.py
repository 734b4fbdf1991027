"""Reading a pull request's head as data. Nothing in it is checked out or run."""

import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from gitnomic.formats import credentials
from gitnomic.formats.proposalfile import too_large
from gitnomic.formats.text import clean
from gitnomic.model import limits
from gitnomic.model.problem import Problem, errors
from gitnomic.referee.events import Content
from gitnomic.referee.observe.reading import Reader
from gitnomic.store.repo import Repo, failure

MOST_COMMITS = 250
_FOLDERS = ("rules/", "proposals/")
_PLAIN = ("000000", "100644", "100755")
_RAW = ("-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none")
# UTF-16 and CRLF make a file larger than its text, and an edit has a side before and after.
_MOST_BYTES = 8 * limits.PROPOSAL_BYTES
_GIT_BYTES = 128 * limits.MB
_GIT_SECONDS = 20
_TOO_MANY = Problem("this branch changes too many files to compare", hint="Make a new branch.")
_STRANGERS = Problem("its author is not a player", hint="Say /join first.")


class _Entry(NamedTuple):
    path: str
    mode: str
    old: str
    new: str


def entries_of(output: bytes) -> Iterator[_Entry]:
    fields = iter(output.decode(errors="replace").split("\0"))
    for field in fields:
        if field.startswith(":"):
            # A merge has a colon, a mode and an id for each parent, and then its own.
            parents, words = field.count(":"), field.lstrip(":").split()
            yield _Entry(next(fields), words[parents], words[parents + 1], words[-2])


def differences(repo: Repo, *args: str, feed: bytes = b"") -> bytes | None:
    """What `git diff-tree` lists; None if that takes more than any proposal could need.

    A few small trees that share their folders can stand for a billion files, and git gathers
    them all before it prints one. Only Linux, where workflows run, lets it be limited.
    """
    running = repo.start("diff-tree", *_RAW, *args)
    process = running.proc
    if sys.platform == "linux":
        import resource

        with suppress(OSError):
            resource.prlimit(process.pid, resource.RLIMIT_DATA, (_GIT_BYTES, _GIT_BYTES))
            resource.prlimit(process.pid, resource.RLIMIT_CPU, (_GIT_SECONDS, _GIT_SECONDS + 5))
    output, complaint = process.communicate(feed)
    if not process.returncode:
        return bytes(output) if len(output) <= _MOST_BYTES else None
    out_of_time = sys.platform == "linux" and process.returncode == -signal.SIGXCPU
    if out_of_time or b"out of memory" in complaint.lower():
        return None
    raise failure(["diff-tree"], complaint)


def own_commits(repo: Repo, head: str, onto: str = "HEAD") -> dict[str, list[str]]:
    """The parents of each commit that `head` has and `onto` lacks, newest first."""
    rows = map(str.split, repo.text("rev-list", "--parents", head, f"^{onto}").splitlines())
    return {commit: parents for commit, *parents in rows}


def read_head(
    repo: Repo,
    head: str,
    title: str,
    reader: Reader | None = None,
    *,
    is_strangers: bool = False,
    onto: str = "HEAD",
) -> Content:
    """What `head` would change in the commit `onto`. Of a stranger's, only the paths are read."""
    own = own_commits(repo, head, onto)
    commits, merges = tuple(own), any(len(parents) > 1 for parents in own.values())

    def invalid(*problems: Problem) -> Content:
        return Content(None, problems[:50], commits[:MOST_COMMITS], merges)

    if not all(own.values()):
        hint = "Make the branch again from the game's main branch."
        return invalid(Problem("this branch brings a history of its own", hint=hint))
    base = repo.text("merge-base", onto, head)
    if (listed := differences(repo, base, head)) is None:
        return invalid(_TOO_MANY)
    changed = list(entries_of(listed))
    if not any(entry.path.startswith(_FOLDERS) for entry in changed):
        return invalid()
    if is_strangers:
        return replace(invalid(_STRANGERS), unread=True)
    if len(commits) > MOST_COMMITS:
        message = f"a proposal may have at most {MOST_COMMITS} commits"
        return invalid(Problem(message, hint="Squash them into one."))
    # Its commits may enter the game's history, so what they undo again counts too.
    feed = "".join(f"{commit}\n" for commit in commits).encode()
    if (each := differences(repo, "--stdin", "--no-commit-id", "-c", feed=feed)) is None:
        return invalid(_TOO_MANY)
    if problems := _trespasses([*changed, *entries_of(each)]):
        return invalid(*problems)
    changed = [entry for entry in changed if entry.old != entry.new]
    blobs = _blobs(repo, changed) if len(changed) <= limits.PROPOSAL_CHANGES + 1 else None
    if blobs is None:
        return invalid(too_large(changed[0].path))
    touched = {clean(entry.path): (blobs.get(entry.old), blobs.get(entry.new)) for entry in changed}
    draft, problems = (reader or Reader()).read(touched, clean(title))
    if leak := _leak(touched, (draft, problems)):
        return Content(None, (leak,), commits, merges, withheld=True)
    if errors(problems):
        return invalid(*errors(problems))
    return Content(draft, tuple(problems), commits, merges)


def _leak(touched: dict[str, tuple[bytes | None, bytes | None]], read: object) -> Problem | None:
    """What was `read` also has the title, and the text of a file in any encoding."""
    for path, (_, data) in touched.items():
        line = credentials.line_of_secret((data or b"").decode(errors="replace"))
        if line and not credentials.holds_secret(path):
            return Problem(credentials.FOUND, path, line, credentials.REVOKE)
    found = credentials.holds_secret(read)
    return Problem(credentials.FOUND, hint=credentials.REVOKE) if found else None


def _trespasses(entries: list[_Entry]) -> list[Problem]:
    problems = {}
    for entry in entries:
        if not entry.path.startswith(_FOLDERS):
            hint = "Only rules/ and proposals/ may change, in any commit. Make a new branch."
            message = "a proposal cannot change this file"
        elif entry.mode not in _PLAIN:
            message, hint = "this is a link or a submodule", "A proposal holds plain files only."
        else:
            continue
        problems[entry.path] = Problem(message, entry.path, 1, hint)
    return list(problems.values())


def _blobs(repo: Repo, entries: list[_Entry]) -> dict[str, bytes] | None:
    """The bytes on both sides of each entry; None if there are too many to read."""
    names = [name for entry in entries for name in (entry.old, entry.new) if name.strip("0")]
    feed = "".join(f"{name}\n" for name in names).encode()
    listed = repo.run("cat-file", "--batch-check=%(objectsize)", feed=feed)
    sizes = [int(size) for size in listed.split()]
    if sum(sizes) > _MOST_BYTES:
        return None
    data, at, found = repo.run("cat-file", "--batch=", feed=feed), 0, {}
    for name, size in zip(names, sizes, strict=True):
        found[name] = data[at + 1 : at + 1 + size]
        at += size + 2
    return found
