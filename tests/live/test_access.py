"""Nobody moves as anyone else."""

import re
import time
from contextlib import closing

import pytest

from gitnomic.live import access
from gitnomic.live.address import public_url
from gitnomic.live.grants import Grant
from gitnomic.live.throttle import Throttle, TooMany
from gitnomic.model.problem import Invalid
from tests.support.games import git, gitnomic
from tests.support.live import Host, Script

POSTS = ["do", "propose", "check", "invite", "revoke", "act"]


@pytest.mark.parametrize("route", POSTS)
def test_a_post_needs_a_session_or_a_token(shared_host, route):
    link = shared_host.invite("ann").partition("#")[2]
    for token in ("", "gnomic_" + "a" * 32, link):
        response = Script(shared_host, token).post(f"api/{route}", text="/act x", name="ann")
        assert response.status_code == 401


def test_a_link_is_good_once_and_looking_at_it_does_not_use_it(shared_host):
    link, first, second = shared_host.invite("ann"), shared_host.script(), shared_host.script()
    assert first.get(link).status_code == 200
    assert first.post("peek", secret=link.partition("#")[2]).json()["name"] == "ann"
    cookie = first.enter(link).headers["set-cookie"].casefold()
    assert "httponly" in cookie and "samesite=lax" in cookie
    assert first.do("/act x")["records"][0]["input"]["actor"] == "ann"
    assert (second.enter(link).status_code, second.attempt("/act x").status_code) == (401, 401)


def test_a_forged_link_and_a_token_used_as_one_are_refused(shared_host):
    link, token = shared_host.invite("ann"), shared_host.invite("ann", "--token")
    for wrong in (link[:-1] + ("a" if link[-1] != "a" else "b"), f"#{token}", "#"):
        assert shared_host.script().enter(wrong).status_code == 401


@pytest.mark.parametrize(
    ("grant", "seconds"),
    [(Grant("named", "ann"), access.LINK_SECONDS), (Grant("guest"), access.JOINING_SECONDS)],
)
def test_a_link_runs_out(shared_host, grant, seconds):
    def made(ago):
        with closing(access.Access(shared_host.root, lambda: time.time() - ago)) as earlier:
            return f"#{earlier.link(grant)}"

    assert shared_host.script().enter(made(seconds + 1)).status_code == 401
    assert shared_host.script().enter(made(seconds - 600)).status_code == 200


def test_revoking_ends_every_link_session_and_token_of_one_seat(shared_host, newcomer):
    phone, other = shared_host.guest("leaver"), newcomer()
    token, link = shared_host.script("leaver"), shared_host.invite("Leaver")
    token.do("/act x")
    shared_host.invite("@LEAVER", "--revoke")
    assert [one.attempt("/act x").status_code for one in (phone, token, other)] == [401, 401, 200]
    assert shared_host.script().enter(link).status_code == 401
    shared_host.script("leaver").do("/act is back")


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://elsewhere.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Content-Type": "text/plain"},
    ],
)
def test_a_post_from_another_site_is_refused(shared_host, headers):
    browser = shared_host.script()
    browser.enter(shared_host.invite("bob"))
    assert browser.post("api/do", headers, text="/act was tricked").status_code == 403
    secret = shared_host.invite("ann").partition("#")[2]
    assert browser.post("sign-in", headers, secret=secret).status_code == 403
    assert "was tricked" not in shared_host.acts()
    assert browser.post("api/do", {"Origin": shared_host.url[:-1]}, text="/tally").is_success


def test_a_foreign_host_header_is_refused(shared_host, newcomer):
    player, foreign = newcomer(), {"Host": "elsewhere.invalid"}
    assert player.get("", headers=foreign).status_code == 400
    assert player.post("api/do", foreign, text="/act was rebound").status_code == 400
    assert "was rebound" not in shared_host.acts()


def test_a_player_is_refused_the_referees_routes(shared_host, newcomer):
    player, referee = newcomer(), shared_host.script("ref")
    for route in ("api/invite", "api/revoke", "api/act"):
        assert player.post(route, name="ann").status_code == 403
    assert (player.get("referee/").status_code, referee.get("referee/").status_code) == (403, 200)
    assert player.attempt("/remove ann").status_code == 409
    assert "<form" not in player.get("form/?start=/remove&referee").text
    assert referee.post("api/invite", name="ann").json()["link"].startswith(shared_host.url)


def test_outside_a_rehearsal_not_even_the_referee_acts_as_another(shared_host, newcomer):
    referee = shared_host.script("ref")
    for script in (referee, newcomer()):
        assert script.attempt("/act x", **{"as": "ann"}).status_code == 403
    assert referee.post("api/act", name="ann").status_code == 403
    assert referee.attempt("/wait 1d").status_code == 409


@pytest.mark.parametrize("name", ["ann", "ANN", "ref"])
def test_a_name_alone_claims_no_seat(shared_host, name):
    guest = shared_host.script()
    guest.enter(shared_host.joining_link, name)
    for text in (f"/join as {name}", "/act x", "/remove bob"):
        assert guest.attempt(text).status_code == 409


def test_an_invitation_does_not_follow_its_name_to_someone_who_chose_it(shared_host):
    invited = shared_host.script("dee")
    shared_host.guest("dee")
    assert [invited.attempt(text).status_code for text in ("/join", "/act x")] == [409, 409]


def test_an_invitation_follows_its_name_to_a_seat_that_the_host_made(shared_host):
    invited = shared_host.script("flo")
    gitnomic("do", "--as", "flo", "/join", folder=shared_host.root)
    assert invited.do("/act x")["records"][0]["input"]["actor"] == "flo"


