"""`/propose` with a block or `library:NAME`, from each front end that is not a forge."""

import json

import pytest

from gitnomic import api
from gitnomic.formats.commands import comment_lines
from gitnomic.model import limits
from gitnomic.model.identity import Identity
from gitnomic.model.problem import Invalid
from gitnomic.play.messages import Message
from tests.support.games import Local

TEA = "# Tea\n\n## Enact Tea\n\nThere is tea at four.\n"
CODED = (
    '# Naps\n\n## Enact Naps\n\nAnyone may nap.\n\n```starlark\naction("/nap", lambda player: '
    'say("Zz."), "Nap.")\n```\n\n## Enact Cake\n\nSay it so:\n\n/act eats cake\n'
)
PLAIN = "## Enact Cake\n\nSay it so:\n\n```\n/act eats cake\n```\n\nIt is polite.\n"


def block(text, command="/propose", fence="```"):
    return f"{command}\n{fence}markdown\n{text}{fence}\n"


@pytest.fixture(scope="module")
def begun(tmp_path_factory, runner):
    local = Local.new(tmp_path_factory.mktemp("begun") / "game", runner, "open")
    local.begin()
    return local, local.game


@pytest.fixture
def game(begun):
    """In memory, which is quick."""
    begun[0].go_back_to(begun[1])
    return begun[0]


def say(game, name, text, origin=""):
    return game.table.say(Message(Identity(name), text, origin))


@pytest.mark.parametrize(
    "text",
    [
        block(TEA),
        block(TEA, "/Propose", "~~~").replace("\n", "\r\n"),
        f"How about this?\n\n/propose\n\n```\n{TEA}```\n\nThanks.",
        f"/propose ```\n{TEA}```",
        "/propose\n" + "".join(f"  {line}\n" for line in ["```", *TEA.splitlines(), "```"]),
    ],
)
def test_a_block_is_the_same_proposal_as_its_file(game, text):
    [made] = say(game, "ann", text)
    assert made.record.refusal is None
    assert game.game.proposals[1].draft.text.split() == TEA.split()
    game.propose("bob", TEA)
    assert game.game.proposals[1].draft.digest == game.game.proposals[2].draft.digest


@pytest.mark.parametrize("fence", ["```", "````", "~~~"])
def test_a_proposal_with_code_of_its_own_is_read_whole_and_gives_no_command(game, fence):
    outcomes = say(game, "ann", block(CODED, fence=fence) + "\n/act bows")
    assert [outcome.record.refusal for outcome in outcomes] == [None, None]
    assert game.game.proposals[1].draft.text == CODED
    assert outcomes[1].record.input.move.text == "/act bows"


@pytest.mark.parametrize(
    "text",
    [block(PLAIN), block(CODED)[:-4], f"/propose\n```\n{TEA}"],
    ids=["plain", "inner", "open"],
)
def test_a_block_whose_end_is_in_doubt_is_refused_and_none_of_it_is_run(game, text):
    [outcome] = say(game, "ann", text)
    assert "four backticks" in outcome.record.refusal.reason and not game.game.proposals


def test_a_longer_fence_settles_it_and_one_comment_may_hold_two(game):
    say(game, "ann", block(PLAIN, fence="````") + block(TEA) + block(CODED))
    assert [p.draft.text for p in game.game.proposals.values()] == [PLAIN, TEA, CODED]


def test_a_quoted_or_fenced_proposal_is_no_command():
    quoted = "".join(f"> {line}\n" for line in block(TEA).splitlines())
    assert comment_lines(quoted) == comment_lines(f"````\n{block(TEA)}````") == []


@pytest.mark.sweep
def test_the_limits_are_a_proposals_and_not_an_attachments(game):
    long = TEA + "\nAnd more tea." * limits.COMMAND_LENGTH + "\nThe end.\n"
    game.do("ann", "/propose", long)
    assert game.game.proposals[1].draft.changes[0].body.endswith("The end.")
    [problem] = game.refused("ann", "/propose", "x" * (limits.PROPOSAL_BYTES + 1)).problems
    assert limits.size_text(limits.PROPOSAL_BYTES) in problem.message


@pytest.mark.sweep
def test_reading_is_stopped_as_a_pull_requests_is(game):
    prose = " ".join(["{{ n }} a"] * 20_000)
    game.vote_through(
        game.propose("ann", f"## Enact Slow\n\n```yaml\nsettings: {{n: 1}}\n```\n\n{prose}")
    )
    game.do("ref", "/wait 8d")
    rules = [{"id": r.id, "text": r.text.replace("1 a", "a 1 1")} for r in game.game.rules.values()]
    [problem] = game.refused("ann", "/propose", json.dumps(rules)).problems
    assert "too long" in problem.message
    game.do("ann", "/propose", TEA)


@pytest.mark.parametrize("heading", ["Ammend 3", "Amend 99"])
def test_an_invalid_one_has_its_line_and_with_an_origin_is_logged_once(game, heading):
    text = block(f"# Oops\n\n## {heading}\n\nText.\n")
    [outcome] = say(game, "ann", text)
    [problem] = outcome.record.refusal.problems
    assert (problem.line, bool(problem.file and problem.hint), game.table.unsaved) == (3, True, [])
    [first], [again] = say(game, "ann", text, "chat:1"), say(game, "ann", text, "chat:1")
    assert first.record.refusal.problems == (problem,) and len(game.table.unsaved) == 1
    assert again.repeated and str(problem) in again.record.refusal.reason


