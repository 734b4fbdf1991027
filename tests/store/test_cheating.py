"""Logs that were changed and sealed again, with every file made to agree."""

import json
import shutil

import pytest
from msgspec.structs import replace

from gitnomic.model import effects as e
from gitnomic.model.fold import fold
from gitnomic.model.game import Game
from gitnomic.model.inputs import Checkpoint, Input, Start, Wait
from gitnomic.model.record import Record
from gitnomic.model.rule import Code
from gitnomic.play.moves import engine_version
from gitnomic.play.verify import verify
from gitnomic.sandbox.program import assemble, digest_of
from tests.support.forgery import place_of, records_of, reseal, with_input, with_move
from tests.support.games import Local, gitnomic, rule
from tests.support.recorded import local_game

COURT = rule("""
    def on_act(player, text):
        set_timer("later", now() + days(1), {"reason": "a"})

    action("/judge <text:text>", lambda player, text: ruling("A case", text))
    """)
EARLIER = "gitnomic 0.1.5, starlark-pyo3 1"


@pytest.fixture(scope="module")
def played(tmp_path_factory, runner):
    game = Local.new(
        tmp_path_factory.mktemp("played") / "game", runner, "open", {"20": COURT}, seed=None
    )
    game.begin()
    game.propose("ann", "## Enact Tea\n\nThere is tea.")
    for name, text in [("bob", "/vote 1 against"), ("cy", "/judge It is so."), ("cy", "/act bows")]:
        game.do(name, text)
    game.save()
    return game.root


@pytest.fixture
def forged(played, tmp_path):
    """Gives the log to a function that changes it, and returns the game's folder."""

    def forge(change):
        root = shutil.copytree(played, tmp_path / "game")
        records = records_of(root)
        change(records)
        reseal(root, records, commit=True)
        return root

    return forge


def checkpoint(records, engine=None, effects=(), later=0):
    given = Input(records[-1].input.time + later, Checkpoint(engine or engine_version()))
    records.append(Record(0, given, effects))


def change_effect(records, command, kind, **changes):
    at = place_of(records, command)
    effects = (replace(fx, **changes) if isinstance(fx, kind) else fx for fx in records[at].effects)
    records[at] = replace(records[at], effects=tuple(effects))


def add_effect(records, effect):
    records[-1] = replace(records[-1], effects=(*records[-1].effects, effect))


def flip(records):
    change_effect(records, "/vote 1 against", e.Voted, choice="for")


def kill(records, runner):
    """The last record, as if the court's hook had had to be stopped."""
    game = Game()
    for record in records[:-1]:
        game = fold(game, record)
    code = game.rules["20"].code
    given = replace(records[-1].input, killed=(f"{digest_of(assemble(code), {})}:1",))
    records[-1] = runner.step(game, given, None)[0]


def hide_code(records):
    hidden = (Code("def on_spare():\n    pass\n", 7),)
    at = place_of(records, "/start")
    rules = tuple(
        replace(r, code=hidden) if r.id == "1" else r for r in records[at].input.move.rules
    )
    records[at] = with_move(records[at], rules=rules)


def change_timer(records):
    [timer] = [fx.timer for fx in records[-1].effects if getattr(fx, "by", "") == "20"]
    changed = e.Scheduled(replace(timer, args=({"reason": "b"},)), by="20")
    effects = tuple(changed if fx.by == "20" else fx for fx in records[-1].effects)
    records[-1] = replace(records[-1], effects=effects)


def start_again(records):
    records.append(Record(0, Input(records[-1].input.time, Start("/start", (), EARLIER), "ref")))
    add_effect(records, e.Put(("players", "ann", "points"), 999))


