"""Taking in what others pushed to `origin` while a server has gone on playing."""

from gitnomic.model.game import Game
from gitnomic.model.problem import Invalid, Problem
from gitnomic.store import audit, landing
from gitnomic.store.repo import AS_ENGINE, GitFailed, Repo

_UNDO = (
    "Nothing is pushed until that is undone: in another clone, run `git revert` and push. If the "
    "game was rightly played there, host it from a new clone, which lacks any move made only here."
)


def fork_point(repo: Repo, ours: str, theirs: str) -> str:
    try:
        return repo.text("merge-base", ours, theirs)
    except GitFailed:
        hint = "Point origin at this game's repository, or at an empty one."
        raise Invalid(
            Problem("origin has no history in common with this game", hint=hint)
        ) from None


def require_harmless(repo: Repo, game: Game, base: str, theirs: str) -> None:
    """Only what they come to counts, so commits that have been undone are harmless."""
    changed = repo.names("diff-tree", "-r", "-z", "--name-only", "--no-renames", base, theirs)
    for path in changed:
        if path.startswith("state/") or audit.is_game_file(path, game):
            message = "this was changed on origin, and only the game's server may change it"
            raise Invalid(Problem(message, path, 1, _UNDO))


def merged(repo: Repo, base: str, ours: str, theirs: str) -> str:
    """A merge commit, made without touching the checkout."""
    index = landing.private_folder(repo.root).absolute() / "merging"
    env = {"GIT_INDEX_FILE": str(index)}
    for leftover in (index, index.with_suffix(".lock")):
        leftover.unlink(missing_ok=True)
    try:
        repo.run("read-tree", "-i", "-m", "--aggressive", base, ours, theirs, env=env)
        if rows := repo.run("ls-files", "--unmerged", "-z", env=env):
            path = rows.split(b"\0")[0].partition(b"\t")[2].decode(errors="replace")
            hint = "Stop the server, run `git pull --no-rebase`, and start it again."
            raise Invalid(Problem("this was changed both here and on origin", path, 1, hint))
        tree = repo.run("write-tree", env=env).decode().strip()
    finally:
        index.unlink(missing_ok=True)
    return commit_of(repo, tree, [ours, theirs], "Take in what was pushed to origin")


def commit_of(repo: Repo, tree: str, parents: list[str], message: str) -> str:
    options = [word for parent in parents for word in ("-p", parent)]
    return repo.text(*AS_ENGINE, "commit-tree", "--no-gpg-sign", *options, "-m", message, tree)


def advance(repo: Repo, commit: str) -> None:
    try:
        repo.run(*AS_ENGINE, "merge", "--quiet", "--ff-only", commit)
    except GitFailed as failed:
        hint = f"Commit or put aside any work in the game's folder.\n{failed.hint}"
        raise GitFailed("what was pushed to origin could not be checked out", hint) from None
