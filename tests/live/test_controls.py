"""Forms made from usages, and proposals turned back into the form's changes."""

import pytest

from gitnomic.engine import queries
from gitnomic.model.identity import Identity
from gitnomic.store import shipped
from gitnomic.views import controls, drafts
from tests.support.games import rule

SHOP = """
    def noted(player, *args):
        say(repr(list(args)))

    action("/send <to:player> <size:big|small> by <how> [n:count]", noted, "Send.")
    action("/cite <rule:rule> <note:text>", noted, "Cite.")
    action("/path <squares...>", noted, "Walk.")
    action("/close", noted, "Close.", who = "referee")
    pattern("@<name:player>++", noted, "cheer", "Cheer.")
    choice("follow <whom:player>", lambda p, player, whom: same_as(whom), "Follow.")
"""


def forms_of(game, name):
    every = game.runner.ask(queries.forms, game.game)
    return controls.allowed(every, game.game, game.table.identify(Identity(name)))


def filled(control):
    """With the first thing that each blank offers, as the page's script joins them."""
    words = (
        piece if isinstance(piece, str) else piece.before + (piece.options or [("1",)])[0][0]
        for piece in control.pieces
    )
    return control.start + "".join(words)


@pytest.fixture
def shop(new_game):
    game = new_game("open", rules={"9": rule(SHOP)})
    game.propose("bob", "## Once\n\nBake.")
    return game


def test_each_form_makes_a_command_that_its_usage_takes(shop):
    made = [filled(controls.blank_form(f, shop.game)) for f in forms_of(shop, "cy") if f.rule]
    assert made == [
        "/send ann big by 1 1",
        "/cite 1 1",
        "/path 1",
        "@ann++",
        "/vote 1 follow ann because 1",
    ]
    for line in made:
        shop.do("cy", line)


def test_the_referees_forms_make_commands_too(shop):
    found = {f.signature.verb: controls.blank_form(f, shop.game) for f in forms_of(shop, "ref")}
    assert not found["admit"].is_possible and "send" not in found and "start" not in found
    for verb in ("close", "adjust", "suspend", "resume", "void", "remove"):
        shop.do("ref", filled(found[verb]))


def test_a_start_leaves_only_what_is_missing(shop):
    def left(start):
        found = controls.completing(forms_of(shop, "ann"), shop.game, start)
        return [([blank.label for blank in one.blanks], one.span) for one in found]

    assert left("/send bob small") == [(["How", "Number"], (1, 2))]
    assert left("/path") == [(["Squares"], (1, None))]
    assert left("/cite 1 as it says") == [([], (0, 0))]
    assert left("/send bob huge") == left("/close") == left("/nothing") == []


@pytest.mark.sweep
@pytest.mark.parametrize("starter", shipped.starters())
def test_each_duty_of_a_starter_has_a_form(new_game, starter):
    game = new_game(starter)
    for name, asked in game.runner.ask(queries.duties, game.game, game.game.playing()).items():
        for start in (start for one in asked for start in one.commands if start != "/propose"):
            assert controls.completing(forms_of(game, name), game.game, start), start
    assert all(controls.blank_form(form, game.game).title for form in forms_of(game, "ann"))


def test_a_duty_with_a_misspelt_key_is_a_fault_and_asks_nothing(new_game):
    code = 'def answer_duties(player):\n    return dict(text = "Go.", command = "/go")'
    game = new_game("open", rules={"9": rule(code)})
    assert game.runner.ask(queries.duties, game.game, ["ann"]) == {"ann": []}
    assert game.runner.ask(queries.faults_in_showing, game.game, {"9"})


def test_a_proposal_goes_back_into_the_form(shop):
    text = "# Slower\n\nNo rush.\n\n## Set 3 days = 5\n\n## Repeal 9\n\n## Enact Tea\n\nAt four.\n"
    number = shop.propose("ann", text)
    draft = shop.game.proposals[number].draft
    assert drafts.for_the_form(shop.game, draft) == {
        "title": "Slower",
        "why": "No rush.",
        "emergency": False,
        "changes": [
            {"kind": "set", "key": "3", "name": "days", "value": "5"},
            {"kind": "repeal", "key": "9"},
            {"kind": "enact", "mutable": True, "title": "Tea", "book": "", "text": "At four."},
        ],
    }


@pytest.mark.parametrize(
    "text",
    ["## Once\n\nBake.", "## Amend 9, first sentence\n\nNo.", '---\nindex: "2"\n---\n## Repeal 9'],
)
def test_what_the_form_cannot_say_is_revised_as_text(shop, text):
    number = shop.propose("ann", text)
    assert drafts.for_the_form(shop.game, shop.game.proposals[number].draft) == {"raw": text}


def asked_of(game, name):
    return [one.commands for one in game.runner.ask(queries.duties, game.game, [name])[name]]


def test_players_are_offered_adjust_only_where_a_rule_may_allow_it(shop, new_game):
    lenient = new_game("open", rules={"9": rule("def answer_may_adjust(player, path):\n  pass")})
    verbs = ({form.signature.verb for form in forms_of(game, "ann")} for game in (shop, lenient))
    assert ["adjust" in found for found in verbs] == [False, True]


def test_after_a_judgement_those_whose_consent_is_needed_are_asked(new_game):
    game = new_game("classic")
    game.do("bob", "/invoke Is it so?")
    game.do(game["state.case.judge"], "/judge It is.")
    game.vote_through(game.propose(game["state.turn"], "## Enact Tea\n\nAt four."))
    others = [name for name in ("ann", "bob", "cy") if name != game["state.turn"]]
    for name in others:
        assert asked_of(game, name) == [("/consent",)]
        game.do(name, "/consent")
        assert asked_of(game, name) == []
