"""`init --from`, `import scores` and `import digest`, on inputs of our own."""

import pytest

from gitnomic.store import shipped
from tests.support.games import Local, gitnomic

KITES = """\
The Kite Club's rules, copied from our old page.

Immutable rules:

1. Each player keeps one kite and may fly it on any
windy day, in {{ any }} colour.

Mutable rules:

2. A kite that touches the ground is grounded.

2. The player whose kite stays up longest wins.
"""


@pytest.fixture
def move_in(tmp_path, runner):
    def move_in(text, *options, name="old.txt"):
        (tmp_path / name).write_text(text)
        root = tmp_path / "game"
        result = gitnomic("init", root, "--from", tmp_path / name, "--rehearsal", "x", *options)
        return Local(root, runner), result

    return move_in


def turns_in_other_words():
    ids = [path.removeprefix("rules/").removesuffix(".md") for path in shipped.starter("turns")]
    texts = {"M-1": "You begin on 1 point, and win when 10 clear of the field."}
    return "".join(f"{one}. {texts.get(one, 'Our own words.')}\n\n" for one in [*ids, "M-8"])


def write(table, text):
    (table.root.parent / "scores.csv").write_text(text)
    return table.root.parent / "scores.csv"


def test_imported_rules_are_the_main_book_and_can_be_amended_at_once(move_in):
    table, result = move_in(KITES, "--referee", "ref")
    assert "Found 3 rules, 1 of them immutable" in result.stdout
    assert "old.txt, line 1: The Kite Club's rules" in result.stdout
    assert "old.txt:10: warning: 2 rules are numbered 2; this one is 2a" in result.stderr
    assert "copied from our old page" in (table.root / "left-out.txt").read_text()
    rules = table.json("rules")
    assert [(r["id"], r["mutable"]) for r in rules if r["book"] == "main"] == [
        ("1", False), ("2a", True), ("2b", True),
    ]  # fmt: skip
    assert rules[0]["text"].endswith("on any windy day, in {{ any }} colour.")
    assert sum(r["book"] == "procedure" for r in rules) == len(shipped.starter("open"))
    for name, command in [("ann", "/join"), ("bob", "/join"), ("ref", "/start")]:
        table.do(name, command)
    table.vote_through(table.propose("ann", "## Repeal 2a\n\n## Enact Tails\n\nKites have tails."))
    table.do("ref", "/wait 1d")
    assert (table.rule("2a"), table.rule("3").title) == (None, "Tails")
    table.verify()


@pytest.mark.parametrize("starter", ["turns", "classic", "nweek"])
def test_any_starter_can_be_the_procedure(move_in, starter):
    table, _ = move_in(KITES, "--referee", "ref", "--rules", starter)
    for name, command in [("ann", "/join"), ("bob", "/join"), ("ref", "/start")]:
        table.do(name, command)
    table.vote_through(table.propose(table["state.turn"] or "ann", "## Repeal 2a"))
    table.do("ref", "/wait 10d")
    assert table.rule("2a") is None and not table.faults


def test_a_starter_with_the_same_ids_is_suggested(move_in):
    assert "--rules turns" in move_in(turns_in_other_words())[1].stdout


def test_with_that_starter_its_code_joins_the_imported_prose(move_in):
    table, result = move_in(turns_in_other_words(), "--rules", "turns", "--set", "M-1.lead=3")
    rules = {rule["id"]: rule for rule in table.json("rules")}
    assert {rule["book"] for rule in rules.values()} == {"main"}
    assert rules["M-1"]["text"] == "You begin on 1 point, and win when 3 clear of the field."
    assert (rules["I-1"]["mutable"], rules["M-8"]["text"]) == (False, "Our own words.")
    assert "M-3b.turn_days=0" in result.stdout


def test_a_source_that_cannot_be_read_makes_no_game(move_in):
    table, result = move_in("Just some words.\n")
    assert (result.exit_code, table.root.exists()) == (1, False)
    assert "old.txt:1: cannot tell" in result.stderr and "--pattern" in result.stderr


