import asyncio
import contextlib
import functools
import io

import discord
import pytest
import yarl
from discord import app_commands, ui
from discord.gateway import DiscordWebSocket

from tests.support.chat.discord import FakeGuild
from tests.support.chat.discord_markdown import show
from tests.support.chat.discord_schema import schema_problems
from tests.support.chat.room import Post

INTENTS = discord.Intents(guilds=True, guild_messages=True, dm_messages=True, message_content=True)


class Bot(discord.Client):
    def __init__(self):
        super().__init__(intents=INTENTS, guild_ready_timeout=0.01)
        self.heard = asyncio.Queue()

    async def before_identify_hook(self, shard_id, *, initial=False):
        """discord.py would wait five seconds before a second IDENTIFY."""

    async def on_message(self, message):
        if message.author != self.user:
            self.heard.put_nowait(message)

    async def on_interaction(self, interaction):
        self.heard.put_nowait(interaction)


@pytest.fixture
def chat(monkeypatch):
    with FakeGuild(now=lambda: 1_800_000_000) as chat:
        gateway = yarl.URL(chat.url).with_scheme("ws") / "gateway"
        monkeypatch.setattr(discord.http.Route, "BASE", chat.url + "/api/v10")
        monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", gateway)
        yield chat


def run(test):
    @functools.wraps(test)
    def wait(**fixtures):
        asyncio.run(asyncio.wait_for(test(**fixtures), 20))

    return wait


@contextlib.asynccontextmanager
async def connected(chat):
    async with Bot() as bot:
        await bot.login(chat.token)
        listening = asyncio.create_task(bot.connect())
        await bot.wait_until_ready()
        yield bot, await bot.fetch_channel(int(chat.channel))
    await listening


async def refusal(request):
    with pytest.raises(discord.HTTPException) as caught:
        await request
    return caught.value.status, caught.value.code


def view_of(*labels):
    view = ui.View()
    for label in labels:
        view.add_item(ui.Button(label=label, custom_id=label.lower()))
    return view


@run
async def test_messages_go_both_ways(chat):
    ann, bob = chat.member("Ann"), chat.member("Bob")
    async with connected(chat) as (bot, channel):
        sent = chat.say(ann, f"{chat.bot_role.mention} {bob.mention}++", file=("a b.md", b"Idea"))
        heard = await bot.heard.get()
        assert (heard.clean_content, heard.author.display_name) == ("@Nomic @Bob++", "Ann")
        assert await heard.attachments[0].read() == b"Idea"

        only_bob = discord.AllowedMentions.none()
        only_bob.users = [discord.Object(bob.id)]
        file = discord.File(io.BytesIO(b"Rules"), "rules.md")
        words = f"<@{ann.id}> <@{bob.id}> @everyone"
        reply = await heard.reply(words, file=file, allowed_mentions=only_bob, nonce="once")
        await channel.send("Again", nonce="once")
        [post] = chat.posts
        assert (post.text, post.pings, post.under) == ("@Ann @Bob @everyone", [bob.id], sent.id)
        assert (post.file, post.link) == (("rules.md", "Rules"), reply.jump_url)
        await reply.edit(content="@here")
        assert (post.pings, post.edits) == ([bob.id, ann.id, "everyone"], 1)

        chat.whisper(ann, "Hand?")
        assert (await bot.heard.get()).guild is None
        await (await bot.fetch_user(int(ann.id))).send("A card")
        assert (chat.posts[-1].to, chat.posts[-1].is_direct) == (ann.id, True)
        await channel.edit(topic="Turn 1")
        assert chat.topics == ["Turn 1"]
    assert schema_problems(chat) == []


@run
async def test_history_is_paged_and_needs_the_intent(chat):
    ann = chat.member("Ann")
    sent = [chat.say(ann, str(number)) for number in range(103)]
    chat.edit(sent[1], "Changed")
    chat.delete(sent[2])
    async with connected(chat) as (_, channel):
        after = discord.Object(sent[0].id)
        found = [each async for each in channel.history(limit=None, after=after)]
        assert [each.content for each in found] == ["Changed", *map(str, range(3, 103))]
        assert [bool(each.edited_at) for each in found[:2]] == [True, False]
        chat.has_intent = False
        assert {each.content async for each in channel.history()} == {""}
    async with Bot() as bot:
        with pytest.raises(discord.PrivilegedIntentsRequired):
            await bot.start(chat.token)


@run
async def test_a_resumed_session_gets_what_it_missed_and_a_new_one_does_not(chat):
    ann = chat.member("Ann")
    async with connected(chat) as (bot, _):
        chat.drop()
        assert not chat.is_connected
        chat.say(ann, "Unsent", deliver=False)
        kept = chat.say(ann, "Kept")
        assert (await bot.heard.get()).content == "Kept"
        chat.drop(resumable=False)
        chat.say(ann, "Lost")
        await bot.wait_for("ready")
        chat.redeliver(kept)
        assert (await bot.heard.get()).content == "Kept"
        assert (chat.is_connected, chat.connections) == (True, 4)


