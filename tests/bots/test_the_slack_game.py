"""The game that this project began from, played on without leaving the channel."""

import pytest

from gitnomic.chat.slack_app.manifest import manifest
from gitnomic.model.effects import Closed
from tests.support.chat import discord_schema, slack_schema
from tests.support.chat.party import Party, connect, words
from tests.support.games import gitnomic
from tests.support.live import eventually

SCORES = {"ann": 6, "bob": 3, "cy": 2, "dee": 4, "eve": 1}


def paste(party, member, rules):
    """Discord turns a message that is too long into a file."""
    text = f"!propose\n```{rules}```"
    if party.chat.name == "discord" and len(text) > 2000:
        return party.say(member, "", file=("message.txt", text.encode()))
    return party.say(member, text)


def rules_in_the_topic(party, changes):
    chat = party.chat
    party.await_topic(changes)
    assert len(chat.topics) == changes
    [link] = [word for word in chat.topics[-1].split() if "://" in word]
    [post] = [post for post in chat.posts if post.link == link]
    return post.file[1]


@pytest.mark.sweep
def test_five_players_with_no_forge_play_it_to_a_win(chat, samples, tmp_path):
    root, source = tmp_path / "game", samples / "slack-rules.txt"
    assert gitnomic("init", root, "--from", source, "--rules", "turns").exit_code == 0
    ann, bob, cy, dee, eve = everyone = [chat.member(name) for name in SCORES]
    # The channel has a past, which is no part of this game.
    chat.say(eve, "!join")
    connect(root, chat)
    (tmp_path / "scores.txt").write_text("".join(f"@{n}: {p} points\n" for n, p in SCORES.items()))

    def points():
        return {name: held["points"] for name, held in party.status["players"].items()}

    with Party(chat, root) as party:
        assert len(party.settle()) == 1 and not party.records
        party.say(ann, "!join")
        party.slash(bob, "join")
        party.say(cy, f"{chat.bot.mention} join")
        party.click(dee, party.slash(dee, "")[0], "Join")
        party.say(eve, "!join")
        imported = gitnomic("import", "scores", tmp_path / "scores.txt", "--as", "ann", folder=root)
        assert imported.exit_code == 0, imported.output
        party.say(ann, "!start order=ann,bob,cy,dee,eve turn=bob")
        assert points() == SCORES
        assert "M-6" in rules_in_the_topic(party, 1)

        assert "rolls 1d4" in words(party.slash(eve, "1d4", command="roll"))
        [refusal] = party.say(eve, f"{ann.mention}++")
        assert refusal.to == eve.id and "(rule M-6)" in refusal.text

        # Move C, by the button that came with the call.
        [call] = [post for post in chat.posts if bob.id in post.pings]
        party.click(bob, call, "Pass")
        assert sum(points().values()) == sum(SCORES.values()) + 1 and points()["bob"] == 3

        # Move B: the old paste without M-6, which one random player decides.
        old = source.read_text()
        posts = paste(party, cy, old[: old.index("M-6. ")] + old[old.index("M-7. ") :])
        [called] = [user for post in posts for user in post.pings]
        [decider] = [member for member in everyone if member.id == called]
        card = party.card(1)
        assert decider is not cy and "Repeals rule M-6" in card.text
        assert "Points may only be awarded" in " ".join(card.struck)
        assert len(chat.topics) == 1
        party.click(decider, card, "For")
        assert "Rule M-6" not in rules_in_the_topic(party, 2)
        assert "is adopted" in card.text and card.buttons == []

        # Move A, from the file that the bot gives. It needs everyone.
        [current] = [post.file[1] for post in party.say(dee, "!rules") if post.file]
        edited = current.replace("is permitted.", "is permitted, and encouraged.")
        posts = party.say(dee, "!propose", file=("rules.txt", edited.encode()))
        assert sorted(u for post in posts for u in post.pings) == [
            m.id for m in (ann, bob, cy, eve)
        ]
        card = party.card(2)
        party.click(ann, card, "For")
        party.say(bob, "!vote 2 for")
        party.say(cy, "!vote for", under=card)
        eventually(lambda: "Yet to vote: eve" in card.text)
        assert len(chat.topics) == 2
        party.slash(eve, "vote 2 for")
        assert "and encouraged" in rules_in_the_topic(party, 3)

        # One that is rejected leaves the topic alone.
        idea = "# Tea\n\n## Enact Tea\n\nTea is at four."
        posts = party.fill_in(eve, lambda: chat.slash(eve, "nomic", "propose"), idea)
        [decider] = [member for member in everyone if any(member.id in p.pings for p in posts)]
        party.click(decider, party.card(3), "Against")

        before = points()
        party.say(bob, f"{dee.mention} —")
        assert points() == before | {"dee": before["dee"] - 1}
        assert "Points" in words(party.say(cy, "@plusplus leaderboard"))
        for _ in range(10):
            if party.status["phase"] == "playing":
                posts = party.say(bob, f"{ann.mention}++")
        assert party.status["winners"] == ["ann"] and "ann leads by 10" in words(posts)
        rules_in_the_topic(party, 3)
        closed = [e.proposal.status for r in party.records for e in r.effects if type(e) is Closed]
        assert closed == ["adopted", "adopted", "rejected"]
        assert not any(record.input.account for record in party.records)
        assert party.host.stop() == 0
        party.host.assert_sound()
    if chat.name == "slack":
        assert slack_schema.schema_problems(chat, manifest()) == []
    else:
        assert discord_schema.schema_problems(chat) == []
