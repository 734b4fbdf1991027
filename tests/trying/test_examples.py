"""`example` fences: how they are played, amended and shown."""

import pytest

from gitnomic.formats.examples import apart
from tests.support.games import rule
from tests.support.sites import Site
from tests.trying.conftest import COINS, enact, line_of

DOUBLING = enact("def adjust_gain(amount, player, name):\n    return 2 * amount", "Doubling")
OTHER = "```example\nexpect players.cy.coins == {{ purse }}\n```\n"


@pytest.fixture
def game(bare):
    table = bare()
    table.propose("ann", COINS)
    return table


def places(found):
    return [(p["file"].rpartition("/")[2], p["line"], "warning" in p) for p in found["problems"]]


def test_it_runs_in_a_fresh_game_whoever_plays_the_real_one(bare, checked):
    found = checked(bare(players=("dee",), seed=None), COINS)
    assert found["problems"] == []
    assert found["examples"] == [
        {"rule": "2", "rule_title": "Coins", "title": "A tip", "own": True, "failure": None}
    ]


@pytest.mark.parametrize(
    ("old", "new", "at"),
    [
        ("== 7", "== 8", "expect"),
        ("tip bob 4", "tip bob 3", "! ann"),
        ("ann: /tip @bob 2", "ann /tip @bob 2", "ann /tip"),
        ("ann: /tip @bob 2", "ann: /tpi @bob 2", "ann: /tpi"),
        ("! ann: /tip", "! ann: /tpi", "! ann"),
        ("ann: /tip @bob 2", "ann: /propose p.md", "ann: /propose"),
        ("ann: /tip @bob 2", "ann: /adopt p.md", "ann: /adopt"),
        ("coins.pay(player, amount)", "coins.pay(player, amount // (4 - amount) + 1)", "! ann"),
    ],
)
@pytest.mark.sweep
def test_one_of_its_own_that_fails_fails_the_check_but_can_be_proposed(
    bare, checked, saved, old, new, at
):
    game, text = bare(), COINS.replace(old, new)
    assert ("p.md", line_of(text, at), False) in places(checked(game, text))
    proposed = game.cli("propose", "--as", "ann", saved(text))
    assert (proposed.exit_code, f"p.md:{line_of(text, at)}:" in proposed.stderr) == (0, True)


def test_one_is_played_before_the_game_begins_and_an_empty_one_fails(bare, checked):
    lobby = bare(start=None)
    assert checked(lobby, COINS)["ok"]
    assert not checked(lobby, COINS.replace("== 7", "== 8"))["ok"]
    assert not checked(lobby, enact("x = 1", example="# Nothing"))["ok"]


def test_it_may_start_the_game_propose_adopt_and_wait(new_game, checked):
    example = """
        ref: /start order=cy,bob,ann
        expect state.turn == "cy"
        cy: /propose
        ~~~
        ## Enact Tea

        Tea.
        ~~~
        expect open == [1]
        ref: /adopt library:trade
        ref: /wait 1d
    """
    assert checked(new_game(), enact("x = 1", example=example))["problems"] == []


@pytest.mark.parametrize("text", [DOUBLING, "## Set 2 purse = 1\n"])
def test_breaking_another_is_told_and_is_legal(game, checked, text):
    found = checked(game, text)
    assert [(e["rule"], e["own"]) for e in found["examples"]] == [("2", False)]
    [(file, line, is_warning)] = places(found)
    assert (file, is_warning, found["ok"]) == ("2.md", True, True)
    assert "bob" in game.rule("2").source.split("\n")[line - 1]


def test_one_that_fails_already_is_blamed_on_no_proposal_and_the_game_warns_of_it(game, checked):
    game.propose("ann", DOUBLING)
    assert checked(game, "## Set 2 purse = 1\n")["problems"] == []
    assert [(file, mild) for file, _, mild in places(game.json("check"))] == [("2.md", True)]


def test_what_harms_none_and_what_repeals_its_rule_say_nothing(game, checked):
    for text in ("## Enact Tea\n\nTea.\n", "## Repeal 2\n"):
        assert checked(game, text) == {"ok": True, "problems": [], "examples": []}


def test_one_that_a_mend_does_not_mend_still_fails(bare, checked):
    game = bare()
    game.propose("ann", COINS.replace("== 7", "== 8"))
    assert not checked(game, COINS.replace("Enact Coins", "Amend 2").replace("== 7", "== 8"))["ok"]


