"""Whatever the service or the machine does, a move is played once and no message is lost."""

import time

import pytest

from gitnomic.store.store import read_game
from tests.support.chat.party import Party, connect, service, words
from tests.support.games import Local, rule
from tests.support.live import eventually

pytestmark = pytest.mark.sweep

IDEA = "!propose\n```# Tea\n\n## Enact Tea\n\nTea is at four.```"


def test_an_event_that_is_sent_again_is_played_once(party):
    amy, chat = party.seat("amy"), party.chat
    for send, *text in ((chat.say, "!act typed again"), (chat.slash, "nomic", "act tapped again")):
        chat.redeliver(sent := send(amy, *text))
        first = party.settle()
        chat.redeliver(sent)
        assert first and party.settle() == []
    assert party.acts().count("typed again") == party.acts().count("tapped again") == 1


def test_a_double_click_is_one_vote(party):
    ben = party.seat("ben")
    party.say(ben, IDEA)
    number, count = party.host.read("proposals")[-1]["number"], len(party.records)
    party.chat.click(ben, party.card(number), "Against")
    party.click(ben, party.card(number), "Against")
    assert len(party.records) == count + 1
    party.say(ben, f"!withdraw {number}")


def test_an_edited_message_is_not_played_again(party):
    cal, chat = party.seat("cal"), party.chat
    move, talk = chat.say(cal, "!act as first said"), chat.say(cal, "hello")
    party.settle()
    chat.edit(move, "!act as edited")
    chat.edit(talk, "!act out of talk")
    before = chat.connections
    chat.drop()
    party.await_connection(before)
    assert party.settle() == []
    assert party.acts()[-1] == "as first said"


def test_what_a_dropped_connection_missed_is_played_once_and_in_order(party):
    dot, chat = party.seat("dot"), party.chat
    chat.say(dot, "!act missed", deliver=False)
    before = chat.connections
    chat.drop()
    chat.say(dot, "!act in the gap")
    party.await_connection(before)
    party.say(dot, "!act after it")
    assert party.acts()[-3:] == ["missed", "in the gap", "after it"]


def test_a_rate_limit_delays_a_message_and_loses_none(party):
    eli, chat = party.seat("eli"), party.chat
    before = chat.limited
    chat.limit("post", times=1, after=1)
    for count in range(3):
        chat.say(eli, f"!act number {count}")
    assert [post.text for post in party.settle()] == [f"eli acts: number {n}" for n in range(3)]
    assert chat.limited == before + 1


def test_a_message_that_the_service_refuses_is_owned_up_to_and_the_rest_go_on(party):
    flo, chat = party.seat("flo"), party.chat
    chat.blocked = "forbidden"
    notice, after = party.say(flo, "!act forbidden\n!act allowed")
    chat.blocked = ""
    assert "would not take" in notice.text and "allowed" in after.text


def test_after_a_crash_the_history_is_played_once_and_old_buttons_work(own_party):
    party = own_party()
    chat, late = party.chat, party.chat.member("late")
    gil = party.seat("gil")
    party.say(gil, IDEA)
    party.say(late, "!act before joining\n!tally")
    party.say(late, "!join")
    party.say(gil, "!act before the crash")
    party.host.kill()
    chat.page = 100 if chat.name == "discord" else 7
    for count in range(120):
        chat.say(gil, f"!act down {count}" if count % 40 == 0 else f"talk {count}")
    chat.edit(chat.say(gil, "!act innocent"), "!act changed")
    chat.say(late, "!vote against", under=party.card(1))
    party.start()
    posts = party.settle()
    assert party.acts() == ["before the crash", "down 0", "down 40", "down 80"]
    assert party.host.read("proposals")[0]["votes"]["late"] == "against"
    assert [post.to for post in posts] == ["", "", "", gil.id, ""] and "edited" in posts[3].text
    party.click(late, party.card(1), "For")
    eventually(lambda: "For: gil, late" in party.card(1).text)

    # Killed in the middle of its work, and then with all its own notes lost.
    for count in range(20):
        chat.say(gil, f"!act busy {count}")
    eventually(lambda: "busy 3" in party.acts())
    party.host.kill()
    party.start().settle()
    party.host.kill()
    for notes in party.root.glob(".git/gitnomic/live/*.sqlite*"):
        notes.unlink()
    party.start().settle()
    assert party.acts()[4:] == [f"busy {count}" for count in range(20)]
    told = words(chat.posts) + "\n"
    assert all(f"acts: busy {count}\n" in told for count in range(20))
    party.host.assert_sound()


def test_an_outage_or_a_topic_that_must_wait_loses_nothing(own_party):
    party = own_party()
    chat, hob = party.chat, party.seat("hob")
    ann, bob = party.host.script("ann"), party.host.script("bob")
    chat.limit("topic", seconds=600)
    chat.is_down = True
    ann.propose("## Enact Tea\n\nTea is at four.")
    bob.do("/vote 1 for")
    eventually(lambda: "is held up" in party.host.output)
    chat.is_down = False
    party.say(hob, "!vote 1 for")
    eventually(lambda: chat.limited)
    assert "later" in words(party.say(hob, "!act later"))
    assert "is adopted" in party.card(1).text and len(chat.topics) == 1


BRIEF = rule(
    """
    def answer_deadline(p):
        return p.opened + 4

    def answer_outcome(p):
        if now() < p.deadline:
            return wait("There is time.")
        return adopt() if p.tally["for"] > 1 else reject()
    """
)


def test_both_histories_are_played_in_order_before_a_deadline_passes(tmp_path, runner):
    game = Local.new(tmp_path / "game", runner, None, {"1": BRIEF}, seed=None)
    with service("slack") as slack, service("discord") as discord:
        for chat in (slack, discord):
            connect(game.root, chat)
        ivy, jay = slack.member("ivy"), discord.member("jay")
        slack.say(ivy, "!join")
        discord.say(jay, "!join")
        with Party(slack, game.root, "--url", "http://game.example/", env=discord.environ) as party:
            party.settle()
            assert game.cli("do", "--as", "ref", "/start").exit_code == 0
            eventually(lambda: slack.topics and discord.topics)
            assert (
                slack.topics == discord.topics == ["Current rules: http://game.example/versions/0/"]
            )
            party.host.kill()
            for chat, member, text in [
                (slack, ivy, IDEA),
                (discord, jay, "!vote 1 for"),
                (slack, ivy, "!act in time"),
            ]:
                chat.say(member, text)
                time.sleep(0.02)
            time.sleep(5)
            discord.say(jay, "!vote 1 against")
            party.start()
            eventually(lambda: any(record.refusal for record in party.records))
            assert read_game(game.root).outcomes == {1: "adopted"}
            eventually(lambda: all("is adopted" in words(c.posts) for c in (slack, discord)))
