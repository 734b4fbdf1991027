"""Plausible ways to give a rule's command."""

import re
from collections.abc import Iterator

from gitnomic.engine.index import Hook
from gitnomic.formats.usage import Slot, written
from gitnomic.model.game import Game
from gitnomic.model.values import Json

_MOST_LINES = 6
_MOST_SPEAKERS = 3
_WORD = re.compile(r"\w[\w-]{0,29}")
# A key of a dict, or an item of a list, is more likely an argument than any other text.
_LISTED = re.compile(rf"""[\[{{,]\s*["']({_WORD.pattern})["']\s*[\]:,]""")


def speakers(game: Game, hook: Hook) -> list[str]:
    """Who might give it. Where players take turns or hold office, state most often names them."""
    referee = [game.referee] if game.referee and hook.entry.who != "players" else []
    if hook.entry.who == "referee":
        return referee
    named = set(_texts(game.state, 2))
    players = sorted(game.playing(), key=lambda name: name not in named)
    return players[:_MOST_SPEAKERS] + referee


def lines(game: Game, hook: Hook, speaker: str) -> list[str]:
    """Between them they have each choice, and each optional part both given and left out."""
    assert hook.signature
    slots, number = hook.signature.slots, max(game.proposals, default=1)
    options = [_words(game, hook, slot, speaker, number) for slot in slots]
    count = min(max(map(len, options), default=1), _MOST_LINES)
    ways = [[words[place % len(words)] for words in options] for place in range(count)]
    if slots and slots[-1].optional:
        ways.append(ways[0][: hook.signature.fewest])
    if hook.signature.regex:
        return [written(hook.entry.name, words) for words in ways if len(words) == len(slots)]
    verb = hook.signature.verb
    start = f"/vote {number} {verb}" if hook.entry.kind == "choice" else f"/{verb}"
    return list(dict.fromkeys(" ".join([start, *words]) for words in ways))


def _words(game: Game, hook: Hook, slot: Slot, speaker: str, number: int) -> list[str]:
    if slot.choices:
        return list(slot.choices)
    if slot.type == "player":
        return [*[name for name in game.playing() if name != speaker][:1], speaker]
    if slot.type in ("int", "count"):
        # A plain number is often a proposal's, and a count seldom is.
        numbers = (number, 1, 2, 0) if slot.type == "int" else (1, number, 2)
        return list(dict.fromkeys(map(str, numbers)))
    if slot.type == "rule":
        return [hook.rule.ref]
    known = [*_texts(hook.rule.settings, 3), *_LISTED.findall(hook.program.source)]
    likely = [word for word in dict.fromkeys(known) if _WORD.fullmatch(word)][: _MOST_LINES - 2]
    return ["an example", *likely[:1]] if slot.type == "text" else [*likely, "example"]


def _texts(table: dict[str, Json], depth: int) -> Iterator[str]:
    """The texts and keys within the values of `table`."""
    values = list(table.values())
    for _ in range(depth):
        inner: list[Json] = []
        for value in values[:100]:
            if isinstance(value, str):
                yield value
            elif isinstance(value, dict):
                yield from list(value)[:100]
                inner += list(value.values())[:100]
            elif isinstance(value, list):
                inner += value[:100]
        values = inner
