"""What a button means. It carries that itself, so that it outlasts the bot that posted it."""

from contextlib import suppress

import msgspec
from msgspec import Struct

from gitnomic.chat.letters import Button
from gitnomic.formats.text import abridged, one_line

# The least that any of the services allows.
_VALUE, _LABEL, MOST = 100, 70, 25


class Press(Struct, frozen=True, array_like=True):
    """A command, perhaps about the `revision` of a proposal that was on show.

    With no command it is the option in `place` of the poll `number`, as an option may be long.
    """

    command: str
    number: int = 0
    revision: int = 0
    place: int = 0


def buttons(choices: list[tuple[str, Press]]) -> tuple[Button, ...]:
    """Those that fit. Whatever a button does can also be typed."""
    found = {msgspec.json.encode(press).decode(): label for label, press in choices}
    fitting = [(label, value) for value, label in found.items() if len(value.encode()) <= _VALUE]
    return tuple(Button(abridged(one_line(text), _LABEL), value) for text, value in fitting[:MOST])


def read(value: str) -> Press:
    with suppress(ValueError):
        return msgspec.json.decode(value, type=Press)
    return Press("/status")
