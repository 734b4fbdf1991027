"""Polls, as far as they are the kernel's. The library has the methods of counting."""

import pytest

from gitnomic.formats.answers import NoSuchOption, read_answer
from gitnomic.views import duties
from tests.support.games import rule

ASKING = rule(
    """
    def put(player, options):
        open_poll("Which?", options, now() + days(1), author = player, meta = {"most": 2})

    def guard_poll_answer(poll, player, options):
        if len(options) > poll.meta["most"]:
            refuse("Too many.")

    def answer_poll_tally(poll):
        firsts = [ballot[0] for ballot in poll.ballots.values()]
        return {option: len([f for f in firsts if f == option]) for option in poll.options}

    def on_poll_answered(poll, player):
        if len(poll.ballots) == len(poll.voters):
            close_poll(poll, poll.ballots[player][:1], "The last word.")

    def on_poll_due(poll):
        if poll.ballots:
            close_poll(poll, [pick([o for o in poll.options if poll.tally[o]])], "By lot.")

    action("/put <options...>", put)
    action("/few", lambda player: open_poll("Us?", ["yes"], now() + 60, ["ann", "bob"]))
    """
)
LISTENING = rule(
    """
    def on_poll_closed(poll):
        shared("heard").append([poll.number, poll.winners])

    def on_poll_due(poll):
        fail("this poll is another rule's")
    """
)


@pytest.fixture
def game(bare):
    game = bare(ASKING, LISTENING)
    game.opening = game.do("ann", '/put red blue "Dark Red"')
    return game


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("BLUE red", ["blue", "red"]),
        ("blue, red.", ["blue", "red"]),
        ("blue > dark red > red", ["blue", "Dark Red", "red"]),
        ("“dark red”, blue", ["Dark Red", "blue"]),
        ("dark  red", ["Dark Red"]),
        ("@ann no!", ["ann", "no!"]),
        ("blue,red", ["blue", "red"]),
    ],
)
def test_an_answer_is_read_as_people_write_it(text, meant):
    assert read_answer(text, ["red", "blue", "Dark Red", "ann", "no!"]) == meant


def test_a_poll_calls_its_voters_and_is_counted_by_its_rule(game):
    assert [e.to for e in game.opening.record.effects if getattr(e, "to", ())] == [
        ("ann", "bob", "cy")
    ]
    game.do("bob", "/answer 1 red")
    game.do("bob", "/answer 1 Blue red")
    assert game.game.polls[1].tally == {"Dark Red": 0, "blue": 1, "red": 0}
    assert [[d.poll for d in duties.of_player(game.game, n)] for n in ("bob", "cy")] == [[], [1]]
    [shown] = game.json("polls")
    contract = {
        "number": 1,
        "question": "Which?",
        "options": ["red", "blue", "Dark Red"],
        "ballots": {"bob": ["blue", "red"]},
        "status": "open",
        "winners": [],
    }
    assert shown.items() >= contract.items()
    game.do("ref", "/wait 1d")
    game.do("cy", "/put tea")
    closed, other = game.json("polls")
    assert closed.items() >= {**contract, "status": "closed", "winners": ["blue"]}.items()
    assert game.json("polls", "--open") == game.json("polls", 2) == [other]
    assert "By lot." in game.cli("polls", 1).output
    assert game.cli("polls", 3).exit_code == 1
    assert (game["state.heard"], game.faults) == ([[1, ["blue"]]], [])
    game.refused("cy", "/answer 1 red")
    game.verify()


def test_a_bad_answer_or_poll_is_refused(game):
    for words in (
        "1",
        "1 green",
        "1 red red",
        "1 red if dry",
        '1 red blue "dark red"',
        "2 red",
        "1 ,",
    ):
        game.refused("bob", f"/answer {words}")
    game.refused("ref", "/answer 1 red")
    for options in ("a A", '"" b', 'a"b c', "x" * 201, " ".join(map(str, range(101)))):
        game.refused("bob", f"/put {options}")
    assert (game.game.polls[1].ballots, game.game.last_poll, game.faults) == ({}, 1, [])


def test_voters_come_and_go_unless_the_rule_names_them(game):
    game.do("ann", "/few")
    game.do("bob", "/answer 1 red")
    game.do("dee", "/join")
    game.refused("dee", "/answer 2 yes")
    game.do("bob", "/leave")
    assert [p.voters for p in game.game.polls.values()] == [("ann", "cy", "dee"), ("ann",)]
    assert game.game.polls[1].tally["red"] == 0


def test_a_rule_may_close_its_poll_early(game):
    for name in ("ann", "bob", "cy"):
        game.do(name, "/answer 1 dark red")
    assert (game["state.heard"], game.game.timers) == ([[1, ["Dark Red"]]], {})


@pytest.mark.parametrize(
    "ending", ["## Repeal 2", "## Once\n\n```starlark\nend_game()\n```\n", "/wait 1d"]
)
def test_no_poll_stays_open_for_ever(game, ending):
    game.do("ref", ending) if ending.startswith("/") else game.propose("ann", ending)
    assert [(p["status"], p["winners"]) for p in game.json("polls")] == [("closed", [])]
    assert (game.game.timers, game.faults) == ({}, [])
    game.verify()


def test_a_game_that_has_its_own_event_or_command_of_that_name_keeps_it(bare):
    own = rule(
        """
        def on_poll_closed(words):
            shared("heard").append(words.upper())

        action("/answer <words:text>", lambda player, words: emit("poll_closed", words))
        """
    )
    game = bare(ASKING, own)
    game.do("ann", "/put red")
    game.do("ann", "/answer 1 red")
    game.do("ref", "/wait 1d")
    assert (game["state.heard"], game.faults) == (["1 RED"], [])


def test_a_poll_can_be_answered_where_a_rule_has_its_own_answer(bare):
    game = bare(ASKING, rule('action("/answer <guess:text>", lambda player, guess: None)'))
    game.do("ann", "/put red blue")
    game.do("bob", duties.of_player(game.game, "bob")[0].commands[1])
    assert game.game.polls[1].ballots == {"bob": ("blue",)}


def test_a_poll_closes_when_the_start_of_a_round_ends_the_game(bare):
    ending = rule(
        """
        def on_settled():
            if polls():
                end_round()

        def on_round_begun(number):
            end_game()
        """
    )
    game = bare(ASKING, ending)
    game.do("ann", "/put red")
    assert (game.game.phase, game.game.polls) == ("ended", {})


@pytest.mark.parametrize("text", [".5", ">5", "!object"])
def test_a_mark_in_front_of_an_option_is_not_passed_over(text):
    with pytest.raises(NoSuchOption):
        read_answer(text, ["5", "0.5", "object"])
