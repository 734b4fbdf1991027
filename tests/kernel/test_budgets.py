"""What a game does by itself has a daily budget, and the emergency procedure needs no rule."""

import random

import pytest

from gitnomic.engine import schedule
from gitnomic.engine.lint import KERNEL_HOOKS
from gitnomic.model import limits
from gitnomic.model.inputs import Fire
from gitnomic.play.runner import Runner
from tests.support.games import rule, said

EMERGENCY = "---\nemergency: true\n---\n"


@pytest.fixture
def runner(monkeypatch):
    """A child of its own, so that it is forked with the lower limits."""
    monkeypatch.setattr(limits, "DAY_FIRINGS", 100)
    monkeypatch.setattr(limits, "DAY_STEPS", 2_000_000)
    with Runner() as own:
        yield own


def ticking(times_a_day, more=""):
    every = 86_400 // times_a_day
    return rule(f"def on_begin():\n    set_timer('tick', now() + {every}, every = {every})\n{more}")


def suspended(game):
    return [found.ref for found in game.game.rules.values() if found.suspended]


def test_a_rule_within_its_budget_runs_day_after_day(bare):
    game = bare(ticking(100))
    assert (len(game.do("ref", "/wait 3d").records), suspended(game)) == (301, [])


def test_one_past_it_is_suspended_openly_and_the_referee_can_resume_it(bare):
    game = bare(ticking(1440), ticking(24))
    outcome = game.do("ref", "/wait 2h")
    assert (suspended(game), "rule 2 passed its daily budget" in said(outcome)) == (["2"], True)
    assert len(outcome.records) == 101 + 2 + 1
    assert (len(game.do("ref", "/resume 2").records), suspended(game)) == (1 + 19, [])
    game.verify()


def test_many_rules_share_a_budget_and_the_busiest_go_first(bare):
    game = bare(ticking(24), ticking(90), ticking(80), ticking(70))
    game.do("ref", "/wait 2d")
    assert suspended(game) == ["3"]


def test_a_timer_pays_for_the_hooks_that_it_sets_off_and_commands_cost_no_rule_anything(bare):
    heavy = "def on_settled():\n    for _ in range(500000):\n        pass"
    game = bare(rule(heavy), ticking(24))
    for _ in range(6):
        game.do("ann", "/act waves")
    assert suspended(game) == []
    game.do("ref", "/wait 1d")
    assert suspended(game) == ["3"]


def test_deadlines_that_only_pass_cost_nothing(bare):
    game = bare(rule("def answer_deadline(p):\n    return p.opened + 60 * p.number"))
    for number in range(8):
        game.propose("ann", f"---\nhold: true\n---\n## Enact R{number}\nWords.")
    assert (len(game.do("ref", "/wait 1h").records), game.game.spent) == (9, {})


def test_the_timetable_agrees_with_a_look_at_every_timer(bare):
    game, dice = (
        bare(
            rule("""
        def on_tick(n):
            set_timer("tick", now() + 3600 * roll(3), roll(9))
            cancel_timer("tick", roll(30))

        def put(player, n):
            set_timer("tick", now() + 3600, n, every = n % 2 * 7200)

        action("/set <n:int>", put)
        """)
        ),
        random.Random(1),
    )
    fired = 0
    for _ in range(25):
        game.do("ann", f"/set {dice.randrange(9)}")
        before = game.game
        for record in game.table.due(before.time + 3600):
            first = min(before.timers.values(), key=lambda timer: timer.due)
            assert record.input.move == Fire(first.id) == schedule.upcoming(before).move
            before, fired = game.game, fired + 1
    assert fired > 50


SPY = rule(
    "\n".join(
        f"def {name}({arguments}):\n    fail('called')"
        for name, arguments in KERNEL_HOOKS.items()
        if name not in ("on_begin", "on_join", "on_start", "guard_start")
    )
)


@pytest.mark.parametrize(
    "ending", ["/vote 2 for", "/vote 2 against", "/ratify 2", "/withdraw 2", "/void 2 no"]
)
def test_the_emergency_procedure_calls_no_rule(bare, ending):
    game = bare(rule(), players=["ann", "bob", "cy"])
    game.propose("ann", "---\nhold: true\n---\n## Amend 2\nSpy." + SPY.partition("A rule.")[2])
    game.do("bob", "/vote 1 for")
    game.faults.clear()
    once = "## Once\n```starlark\nstat('coins').add('ann', 1)\n```"
    game.propose("ann", f"{EMERGENCY}## Enact Peace\nWords.\n{once}")
    game.do("bob", "/vote 2 against" if "against" in ending else "/vote 2 for")
    by = {"/vote": "cy", "/withdraw": "ann"}.get(ending.split()[0], "ref")
    game.do(by, ending)
    is_adopted = ending in ("/vote 2 for", "/ratify 2")
    assert (game["open"], game["players.ann.coins"]) == ([], 1 if is_adopted else None)
    # Once it is adopted the procedure is over, and the rules look at the result.
    assert [fault.hook for fault in game.faults] == ["on_settled"] * is_adopted
    game.verify()


def test_what_an_emergency_enacts_sets_itself_up_and_decides_what_was_stuck(new_game):
    game = new_game(None, rules={"1": rule()})
    game.propose("ann", "## Enact Stuck\nWords.")
    code = "def on_begin():\n    shared('x').set(1)\ndef answer_outcome(p):\n    return adopt()"
    game.vote_through(
        game.propose("ann", f"{EMERGENCY}## Amend 1\nAll pass.\n```starlark\n{code}\n```")
    )
    assert (game["state.x"], game["open"], len(game.game.rules)) == (1, [], 2)
