"""Which state the rules in force still use."""

import re
from collections.abc import Iterable, Iterator

from gitnomic.model.fold import name_of
from gitnomic.model.game import Game
from gitnomic.model.rule import Rule
from gitnomic.model.values import Json

_DECLARED = re.compile(r"""\b(stat|shared)\(\s*["']([^"'.]+)""")
_STAT = re.compile(r"""\bstat\(\s*["']([\w.]+)["']""")
_EXAMPLE = re.compile(r"(?ims)^(`{3,}+|~{3,}+) *example\b.*?(?:^\1|\Z)")


def unused(game: Game, root: str, names: list[str], repealed: Iterable[Rule] = ()) -> list[str]:
    """Those of the names under `root` (`state` or `players`) that no rule in force uses.

    A rule uses what it has written to, declares, or names in a setting. What only people have
    written to is in use while its prose names it. A rule that was just `repealed` has the better
    claim to a word, unless the other has it in backticks.
    """
    rules, call = game.rules.values(), "shared" if root == "state" else "stat"
    codes = (code.text for rule in rules for code in rule.code)
    named = {name for code in codes for kind, name in _DECLARED.findall(code) if kind == call}
    named.update(word for rule in rules for word in _texts(rule.settings))

    def is_used(name: str) -> bool:
        if keepers := _keepers(game, root, name):
            return any(key in game.rules for key in keepers)
        if _is_named(rules, rf"`(?:[\w*]+\.)*{re.escape(name)}[`.]"):
            return True
        return _is_in_prose(rules, name) and not _is_in_prose(repealed, name)

    return [name for name in names if name not in named and not is_used(name)]


def declared_stats(rules: Iterable[Rule]) -> set[str]:
    """The players' numbers that the rules' code names, as told without running it."""
    return {name for rule in rules for code in rule.code for name in _STAT.findall(code.text)}


def abandoned(game: Game, names: list[str]) -> list[str]:
    """The players' stats that repealed rules left behind, and that nothing speaks of any more."""
    kept = {name: _keepers(game, "players", name) for name in names}
    left = [name for name, keys in kept.items() if keys and not any(k in game.rules for k in keys)]
    return (
        [n for n in unused(game, "players", left) if not _is_in_prose(game.rules.values(), n)]
        if left
        else []
    )


def _keepers(game: Game, root: str, name: str) -> tuple[str, ...]:
    return game.keepers.get(name_of((root, name, name)), ())


def _is_in_prose(rules: Iterable[Rule], name: str) -> bool:
    words = re.escape(name).replace("_", "[_ ]")
    return _is_named(rules, rf"\b{words}s?\b")


def _is_named(rules: Iterable[Rule], pattern: str) -> bool:
    texts = (_EXAMPLE.sub("", rule.text) for rule in rules)
    return any(re.search(pattern, text, re.IGNORECASE) for text in texts)


def _texts(value: Json) -> Iterator[str]:
    """Every text in a rule's settings, with the keys of any map that a setting holds."""
    for item in value.values() if isinstance(value, dict) else value:
        if isinstance(item, dict):
            yield from item
        if isinstance(item, dict | list):
            yield from _texts(item)
        elif isinstance(item, str):
            yield item
