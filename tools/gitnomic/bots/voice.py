"""Getting a letter through: in several messages or as a file if need be, and in spite of limits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from gitnomic.bots.paging import pages
from gitnomic.chat.channel import Rejected
from gitnomic.chat.letters import Letter, Part, as_text, block, line
from gitnomic.chat.service import Service, To

# Past the first, a letter is attached. Where no file is taken, it is sent up to the second.
_MOST_PAGES, _MOST_WITHOUT_FILES = 3, 15
_REFUSED = "{} would not take a message of the bot's here. What it told of is in the game's log."


class Reply(NamedTuple):
    """With a `file`, by name and text. One that `is_secret` is never said in the channel."""

    letter: Letter
    is_private: bool = False
    file: tuple[str, str] | None = None
    is_secret: bool = False


@dataclass(frozen=True)
class Voice:
    """`patiently` makes a call, and makes it again for as long as its owner can wait."""

    service: Service
    patiently: Callable[..., Any]
    warn: Callable[[str], None]

    def say(self, to: To, letter: Letter) -> int:
        """Gives the position of the last message, if there is one."""
        found = list(
            islice(pages(letter.parts, self.service.size, self.service.room), _MOST_PAGES + 1)
        )
        if len(found) <= _MOST_PAGES:
            for page in found[:-1]:
                self.send(to, Letter(tuple(page)))
            return self.send(to, Letter(tuple(found[-1]), letter.buttons)) if found else 0
        self.send(to, Letter(tuple(found[0])))
        self.attach(to, "message.txt", as_text(letter.parts), letter.parts, sent=1)
        # Whoever is called is named last, and must be pinged all the same.
        calls = [part for part in letter.parts if Letter((part,)).pings]
        return self.say(
            to,
            Letter((line("That was long, so the whole of it is above."), *calls), letter.buttons),
        )

    def reply(self, asker: To, reply: Reply) -> None:
        """What was asked with a tap is answered to the asker alone."""
        to = asker if reply.is_private or asker.key else To()
        if reply.is_secret:
            self.send(
                to, reply.letter, otherwise="The bot cannot write to you alone. Try /nomic web."
            )
            return
        self.say(to, reply.letter)
        if reply.file:
            self.attach(to, *reply.file)

    def send(self, to: To, letter: Letter, otherwise: str = "") -> int:
        """One message. Gives its position, or 0 if the service will never take it."""
        try:
            return int(self.patiently(lambda: self.service.send(to, letter)))
        except Rejected as refusal:
            if to.user:
                # They take no direct messages, and would otherwise hear nothing at all.
                self.send(To(), Letter((line(otherwise),)) if otherwise else letter)
            elif letter.parts != (notice := (line(_REFUSED.format(self.service.name.title())),)):
                self.warn(f"{refusal} to one message, which is dropped")
                self.send(To(), Letter(notice))
            return 0

    def attach(
        self, to: To, name: str, text: str, parts: Sequence[Part] = (), sent: int = 0
    ) -> str:
        """Gives its address. If it is refused, `parts` are sent, but for the pages `sent`."""
        try:
            return str(self.patiently(lambda: self.service.attach(to, name, text)))
        except Rejected as refusal:
            self.warn(f"a file was not taken, and is sent as messages: {refusal}")
        every = pages(parts or [block(text)], self.service.size, self.service.room)
        for page in islice(every, sent, _MOST_WITHOUT_FILES):
            self.send(to, Letter(tuple(page)))
        if next(every, None):
            self.send(
                to, Letter((line("The rest is too long for this channel, and is on the site."),))
            )
        return ""
