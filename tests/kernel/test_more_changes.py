"""Replace, Retitle, Renumber, Move and Repeal book."""

import pytest
from msgspec.structs import replace

from gitnomic.engine import outline
from gitnomic.formats.proposalfile import read_draft
from gitnomic.model import limits
from gitnomic.model.problem import errors
from tests.kernel.test_changes import HOLD, problems
from tests.support import starters
from tests.support.games import git, rule

TICKS = """
ticks = shared("ticks", 0)
def on_begin():
    set_timer("tick", now() + days(1))
def on_tick():
    ticks.add(1)  # for a player
"""
PETS = rule(TICKS, "Players keep pets.", "title: Pets")
HATS = rule("", "A player wears a hat.", "title: Player hats")
EVERYWHERE = '## Replace "player" with "miner" everywhere\n'
TELLS = """
def on_adopted(p):
    shared("seen").set([[c.kind, c.key, c.mutable] for c in p.changes])
"""


@pytest.fixture
def game(bare):
    return bare(PETS, HATS)


def refs(table):
    return sorted(found.ref for found in table.game.rules.values())


def test_a_term_is_replaced_in_one_rule_or_in_all(game):
    game.propose("ann", '## Replace "player" with "owner" in "Pets"')
    assert (game.rule("2").prose, game.rule("3").source) == ("Owners keep pets.", HATS)
    assert game.rule("2").lagging
    assert "# for a player" in game.rule("2").source
    game.propose("ann", "## Enact Shoes\nNo player is barefoot.\n" + EVERYWHERE)
    assert (game.rule("3").title, game.rule("3").lagging) == ("Miner hats", False)
    assert game.rule("4").prose == "No miner is barefoot."
    assert [game.rule(ref).revision for ref in "123"] == [0, 1, 1]


def test_a_rule_keeps_its_key_its_timers_and_the_proposals_about_it(game):
    waiting = game.propose("bob", HOLD + '## Add to "Pets"\nAnd fish.')
    game.save()
    game.propose("ann", '## Retitle 2 as Cats: a list\n## Renumber 2 as 7\n## Move 7 to "The Zoo"')
    game.do("cy", f"/vote {waiting} for")
    game.do("ref", "/wait 1d")
    found = game.rule("zoo/7")
    assert (found.key, found.title, found.revision) == ("2", "Cats: a list", 2)
    assert (found.prose, game["state.ticks"]) == ("Players keep pets.\n\nAnd fish.", 1)
    game.verify()
    assert git(game.root, "ls-files", "rules").split() == [
        "rules/1.md",
        "rules/3.md",
        "rules/zoo/7.md",
    ]
    assert not (game.root / "rules/2.md").exists()


@pytest.mark.parametrize("change", ["Retitle 2 as Cats", "Renumber 2 as 7", 'Move 2 to "zoo"'])
def test_a_new_name_is_a_revision_and_leaves_the_marks(game, change):
    game.do("ref", "/suspend 2")
    game.propose("ann", f"## {change}")
    found = game.game.rules["2"]
    assert (found.revision, found.suspended, found.lagging) == (1, True, False)


def test_two_rules_can_swap_ids(game):
    game.save()
    game.propose("ann", "## Renumber 2 as x\n## Renumber 3 as 2\n## Renumber x as rule 3")
    game.verify()
    assert [(game.root / f"rules/{n}.md").read_text() for n in "23"] == [HATS, PETS]


def test_a_moved_rule_takes_the_next_id_if_its_own_is_taken(game):
    game.propose("ann", '## Move 2 to "zoo"\n## Renumber 3 as 2\n## Move "Player hats" to "Zoo"')
    assert [game.game.rules[key].ref for key in "23"] == ["zoo/2", "zoo/3"]


def test_each_bad_change_is_named_with_its_line_and_a_hint(game):
    headings = [
        'Replace "play" with "work" in 2',
        'Replace "ticks" with "tocks" everywhere',
        'Replace "A player wears a hat." with "---" in 3',
        "Retitle 2 as Pets",
        "Retitle 9 as Cats",
        "Renumber 2 as 3",
        "Renumber 2 as 2",
        "Renumber 2 as two words",
        "Renumber 2 as zoo/2",
        "Renumber 2 as README",
        "Renumber 2 as nul",
        'Move 2 to "main"',
        'Move 2 to "../up"',
        'Move 2 to "?"',
        'Move 2 to "con"',
        'Repeal book "zoo"',
    ]
    found = problems(game, "".join(f"## {heading}\n" for heading in headings))
    assert [problem.line for problem in found] == list(range(1, len(headings) + 1))
    assert all(problem.hint and problem.file == "p.md" for problem in found)


