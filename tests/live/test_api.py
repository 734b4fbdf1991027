"""The HTTP contract."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from gitnomic.model import limits
from gitnomic.store.store import read_game
from tests.support.games import git, gitnomic
from tests.support.live import eventually

IDEA = "# Thanks\n\n## Enact Thanks\n\nPlayers say thank you.\n"


def printed(host, *args, input=None):
    return json.loads(gitnomic(*args, "--json", folder=host.root, input=input).stdout)


def test_a_move_that_is_answered_is_committed(shared_host, newcomer):
    player = newcomer()
    answer = player.do("/gamble", id="first")
    [record] = answer["records"]
    assert answer["ok"] and record["input"]["actor"] == player.name
    committed = json.loads(git(shared_host.root, "show", "HEAD:state/game.json"))
    assert committed["seq"] == record["seq"]
    assert not shared_host.git("status", "--porcelain", "--", "state")


def test_a_refusal_names_its_rule(newcomer):
    response = newcomer().attempt("/boil never")
    assert response.status_code == 409
    assert (response.json()["ok"], response.json()["rule"]) == (False, "4")
    assert "never" in response.json()["reason"]


@pytest.mark.parametrize("text", ["/gamble", "/boil never", "/tally", "/act a\n/act b", ""])
def test_an_id_sent_again_gets_the_first_answer_and_plays_nothing(shared_host, newcomer, text):
    player = newcomer()
    first = player.attempt(text, id="same")
    player.propose(IDEA)
    before = shared_host.records
    again = player.attempt("/act something else", id="same")
    assert (again.status_code, again.json()) == (first.status_code, first.json())
    assert shared_host.records == before


def test_an_id_is_its_players_own_on_all_their_devices(shared_host, newcomer):
    one, other = newcomer(), newcomer()
    first = one.do("/gamble", id=7)
    assert other.do("/gamble", id=7)["records"][0]["input"]["actor"] == other.name
    assert shared_host.script(one.name).do("/gamble", id="7") == first


def test_one_id_sent_many_times_at_once_is_played_once(shared_host, newcomer):
    player = newcomer()
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda _: player.do(f"/act {player.name} once", id="x"), range(8)))
    assert shared_host.acts().count(f"{player.name} once") == 1


def test_a_proposal_is_made_revised_and_refused(shared_host, newcomer):
    player = newcomer()
    player.propose(IDEA)
    number = shared_host.read("proposals")[-1]["number"]
    player.propose(IDEA.replace("thank you", "thanks"), revise=number)
    assert shared_host.read("proposals")[-1]["revision"] == 1
    assert newcomer().post("api/propose", text=IDEA, revise=number).status_code == 409
    wrong = player.post("api/propose", text="# Hm\n\n## Ammend 3\n\nBe rude.")
    assert (wrong.status_code, wrong.json()["problems"][0]["line"]) == (409, 3)


def test_a_proposal_is_never_read_from_a_file(shared_host, newcomer, tmp_path):
    (tmp_path / "idea.md").write_text(IDEA)
    player = newcomer()
    assert player.post("api/propose", text=str(tmp_path / "idea.md")).status_code == 409
    assert player.attempt(f"/propose {tmp_path / 'idea.md'}").status_code == 409


@pytest.mark.parametrize("text", [IDEA, "## Repeal 99", "Only talk.", "library:nothing"])
def test_a_check_is_what_the_command_prints(shared_host, newcomer, text):
    response = newcomer().post("api/check", text=text)
    assert response.json() == printed(shared_host, "check", "-", input=text)


def test_what_is_read_is_what_the_commands_print_just_after_one_of_them(shared_host, newcomer):
    newcomer().propose(IDEA)
    number = shared_host.read("status")["open"][-1]
    result = gitnomic("vote", "--as", "ann", number, "against", folder=shared_host.root)
    assert result.exit_code == 0, result.output
    assert shared_host.read("proposals")[-1]["votes"]["ann"] == "against"
    for what in ("status", "rules", "proposals"):
        assert shared_host.read(what) == printed(shared_host, what)


def test_each_event_has_the_number_of_the_last_record(shared_host, newcomer):
    player = newcomer()
    with shared_host.script().events() as events:
        assert next(events)[0] == len(shared_host.records)
        last = player.do("/act waves")["records"][-1]["seq"]
        number, data = next(events)
        assert (number, data["news"][0]["text"]) == (last, f"{player.name} acts: waves")
        gitnomic("do", "--as", "bob", "/act nods", folder=shared_host.root)
        assert next(events)[0] == last + 1


@pytest.mark.sweep
def test_a_turn_shows_a_ballot_only_to_its_voter_and_a_ruling_with_its_title(hosting):
    host = hosting("turns", None)
    players = {name: host.script(name) for name in ("ann", "bob", "cy")}
    players[host.read("status")["state"]["turn"]].propose("## Enact Tea\n\nAt four.")
    offered = [n for n, one in players.items() if "/vote 1 for" in one.get("proposals/1/").text]
    assert offered == list(read_game(host.root).proposals[1].voters) != list(players)
    with players["ann"].events() as events:
        next(events)
        answer = host.script("ref").do("/violation cy for cheating", draw=True)
        [ruling] = [e for e in answer["records"][0]["effects"] if e.get("tone") == "ruling"]
        assert ruling["title"] in answer["brief"][0]
        assert next(events)[1]["news"][0]["text"] == answer["brief"][0]


@pytest.mark.sweep
def test_a_timer_fires_by_itself(hosting):
    host = hosting(players=(), start=None)
    host.script("ann").do("/join")
    host.script("ref").do("/start")
    host.script("ann").do("/boil 2")
    eventually(lambda: any("eggs" in repr(record.effects) for record in host.records))
    host.assert_sound()


@pytest.mark.parametrize(
    "data", [b"", b"[", b"[]", b'{"id": "1"}', b'{"text": 5}', b'{"text": "\\ud800"}', b"\xff"]
)
def test_a_body_that_is_not_a_move_is_refused(newcomer, data):
    response = newcomer().client.post("api/do", content=data)
    assert (response.status_code, response.json()["ok"]) == (400, False)


def test_a_huge_body_is_refused_whether_or_not_it_gives_its_length(newcomer):
    player, huge = newcomer(), "x" * (limits.PROPOSAL_BYTES + 1)
    for route in ("api/do", "api/propose", "api/check"):
        assert player.post(route, text=huge).status_code == 413
    pieces = (b" " * 65536 for _ in range(200))
    assert player.client.post("api/propose", content=pieces).status_code == 413
    player.do("/act is still here")


@pytest.mark.sweep
def test_a_flood_is_refused_while_others_play_on(shared_host, newcomer):
    flooder, player = newcomer(), newcomer()
    with ThreadPoolExecutor(16) as pool:
        flood = [pool.submit(flooder.attempt, "/tally") for _ in range(600)]
        for count in range(5):
            player.do(f"/act {count}")
        refused = [one.result() for one in flood if one.result().status_code != 200]
    assert {response.status_code for response in refused} == {429}
    assert int(refused[0].headers["retry-after"]) >= 1


def test_addresses_are_those_of_the_published_site(shared_host):
    reader = shared_host.script()
    assert reader.get("rules/2/index.html").text == reader.get("rules/2/").text
    assert reader.get("rules/2").headers["location"] == "./2/"
    assert reader.get("rules.json").json() == shared_host.read("rules")
    for address in ("nomic.toml", ".git/config", "assets/%2e%2e/%2e%2e/nomic.toml", "rules/99/"):
        assert reader.get(address).status_code == 404


@pytest.mark.sweep
def test_a_second_server_for_one_game_is_refused(shared_host):
    result = gitnomic("host", "--port", 0, folder=shared_host.root)
    assert (result.exit_code, "already" in result.stderr) == (1, True)


@pytest.mark.sweep
def test_the_lobby_follows_the_hosts_files_and_survives_a_bad_one(hosting):
    host = hosting(start=None)
    reader, referee, file = host.script(), host.script("ref"), host.root / "rules/5.md"
    file.write_text("---\ntitle: [\n---\nNothing.")
    eventually(lambda: reader.get("rules/").status_code == 503)
    assert "rules/5.md" in referee.get("").text and "rules/5.md" not in reader.get("").text
    assert referee.attempt("/start").status_code == 409
    file.write_text("Walruses are welcome.")
    eventually(lambda: "Walruses" in reader.get("rules/").text)
    referee.do("/start")
    assert "Walruses" in reader.get("rules/5/").text
    host.assert_sound()
