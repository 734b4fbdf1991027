"""A proposal that is made outside the forge, and the pull request that the referee opens for it."""

import re
from contextlib import closing

import pytest

from gitnomic.formats.commands import CommandLine
from gitnomic.model.identity import Identity
from gitnomic.referee.memory import MEMORY, encode, read_memory
from tests.support.fake_github import pushes
from tests.support.fake_github.server import is_write
from tests.support.fake_github.world import git
from tests.support.forgery import replayed, reseal
from tests.support.games import gitnomic
from tests.support.hosted import DAY, HALL, idea
from tests.support.recorded import hosted_game
from tests.support.serving import Served

TEA = "# Tea\n\n## Enact Tea\n\nThere is tea at four.\n"
LATER = TEA.replace("four", "five")
PULL, BRANCH, PATH = 2, "gitnomic/proposal-1", "proposals/proposal-1.md"


@pytest.fixture
def game(game, runner):
    game.hub.workflows_open_pulls, game.runner = True, runner
    return game


@pytest.fixture(scope="module")
def opened(begun, tmp_path_factory):
    with begun.copy(tmp_path_factory.mktemp("opened") / "game") as game:
        game.hub.workflows_open_pulls = True
        game.elsewhere("ann", "/propose", TEA)
        game.sync()
        yield game


@pytest.fixture
def mirrored(opened, tmp_path, runner):
    """Ann has made proposal 1 in a browser, and it has its pull request."""
    with opened.copy(tmp_path / "twin") as twin:
        twin.runner = runner
        yield twin


def pulls(game):
    return [issue for issue in game.hub.issues.values() if issue.head]


def shown(game, pull=PULL):
    """The files that a pull request changes, with their text."""
    hub, head = game.hub, game.hub.issues[pull].head
    paths = git(hub.origin, "diff", "--name-only", f"main...{head}").split()
    return {path: git(hub.origin, "show", f"{head}:{path}") for path in paths}


def asked_again(game):
    return set(read_memory(game.root, game.game).pulls[PULL].asked_again)


def test_it_has_one_file_and_the_usual_comment_and_is_no_new_proposal(mirrored):
    game = mirrored
    [pull] = pulls(game)
    assert (pull.branch, pull.title, pull.state) == (BRANCH, "Proposal 1: Tea", "OPEN")
    assert list(shown(game)) == [PATH] and TEA in shown(game)[PATH]
    for words in ("<ins>There is tea at four.</ins>", "For: ann", "@bob, @cy"):
        assert words in game.comment(PULL)
    assert (list(game.game.proposals), game.proposal().pull) == ([1], None)
    assert len(game.assert_idle()) <= 4


@pytest.mark.sweep
def test_a_review_and_a_browser_vote_share_a_tally_and_the_adoption_shows_as_merged(mirrored):
    game = mirrored
    game.elsewhere("cy", "/vote 1 against")
    game.sync()
    assert "Against: cy" in game.comment(PULL)
    game.hub.review("bob", PULL)
    game.sync()
    assert game.proposal().votes == {"ann": "for", "bob": "for", "cy": "against"}
    assert (game.proposal().status, game.state(PULL)) == ("adopted", "MERGED")
    assert list(game.hub.branches()) == ["main"] and not (game.root / PATH).exists()
    game.assert_sound()
    # The proposal and cy's vote are all that the forge cannot vouch for.
    assert len(game.audited().unchecked) == 2


@pytest.mark.sweep
def test_one_person_has_one_vote_by_whatever_route(mirrored):
    game = mirrored
    game.elsewhere("bob", "/vote 1 against")
    game.hub.review("bob", PULL)
    game.sync()
    assert game.proposal().ballots == {"bob": "for"}
    game.say("bob", "/vote abstain", on=PULL)
    game.sync()
    assert (game.proposal().ballots, len(game.said(PULL))) == ({"bob": "abstain"}, 1)
    game.assert_sound()


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("moves", "status"),
    [
        ([("bob", "/vote 1 for"), ("cy", "/vote 1 for")], "adopted"),
        ([("bob", "/vote 1 against"), ("cy", "/vote 1 against")], "rejected"),
        ([("ann", "/withdraw 1")], "withdrawn"),
    ],
)
def test_a_decision_elsewhere_closes_it_with_the_result(mirrored, moves, status):
    game = mirrored
    for name, text in moves:
        game.elsewhere(name, text)
    game.sync()
    assert (game.state(PULL), list(game.hub.branches())) == ("CLOSED", ["main"])
    assert f"**{status.title()}**" in game.comment(PULL)
    game.assert_sound()


