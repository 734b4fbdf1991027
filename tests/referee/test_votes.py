"""What a vote is worth: each row of the tables in docs/forge-moves.md."""

import pytest

from gitnomic.model.problem import Invalid
from tests.support.fake_github.world import Issue, git
from tests.support.games import gitnomic, rule
from tests.support.hosted import DAY, HALL, RULES, changes, idea

pytestmark = pytest.mark.sweep
OTHER = idea(text="Players say nothing.")
AGAINST = "CHANGES_REQUESTED"


def asked_again(game, pull, name):
    line = next(x for x in game.comment(pull).split("\n") if f"Not counted, {name}:" in x)
    return "vote again" in line and f"@{name}" in game.comment(pull)


def manners(first="Players are polite.", second="They greet each newcomer."):
    return {"rules/3.md": rule(prose=f"{first}\n\n{second}", front="title: Manners")}


def test_editing_the_changes_keeps_only_votes_against_tells_the_voters_and_restarts_the_clock(host):
    game = host().start(["ann", "bob", "cy", "dee"])
    pull = game.propose()
    game.hub.review("bob", pull)
    game.hub.review("cy", pull, AGAINST)
    game.sync()
    game.wait(DAY)
    game.hub.push(pull, OTHER)
    game.sync()
    proposal = game.proposal()
    assert (proposal.revision, proposal.ballots) == (1, {"cy": "against"})
    assert proposal.standing.deadline == game.hub.now + 3 * DAY
    assert "Only votes against it still stand" in game.comment(pull)
    assert game.comment(pull).count("@bob") == 1


@pytest.mark.parametrize("how", ["invalid", "draft"])
def test_a_proposal_made_invalid_or_a_draft_keeps_its_last_valid_revision_in_play(game, how):
    pull = game.propose()
    game.hub.issues[pull].draft = how == "draft"
    game.hub.push(pull, OTHER if how == "draft" else changes("## Repeal 99"))
    game.sync()
    assert "Proposal 1 stays in play" in game.comment(pull)
    game.hub.review("bob", pull)
    game.sync()
    assert asked_again(game, pull, "bob")
    for name in ("bob", "cy"):
        game.say(name, "/vote for", on=pull)
    game.sync()
    assert "say thank you" in game.on_main("rules/4.md")
    assert game.state(pull) == "CLOSED"
    assert "closed and not merged" in game.comment(pull)
    game.assert_sound()


def test_a_revision_against_the_rules_leaves_the_last_valid_one_in_play(host):
    game = host("turns").start(["ann", "bob"], "/start order=ann,bob")
    pull = game.propose()
    game.hub.push(pull, OTHER)
    game.sync()
    assert game.proposal().revision == 0
    assert "cannot be revised" in game.comment(pull)
    assert "Proposal 1 stays in play" in game.comment(pull)
    game.assert_idle()


def test_an_invalid_pull_request_stays_open_costs_nothing_and_is_checked_on_each_push(game):
    seq = game.game.seq
    pull = game.propose(files=changes("## Repeal 4"))
    assert (game.game.seq, game.state(pull)) == (seq, "OPEN")
    assert "`proposals/idea.md:3`: there is no rule 4" in game.comment(pull)
    enacting = game.propose("bob")
    for name in ("ann", "cy"):
        game.hub.review(name, enacting)
    game.sync()
    game.assert_idle()
    assert game.game.proposals == {}
    game.hub.push(pull, changes("## Repeal 4", title="Undo it"))
    game.sync()
    assert game.proposal(2).title == "Undo it"


def test_a_refused_pull_request_becomes_a_move_only_when_its_author_says_submit(host):
    game = host("turns").start(["ann", "bob"], "/start order=ann,bob")
    pull = game.propose("bob")
    assert "It is ann's turn, not bob's. (rule M-3b)" in game.comment(pull)
    game.say("ann", "/pass")
    game.hub.push(pull, OTHER)
    meddling = game.say("ann", "/submit", on=pull)
    game.sync()
    assert (game.game.proposals, game.state(pull)) == ({}, "OPEN")
    assert "your own pull request" in game.reply(meddling)
    game.say("bob", "/submit", on=pull)
    game.sync()
    assert "say nothing" in game.proposal().draft.text
    game.assert_sound()


