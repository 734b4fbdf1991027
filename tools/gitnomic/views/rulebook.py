"""The rules in reading order, and as the plain text that players edit and paste back."""

from itertools import groupby

from gitnomic.engine import books
from gitnomic.formats.text import clean, one_line
from gitnomic.model.game import Game
from gitnomic.model.rule import Rule
from gitnomic.views import json_output


def rule_name(rule: Rule) -> str:
    return f"Rule {rule.ref}: {rule.title}" if rule.title else f"Rule {rule.ref}"


def by_book(rules: books.Rules) -> list[tuple[str, str, list[Rule]]]:
    """Each book's id, title and rules, in reading order."""
    titles = books.books(rules)
    grouped = groupby(books.in_reading_order(rules), key=lambda rule: rule.book)
    return [(book, titles[book].title, list(found)) for book, found in grouped]


def as_text(game: Game, title: str, is_overtaken: bool = False) -> str:
    """The proposal form and `play.pasted` read this layout back."""
    stage = f"after proposal {game.edition}" if game.edition else "at the start"
    stage += ", with later changes" if is_overtaken else ""
    parts = [f"{one_line(title)}\nThe rules {stage}."]
    for _, book, rules in by_book(game.rules):
        parts.append(_underlined(one_line(book), "="))
        for rule in rules:
            marks = ", ".join(marks_of(rule, game))
            parts.append(f"{_underlined(rule_name(rule), '-')}\n[{marks}]\n\n{rule.text}")
    return clean("\n\n\n".join(parts) + "\n")


def marks_of(rule: Rule, game: Game) -> list[str]:
    marks = ["mutable" if rule.mutable else "immutable", json_output.enforcement(rule, game)]
    return marks + ([f"revision {rule.revision}"] if rule.revision else [])


def _underlined(heading: str, mark: str) -> str:
    return f"{heading}\n{mark * max(3, min(len(heading), 100))}"
