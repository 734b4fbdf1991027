"""A publish that was refused or failed is tried again."""

import pytest

from tests.support.hosted import DAY
from tests.support.loopback import Reply


def answer(hub, part, reply):
    hub.intercept = lambda request, perform: reply if part in request.path else perform()


@pytest.fixture
def moved(game):
    game.say("ann", "/act bows")
    game.hub.dispatches.clear()
    return game


@pytest.mark.parametrize("status", [403, 404, 422])
def test_a_publish_that_is_refused_is_asked_for_again_by_an_idle_run(moved, status):
    answer(moved.hub, "/dispatches", Reply(status))
    assert "was not started" in moved.sync().warnings[0]
    moved.hub.intercept = None
    assert not moved.sync().pushed
    assert moved.hub.dispatches == [("publish.yml", moved.hub.main())]
    moved.assert_idle()


def test_a_publish_that_fails_is_tried_three_times_and_then_seldom(moved):
    hub = moved.hub
    hub.publishing = "failure"
    warnings = [moved.sync().warnings for _ in range(5)]
    assert (len(hub.dispatches), "failed, so the site lags" in warnings[-1][0]) == (3, True)
    hub.publishing = "success"
    moved.wait(DAY)
    moved.sync()
    assert len(hub.dispatches) == 4
    assert [len(moved.assert_idle()) for _ in range(2)] == [4, 3]


def test_a_publish_that_is_running_or_not_yet_listed_is_waited_for(moved):
    hub = moved.hub
    hub.publishing = None
    moved.sync()
    moved.assert_idle()
    hub.runs.pop()
    moved.assert_idle()
    moved.wait(DAY)
    moved.sync()
    assert len(hub.dispatches) == 2


def test_a_shallow_clone_sees_that_an_earlier_commit_was_published(moved):
    moved.sync()
    moved.hub.push_to_main("host", {"README.md": "Hello\n"})
    moved.wait(DAY)
    moved.sync(moved.clone("runner", "--depth=1"))
    assert (len(moved.hub.dispatches), len(moved.assert_idle())) == (1, 3)


def test_a_forge_that_does_not_list_runs_is_asked_once(moved):
    answer(moved.hub, "/runs", Reply(404))
    moved.sync()
    assert (len(moved.hub.dispatches), len(moved.assert_idle())) == (1, 3)