def test_a_strangers_pull_request_does_not_become_a_move_when_they_join(game):
    pull = game.propose("dee")
    assert "not a player" in game.comment(pull)
    game.say("dee", "/join")
    game.say("host", "/admit dee")
    game.sync()
    assert game.game.proposals == {}
    game.say("dee", "/submit", on=pull)
    game.sync()
    assert game.proposal().author == "dee"


@pytest.mark.parametrize("how", ["rebase", "merge", "description"])
def test_votes_and_clock_stand_while_the_changes_stay_the_same(host, how):
    game = host().start(["ann", "bob", "cy", "dee"])
    files = manners("Players are kind.") | {"proposals/why.md": "# Kindness\n"}
    pull = game.propose(files=files)
    game.hub.review("bob", pull)
    game.sync()
    deadline = game.proposal().standing.deadline
    game.hub.review("cy", pull)
    if how == "description":
        game.hub.push(pull, {"proposals/why.md": "# Be kind\n\nIt costs nothing.\n"})
    else:
        (game.hub.force_push if how == "rebase" else game.hub.update_branch)(pull, files)
    game.sync()
    proposal = game.proposal()
    assert (proposal.revision, proposal.standing.deadline) == (0, deadline)
    assert proposal.ballots == {"bob": "for", "cy": "for"}
    assert proposal.title == ("Be kind" if how == "description" else "Kindness")
    game.hub.review("dee", pull)
    game.sync()
    assert game.state(pull) == "MERGED"


def test_an_approval_older_than_the_first_sight_counts_if_nothing_can_have_changed(game):
    pull = game.hub.open_pull("ann", OTHER)
    game.hub.review("cy", pull)
    game.hub.push(pull, idea())
    game.hub.review("bob", pull)
    game.sync()
    assert game.proposal().ballots == {"bob": "for"}
    assert asked_again(game, pull, "cy")


@pytest.mark.parametrize("how", ["force_push", "update_branch"])
def test_after_a_force_push_or_merge_only_an_early_vote_against_counts(game, how):
    pull = game.hub.open_pull("ann", OTHER)
    approval = game.hub.review("bob", pull)
    game.hub.review("cy", pull, AGAINST)
    game.say("cy", "/act waits")
    game.hub.push_to_main("host", {"README.md": "Our game.\n"})
    getattr(game.hub, how)(pull, idea())
    game.sync()
    assert approval.commit == game.hub.issues[pull].head
    assert game.proposal().ballots == {"cy": "against"}
    assert asked_again(game, pull, "bob")
    game.hub.review("bob", pull)
    game.sync()
    assert game.proposal().status == "adopted"
    assert "Not counted" not in game.comment(pull)


@pytest.mark.parametrize("commits", [1, 2])
def test_an_early_vote_command_counts_only_on_a_pull_request_of_one_commit(game, commits):
    pull = game.hub.open_pull("ann", idea())
    vote = game.say("bob", "/vote for", on=pull)
    if commits == 2:
        game.hub.push(pull, OTHER)
    game.sync()
    assert game.proposal().ballots == ({"bob": "for"} if commits == 1 else {})
    assert commits == 1 or "Vote again" in game.reply(vote)


@pytest.mark.parametrize(
    "words", ["for", "“for”", '"FOR"', "1 “for”", "“1” for", "#1 for", "01 for", "\u00a0for "]
)
def test_however_a_vote_is_written_it_is_not_counted_on_changes_pushed_meanwhile(game, words):
    pull = game.propose()
    game.hub.review("cy", pull)
    game.sync()
    game.hub.push(pull, OTHER)
    vote = game.say("bob", f"/vote {words}", on=pull)
    game.sync()
    assert (game.proposal().status, game.proposal().ballots) == ("open", {})
    assert "Vote again" in game.reply(vote)


