"""The beacon's dice for a live server's moves."""

import json
import threading

import pytest
from msgspec.structs import replace

from gitnomic.beacon import rounds
from gitnomic.formats.commands import CommandLine
from gitnomic.model.identity import Identity
from gitnomic.model.inputs import Command, Fire, Input, Refused
from gitnomic.model.problem import Invalid, Unavailable
from gitnomic.model.record import Record
from gitnomic.play.verify import verify
from gitnomic.referee.clone import Clone
from gitnomic.referee.memory import MEMORY
from gitnomic.store.state_files import SEALED
from tests.support.fake_beacon import FakeBeacon
from tests.support.forgery import replayed, reseal, with_input
from tests.support.games import rule
from tests.support.hosted import DAY, RULES, idea
from tests.support.recorded import hosted_game
from tests.support.serving import Served

DEE = Identity("dee", "browser", "d33")
SECRET = "ghp_" + "a1B2" * 9

pytestmark = pytest.mark.usefixtures("one_sandbox")


@pytest.fixture
def server(game, beacon, runner):
    served = Served(game, runner)
    served.courier.take_over()
    return served


def origins(game):
    return [record.input.origin for record in game.records[4:]]


def sealed_in_an_outage(server, beacon, *messages):
    beacon.down = True
    with pytest.raises(Unavailable):
        server.roll(*messages)
    beacon.down = False
    return json.loads(server.game.on_main(SEALED))["round"]


def test_moves_are_pushed_before_their_round_exists_and_played_in_order(server, game, beacon):
    server.move(DEE, "/join")
    server.move("host", "/admit dee")
    block = idea()["proposals/idea.md"]
    texts = ["/act bows", "/gamble", "/help", (CommandLine("/propose", 1, block),), "/dance"]
    messages = [*(server.message(DEE, text) for text in texts), server.message("ann", "/gamble")]
    sealed = {}

    def sleep(seconds):
        sealed.update(json.loads(game.on_main(SEALED)), at=game.hub.now)
        game.wait(seconds)

    server.sleep = sleep
    server.roll(*messages, messages[1], server.message("bob", " "))
    number, records = sealed["round"], game.records[-5:]
    assert rounds.due(beacon.config, number) > sealed["at"]
    assert [r.input.origin for r in records] == [m.origin for m in messages if m.text != "/help"]
    assert [records[1].dice.seed, records[4].dice.seed] == [
        rounds.seed(number, beacon.sign(number), place) for place in (0, 3)
    ]
    assert game.proposal().author == "dee" and records[3].refusal
    assert not (game.root / SEALED).exists()
    server.assert_sound()
    assert verify(game.clone("shallow", "--depth=1")).problems == []


@pytest.mark.sweep
def test_a_timer_rolls_in_a_game_that_has_an_origin_and_no_forge(host, runner):
    code = """
        def on_begin():
            set_timer("luck", now() + days(1))

        def on_luck():
            say("%d" % roll(6))
        """
    game = host(RULES | {"rules/4.md": rule(code)})
    with FakeBeacon(lambda: game.hub.now) as beacon:
        game.configure({"dice.source": "beacon"} | beacon.settings)
        server = Served(game, runner, has_forge=False)
        server.roll(*(server.message(name, "/join") for name in ("ann", "bob")))
        server.roll(server.message("ann", "/start"))
        assert beacon.requests == []
        game.wait(DAY)
        server.roll()
    last = game.records[-1]
    assert isinstance(last.input.move, Fire) and last.dice.seed.source == "beacon"
    assert not (game.root / MEMORY).exists()
    assert verify(game.root).problems == []


@pytest.mark.sweep
def test_after_an_outage_and_a_restart_a_move_is_played_once_with_its_round(server, game, beacon):
    first = server.message("ann", "/gamble")
    number = sealed_in_an_outage(server, beacon, first)
    assert (game.root / SEALED).exists() and verify(game.root).problems == []
    game.wait(1000)
    server.restart()
    server.courier.take_over()
    second = server.message("bob", "/gamble")
    server.roll(first, second)
    assert origins(game) == [first.origin, second.origin]
    assert game.records[-2].dice.seed.round == number < game.records[-1].dice.seed.round
    server.assert_sound()


@pytest.mark.sweep
def test_an_ordinary_sync_finishes_a_batch_that_the_server_sealed(server, game, beacon):
    message = server.message("ann", "/gamble\n/gamble")
    number = sealed_in_an_outage(server, beacon, message)
    server.courier.hand_back()
    records = game.sync(game.clone("workflow")).records
    assert [record.dice.seed.round for record in records] == [number, number]
    server.courier.take_over()
    server.roll(message)
    assert origins(game) == [message.origin, f"{message.origin}:1"]
    server.assert_sound()


@pytest.mark.sweep
def test_the_server_finishes_a_batch_that_a_sync_left(game, beacon, runner):
    beacon.down = True
    asking = game.say("ann", "/gamble")
    with pytest.raises(Unavailable):
        game.sync(game.clone("workflow"))
    beacon.down = False
    server = Served(game, runner)
    server.courier.take_over()
    server.roll(server.message("bob", "/act waits"))
    server.read()
    assert [record.input.actor for record in game.records[4:]] == ["ann", "bob"]
    assert game.reply(asking)
    server.assert_sound()


