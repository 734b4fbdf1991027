"""Games that release 0.1.0 left in mid-play, under this engine and under their own."""

import json
from contextlib import ExitStack

import pytest

from gitnomic.model.identity import Identity
from gitnomic.referee.memory import read_memory
from gitnomic.store.files import read_config
from gitnomic.store.state_files import SEALED
from tests.support.fake_beacon import FakeBeacon
from tests.support.games import Local, git, gitnomic
from tests.support.hosted import DAY, idea
from tests.support.recorded import hosted_game, local_game, run_engine


@pytest.fixture
def own_names(tmp_path, runner):
    """Its rules define /poll, /attach, sha256 and choice. Proposal 2 waits for cy's vote."""
    return Local(local_game("own-names", tmp_path / "own-names"), runner)


@pytest.fixture
def hosted(tmp_path):
    with ExitStack() as stack:
        yield lambda name: stack.enter_context(hosted_game(name, tmp_path / name))


def verifies(tools, root):
    run = run_engine(tools, root, "verify")
    assert run.returncode == 0, run.stderr


def log_of(root):
    return b"".join(path.read_bytes() for path in sorted(root.glob("state/log/*/*.jsonl")))


def shown(game):
    return {c.id: c.body.partition("\n\n[//]:")[0] for c in game.hub.comments.values()}


def test_a_game_plays_on_as_it_is_and_then_upgrades_in_mid_vote(own_names):
    game, tools = own_names, own_names.root / "tools"
    verdict = game.json("verify")
    assert (verdict["replayed"], verdict["notes"]) == (verdict["records"], [])
    game.do("cy", "/poll Cake?")
    game.do("cy", "/attach rose")
    game.do("dee", "/join")
    game.do("bob", "/link slack U1")
    game.do("ref", "/wait 1d")
    game.vote_through(game.propose("ann", "## Repeal 3"))
    assert (game["state.asked"], game["players.cy.attached"]) == ("own:Cake?", "rose")
    assert game.rule("3") is None
    for sender, text in [("bob", "/unlink"), (Identity("bob", "slack", "U1"), "/link bob")]:
        assert "gitnomic upgrade" in game.refused(sender, text).reason
    game.save()
    assert '"0.1.0"' in (tools / "gitnomic/__init__.py").read_text()
    verifies(tools, game.root)

    head, log, status = git(game.root, "rev-parse", "HEAD"), log_of(game.root), game.json("status")
    assert game.cli("upgrade").exit_code == 0
    assert git(game.root, "rev-parse", "HEAD^") == head
    assert git(game.root, "diff", "--name-only", head, "--", "rules", "proposals") == ""
    assert log_of(game.root).startswith(log)
    assert (read_config(game.root).format, game.game.format) == (2, 2)
    assert (game.json("status"), status["open"]) == (status, [2])

    game.do(Identity("bob", "slack", "U1"), "/link bob")
    game.do("cy", "/attach tulip")
    coins = game["players.cy.coins"]
    game.do("ref", "/wait 1d")
    assert (game["players.cy.attached"], game["players.cy.coins"]) == ("tulip", coins + 1)
    game.vote_through(2)
    assert "Courtesy" in [rule.title for rule in game.game.rules.values()]
    game.save()
    verifies(tools, game.root)


@pytest.mark.sweep
def test_richer_votes_new_changes_and_the_later_script_api_wait_for_an_upgrade(own_names):
    game = own_names
    number = game.propose("ann", "## Enact Tea\n\nThere is tea.\n")
    votes = [f"/vote {number} yes", "/vote all for", f"/vote {number} for because tea"]
    for text in (*votes, f"/unvote {number}", "/answer 1 tea", "/again"):
        assert "gitnomic upgrade" in game.refused("bob", text).reason
    assert "against" in game.refused("bob", f"/vote {number} agianst").hint

    def coded(heading, code):
        return f"## {heading}\n\nIt has code.\n\n```starlark\n{code}\n```\n"

    later = [
        "## Retitle 3 as Other",
        coded("Enact Hash", "def on_begin():\n    say(sha256('a'))"),
        coded("Enact Defer", "choice('defer', lambda p, player: 'for')"),
        coded("Once", "end_round()"),
    ]
    for text in later:
        assert "gitnomic upgrade" in game.submit("ann", text).record.refusal.reason
    own = "def poll(cast):\n    return cast\n\ndef on_repealed():\n    shared('heard').set(poll(1))"
    game.vote_through(game.propose("ann", coded("Enact Own", own)))
    game.vote_through(game.propose("ann", '## Repeal "Own"'))
    assert game["state.heard"] is None
    game.save()
    verifies(game.root / "tools", game.root)
    assert game.cli("upgrade").exit_code == 0
    for text in votes:
        game.do("bob", text)
    for text in later:
        game.propose("ann", text)
    game.verify()