def test_a_second_account_casts_its_seats_one_vote_once_both_have_asked(game):
    pull = game.propose()
    game.say("bob2", "/link bob")
    game.hub.review("bob2", pull, AGAINST)
    game.sync()
    assert game.proposal().ballots == {}
    game.say("bob", "/link github bob2")
    game.hub.review("bob", pull)
    game.hub.review("bob2", pull, AGAINST)
    game.sync()
    assert game.proposal().ballots == {"bob": "against"}
    game.assert_sound()


def test_a_chosen_name_is_mentioned_by_its_players_login(game):
    game.say("dee", "/join as eve")
    game.say("host", "/admit eve")
    comment = game.comment(game.propose())
    assert ("@dee" in comment, "@eve" in comment) == (True, False)
    game.assert_sound()


def test_an_approval_of_a_revision_not_yet_seen_counts_for_that_revision(game):
    pull = game.propose()
    game.hub.push(pull, OTHER)
    game.hub.review("bob", pull)
    game.sync()
    assert (game.proposal().revision, game.proposal().ballots) == (1, {"bob": "for"})


def test_a_voters_last_word_stands_when_an_earlier_one_had_to_wait(game):
    pull = game.propose()
    game.hub.push(pull, OTHER)
    game.hub.review("bob", pull)
    game.hub.review("bob", pull, AGAINST)
    game.sync()
    assert game.proposal().ballots == {"bob": "against"}
    game.assert_idle()


def test_an_approval_that_names_a_commit_with_other_changes_is_asked_for_again(game):
    pull = game.propose(files=OTHER)
    old = game.hub.issues[pull].head
    game.hub.push(pull, idea())
    game.sync()
    game.hub.review("bob", pull, commit=old)
    game.sync()
    assert game.proposal().ballots == {}
    assert asked_again(game, pull, "bob")


@pytest.mark.parametrize("back", ["push", "force_push"])
@pytest.mark.parametrize("by", ["review", "command"])
def test_a_vote_is_asked_for_again_if_some_head_since_the_last_run_held_other_changes(
    game, back, by
):
    pull = game.propose()
    first = game.hub.issues[pull].head
    game.hub.push(pull, OTHER)
    game.hub.review("bob", pull) if by == "review" else game.say("bob", "/vote 1 for")
    game.hub.push(pull, idea()) if back == "push" else game.hub.force_push(pull, to=first)
    game.sync()
    assert (game.proposal().revision, game.proposal().ballots) == (0, {})
    assert asked_again(game, pull, "bob")
    game.assert_idle()


def test_an_old_branch_opened_today_has_its_whole_period(game):
    game.wait(30 * DAY)
    game.propose(date=1_000_000_000)
    assert game.proposal().standing.deadline == game.hub.now + 3 * DAY


def test_an_approval_stands_after_a_plain_comment_review(game):
    pull = game.propose()
    for state in ("APPROVED", "COMMENTED", "PENDING"):
        game.hub.review("bob", pull, state)
    game.sync()
    assert game.proposal().ballots == {"bob": "for"}


@pytest.mark.parametrize("seen_first", [False, True])
def test_a_vote_that_someone_else_dismisses_stands_and_revives_no_approval(game, seen_first):
    pull = game.propose()
    game.hub.review("bob", pull)
    objection = game.hub.review("bob", pull, AGAINST)
    if seen_first:
        game.sync()
    game.hub.dismiss("host", pull, objection)
    game.sync()
    assert game.proposal().ballots == {"bob": "against"}


def test_a_comment_edited_before_it_was_read_is_refused_with_a_request_to_post_again(game):
    game.propose()
    comment = game.say("bob", "/vote 1 against")
    game.hub.edit(comment, "/vote 1 for")
    game.sync()
    assert game.proposal().ballots == {}
    assert "post it again" in game.reply(comment)
    game.assert_sound()


