"""A sandbox that has made a call before answers as a new one does, and charges the same."""

from contextlib import nullcontext

import pytest

from gitnomic.engine.index import Indexer
from gitnomic.engine.step import step
from gitnomic.model import limits
from gitnomic.model.game import Game
from gitnomic.model.rule import Code
from gitnomic.sandbox.program import ScriptError
from gitnomic.sandbox.runtime import Sandbox
from gitnomic.store import log
from tests.support.games import rule

WEIGHT = """
def answer_weight(player, number):
    for _ in range(5000):
        pass
    held = stat("coins").of(player)
    return str(held if held else shared("floor").get()) + str(number)
"""


class Bench:
    def __init__(self, source):
        self.runs = []
        self.sandbox = Sandbox(lambda label: nullcontext(self.runs.append(label)))
        self.program = self.sandbox.load((Code(source, 1),), {})
        self.runs.clear()

    def call(self, state, *args):
        """All that the engine could notice."""
        sandbox, written, total = self.sandbox, [], self.sandbox.total

        def host(name, given):
            if name != "get":
                return written.append(name)
            if (key := given[0][-2 if given[0][0] == "players" else -1]) not in state:
                raise ValueError(f"no {key}")
            return state[key]

        sandbox.begin()
        try:
            result = sandbox.call(self.program, self.program.entries[0], args, host)
        except ScriptError as error:
            result = str(error), error.line
        steps = sandbox.used, sandbox.total - total
        return result, steps, sandbox.called, written, sandbox.take_printed()


def test_a_call_that_only_reads_is_run_once():
    bench = Bench(WEIGHT)
    first, second = (bench.call({"ann": 2}, "ann", 7) for _ in range(2))
    assert (first, first[0], len(bench.runs)) == (second, "27", 1)
    assert first[1][0] > 5000


@pytest.mark.parametrize(
    ("state", "args"),
    [
        ({"ann": 0, "floor": 2}, ("ann", 1)),
        ({"ann": 0, "floor": True}, ("ann", 1)),
        ({"ann": 0, "floor": [1]}, ("ann", 1)),
        ({"ann": 3, "floor": 1}, ("ann", 1)),
        ({"floor": 1}, ("ann", 1)),
        ({"ann": 0, "bob": 4, "floor": 1}, ("bob", 1)),
        ({"ann": 0, "floor": 1}, ("ann", True)),
        ({"ann": 0, "floor": 1}, ("ann", "1")),
    ],
)
def test_other_state_or_arguments_get_their_own_answer(state, args):
    bench = Bench(WEIGHT)
    bench.call({"ann": 0, "floor": 1}, "ann", 1)
    assert bench.call(state, *args) == Bench(WEIGHT).call(state, *args)
    assert len(bench.runs) == 2


@pytest.mark.parametrize("deed", ['print("hello")', 'shared("seen").set(1)'])
def test_what_does_more_than_read_is_done_each_time(deed):
    bench = Bench(f"def on_join(player):\n    {deed}\n")
    first, second = (bench.call({}, "ann") for _ in range(2))
    assert first == second and (second[3] or second[4])


@pytest.mark.parametrize("short", [0, 1, 3000])
def test_the_budget_ends_a_known_call_where_it_ends_a_new_one(monkeypatch, short):
    known, new = Bench(WEIGHT), Bench(WEIGHT)
    _, (steps, _), *_ = known.call({"ann": 2}, "ann", 7)
    monkeypatch.setattr(limits, "INPUT_STEPS", steps - short)
    found = known.call({"ann": 2}, "ann", 7)
    assert found == new.call({"ann": 2}, "ann", 7)
    assert (found[0] == "27") == (not short)


COUNTING = """
def answer_voters(p):
    return [name for name in players() if stat("awake", 1).of(name)]

def answer_weight(player, number):
    return stat("weight", 1).of(player) + shared("bonus", 0).get()

def answer_outcome(p):
    return wait("%s, %d votes, %s" % (date(now()), len(p.votes), rule("Knob").settings["size"]))
"""


@pytest.mark.parametrize("reads_a_rule", [False, True])
def test_a_warm_engine_gives_each_record_as_a_new_one_does_in_the_same_steps(
    new_game, reads_a_rule
):
    code = COUNTING if reads_a_rule else COUNTING.replace('rule("Knob").settings["size"]', "0")
    knob = rule(front="title: Knob\nsettings:\n  size: 1")
    table = new_game(None, rules={"1": rule(code), "2": knob})
    for title in ("Tea", "Cake"):
        table.propose("ann", f"## Enact {title}\n\nThere is some.")
    for name, line in [
        ("bob", "/vote 1 for"),
        ("cy", "/vote 2 against"),
        ("ref", "/adjust players.bob.weight = 4"),
        ("ref", "/adjust state.bonus = 2"),
        ("ref", "/adjust players.cy.awake = 0"),
        ("dee", "/join"),
        ("ref", "/wait 1h"),
        ("bob", "/leave"),
    ]:
        table.do(name, line)
        table.do("ann", "/act Nothing much.")
        table.do("ann", "/act Still nothing.")
    table.save()

    warm, game, spared = Indexer(Sandbox()), Game(), False
    for record, after in log.history(table.root):
        seen = []
        for indexer in (warm, Indexer(Sandbox())):
            again = step(indexer, game, record.input, None)
            seen.append((log.encode(again), indexer.sandbox.used, list(indexer.sandbox.called)))
        assert seen[0] == seen[1] and seen[0][0] == log.encode(record)
        game, spared = after, spared or bool(warm.index(after.rules).counts)
    assert spared != reads_a_rule