@pytest.mark.sweep
def test_a_rules_own_function_is_never_taken_for_the_kernels(own_names):
    game, fence = own_names, "\n\nIt has code.\n\n```starlark {}\n```\n".format
    own = fence(
        "own\ndef poll(x):\n    return x\n\ndef on_round_begun(n):\n    shared('paid').add(1)"
    )
    stop = fence("stop\naction('/stop', lambda player: end_game())")
    game.vote_through(game.propose("ann", f"## Enact Own{own}\n## Enact Other{own}{stop}"))
    removal = game.propose("ann", f'## Amend "Own"{fence("none")}')
    call = fence("call\ndef on_amended():\n    poll(1)")
    caller = game.propose("ann", f'## Add to "Own"{call}')
    game.vote_through(removal)
    game.vote_through(caller)
    assert game.json("proposals", caller)[0]["status"] == "void"
    verifies(game.root / "tools", game.root)
    assert game.cli("upgrade").exit_code == 0
    game.do("ann", "/stop")
    game.do("ref", "/again")
    assert (game["round"], game["state.paid"]) == (2, None)
    game.verify()


@pytest.mark.sweep
def test_the_audit_knows_which_votes_must_wait_for_an_upgrade(hosted, own_names):
    game = hosted("hosted")
    game.sync()
    unchecked = game.audited().unchecked
    refused = [
        game.say("bob", "/vote against because it is silly", on=3),
        *(game.say("bob", text) for text in ("/unvote 2", "/vote all no because so")),
    ]
    game.say("bob", "/vote all no")
    game.sync()
    assert all("gitnomic upgrade" in game.reply(comment) for comment in refused)
    assert game.proposal(2).ballots["bob"] == "against"
    game.assert_sound()
    assert game.audited().unchecked == unchecked
    verifies(own_names.root / "tools", game.root)


@pytest.mark.parametrize("upgraded", [False, True])
@pytest.mark.sweep
def test_a_hosted_game_keeps_its_votes_and_pays_the_reply_that_it_owed(hosted, own_names, upgraded):
    game = hosted("hosted")
    [owed] = json.loads((game.root / "state/forge/ledger.json").read_text())["outbox"]
    if upgraded:
        assert gitnomic("upgrade", folder=game.root).exit_code == 0
    seq = game.game.seq
    game.sync()
    assert game.game.seq == seq
    assert sum(f"{owed} " in body for body in game.said(1)) == 1
    assert list(read_memory(game.root, game.game).pulls[3].asked_again) == ["cy"]
    assert "Please vote again" in game.comment(3)
    assert game.proposal(2).ballots == {"ann": "against"}

    game.hub.review("cy", 3)
    game.hub.review("dee2", 3)
    pull = game.hub.open_pull("ann", idea("Tea", "There is tea."))
    game.sync()
    assert (game.proposal(2).status, game.proposal(3).pull.number) == ("adopted", pull)
    game.assert_sound()
    if not upgraded:
        verifies(own_names.root / "tools", game.root)