def test_no_secret_is_kept_or_shown_even_one_that_a_player_pastes(shared_host, newcomer):
    player, browser, link = newcomer(), shared_host.script(), shared_host.invite("ref")
    browser.enter(link)
    assert player.attempt(f"/act signs in with {link}").status_code == 409
    assert player.post("api/propose", text=f"## Once\n{player.token}").status_code == 409
    secrets = [player.token, link.partition("#")[2], *browser.client.cookies.values()]
    secrets.append(shared_host.joining_link.partition("#")[2])
    kept = [path.read_bytes() for path in shared_host.root.rglob("*") if path.is_file()]
    kept += [git(shared_host.root, "log", "--all", "-p").encode()]
    kept += [browser.get(address).content for address in ("", "referee/", "events/", "enter/")]
    assert not [secret for secret in secrets for data in kept if secret.encode() in data]
    assert len(re.findall("gnomic_", shared_host.output)) == 2


@pytest.mark.sweep
def test_with_no_referee_named_it_is_whoever_has_the_referees_link(tmp_path):
    assert gitnomic("init", tmp_path / "game").exit_code == 0
    with Host(tmp_path / "game") as host:
        ann, _, founder = host.guest("ann"), host.guest("bob"), host.script()
        assert ann.attempt("/start").status_code == 409
        assert founder.enter(host.referees_link, "no name").status_code == 409
        assert founder.enter(host.referees_link, "cy").status_code == 200
        host.kill()
        host.start()
        assert ann.attempt("/start").status_code == 409
        founder.do("/join")
        founder.do("/start")
        late = host.guest("dee")
        assert (host.read("status")["referee"], host.read("status")["waiting"]) == ("cy", ["dee"])
        assert late.attempt("/act x").status_code == 409
        assert founder.post("api/revoke").json()["ended"] == 2
        assert host.script().enter(host.joining_link).status_code == 401
        host.assert_sound()


def test_a_name_that_no_seat_could_have_is_not_invited(shared_host):
    assert gitnomic("invite", "a b", folder=shared_host.root).exit_code == 1


def test_an_allowance_comes_back_with_time():
    now = [0]
    throttle = Throttle(2, 1, lambda: now[0])
    throttle.take("ann", 2)
    with pytest.raises(TooMany):
        throttle.take("ann")
    throttle.take("bob")
    now[0] = 1
    throttle.take("ann")


@pytest.mark.parametrize(
    ("given", "sent"),
    [
        ("HTTPS://Example.org:443/nomic", "https://example.org/nomic/"),
        ("http://example.org:8080", "http://example.org:8080/"),
        ("http://[::1]/a b/", "http://[::1]/a%20b/"),
    ],
)
def test_a_public_address_is_kept_as_a_browser_sends_it(given, sent):
    assert public_url(given) == sent


@pytest.mark.parametrize("given", ["example.org", "ftp://example.org", "http://a:b", "http://["])
def test_what_is_no_web_address_is_refused(given):
    with pytest.raises(Invalid):
        public_url(given)


def test_a_stranger_cannot_fill_the_log(shared_host):
    guest = shared_host.script()
    guest.enter(shared_host.joining_link)
    before = len(shared_host.records)
    for text in ("/act x\n" * 20, "/join", "/join", *(f"/join as a,{n}" for n in range(5))):
        assert guest.attempt(text).status_code == 409
    assert guest.post("api/propose", text="## Once\nBake.").status_code == 409
    assert len(shared_host.records) == before + 3
    guest.do("/join as patient")


def test_revoking_ends_a_browser_that_the_seat_was_offered_to(shared_host, newcomer):
    player, other = newcomer(), shared_host.script()
    other.enter(shared_host.joining_link)
    [record] = other.attempt("/join").json()["records"]
    player.do(f"/link browser {record['input']['identity'].partition(':')[2]}")
    shared_host.invite(player.name, "--revoke")
    assert other.attempt(f"/link {player.name}").status_code == 401


def test_an_id_is_played_once_although_it_gave_its_sender_a_seat(shared_host, newcomer):
    player, other = newcomer(), shared_host.script()
    other.enter(shared_host.joining_link)
    [record] = other.attempt("/join").json()["records"]
    player.do(f"/link browser {record['input']['identity'].partition(':')[2]}")
    first, again = (other.do(f"/link {player.name}\n/act links up", id="1") for _ in range(2))
    assert (first, shared_host.acts().count("links up")) == (again, 1)


@pytest.mark.sweep
def test_the_first_referee_cannot_take_a_name_that_someone_else_holds(tmp_path):
    assert gitnomic("init", tmp_path / "game").exit_code == 0
    with Host(tmp_path / "game") as host:
        sam, _, founder = host.guest("Sam"), host.script("kim"), host.script()
        for name in ("sam", "Kim", host.joining_link.partition("#")[2]):
            assert founder.enter(host.referees_link, name).status_code == 409
        assert sam.enter(host.referees_link, "sam").status_code == 200
        assert sam.post("api/invite").status_code == 200


@pytest.mark.sweep
def test_revoking_ends_the_referees_link_and_guests_who_never_joined(hosting):
    host = hosting()
    idler, player = host.script(), host.guest("dee")
    idler.enter(host.joining_link)
    host.script("ref").post("api/revoke")
    assert [one.attempt("/tally").status_code for one in (idler, player)] == [401, 409]
    host.invite("ref", "--revoke")
    assert host.script().enter(host.referees_link).status_code == 401
