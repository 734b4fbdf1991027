"""Mending a game in which release 0.1.0 let a book's folder and a rule's file have one name."""

from msgspec.structs import replace

from gitnomic.engine.books import fresh_key
from gitnomic.model.game import Game
from gitnomic.model.inputs import Edit
from gitnomic.model.rule import MAIN, slug


def untangled(game: Game) -> Edit | None:
    """The edit that gives each such book another name, if there is one. Any release replays it."""
    rules = game.rules.values()
    files = {"README.md", *(f"{rule.id}.md" for rule in rules if rule.book == MAIN)}
    books, names = {rule.book for rule in rules}, dict[str, str]()
    for book in sorted(books & files):
        names[book] = fresh_key([*books, *names.values()], slug(book, "annex"))
    if not names:
        return None
    moves = ", ".join(f"{old} is now {new}" for old, new in names.items())
    moved = tuple(replace(rule, book=names.get(rule.book, rule.book)) for rule in rules)
    return Edit(f"a book had the name of a file in rules/, so {moves}", moved)