@pytest.mark.parametrize("later", [0, DAY])
def test_editing_or_deleting_a_recorded_comment_changes_nothing(game, later):
    game.propose()
    vote, act = game.say("bob", "/vote 1 against"), game.say("cy", "/act bows")
    game.wait(later)
    game.sync()
    game.hub.edit(vote, "/vote 1 for")
    del game.hub.comments[act.id]
    game.assert_idle()
    assert game.proposal().ballots == {"bob": "against"}


def test_reviews_by_a_stranger_a_bot_and_a_deleted_account_are_explained_and_not_counted(game):
    pull = game.propose()
    game.hub.user("helper", "Bot")
    for name in ("dee", "helper", "cy"):
        game.hub.review(name, pull)
    game.hub.delete_account("cy")
    main = game.hub.main()
    game.sync()
    assert (game.proposal().ballots, game.hub.main()) == ({}, main)
    for why in ("dee: not a player", "helper: a bot", "a deleted account"):
        assert f"Not counted, {why}" in game.comment(pull)


def test_a_review_is_judged_by_the_roster_at_its_own_time(game):
    pull = game.propose()
    game.hub.review("dee", pull)
    game.say("dee", "/vote 1 for")
    game.sync()
    game.say("dee", "/join")
    game.say("host", "/admit dee")
    game.sync()
    game.assert_idle()
    assert ("dee" in game.proposal().voters, game.proposal().ballots) == (True, {})


def test_a_renamed_player_keeps_their_seat_and_whoever_takes_the_name_gets_nothing(game):
    pull = game.propose()
    game.hub.rename("bob", "robert")
    game.hub.review("bob", pull)
    joining = game.say("bob", "/join")
    game.sync()
    assert game.proposal().ballots == {}
    assert "belongs to another player" in game.reply(joining)
    assert "@bob" not in game.comment(pull)
    game.say("robert", "/act nods")
    game.sync()
    assert "Yet to vote: @robert" in game.comment(pull)
    game.hub.review("robert", pull, AGAINST)
    game.sync()
    assert game.proposal().ballots == {"bob": "against"}


def test_a_renamed_referee_stays_the_referee_and_whoever_takes_the_name_does_not(game):
    game.hub.rename("host", "keeper")
    game.say("host", "/remove ann")
    joining = game.say("host", "/join")
    game.say("keeper", "/remove cy")
    game.sync()
    asking = game.say("dee", "/join")
    game.sync()
    assert game.reply(asking).endswith("@keeper")
    assert list(game.game.playing()) == ["ann", "bob"]
    assert "the referee's" in game.reply(joining)


def test_more_than_a_hundred_reviews_comments_and_pull_requests_are_all_read(game):
    hub = game.hub
    chore = hub.issues[hub.open_pull("host", {"README.md": "Hello\n"})]
    for number in range(3, 104):
        hub.issues[number] = Issue(number, "Chore", chore.author, hub.now, head=chore.head)
        git(hub.origin, "update-ref", f"refs/pull/{number}/head", chore.head)
    pull = hub.open_pull("ann", idea())
    for _ in range(101):
        hub.review("bob", pull, "COMMENTED")
        game.say("dee", "Interesting.", on=pull)
    hub.review("bob", pull)
    game.say("cy", "/vote for", on=pull)
    game.sync()
    assert (game.proposal().status, len(game.proposal().ballots)) == ("adopted", 2)
    game.assert_idle()


def test_a_vote_after_the_deadline_is_not_counted_and_one_before_it_is_however_late_the_run(host):
    game = host().start(["ann", "bob", "cy", "dee"])
    pull = game.propose()
    deadline = game.proposal().standing.deadline
    game.hub.now = deadline - 2
    game.hub.review("bob", pull, AGAINST)
    game.hub.review("cy", pull)
    game.wait(20 * DAY)
    game.sync()
    proposal = game.proposal()
    assert (proposal.status, proposal.closed) == ("rejected", deadline)
    assert (proposal.ballots, game.state(pull)) == ({"bob": "against"}, "CLOSED")
    assert "Not counted, cy: the vote was already over" in game.comment(pull)


