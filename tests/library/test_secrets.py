from hashlib import sha256

from tests.support.games import gitnomic, rule
from tests.support.library import game_with
from tests.support.nweek import views
from tests.support.starters import adopt

SALT = "0123456789abcdef" * 2
GUESSING = rule(
    """
    def on_sealed(player, seal):
        if seal["label"] == "guess":
            if len([each for each in ask("seals", player) if each["label"] == "guess"]) > 1:
                refuse("One guess each.")

    def on_revealed(player, text, seal):
        stat("opened").set(player, text)
    """
)
table = game_with("secrets", rules={"M-8": GUESSING})


def hashed(text, salt=SALT):
    return sha256(f"{salt} {text}".encode()).hexdigest()


def test_a_seal_opens_once_and_only_as_what_was_sealed(table):
    text = "Zoë takes  the *north* gate"
    table.do("ann", f"/seal {hashed(text).upper()} my move")
    assert views(table)["Seals", ""][0].rows[0][3:] == ("my move", "closed", "")
    table.refused("ann", f"/reveal {SALT} Zoë takes the south gate")
    table.refused("ann", f"/reveal {SALT[1:]} {text}")
    table.do("ann", f"/reveal {SALT}   {text} ")
    table.refused("ann", f"/reveal {SALT} {text}")
    assert table["players.ann.opened"] == text
    assert views(table)["Seals", ""][0].rows[0][4:] == ("revealed", text)


def test_the_lines_that_the_command_line_makes_seal_and_open(table):
    text = "Zoë’s move: “north”."
    lines = [line.strip() for line in gitnomic("seal", text).stdout.splitlines()]
    for line in lines:
        if line.startswith("/"):
            table.do("ann", line)
    assert table["players.ann.opened"] == text


def test_nobody_can_copy_a_seal_before_or_after_it_is_opened(table):
    table.do("ann", f"/seal {hashed('rock')}")
    table.refused("bob", f"/seal {hashed('rock').upper()}")
    table.refused("bob", f"/reveal {SALT} rock")
    table.do("ann", f"/reveal {SALT} rock")
    table.do("ann", "/leave")
    table.refused("bob", f"/seal {hashed('rock')}")


def test_a_quoted_salt_cannot_swallow_part_of_the_text(table):
    table.do("ann", f"/seal {hashed('not guilty')}")
    table.refused("ann", f'/reveal "{SALT} not" guilty')


def test_a_phones_changes_are_undone_and_a_players_own_are_kept(table):
    for sealed, typed in [('it\'s "x"', "it’s “x”."), ("it’s so.", "it’s so.")]:
        table.do("ann", f"/seal {hashed(sealed, 'pepper')}.")
        table.do("ann", f"/reveal Pepper {typed}")
        assert table["players.ann.opened"] == sealed


def test_what_is_no_hash_is_refused_with_a_hint(table):
    for typed in ("rock", hashed("rock")[1:], hashed("rock") + "0", "0" * 31 + "g" + "0" * 32):
        assert table.refused("ann", f"/seal {typed}").hint


def test_an_abandoned_seal_frees_a_place_and_never_opens(table):
    adopt(table, '## Set "Secrets" most = 1\n## Set "Secrets" longest = 5')
    table.do("ann", f"/seal {hashed('rock')}")
    table.refused("ann", f"/seal {hashed('scissors')}")
    table.refused("bob", "/abandon 1")
    table.do("ann", "/abandon 1")
    table.refused("ann", f"/reveal {SALT} rock")
    table.do("ann", f"/seal {hashed('scissors')}")
    table.refused("ann", f"/reveal {SALT} scissors")


def test_another_rule_can_ask_for_a_players_seals_and_refuse_one(table):
    table.do("ann", f"/seal {hashed('1')} guess")
    table.do("bob", f"/seal {hashed('2')} guess")
    assert table.refused("ann", f"/seal {hashed('3')} guess").rule == "M-8"