@pytest.mark.sweep
def test_propose_in_a_comment_and_on_the_command_line_each_get_one(game):
    game.say("ann", f"/propose\n```\n{TEA}```")
    game.sync()
    assert gitnomic("propose", "library:board", "--with-needs", "--as=bob", folder=game.root).stdout
    game.wait(DAY)
    game.sync()
    assert [pull.branch for pull in pulls(game)] == [BRANCH, "gitnomic/proposal-2"]
    [text] = shown(game, 3).values()
    assert all(change.body.strip() in text for change in game.proposal(2).draft.changes)
    game.say("ann", f"/propose 1\n```\n{LATER}```", on=PULL)
    game.sync()
    assert game.proposal().revision == 1 and LATER in shown(game)[PATH]
    game.assert_sound()


@pytest.mark.sweep
def test_it_follows_a_revision_and_only_votes_against_outlast_that(mirrored):
    game, hub = mirrored, mirrored.hub
    game.configure({"forge.issue": HALL})
    first = hub.issues[PULL].head
    hub.review("bob", PULL)
    game.elsewhere("ann", "/propose 1", LATER.replace("# Tea", "# Late tea", 1))
    hub.review("cy", PULL, "CHANGES_REQUESTED")
    game.sync()
    assert (game.proposal().ballots, asked_again(game)) == ({"cy": "against"}, {"bob"})
    assert "at five" in shown(game)[PATH] and "at five" in game.comment(PULL)
    assert hub.issues[PULL].title == "Proposal 1/1: Late tea" and "@bob" in game.said(HALL)[-1]
    hub.review("bob", PULL, commit=first)
    game.sync()
    assert "bob" not in game.proposal().ballots
    hub.review("bob", PULL)
    game.sync()
    assert (game.proposal().status, game.state(PULL)) == ("adopted", "MERGED")
    game.assert_sound()


@pytest.mark.sweep
def test_a_vote_on_what_the_pull_request_still_showed_does_not_count_for_a_revision(mirrored):
    game = mirrored
    early = game.say("cy", "/vote 1 for")
    game.elsewhere("ann", "/propose 1", LATER)
    game.hub.review("bob", PULL)
    late = game.say("cy", "/vote for", on=PULL)
    game.sync()
    assert game.proposal().ballots == {} and game.reply(early) and game.reply(late)
    game.assert_sound()
    game.elsewhere("bob", "/vote 1 for")
    game.sync()
    assert "Not counted" not in game.comment(PULL)
    game.say("cy", "/vote for", on=PULL)
    game.sync()
    assert game.proposal().votes == dict.fromkeys(("ann", "bob", "cy"), "for")
    game.assert_sound()


@pytest.mark.sweep
def test_a_new_title_alone_keeps_an_approval_that_was_on_its_way(mirrored):
    game = mirrored
    game.hub.review("bob", PULL)
    game.elsewhere("ann", "/propose 1", TEA.replace("# Tea", "# Teatime", 1))
    game.sync()
    assert game.proposal().ballots == {"bob": "for"}
    assert game.hub.issues[PULL].title == "Proposal 1: Teatime"
    game.assert_sound()


@pytest.mark.sweep
@pytest.mark.parametrize("files", [{PATH: LATER}, {"rules/3.md": "Be rude.\n"}, {"README.md": "!"}])
def test_a_push_by_anyone_else_changes_nothing_and_is_undone(mirrored, files):
    game, hub = mirrored, mirrored.hub
    before, digest = shown(game), game.proposal().draft.digest
    hub.push_to_branch("host", BRANCH, files)
    hub.review("bob", PULL)
    game.say("cy", "/vote for", on=PULL)
    game.sync()
    assert (game.proposal().draft.digest, game.proposal().ballots) == (digest, {})
    assert (shown(game), asked_again(game)) == (before, {"bob"})
    hub.review("bob", PULL)
    game.sync()
    assert game.proposal().ballots == {"bob": "for"}
    game.assert_sound()


@pytest.mark.sweep
def test_an_approval_that_a_force_push_moved_to_the_right_commit_does_not_count(mirrored):
    game, hub = mirrored, mirrored.hub
    right = hub.issues[PULL].head
    hub.push_to_branch("host", BRANCH, {PATH: LATER})
    review = hub.review("bob", PULL)
    git(hub.origin, "update-ref", f"refs/heads/{BRANCH}", right)
    game.sync()
    assert (review.commit, game.proposal().ballots) == (right, {})
    game.assert_sound()


