"""One channel of Discord's, through discord.py."""

import asyncio
import io
from collections.abc import Awaitable, Callable, Collection, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any, TypeVar

import aiohttp
import discord
import yarl
from discord import ui
from discord.gateway import DiscordWebSocket

from gitnomic.chat.channel import Rejected
from gitnomic.chat.discord import MEMBER
from gitnomic.chat.discord_app import markdown
from gitnomic.chat.discord_app.gateway import FORM_ROOM, Gateway
from gitnomic.chat.letters import Letter, Part
from gitnomic.chat.looping import Loop
from gitnomic.chat.service import Attached, Ear, Heard, Later, To
from gitnomic.model.problem import Unavailable

T = TypeVar("T")

# The last is for the topic.
_NEEDED = (
    "view_channel",
    "send_messages",
    "read_message_history",
    "attach_files",
    "manage_channels",
)
_TOKEN = "Reset the token on the app's Bot page, and run `gitnomic connect discord`."
_INTENT = "Switch on Message Content Intent on the app's Bot page."
_NO_CONTENT = "the app may not read what messages say"
_HINTS = {
    10003: "Give the id of a text channel.",
    50001: "Invite the bot to the server, and let it view the channel.",
    50013: "`gitnomic doctor` names the permission that it lacks.",
}
_UNKNOWN_MESSAGE = 10008


@contextmanager
def _asking(is_aside: bool = False) -> Iterator[None]:
    """`is_aside` says that the rest of what the bot does must not wait for this to be mended."""
    try:
        yield
    except discord.RateLimited as limit:
        raise Later("Discord", limit.retry_after) from None
    except discord.LoginFailure:
        raise Unavailable("Discord refuses the bot's token", _TOKEN) from None
    except discord.PrivilegedIntentsRequired:
        raise Unavailable(_NO_CONTENT, _INTENT) from None
    except discord.HTTPException as error:
        if error.status == 429:
            raise Later("Discord", float(error.response.headers.get("Retry-After", 1))) from None
        is_about_this = error.status in (400, 413) or error.code == _UNKNOWN_MESSAGE
        failure = Rejected if is_about_this or (is_aside and error.status < 500) else Unavailable
        hint = _TOKEN if error.status == 401 else _HINTS.get(error.code, "")
        raise failure(f"Discord answered {error.status}, with code {error.code}", hint) from None
    except (discord.DiscordException, aiohttp.ClientError, OSError, CancelledError) as error:
        raise Unavailable(f"cannot reach Discord ({type(error).__name__})") from None


def _options(letter: Letter) -> dict[str, Any]:
    view = ui.View(timeout=None)
    for button in letter.buttons:
        view.add_item(ui.Button(label=button.label, custom_id=button.value))
    # The library would otherwise keep it, to call it back.
    view.stop()
    pinged = [discord.Object(int(user)) for user in letter.pings]
    allowed = discord.AllowedMentions(everyone=False, users=pinged, roles=False, replied_user=False)
    return {"content": markdown.content(letter.parts), "allowed_mentions": allowed, "view": view}


