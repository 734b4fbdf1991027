"""What a proposal changes and what a player must do, as each front end draws them."""

import pytest

from gitnomic import api
from gitnomic.play import moves
from gitnomic.play.trial import trial
from gitnomic.referee.wording.preview import preview
from gitnomic.site.redlines import difference
from tests.support.games import rule

FRONT_MATTER = {
    "provides: [manners]": "manners",
    "books: {annex: {title: Annex, rank: 7}}": "Annex",
    "precedence: 41": "41",
    "settings: {loudness: 11}": "loudness",
    "colour: mauve": "mauve",
}


@pytest.mark.parametrize("heading", ["Amend M-6", "Enact Tea"])
@pytest.mark.parametrize(("yaml", "word"), FRONT_MATTER.items())
@pytest.mark.sweep
def test_a_change_of_front_matter_is_shown_everywhere(new_game, tmp_path, heading, yaml, word):
    game, file = new_game(), tmp_path / "p.md"
    file.write_text(f"# Idea\n\n## {heading}\n\n```yaml\n{yaml}\n```\n\nThere is tea.\n")
    draft, _ = moves.draft_of_text(file.read_text(), game.game)
    result = game.runner.ask(trial, game.game, draft)
    [pair] = result.altered
    assert word in preview(game.game, draft, result)
    assert word in str(difference(pair.before, pair.after).facts)
    assert word in game.cli("check", file).stdout


def duties(game, name):
    game.save()
    with api.open_game(game.root) as opened:
        return [(duty["kind"], duty.get("commands", [])) for duty in opened.duties(name)]


def test_duties_follow_the_turn_and_the_vote(new_game):
    game = new_game(players=["ann", "bob"], start="/start order=ann,bob")
    assert (duties(game, "ann"), duties(game, "bob")) == ([("rule", ["/propose", "/pass"])], [])
    assert "Take your turn" in game.cli("show", "ann").stdout
    game.propose("ann", "## Once\n\nBake a cake.")
    assert duties(game, "ann") == []
    assert duties(game, "bob") == [("vote", ["/vote 1 for", "/vote 1 against"])]
    game.vote_through(1)
    assert duties(game, "ref") == [("task", ["/done 1"])]
    assert duties(game, "bob") == [("rule", ["/propose", "/pass"])]


@pytest.mark.parametrize(
    ("starter", "call"), [("classic", "/invoke Is it tea?"), ("nweek", "/cfi Is it tea?")]
)
def test_a_judge_is_told_of_the_case_until_it_is_judged(new_game, starter, call):
    game = new_game(starter, players=["ann", "bob"])
    game.do("ann", call)
    assert "Is it tea?" in game.cli("show", "bob").stdout.partition("To do")[2]
    game.do("bob", "/judge Yes." if starter == "classic" else "/judge 1 true It is.")
    assert duties(game, "bob") == []


def test_a_rule_whose_duties_fail_or_mean_something_else_asks_nothing(new_game):
    own = rule("def answer_duties(goods, port):\n    return 3")
    game = new_game("open", rules={"90": own, "91": rule("def answer_duties(p):\n    return 3")})
    assert duties(game, "ann") == []