@run
async def test_a_command_a_button_and_a_form(chat):
    ann, guild = chat.member("Ann"), discord.Object(chat.guild)
    async with connected(chat) as (bot, channel):
        tree = app_commands.CommandTree(bot)

        @tree.command(description="Play", guild=guild)
        async def nomic(interaction, text: str = ""):
            pass

        await tree.sync(guild=guild)
        chat.slash(ann, "nomic", f"give {ann.mention}")
        asked = await bot.heard.get()
        assert asked.namespace.text == f"give <@{ann.id}>"
        assert await refusal(asked.followup.send("Early")) == (404, 10015)
        await asked.response.defer(ephemeral=True)
        await asked.followup.send("First")
        await asked.followup.send("Second")
        assert [(post.text, post.to) for post in chat.posts] == [("First", ann.id), ("Second", "")]

        ballot = await channel.send("Vote", view=view_of("Amend"))
        post, old = chat.posts[-1], chat.snapshot(chat.posts[-1])
        await ballot.edit(view=None)
        assert post.buttons == []
        chat.click(ann, post, "Amend", as_of=old)
        form, field = ui.Modal(title="Amend"), ui.TextInput(max_length=4)
        await (await bot.heard.get()).response.send_modal(
            form.add_item(ui.Label(text="Text", component=field))
        )
        sent = chat.submit(ann, "Too long")
        await (await bot.heard.get()).response.send_message("Done", ephemeral=True)
        assert (field.value, chat.posts[-1].to) == ("Too ", ann.id)
        chat.redeliver(sent)
        assert await refusal((await bot.heard.get()).response.defer()) == (400, 40060)
        chat.patience = 0
        chat.slash(ann, "nomic")
        assert await refusal((await bot.heard.get()).response.defer()) == (404, 10062)
    assert schema_problems(chat) == []


@run
async def test_refusals_that_are_not_the_bots_fault_are_not_violations(chat):
    ann = chat.member("Ann")
    async with connected(chat) as (bot, channel):
        chat.limit("post", times=2, seconds=0.01, after=1)
        await channel.send("One")
        await channel.send("Two")
        assert (chat.limited, len(chat.posts)) == (2, 2)
        chat.topic_changes, bot.http.max_ratelimit_timeout = 1, 30
        await channel.edit(topic="One")
        with pytest.raises(discord.RateLimited, match="600"):
            await channel.edit(topic="Two")

        chat.blocked, ann.takes_private_messages = "spam", False
        assert await refusal(channel.send("Some spam")) == (400, 200000)
        assert await refusal((await bot.fetch_user(int(ann.id))).send("Hello")) == (403, 50007)
        chat.permissions.remove("send_messages")
        assert await refusal(channel.send("Hello")) == (403, 50013)
        guild = await bot.fetch_guild(int(chat.guild))
        own = await guild.fetch_member(bot.user.id)
        rights = (await guild.fetch_channel(channel.id)).permissions_for(own)
        assert (rights.view_channel, rights.send_messages) == (True, False)
        chat.is_member = False
        assert await refusal(bot.fetch_channel(channel.id)) == (403, 50001)
        chat.is_down = True
        assert await refusal(bot.fetch_channel(channel.id)) == (503, 0)


@run
async def test_broken_limits_are_refused_and_recorded(chat):
    async with connected(chat) as (bot, channel):
        await channel.send("x" * 2000, view=view_of("x" * 80))
        chat.click(chat.member("Ann"), chat.posts[0], "x" * 80)
        form = ui.Modal(title="x" * 46).add_item(ui.TextInput(label="Text"))
        requests = {
            "content has length 2001": channel.send("x" * 2001),
            "content is empty": channel.send(" "),
            "label has length 81": channel.send(view=view_of("x" * 81)),
            "custom_id is not unique": channel.send(view=view_of("Yes", "YES")),
            "file has length": channel.send(file=discord.File(io.BytesIO(bytes(11 << 20)), "a")),
            "topic has length 1025": channel.edit(topic="x" * 1025),
            "title has length 46": (await bot.heard.get()).response.send_modal(form),
        }
        for words, request in requests.items():
            assert await refusal(request) == (400, 50035)
            assert words in chat.violations.pop()
    assert len(chat.posts) == 1
    chat.requests.append(("GET", "/channels/1/nothing", None))
    problems = [problem.split(": ")[1] for problem in schema_problems(chat)]
    assert problems == ["components.0.components.0.label", "data.title", "not in the spec"]


def test_markdown_is_read_as_a_member_sees_it():
    post = Post("1")
    lines = [
        "# Rule",
        r"> ~~old~~ **new \*** <@7>",
        r"\> 2 * 3 * a_b_c `**x**` [here](https://example.com/a) <https://example.com/b>",
        "```diff\n+ `\u200b``\n```",
    ]
    show(post, "\n".join(lines), {"7": "Ann"}.get)
    assert post.text.splitlines() == [
        "Rule",
        "old new * @Ann",
        "> 2 * 3 * a_b_c **x** here https://example.com/b",
        "+ ```",
    ]
    assert (post.strong, post.struck) == (["Rule", "new *"], ["old"])
    assert (post.quoted, post.code) == (["old new * @Ann"], ["**x**", "+ ```"])
    assert post.masked == ["https://example.com/a"]
