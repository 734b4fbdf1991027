from tests.support.games import rule
from tests.support.hosted import RULES
from tests.trying.conftest import enact

GREETING = rule(
    "action('/greet', lambda player: stat('smiles').add(player, 1) and None)",
    "Greet.\n\n```example\nann: /greet\nexpect players.ann.smiles == 1\n```",
)


def test_voters_are_told_of_its_examples_and_of_those_that_it_would_break(host):
    game = host(RULES | {"rules/20.md": GREETING})
    game.start()
    code = "def adjust_gain(amount, player, name):\n    print('@bob <b>')\n    return 2 * amount"
    example = "ann: /greet\nexpect players.ann.smiles == 3"
    comment = game.comment(game.propose(files={"proposals/p.md": enact(code, example=example)}))
    for part in ("smiles is 2, not 3", "smiles is 2, not 1", "rules/20.md", "proposals/p.md"):
        assert part in comment.replace("\\", "")
    assert "@bob <b>" not in comment
    assert game.proposal().status == "open"