@pytest.mark.parametrize("how", ["push", "force_push"])
def test_a_push_after_the_deciding_vote_gets_nothing_adopted_that_was_not_voted_on(game, how):
    pull = game.propose()
    for name in ("bob", "cy"):
        game.hub.review(name, pull)
    getattr(game.hub, how)(pull, OTHER)
    game.sync()
    assert "say thank you" in game.on_main("rules/4.md")
    assert game.state(pull) == "CLOSED"
    assert git(game.hub.origin, "rev-list", "--merges", "main") == ""
    game.assert_sound()


def test_a_draft_is_not_yet_a_proposal_and_says_so(game):
    main = game.hub.main()
    pull = game.propose(draft=True)
    assert "This is a draft" in game.comment(pull)
    assert game.hub.main() == main
    game.hub.issues[pull].draft = False
    game.sync()
    assert "Proposal 1" in game.comment(pull)


def test_a_pull_request_built_on_another_is_not_a_proposal_until_that_one_is_adopted(game):
    first = game.propose(files=manners("Players are kind."))
    second = game.propose("bob", parent=game.hub.issues[first].head)
    elsewhere = game.propose("cy", idea("Tea"), base="next")
    assert f"built on pull request {first}" in game.comment(second)
    assert "built on the branch next" in game.comment(elsewhere)
    for name in ("bob", "cy"):
        game.hub.review(name, first)
    game.sync()
    game.sync()
    assert [change.kind for change in game.proposal(2).draft.changes] == ["enact"]


def test_closing_withdraws_a_proposal_only_if_its_author_does_it(game):
    own, other = game.propose(), game.propose("bob", idea("Tea"))
    game.hub.close("ann", own)
    game.hub.close("host", other)
    game.sync()
    assert (game.proposal(1).status, game.proposal(2).status) == ("withdrawn", "open")
    assert "still in play" in game.comment(other)
    game.assert_idle()
    assert len(game.assert_idle()) == 3
    for name in ("ann", "cy"):
        game.say(name, "/vote for", on=other)
    game.sync()
    assert game.proposal(2).status == "adopted"


@pytest.mark.parametrize("forgotten", [False, True])
def test_a_pull_request_reopened_after_its_decision_is_never_decided_twice(game, forgotten):
    pull = game.propose()
    game.hub.close("ann", pull)
    game.sync()
    if forgotten:
        game.say("ann", "/act sighs")
        game.sync()
    game.hub.reopen("ann", pull)
    for name in ("bob", "cy"):
        game.hub.review(name, pull)
    late = game.say("bob", "/vote for", on=pull)
    game.sync()
    assert (game.game.last_number, game.proposal().status) == (1, "withdrawn")
    assert "Proposal 1 is not open" in game.reply(late)
    assert (game.state(pull), "never decided twice" in game.said(pull)[-1]) == ("CLOSED", True)
    game.assert_sound()


def test_the_recorded_content_stays_in_play_when_the_fork_is_deleted(game):
    pull = game.propose()
    game.hub.delete_fork(pull)
    git(game.hub.origin, "update-ref", "-d", f"refs/pull/{pull}/head")
    for name in ("bob", "cy"):
        game.say(name, "/vote 1 for")
    game.sync(game.clone("fresh"))
    assert "say thank you" in game.on_main("rules/4.md")


def test_two_edits_of_one_rule_are_each_checked_against_the_game_at_their_adoption(game):
    pulls = [
        game.hub.open_pull("ann", manners(first="Players are kind.")),
        game.hub.open_pull("ann", manners(second="They feed each newcomer.")),
        game.hub.open_pull("ann", manners(first="Players are rude.")),
    ]
    game.sync()
    assert "Proposal 3 (#4) also changes 3." in game.comment(pulls[0])
    for pull in pulls:
        for name in ("bob", "cy"):
            game.hub.review(name, pull)
    game.sync()
    assert "Players are kind.\n\nThey feed each newcomer." in game.on_main("rules/3.md")
    assert [game.state(pull) for pull in pulls] == ["MERGED", "MERGED", "CLOSED"]
    assert "**Void**" in game.comment(pulls[2])


