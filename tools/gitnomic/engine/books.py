"""Finding, ordering and numbering rules."""

import re
from collections.abc import Iterable, Mapping
from itertools import count

from gitnomic.formats.text import one_line, straight
from gitnomic.model.problem import suggest
from gitnomic.model.rule import MAIN, Book, Rule, id_order, is_device, slug
from gitnomic.model.values import folded

Rules = Mapping[str, Rule]


class NoSuchRule(ValueError):
    """Its arguments are a message and a hint."""

    def __str__(self) -> str:
        return str(self.args[0])


class MisspeltRule(NoSuchRule):
    """Its hint names the rule that was most likely meant."""


def books(rules: Rules) -> dict[str, Book]:
    """Every book that holds a rule or that a rule declares, highest rank first."""
    names = {rule.book for rule in rules.values()}
    found = {name: Book(name.replace("-", " ").capitalize()) for name in names}
    found[MAIN] = Book("Rules", 0)
    for rule in rules.values():
        found.update(rule.books)
    return dict(sorted(found.items(), key=lambda item: (-item[1].rank, item[0])))


def by_precedence(rules: Rules, among: Iterable[Rule] | None = None) -> list[Rule]:
    """All the rules, or those `among` them, in the order in which hooks are called."""
    rank = {name: place for place, name in enumerate(books(rules))}
    return sorted(
        rules.values() if among is None else among,
        key=lambda r: (rank[r.book], -r.precedence, r.mutable, id_order(r.id)),
    )


def in_reading_order(rules: Rules) -> list[Rule]:
    """The main book first, and each book by number."""
    return sorted(rules.values(), key=lambda r: (r.book != MAIN, r.book, id_order(r.id)))


def book_named(rules: Rules, name: str) -> str:
    """The book with that id or title; failing that, the id for a new one."""
    wanted = name.casefold().removeprefix("the ")
    return known_book(rules, name) or (slug(wanted, "annex") if name else MAIN)


def can_name(rules: Rules, name: str) -> bool:
    """Whether `name` is a book's, or is fit to give a new one its folder."""
    is_fit = slug(name.casefold().removeprefix("the ")) and not re.search(r"[/\\]", name)
    return bool(is_fit or known_book(rules, name))


def known_book(rules: Rules, name: str) -> str | None:
    """The book with that id or title, if there is one."""
    wanted = name.casefold().removeprefix("the ")
    for book_id, shown in books(rules).items():
        if wanted in (book_id.casefold(), shown.title.casefold().removeprefix("the ")):
            # Two rules may declare one book in different letter case, and it has one folder.
            folders = (MAIN, *(rule.book for rule in rules.values()))
            return next((book for book in folders if folded(book) == folded(book_id)), book_id)
    return None


def find_rule(rules: Rules, name: str) -> Rule:
    """The rule called `M-1`, `r625`, `Rule 625`, `pieces/2` or `"Its Title"`."""
    text = one_line(straight(name)).casefold()
    matches = []
    if not text.startswith('"'):
        bare = re.sub(r"^rule ", "", text).lstrip("#")
        for wanted in (bare, re.sub(r"^r(?=\d)", "", bare)):
            wanted = wanted.removeprefix(f"{MAIN}/")
            matches += [r for r in rules.values() if r.ref.casefold() == wanted] or [
                r for r in rules.values() if r.id.casefold() == wanted
            ]
            if matches:
                break
    matches = matches or [
        r for r in rules.values() if straight(r.title).casefold() == text.strip('"') != ""
    ]
    if len(matches) == 1:
        return matches[0]
    if matches:
        choices = " or ".join(rule.ref for rule in matches[:10])
        raise NoSuchRule(f"{name} could be several rules", f"Write {choices}.")
    names = [f'"{r.title}"' if text.startswith('"') else r.ref for r in rules.values()]
    if hint := suggest(text, names):
        raise MisspeltRule(f"there is no rule {name}", hint)
    raise NoSuchRule(f"there is no rule {name}", "`gitnomic rules` lists them.")


def provider(rules: Rules, name: str) -> Rule | None:
    """The rule that provides `name`, or else has it as its id or title."""
    for rule in rules.values():
        if name.casefold() in rule.provides:
            return rule
    try:
        return find_rule(rules, name)
    except NoSuchRule:
        return None


def is_free(rules: Rules, book: str, rule_id: str) -> bool:
    # Ids are file names, and some file systems ignore letter case.
    taken = {
        "readme.md",
        *(folded(f"{rule.id}.md") for rule in rules.values() if rule.book == book),
    }
    folders = {folded(rule.book) for rule in rules.values()} if book == MAIN else ()
    name = folded(f"{rule_id}.md")
    return not (name in taken or name in folders or is_device(rule_id))


def in_the_way(rulesets: Iterable[Rules], book: str) -> str:
    """Why a book's folder cannot be made beside the files of any of those rules, if it cannot."""
    if folded(book).endswith(".md"):
        ids = {folded(r.id) for rules in rulesets for r in rules.values() if r.book == MAIN}
        return f"rules/{book} is a file" if folded(book)[:-3] in {*ids, "readme"} else ""
    return "Windows keeps that name for a device" if is_device(book) else ""


def next_id(rules: Rules, book: str, mutable: bool, models: Rules) -> str:
    """One above the highest in the book, in the style of those `models` that are as mutable."""

    def numbered(some: Rules) -> list[tuple[str, int, bool]]:
        return [
            (found[1], int(found[2]), rule.mutable)
            for rule in some.values()
            if rule.book == book and (found := re.match(r"(\D{0,20})(\d{1,15})", rule.id))
        ]

    styles = numbered(models) or numbered(rules)
    alike = [prefix for prefix, _, kind in styles if kind == mutable]
    prefixes = alike or [prefix for prefix, _, _ in styles] or [""]
    prefix = max(sorted(set(prefixes)), key=prefixes.count)
    taken = (
        number for other, number, _ in numbered(rules) if other.casefold() == prefix.casefold()
    )
    candidates = (f"{prefix}{number}" for number in count(max(taken, default=0) + 1))
    return next(rule_id for rule_id in candidates if is_free(rules, book, rule_id))


def fresh_key(taken: Iterable[str], wanted: str) -> str:
    used = set(map(folded, taken))
    candidates = (wanted if n == 1 else f"{wanted}-{n}" for n in range(1, len(used) + 2))
    return next(key for key in candidates if folded(key) not in used)