@pytest.mark.sweep
def test_an_endless_one_fails_and_hides_nothing_then_or_later(bare, checked):
    code = (
        "def on_begin():\n    set_timer('tick', now() + 60, every = 3600)\ndef on_tick():\n    pass"
    )
    game, endless = bare(), enact(code, example="ref: /wait 36000d")
    found = checked(game, endless + COINS.replace("== 7", "== 8"))
    assert [bool(played["failure"]) for played in found["examples"]] == [True, True]
    game.propose("ann", endless + COINS)
    found = checked(game, "## Set 3 purse = 1\n")
    assert [played["rule"] for played in found["examples"]] == ["3"]
    assert sorted(file for file, _, _ in places(found)) == ["2.md", "3.md"]


@pytest.mark.sweep
def test_those_that_get_killed_hide_no_fault_of_a_later_proposal(bare, checked):
    def hog(n):
        code = f"def on_begin():\n    x = [0] * (100000000{n} + len(players()))"
        return rule("", f"Words.\n\n````example\nann: /adopt\n~~~\n{enact(code)}~~~\n````")

    found = checked(bare(*map(hog, range(4))), enact("def on_begin():\n    1 // 0"))
    assert places(found) == [("p.md", 1, True), ("p.md", 7, True)]


@pytest.mark.parametrize(
    ("text", "words", "count", "lags"),
    [
        ("## Amend 2\n\nNew.", "New.", 1, True),
        ("## Amend 2, last paragraph\n\nNew.", "New.", 1, True),
        ("## Add to 2\n\nMore.", "Each player starts with {{ purse }} coins.\n\nMore.", 1, True),
        (f"## Add to 2\n\n{OTHER}", None, 2, False),
        (f"## Amend 2\n\n{OTHER}", None, 1, False),
        (f"## Amend 2, examples\n\n{OTHER}{OTHER}", None, 2, False),
        (f"## Amend 2, code\n\n```starlark\nx = 1\n```\n{OTHER}", None, 1, False),
        ("## Remove 2, examples", None, 0, False),
    ],
)
def test_an_example_is_no_part_of_the_words(game, text, words, count, lags):
    before = apart(game.rule("2").prose)[0]
    game.propose("ann", text)
    found, examples = apart(game.rule("2").prose)
    assert (found, len(examples), game.rule("2").lagging) == (words or before, count, lags)
    assert ("players.cy" in game.rule("2").prose) == (OTHER in text)


def test_rule_code_reads_and_corrects_the_words_alone(bare):
    code = """
        def mend(player):
            correct(this_rule(), "ann", "Ann")
            say(text_of(this_rule()))
        action("/mend", mend)
    """
    game = bare(rule(code, "Hail ann.\n\n```example\nann: /mend\n```"))
    assert game.do("bob", "/mend").record.effects[-1].text == "Hail Ann."
    assert "ann: /mend" in game.rule("2").prose


def test_a_misspelt_fence_is_warned_of(bare):
    game = bare(rule("", "Words.\n\n```exmaple\nann: /help\n```"), start=None)
    assert places(game.json("check")) == [("2.md", 6, True)]


def test_the_site_shows_them_under_the_rule_and_voters_see_how_they_went(game):
    own = enact("x = 1", "Own", "# <b>Bold</b>\nexpect round == 1")
    held = game.propose("ann", f"---\nhold: true\n---\n{DOUBLING}{own}")
    site = Site.of(game)
    assert "Example: A tip ann: /tip @bob 2" in site.text("rules/2-p1/", ".gn-prose").replace(
        "tipann", "tip ann"
    )
    assert len(site.page("rules/2-p1/").select(".gn-para")) == 1
    results = site.page(f"proposals/{held}/").select(".gn-played .gn-badge")
    assert [badge["class"][1] for badge in results] == ["gn-adopted", "gn-rejected"]
    assert not site.page(f"proposals/{held}/").select(".gn-example b")
    assert "```" not in site.text("rules/2-p1/", ".gn-redline")
    assert "! ann: /tip bob 4" in site.text("rules/2-p1/", "pre.gn-redline")
    assert "players.bob.coins is 9, not 7" in game.cli("proposals", held).output


def test_changing_what_the_library_brings_only_warns(bare, checked):
    found = checked(bare(), '## Include library:trade\n\n## Set "Trade" goods = [fish, salt]\n')
    assert (found["ok"], [(file, mild) for file, _, mild in places(found)]) == (
        True,
        [("library:trade", True)],
    )
