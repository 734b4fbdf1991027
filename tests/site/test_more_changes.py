import pytest

from tests.kernel.conftest import AT_ONCE
from tests.kernel.test_more_changes import EVERYWHERE, HATS, HOLD, PETS
from tests.support.sites import Site


@pytest.mark.sweep
def test_each_change_has_its_redline_and_a_rule_keeps_its_page(new_game):
    game = new_game(None, rules={"1": AT_ONCE, "2": PETS, "3": HATS})
    for text in (EVERYWHERE, "## Retitle 2 as Cats", "## Renumber 2 as 7", '## Move 7 to "zoo"'):
        game.propose("ann", text)
    game.propose("ann", HOLD + '## Repeal book "zoo"')
    site = Site.of(game)
    marks = [site.text(f"proposals/{n}/", ".gn-change :is(del, ins)") for n in range(1, 6)]
    assert marks[:4] == [
        "Players | Miners | Player hats | Miner hats | player | miner",
        "Pets | Cats",
        "2 | 7",
        "main | zoo | 7 | zoo/7",
    ]
    assert marks[4].startswith("Miners keep pets.")
    assert site.text("rules/2/", "h1") == "Rule zoo/7 Cats"
    assert site.text("rules/2/", ".gn-history ins").startswith("zoo | zoo/7 | 7 | Cats | Miners")
    assert site.broken_links() == []