def test_the_released_referee_takes_over_again_where_this_one_left_off(hosted, own_names):
    game = hosted("hosted")
    game.hub.review("dee2", 3)
    game.hub.push(3, idea(text="Players say nothing at all."))
    game.say("ann", "/vote for", on=3)
    game.say("bob", "/unlink")
    game.sync()
    log, said = log_of(game.root), shown(game)
    assert "Please vote again" in game.comment(3)
    where = ["--url", game.hub.url, "--repo", game.hub.repo]
    tools, token = own_names.root / "tools", f"token-{game.login}"
    run = run_engine(tools, game.root, "sync", *where, GITNOMIC_TOKEN=token)
    assert run.returncode == 0, run.stderr
    assert (log_of(game.root), shown(game)) == (log, said)


@pytest.mark.sweep
def test_the_released_engine_replays_and_decides_a_proposal_from_a_comment(hosted, own_names):
    game, tools = hosted("hosted"), own_names.root / "tools"
    rules = gitnomic("rules", folder=game.root).stdout.rstrip()
    game.say("bob", "/propose\n```\n## Repeal 99\n```")
    newer = game.say("bob", "/propose\n```\n## Renumber 3 as 30\n```")
    made = game.say("ann", f"/propose\n```\n{rules} Hats are worn.\n```")
    game.sync()
    assert "gitnomic upgrade" in game.reply(newer) and "Hats are worn." in game.reply(made)
    game.assert_sound()
    game.wait(30 * DAY)
    game.say("bob", "/propose library:board")
    where = ["--url", game.hub.url, "--repo", game.hub.repo]
    run = run_engine(tools, game.root, "sync", *where, GITNOMIC_TOKEN=f"token-{game.login}")
    assert run.returncode == 0, run.stderr
    assert game.proposal(3).status == "adopted"
    verifies(tools, game.root)
    assert game.audited().problems == []


@pytest.mark.sweep
def test_a_sealed_batch_is_finished_before_an_upgrade(hosted, own_names):
    game = hosted("sealed")
    refused = gitnomic("upgrade", folder=game.root)
    assert (refused.exit_code, "gitnomic sync" in refused.stderr) == (1, True)
    batch = json.loads((game.root / SEALED).read_text())
    with FakeBeacon(lambda: game.hub.now) as beacon:
        game.configure(beacon.settings)
        game.sync()
    rolled = [r for r in game.records[batch["first"] - 1 :] if r.dice]
    assert [(r.input.actor, r.dice.seed.round) for r in rolled] == [
        (name, batch["round"]) for name in ("ann", "bob")
    ]
    assert (game.proposal(1).ballots, game.proposal(2).status) == ({"cy": "for"}, "withdrawn")
    assert game.proposal(3).author == "cy"
    verifies(own_names.root / "tools", game.root)
    assert gitnomic("upgrade", folder=game.root).exit_code == 0
    game.hub.review("bob", 2)
    game.sync()
    assert game.proposal(1).status == "adopted"
    game.assert_sound()


@pytest.mark.sweep
def test_faults_examples_and_shared_commands_are_as_they_were_until_an_upgrade(own_names):
    game, fence = own_names, "\n\nWords.\n\n```starlark\n{}\n```\n".format
    hut = fence("action('/buy hut', lambda p: 1 // 0)") + "\n```example\nann: /help\n```\n"
    boat = fence("action('/buy boat', lambda p: None)")
    game.vote_through(game.propose("ann", f"## Enact Hut{hut}\n## Enact Boat{boat}"))
    game.vote_through(game.propose("ann", '## Amend "Hut", last paragraph\n\nNo example.'))
    assert next(r.prose for r in game.game.rules.values() if r.title == "Hut").endswith("example.")
    for text in ("/buy boat", "/buy hut"):
        game.refused("ann", text)
    assert "gitnomic upgrade" in game.refused("ref", "/refire 1").reason
    for code in ("print(1)", "action('/go <to:home>', lambda p, to: None)"):
        refusal = game.submit("ann", f"## Enact Later{fence(code)}").record.refusal
        assert "gitnomic upgrade" in repr(refusal)
    game.save()
    verifies(game.root / "tools", game.root)
    assert game.cli("upgrade").exit_code == 0
    game.do("ann", "/buy boat")
    game.refused("ann", "/buy hut")
    assert len(game["faults"]) == 1
    assert game.json("verify")["differences"] == []
