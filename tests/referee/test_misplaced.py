"""Commands that are not where the engine first looks for them."""

from gitnomic.forges.github import GitHub
from gitnomic.forges.snapshot import Watch


def test_a_command_in_the_description_of_a_new_issue_is_obeyed_once_and_in_its_turn(game):
    hub = game.hub
    issue = hub.open_issue("dee", "May I play?", "Hello!\n\n/join\n\n> /leave")
    game.say("host", "/admit dee", issue)
    game.sync()
    assert "dee" in game.game.playing()
    assert game.records[-2].input.origin == f"issue:{issue}"
    assert len(game.said(issue)) == 2 and "dee asks to join" in game.said(issue)[0]
    hub.issues[issue].body, hub.issues[issue].edited = "/leave", hub.act()
    game.assert_idle()
    assert len(game.assert_idle()) == 3
    game.wait(60)
    game.assert_sound()


def test_a_description_that_only_reads_is_answered_once_and_a_strangers_not_at_all(game):
    asking, stranger = (game.hub.open_issue(name, "Hm", "/tally") for name in ("ann", "eve"))
    game.sync()
    assert (len(game.said(asking)), game.said(stranger)) == (1, [])
    game.assert_idle()


def test_a_description_that_was_edited_before_it_was_read_is_refused(game):
    issue = game.hub.open_issue("ann", "Goodbye", "/leave")
    game.hub.issues[issue].edited = game.hub.now
    game.sync()
    assert "ann" in game.game.playing()
    assert "give the command in a comment" in game.said(issue)[0]


def test_more_than_a_page_of_new_issues_is_read_and_then_passed(game):
    hub = game.hub
    last = [hub.open_issue("ann", "Hello", "Hello") for _ in range(101)][-1]
    found = GitHub(hub.url, hub.repo, "token-host").observe(Watch()).openings
    assert [opening.issue for opening in found] == list(range(1, last + 1))
    game.wait(60)
    game.sync()
    assert len(game.assert_idle()) == 3


def test_a_command_in_the_text_of_a_review_does_nothing_and_the_player_is_told(game):
    pull = game.propose()
    for name, text in (("bob", "/vote against"), ("cy", "Nice."), ("eve", "/vote for")):
        game.hub.review(name, pull, "COMMENTED", body=text)
    game.sync()
    assert game.proposal().ballots == {}
    assert "\nbob: a command in the text of a review is not read." in game.comment(pull)
    game.say("bob", "/vote against", pull)
    game.sync()
    assert "is not read" not in game.comment(pull)


def test_a_vote_without_a_number_away_from_its_pull_request_is_told_what_it_lacks(game):
    game.propose()
    vote = game.say("bob", "/vote for")
    game.sync()
    assert "Say which proposal, as in `/vote 1 for`" in game.reply(vote)
