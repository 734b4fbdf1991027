"""The ordinary path of `sync`, and what it costs."""

import pytest

from gitnomic.model.problem import Invalid
from tests.support.fake_github.server import is_write
from tests.support.fake_github.world import Issue, git
from tests.support.games import gitnomic, rule
from tests.support.hosted import DAY, HALL, RULES, changes, idea
from tests.support.loopback import Reply


def sync(game, *options, root=None):
    game.hub.act()
    words = ["--forge", "github", "--url", game.hub.url, "--repo", game.hub.repo, *options]
    return gitnomic("sync", *words, folder=root or game.root)


@pytest.fixture
def token(monkeypatch):
    monkeypatch.delenv("GITNOMIC_TOKEN", raising=False)
    monkeypatch.setenv("GITHUB_TOKEN", "token-github-actions")


def test_a_pull_request_goes_through_reviews_to_a_changed_rule_on_main_and_the_site(host, token):
    game = host("turns")
    for name in ("ann", "bob", "cy"):
        game.say(name, "/join")
    game.say("host", "/start order=ann,bob,cy")
    assert sync(game).exit_code == 0
    text = game.on_main("rules/I-1.md") + "\n\nTea is served at four.\n"
    pull = game.hub.open_pull("ann", {"rules/I-1.md": text}, title="Tea")
    assert "ann makes proposal 1: Tea" in sync(game).stdout
    assert "Yet to vote: @bob, @cy" in game.comment(pull)
    for name in ("bob", "cy"):
        game.hub.review(name, pull)
    assert "Proposal 1 is adopted" in sync(game).stdout

    assert "Tea is served at four." in game.on_main("rules/I-1.md")
    assert git(game.hub.origin, "rev-parse", "main^2") == game.hub.issues[pull].head
    assert (game.state(pull), len(game.said(pull))) == ("MERGED", 1)
    assert game.hub.dispatches[-1] == ("publish.yml", game.hub.main())
    reader = game.clone("reader")
    assert gitnomic("publish", "-o", reader / "site", folder=reader).exit_code == 0
    assert "Tea is served at four." in (reader / "site/rules/I-1/index.html").read_text()
    assert sync(game).stdout == "Nothing new.\n"
    game.assert_sound()


def test_a_dry_run_says_what_it_would_do_and_does_none_of_it(game, token):
    game.hub.open_pull("ann", idea())
    refs, asked = git(game.hub.origin, "for-each-ref"), len(game.hub.requests)
    result = sync(game, "--dry-run")
    assert "ann makes proposal 1" in result.stdout
    assert "would comment on #2" in result.stdout
    assert git(game.hub.origin, "for-each-ref") == refs
    assert not any(map(is_write, game.hub.requests[asked:]))
    assert game.game.proposals == {}


def test_a_revoked_token_a_spent_quota_and_no_token_are_loud_and_lose_nothing(
    game, token, monkeypatch
):
    game.say("ann", "/act bows")
    game.hub.revoked.add("token-github-actions")
    revoked = sync(game)
    game.hub.revoked.clear()
    game.hub.remaining = 1
    limited = sync(game)
    game.hub.remaining = 1000
    monkeypatch.delenv("GITHUB_TOKEN")
    results = {"revoked": revoked, "rate limit": limited, "no token": sync(game)}
    for why, result in results.items():
        assert (result.exit_code, why in result.stderr) == (3, True)
    assert [record.input.move.text for record in game.sync().records] == ["/act bows"]


def test_after_the_start_a_join_waits_for_the_referee_unless_joining_is_open(game):
    asking = game.say("dee", "/join")
    game.sync()
    assert (game.game.roster["dee"].status, "@host" in game.reply(asking)) == ("waiting", True)
    game.configure({"joining": "open"})
    game.say("eve", "/join\n/act waves")
    game.sync()
    assert [record.input.move.text for record in game.records[-2:]] == ["/join", "/act waves"]
    assert game.game.roster["eve"].status == "playing"


def test_strangers_bots_quotes_code_talk_and_maintenance_leave_no_trace(game):
    game.hub.user("helper", "Bot")
    game.say("helper", "/join")
    game.say("dee", "/help\n/gamble")
    game.say("ann", "> /gamble\n\n```\n/gamble\n```\n\n/usr/bin is full, so no /gamble today.")
    game.hub.open_pull("ann", {"README.md": "Hello\n"})
    game.assert_idle()


