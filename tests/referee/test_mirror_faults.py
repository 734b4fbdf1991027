"""Whatever fails, and however runs overlap, each proposal has one mirror, as after a clean run."""

import re
import shutil
from contextlib import suppress

import pytest

from gitnomic.forges.transport import Transport
from gitnomic.model.problem import Invalid, Unavailable
from gitnomic.store.repo import Repo
from tests.referee.test_faults import Steps
from tests.support.fake_github.world import git
from tests.support.loopback import Reply

pytestmark = pytest.mark.sweep

TEA = "# Tea\n\n## Enact Tea\n\nThere is tea at four.\n"


def is_at_stake(step):
    """The writes to branches and pull requests. `test_faults` has those to comments and marks."""
    return bool(re.search(r"^push .*:refs/heads/|^(POST|PATCH) \S*/pulls", step))


@pytest.fixture(scope="module", params=["allowed", "refused"])
def busy(begun, tmp_path_factory, request):
    """A run must open one mirror or be refused it, follow a second, and finish two more.

    The token is a player's own, so a mirror that was taken for a proposal would become one.
    """
    with begun.copy(tmp_path_factory.mktemp("busy") / "game") as game:
        game.hub.workflows_open_pulls = True
        game.login = "cy" if request.param == "allowed" else "github-actions"
        for title in ("Tea", "Cake", "Jam"):
            game.elsewhere("ann", "/propose", TEA.replace("Tea", title))
        game.sync()
        game.hub.workflows_open_pulls = False
        game.elsewhere("ann", "/propose 1", TEA.replace("four", "five"))
        game.elsewhere("ann", "/withdraw 2")
        game.elsewhere("cy", "/vote 3 for")
        game.elsewhere("bob", "/propose", TEA.replace("Tea", "Toast"))
        game.hub.review("bob", 4)
        game.hub.tick, game.hub.publishing = 0, None
        yield game


def twin(busy, folder):
    game = busy.copy(folder)
    game.login = busy.login
    return game


def outcome(game):
    hub = game.hub
    hub.notice_merges()
    return {
        "log": git(hub.origin, "rev-parse", "main:state/log"),
        "branches": list(hub.branches()),
        "comments": sorted((c.issue, c.author.login, c.body) for c in hub.comments.values()),
        "pulls": [
            (i.title, i.state, git(hub.origin, "show", "--format=", i.head))
            for i in hub.issues.values()
            if i.head
        ],
    }


@pytest.fixture(scope="module")
def clean(busy):
    folder = busy.hub.folder.with_name("clean")
    with pytest.MonkeyPatch.context() as patch, twin(busy, folder) as game:
        steps = Steps(patch)
        steps.watch(game)
        game.sync()
        states = ["OPEN", "CLOSED", "MERGED", *(["OPEN"] if game.login == "cy" else [])]
        assert [state for _, state, _ in outcome(game)["pulls"]] == states
        return outcome(game), list(filter(is_at_stake, steps.names))


class Killed(BaseException):
    """Nothing in the engine catches it."""


@pytest.mark.parametrize("how", ["fails after", "is killed after"])
def test_a_run_that_fails_at_any_write_is_finished_by_the_next(
    busy, clean, how, tmp_path, monkeypatch
):
    expected, names = clean
    assert len(names) >= 8
    steps, due = Steps(monkeypatch), Steps._due
    for at, name in enumerate(names):
        step = (name, names[: at + 1].count(name))

        def killing(self, next_name, step=step):
            """The write itself goes through, and the run never gets to its next git command."""
            if self.at and self.names.count(step[0]) >= step[1] and " /" not in next_name:
                raise Killed
            return due(self, next_name)

        with twin(busy, tmp_path / str(at)) as game:
            if how == "is killed after":
                monkeypatch.setattr(Steps, "_due", killing)
            steps.watch(game, step, after=True)
            with suppress(Unavailable, Invalid, Killed):
                game.sync()
            assert steps.names.count(name) >= step[1], name
            steps.watch(game)
            game.sync()
            assert outcome(game) == expected, name


def test_a_second_run_at_any_write_of_the_first_changes_nothing(busy, clean, tmp_path, monkeypatch):
    expected, names = clean
    run, write, state = Repo.run, Transport.write, {}

    def meet(step):
        if is_at_stake(step):
            state["left"] -= 1
            if state["left"] == -1:
                state["game"].sync(state["other"])

    def command(repo, *args, **options):
        meet(" ".join(args))
        return run(repo, *args, **options)

    def request(transport, method, url, *args, **options):
        meet(f"{method} {url}")
        return write(transport, method, url, *args, **options)

    monkeypatch.setattr(Repo, "run", command)
    monkeypatch.setattr(Transport, "write", request)
    for at, name in enumerate(names):
        with twin(busy, tmp_path / str(at)) as game:
            other = shutil.copytree(game.root, game.root.with_name("other"))
            state.update(game=game, other=other, left=at)
            game.sync()
            assert state["left"] < 0
            assert outcome(game) == expected, name


@pytest.mark.parametrize("meanwhile", ["a review", "a withdrawal"])
def test_a_mirror_whose_answer_was_lost_is_found_again_by_a_fresh_shallow_clone(game, meanwhile):
    def lose(request, perform):
        reply = perform()
        return Reply(502) if (request.method, request.path[-6:]) == ("POST", "/pulls") else reply

    game.login, game.hub.intercept = "cy", lose
    game.elsewhere("ann", "/propose", TEA)
    assert len(game.sync().warnings) == 1 and game.said(2) == []
    game.hub.intercept = None
    if meanwhile == "a review":
        game.hub.review("bob", 2)
        game.wait(4 * 86_400)
    else:
        game.elsewhere("ann", "/withdraw 1")
    game.sync(game.clone("fresh", "--depth=1"))
    game.assert_sound()
    expected = ({"bob": "for"}, "MERGED") if meanwhile == "a review" else ({}, "CLOSED")
    assert (game.proposal().ballots, game.state(2)) == expected
    assert (len(game.hub.issues), game.game.last_number) == (2, 1)
