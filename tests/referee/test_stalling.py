"""Whatever one player puts into the game, the next run plays the others' moves.

The budgets are lowered here. `bench.stalling` runs the same rules against the real ones.
"""

import json
import re
from contextlib import nullcontext

import pytest

from gitnomic.model import limits
from gitnomic.model.inputs import Fire
from gitnomic.play.runner import Runner
from gitnomic.referee import sync
from gitnomic.referee.observe import reading
from gitnomic.referee.pace import Pace
from gitnomic.referee.perform.previews import Previewer
from gitnomic.store.state_files import SEALED
from tests.support.fake_github.world import git
from tests.support.hosted import DAY, HALL, changes, idea
from tests.support.hostile import FILL, HOSTILE, UNDECIDED, enacting

EMERGENCY = {"proposals/mend.md": '---\nemergency: true\n---\n## Repeal "Trouble"\n'}
HOURLY = "def on_begin():\n    set_timer('tick', now() + 3600, every = 3600)\n"
LOW = {"DAY_FIRINGS": 100, "DAY_STEPS": 5_000_000, "DAY_SECONDS": 0.5, "TRIAL_STEPS": 3_000_000}


@pytest.fixture
def low(monkeypatch):
    """A child of its own, so that it is forked with the lower limits."""
    for name, value in LOW.items():
        monkeypatch.setattr(limits, name, value)
    monkeypatch.setitem(limits.WORK_CPU_SECONDS, "trial", 1)
    with Runner() as own:
        monkeypatch.setattr(sync, "Runner", lambda: nullcontext(own))
        yield


def adopt(game, pull):
    for name in ("bob", "cy"):
        game.hub.review(name, pull)
    game.sync()


def assert_move_lands(game):
    asking = game.say("bob", "/act waves")
    game.sync()
    [record] = [r for r in game.records if r.input.origin == f"comment:{asking.id}"]
    assert (record.refusal, "bob acts" in game.reply(asking)) == (None, True)


@pytest.mark.parametrize("kind", HOSTILE)
@pytest.mark.sweep
def test_a_hostile_rule_holds_up_no_move_and_an_emergency_repeals_it(low, game, kind):
    pull = game.hub.open_pull("ann", changes(enacting(HOSTILE[kind])))
    stuck = game.hub.open_pull("bob", changes(enacting(HOSTILE[kind] + UNDECIDED)))
    assert_move_lands(game)
    warning = {"a slow timer": "cut short", "expelling": "unplayable"}.get(
        kind, "cut short|was suspended"
    )
    assert re.search(warning, game.comment(stuck))
    adopt(game, pull)
    game.wait(DAY)
    assert_move_lands(game)
    assert game.game.rules["4-p1"].suspended == (kind != "expelling")
    assert any("is suspended" in text for text in game.said(HALL)) == (kind != "expelling")
    assert game.game.seq < 120
    adopt(game, game.propose(files=EMERGENCY))
    assert (len(game.game.rules), game.game.playing()) == (3, ["ann", "bob", "cy"])
    game.assert_sound()


@pytest.mark.sweep
def test_a_proposal_that_would_write_too_much_is_void(game):
    pull = game.hub.open_pull("ann", changes(FILL * 8))
    assert_move_lands(game)
    assert "would be void" in game.comment(pull)
    adopt(game, pull)
    assert (game.proposal().status, "32 MB" in game.proposal().standing.reason) == ("void", True)
    assert len(game.history()) < limits.MB


def test_moves_are_pushed_before_any_trial_and_a_trial_costs_no_commit(game, monkeypatch):
    pull, before = game.hub.open_pull("ann", idea()), game.hub.main()
    game.say("bob", "/act waves")

    def crash(*args):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Previewer, "of", crash)
        game.sync()
    assert json.loads(game.on_main("state/game.json"))["seq"] == 6
    game.sync()
    assert "Players say thank you" in game.comment(pull)
    assert git(game.hub.origin, "rev-list", "--count", f"{before}..main") == "1"
    monkeypatch.setattr(Previewer, "of", crash)
    game.assert_idle()


def test_a_preview_that_was_edited_or_deleted_is_made_again(game):
    pull = game.propose()
    [comment], body = game.hub.thread(pull), game.comment(pull)
    game.hub.edit(comment, body.replace("thank you", "thank ann"))
    game.sync()
    assert game.comment(pull) == body
    del game.hub.comments[comment.id]
    game.sync()
    assert game.comment(pull) == body


def test_trials_that_one_run_has_no_budget_for_are_made_by_the_next(game, monkeypatch):
    monkeypatch.setattr(limits, "RUN_TRIAL_STEPS", 1)
    pulls = [game.hub.open_pull("ann", idea(title)) for title in ("Tea", "Cake")]
    for waiting in ([False, True], [False, False]):
        game.sync()
        assert ["no trial run yet" in game.comment(pull) for pull in pulls] == waiting


def busy_day(game):
    adopt(game, game.propose(files=changes(enacting(HOURLY + "def on_tick():\n    roll(6)"))))
    pull = game.propose("bob")
    for name in ("ann", "bob", "cy"):
        game.wait(3 * 3600)
        game.say(name, "/gamble\n/act bows")
        game.say("dee", "/help")
    game.hub.review("cy", pull)
    game.hub.open_pull("cy", idea("Tea"))
    game.wait(3 * 3600)
    game.hub.tick = 0