def test_a_refused_command_is_logged_and_never_tried_again(game):
    early = game.say("bob", "/vote 1 for")
    game.sync()
    game.propose()
    assert "Proposal 1 is not open" in game.reply(early)
    assert game.proposal().ballots == {}


def test_a_comment_may_hold_twenty_commands_and_no_more(game):
    game.say("ann", "/act bows\n" * 20)
    excess = game.say("bob", "/act bows\n" * 21)
    assert [bool(record.refusal) for record in game.sync().records] == [False] * 20 + [True]
    assert "at most 20 commands" in game.reply(excess)


def test_help_is_answered_once_and_without_a_commit(game):
    main, asking = game.hub.main(), game.say("ann", "/help")
    game.sync()
    assert ("/gamble" in game.reply(asking), game.hub.main()) == (True, main)
    game.wait(DAY)
    game.say("ann", "/act bows")
    game.sync()
    game.assert_idle()


def test_a_player_whose_token_runs_the_referee_plays_like_anyone_else(game):
    game.login = "bob"
    pull = game.propose()
    game.say("bob", "/vote for", on=pull)
    game.sync()
    game.login = "github-actions"
    game.hub.review("cy", pull)
    game.sync()
    assert (game.proposal().status, len(game.said(pull))) == ("adopted", 1)
    game.assert_sound()


def test_a_token_that_cannot_say_whose_it_is_learns_that_from_its_first_comment(game):
    game.login = game.hub.user("referee-app", "Bot").login
    pull = game.propose()
    game.assert_idle()
    assert len(game.said(pull)) == 1


def test_a_copy_of_the_engines_comment_is_neither_believed_nor_touched(game):
    pull = game.hub.open_pull("ann", idea())
    forged = game.say("bob", "<!-- gitnomic proposal -->\nAdopted!", on=pull)
    command = game.say("cy", "/gamble")
    game.say("bob", f"<!-- gitnomic reply-{command.id} -->\ncy wins nothing.")
    game.sync()
    assert (len(game.said(pull)), forged.edited) == (2, None)
    assert game.game.players["cy"]["coins"] > 1


def test_a_reply_to_a_deleted_issue_is_given_up_and_blocks_nothing(game):
    doomed = game.hub.open_issue("ann", "Elsewhere")
    game.say("ann", "/act bows", on=doomed)
    other = game.say("bob", "/act nods")
    gone = Reply(410, {"message": "This issue was deleted"})
    game.hub.intercept = lambda r, perform: gone if f"/{doomed}/comments" in r.path else perform()
    game.sync()
    assert "bob acts: nods" in game.reply(other)
    game.assert_idle()


@pytest.mark.parametrize("saved", [True, False])
def test_a_reply_that_is_answered_with_an_empty_200_is_posted_once(game, saved):
    def intercept(request, perform):
        reply = perform() if saved or not request.path.endswith("/1/comments") else None
        return Reply(200) if request.path.endswith("/1/comments") else reply

    command, game.hub.intercept = game.say("ann", "/act bows"), intercept
    game.sync()
    game.hub.intercept = None
    game.sync()
    assert "ann acts: bows" in game.reply(command)
    game.assert_sound()


def test_what_timers_announce_is_one_comment_however_long_the_silence(host):
    bell = """
        def on_begin():
            set_timer("bell", now() + days(1), every = days(1))

        def on_bell():
            announce("The bell rings.", to = "ann")
    """
    game = host(RULES | {"rules/4.md": rule(bell)}).start()
    game.wait(5 * DAY)
    game.sync()
    assert (game.said(HALL)[-1].count("bell rings"), game.said(HALL)[-1].count("@ann")) == (5, 1)
    game.assert_sound()


def test_with_a_command_issue_whoever_must_act_is_called_by_a_new_comment_there(host):
    game = host("turns", {"forge.issue": HALL}).start(["ann", "bob"], "/start order=ann,bob")
    pull = game.propose()
    game.hub.review("bob", pull)
    game.sync()
    assert game.said(HALL)[-1].endswith(f"#{pull}: It is bob's turn. @bob")
    assert "@bob" not in game.comment(pull)


