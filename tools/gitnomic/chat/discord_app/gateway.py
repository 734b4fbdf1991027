"""Hearing Discord through discord.py. All of it runs in one event loop."""

import asyncio
import logging
from contextlib import suppress
from typing import Any

import discord
from discord import app_commands, ui

from gitnomic.chat.service import (
    COMMANDS,
    ELSEWHERE,
    FORM_HINT,
    FORM_LABEL,
    FORM_TITLE,
    Attached,
    Ear,
    Heard,
)

FORM_ROOM = 4000

# The library logs each try of an outage with a traceback. Reading the history reports it once.
logging.getLogger("discord").setLevel(logging.CRITICAL)
# It would warn at each start that it lacks the libraries for voice.
discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False

_INTENTS = discord.Intents(guilds=True, guild_messages=True, dm_messages=True, message_content=True)
# An interaction can be answered for 15 minutes.
_ANSWERABLE = 14 * 60
_MOST_NAMES = 10_000


class Gateway(discord.Client):
    """`taps` are the interactions that can still be answered, and `names` what it has seen."""

    def __init__(self, channel: int) -> None:
        # A longer rate limit is raised, so that a topic that must wait holds up no message.
        super().__init__(intents=_INTENTS, max_messages=None, max_ratelimit_timeout=30)
        self.channel, self.tree = channel, app_commands.CommandTree(self)
        self.taps: dict[str, discord.Interaction] = {}
        self.names: dict[str, str] = {}
        self.ear: Ear

        @self.tree.command(name="nomic", description=COMMANDS["nomic"])
        @app_commands.describe(move="Such as join, pass, propose or help")
        async def nomic(interaction: discord.Interaction, move: str = "") -> None:
            await self._tap(interaction, _tapped(interaction, "slash", move))

        @self.tree.command(name="roll", description=COMMANDS["roll"])
        @app_commands.describe(dice="Such as 1d4")
        async def roll(interaction: discord.Interaction, dice: str) -> None:
            await self._tap(interaction, _tapped(interaction, "slash", f"/roll {dice}"))

    async def offer_commands(self, guild: discord.abc.Snowflake) -> None:
        """A server's own commands work at once, and sending the same ones again is free."""
        self.tree.copy_global_to(guild=guild)
        await self.tree.sync(guild=guild)

    def heard(self, message: discord.Message, guild: discord.Guild | None) -> Heard:
        time, text = message.created_at.timestamp(), message.content
        if message.author.bot or message.is_system():
            return Heard("said", "", time, "", message.id)
        for person in (message.author, *message.mentions):
            self._note(person)
        # Typing the bot's name also offers its role, which looks the same.
        if self.user and guild and guild.self_role:
            text = text.replace(guild.self_role.mention, self.user.mention)
        return Heard(
            "said",
            str(message.author.id),
            time,
            text,
            message.id,
            under=(message.reference and message.reference.message_id) or 0,
            is_edited=message.edited_at is not None,
            files=tuple(Attached(f.filename, f.size, f.url) for f in message.attachments),
        )

    def _note(self, person: discord.User | discord.Member) -> None:
        if len(self.names) >= _MOST_NAMES:
            self.names.clear()
        self.names[str(person.id)] = person.display_name

    async def on_connect(self) -> None:
        self.ear.connected()

    async def on_resumed(self) -> None:
        self.ear.connected()

    async def on_disconnect(self) -> None:
        self.ear.dropped()

    async def on_error(self, event: str, /, *args: object, **kwargs: object) -> None:
        logging.getLogger(__name__).exception("An event of Discord's was lost")

    async def on_message(self, message: discord.Message) -> None:
        if message.channel.id == self.channel:
            self.ear.hear(self.heard(message, message.guild))
        elif self._is_astray(message) and not message.author.bot:
            with suppress(discord.HTTPException):
                await message.author.send(ELSEWHERE.format(f"<#{self.channel}>"))

    def _is_astray(self, message: discord.Message) -> bool:
        """Whether it is for the bot. A thread is a channel of its own, with its own history."""
        if isinstance(message.channel, discord.Thread):
            is_move = message.content.startswith("!") or self.user in message.mentions
            return is_move and message.channel.parent_id == self.channel
        return isinstance(message.channel, discord.DMChannel)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """A button or a form carries its own meaning, so it works after a restart."""
        data: Any = interaction.data
        if interaction.type is discord.InteractionType.component:
            await self._tap(interaction, _tapped(interaction, "press", data["custom_id"]))
        elif interaction.type is discord.InteractionType.modal_submit:
            written = data["components"][0]["component"]["value"]
            await self._tap(interaction, _tapped(interaction, "form", data["custom_id"], written))

    async def _tap(self, interaction: discord.Interaction, heard: Heard) -> None:
        # One that comes too late to be answered has been shown as failed, and so is not played.
        with suppress(discord.HTTPException):
            if interaction.channel_id != self.channel:
                elsewhere = ELSEWHERE.format(f"<#{self.channel}>")
                await interaction.response.send_message(elsewhere, ephemeral=True)
            elif command := self.ear.form_for(heard):
                await interaction.response.send_modal(_form(command))
            else:
                await interaction.response.defer(ephemeral=True, thinking=True)
                self._note(interaction.user)
                self.taps[heard.key] = interaction
                asyncio.get_running_loop().call_later(_ANSWERABLE, self.taps.pop, heard.key, None)
                self.ear.hear(heard)


def _tapped(interaction: discord.Interaction, kind: Any, text: str, body: str = "") -> Heard:
    user, time = str(interaction.user.id), interaction.created_at.timestamp()
    under = interaction.message.id if interaction.message else 0
    return Heard(kind, user, time, text, key=str(interaction.id), under=under, body=body)


def _form(command: str) -> ui.Modal:
    form = ui.Modal(title=FORM_TITLE, custom_id=command)
    box = ui.TextInput[ui.Modal](style=discord.TextStyle.paragraph, max_length=FORM_ROOM)
    form.add_item(ui.Label(text=FORM_LABEL, description=FORM_HINT.format(FORM_ROOM), component=box))
    # The library would otherwise keep it, to call it back.
    form.stop()
    return form
