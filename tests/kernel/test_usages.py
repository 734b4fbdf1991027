"""Commands that several rules share, and rules as arguments."""

import pytest

from gitnomic.engine import outline
from gitnomic.formats.proposalfile import read_draft
from gitnomic.formats.usage import read_usage
from tests.support.games import rule, said


def code(usage, word="x", more=""):
    return f"action('{usage}', lambda *args: say('{word} %s' % list(args[1:])))\n{more}"


def warnings(game, usage, front=""):
    text = (
        f"## Enact New\n```yaml\nprecedence: {front or 0}\n```\nWords.\n```starlark\n{usage}\n```"
    )
    return game.runner.ask(outline.outline, game.game, read_draft(text, "p.md", {})[0]).problems


def test_each_rules_usage_works_and_is_in_help(bare):
    game = bare(rule(code("/buy hut <n:count>", "hut")), rule(code("/buy <what:boat>", "boat")))
    assert said(game.do("ann", "/buy hut 2")) == "hut [2]"
    assert said(game.do("ann", "/buy BOAT")) == 'boat ["boat"]'
    rows = game.do("ann", "/help buy").record.effects[0].panels[0].rows
    assert [(row[0], row[2]) for row in rows] == [("/buy hut N", "2"), ("/buy boat", "3")]
    refusal = game.refused("ann", "/buy hut 0")
    assert (refusal.rule, "N must" in refusal.reason) == ("2", True)
    assert game.refused("ann", "/buy boat now").rule == "3"
    neither = game.refused("ann", "/buy castle")
    assert (neither.rule, neither.hint) == ("", "Write /buy hut N or /buy boat")
    game.verify()


def test_a_guard_is_asked_for_the_usages_that_it_fits(bare):
    guard = "def guard_buy(player, n):\n    if n > 1:\n        refuse('One at a time.')"
    game = bare(rule(code("/buy hut <n:count>", more=guard)), rule(code("/buy boat")))
    assert game.refused("ann", "/buy hut 2").reason == "One at a time."
    game.do("ann", "/buy boat")
    assert game.faults == []


def test_a_usage_is_out_of_reach_only_if_others_take_all_of_it(bare):
    first = ["/a <item>", "/b <n:int> [m:int]", "/c <t:text>", "/d x", "/d y", "/e <w...>"]
    game = bare(rule("".join(map(code, first))))
    dead = ["/a hut", "/a <p:player>", "/b <n:count>", "/c x <n:int>", "/d <k:x|y>", "/e <t:text>"]
    live = ["/a", "/a [item]", "/a hut <n:int>", "/a <t:text>", "/b <w>", "/c", "/d <k:x|z>"]
    found = {
        usage: [(p.line, p.warning) for p in warnings(game, code(usage))] for usage in dead + live
    }
    assert found == {usage: [(7, True)] * (usage in dead) for usage in dead + live}


def test_putting_an_old_usage_or_a_way_of_voting_out_of_reach_is_warned_of(bare):
    maybe = "choice('maybe', lambda p, player: 'for')"
    game = bare(rule(code("/buy hut", more=maybe)))
    assert warnings(game, code("/buy <item>")) == ()
    [problem] = warnings(game, code("/buy <item>"), "1")
    assert "`/buy hut` of rule 2" in problem.message
    assert len(warnings(game, maybe)) == 1
    game.propose("ann", f"## Enact Again\n\nWords.\n\n```starlark\n{code('/buy hut')}```\n")
    assert [p["file"] for p in game.json("check")["problems"]] == ["rules/3.md"]
    assert len(game.do("ann", "/help buy").record.effects[0].panels[0].rows) == 1


@pytest.mark.parametrize("word", ["village", "sword", "county", "point", "ruler", "tin", "lure"])
def test_one_word_is_a_choice_of_one(word):
    assert read_usage(f"/go <item:{word}>").slots[0].choices == (word,)


@pytest.mark.parametrize(
    "word", ["palyer", "players", "playr", "Player", "intger", "txt", "number", "str", "bool"]
)
def test_a_slip_in_a_type_is_not(word):
    with pytest.raises(ValueError, match="not a type"):
        read_usage(f"/go <item:{word}>")


def test_whatever_takes_a_rule_takes_what_rule_gives(bare):
    mending = """
        def mend(player, given):
            for place, one in enumerate([given, rule("3"), rules()[2]]):
                change_setting(one, "n", place)
                correct(one, str(place), str(place + 1))
            change_setting(this_rule(), "own", True)
            say(str([exists(given), rule(given).settings["n"], text_of(given)]))

        action("/mend <r:rule>", mend)
    """
    game = bare(
        rule(mending, front="settings: {own: false}"), rule("", "It is 0.", "settings: {n: 9}")
    )
    assert said(game.do("ann", "/mend 3")) == '[True, 2, "It is 3."]'
    assert game.rule("2").settings == {"own": True}


def test_poll_takes_a_poll_and_has_none_for_no_number(bare):
    asking = """
        def ask_twice(player):
            number = open_poll("Tea?", ["yes", "no"], now() + days(1))
            say(str([poll(poll(number)).number, poll(None)]))

        action("/ask", ask_twice)
    """
    assert said(bare(rule(asking)).do("ann", "/ask")).endswith("[1, None]")
