"""Whatever fails, and however runs overlap, the game and the comments are a clean run's."""

import shutil
from contextlib import suppress

import pytest

from gitnomic.forges.transport import Transport
from gitnomic.model.problem import Invalid, Unavailable
from gitnomic.referee.observe import heads
from gitnomic.store.committer import Committer
from gitnomic.store.repo import GitFailed, Repo
from tests.support.fake_github.server import is_write
from tests.support.fake_github.world import git
from tests.support.hosted import idea
from tests.support.loopback import Reply

# A step that changes nothing fails in the same way before and after.
READS = (
    "GET ",
    "POST /graphql",
    "branch --show-current",
    "cat-file",
    "config --get",
    "for-each-ref",
)
READS += ("ls-remote", "ls-tree", "merge-base", "rev-list", "rev-parse", "status")
REMOTE = ("ls-remote", "fetch", "push")


@pytest.fixture(scope="module")
def busy(begun, tmp_path_factory):
    """A frozen moment at which a run must adopt, reject, open, roll, reply, close and publish."""
    with begun.copy(tmp_path_factory.mktemp("busy") / "game") as game:
        hub = game.hub
        liked, disliked = hub.open_pull("ann", idea()), hub.open_pull("ann", idea("Tea"))
        game.sync()
        for name in ("bob", "cy"):
            hub.review(name, liked)
            hub.review(name, disliked, "CHANGES_REQUESTED")
        hub.open_pull("bob", idea("Cake"))
        game.say("cy", "/gamble")
        hub.push_to_main("host", {"README.md": "Our game.\n"})
        hub.tick, hub.publishing = 0, None
        yield game


def outcome(game):
    """All that anyone can see. Publishing is safe to repeat, so only its last start counts."""
    hub = game.hub
    hub.notice_merges()
    return {
        "refs": git(hub.origin, "for-each-ref", "refs/heads", "refs/pull"),
        "comments": sorted((c.issue, c.author.login, c.body) for c in hub.comments.values()),
        "states": [issue.state for issue in hub.issues.values()],
        "published": hub.dispatches[-1],
    }


class Steps:
    """Lists a run's HTTP calls and git commands, and fails the one that `at` names and counts."""

    def __init__(self, monkeypatch):
        self.names, self.at, self.after = [], None, False
        run, finish, differences = Repo.run, Committer.finish, heads.differences

        def listing(repo, *args, **options):
            return self._git(" ".join(args), lambda: differences(repo, *args, **options))

        def command(repo, *args, **options):
            return self._git(" ".join(args), lambda: run(repo, *args, **options))

        monkeypatch.setattr(Repo, "run", command)
        monkeypatch.setattr(heads, "differences", listing)
        monkeypatch.setattr(Committer, "finish", lambda c: self._git("import", lambda: finish(c)))

    def watch(self, game, at=None, after=False):
        self.names, self.at, self.after, self._broken = [], at, after, None
        game.hub.intercept = self._http

    def _due(self, name):
        self.names.append(name)
        return (name, self.names.count(name)) == self.at

    def _git(self, name, perform):
        if not self._due(name):
            return perform()
        if self.after:
            with suppress(GitFailed):
                perform()
        raise GitFailed("git was made to fail")

    def _http(self, request, perform):
        name = f"{request.method} {request.path}"
        # A read is tried again, and must go on failing.
        if self._broken != name and not self._due(name):
            return perform()
        self._broken = name
        if self.after:
            perform()
        return Reply(502)


@pytest.fixture(scope="module")
def clean(busy):
    with (
        pytest.MonkeyPatch.context() as patch,
        busy.copy(busy.hub.folder.with_name("clean")) as game,
    ):
        steps = Steps(patch)
        steps.watch(game)
        game.sync()
        assert outcome(game)["states"] == ["OPEN", "MERGED", "CLOSED", "OPEN"]
        return outcome(game), steps.names


def visible(game):
    hub = game.hub
    comments = [comment.body for comment in hub.comments.values()]
    return hub.main(), comments


@pytest.mark.parametrize("after", [False, True], ids=["before", "after"])
@pytest.mark.sweep
def test_a_run_that_fails_at_any_step_is_finished_by_the_next(
    busy, clean, after, tmp_path, monkeypatch
):
    expected, names = clean
    assert sum(" /" in name for name in names) >= 10 and len(names) >= 40
    steps, game = Steps(monkeypatch), None
    for at, name in enumerate(names):
        if after and name.startswith(READS):
            continue
        game = game or busy.copy(tmp_path / "game")
        untouched = visible(game)
        occurrence = names[: at + 1].count(name)
        steps.watch(game, (name, occurrence), after)
        with suppress(Unavailable, Invalid):
            game.sync()
        assert steps.names.count(name) >= occurrence, name
        # While the forge is as it was, the next run is the one that fails a step later.
        if visible(game) != untouched:
            with game:
                steps.watch(game)
                game.sync()
                assert outcome(game) == expected, name
                assert git(game.root, "status", "--porcelain") == "", name
            game = shutil.rmtree(tmp_path / "game")
    assert game is None


def test_a_failure_is_loud(busy, tmp_path):
    with busy.copy(tmp_path / "game") as game:
        game.hub.intercept = lambda r, perform: Reply(502) if is_write(r) else perform()
        with pytest.raises(Unavailable, match="502"):
            game.sync()


def test_a_push_that_the_forge_declines_is_loud_and_nothing_is_said_of_it(busy, tmp_path):
    with busy.copy(tmp_path / "game") as game:
        git(game.hub.origin, "config", "receive.hideRefs", "refs/heads")
        comments = len(game.hub.comments)
        with pytest.raises(Unavailable, match="git push failed"):
            game.sync()
        assert (len(game.hub.comments), len(game.game.proposals)) == (comments, 2)


@pytest.mark.sweep
def test_a_second_run_at_any_point_of_the_first_changes_nothing(busy, clean, tmp_path, monkeypatch):
    """The runs meet only at the forge, so the second is run whole before each such step."""
    expected, names = clean
    shared = [name for name in names if " /" in name or name.startswith(REMOTE)]
    run, state = Repo.run, {}

    def meet():
        state["left"] -= 1
        if state["left"] == -1:
            state["game"].sync(state["other"])

    def command(repo, *args, **options):
        if args[0] in REMOTE:
            meet()
        return run(repo, *args, **options)

    send = Transport._send
    monkeypatch.setattr(Repo, "run", command)
    monkeypatch.setattr(Transport, "_send", lambda *args, **more: meet() or send(*args, **more))
    for at, name in enumerate(shared):
        with busy.copy(tmp_path / str(at)) as game:
            other = shutil.copytree(game.root, game.root.with_name("other"))
            state.update(game=game, other=other, left=at)
            game.sync()
            assert state["left"] < 0
            assert outcome(game) == expected, name
