"""One repository on GitHub, its forks, and what people can do to them."""

import os
import subprocess
from dataclasses import dataclass, field

# Real ids of reviews and comments no longer fit in 32 bits.
FIRST_ID = 5_000_000_000
START = 1_800_000_000
MOST_COMMENTS = 2500
_QUIET = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    **{f"GIT_{who}_NAME": "example" for who in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{who}_EMAIL": "example@example.com" for who in ("AUTHOR", "COMMITTER")},
}


def git(folder, *arguments, stdin=None):
    done = subprocess.run(
        ["git", "-C", folder, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        env=os.environ | _QUIET,
    )
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode().strip()


class Unprocessable(Exception):
    """What GitHub answers with 422."""


class Disallowed(Exception):
    """What GitHub answers with 403."""


@dataclass
class User:
    id: int
    login: str
    type: str = "User"
    deleted: bool = False


@dataclass
class Comment:
    id: int
    issue: int
    author: User
    body: str
    created: int
    edited: int | None = None


@dataclass
class Review:
    id: int
    author: User
    state: str
    submitted: int | None
    commit: str
    body: str = ""


@dataclass
class Issue:
    """A pull request is an issue with a head."""

    number: int
    title: str
    author: User
    created: int
    body: str = ""
    state: str = "OPEN"
    edited: int | None = None
    pinned: bool = False
    head: str = ""
    base: str = "main"
    draft: bool = False
    branch: str = "work"
    is_forked: bool = True
    fork_exists: bool = True
    reviews: list = field(default_factory=list)
    events: list = field(default_factory=list)


@dataclass
class Run:
    """A run of the publishing workflow. It has no conclusion until it ends."""

    commit: str
    created: int
    conclusion: str | None = None


class World:
    """Each act takes `tick` seconds; 0 freezes the clock."""

    def __init__(self, folder, repo="host/game", branch="main"):
        self.folder = folder
        self.repo, self.branch = repo, branch
        self.origin = folder / "origin.git"
        self._now, self.tick, self.pushes = START, 1, []
        self.users = {"github-actions": User(41898282, "github-actions", "Bot")}
        self.issues, self.comments = {}, {}
        self._last_id, self._last_user = FIRST_ID, 1000
        self._main = ""
        self.runs = []
        # Off in a new repository, as on GitHub.
        self.workflows_open_pulls = False

    @property
    def now(self):
        return self._now

    @now.setter
    def now(self, time):
        self.notice_push()
        self._now = time

    def notice_push(self):
        """Git is served from a folder, so a push is dated before the clock moves on."""
        loose = self.origin / "refs/heads" / self.branch
        last = self.pushes[-1][2] if self.pushes else "0" * 40
        if loose.exists() and (head := loose.read_text().strip()) != last:
            self.pushes.append((self._now, last, head))

    def create(self):
        git(self.folder, "init", "--quiet", "--bare", "--template=", "-b", self.branch, self.origin)
        with (self.origin / "config").open("a") as config:
            config.write("[uploadpack]\nallowAnySHA1InWant = true\n[receive]\nautogc = false\n")

    def _next_id(self):
        self._last_id += 1
        return self._last_id

    def act(self):
        self.now += self.tick
        return self.now

    def user(self, login, type="User"):
        if login not in self.users:
            self._last_user += 1
            self.users[login] = User(self._last_user, login, type)
        return self.users[login]

    def rename(self, old, new):
        self.users[new] = self.users.pop(old)
        self.users[new].login = new

    def delete_account(self, login):
        self.users.pop(login).deleted = True

    def open_issue(self, login, title, body=""):
        issue = Issue(len(self.issues) + 1, title, self.user(login), self.act(), body)
        self.issues[issue.number] = issue
        return issue.number

    def comment(self, login, number, body, takes_time=True):
        if len(body) > 65_536:
            raise Unprocessable("body is too long (maximum is 65536 characters)")
        if len(self.comments) >= MOST_COMMENTS and len(self.thread(number)) >= MOST_COMMENTS:
            raise Disallowed("Commenting is disabled on issues with more than 2500 comments")
        time = self.act() if takes_time else self.now
        comment = Comment(self._next_id(), number, self.user(login), body, time)
        self.comments[comment.id] = comment
        return comment

    def edit(self, comment, body):
        comment.body, comment.edited = body, self.act()

    def thread(self, number):
        return [comment for comment in self.comments.values() if comment.issue == number]

    def review(self, login, number, state="APPROVED", commit=None, body=""):
        pull, author = self.issues[number], self.user(login)
        if author is pull.author and state in ("APPROVED", "CHANGES_REQUESTED"):
            raise Unprocessable("Can not approve or request changes on your own pull request")
        time = None if state == "PENDING" else self.act()
        pull.reviews.append(Review(self._next_id(), author, state, time, commit or pull.head, body))
        return pull.reviews[-1]

    def dismiss(self, login, number, review):
        self._event(number, "ReviewDismissedEvent", login, review=review, previous=review.state)
        review.state = "DISMISSED"

    def close(self, login, number, takes_time=True):
        if self.issues[number].state == "OPEN":
            self.issues[number].state = "CLOSED"
            self._event(number, "ClosedEvent", login, takes_time)

    def reopen(self, login, number):
        self.issues[number].state = "OPEN"
        self._event(number, "ReopenedEvent", login)

    def _event(self, number, kind, login, takes_time=True, **details):
        time = self.act() if takes_time else self.now
        event = {"kind": kind, "time": time, "actor": self.user(login), **details}
        self.issues[number].events.append(event)

    def main(self):
        loose = self.origin / "refs/heads" / self.branch
        is_loose = loose.exists()
        return loose.read_text().strip() if is_loose else git(self.origin, "rev-parse", self.branch)

    def fork(self, user):
        """A fork shares its parent's objects, as on GitHub."""
        fork = self.folder / f"fork-{user.id}.git"
        if not fork.exists():
            git(self.folder, "init", "--quiet", "--bare", "--template=", fork)
            (fork / "objects/info/alternates").write_text("../../origin.git/objects\n")
        return fork

    def commit(self, login, parent, files, merge=None, date=None):
        """A commit in the user's fork. A file is its text, None to delete it, or (mode, text)."""
        number = self._next_id()
        stamp = f"{login} <{login}@example.com> {date or self.now} +0000"
        lines = [f"commit refs/heads/work-{number}", "mark :1", f"committer {stamp}"]
        lines += [f"data <<END\nChange {number}\nEND", f"from {parent}"]
        lines += [f"merge {merge}"] if merge else []
        for path, content in files.items():
            mode, text = content if isinstance(content, tuple) else ("100644", content)
            if text is None:
                lines.append(f"D {path}")
            elif mode == "160000":
                lines.append(f"M {mode} {text} {path}")
            else:
                lines.append(f"M {mode} inline {path}\ndata {len(text.encode())}\n{text}")
        script = "\n".join([*lines, "", "get-mark :1", ""]).encode()
        return git(self.fork(self.user(login)), "fast-import", "--quiet", stdin=script)

    def open_pull(self, login, files, title="A proposal", parent=None, date=None, **settings):
        number = self.open_issue(login, title)
        vars(self.issues[number]).update({"base": self.branch} | settings)
        self._move(number, self.commit(login, parent or self.main(), files, date=date))
        return number

    def branches(self):
        listed = git(self.origin, "branch", "--format=%(refname:short) %(objectname)")
        return dict(row.split() for row in listed.splitlines())

    def open_pull_from(self, login, branch, title="A proposal", body="", base=None):
        """From a branch of the repository itself, as anyone who can read it may."""
        head = self.branches().get(branch)
        if not head or any(pull.branch == branch for pull in self._open_on_branches()):
            raise Unprocessable("Validation Failed")
        number = len(self.issues) + 1
        issue = Issue(number, title, self.user(login), self.now, body, head=head, branch=branch)
        issue.base, issue.is_forked = base or self.branch, False
        self.issues[number] = issue
        git(self.origin, "update-ref", f"refs/pull/{number}/head", head)
        return number

    def push_to_branch(self, login, branch, files, parent=None):
        """With a `parent`, this is a force-push."""
        self.act()
        head = self.commit(login, parent or self.branches()[branch], files)
        wanted = f"+{head}:refs/heads/{branch}"
        git(self.fork(self.user(login)), "push", "--quiet", self.origin, wanted)
        self.notice_branches()

    def _open_on_branches(self):
        return [i for i in self.issues.values() if not i.is_forked and i.state == "OPEN"]

    def notice_branches(self):
        """A pull request follows its branch, and closes when that is deleted."""
        for pull in self._open_on_branches():
            loose = self.origin / "refs/heads" / pull.branch
            before, after = pull.head, loose.read_text().strip() if loose.exists() else ""
            if not after:
                self.close("github-actions", pull.number, takes_time=False)
            elif after != before:
                pull.head = after
                git(self.origin, "update-ref", f"refs/pull/{pull.number}/head", after)
                if git(self.origin, "rev-list", before, f"^{after}"):
                    moved = {"takes_time": False, "before": before, "after": after}
                    self._event(pull.number, "HeadRefForcePushedEvent", "github-actions", **moved)
                    for review in pull.reviews:
                        review.commit = after if review.state == "APPROVED" else review.commit

    def push(self, number, files):
        pull = self.issues[number]
        self.act()
        self._move(number, self.commit(pull.author.login, pull.head, files))

    def force_push(self, number, files=None, to=None):
        """Replace the branch with one commit on main, or with an earlier head."""
        pull = self.issues[number]
        before, after = pull.head, to or self.commit(pull.author.login, self.main(), files)
        self._event(
            number, "HeadRefForcePushedEvent", pull.author.login, before=before, after=after
        )
        self._move(number, after, moves_approvals=True)

    def update_branch(self, number, files):
        """Merge main into the branch; `files` is how the result differs from main."""
        pull = self.issues[number]
        self.act()
        tree = self.commit(pull.author.login, self.main(), files) + "^{tree}"
        parents = ("-p", pull.head, "-p", self.main())
        merged = git(self.fork(pull.author), "commit-tree", *parents, "-m", "Merge main", tree)
        self._move(number, merged, moves_approvals=True)

    def _move(self, number, head, moves_approvals=False):
        pull = self.issues[number]
        pull.head = head
        git(
            self.fork(pull.author),
            "push",
            "--quiet",
            self.origin,
            f"+{head}:refs/pull/{number}/head",
        )
        # GitHub has been seen to do this, even when the push changed the patch.
        for review in pull.reviews:
            if moves_approvals and review.state == "APPROVED":
                review.commit = head

    def delete_fork(self, number):
        """This closes the pull request in the name of the fork's owner."""
        self.issues[number].fork_exists = False
        self.close(self.issues[number].author.login, number)

    def push_to_main(self, login, files, merge=None):
        head = self.commit(login, self.main(), files, merge)
        wanted = f"{head}:refs/heads/{self.branch}"
        git(self.fork(self.user(login)), "push", "--quiet", self.origin, wanted)

    def notice_merges(self):
        """A pull request is merged once its head can be reached from main."""
        self.notice_branches()
        pulls = [issue for issue in self.issues.values() if issue.head and issue.state == "OPEN"]
        if pulls and self._main != self.main():
            self._main = self.main()
            merged = git(
                self.origin, "for-each-ref", f"--merged={self.branch}", "--format=%(refname)"
            ).split()
            for pull in pulls:
                if f"refs/pull/{pull.number}/head" in merged:
                    pull.state = "MERGED"
                    self._event(pull.number, "ClosedEvent", "github-actions", takes_time=False)
