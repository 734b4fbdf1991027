"""The checkout and its `origin`: fetching, pushing, and the marks of what has been announced."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from gitnomic.formats import settings
from gitnomic.formats.text import decode
from gitnomic.model.config import Config
from gitnomic.model.problem import Invalid, Problem, Unavailable
from gitnomic.store import landing, state_files
from gitnomic.store.committer import Committer
from gitnomic.store.repo import MAIN, ORIGIN_HEAD, GitFailed, Repo
from gitnomic.store.store import Store, load, require_main

REMOTE = "origin"
_HEADS = "refs/heads/"
_MARKS = "refs/gitnomic/marks"
_PULLS = "refs/gitnomic/pulls"
_FETCH = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc")
_PUSH = ("push", "--quiet", "--no-verify")
_HELPER = '!f() { echo username=x-access-token; echo "password=$GITNOMIC_GIT_TOKEN"; }; f'
_UNKNOWN = ("not our ref", "unadvertised object", "couldn't find remote ref")
# Another push holds the branch, and has not moved it yet.
_CONTENDED = "cannot lock ref"
# A hook or a rule looked at the push and said no, or it was too large. Git has no code for that.
_DECLINED = re.compile(r"\[remote rejected\].*\(.*(?:declined|refusing)|HTTP 413")
_FIRST_DEPTH = 8


class Declined(Unavailable):
    """The forge would not take a push, perhaps because of what is in it."""


class Outrun(Exception):
    """Someone else pushed first, so the run must start again from what they left."""


def remote_url(repo: Repo) -> str:
    try:
        return repo.text("config", "--get", f"remote.{REMOTE}.url")
    except GitFailed:
        return ""


class Clone:
    """The token is offered to `origin` only if that is on the forge's own host."""

    def __init__(self, root: Path, web_url: str, token: str) -> None:
        self.root, self.repo = root, Repo(root)
        url = remote_url(self.repo)
        if not url:
            hint = "Run `gitnomic setup OWNER/NAME`, or `git remote add origin URL`."
            raise Invalid(Problem(f"this checkout has no remote called {REMOTE}", hint=hint))
        remote, forge = urlsplit(url), urlsplit(web_url)
        self._options: tuple[str, ...] = ()
        self._env: dict[str, str] = {}
        if web_url and (remote.scheme, remote.netloc) == (forge.scheme, forge.netloc):
            # The first setting empties the list, so that no other helper stores the token.
            key = f"credential.{remote.scheme}://{remote.netloc}.helper"
            self._options = ("-c", f"{key}=", "-c", f"{key}={_HELPER}")
            self._env = {"GITNOMIC_GIT_TOKEN": token}
        # What `origin` held at the last fetch: the game's branch, its commit, and each mark.
        self.branch = MAIN
        self.upstream = ""
        self.marks: dict[str, list[int]] = {}
        self.branches: dict[str, str] = {}
        # Whether its default branch has any commit, of the game's or not.
        self.is_taken = False
        self.has_pushed = False
        self._fetched: set[str] = set()

    def _remote(self, *args: str) -> bytes:
        return self.repo.run(*self._options, *args, env=self._env)

    def fetch(self) -> None:
        # Marks are listed and not fetched: the commit of an old one would bring a shallow clone
        # all the history before it.
        listed = self._remote("ls-remote", "--symref", REMOTE, "HEAD", f"{_HEADS}*", f"{_MARKS}/*")
        heads, default, self.marks = {}, "", {}
        for row in listed.decode(errors="replace").splitlines():
            target, ref = row.split("\t")
            if ref == "HEAD" and target.startswith("ref: "):
                default = target.removeprefix(f"ref: {_HEADS}")
            elif ref.startswith(_HEADS):
                heads[ref.removeprefix(_HEADS)] = target
            elif ref.startswith(_MARKS):
                name, _, value = ref.removeprefix(f"{_MARKS}/").partition("/")
                if value.isdecimal():
                    self.marks.setdefault(name, []).append(int(value))
        self.branch, self.is_taken = self._game_branch(default, heads), default in heads
        self.upstream, self.branches = self._track(self.branch, heads), heads

    def _game_branch(self, default: str, heads: Mapping[str, str]) -> str:
        """The default branch, unless the game is on main and only that is checked out."""
        local = self.repo.game_branch()
        if default == MAIN == local or default not in heads:
            return MAIN if MAIN in heads else local
        if MAIN in heads and self.repo.text("branch", "--show-current") == MAIN:
            return MAIN
        if not self.repo.entries(self._track(default, heads), settings.FILE):
            return MAIN
        self.repo.run("symbolic-ref", ORIGIN_HEAD, tracking(default))
        return default

    def _track(self, branch: str, heads: Mapping[str, str]) -> str:
        """Fetches a branch if it has moved, and returns its commit; nothing if it has none."""
        if branch not in heads or self.repo.resolve(tracking(branch)) == heads[branch]:
            return heads.get(branch, "")
        self._remote(*_FETCH, REMOTE, f"+{_HEADS}{branch}:{tracking(branch)}")
        return self.repo.text("rev-parse", tracking(branch))

    def update(self) -> bool:
        """Brings the checkout up to `origin`. True if it has commits of its own to push."""
        self.fetch()
        return self.catch_up()

    def is_hosted_live(self) -> bool:
        """By the settings that `origin` had at the last fetch, whatever this checkout says."""
        if self.upstream and self.repo.entries(self.upstream, settings.FILE):
            # Settings that cannot be read are reported once they are checked out.
            with suppress(Invalid):
                return self.settings_in(self.upstream).forge.live
        return False

    def settings_in(self, commit: str) -> Config:
        data = self.repo.blob(f"{commit}:{settings.FILE}")
        return settings.read_config(decode(data, settings.FILE))

    def catch_up(self) -> bool:
        """As `update`, with what the last fetch brought."""
        landing.recover(self.repo)
        require_main(self.repo)
        head = self.repo.text("rev-parse", "HEAD")
        if head == self.upstream or not self.upstream:
            return not self.upstream
        counts = self.repo.text("rev-list", "--count", "--left-right", f"HEAD...{self.upstream}")
        ahead, behind = map(int, counts.split())
        if ahead and behind:
            message = f"this checkout and {REMOTE} each have commits that the other lacks"
            hint = "Run `git pull --rebase` if yours change no state; otherwise use a new clone."
            raise Invalid(Problem(message, hint=hint))
        if behind:
            self.repo.run("merge", "--quiet", "--ff-only", self.upstream)
        return bool(ahead)

    def push(self, commit: str) -> None:
        before = self.upstream
        try:
            self._remote(*_PUSH, REMOTE, f"{commit}:{_HEADS}{self.branch}")
        except GitFailed as failed:
            # This also covers a push that arrived although its answer did not.
            self.fetch()
            if self.upstream != before or _CONTENDED in failed.hint:
                raise Outrun from None
            # The forge's own words may end with a link that lifts the block.
            said = [line.rstrip() for line in failed.said.splitlines() if line.strip() != "remote:"]
            advice = "Nothing is lost. `gitnomic doctor` checks what could block it."
            kind = Declined if _DECLINED.search(failed.said) else Unavailable
            raise kind(str(failed), "\n".join([*said[:40], advice])) from None
        self.upstream, self.has_pushed = commit, True

    def push_aside(self, branch: str, commit: str) -> None:
        """Sets or deletes another branch than the game's, unless it has moved since the fetch."""
        lease = f"--force-with-lease={_HEADS}{branch}:{self.branches.get(branch, '')}"
        self._remote(*_PUSH, lease, REMOTE, f"{commit}:{_HEADS}{branch}")

    def open(self) -> Store:
        """The game, whose commits go to `origin` before they reach the checkout."""
        return _PushingStore(self, load(self.root))

    def fetch_heads(self, heads: Mapping[int, str]) -> set[str]:
        """Fetches those pull requests back to where they left main; returns all heads found."""
        heads = {number: head for number, head in heads.items() if head not in self._fetched}
        if heads:
            names = [f"+refs/pull/{number}/head*:{_PULLS}/{number}/head*" for number in heads]
            self._fetched |= self._fetch_rooted(names, heads.values())
            refs = "".join(f"delete {_PULLS}/{number}/head\n" for number in heads)
            self.repo.run("update-ref", "--stdin", feed=refs.encode())
        return self._fetched

    def fetch_commit(self, commit: str) -> bool:
        """Tries for a commit that a force-push left on no branch."""
        try:
            return bool(self._fetch_rooted([commit], [commit]))
        except GitFailed as failed:
            if any(words in failed.hint for words in _UNKNOWN):
                return False
            raise

    def _fetch_rooted(self, names: list[str], commits: Collection[str]) -> set[str]:
        if not self._boundary():
            self._remote(*_FETCH, REMOTE, *names)
            return self.present(commits)
        depth = max(_FIRST_DEPTH, int(self.repo.text("rev-list", "--count", "HEAD")))
        while True:
            self._remote(*_FETCH, f"--depth={depth}", REMOTE, _HEADS + self.branch, *names)
            found = self.present(commits)
            own = self.repo.text("rev-list", "HEAD", *found, "^HEAD").split()
            if self._boundary().isdisjoint(own) or depth > 2**28:
                return found
            depth *= 4

    def _boundary(self) -> set[str]:
        """The commits whose parents a shallow clone lacks."""
        file = landing.private_folder(self.root).parent / "shallow"
        return set(file.read_text(encoding="ascii").split()) if file.exists() else set()

    def present(self, commits: Collection[str]) -> set[str]:
        feed = "".join(f"{commit}\n" for commit in commits).encode()
        rows = self.repo.run("cat-file", "--batch-check", feed=feed).decode().splitlines()
        return {row.split()[0] for row in rows if row.split()[1:2] == ["commit"]}

    def child_of(self, parent: str) -> str:
        """The recent commit on main that has `parent` as its second parent, if there is one."""
        rows = self.repo.text(
            "rev-list", "--first-parent", "--parents", "-500", "HEAD"
        ).splitlines()
        return next((row.split()[0] for row in rows if parent in row.split()[2:]), "")

    def set_marks(self, marks: Mapping[str, int]) -> None:
        """Notes on `origin` how far each announcement has got, without a commit on main.

        The value is in the ref's name, so nothing has to be forced or fetched to read it. The ref
        points at the branch's own commit, so the forge is sent no content that it could refuse.
        """
        try:
            self._push_marks(marks)
        except GitFailed:
            # Another run may have set the same marks at the same moment.
            self.fetch()
            self._push_marks(marks)

    def _push_marks(self, marks: Mapping[str, int]) -> None:
        changes = []
        for name, new in marks.items():
            known = self.marks.get(name, [])
            if new not in known:
                changes.append(f"{self.upstream}:{_MARKS}/{name}/{new}")
            changes += [f":{_MARKS}/{name}/{old}" for old in known if old != new]
        if changes:
            self._remote(*_PUSH, REMOTE, *changes)
        self.marks |= {name: [new] for name, new in marks.items()}


def tracking(branch: str) -> str:
    return f"refs/remotes/{REMOTE}/{branch}"


class _PushingStore(Store):
    """A push that fails leaves nothing in the checkout to take back."""

    def __init__(self, clone: Clone, loaded: Store) -> None:
        hashes = state_files.hashes_of(state_files.read_files(clone.root), {})
        super().__init__(loaded.repo, loaded.game, hashes)
        self._clone = clone

    def land(self, committer: Committer) -> None:
        head = committer.finish()
        self._clone.push(head)
        landing.land(self.repo, self.head, head, committer.files)
        self.head = head
        self.repo.pack()
