"""A live server as the one referee of a hosted game: taking over, pushing and handing back."""

import shutil
import threading

import pytest

from gitnomic.model.problem import Invalid, Unavailable
from gitnomic.referee.clone import Clone
from gitnomic.referee.serving import patience
from gitnomic.store.files import read_config
from tests.support.fake_github.server import is_write
from tests.support.fake_github.world import git
from tests.support.games import gitnomic
from tests.support.loopback import Reply
from tests.support.recorded import hosted_game
from tests.support.serving import TOKEN, Served

pytestmark = pytest.mark.usefixtures("one_sandbox")


@pytest.fixture
def server(game, runner):
    served = Served(game, runner)
    assert served.courier.take_over()
    return served


@pytest.mark.sweep
def test_while_a_game_is_live_its_workflow_does_nothing_until_it_is_handed_back(game, runner):
    workflow, server = game.clone("workflow"), Served(game, runner)
    game.say("ann", "/act bows")
    game.sync(game.clone("earlier"))
    assert server.courier.take_over() and game.records[-1].input.actor == "ann"
    assert not server.courier.take_over()
    game.say("bob", "/act waves")
    asked, before = len(game.hub.requests), game.hub.main()
    assert game.sync(workflow).is_live
    assert (game.hub.requests[asked:], game.hub.main()) == ([], before)
    server.move("cy", "/act nods")
    assert server.courier.hand_back() and not server.courier.hand_back()
    assert any("referee.yml" in r.path for r in game.hub.requests[asked:] if is_write(r))
    assert [record.input.actor for record in game.sync(workflow).records] == ["bob"]
    with pytest.raises(Invalid):
        server.read()


def test_a_run_that_is_under_way_when_the_server_takes_over_pushes_nothing(game, runner):
    workflow, server = game.clone("workflow"), Served(game, runner)
    game.say("ann", "/act bows")

    def take_over(request, perform):
        game.hub.intercept = None
        server.courier.take_over()
        return perform()

    game.hub.intercept = take_over
    report = game.sync(workflow)
    assert report.is_live and not report.records
    assert server.head == game.hub.main()


def test_sync_and_its_set_up_succeed_and_change_nothing_in_a_live_game(host, runner, monkeypatch):
    game = host()
    workflow = game.clone("workflow")
    Served(game, runner).courier.take_over()
    monkeypatch.setenv("GITNOMIC_TOKEN", TOKEN)
    before, asked = game.hub.main(), len(game.hub.requests)
    where = ["--forge", "github", "--url", game.hub.url, "--repo", game.hub.repo]
    result = gitnomic("sync", "--set-up", *where, folder=workflow)
    assert result.exit_code == 0 and "gitnomic host --hand-back" in result.output
    assert (game.hub.main(), game.hub.requests[asked:]) == (before, [])


@pytest.mark.sweep
def test_a_game_of_format_1_must_be_upgraded_first(tmp_path, runner):
    with hosted_game("hosted", tmp_path) as game:
        before = game.hub.main()
        with pytest.raises(Invalid) as refused:
            Served(game, runner).courier.take_over()
        assert "gitnomic upgrade" in refused.value.problems[0].hint
        assert game.hub.main() == before


@pytest.mark.sweep
def test_without_origin_only_a_game_that_is_already_live_starts(game, runner):
    server = Served(game, runner)
    mend = server.cut_off()
    with pytest.raises(Unavailable):
        server.courier.take_over()
    assert not read_config(game.root).forge.live
    mend()
    server.courier.take_over()
    server.move("ann", "/act bows")
    server.cut_off()
    assert not server.courier.take_over()
    for errand in (server.courier.push, server.courier.read, server.courier.hand_back):
        with pytest.raises(Unavailable):
            errand()
    assert read_config(game.root).forge.live
    mend()
    server.assert_sound()


def test_with_no_forge_it_only_pushes(game, runner):
    server, asked = Served(game, runner, has_forge=False), len(game.hub.requests)
    assert not (server.courier.has_forge or server.courier.take_over())
    server.move("ann", "/act bows")
    assert not server.courier.hand_back()
    assert (game.hub.main(), game.hub.requests[asked:]) == (server.head, [])


@pytest.mark.sweep
def test_an_empty_origin_gets_the_game_and_another_project_is_left_alone(game, runner, tmp_path):
    server, other = Served(game, runner, has_forge=False), tmp_path / "other.git"
    git(tmp_path, "init", "--quiet", "--bare", other)
    git(game.root, "remote", "set-url", "origin", other)
    server.courier.take_over()
    assert git(other, "rev-parse", "main") == server.head
    unrelated = git(other, "commit-tree", "-m", "Begin", "main^{tree}")
    git(other, "update-ref", "refs/heads/main", unrelated)
    with pytest.raises(Invalid):
        server.courier.push()
    assert git(other, "rev-parse", "main") == unrelated


