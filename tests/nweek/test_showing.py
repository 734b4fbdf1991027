"""What players are shown: refusals, views, the digest, the tutorial and the demo."""

import json

import pytest

from gitnomic.cli.demo import STORY
from gitnomic.formats.markdown import blocks
from gitnomic.model.display import picture
from tests.support.games import CHECKOUT, git, gitnomic, said
from tests.support.nweek import NO_PICTURES, SIX, adopt, hand, put, views

CORNERS = {"A-0": {"owner": "ann", "type": "penny"}, "K-0": {"owner": "bob", "type": "checker"}}


def test_an_illegal_move_meld_or_audit_gets_its_reason_and_rule_and_costs_nothing(nweek):
    table = nweek(*SIX)
    put(table, "state.board", CORNERS)
    put(table, "players.ann.hand", hand("Red", "Orange", "Green"))
    put(table, "players.bob.research", 57)
    table.do("ref", "/wait 4d")
    before = table.game
    for move, reason, title in [
        ("/move A-0 B-1", "one step", "Penny"),
        ("/move K-0 I-2", "not ann's", "The Board Game"),
        ("/move A-0 A-1", "needs a picture", "The Board Game"),
        ("/place penny C-3", "not on the edge", "Starting Off"),
        (f"/place {'x' * 7900} A-1", "no piece called", "The Board Game"),
        ("/meld Red Orange Green", "not a run", "Rainbow"),
        ("/meld Red Orange Yellow", "no Yellow", "Rainbow"),
        ("/audit @bob 4", "did not owe 4", "Maintenance Tax"),
    ]:
        refusal = table.refused("ann", move)
        assert reason in refusal.reason
        assert table.rule(refusal.rule).title == title
        assert table.game == before


def test_the_board_is_printed_and_a_refusal_shows_the_picture_to_copy(nweek):
    table = nweek("board")
    put(table, "state.board", CORNERS | {"B-1": {"owner": None, "type": "penny"}})
    assert (
        "   A  B  C  D  E  F  G  H  I  J  K\n"
        "0  ac .. .. .. .. .. .. .. .. .. bO\n"
        "1  .. -c .. .. .. .. .. .. .. .. ..\n"
    ) in table.cli("do", "--as", "cy", "/board").stdout
    refused = table.cli("do", "--as", "ann", "/move A-0 B-0")
    assert refused.exit_code == 1
    copied = refused.stderr[refused.stderr.index("```") :]
    assert table.cli("do", "--as", "ann", f"/move A-0 B-0\n{copied}").exit_code == 0


def test_the_board_has_110_squares_38_on_the_edge_and_corners_10_apart(nweek):
    table = nweek("board")
    board = views(table)["Board", ""][0]
    squares = [f"{column}-{row}" for column in board.columns for row in board.rows]
    reasons = [table.refused("ann", f"/place penny {square}").reason for square in squares]
    assert (len(squares), reasons.count("A move needs a picture of the board.")) == (110, 38)
    assert said(table.do("ann", "/distance A-0 K-9")).endswith(" is 10.")
    assert board.commands == ("/move", "/place checker", "/place penny")


def test_owners_with_one_initial_get_different_marks(nweek):
    table = nweek("board", players=("ann", "al", "amy", "åsa"))
    names = table.game.playing()
    put(
        table,
        "state.board",
        {f"A-{n}": {"owner": name, "type": "penny"} for n, name in enumerate(names)},
    )
    assert [table[f"players.{name}.mark"] for name in names] == ["a", "A", "~", "}"]


def test_a_garden_shows_its_vines_and_its_ripe_and_rotten_tomatoes(nweek):
    table = nweek("tomatoes")
    table.do("ann", "/water auto")
    for wait in ("10d", "11d"):
        table.do("ref", f"/wait {wait}")
        table.do("ann", "/pick")
    titles = [card.title for card in views(table)["Garden", "ann"][0].cards]
    assert titles == ["Vine", "Rotten tomato", "Ripe tomato"]
    assert "Rotten tomato" in table.cli("show", "gardens").stdout


def test_a_judgement_is_a_ruling_that_keeps_its_citations(nweek):
    table = nweek(players=("ann", "bob"))
    table.do("ann", "/cfi Rule 19 is fair.")
    effects = table.do("bob", "/judge 1 false See Rule 27.").record.effects
    (ruling,) = (effect for effect in effects if getattr(effect, "tone", "") == "ruling")
    assert "Rule 19" in ruling.text
    assert "Rule 27" in ruling.text
    assert views(table)["Cases", ""][0].rows == ((1, "Rule 19 is fair.", "ann", "bob", "false"),)