def test_a_shallow_clone_is_deepened_only_as_far_as_a_pull_request_needs(game):
    script = "".join(
        f"commit refs/heads/main\ncommitter ann <ann@example.com> {time} +0000\ndata 0\n"
        + (f"from {game.hub.main()}\n" if time == 1 else "")
        for time in range(1, 101)
    )
    git(game.hub.origin, "fast-import", "--quiet", stdin=script.encode())
    pull = game.hub.open_pull("ann", idea(), parent=git(game.hub.origin, "rev-parse", "main~12"))
    game.sync(game.clone("first", "--depth=1"))
    for name in ("bob", "cy"):
        game.hub.review(name, pull)
    second = game.clone("second", "--depth=1")
    game.sync(second)
    assert game.state(pull) == "MERGED"
    for root in (second, second.with_name("first")):
        assert 12 < int(git(root, "rev-list", "--count", "HEAD")) < 50


def test_what_the_host_does_in_a_clone_is_pushed_and_shown_on_the_pull_request(game):
    pull = game.propose()
    assert gitnomic("do", "--as", "host", "/void 1 Too dull", folder=game.root).exit_code == 0
    game.sync()
    assert (game.state(pull), "Too dull" in game.comment(pull)) == ("CLOSED", True)
    game.assert_sound()


def test_a_checkout_that_has_diverged_is_left_as_it_is(game):
    git(game.root, "commit", "--quiet", "--allow-empty", "-m", "Mine")
    game.hub.push_to_main("host", {"README.md": "Hello\n"})
    with pytest.raises(Invalid, match="each have commits"):
        game.sync()
    assert git(game.root, "log", "-1", "--format=%s") == "Mine"


def test_a_lost_ledger_stops_the_run_instead_of_replaying_every_comment(game):
    game.hub.push_to_main("host", {"state/forge/ledger.json": None})
    with pytest.raises(Invalid, match="would be made again"):
        game.sync()


def test_the_cursor_is_committed_by_itself_only_once_the_backlog_exceeds_a_page(game):
    game.wait(60)
    game.say("ann", "/act bows")
    game.sync()
    for _ in range(95):
        game.say("dee", "Hello")
    game.wait(60)
    game.assert_idle()
    for _ in range(10):
        game.say("dee", "Hello")
    game.wait(60)
    seq = game.game.seq
    assert (game.sync().pushed, game.game.seq) == (True, seq)
    assert len(game.assert_idle()) == 3


@pytest.mark.sweep
def test_an_idle_run_with_25_proposals_and_60_players_makes_three_requests(host):
    names = [f"player{number}" for number in range(60)]
    game = host().start(names)
    hub = game.hub
    for number in range(2, 5002):
        hub.issues[number] = Issue(number, "Old", hub.user("ann"), 1, state="CLOSED", head="a" * 40)
    pulls = [
        hub.open_pull(name, changes(f"## Set 1 days = {n + 4}"))
        for n, name in enumerate(names[:25])
    ]
    for pull in pulls:
        for name in names[-2:]:
            hub.review(name, pull)
    game.sync()
    assert [len(proposal.ballots) for proposal in game.game.proposals.values()] == [2] * 25
    game.wait(DAY)
    # The first also asks whether the site is up.
    assert [len(game.assert_idle()) for _ in range(2)] == [4, 3]


def test_a_head_that_cannot_be_fetched_waits_for_a_later_run_and_holds_up_nothing(game):
    lagging, other = game.hub.open_pull("ann", idea()), game.hub.open_pull("bob", idea("Tea"))
    ref, head = f"refs/pull/{lagging}/head", game.hub.issues[lagging].head
    git(game.hub.origin, "update-ref", "-d", ref)
    game.hub.review("cy", lagging)
    game.sync()
    assert (game.proposal(1).pull.number, game.said(lagging)) == (other, [])
    git(game.hub.origin, "update-ref", ref, head)
    game.sync()
    assert game.proposal(2).ballots == {"cy": "for"}


def test_a_decided_pull_request_drops_out_of_what_a_run_reads(game):
    pull = game.propose()
    game.hub.close("ann", pull)
    game.sync()
    game.say("ann", "/act sighs")
    game.sync()
    assert '"pulls"' not in game.on_main("state/forge/ledger.json")
    assert f"pull{pull}:" not in game.assert_idle()[1].json["query"]
