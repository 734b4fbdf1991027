import json
from xml.etree import ElementTree

from tests.site.test_pages import ATOM
from tests.support.games import CHECKOUT
from tests.support.sites import words


def test_a_proposal_shows_what_each_voter_said_what_it_comes_to_and_why(series):
    assert "Against | cy, di" in series.text("proposals/2/", ".gn-ballots > *")
    cy, di = series.page("proposals/2/").select("#said li")
    assert words(cy.q) == f"M-1 is fine {series.markup}"
    assert cy.q.a["href"].endswith("rules/M-1/")
    assert (words(di.b), words(di.select_one(".gn-badge"))) == ("back @cy", "against")
    assert not series.page("proposals/1/").select("#said")


def test_an_open_proposal_with_no_pull_request_offers_every_way_to_vote(series):
    issue = "https://github.com/example/game/issues/1"
    assert series.links("proposals/2/")["the pinned issue"] == issue
    commands = series.text("proposals/2/", ".gn-box code").split(" | ")
    assert commands == ["/vote 2 for", "against", "/vote 2 back @WHOM", "/unvote 2"]
    assert not series.page("proposals/1/").select("#ways")


def test_the_play_page_offers_proposing_in_a_comment_and_links_to_the_library(series):
    assert "/propose" in series.text("play/", ".gn-steps code")
    [link] = series.links("play/", "#library a").values()
    folder = link.removeprefix("https://github.com/example/game/tree/main/")
    assert (CHECKOUT / folder / "polls.md").is_file()


def test_an_open_poll_says_how_to_answer_and_who_has_yet_to(series):
    assert series.text("polls/3/", ".gn-options code").endswith("/answer 3 plain")
    assert "Name one." in series.text("polls/3/", "#how + p")
    assert series.text("polls/3/", ".gn-ballots dd") == "ann, cy, di, ed"
    assert series.page("polls/3/").select_one(".gn-notice time")["datetime"] == (
        "2026-01-11T01:00:00Z"
    )


def test_a_closed_poll_has_its_answers_tally_result_and_dice(series):
    [winner] = series.table.json("polls")[0]["winners"]
    assert series.text("polls/1/", "tbody td") == "bob | red | cy | sky blue, green"
    tally = {
        words(row.dt): words(row.dd) for row in series.page("polls/1/").select(".gn-tally div")
    }
    assert tally == {"red": "1", "sky blue": "1", "green": "0"}
    assert series.text("polls/1/", ".gn-options li:has(.gn-badge)") == f"{winner} Winner"
    assert "(d2) rehearsal dice" in series.text("polls/1/", ".gn-effects")
    assert series.text("polls/1/", "#closing + p") == "Lots are drawn among 2."
    assert series.links("polls/1/", ".gn-head a")["rule M-8"] == "rules/M-8/"
    assert not series.page("polls/1/").select("#how, code")
    assert not series.page("polls/2/").select(".gn-badge, #effects, #closing")


def test_polls_are_listed_and_an_open_one_is_put_before_those_who_must_answer(series):
    assert list(series.links("polls/", ".gn-lead, td a").values()) == [
        f"polls/{number}/" for number in (3, 2, 1)
    ]
    assert list(series.links("", "#polls .gn-lead").values()) == ["polls/3/"]
    assert "polls/3/" in series.links("players/cy/", "#to-do + ul a").values()
    assert "polls/3/" not in series.links("players/bob/").values()


def test_polls_are_in_the_news_the_feed_the_search_and_the_digest(series):
    assert {"polls/1/", "polls/2/", "polls/3/"} <= set(series.links("events/").values())
    links = ElementTree.parse(series.folder / "feed.xml").findall("entry/link", ATOM)
    assert [link.get("href") for link in links].count("./polls/1/") == 2
    index = json.loads((series.folder / "search/search_index.json").read_text())["docs"]
    assert [entry["location"] for entry in index if "sky blue" in entry["text"]] == ["polls/1/"]
    plain = (series.folder / "digest.txt").read_text(encoding="utf-8-sig")
    assert plain == series.table.cli("digest").stdout
    assert "\n    /answer 3 plain\n" in plain
    assert "/answer" not in series.table.cli("digest", "--brief").stdout
    assert "polls/3/" in series.links("digest/").values()


def test_a_game_with_no_poll_round_or_secret_shows_no_sign_of_them(site):
    folders = ("polls/", "rounds/", "seal/")
    assert not [address for address in site.addresses() if address.startswith(folders)]
    for address in ("", "events/", "digest/", "play/"):
        assert not site.whole(address).select("#polls, #round, #secrets, [href$='polls/']")


def test_markup_is_text_in_ballots_polls_and_rounds(series):
    for address in series.addresses():
        assert not series.whole(address).select("img, [onerror], top, #gn-main script"), address
    for address in ("", "polls/", "polls/3/", "rounds/", "rounds/2/", "proposals/2/", "digest/"):
        assert series.markup in series.text(address), address