def test_fields_that_mean_something_else_here_and_an_open_fence_do_no_harm(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/1.md").write_text("---\nprecedence: high\n---\nKites fly.\n\n```\n/\\\n")
    assert gitnomic("init", tmp_path / "game", "--from", tmp_path / "old").exit_code == 0
    assert "source_precedence: high" in (tmp_path / "game/rules/1.md").read_text()
    assert gitnomic("check", folder=tmp_path / "game").exit_code == 0


def test_opening_balances_replace_the_starting_points(new_game):
    table = new_game(players=["ann", "bob", "cy", "d.ee"], start=None)
    text = "Chat name,Login,Score,Wins\nAnnie,ANN,7,1\n@bob,,0,0\nd.ee,,-2,0\ncyy,,5,0\n"
    result = table.cli("import", "scores", write(table, text))
    assert result.exit_code == 0
    assert "scores.csv:5: warning: cyy matches no player" in result.stderr
    assert "Did you mean cy?" in result.stderr and "left out the column `wins`" in result.stderr
    table.do("ref", "/start")
    assert {name: row["points"] for name, row in table["players"].items()} == {
        "ann": 7, "bob": 0, "cy": 1, "d.ee": -2,
    }  # fmt: skip
    table.verify()


def test_scores_imported_in_play_arrive_together_so_that_nobody_wins_on_the_way(new_game):
    table = new_game()
    path = write(table, "name,points,gold\nann,30,1\nbob,28,2\ncy,25,3\n")
    assert table.cli("import", "scores", path, "--column", "Gold=purse.gold").exit_code == 0
    assert (table["phase"], table["players.ann.points"]) == ("playing", 30)
    assert table["players.cy.purse.gold"] == 3
    table.verify()


@pytest.mark.parametrize(
    ("text", "options", "why"),
    [
        ("zed,3\n", [], "nothing was imported"),
        ("ann,3\nAnn,4\n", [], "other numbers on line 1"),
        ("name,gold,tin\nann,3,4\n", [], "--column"),
        ("ann,3\n", ["--as", "bob"], "Only the referee"),
    ],
)
def test_scores_that_cannot_be_used_change_nothing(new_game, text, options, why):
    table = new_game(start=None)
    result = table.cli("import", "scores", write(table, text), *options)
    assert (result.exit_code, table.game.opening) == (1, ())
    assert why in result.stderr


def test_a_game_with_no_referee_needs_one_to_take_scores(move_in):
    table, _ = move_in(KITES)
    table.do("ann", "/join")
    path = write(table, "ann,3\n")
    assert "--as NAME" in table.cli("import", "scores", path).stderr
    assert table.cli("import", "scores", path, "--as", "ann").exit_code == 0
    table.do("ann", "/start")
    assert table["players.ann.points"] == 3


def test_a_digest_gives_files_that_pass_check_and_never_overwrites_an_edit(new_game, tmp_path):
    digest, folder = tmp_path / "digest.txt", tmp_path / "out"
    digest.write_text("Proposal 7/1: Tidy\nA Proposal by ann\n\nRepeal rule M-6.\n")
    assert gitnomic("import", "digest", digest, "-o", folder).exit_code == 0
    assert new_game().cli("check", folder / "7.md").exit_code == 0
    (folder / "7.md").write_text("Edited.")
    assert gitnomic("import", "digest", digest, "-o", folder).exit_code == 1
    assert (folder / "7.md").read_text() == "Edited."


def test_a_starter_with_no_main_book_keeps_its_own_beside_the_imported_rules(tmp_path):
    source, root = tmp_path / "old.txt", tmp_path / "game"
    source.write_text("Rule 1. Kites fly.\n\nRule 2. Strings are short.\n")
    made = gitnomic("init", root, "--from", source, "--rules", "dynasty")
    assert made.exit_code == 0 and "`core`" in made.stdout
    assert sorted(path.name for path in (root / "rules").glob("[!R]*")) == ["1.md", "2.md", "core"]
    checked = gitnomic("check", "-", folder=root, input=source.read_text().replace("fly", "soar"))
    assert checked.exit_code == 0 and "Amend 1" in checked.stderr


@pytest.mark.parametrize("starter", ["open", pytest.param("nweek", marks=pytest.mark.sweep)])
def test_the_starters_examples_still_find_their_rules_among_the_groups_own(move_in, starter):
    table, _ = move_in(
        "".join(f"{n}. Kite {n} flies.\n\n" for n in range(1, 31)), "--rules", starter
    )
    table.begin()
    assert table.json("check")["problems"] == []
