"""`library:power`."""

import pytest

from gitnomic.engine import queries
from tests.support.games import rule
from tests.support.starters import STARTERS, adopt, begun

FIVE = ("ann", "bob", "cy", "dee", "eve")
KITES = "## Enact Kites\n\nKites fly.\n"
ONCE = '## Once\n\n```starlark\ncorrect("Charter", "Be kind", "Be rude")\n```\n'


def indexed(index, text):
    return f"---\nindex: {index}\n---\n{text}"


def charter(front):
    return f"## Enact Charter\n\n```yaml\n{front}\n```\n\nBe kind.\n"


def author(table):
    return table["state.turn"] or "ann"


def is_allowed(table, text):
    """Leaves the game as it was."""
    before = table.game
    refusal = table.submit(author(table), text).record.refusal
    table.go_back_to(before)
    assert not refusal or (table.rule(refusal.rule).title, bool(refusal.hint)) == ("Power", True)
    return not refusal


def outcome(table, index, against):
    """That many vote against, and the rest for. A lone decider is for. Leaves the game alone."""
    before = table.game
    number = table.propose(author(table), indexed(index, KITES))
    proposal = table.game.proposals[number]
    others = [name for name in proposal.voters if name != proposal.author]
    others.sort(key=lambda name: name == proposal.notes.get("decider"))
    for place, name in enumerate(others):
        if number in table.game.proposals:
            opposes = place < against and name != proposal.notes.get("decider")
            table.do(name, f"/vote {number} {'against' if opposes else 'for'}")
    table.do("ref", "/wait 10d")
    status = table.game.outcomes[number]
    table.go_back_to(before)
    return status


@pytest.mark.parametrize("starter", STARTERS)
def test_a_rule_is_protected_in_any_starter(new_game, starter):
    table = begun(new_game, starter, "power")
    assert not is_allowed(table, charter("power: 2"))
    adopt(table, indexed(2, charter("power: 2")))
    repeal = '## Repeal "Charter"'
    allowed = [is_allowed(table, indexed(index, repeal)) for index in (1, "1.99", 2)]
    assert allowed == [False, False, True]
    assert not table.faults


@pytest.mark.sweep
@pytest.mark.parametrize("starter", STARTERS)
def test_an_index_takes_a_larger_majority_in_any_starter(new_game, starter):
    settings = ["203.percent=50"] if starter == "classic" else []
    table = begun(new_game, starter, "power", players=FIVE, settings=settings)
    cases = [(1, 2), ('"1.5"', 2), ("1.51", 2), (4, 1), ("4.1", 1)]
    outcomes = [outcome(table, *case) for case in cases]
    assert outcomes == ["adopted", "adopted", "rejected", "adopted", "rejected"]
    assert not table.faults


@pytest.mark.sweep
def test_every_way_to_change_a_rule_needs_its_power(new_game):
    strong = rule(prose="Be kind.", front="title: Charter\nsettings: {power: 3, size: 1}")
    table = begun(new_game, "open", "power", rules={"20": strong})
    for text in [
        "## Amend 20\n\nBe rude.",
        "## Add to 20\n\nOr not.",
        "## Set 20 power = 1",
        "## Set 20 size = 2",
        "## Repeal 20",
        '## Replace "kind" with "rude" everywhere',
        "## Retitle 20 as Scrap",
        "## Renumber 20 as 30",
        '## Move 20 to "annex"',
        '## Repeal "Power"',
        '## Set "Power" usual_power = 0',
        "## Amend 7\n\n```yaml\npower: 2.5\n```",
        KITES + '## Amend "Kites"\n\n```yaml\nsettings: {power: 3}\n```',
        ONCE,
    ]:
        assert [is_allowed(table, indexed(index, text)) for index in (2, 3)] == [False, True], text
    for text in (KITES, "## Set 7 reward = 2", "## Once\n\nBake a cake.", charter("power: 0.5")):
        assert is_allowed(table, text), text
    (view,) = table.runner.ask(queries.views, table.game)
    assert view.panels[0].rows == (("20", "Charter", "3"),)


@pytest.mark.sweep
def test_a_power_or_an_index_that_is_no_number_is_refused(new_game):
    table = begun(new_game, "turns", "power")
    for value in ("high", '"1,7"', "-2", "[2]", "true"):
        assert not is_allowed(table, indexed(value, KITES)), value
        assert not is_allowed(table, indexed(3, charter(f"power: {value}"))), value


def test_a_rule_that_only_names_an_index_gives_none(new_game):
    rules = {
        "20": rule(front="title: Adoption\nsettings: {index: 3}"),
        "21": rule(front="title: Firm\npower: 2"),
    }
    assert not is_allowed(begun(new_game, "turns", "power", rules=rules), "## Repeal 21")


@pytest.mark.sweep
def test_an_index_that_the_open_starter_gives_counts(new_game):
    rules = {
        "20": rule(front="title: Fixed\nmutable: false\npower: 3"),
        "21": rule(front="title: Firm\npower: 2"),
    }
    table = begun(new_game, "open", "power", rules=rules, settings=["6.index=2"])
    assert is_allowed(table, "## Repeal 20")
    assert is_allowed(table, "## Repeal 21")
    assert not is_allowed(table, charter("power: 3"))


@pytest.mark.sweep
def test_a_proposal_is_void_if_its_rule_has_outgrown_it(new_game):
    table = begun(new_game, "open", "power")
    table.vote_through(table.propose("ann", indexed(2, "## Amend 7\n\n```yaml\npower: 2\n```")))
    table.vote_through(table.propose("bob", "## Repeal 7"))
    table.do("ref", "/wait 1d")
    assert table.game.outcomes == {1: "adopted", 2: "adopted", 3: "void"}


@pytest.mark.parametrize(("verdict", "status"), [("for", "adopted"), ("against", "rejected")])
@pytest.mark.sweep
def test_a_lone_decider_must_still_approve_and_no_longer_suffices(new_game, verdict, status):
    table = begun(new_game, "turns", "power", players=FIVE)
    table.propose(author(table), indexed(2, KITES))
    proposal = table.game.proposals[2]
    decider = proposal.notes["decider"]
    others = [name for name in FIVE if name not in (decider, proposal.author)]
    start = table.game
    table.do(decider, "/vote 2 for")
    assert table["open"] == [2]
    table.go_back_to(start)
    for name in others[:2]:
        table.do(name, "/vote 2 for")
    assert table["open"] == [2]
    table.do(decider, f"/vote 2 {verdict}")
    assert table.game.outcomes[2] == status