def test_it_never_reads_a_path(game, tmp_path, monkeypatch):
    (tmp_path / "tea.md").write_text(TEA)
    monkeypatch.chdir(tmp_path)
    for words in ("tea.md", tmp_path / "tea.md", "library:../tea", "--branch main", "", "1"):
        assert "library:NAME" in game.refused("ann", f"/propose {words}").reason
    assert game.refused("ann", "/propose library:board", TEA) and not game.game.proposals


@pytest.mark.parametrize("words", ["1", "--revise 1", "revise 1", "—revise=1", "1."])
def test_only_its_author_revises_and_withdraws_it(game, words):
    game.do("ann", "/propose", TEA)
    later = TEA.replace("four", "five")
    assert "ann" in game.refused("bob", f"/propose {words}", later).reason
    game.do("ann", f"/propose {words}", later)
    assert (game.game.proposals[1].revision, game.game.proposals[1].draft.text) == (1, later)
    game.do("ann", "/withdraw 1")
    assert not game.game.proposals


@pytest.mark.parametrize("words", ["--with-needs", "with needs"])
def test_what_a_library_proposal_needs_can_be_bundled(game, words):
    lacking = game.refused("ann", "/propose", f"---\nneeds: [board]\n---\n{TEA}")
    assert "--with-needs" in lacking.problems[0].hint
    game.do("ann", f"/propose {words}", f"---\nneeds: [board]\n---\n{TEA}")
    game.do("ann", f"/propose Library:Board {words}.")
    bundled, alone = ([c.heading for c in p.draft.changes] for p in game.game.proposals.values())
    assert bundled == [*alone, "Enact Tea"]


def test_a_secret_is_refused_and_not_logged(game):
    token = "ghp" + "_" + "a1B2" * 9
    escaped = json.dumps([{"id": r.id, "text": r.text} for r in game.game.rules.values()])
    escaped = escaped.replace('."}', f'. \\u0067{token[1:]}"}}', 1)
    for place, text in enumerate([TEA + token + "\n", f"{PLAIN}{token}\n", escaped + "\n"]):
        [outcome] = say(game, "ann", block(text), f"chat:{place}a")
        assert "Revoke" in outcome.record.refusal.reason
    assert len(game.table.unsaved) == 3 and token[1:] not in repr(game.table.unsaved)


@pytest.mark.sweep
def test_a_stranger_and_the_lobby_get_the_usual_refusals(game, new_game):
    assert game.refused("eve", "/propose", TEA) == game.submit("eve", TEA).record.refusal
    lobby = new_game("open", start=None)
    assert lobby.refused("ann", "/propose", TEA) == lobby.submit("ann", TEA).record.refusal


def test_a_transcript_takes_a_block_a_path_and_the_library(game, tmp_path):
    (tmp_path / "tea.md").write_text(TEA)
    script = tmp_path / "script.txt"
    script.write_text(
        f"ann: {block(CODED)}bob: /propose tea.md\n! cy: {block('## Repeal 99')[:-4]}\n```\n"
        f"bob: {block(PLAIN, '/propose 2', '````')}cy: /propose library:board with needs\n"
        "cy: /act draws\n```\n:-)\n```\n"
    )
    game.play(script)
    assert [p.draft.text for p in game.game.proposals.values()][:2] == [CODED, PLAIN]
    assert len(game.game.proposals) == 3
    script.write_text("ann: " + block("## Enact Cake\n\nSo:\n\n```\nann: /act eats\n```\n"))
    with pytest.raises(Invalid) as raised:
        game.play(script)
    assert "four backticks" in raised.value.problems[-1].hint and len(game.game.proposals) == 3


@pytest.mark.sweep
def test_the_command_line_and_the_api(new_game):
    local = new_game("open")
    assert local.cli("check", "-", input=TEA.encode("utf-16")).exit_code == 0
    broken = local.cli("propose", "--as", "ann", "-", input="\n## Repeal 99\n")
    assert (broken.exit_code, "proposal.md:2" in broken.stderr) == (1, True)
    assert local.cli("propose", "--as", "ann", "-", input=TEA).exit_code == 0
    rules = local.cli("rules").stdout.replace("next action.", "next action. Hats are worn.")
    done = local.cli("do", "--as", "bob", "-", input=block(rules))
    assert done.exit_code == 0 and "{+ Hats are worn.+}" in done.stdout.replace(" {+", "{+ ")
    assert "Amend 8" in done.stderr
    with api.open_game(local.root) as game:
        made = game.do("cy", block(rules), id="1")
        assert made.ok and "Amend 8" in made.warnings[0]["message"]
        assert game.do("cy", block(rules), id="1").repeated
        assert game.propose("cy", rules.replace("Hats", "Caps"), revise=3).warnings
        assert game.do("cy", block("## Repeal 99\n")).problems[0]["line"] == 1
        assert [p["author"] for p in game.proposals()] == ["ann", "bob", "cy"]
    local.verify()


def test_the_vote_command_passes_on_whatever_a_comment_may_say(new_game):
    local = new_game("open", players=("ann", "bob", "cy", "dee"))
    for title in ("Tea", "Jam"):
        local.propose("ann", TEA.replace("Tea", title))

    def vote(*words):
        result = local.cli("vote", "--as", "bob", *words)
        return result.exit_code, [p.ballots.get("bob") for p in local.game.proposals.values()]

    assert vote("1", "-1") == (0, ["against", None])
    assert vote("1", "2", "for") == (0, ["for", "for"])
    assert vote("all", "against", "because", "it", "is", "dull") == (0, ["against", "against"])
    assert local.game.proposals[2].reasons == {"bob": "it is dull"}
    for words, status in [
        (["1", "maybe"], 1),
        (["x", "for"], 2),
        (["1"], 2),
        (["1", "for", "--jsno"], 2),
    ]:
        assert vote(*words) == (status, ["against", "against"])