@pytest.mark.sweep
def test_with_a_players_token_it_is_not_their_proposal_and_closing_it_withdraws_nothing(game):
    game.login = "ann"
    game.elsewhere("ann", "/propose", TEA)
    game.sync()
    assert (game.hub.issues[PULL].author.login, list(game.game.proposals)) == ("ann", [1])
    assert "ann votes with a `/vote 1` comment" in game.comment(PULL)
    game.hub.push_to_branch("ann", BRANCH, {PATH: LATER})
    game.say("ann", "/submit", on=PULL)
    game.hub.close("ann", PULL)
    game.sync()
    assert (game.proposal().status, game.proposal().revision) == ("open", 0)
    assert (len(pulls(game)), game.state(PULL), game.game.last_number) == (1, "CLOSED", 1)
    for name in ("bob", "cy"):
        game.say(name, "/vote 1 for")
    game.sync()
    assert (game.proposal().status, list(game.hub.branches())) == ("adopted", ["main"])
    game.assert_sound()


@pytest.mark.sweep
def test_nobody_passes_their_own_pull_request_off_as_the_referees(game):
    hub = game.hub
    forked = hub.open_pull("eve", idea(), "Proposal 1: Tea", branch=BRANCH)
    git(hub.origin, "branch", BRANCH, "main")
    hub.push_to_branch("host", BRANCH, idea())
    squatting = hub.open_pull_from("bob", BRANCH, "Proposal 1: Tea", "<!-- gitnomic mirror -->")
    game.elsewhere("ann", "/propose", TEA)
    for pull in (forked, squatting):
        hub.review("cy", pull)
    game.sync()
    assert (list(game.game.proposals), game.proposal().ballots) == ([1], {})
    assert [pull.state for pull in pulls(game)] == ["OPEN", "CLOSED", "OPEN"]
    assert list(shown(game, 4)) == [PATH] and "Proposal 1" in game.comment(4)
    game.assert_sound()


@pytest.mark.sweep
def test_players_text_stays_text(game):
    live = "@cy fixes #1, closes GH-1, !1 and https://github.com/host/game/issues/1 " + "é" * 120
    game.elsewhere("ann", "/propose", TEA.replace("Tea", live, 1))
    game.sync()
    [pull] = pulls(game)
    message = git(game.hub.origin, "log", "--format=%B%an%cn", f"main..{BRANCH}")
    assert "fixes" in pull.title and len(pull.title.encode()) <= 255
    assert not re.search(r"@cy|[#!]1|GH-1|://", "\n".join([pull.title, pull.body, message]))


@pytest.mark.sweep
@pytest.mark.parametrize("denied", ["the pull request", "the branch"])
def test_where_the_forge_says_no_voters_are_told_once_and_it_is_not_asked_again(game, denied):
    if denied == "the branch":
        pushes.protect(game.hub, refs="refs/heads/gitnomic/*")
    else:
        game.hub.workflows_open_pulls = False
    game.elsewhere("ann", "/propose", TEA)
    game.say("bob", f"/propose\n```\n{TEA.replace('Tea', 'Cake')}```")
    assert len(game.sync().warnings) == 2
    assert (pulls(game), list(game.hub.branches())) == ([], ["main"])
    game.assert_idle()
    game.say("cy", "/vote 1 for")
    assert game.sync().warnings == [] and game.proposal().ballots == {"cy": "for"}
    for number in (1, 2):
        [told] = [body for body in game.said(HALL) if f"`/vote {number} against`" in body]
        assert "@cy" in told and "<ins>There is tea at four.</ins>" in told
    stale = game.say("bob", "/vote 1 for")
    game.elsewhere("ann", "/propose 1", LATER)
    game.sync()
    assert game.proposal().ballots == {} and game.reply(stale)
    game.assert_sound()


@pytest.mark.sweep
def test_a_branch_that_can_no_longer_be_pushed_to_or_deleted_holds_nothing_up(mirrored):
    game = mirrored
    pushes.protect(game.hub, refs="refs/heads/gitnomic/*")
    game.elsewhere("ann", "/propose 1", LATER)
    assert len(game.sync().warnings) == 1 and "`/vote 1`" in game.comment(PULL)
    game.hub.review("bob", PULL)
    assert game.sync().warnings == [] and game.proposal().ballots == {}
    for name in ("bob", "cy"):
        game.say(name, "/vote for", on=PULL)
    game.sync()
    assert (game.proposal().status, game.state(PULL)) == ("adopted", "CLOSED")
    assert game.sync().warnings == []