def test_two_proposals_cannot_spend_the_same_coin(game):
    spend = '## Once\n\n```starlark\nstat("coins").pay("bob", 1)\n```'
    pulls = [game.propose(files=changes(spend, title)) for title in ("Tea", "Cake")]
    for pull in pulls:
        for name in ("bob", "cy"):
            game.hub.review(name, pull)
    game.sync()
    assert [game.proposal(number).status for number in (1, 2)] == ["adopted", "void"]
    assert game.game.players["bob"]["coins"] == 0


@pytest.mark.parametrize("how", ["merge", "push"])
def test_a_merge_or_push_by_hand_is_reported_and_not_law_and_the_game_recovers(game, how):
    files = manners("Players obey ann.")
    pull = game.propose(files=files)
    game.hub.push_to_main("host", files, game.hub.issues[pull].head if how == "merge" else None)
    game.say("bob", "/vote 1 against")
    for _ in range(2):
        with pytest.raises(Invalid, match="rule 3 was edited by hand"):
            game.sync()
    [notice] = [text for text in game.said(pull if how == "merge" else HALL) if "by hand" in text]
    assert "`gitnomic restore`" in notice
    mender = game.clone("mender")
    assert gitnomic("restore", folder=mender).exit_code == 0
    git(mender, "push", "--quiet")
    game.sync()
    assert game.on_main("rules/3.md") == RULES["rules/3.md"].strip()
    assert (game.proposal().status, game.proposal().ballots) == ("open", {"bob": "against"})
    game.assert_sound()


def test_invalid_and_runaway_proposals_get_their_errors_and_the_others_go_on(game):
    code = "## Enact Greed\n\nMore.\n\n```starlark\n{}\n```"
    broken = {
        "a link or a submodule": {"rules/4.md": ("120000", "../nomic.toml")},
        "link or a submodule": {"rules/4": ("160000", "a" * 40)},
        "cannot change this file": idea() | {".github/workflows/referee.yml": "on: push\n"},
        "at most 2 MB": idea(text="word " * 500_000),
        "does not load": changes(code.format("def (")),
        "code of rule 4": changes(code.format("hoard = [0] * 1000000000")),
    }
    pulls = {why: game.hub.open_pull("ann", files) for why, files in broken.items()}
    valid = game.hub.open_pull("ann", idea())
    for name in ("bob", "cy"):
        game.hub.review(name, valid)
    game.sync()
    assert (game.proposal(1).pull.number, game.state(valid)) == (valid, "MERGED")
    for why, pull in pulls.items():
        assert why in game.comment(pull)
    game.assert_sound()


def test_a_small_commit_that_stands_for_a_million_files_is_refused(game):
    pull = game.hub.open_pull("ann", idea())
    origin = game.hub.origin
    entry = f"100644 blob {git(origin, 'rev-parse', 'main:nomic.toml')}"
    for _ in range(6):
        listing = "".join(f"{entry}\t{name}\n" for name in range(10))
        entry = f"040000 tree {git(origin, 'mktree', stdin=listing.encode())}"
    tree = git(origin, "mktree", stdin=f"{entry}\trules\n".encode())
    game.hub.force_push(pull, to=git(origin, "commit-tree", "-p", "main", "-m", "More", tree))
    game.sync()
    assert "too many files" in game.comment(pull)


def test_a_file_that_a_later_commit_takes_out_again_still_makes_a_proposal_invalid(game):
    pull = game.hub.open_pull("ann", idea() | {"tools/extra.py": "print()\n"})
    game.hub.push(pull, {"tools/extra.py": None})
    game.sync()
    assert "`tools/extra.py:1`: a proposal cannot change this file" in game.comment(pull)