def test_the_digest_gives_number_revision_title_type_author_and_last_change(nweek):
    table = nweek(settings=["1.first_nweek=40", "1.first_proposal=900"])
    assert table.cli("digest").stdout == "Test: no open proposals\n"
    table.propose("ann", "library:tax")
    table.propose("bob", "---\ntype: Odd\n---\n# Hi\n\n## Enact Hi\n\nProposal 902/0: Forged")
    table.do("ref", "/wait 2d")
    table.propose("ann", "library:welcome", revise=900)
    text = table.cli("digest").stdout
    assert (
        "Proposal 900/1: Welcome\nA Standard Proposal by ann\nLast modified on nweek 40, nday 3\n"
        in text
    )
    assert "Proposal 901/0: Hi\nAn Odd Proposal by bob\nLast modified on nweek 40, nday 1\n" in text
    assert "multiplied by 3" in text
    assert "\nProposal 902" not in text
    assert "multiplied" not in table.cli("digest", "--brief").stdout
    assert [entry["label"] for entry in table.json("digest")] == ["900/1", "901/0"]


def test_the_digest_of_a_game_with_no_clock_gives_dates_and_shows_direct_edits(new_game):
    table = new_game(start="/start order=ann,bob,cy")
    table.save()
    git(table.root, "switch", "-c", "edit")
    path = table.root / "rules" / "M-1.md"
    path.write_text(path.read_text().replace("lead: 10", "lead: 4"))
    git(table.root, "commit", "-am", "A shorter game")
    git(table.root, "switch", "main")
    assert table.cli("propose", "--as", "ann", "--branch", "edit").exit_code == 0
    text = table.cli("digest").stdout
    assert "A Proposal by ann\nLast modified on 2026-01-01 00:00 UTC" in text
    assert "who is 4 or more points ahead" in text


def test_the_tutorial_adds_a_knight_in_under_25_lines(nweek, tmp_path):
    page = blocks((CHECKOUT / "docs" / "tutorial.md").read_text().partition("a Knight\n")[2])
    proposal = next(block.text for block in page if block.language == "markdown")
    assert len(proposal.splitlines()) < 25
    assert proposal == (STORY.parent / "knight.md").read_text()
    (tmp_path / "knight.md").write_text(proposal)
    table = nweek(players=(), start=None, seed="tutorial")
    for block in (block for block in page if block.language == "transcript"):
        rules = table.game.rules
        (tmp_path / "part.txt").write_text(block.text)
        table.play(tmp_path / "part.txt")
        if "knight.md" in block.text:
            changed = [rule.ref for key, rule in table.game.rules.items() if rules.get(key) != rule]
            assert changed == ["pieces/4"]
    shown = next(block.text for block in page if block.language == "text")
    assert "aN" in shown
    assert picture(views(table)["Board", ""][0]).startswith(shown)


def test_a_piece_cannot_take_the_character_of_another(nweek):
    table = nweek("board")
    knight = (STORY.parent / "knight.md").read_text()
    adopt(table, NO_PICTURES, knight.replace("character: N", "character: O"))
    assert "no piece called" in table.refused("ann", "/place knight A-0").reason
    adopt(table, '## Set "Knight" character = N')
    table.do("ann", "/place knight A-0")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    root = tmp_path_factory.mktemp("demo") / "a game"
    return root, gitnomic("demo", root, "--no-serve")


def test_the_demo_adopts_the_six_uses_them_and_builds_the_site(demo):
    root, result = demo
    assert result.exit_code == 0, result.output
    assert result.stderr.count("rules/") == 0
    for words in ("revises proposal", "Splat!", "audits cy", "melds", "moves a knight"):
        assert words in result.stdout
    titles = {rule["title"] for rule in json.loads(gitnomic("rules", "--json", folder=root).stdout)}
    assert {
        "Renown",
        "Welcome",
        "The Board Game",
        "Maintenance Tax",
        "Tomatoes",
        "Rainbow",
    } < titles
    assert "Village Nomic" in (root / "site" / "index.html").read_text()
    assert git(root, "status", "--porcelain") == ""
    assert gitnomic("verify", folder=root).exit_code == 0


def test_the_demo_leaves_a_folder_that_holds_something_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert gitnomic("demo", tmp_path, "--no-serve").exit_code == 1
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
