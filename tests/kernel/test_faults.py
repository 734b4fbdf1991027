import pytest

from gitnomic.model import limits
from gitnomic.play.runner import Runner
from tests.support.games import rule, said

LOOP = "[0 for i in range(100000) for j in range(100000) if False]"
HOG = "[0] * (1000000000 + len(players()))"
HANG = "max(range(2000000000 + len(players())))"
EMERGENCY = "---\nemergency: true\n---\n"


@pytest.fixture
def runner():
    """A child of its own, so that it is forked with any limit that the test has lowered."""
    with Runner() as own:
        yield own


@pytest.fixture
def impatient(monkeypatch):
    """Ends a hang sooner. Code that should run out of steps first must not be raced against it."""
    monkeypatch.setattr(limits, "HOOK_CPU_SECONDS", 1)


def enact(code):
    return f"## Enact Trouble\nWords.\n```starlark\n{code}\n```\n"


@pytest.mark.parametrize(
    "code",
    [
        "x = (",
        "x = nowhere",
        "x = 1 // 0",
        f"x = {LOOP}",
        "x = [0] * 1000000000",
        "x = max(range(2000000000))",
        "x = " + "1 + " * 50000 + "1",
        "x = players()",
        "load('prelude', 'players')",
        "action('/vote', lambda p: 0)",
        "action('/x <a:palyer>', lambda p: 0)",
        "view('V', 3)",
    ],
    ids=lambda code: code[:24],
)
def test_code_that_does_not_load_is_invalid_and_the_game_goes_on(impatient, bare, code):
    game = bare()
    [problem] = game.submit("ann", enact(code)).record.refusal.problems
    assert "Trouble" in problem.message
    assert (problem.file, problem.line) in [("p.md", 4), ("p.md", 5)]
    assert game.propose("ann", enact("x = 1")) == 1


@pytest.mark.parametrize(
    "line",
    [
        "1 // (len(players()) - 3)",
        LOOP,
        "[now() for _ in range(1000000)]",
        "on_act(player, text)",
        "shared('x').set(1.5)",
        "shared('x').set({1: 2})",
        "shared('x').set(1 << 4000)",
        "stat('x').set('nobody', 1)",
        "stat('active').set(player, False)",
        "set_timer('x', 5)",
        "roll(0)",
    ],
)
@pytest.mark.sweep
def test_a_faulting_reaction_is_undone_and_named_and_the_others_run(bare, line):
    broken = rule(f"def on_act(player, text):\n    shared('bad').set(1)\n    {line}")
    game = bare(broken, rule("def on_act(player, text):\n    shared('good').set(1)"))
    [fault] = game.do("ann", "/act waves").record.faults
    assert (fault.rule, fault.problem.file) == ("2", "rules/2.md")
    assert fault.problem.line in (8, 9)
    assert (game["state"], game.rule("2").suspended) == ({"good": 1}, False)
    game.verify()


@pytest.mark.parametrize("line", [HOG, HANG], ids=["memory", "time"])
def test_a_killed_hook_suspends_its_rule_and_verify_follows_the_log(impatient, bare, line):
    game = bare(rule(f"def on_act(player, text):\n    shared('bad').set(1)\n    {line}"))
    [fault] = game.do("ann", "/act waves").record.faults
    assert str(fault).startswith("rules/2.md:7: rule 2, on_act:")
    assert (game["state"], game.rule("2").suspended) == ({}, True)
    assert game.do("ann", "/act waves").record.faults == ()
    result = game.cli("verify")
    assert (result.exit_code, "rule 2, on_act" in result.stdout) == (0, True)


@pytest.mark.parametrize("hook", ["go(player)", "guard_go(player)"])
@pytest.mark.parametrize("line", ["fail('no')", HOG])
def test_a_faulting_action_or_guard_refuses_the_input(bare, hook, line):
    code = f"def go(player):\n    pass\ndef {hook}:\n    {line}\naction('/go', go)"
    game = bare(rule(code))
    refusal = game.refused("ann", "/go")
    assert (refusal.rule, "rules/2.md:" in refusal.reason) == ("2", True)
    assert game.rule("2").suspended == (line == HOG)
    game.verify()


def test_events_that_feed_themselves_stop_at_a_depth(bare):
    game = bare(rule("def on_act(player, text):\n    emit('act', player, text)"))
    assert "nest" in str(game.do("ann", "/act waves").record.faults[0])


