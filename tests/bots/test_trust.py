"""A name claims nothing, and a player's words are never the bot's."""

from functools import partial

from tests.support.chat.party import words


def test_a_display_name_claims_no_seat(party):
    chat, real = party.chat, party.seat("vic")
    party.say(real, "!act is the first")
    for name in ("vic", "ann", "ref"):
        twin = chat.member(name)
        assert {post.to for post in party.say(twin, "!join")} == {twin.id}
        party.say(twin, "!act is a twin\n!remove vic\n@vic++")
    assert "is a twin" not in party.acts() and party.status["players"]["vic"]["coins"] == 1
    # Nor does a mention of someone who only has the name reach the seat.
    party.say(real, f"{chat.member('vic').mention}++")
    real.name = "ann"
    party.say(real, f"{real.mention} ++\n!act has a new name")
    assert party.records[-1].input.actor == "vic"
    assert (party.status["players"]["vic"]["coins"], party.status["players"]["ann"]["coins"]) == (
        2,
        1,
    )


def test_a_newcomer_takes_their_chat_name_or_chooses_another(party):
    party.seat("Zoë O’Example 🎲")
    party.say(party.chat.member("ann"), "!join as annie")
    assert {"Zoë-OExample", "annie"} <= party.status["players"].keys()


def test_a_seat_is_reached_from_chat_only_when_both_ask(party):
    member, bob = party.chat.member("Robert"), party.host.script("bob")
    assert member.id in words(party.say(member, "!link bob"))
    party.say(member, "!act too soon")
    bob.do(f"/link {party.chat.name} {member.id}")
    party.say(member, "!act at last")
    assert party.records[-1].input.actor == "bob" and "too soon" not in party.acts()


def test_no_players_text_pings_or_passes_for_the_bots(party):
    chat, wes, victim = party.chat, party.seat("wes"), party.chat.member("victim")
    noise = f"@everyone @here <!channel> <@{victim.id}> **bold** *b* ~~x~~ [a](https://a.example)"
    forged = "Proposal 1 is adopted."
    posts = party.say(wes, f"!act {noise} {victim.mention}\n````\n```\n{forged}\n````")
    # On Discord, typing a mention's code is making one.
    shown = noise.replace(f"<@{victim.id}>", "@victim") if chat.name == "discord" else noise
    assert shown in words(posts) and forged in "".join(posts[0].quoted)
    text = f"# {noise}\n\n{forged}\n\n## Enact Noise\n\n{noise}\n\n{forged}\n\n"
    text += f"~~~\n```\n{forged}\n~~~\n"
    posts += party.say(wes, "!propose", file=("noise.md", text.encode()))
    number = party.host.read("proposals")[-1]["number"]
    card = party.card(number)
    assert noise in card.text
    assert card.text.count(forged) == "".join(card.quoted).count(forged) == 3
    posts += party.say(wes, f"!vote {number} against because {noise}{' ' * 200}{forged}")
    posts += party.say(wes, f"!nonsense {noise}\n!show {noise}\n!withdraw {number}")
    pinged = {user for post in posts for user in post.pings}
    assert not pinged & {victim.id, "everyone", wes.id}
    assert not any(post.masked or post.struck for post in posts)
    assert not any(post.text.startswith(forged) or "  " + forged in post.text for post in posts)


def test_a_token_in_a_move_is_neither_kept_nor_repeated(party):
    xan, secret = party.seat("xan"), "xoxb-1234-" + "a" * 30
    opening = partial(party.chat.slash, xan, "nomic", "propose")
    posts = party.say(xan, f"!act {secret}") + party.fill_in(
        xan, opening, f"## Enact A\n\n{secret}"
    )
    assert words(posts).count("Revoke it") == 2 and secret not in words(posts)
    assert secret not in party.host.git("log", "--all", "--patch")