class DiscordService:
    name, room, form_room = "discord", 2000, FORM_ROOM

    def __init__(self, token: str, channel: str, url: str = "") -> None:
        if channel and not MEMBER.fullmatch(channel):
            raise Unavailable("chat.discord_channel is not a channel's id", _HINTS[10003])
        if url:
            # The library keeps its addresses in its classes.
            discord.http.Route.BASE = f"{url.rstrip('/')}/api/v10"
            DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(url.replace("http", "ws", 1)) / "gateway"
        self._token, self._loop, self._signing_in = token, Loop("discord"), asyncio.Lock()
        self._client = Gateway(int(channel or 0))
        self._channel = self._client.get_partial_messageable(self._client.channel)

    async def _sign_in(self) -> None:
        async with self._signing_in:
            if self._client.application is None:
                try:
                    await self._client.login(self._token)
                except Exception:
                    # Each try opens a session of its own.
                    await self._client.http.close()
                    self._client.http.connector = discord.utils.MISSING
                    raise

    def _ask(self, work: Callable[[], Awaitable[T]], is_aside: bool = False) -> T:
        async def asking() -> T:
            with _asking():
                await self._sign_in()
            with _asking(is_aside):
                return await work()

        with _asking():
            return self._loop.start(asking()).result()

    def _application(self) -> discord.AppInfo:
        self._ask(self._sign_in)
        assert self._client.application
        return self._client.application

    def _require_intent(self) -> None:
        """Without it each message would seem empty, and be passed over for good."""
        flags = self._application().flags
        if not (flags.gateway_message_content or flags.gateway_message_content_limited):
            self._client._application = None
            raise Unavailable(_NO_CONTENT, _INTENT)

    @property
    def me(self) -> str:
        self._application()
        return str(self._client.user and self._client.user.id)

    def invitation_link(self) -> str:
        rights = discord.Permissions(**dict.fromkeys(_NEEDED, True))
        return discord.utils.oauth_url(self._application().id, permissions=rights)

    def size(self, parts: Sequence[Part]) -> int:
        return markdown.size(parts)

    def is_id(self, user: str) -> bool:
        return bool(MEMBER.fullmatch(user))

    def position_at(self, time: float) -> int:
        return discord.utils.time_snowflake(datetime.fromtimestamp(time, UTC))

    async def _text_channel(self) -> discord.TextChannel:
        channel = await self._client.fetch_channel(self._client.channel)
        if not isinstance(channel, discord.TextChannel):
            raise Unavailable("that is not a text channel of a server", _HINTS[10003])
        return channel

    async def _guild(self) -> discord.Guild:
        return await self._client.fetch_guild((await self._text_channel()).guild.id)

    def examine(self, is_live: bool) -> str:
        async def look(me: int) -> tuple[str, discord.Permissions]:
            guild = await self._guild()
            channel = await guild.fetch_channel(self._client.channel)
            return channel.name, channel.permissions_for(await guild.fetch_member(me))

        self._require_intent()
        me = int(self.me)
        name, rights = self._ask(lambda: look(me))
        if lacking := [n.replace("_", " ").title() for n in _NEEDED if not getattr(rights, n)]:
            hint = "Allow it under the channel's Permissions."
            raise Unavailable(f"in #{name} the bot lacks {' and '.join(lacking)}", hint)
        return f"#{name}"

    def listen(self, ear: Ear) -> None:
        self._client.ear = ear
        self._loop.start(self._stay_connected(ear))

    async def _stay_connected(self, ear: Ear) -> None:
        """The library mends a dropped connection. This is for what it gives up on."""
        pause = 2
        while True:
            try:
                with _asking():
                    await self._sign_in()
                    await self._client.offer_commands((await self._text_channel()).guild)
                    await self._client.connect()
                    return
            except Unavailable as failure:
                ear.failed(failure)
            except AttributeError:
                # The library means to resume after a first connection that failed, and cannot.
                ear.failed(Unavailable("cannot reach Discord's gateway"))
            if self._client.is_closed():
                return
            await asyncio.sleep(pause := min(2 * pause, 300))

    def history(self, after: int, threads: Collection[int] | None = None) -> list[Heard]:
        """A reply is in the channel itself, and a thread is another channel."""

        async def read() -> list[Heard]:
            pages = self._channel.history(
                limit=None, after=discord.Object(after), oldest_first=True
            )
            found = [message async for message in pages]
            guild = await self._guild() if any(one.raw_role_mentions for one in found) else None
            return [self._client.heard(message, guild) for message in found]

        self._require_intent()
        return self._ask(read)

    def plain(self, text: str, mention: Callable[[str], str]) -> str:
        return markdown.plain(text, mention)

    def name_of(self, user: str) -> str:
        known = self._client.names.get(user)
        return known or self._ask(lambda: self._client.fetch_user(int(user)), True).display_name

    def download(self, file: Attached) -> bytes:
        return self._ask(lambda: self._client.http.get_from_cdn(file.url), is_aside=True)

    async def _post(self, to: To, **options: Any) -> discord.Message:
        if tap := self._client.taps.get(to.key):
            return await tap.followup.send(
                ephemeral=True, wait=True, suppress_embeds=True, **options
            )
        if to.user:
            direct = await self._client.create_dm(discord.Object(int(to.user)))
            return await direct.send(suppress_embeds=True, **options)
        if to.under:
            above = self._channel.get_partial_message(to.under)
            options["reference"] = above.to_reference(fail_if_not_exists=False)
        return await self._channel.send(suppress_embeds=True, **options)

    def send(self, to: To, letter: Letter) -> int:
        return self._ask(lambda: self._post(to, **_options(letter)), bool(to.user)).id

    def edit(self, position: int, letter: Letter) -> None:
        self._ask(lambda: self._channel.get_partial_message(position).edit(**_options(letter)))

    def attach(self, to: To, name: str, text: str) -> str:
        """A file's own address expires, so this gives its message's."""

        async def post() -> str:
            file = discord.File(io.BytesIO(text.encode()), name)
            sent = await self._post(to, file=file, allowed_mentions=discord.AllowedMentions.none())
            if to.user:
                return ""
            return (await self._text_channel()).get_partial_message(sent.id).jump_url

        return self._ask(post, is_aside=True)

    def set_topic(self, link: str) -> None:
        topic = f"Current rules: {link}"
        self._ask(lambda: self._client.http.edit_channel(self._channel.id, topic=topic))

    def close(self) -> None:
        self._loop.close(self._client.close())