def test_a_dry_run_only_says_that_it_would_open_one(game):
    game.elsewhere("ann", "/propose", TEA)
    asked = len(game.hub.requests)
    assert [(deed.kind, deed.subject) for deed in game.sync(dry=True).deeds] == [("open", 1)]
    assert not any(map(is_write, game.hub.requests[asked:]))
    assert list(game.hub.branches()) == ["main"]


@pytest.mark.sweep
def test_the_audit_takes_a_browsers_moves_as_ones_that_the_forge_cannot_witness(game):
    game.configure({"joining": "open"})
    dee = Identity("dee", "browser", "d" * 16)
    game.elsewhere(dee, "/join")
    game.elsewhere(dee, "/propose", TEA)
    game.sync()
    assert "@dee" not in game.comment(PULL) + game.hub.issues[PULL].body
    game.hub.review("bob", PULL)
    game.say("cy", "/vote for", on=PULL)
    game.sync()
    game.elsewhere("ann", "/vote 1 for")
    game.sync()
    assert game.proposal().status == "adopted"
    game.assert_sound()
    verdict = game.audited()
    assert (len(verdict.unchecked), verdict.confirmed) == (3, 6)


@pytest.mark.sweep
def test_the_audit_misses_an_approval_that_was_left_out(mirrored, runner):
    game = mirrored
    game.hub.review("bob", PULL)
    game.sync()
    reseal(game.root, replayed(runner, game.records[:-1]))
    [problem] = game.audited().problems
    assert "bob's review" in problem.message


@pytest.mark.sweep
def test_the_audit_does_not_take_the_memorys_word_for_a_mirror(mirrored):
    game = mirrored
    other = game.hub.open_pull("eve", {"README.md": "Hello.\n"})
    memory = read_memory(game.root, game.game)
    memory.pulls[other] = memory.pulls.pop(PULL)
    (game.root / MEMORY).write_bytes(encode(memory))
    [problem] = game.audited().problems
    assert problem.file == MEMORY


@pytest.mark.sweep
def test_a_game_of_format_1_gets_none_until_it_is_upgraded(tmp_path):
    with hosted_game("hosted", tmp_path / "hosted") as game:
        game.hub.workflows_open_pulls, before = True, len(pulls(game))
        game.say("ann", f"/propose\n```\n{TEA}```")
        game.sync()
        number = game.game.last_number
        assert (game.proposal(number).pull, len(pulls(game))) == (None, before)
        assert gitnomic("upgrade", folder=game.root).exit_code == 0
        game.sync()
        assert [pull.branch for pull in pulls(game)[before:]] == [f"gitnomic/proposal-{number}"]
        game.assert_sound()


@pytest.mark.sweep
def test_a_live_server_opens_one_and_counts_its_review_with_a_browsers_vote(game, runner):
    with closing((server := Served(game, runner)).courier):
        server.courier.take_over()
        server.move("ann", (CommandLine("/propose", 1, TEA),))
        assert server.read().warnings == [] and list(shown(game)) == [PATH]
        server.move("ann", (CommandLine("/propose 1", 1, LATER),))
        server.read()
        game.hub.review("bob", PULL)
        server.move("cy", "/vote 1 against")
        server.read()
        assert (game.proposal().status, game.state(PULL)) == ("adopted", "MERGED")
        assert list(game.hub.branches()) == ["main"] and "at five" in game.on_main("rules/4.md")

        pushes.protect(game.hub, refs="refs/heads/gitnomic/*")
        server.move("bob", (CommandLine("/propose", 1, TEA.replace("Tea", "Cake")),))
        assert [len(server.read().warnings) for _ in range(2)] == [1, 0]
        assert sum("`/vote 2 against`" in body for body in game.said(HALL)) == 1
        server.assert_sound()


@pytest.mark.sweep
def test_a_review_gives_way_to_the_same_players_later_vote_in_a_browser(mirrored):
    game = mirrored
    game.hub.review("bob", PULL)
    game.elsewhere("bob", "/vote 1 against")
    game.sync()
    assert game.proposal().ballots == {"bob": "against"}
    game.assert_sound()
