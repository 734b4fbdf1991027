"""`gitnomic try`, `print` and `/adopt`."""

import pytest

from gitnomic.model.identity import Identity
from gitnomic.model.inputs import Adopt
from gitnomic.model.problem import Invalid
from gitnomic.play import moves
from tests.support.games import Local, git, rule
from tests.support.recorded import local_game
from tests.support.sites import Site
from tests.trying.conftest import COINS, enact

TIMED = enact("""
    def on_begin():
        set_timer("pay", now() + days(2))

    def on_pay():
        shared("paid").set(True)
""")


def test_it_tells_what_each_line_did_and_leaves_the_game_alone(new_game, saved):
    game = new_game(seed=None, start="/start order=ann,bob,cy")
    game.save()
    head = git(game.root, "rev-parse", "HEAD")
    lines = saved("cy: /tip bob 2\nexpect players.bob.coins == 7\n! cy: /tip bob 9\n", "t.txt")
    viewed = COINS.replace(
        "action(", "view('Purse', lambda: 'bob has %d' % coins.of('bob'))\naction("
    )
    result = game.cli("try", saved(viewed), lines, "--as", "cy")
    assert "bob has 7" in result.stdout
    assert result.exit_code == 0, result.output
    assert 'print: tipping ["bob"] 2' in result.stdout
    assert "players.bob.coins: 5 → 7" in result.stdout
    assert (git(game.root, "rev-parse", "HEAD"), git(game.root, "status", "-s")) == (head, "")


@pytest.mark.parametrize("name", ["ref", "ann"])
def test_the_clock_of_a_real_game_moves_in_its_copy(new_game, saved, name):
    lines = saved(f"expect state.paid == null\n{name}: /wait 2d\nexpect state.paid == true", "t")
    result = new_game(seed=None).cli("try", saved(TIMED), lines)
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize(
    ("old", "new", "lines", "place"),
    [
        ("coins.add", "coins.give", "ann: /tip bob 1", "p.md:29:"),
        ("coins.add", "coins.give", "! ann: /tip bob 1", "p.md:29:"),
        ("coins.start", "coins.begin", "", "p.md:24:"),
        ("action(", 'view("V", lambda: 1 // 0)\naction(', "", "p.md:31:"),
        ("", "", "ann: /tip bob 1\nexpect players.bob.coins == 9", "t.txt:2:"),
        ("", "", "# A remark\nann: /tip bob 6", "t.txt:2:"),
        ("coins = ", "coins == ", "", "p.md:17:"),
    ],
)
def test_a_fault_or_a_failed_line_is_placed_and_ends_with_1(bare, saved, old, new, lines, place):
    result = bare().cli("try", saved(COINS.replace(old, new)), saved(lines, "t.txt"))
    assert (result.exit_code, place in result.stderr) == (1, True), result.output


def test_with_no_transcript_it_asks_and_goes_on_after_a_mistake(bare, saved):
    text = COINS + enact("action('/note', lambda player: say(attachment().upper()))")
    typed = "/tipp ann 1\n/tip ann 1\ncy: /tip ann 2\n/note ```\ntea\n```\nshow\nquit\n/tip ann 1\n"
    result = bare().cli("try", saved(text), "--as", "bob", input=typed)
    assert result.exit_code == 1
    assert "Did you mean /tip?" in result.stderr
    for shown in ("players.bob.coins: 5 → 4", "players.ann.coins: 6 → 8", "TEA"):
        assert shown in result.stdout
    assert "4 → 3" not in result.stdout


def test_a_game_that_has_not_begun_is_started_in_the_copy(new_game, saved):
    game = new_game(players=(), start=None)
    assert game.cli("try", saved(COINS), input="/tip bob 1\n").exit_code == 0
    assert game.game.phase == "lobby"


def test_what_would_be_void_and_an_author_who_is_no_player_are_refused(new_game, saved):
    game = new_game()
    for text, options in [("## Once\n\n```starlark\n1 // 0\n```\n", ()), (COINS, ("--as", "dee"))]:
        result = game.cli("try", saved(text), *options, input="")
        assert (result.exit_code, "Refused" in result.stderr) == (1, True), result.output


def test_a_game_of_format_1_can_be_tried(tmp_path, runner, saved):
    game = Local(local_game("own-names", tmp_path / "old"), runner)
    saved(TIMED, "timed.md")
    lines = "ann: /tip bob 1\nann: /adopt timed.md\nref: /wait 2d\nexpect state.paid == true\n"
    quiet = enact("action('/tip <to:player> <n:count>', lambda player, to, n: None)")
    result = game.cli("try", saved(quiet), saved(lines, "t.txt"))
    assert result.exit_code == 0, result.output
    assert "upgrade" in game.cli("try", saved(COINS), input="").stderr
    with pytest.raises(Invalid, match="upgrade"):
        game.play(saved("ann: /adopt timed.md", "t.txt"))


def test_print_leaves_no_trace_in_play_and_is_bounded_while_trying(bare, saved):
    code = "action('/shout', lambda p: [print('qu' + 'ux' * 2000) for _ in range(5000)] and None)"
    game = bare(rule(code))
    assert game.do("ann", "/shout").record.effects == ()
    assert "quux" not in game.cli("do", "--as", "ann", "/shout").output
    shown = game.cli("try", saved(TIMED), input="/shout\n").stdout
    assert (shown.count("print: quux"), "4,800 more" in shown, len(shown) < 250_000) == (200, 1, 1)


def test_a_rehearsal_keeps_what_it_adopts_and_verifies(new_game, saved):
    game = new_game(start="/start order=ann,bob,cy")
    saved(COINS, "coins.md")
    lines = (
        "cy: /adopt coins.md\nann: /tip bob 1\nref: /adopt library:board --with-needs\n"
        "bob: /adopt\n```\n## Enact Tea\n\nTea.\n```\n! dee: /adopt coins.md\n! ann: /adopt no.md\n"
    )
    game.play(saved(lines, "t.txt"))
    assert [p["author"] for p in game.json("proposals")] == ["cy", "ann", "bob"]
    assert (game["players.bob.coins"], game["state.board"], game.faults) == (6, {}, [])
    verdict = game.json("verify")
    assert (verdict["ok"], len(verdict["notes"])) == (True, 3)
    assert "Coins" in Site.of(game).text("proposals/1/")


def test_no_other_game_adopts_without_a_vote(new_game, saved):
    game = new_game(seed=None)
    saved(COINS, "coins.md")
    with pytest.raises(Invalid, match="rehearsal"):
        game.play(saved("ref: /adopt coins.md", "t.txt"))
    draft, _ = moves.draft_of_text(COINS, game.game)
    assert game.table.submit(Identity("ref"), Adopt(draft)).record.refusal
    assert new_game().refused("ref", "/adopt library:trade")


def test_a_rule_keeps_its_own_adopt_and_its_own_print(bare, saved):
    code = """
        def print(pet):
            shared("pet").set(pet)
        action("/adopt <pet>", lambda player, pet: print(pet))
    """
    game = bare(rule(code))
    game.play(saved("ann: /adopt cat", "t.txt"))
    assert game["state.pet"] == "cat"