@pytest.mark.sweep
def test_a_reading_seals_and_rolls_what_was_said_on_the_forge(server, game):
    asking = game.say("ann", "/gamble")
    server.move("bob", "/act bows")
    assert server.read().time >= asking.created
    assert game.records[-1].dice.seed.source == "beacon" and game.reply(asking)
    server.assert_sound()


def test_nothing_is_sealed_for_an_origin_that_is_down(server):
    server.cut_off()
    before = server.head
    with pytest.raises(Unavailable):
        server.roll(server.message("ann", "/gamble"))
    assert server.head == before and not (server.game.root / SEALED).exists()


@pytest.mark.parametrize(("arrives", "errand"), [(False, "push"), (False, "read"), (True, "push")])
@pytest.mark.sweep
def test_a_seal_whose_push_failed_keeps_its_round_only_if_it_arrived(
    server, game, monkeypatch, arrives, errand
):
    message, push = server.message("ann", "/gamble"), Clone.push

    def fail(clone, commit):
        if arrives:
            push(clone, commit)
        raise Unavailable("the connection was lost")

    with monkeypatch.context() as patch, pytest.raises(Unavailable):
        patch.setattr(Clone, "push", fail)
        server.roll(message)
    number = json.loads((game.root / SEALED).read_text())["round"]
    game.wait(100)
    game.hub.push_to_main("host", {"README.md": "Our game.\n"})
    getattr(server.courier, errand)()
    server.roll(message)
    assert origins(game) == [message.origin]
    assert (game.records[-1].dice.seed.round == number) == arrives
    assert game.on_main("README.md") == "Our game."
    server.assert_sound()


@pytest.mark.sweep
def test_a_roll_in_the_middle_of_a_reading_waits_for_nothing(server, game):
    asking, message = game.say("ann", "/act bows"), server.message("bob", "/gamble")
    rolling = threading.Thread(target=server.roll, args=(message,), daemon=True)

    def roll(request, perform):
        game.hub.intercept = None
        rolling.start()
        rolling.join(60)
        return perform()

    game.hub.intercept = roll
    server.read()
    assert origins(game) == [message.origin, f"comment:{asking.id}"]
    server.assert_sound()


@pytest.mark.sweep
def test_rolls_pushes_and_readings_at_once(server, game):
    done, failures = threading.Event(), []

    def errands():
        while not (done.is_set() or failures):
            try:
                server.courier.push()
                server.courier.read()
            except Exception as failure:
                failures.append(failure)

    thread = threading.Thread(target=errands, daemon=True)
    thread.start()
    messages = []
    try:
        for _ in range(8):
            messages.append(server.message("ann", "/gamble"))
            server.roll(messages[-1])
            server.move("bob", "/act fidgets")
    finally:
        done.set()
        thread.join(60)
    assert not (failures or thread.is_alive())
    assert origins(game)[::2] == [message.origin for message in messages]
    server.assert_sound()


def test_no_secret_enters_a_sealed_batch(server, game):
    disguised = f"{SECRET[:9]}\u200b{SECRET[9:]}"
    server.roll(
        server.message("ann", "/gamble"),
        server.message("bob", f"/act shows {SECRET}"),
        server.message("bob", (CommandLine("/propose", 1, f"# Key\n\n{SECRET}"),)),
        server.message("bob", (CommandLine(f"/act shows {disguised}", 1),)),
        server.message(Identity(SECRET, "browser", "e1"), "/join"),
    )
    assert all(record.refusal for record in game.records[-4:])
    server.assert_sound()
    assert SECRET[9:].encode() not in game.history()


@pytest.mark.sweep
def test_a_game_of_format_1_gets_no_batch_that_its_own_engine_cannot_read(tmp_path, runner):
    with hosted_game("sealed", tmp_path) as game, FakeBeacon(lambda: game.hub.now) as beacon:
        game.configure(beacon.settings)
        server = Served(game, runner, has_forge=False)
        with pytest.raises(Invalid):
            server.roll(server.message("ann", "/gamble"))
        assert not (game.root / SEALED).exists() and verify(game.root).problems == []


def _slipped(one, two):
    return [one, Record(0, Input(one.input.time, Command("/act hums"), "cy", origin="web:ff")), two]


FORGERIES = {
    "nothing": lambda one, two: [one, two],
    "slipped in": _slipped,
    "swapped": lambda one, two: [two, one],
    "first dropped": lambda one, two: [two],
    "last dropped": lambda one, two: [one],
    "another player": lambda one, two: [one, with_input(two, actor="cy")],
    "other words": lambda one, two: [one, with_input(two, move=Command("/act hums"))],
    "turned down": lambda one, two: [one, with_input(two, move=Refused("/gamble", "No."))],
    "added": lambda one, two: [one, two, with_input(two, origin="web:ff")],
}


@pytest.mark.parametrize("forgery", FORGERIES)
@pytest.mark.sweep
def test_verify_holds_the_log_to_what_was_sealed(server, game, beacon, runner, forgery):
    server.roll(server.message("ann", "/gamble"), server.message("bob", "/gamble"))
    *before, one, two = game.records
    number = one.dice.seed.round
    forged = [replace(r, seq=one.seq + n) for n, r in enumerate(FORGERIES[forgery](one, two))]

    def seed_of(record):
        return rounds.seed(number, beacon.sign(number), max(0, record.seq - one.seq))

    reseal(game.root, replayed(runner, [*before, *forged], seed_of), commit=True)
    assert bool(verify(game.root).problems) == (forgery != "nothing")
