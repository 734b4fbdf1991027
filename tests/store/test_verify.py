import json
import shutil

import pytest

from tests.support.games import Local, git, gitnomic

SEGMENT = "state/log/000/000000.jsonl"


@pytest.fixture(scope="module")
def original(tmp_path_factory, runner):
    table = Local.new(tmp_path_factory.mktemp("played") / "game", runner, seed=None)
    table.begin(start="/start order=ann,bob,cy")
    table.vote_through(table.propose("ann", "# Shorter\n\n## Set M-1 lead = 5"))
    table.do("bob", "/pass")
    table.do("ref", "/adjust players.bob.points = 3")
    table.save()
    return table.root


@pytest.fixture
def played(original, tmp_path, runner):
    return Local(shutil.copytree(original, tmp_path / "game"), runner)


def swap(path, old, new):
    def edit(root):
        text = (root / path).read_text()
        assert old in text
        (root / path).write_text(text.replace(old, new, 1))

    return edit


def cut(path, keep):
    return lambda root: (root / path).write_bytes((root / path).read_bytes()[:keep])


HARM = {
    "score": (
        swap("state/players.json", '"bob": {"points": 3', '"bob": {"points": 9'),
        "players.bob.points",
    ),
    "turn": (swap("state/shared.json", '"turn": "cy"', '"turn": "ann"'), "state.turn"),
    "rule": (swap("rules/M-1.md", "lead: 5", "lead: 2"), "rules/M-1.md:6: rule M-1"),
    "new rule": (lambda root: (root / "rules/M-9.md").write_text("Mine."), "rules/M-9.md"),
    "lost rule": (lambda root: (root / "rules/M-6.md").unlink(), "rule M-6 is missing"),
    "parsed rule": (swap("state/rules/M-1.json", '"lead": 5', '"lead": 2'), "state/rules/M-1.json"),
    "proposal": (swap("proposals/0000/0001.md", "adopted", "rejected"), "proposals/0000/0001.md"),
    "logged effect": (swap(SEGMENT, '"points"],"value":3', '"points"],"value":4'), "state/"),
    "torn log": (cut(SEGMENT, -20), SEGMENT),
    "lost log": (lambda root: (root / SEGMENT).unlink(), "state/"),
    "torn state": (cut("state/game.json", 30), "state/game.json"),
    "empty state": (cut("state/players.json", 0), "state/players.json"),
    "torn seal": (cut("state/seal.json", 9), "state/seal.json"),
}


def test_a_played_game_verifies_and_so_does_a_clone_with_crlf(played, tmp_path):
    played.verify()
    git(tmp_path, "clone", "-c", "core.autocrlf=true", played.root, "clone")
    assert b"\r\n" in (tmp_path / "clone/rules/M-1.md").read_bytes()
    assert gitnomic("do", "--as", "cy", "/pass", folder=tmp_path / "clone").exit_code == 0
    assert gitnomic("verify", folder=tmp_path / "clone").exit_code == 0


@pytest.mark.parametrize(
    "committed", [False, pytest.param(True, marks=pytest.mark.sweep)], ids=["saved", "committed"]
)
@pytest.mark.parametrize("kind", HARM)
@pytest.mark.sweep
def test_harm_is_named_and_not_built_on_and_restore_mends_it(played, kind, committed):
    harm, name = HARM[kind]
    before = played.json("status")
    harm(played.root)
    if committed:
        git(played.root, "add", "-A")
        git(played.root, "commit", "-m", "By hand")
    verdict = played.cli("verify")
    assert (verdict.exit_code, name in verdict.stderr) == (1, True), verdict.output
    attempt = played.cli("do", "--as", "cy", "/pass")
    assert (attempt.exit_code, "gitnomic restore" in attempt.stderr) == (1, True), attempt.output
    assert played.cli("restore").exit_code == 0
    assert (played.json("status"), git(played.root, "status", "--short")) == (before, "")
    assert played.cli("do", "--as", "cy", "/pass").exit_code == 0
    played.verify()


def test_a_forged_log_is_caught_by_running_the_rules_again(played):
    HARM["logged effect"][0](played.root)
    swap("state/players.json", '"bob": {"points": 3', '"bob": {"points": 4')(played.root)
    message = played.cli("verify").stderr
    assert "for players.bob.points the log has 4, and the rules give 3" in message


def test_a_forged_roll_is_caught(played):
    lines = (played.root / SEGMENT).read_text().splitlines()
    at = next(n for n, line in enumerate(lines) if '"/pass"' in line)
    record = json.loads(lines[at])
    record["dice"]["rolls"][0][1] = 3 - record["dice"]["rolls"][0][1]
    lines[at] = json.dumps(record)
    (played.root / SEGMENT).write_text("\n".join(lines) + "\n")
    assert f"{SEGMENT}:{at + 1}: record {at + 1}" in played.cli("verify").stderr


def test_restore_keeps_a_copy_of_what_it_overwrites(played):
    HARM["rule"][0](played.root)
    played.cli("restore")
    [copy] = (played.root / ".git/gitnomic/rescued").rglob("M-1.md")
    assert "lead: 2" in copy.read_text()


def test_the_referee_alone_can_take_on_an_edit_and_verify_lists_it(played):
    for kind in ("new rule", "lost rule"):
        HARM[kind][0](played.root)
    swap("state/players.json", '"bob": {"points": 3', '"bob": {"points": 4')(played.root)
    assert played.cli("accept", "--as", "bob", "I like it").exit_code == 1
    assert (played.root / "rules/M-9.md").exists()
    assert played.cli("accept", "--as", "ref", "as agreed at lunch").exit_code == 0
    assert (played["players.bob.points"], played.rule("M-6")) == (4, None)
    assert played.rule("M-9").prose == "Mine."
    assert "as agreed at lunch" in played.cli("verify").stdout


def test_a_referee_named_with_an_at_sign_can_take_on_an_edit(played):
    swap("nomic.toml", 'referee = "ref"', 'referee = "@ref"')(played.root)
    HARM["new rule"][0](played.root)
    assert played.cli("accept", "--as", "ref", "as agreed").exit_code == 0
    assert played["referee"] == "ref"


def test_a_proposal_file_merged_by_hand_is_reported_but_a_draft_may_lie_there(played):
    (played.root / "proposals/idea.md").write_text("## Repeal M-6\n")
    played.verify()
    git(played.root, "add", "-A")
    git(played.root, "commit", "-m", "Merge")
    assert "proposals/idea.md" in played.cli("do", "--as", "cy", "/pass").stderr


def test_the_host_may_edit_the_readme_files(played):
    (played.root / "proposals/README.md").write_text("Ours.\n")
    git(played.root, "commit", "-am", "Reword")
    assert played.cli("do", "--as", "cy", "/pass").exit_code == 0
    played.verify()