def test_what_is_missing_may_be_passed_over(game):
    headings = [
        'Replace "x" with "y" in 2',
        'Replace "x" with "y" in 9',
        'Replace "x" with "y" everywhere',
        "Retitle 9 as X",
        "Renumber 9 as 10",
        'Move 9 to "zoo"',
        'Repeal book "zoo"',
        "Retitle 3 as Caps",
    ]
    number = game.propose("ann", HOLD + "".join(f"## {h}, if it exists\n" for h in headings))
    [change] = game.game.proposals[number].draft.changes
    assert change.value == "Caps"


def test_a_book_is_repealed_as_it_stands_at_adoption(bare):
    game = bare(PETS, HATS, rule(TELLS))
    game.propose("ann", '## Move 2 to "zoo"\n## Move 3 to "zoo"')
    number = game.propose("bob", HOLD + '## Repeal book "Zoo"')
    game.propose("ann", '## Move zoo/3 to "main"\n## Enact immutable Late in "zoo"\nWords.')
    late = game.rule("zoo/3").key
    game.do("cy", f"/vote {number} for")
    assert refs(game) == ["1", "3", "4"]
    assert game["state.seen"] == [["repeal", "2", True], ["repeal", late, False]]
    assert game.game.timers == {}
    game.verify()


def test_a_rule_that_came_since_is_reached_and_guarded(bare):
    guard = """
    def guard_change(change, p):
        if change.kind == "amend" and not change.mutable:
            refuse("No.")
    """
    game = bare(PETS, rule(guard))
    first = game.propose("bob", HOLD + EVERYWHERE)
    second = game.propose("bob", HOLD + '## Replace "pets" with "cats" everywhere')
    game.propose("ann", "## Enact A\nA player.\n## Enact immutable B\nNo pets.")
    game.do("cy", f"/vote {first} for")
    game.do("cy", f"/vote {second} for")
    assert [game.game.outcomes[number] for number in (first, second)] == ["adopted", "void"]
    assert [game.rule(ref).prose for ref in "245"] == ["Miners keep pets.", "A miner.", "No pets."]


@pytest.mark.sweep
def test_each_rule_that_is_reached_counts_towards_the_limits(bare):
    game = bare(*[HATS] * 30, rule("", "word " * 50_000))
    there_and_back = (
        '## Replace "hat" with "cap" everywhere\n## Replace "cap" with "hat" everywhere\n'
    )
    [many] = problems(game, there_and_back * 17)
    assert f"{limits.PROPOSAL_CHANGES:,}" in many.message
    [large] = problems(game, '## Replace "x" with "y" everywhere, if it exists\n' * 100)
    assert limits.size_text(limits.REWRITTEN_BYTES) in large.message


def test_check_shows_each_redline(game):
    text = '## Replace "pets" with "cats" in 2\n## Renumber 1 as 9\n## Move 3 to "zoo"'
    (game.root.parent / "p.md").write_text(text)
    result = game.cli("check", game.root.parent / "p.md")
    assert result.exit_code == 0
    for shown in ("[-pets-]{+cats+}", '"Pets" → "Cats"', '"1" → "9"', '"main" → "zoo"'):
        assert shown in result.output
    assert "code may lag" in result.output


def test_a_preview_refuses_what_the_games_format_lacks(game):
    draft, _ = read_draft("## Retitle 2 as Cats", "p.md", {})
    trials = [game.runner.ask(outline.outline, replace(game.game, format=n), draft) for n in (1, 2)]
    assert [len(errors(trial.problems)) for trial in trials] == [1, 0]


def every_form(ref, word, book="main"):
    return [
        f'## Replace "{word}" with "zzz" in {ref}\n',
        f'## Replace "{word}" with "zzz" everywhere\n',
        f"## Retitle {ref} as Zzz\n",
        f"## Renumber {ref} as 301\n",
        f'## Move {ref} to "annex"\n',
        f'## Repeal book "{book}"\n',
    ]