@pytest.mark.sweep
def test_a_push_to_the_forge_is_made_with_the_token(server, game):
    git(game.root, "remote", "set-url", "origin", f"{game.hub.url}/{game.hub.repo}.git")
    server.move("ann", "/act bows")
    server.courier.push()
    assert game.hub.main() == server.head


@pytest.mark.parametrize("has_moved", [False, True])
def test_maintenance_on_origin_is_taken_in(server, game, has_moved):
    if has_moved:
        server.move("ann", "/act bows")
    played = server.head
    game.hub.push_to_main("host", {"README.md": "Our game.\n"})
    server.courier.push()
    assert (game.root / "README.md").read_text() == "Our game.\n"
    assert played in git(game.hub.origin, "rev-list", "main").split()
    server.move("bob", "/act waves")
    server.assert_sound()


@pytest.mark.sweep
def test_origin_moving_during_a_push_is_taken_in_too(server, game, monkeypatch):
    server.move("ann", "/act bows")
    push, files = Clone.push, [{"README.md": "Our game.\n"}]

    def outrun(clone, commit):
        if files:
            game.hub.push_to_main("host", files.pop())
        push(clone, commit)

    monkeypatch.setattr(Clone, "push", outrun)
    server.assert_sound()
    assert game.on_main("README.md") == "Our game."


@pytest.mark.parametrize("path", ["rules/3.md", "state/forge/ledger.json", "nomic.toml"])
@pytest.mark.sweep
def test_a_change_to_the_game_on_origin_is_kept_out_until_it_is_undone(server, game, path):
    old = (game.root / path).read_text()
    game.hub.push_to_main("host", {path: "Something else.\n"})
    theirs = game.hub.main()
    with pytest.raises(Invalid) as refused:
        server.courier.push()
    assert refused.value.problems[0].file == path
    assert ((game.root / path).read_text(), game.hub.main()) == (old, theirs)
    server.move("ann", "/act bows")
    game.hub.push_to_main("host", {path: old})
    server.assert_sound()


@pytest.mark.sweep
def test_a_file_changed_on_both_sides_is_left_to_the_host(server, game):
    (game.root / "README.md").write_text("Ours.\n")
    git(game.root, "commit", "--quiet", "--all", "-m", "Describe the game")
    game.hub.push_to_main("host", {"README.md": "Theirs.\n"})
    before = server.head
    with pytest.raises(Invalid) as refused:
        server.courier.push()
    assert refused.value.problems[0].file == "README.md"
    assert (server.head, git(game.root, "status", "--porcelain")) == (before, "")


@pytest.mark.sweep
def test_a_shallow_checkout_can_serve(game, runner):
    shallow = game.clone("shallow", "--depth=1")
    shutil.rmtree(game.root)
    shallow.rename(game.root)
    server = Served(game, runner)
    server.courier.take_over()
    server.move("ann", "/act bows")
    game.hub.push_to_main("host", {"README.md": "Our game.\n"})
    server.assert_sound()


@pytest.mark.parametrize("errand", ["push", "read"])
@pytest.mark.sweep
def test_a_git_or_a_forge_that_hangs_is_given_up_on(server, game, monkeypatch, errand):
    released, locked = threading.Event(), []

    def hang(request, perform):
        locked.append(server.is_locked)
        released.wait(60)
        return Reply(502)

    if errand == "push":
        git(game.root, "remote", "set-url", "origin", f"{game.hub.url}/{game.hub.repo}.git")
        monkeypatch.setattr(patience, "GIT_SECONDS", 0.5)
    monkeypatch.setattr(patience, "FORGE_SECONDS", 0.1)
    server.restart()
    game.hub.intercept = hang
    try:
        with pytest.raises(Unavailable):
            getattr(server.courier, errand)()
        assert not any(locked)
    finally:
        released.set()


def test_no_failure_shows_a_token_or_a_password(server, game):
    address = game.hub.url.replace("://", "://host:hunter2@")
    git(game.root, "remote", "set-url", "origin", f"{address}/{game.hub.repo}.git")
    server.restart()
    said = f"No {TOKEN} or hunter2 at {address}/"
    plain = Reply(500, content=said.encode(), headers={"Content-Type": "text/plain"})
    game.hub.intercept = lambda request, perform: plain
    with pytest.raises(Unavailable) as from_git:
        server.courier.push()
    git(game.root, "remote", "set-url", "origin", "../origin.git")
    game.hub.intercept = lambda request, perform: Reply(401, {"message": said})
    with pytest.raises(Unavailable) as from_forge:
        server.read()
    for failure in (from_git.value, from_forge.value):
        shown = f"{failure} {failure.hint}"
        assert game.hub.url in shown and TOKEN not in shown and "hunter2" not in shown
