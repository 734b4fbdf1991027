from tests.support.games import rule
from tests.support.library import duties, game_with
from tests.support.starters import adopt, begun

OWN_JUDGE = """
def judge(player, text):
    shared("heard").set(text)

action("/judge <ruling:text>", judge, "Answer a question.")
"""
table = game_with("courts")


def call(table):
    table.do("ann", "/cfi The sky is blue.")
    return table["state.cases.1.judge"]


def test_with_no_tildex_a_judge_is_paid_and_fined_in_gold(table):
    slow = call(table)
    assert len(duties(table, slow, "Calls for inquiry")) == 1
    table.do("ref", "/wait 7d")
    table.do("ann", "/recuse 1")
    judge = table["state.cases.1.judge"]
    table.do(judge, "/judge 1 true Look up.")
    assert [table[f"players.{name}.gold"] for name in ("ann", slow, judge)] == [5, 0, 10]
    assert [name for name, held in table.game.players.items() if "tildex" in held] == []


def test_a_setting_changes_the_currency(table):
    adopt(table, '## Set "Calls for inquiry" currency = wood')
    judge = call(table)
    table.do(judge, "/verdict 1 false It is night.")
    assert table[f"players.{judge}.wood"] == 10


def test_another_rules_judge_keeps_its_command_but_not_a_verdict(new_game):
    table = begun(new_game, "turns", "courts", rules={"M-8": rule(OWN_JUDGE)})
    judge = call(table)
    assert "/verdict 1 true Look up." in table.refused(judge, "/judge 1 true Look up.").hint
    table.do(judge, "/judge 2 true things were said.")
    table.do(judge, "/verdict 1 true Look up.")
    assert table["state.heard"] == "2 true things were said."
    assert table["state.cases.1.verdict"] == "true"


def test_classic_keeps_its_own_judgement_beside_the_courts(new_game):
    table = begun(new_game, "classic", "courts")
    judge = call(table)
    table.do("ann", "/invoke Is it my turn?")
    table.do(table["state.case.judge"], "/judge It is not.")
    table.refused("ann", "/judge 1 true Look up.")
    table.refused(judge, "/judge 1 true")
    table.do(judge, "/judge #1 True Look up.")
    assert (table["state.case.ruling"], table["state.cases.1.verdict"]) == ("It is not.", "true")