def test_classic_refuses_every_form_on_an_immutable_rule(new_game):
    game = new_game("classic")
    game.do("ref", "/suspend 202")
    for text in every_form("109", "outright"):
        assert game.submit(game["state.turn"], text).record.refusal.rule == "103", text


def test_classic_numbers_its_own_rules_and_says_so(new_game):
    game = new_game("classic")
    [problem] = game.submit(game["state.turn"], "## Renumber 205 as 250").record.refusal.problems
    assert "108" in problem.message
    starters.adopt(game, "## Retitle 205 as Timing")
    starters.adopt(game, '## Move 207 to "annex"')
    assert (game.game.rules["205"].ref, game.game.rules["207"].ref) == ("301", "annex/207")
    starters.adopt(game, '## Move annex/207 to "main"')
    assert game.game.rules["207"].ref == "303"


def test_classic_keeps_its_limits_on_mutable_rules(new_game):
    full = {str(number): rule() for number in range(250, 262)}
    game = new_game("classic", rules=full | {"annex/1": rule()})
    assert game.submit(game["state.turn"], '## Move annex/1 to "main"').record.refusal.rule == "209"
    game.do("ref", "/suspend 202")
    game.do("ref", "/suspend 103")
    text = '## Repeal book "annex"\n## Repeal book "main"'
    assert game.submit(game["state.turn"], text).record.refusal.rule == "114"


def test_turns_puts_every_form_on_an_immutable_rule_to_everyone(new_game):
    game = new_game(rules={"old/1": rule("", "Quux.", "mutable: false")})
    start, author = game.game, game["state.turn"]
    for text in every_form("old/1", "quux", "old"):
        game.go_back_to(start)
        number = game.propose(author, text)
        assert len(game.game.proposals[number].voters) == 3, text
    game.go_back_to(start)
    assert game.submit(author, '## Replace "the" with "a" everywhere').record.refusal.rule == "M-3b"


def two_to_one(game, number):
    game.do("bob", f"/vote {number} for")
    game.do("cy", f"/vote {number} against")
    game.do("ref", "/wait 3d")
    return game.game.outcomes[number]


def test_open_asks_its_higher_index_of_every_form(new_game):
    rules = {"old/1": rule("", "Quux.", "mutable: false"), "new/1": rule("", "Xyzzy.")}
    game = new_game("open", rules=rules)
    start = game.game
    for place, outcome in (
        (("old/1", "quux", "old"), "rejected"),
        (("new/1", "xyzzy", "new"), "adopted"),
    ):
        for text in every_form(*place):
            game.go_back_to(start)
            assert two_to_one(game, game.propose("ann", text)) == outcome, text


@pytest.mark.parametrize(("third", "outcome"), [("against", "void"), ("for", "adopted")])
def test_open_counts_again_if_an_immutable_rule_has_come_within_reach(new_game, third, outcome):
    game = new_game("open", rules={"20": rule("", "Quux.")})
    number = game.propose("ann", '## Replace "quux" with "zzz" everywhere')
    starters.adopt(game, "## Enact immutable Late\nMore quux.")
    game.do("bob", f"/vote {number} for")
    game.do("cy", f"/vote {number} {third}")
    assert game.game.outcomes[number] == outcome
    assert ("zzz" in game.rule("21").prose) == (outcome == "adopted")
    game.verify()


@pytest.mark.sweep
@pytest.mark.parametrize("starter", starters.STARTERS)
def test_every_form_is_adopted_in_every_starter(new_game, starter):
    game = new_game(starter, rules={"zoo/1": rule("", "Quux and xyzzy.")})
    for text in (
        '## Replace "quux" with "cats" in zoo/1',
        '## Replace "xyzzy" with "dogs" everywhere',
        "## Retitle zoo/1 as Pets",
        "## Renumber zoo/1 as 5",
        '## Move zoo/5 to "farm"',
    ):
        starters.adopt(game, text)
    assert (game.rule("farm/5").title, game.rule("farm/5").prose) == ("Pets", "Cats and dogs.")
    starters.adopt(game, '## Repeal book "farm"')
    assert (game.rule("farm/5"), game.faults) == (None, [])
    game.verify()
