"""Dice from the beacon: sealed first, rolled later, and checked offline."""

import json

import pytest

from gitnomic.beacon.rounds import due, seed
from gitnomic.engine.dice import Cup
from gitnomic.model.problem import Invalid, Unavailable
from gitnomic.play.verify import verify
from gitnomic.store.state_files import SEALED
from tests.support.fake_beacon import FakeBeacon
from tests.support.fake_github.world import git
from tests.support.games import gitnomic
from tests.support.hosted import idea

ROUNDS = "state/beacon/rounds/00000.jsonl"


def test_the_batch_is_pushed_before_its_round_exists_and_rolled_from_its_signature(game, beacon):
    game.say("ann", "/act bows\n/gamble")
    game.say("bob", "/gamble")
    sealed = {}

    def sleep(seconds):
        sealed.update(json.loads(game.on_main(SEALED)), at=game.hub.now)
        game.wait(seconds)

    game.sync(sleep=sleep)
    number = sealed["round"]
    assert due(beacon.config, number) > sealed["at"]
    assert [event["author"]["login"] for event in sealed["agenda"]["events"]] == ["ann", "bob"]
    for place, record in enumerate(game.records[-2:]):
        expected = seed(number, beacon.sign(number), place)
        assert (record.dice.seed, record.dice.rolls) == (
            expected,
            ((1000, Cup(expected).roll(1000)),),
        )
    assert f"round {number} of the beacon" in game.said(1)[-1]
    assert not (game.root / SEALED).exists()
    beacon.down = True
    game.assert_sound()


def test_a_run_that_rolls_nothing_needs_no_beacon(game, beacon):
    game.propose()
    assert (beacon.requests, len(game.game.proposals)) == ([], 1)


def test_in_an_outage_the_inputs_wait_and_nothing_changes_their_round(game, beacon):
    beacon.down = True
    rolling = game.say("ann", "/gamble")
    game.say("eve", "Just watching.")
    pull = game.hub.open_pull("bob", idea())
    game.hub.review("cy", pull)
    with pytest.raises(Unavailable, match="cannot be had"):
        game.sync()
    number = json.loads(game.on_main(SEALED))["round"]
    assert "watching" not in game.on_main(SEALED)
    del game.hub.comments[rolling.id]
    game.hub.force_push(pull, idea("Tea"))
    game.say("bob", "/act waits")
    game.wait(1000)
    with pytest.raises(Unavailable):
        game.sync()
    beacon.down = False
    records = game.sync(game.clone("fresh")).records
    assert (records[0].dice.seed.round, records[1].input.move.draft.title) == (number, "Courtesy")
    assert [record.input.actor for record in records] == ["ann", "bob", "cy", "bob", "bob"]
    game.assert_sound()


def test_an_edit_cannot_be_accepted_while_a_batch_waits_and_is_left_as_it_is(game, beacon):
    beacon.down = True
    game.say("ann", "/gamble")
    with pytest.raises(Unavailable):
        game.sync()
    file, head = game.root / "rules/3.md", git(game.root, "rev-parse", "HEAD")
    file.write_text(edited := file.read_text() + "\nThey bow.\n")
    refused = gitnomic("accept", "--as", "host", "A bow", folder=game.root)
    assert (refused.exit_code, "gitnomic restore" in refused.stderr) == (1, True)
    assert (file.read_text(), git(game.root, "rev-parse", "HEAD")) == (edited, head)


def test_a_move_made_in_a_clone_cannot_shift_the_dice_of_a_sealed_batch(game, beacon, monkeypatch):
    beacon.down = True
    game.say("ann", "/gamble")
    with pytest.raises(Unavailable):
        game.sync()
    assert gitnomic("do", "--as", "bob", "/act meddles", folder=game.root).exit_code == 1
    # Release 0.1.0 did not refuse.
    with monkeypatch.context() as older:
        older.setattr("gitnomic.play.table.SEALED", "nothing")
        assert gitnomic("do", "--as", "bob", "/act meddles", folder=game.root).exit_code == 0
    beacon.down = False
    with pytest.raises(Invalid, match="waited for their dice"):
        game.sync()


def test_a_whole_turn_of_the_starter_is_played_with_the_beacon(host):
    game = host("turns")
    with FakeBeacon(lambda: game.hub.now) as beacon:
        game.configure({"dice.source": "beacon"} | beacon.settings)
        game.start()
        pull = game.propose(game.game.state["turn"])
        game.hub.review(game.proposal().voters[0], pull)
        game.sync()
    assert game.state(pull) == "MERGED"
    assert [record.dice.seed.source for record in game.records if record.dice] == ["beacon"] * 2
    game.assert_sound()


def test_verify_names_a_signature_that_is_false_or_missing(game, beacon):
    game.say("ann", "/gamble")
    game.sync()
    number = game.records[-1].dice.seed.round
    file = game.root / ROUNDS
    file.write_text(file.read_text().replace(beacon.sign(number), beacon.sign(number + 1)))
    assert "is not the beacon's" in str(verify(game.root).problems[0])
    git(game.root, "rm", "--quiet", "--force", ROUNDS)
    assert "has no signature" in str(verify(game.root).problems[0])