def test_events_that_multiply_stop_at_the_budget_of_the_input(bare, monkeypatch):
    monkeypatch.setattr(limits, "INPUT_STEPS", limits.HOOK_STEPS // 2)
    game = bare(rule("def on_act(p, t):\n    [emit('act', p, t) for _ in range(9)]"))
    assert game.do("ann", "/act waves").record.faults
    assert not game.rule("2").suspended
    assert game.propose("ann", "## Repeal 2") == 1


def test_a_question_can_neither_write_nor_roll(bare):
    code = "def answer_voters(p):\n    shared('x').set(1)\ndef answer_deadline(p):\n    roll(6)"
    game = bare(rule(code))
    game.propose("ann", "## Enact A\nWords.")
    assert {fault.hook for fault in game.faults} == {"answer_voters", "answer_deadline"}
    assert (game["state"], game.json("proposals")[0]["voters"]) == ({}, ["ann", "bob", "cy"])


def test_a_timer_that_sets_itself_for_now_is_stopped(bare):
    game = bare(rule("def on_act(p = 0, t = 0):\n    set_timer('act', now())"))
    assert len(game.do("ann", "/act waves").records) == limits.TIMERS_AT_ONE_MOMENT + 1
    assert game.game.timers == {}


def test_a_faulting_view_is_reported_beside_the_others(bare):
    code = f"view('Bad', lambda: 3)\nview('Hog', lambda: {HOG})\nview('Good', lambda: 'fine')"
    views = bare(rule(code)).json("show")
    assert [bool(view["error"]) for view in views] == [True, True, False]


def test_the_referee_can_suspend_and_resume_code_and_its_timers_wait(bare):
    code = "def on_begin():\n    set_timer('day', now() + days(1), every = days(1))\n"
    game = bare(rule(code + "def on_day():\n    shared('days', 0).add(1)"))
    game.do("ref", "/suspend 2")
    game.do("ref", "/wait 3d")
    assert game["state.days"] is None
    game.do("ref", "/resume Rule 2")
    assert game["state.days"] == 3
    game.verify()


HOSTILE = rule("""
    def guard_proposal(p):
        refuse("No.")
    def guard_change(change, p):
        refuse("No.")
    def guard_vote(p, player, choice):
        refuse("No.")
    def on_activity(player):
        refuse("No.")
    def on_settled():
        refuse("No.")
    def answer_voters(p):
        return []
    def answer_outcome(p):
        fail("broken")
    """)


@pytest.fixture
def bricked(new_game):
    return new_game(None, players=["ann", "bob", "cy", "dee"], rules={"1": HOSTILE})


def test_a_broken_voting_rule_is_mended_by_an_emergency_proposal(bricked):
    assert bricked.submit("ann", "## Repeal 1").record.refusal
    mend = "## Amend 1\nAll pass.\n```starlark\ndef answer_outcome(p):\n    return adopt()\n```"
    bricked.vote_through(bricked.propose("ann", EMERGENCY + mend))
    bricked.propose("bob", "## Enact Peace\nAt last.")
    assert [p["status"] for p in bricked.json("proposals")] == ["adopted", "adopted"]
    bricked.verify()


def test_the_referee_ratifies_only_more_than_half(bricked):
    bricked.propose("ann", EMERGENCY + "## Repeal 1")
    bricked.do("bob", "/vote 1 for")
    bricked.refused("ref", "/ratify 1")
    bricked.do("cy", "/vote 1 for")
    bricked.do("dee", "/vote 1 against")
    bricked.refused("ann", "/ratify 1")
    assert "adopted" in said(bricked.do("ref", "/ratify 1"))


def test_an_emergency_always_needs_two_votes_and_counts_the_idle(bare):
    game = bare(rule("def on_act(player, text):\n    set_idle(player)"), players=["ann"])
    game.propose("ann", EMERGENCY + "## Repeal 1")
    game.refused("ref", "/ratify 1")
    game.do("bob", "/join")
    game.do("bob", "/act dozes")
    assert (game["players.bob.active"], game["open"]) == (False, [1])
    game.do("bob", "/vote 1 for")
    assert game.rule("1") is None


def test_an_emergency_proposal_takes_no_turn(new_game):
    game = new_game(start="/start order=ann,bob,cy")
    game.vote_through(game.propose("cy", EMERGENCY + "## Repeal I-1\n## Repeal M-6"))
    assert (game.rule("M-6"), game["state.turn"]) == (None, "ann")
