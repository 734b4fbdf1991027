"""Time is whole seconds since 1970, UTC. This reads and writes it for people."""

import re
from datetime import UTC, datetime

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
# The last moment that can be written as a date.
LATEST = 253_402_300_799
# A rehearsal starts at a fixed moment, so that one seed always gives one game.
REHEARSAL_START = 1_767_225_600

_UNITS = {"w": 7 * DAY, "d": DAY, "h": HOUR, "m": MINUTE, "s": 1}
_SPAN = re.compile(
    r"\s*(\d{1,9})\s*(w(?:eeks?)?|d(?:ays?)?|h(?:ours?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)"
)


def iso(time: int) -> str:
    return datetime.fromtimestamp(time, UTC).isoformat().replace("+00:00", "Z")


def readable(time: int) -> str:
    return datetime.fromtimestamp(time, UTC).strftime("%Y-%m-%d %H:%M UTC")


def duration(text: str) -> int | None:
    """The seconds in `3d`, `1d 12h` or `2 weeks`; None if it is no duration."""
    text = text.lower()
    spans = _SPAN.findall(text)
    if not spans or _SPAN.sub("", text).strip():
        return None
    return sum(int(count) * _UNITS[unit[0]] for count, unit in spans)
