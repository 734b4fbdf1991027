"""Sending values into Starlark and back.

The binding converts a value leaf by leaf through Python's `json`, which took half the time of a
vote. One string that Starlark decodes itself is many times quicker.
"""

import msgspec

from gitnomic.model.values import Json

_MARK = "\0"
# Starlark's decoder turns a long integer into a float, and reads one special key as a number.
_DIGITS = bytes.maketrans(b"123456789", b"0" * 9)


class Part(dict[str, Json]):
    """Some fields of one of the kernel's structs. However few, they cross as the whole would."""


def packed(value: Json) -> Json:
    """`value` in the form that `opened__` undoes. Its maps must have text keys, in order."""
    if isinstance(value, str):
        return _MARK + msgspec.json.encode(value).decode() if value.startswith(_MARK) else value
    return _as_text(value) if isinstance(value, list | dict) and len(value) >= 4 else value


def _as_text(value: Json) -> Json:
    text = msgspec.json.encode(value)
    misread = b"0" * 19 in text.translate(_DIGITS) or b"$serde" in text
    return value if misread else _MARK + text.decode()


def opened(value: Json) -> Json:
    """What a hook returned, undoing `packed__`."""
    if isinstance(value, str) and value.startswith(_MARK):
        return msgspec.json.decode(value[1:])
    return value


def packed_argument(value: Json) -> Json:
    """What one rule passes to another may be any Starlark data, so only structs are packed."""
    if isinstance(value, Part):
        return _as_text(value)
    plain = isinstance(value, str) or (isinstance(value, dict) and "struct__" in value)
    return packed(value) if plain else value
