import pytest

from gitnomic.formats.rulefile import parse_rule
from gitnomic.formats.terms import replaced


def after(source, old="player", new="miner"):
    return replaced(parse_rule(source, "main", "1"), old, new)


@pytest.mark.parametrize(
    ("old", "new", "before", "expected"),
    [
        ("player", "miner", "A player, Players, PLAYERS.", "A miner, Miners, MINERS."),
        ("player", "Miner", "Players and a player’s hat", "Miners and a Miner’s hat"),
        ("Emperor", "foreman", "The Emperor, an emperor", "The Foreman, an foreman"),
        ("player", "miner", "_player_ **player** non-player", "_miner_ **miner** non-miner"),
        ("CFJ", "Case", "A CFJ, two CFJs", "A Case, two Cases"),
        ("player", "spy", "Players", "Spies"),
        ("spy", "boss", "Spies and a spy", "Bosses and a boss"),
        ("it", "that", "it and its", "that and its"),
        ("can", "may", "can, can't", "may, can't"),
        ("vote", "ballot", "To vote, say /vote. Aye/vote", "To ballot, say /vote. Aye/ballot"),
        ("1", "2", "1. Pay 1, not 1.5 or M-1.", "1. Pay 2, not 1.5 or M-1."),
        ("king's man", "knight", "> The King’s\n> man rides.", "> The Knight rides."),
        ("red hat", "cap", "A red\nhat. Red\n\nhat", "A cap. Red\n\nhat"),
        ("player", "miner", "### Player\n\n- a\n  - player", "### Miner\n\n- a\n  - miner"),
        ("player", "miner", "[player](a/player)", "[miner](a/player)"),
        ("player", "miner", "[player]\n\n[player]: a/player", "[miner]\n\n[miner]: a/player"),
        ("player", "miner", "\\`player` player", "\\`miner` miner"),
        ("player", "miner", "`` player `player`", "`` miner `player`"),
        ("coin", "$1 & co", "a coin", "a $1 & co"),
        ("élan", "brio", "Élan, mélange", "Brio, mélange"),
    ],
)
def test_words_are_replaced_as_they_were_written(old, new, before, expected):
    assert after(f"{before}\n", old, new) == f"{expected}\n"


@pytest.mark.parametrize(
    "text",
    [
        "multiplayer, player_count, first_player, player2",
        "`player` and ``a ` player`` and `one\nplayer`",
        "A.\n\n    player\n",
        "A.\n\n```starlark\nplayer = 1\n```",
        "- A.\n\n  ~~~\n  player\n  ~~~",
        "{{ player }}",
        "<https://example.org/player> https://example.org/a-player",
    ],
)
def test_code_placeholders_and_addresses_are_left(text):
    source = f"---\nsettings:\n  player: player\n---\n{text}\n"
    assert after(source) == source


def test_the_title_changes_and_the_rest_of_the_front_matter_does_not():
    source = "---\n# player\ntitle: Players\nrole: player\n---\n\nA player.\n"
    assert after(source) == "---\n# player\ntitle: Miners\nrole: player\n---\n\nA miner.\n"
    rule = parse_rule(after("---\ntitle: Player\n---\nA.\n", new="mutable: false"), "main", "1")
    assert (rule.title, rule.mutable) == ("Mutable: false", True)


@pytest.mark.parametrize(
    "new", ["", " ", "a\nb", "a\u2028b", "`a`", "~~~starlark", "{{ a }}", "---", "# a", "a" * 501]
)
def test_the_new_term_stays_text(new):
    with pytest.raises(ValueError):
        after("player\n", new=new)


def test_a_rule_cannot_grow_past_its_limit():
    with pytest.raises(ValueError):
        after("a " * 1000, "a", "b" * 400)
