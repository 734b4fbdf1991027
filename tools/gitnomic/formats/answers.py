"""An answer to a poll as people write it: `blue, "dark red"`."""

import re
from collections.abc import Sequence

from gitnomic.formats.text import one_line, straight
from gitnomic.model.values import folded

_WORD = re.compile(r'"([^"]*)"|(\S+)')
_BETWEEN = ",;>.!"


class NoSuchOption(ValueError):
    """Its argument is the word."""


def key_of(option: str) -> str:
    """What two spellings of one option have in common."""
    return folded(one_line(straight(option)))


def read_answer(text: str, options: Sequence[str]) -> list[str]:
    """The options that `text` names, in its order and as the poll spells them."""
    by_key = {key_of(option): option for option in options}

    def named(word: str) -> str | None:
        # A mark in front may change the meaning, as in `.5` or `!object`.
        bare = word.rstrip(_BETWEEN + " ").lstrip()
        spellings = (word, word[:-1] if word[-1:] in _BETWEEN else word, bare, bare.lstrip("@"))
        return next((by_key[key] for key in map(key_of, spellings) if key in by_key), None)

    text = straight(text)
    if whole := named(text):
        return [whole]
    parts = [named(part) for part in re.split("[,;>]", text)]
    if all(parts):
        return [part for part in parts if part]
    found = []
    for quoted, plain in _WORD.findall(text):
        if option := named(quoted or plain):
            found.append(option)
        elif (quoted or plain).strip(_BETWEEN):
            raise NoSuchOption(quoted or plain)
    return found