@pytest.mark.parametrize("dice", ["rehearsal", "beacon"])
@pytest.mark.sweep
def test_a_long_run_pushes_as_it_goes_and_the_next_carries_on(game, request, tmp_path, dice):
    if dice == "beacon":
        request.getfixturevalue("beacon")
    (game.root / ".github/workflows/referee.yml").touch()
    game.configure({})
    busy_day(game)
    with game.copy(tmp_path / "whole") as whole:
        whole.now = game.hub.now
        whole.sync(sleep=game.wait)
        expected = whole.records
    game.hub.now, first = whole.now, game.game.seq
    report = game.sync(pace=Pace(push_records=5, run_seconds=0))
    assert len(report.records) in (5, 6) and "next carries on" in report.warnings[-1]
    assert game.hub.dispatches[-1] == ("referee.yml", game.hub.main())
    assert (game.root / SEALED).exists() == (dice == "beacon")
    assert game.audited().problems == []
    head = game.hub.main()
    game.sync(game.clone("next"), pace=Pace(push_records=4))
    game.sync()
    assert int(git(game.hub.origin, "rev-list", "--count", f"{head}..main")) >= 4
    assert sum(isinstance(record.input.move, Fire) for record in expected[first:]) == 12
    assert game.records == expected
    assert game.audited(game.clone("shallow", "--depth=3")).problems == []
    game.assert_sound()


def test_a_strangers_pull_request_is_not_read(game, monkeypatch):
    monkeypatch.delattr(reading.Reader, "read")
    pull = game.propose("eve", {"proposals/big.md": "# a\n" * 490_000})
    assert "not a player" in game.comment(pull)
    game.assert_sound()


def test_the_pull_request_of_one_who_joins_in_the_same_run_is_read_in_it(game):
    game.say("dee", "/join")
    game.say("host", "/admit dee")
    pull = game.hub.open_pull("dee", idea())
    game.say("bob", "/vote against", on=pull)
    game.hub.review("cy", pull)
    game.sync()
    assert (game.proposal().author, game.proposal().ballots) == (
        "dee",
        {"bob": "against", "cy": "for"},
    )
    game.assert_sound()


def test_a_players_pull_request_that_is_slow_to_read_is_refused(game, monkeypatch):
    monkeypatch.setitem(limits.WORK_CPU_SECONDS, "read", 0.05)
    with Runner() as own:
        monkeypatch.setattr(sync, "Runner", lambda: nullcontext(own))
        pull = game.hub.open_pull("ann", changes("## Repeal 3\n" + "# a\n" * 50_000))
        assert_move_lands(game)
    assert "takes too long" in game.comment(pull)


def test_heads_that_there_is_no_time_to_read_are_read_after_a_push(game, monkeypatch):
    monkeypatch.setattr(reading, "_SECONDS", 0)
    for title in ("Tea", "Cake", "Jam"):
        game.hub.open_pull("ann", idea(title))
    assert len(game.sync(pace=Pace(run_seconds=0)).records) == 1
    game.sync()
    assert [p.title for p in game.game.proposals.values()] == ["Tea", "Cake", "Jam"]
    game.assert_sound()


@pytest.mark.parametrize("kind", [{"draft": True}, {"base": "other"}], ids=["drafts", "stacked"])
def test_pull_requests_that_are_no_proposals_keep_none_from_being_read(game, monkeypatch, kind):
    monkeypatch.setattr(reading, "_SECONDS", 0)
    for title in ("Tea", "Cake"):
        game.hub.open_pull("ann", idea(title), **kind)
    pull = game.hub.open_pull("bob", idea())
    assert game.sync(pace=Pace(run_seconds=20)).warnings == []
    assert game.proposal().pull.number == pull
    game.assert_idle()


def test_a_run_that_only_refuses_also_pauses_and_makes_progress(game):
    pulls = [game.hub.open_pull("ann", changes(f"## Repeal {n}")) for n in (7, 8)]
    for answered in ([1, 0], [1, 1]):
        game.sync(pace=Pace(push_seconds=0, run_seconds=0))
        assert [len(game.said(pull)) for pull in pulls] == answered


def test_a_vote_that_waits_through_a_pause_is_answered(game):
    pull = game.propose()
    game.hub.push(pull, idea("Tea"))
    waiting = game.say("bob", "/vote for", on=pull)
    game.hub.close("ann", pull)
    game.sync(pace=Pace(push_records=1))
    assert "Refused" in game.reply(waiting)
    game.assert_sound()


@pytest.mark.parametrize("text", ["/join", "/link ann", "/join as ann"])
@pytest.mark.sweep
def test_a_stranger_who_keeps_asking_is_answered_once(game, text):
    first = game.game.seq
    for _ in range(2):
        for _ in range(150):
            game.say("eve", text)
        game.sync()
    assert (game.game.seq - first, len(game.said(HALL))) == (1, 5)
    assert sum("@host" in body for body in game.said(HALL)) == (text == "/join")
    game.assert_sound()


def test_a_stranger_gets_few_refusals_a_day_and_can_always_get_in(game):
    first = game.game.seq
    for text in ["/join as ann", "/join as bob", "/join as cy", "/join as ANN", "/join as host"]:
        game.say("eve", text)
    game.say("eve", "/join")
    game.sync()
    assert (game.game.seq - first, game.game.roster["eve"].status) == (4, "waiting")
    game.wait(DAY)
    game.say("eve", "/join")
    assert len(game.sync().records) == 1