# Each with the number of the record that must be named.
CHEATS = {
    "a checkpoint that pays": (
        lambda r: checkpoint(r, effects=(e.Put(("players", "ann", "points"), 999),)),
        9,
    ),
    "a flipped vote and a checkpoint": (lambda r: (flip(r), checkpoint(r)), 6),
    "a checkpoint that goes back": (lambda r: checkpoint(r, EARLIER), 9),
    "a checkpoint of no release": (lambda r: checkpoint(r, "mine"), 9),
    "a checkpoint that takes time": (lambda r: checkpoint(r, later=60), 9),
    "a later release": (
        lambda r: (checkpoint(r, "gitnomic 9.0"), r.append(r[-2]), add_effect(r, e.Done(1))),
        10,
    ),
    "a second start by an earlier release": (start_again, 9),
    "an added ruling": (lambda r: add_effect(r, e.Said("ann wins.", "ruling")), 8),
    "added news": (lambda r: add_effect(r, e.Said("ann wins.", "news")), 8),
    "a reworded ruling": (lambda r: change_effect(r, "/judge It is so.", e.Said, text="No."), 7),
    "a reworded act": (lambda r: change_effect(r, "/act bows", e.Said, text="cy resigns"), 8),
    "data that is called a reason": (change_timer, 8),
    "code that a rule's text lacks": (hide_code, 4),
    "time passing in a real game": (
        lambda r: r.append(Record(0, Input(r[-1].input.time + 9, Wait(), "ref"))),
        9,
    ),
}


@pytest.mark.parametrize("kind", CHEATS)
def test_a_cheat_is_a_problem_at_its_record(forged, kind):
    cheat, seq = CHEATS[kind]
    assert [problem.line for problem in verify(forged(cheat)).problems] == [seq]


def test_a_log_that_is_only_sealed_again_has_nothing_to_name(forged):
    verdict = verify(forged(checkpoint))
    assert (verdict.problems, verdict.differences, verdict.replayed) == ([], [], 9)


def test_a_kill_is_listed_with_its_rule_and_cannot_go_without_its_fault(forged, runner):
    root = forged(lambda records: kill(records, runner))
    verdict = verify(root)
    assert verdict.problems == []
    assert "suspended rule 20; on this machine it runs to its end" in verdict.notes[-1]
    *rest, last = records_of(root)
    reseal(root, [*rest, replace(last, faults=())])
    assert "for faults the log has []" in verify(root).problems[0].message


def test_what_an_earlier_release_wrote_otherwise_is_named_and_fails_only_if_strict(forged):
    def cheat(records):
        flip(records)
        records[3] = with_move(records[3], engine=EARLIER)
        checkpoint(records)

    root = forged(cheat)
    result, strict = (
        gitnomic("verify", folder=root),
        gitnomic("verify", "--strict", "--json", folder=root),
    )
    assert (result.exit_code, strict.exit_code) == (0, 1)
    assert (
        'record 6 differs, written by release 0.1.5: for choice the log has "for"' in result.stdout
    )
    assert "Verified" not in result.stdout
    assert json.loads(strict.stdout)["problems"][0]["line"] == 6


def test_other_wording_is_named_and_fails_only_if_strict(forged):
    root = forged(lambda records: change_effect(records, "/start", e.Said, text="Off we go."))
    assert [difference.line for difference in verify(root).differences] == [4]
    assert [gitnomic("verify", *flags, folder=root).exit_code for flags in ([], ["--strict"])] == [
        0,
        1,
    ]


def test_a_new_referee_is_listed(forged):
    def appoint(records):
        last = with_input(records[-1], referee="cy")
        records[-1] = replace(last, effects=(e.Appointed("cy"), *last.effects))

    verdict = verify(forged(appoint))
    assert (verdict.problems, len(verdict.notes), "cy the referee" in verdict.notes[0]) == (
        [],
        1,
        True,
    )


def test_a_cheat_in_a_game_of_format_1_is_named_after_its_upgrade(tmp_path):
    root = local_game("open", tmp_path / "game")
    records = records_of(root)
    add_effect(records, e.Put(("players", "ann", "points"), 999))
    checkpoint(records)
    reseal(root, records)
    assert [difference.line for difference in verify(root).differences] == [len(records) - 1]
