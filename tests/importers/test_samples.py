"""Real games' files, read in place from ../shared."""

import json
import re
from collections import Counter

import pytest

from gitnomic.engine import outline
from gitnomic.formats.proposalfile import read_draft
from gitnomic.importers.rules.ruleset import find_rules
from tests.support.games import Local, gitnomic

RULESETS = [
    "agora-slr.txt",
    "bnomic-2007-07-19.md",
    "infinite-nomic-round4.md",
    "mburns-folder",
    "suber-markdown.md",
]


@pytest.fixture
def move_in(tmp_path, runner, samples):
    def move_in(name, *options):
        root = tmp_path / "game"
        options = ("--from", samples / name, "--referee", "ref", "--rehearsal", "x", *options)
        assert gitnomic("init", root, *options).exit_code == 0
        table = Local(root, runner)
        for player in ("ann", "bob", "cy"):
            table.do(player, "/join")
        return table

    return move_in


def adopts_and_publishes(table, site):
    author = table["state.turn"] or "ann"
    table.vote_through(table.propose(author, "## Enact Kites\n\nEach player keeps a kite."))
    table.do("ref", "/wait 1d")
    assert [one["status"] for one in table.json("proposals")] == ["adopted"] and not table.faults
    result = table.cli("publish", "-o", site)
    assert result.exit_code == 0, result.output
    assert "Each player keeps a kite." in (site / "rules/index.html").read_text(encoding="utf-8")


def words(text):
    return Counter(re.findall(r"[^\W_]+", text))


@pytest.mark.parametrize("name", RULESETS)
def test_a_ruleset_matches_its_expected_file_and_is_playable(move_in, samples, tmp_path, name):
    expected = json.loads((samples / "rulesets" / name).with_suffix(".expected.json").read_text())
    table = move_in(f"rulesets/{name}")
    rules = {rule["id"]: rule for rule in table.json("rules") if rule["book"] == "main"}
    assert set(rules) == set(expected["ids"])
    assert {key for key in rules if not rules[key]["mutable"]} == set(
        expected["immutable_ids"] or ()
    )
    for sample in expected["samples"]:
        text = " ".join(rules[sample["id"]]["text"].split())
        assert text.startswith(sample["first_words"]) and text.endswith(sample["last_words"])
    table.do("ref", "/start")
    adopts_and_publishes(table, tmp_path / "site")


@pytest.mark.parametrize(
    "name", ["slack-rules.txt", *(f"rulesets/{n}" for n in RULESETS if "." in n)]
)
def test_every_word_is_in_a_rule_or_reported_as_left_out(samples, name):
    found = find_rules(samples / name)
    kept = [f"{r.title} {r.text} {r.details.get('category', '')}" for r in found.rules]
    kept += [passage.text for passage in found.left_out]
    # Suber's repeated rule is dropped, as a warning says.
    kept += [rule.text for rule in found.rules if rule.id == "116"]
    lost = words((samples / name).read_text(encoding="utf-8")) - words(" ".join(kept))
    labels = {"Rule", "Rules", "rules", "Power", "Immutable", "Mutable", "I", "M"}
    assert {word for word in lost if not word.isdigit()} <= labels


def test_the_slack_game_resumes_with_its_scores_order_and_turn(move_in, tmp_path):
    table = move_in("slack-rules.txt", "--rules", "turns")
    rules = table.json("rules")
    assert (len(rules), sum(not rule["mutable"] for rule in rules)) == (12, 4)
    assert {"M-3a", "M-3b"} < {rule["id"] for rule in rules}
    assert not any("|" in rule["text"] or rule["book"] != "main" for rule in rules)
    (tmp_path / "scores.txt").write_text("Leaderboard\n1. @bob: 14\n2. @cy: 9\n3. @ann: 2\n")
    assert table.cli("import", "scores", tmp_path / "scores.txt").exit_code == 0
    table.do("ref", "/start order=cy,ann,bob turn=ann")
    assert [table[f"players.{name}.points"] for name in ("ann", "bob", "cy")] == [2, 14, 9]
    assert (table["state.order"], table["state.turn"]) == (["cy", "ann", "bob"], "ann")
    adopts_and_publishes(table, tmp_path / "site")
    assert table["state.turn"] == "bob"


def test_subers_own_words_take_the_classic_code(move_in):
    table = move_in("rulesets/suber-markdown.md", "--rules", "classic")
    table.do("ref", "/start")
    assert [rule.book for rule in table.game.rules.values()] == ["main"] * 29
    table.vote_through(table.propose("ann", "## Set 208 goal = 150"))
    assert table["players.ann.points"] == 10
    assert "150" in table.rule("301").text and "200" not in table.rule("301").text


def test_the_digest_gives_six_proposals_that_fit_an_nweek_game(new_game, runner, samples, tmp_path):
    folder = tmp_path / "proposals"
    result = gitnomic("import", "digest", samples / "nweek-70-digest.txt", "-o", folder)
    assert result.stderr.count("prose Once") == 1
    table = new_game("nweek")
    drafts = {}
    for path in sorted(folder.iterdir()):
        checked = table.cli("check", path)
        assert checked.exit_code == 0, checked.output
        draft, _ = read_draft(path.read_text(encoding="utf-8"), path.name, {})
        drafts[f"{draft.meta['number']}/{draft.meta['revision']}"] = draft
    assert list(drafts) == ["1910/1", "1911/0", "1913/1", "1914/1", "1915/0", "1916/0"]

    def altered(label):
        pairs = runner.ask(outline.outline, table.game, drafts[label]).altered
        return [p.after.book for p in pairs if not p.before], {
            p.before.id for p in pairs if p.before
        }

    assert altered("1910/1") == (["main"], {"19", "21", "27", "127", "625"})
    (first, *pieces), changed = altered("1913/1")
    assert (first, len(pieces), changed) == ("main", 3, {"625"})
    assert len(set(pieces) - {"main"}) == 1 and "main" not in pieces
