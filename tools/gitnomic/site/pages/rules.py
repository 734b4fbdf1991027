"""The ruleset on one page, and a permanent page for each rule that there has ever been."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from gitnomic.engine import books
from gitnomic.formats.examples import words_of
from gitnomic.model.rule import MAIN, Rule
from gitnomic.site import addresses, prose
from gitnomic.site.drawing import draw, rule_name
from gitnomic.site.page import Page, leaves
from gitnomic.site.source import Source
from gitnomic.views.chronicle import Judgement


def by_book(rules: books.Rules) -> list[tuple[str, str, list[Rule]]]:
    """Each book's id, title and rules, in reading order."""
    titles = books.books(rules)
    grouped = groupby(books.in_reading_order(rules), key=lambda rule: rule.book)
    return [(book, titles[book].title, list(found)) for book, found in grouped]


def pages(source: Source) -> Iterator[Page]:
    past, game = source.past, source.game
    pending: dict[str, list[int]] = defaultdict(list)
    for number, trial in source.pending.items():
        for pair in trial.altered:
            pending[pair.rule.key].append(number)
    repealed = sorted(
        (history[-1] for history in past.histories.values() if history[-1].after is None),
        key=lambda revision: revision.seq,
    )
    yield _ruleset(source, pending, len(repealed))
    for leaf in leaves(repealed, "repealed/", 200):
        body = draw("repealed.html", source, leaf=leaf)
        yield Page(leaf.address, leaf.titled("Repealed rules"), "Rules", body)
    citing, judged = _citing(source), _judged(source)
    for key in dict.fromkeys([*game.rules, *past.histories]):
        yield from _rule(source, key, pending[key], citing[key], judged[key])


def _ruleset(source: Source, pending: dict[str, list[int]], repealed: int) -> Page:
    game = source.game
    shelves = by_book(game.rules)
    texts = {
        key: prose.render(
            rule.text, prose.Context(source.past.names, game.seq, rule.book), 4, f"rule-{key}:"
        ).html
        for key, rule in game.rules.items()
    }
    body = draw(
        "ruleset.html", source, shelves=shelves, texts=texts, pending=pending, repealed=repealed
    )
    outline = [(f"rule-{r.key}", f"{r.ref} {r.title}") for _, _, found in shelves for r in found]
    return Page("rules/", "The rules", "Rules", body, outline)


def _cited(source: Source, text: str, seq: int, book: str = MAIN) -> list[str]:
    found = prose.Context(source.past.names, seq, book).citations(text)
    return list(dict.fromkeys(c.target for c in found if isinstance(c.target, str)))


def _citing(source: Source) -> dict[str, list[Rule]]:
    citing = defaultdict(list)
    for rule in books.in_reading_order(source.game.rules):
        for key in _cited(source, words_of(rule), source.game.seq, rule.book):
            if key != rule.key:
                citing[key].append(rule)
    return citing


def _judged(source: Source) -> dict[str, list[Judgement]]:
    judged = defaultdict(list)
    for judgement in source.past.judgements:
        for key in _cited(source, f"{judgement.title}\n{judgement.text}", judgement.seq):
            judged[key].append(judgement)
    return judged


def _rule(
    source: Source, key: str, pending: list[int], citing: list[Rule], judged: list[Judgement]
) -> Iterator[Page]:
    game, history = source.game, source.past.histories[key]
    rule, in_force = history[-1].rule, key in game.rules
    name, address = rule_name(rule), addresses.rule(key)
    front, *older = leaves(history, address, 20, "history")
    latest, *earlier = leaves(judged, address, 20, "judgements")
    seq = game.seq if in_force else history[-1].seq - 1
    text = prose.render(rule.text, prose.Context(source.past.names, seq, rule.book), 2, "")
    usages = [usage for usage in source.usages if usage.rule == key]
    sections = {"commands": usages, "cited-by": citing, "judgements": judged, "history": history}
    outline = [(part, part.replace("-", " ").capitalize()) for part in sections if sections[part]]
    body = draw(
        "rule.html",
        source,
        rule=rule,
        in_force=in_force,
        last=history[-1],
        text=text.html,
        book=books.books({**game.rules, key: rule})[rule.book].title,
        formerly=[ref for ref in dict.fromkeys(r.rule.ref for r in history) if ref != rule.ref],
        pending=pending,
        usages=usages,
        citing=citing,
        judged=latest,
        leaf=front,
    )
    gist = words_of(rule) if in_force else ""
    yield Page(address, name, "Rules", body, [*text.outline, *outline], gist, 3)
    for leaf in older:
        body = draw("rule-past.html", source, rule=rule, leaf=leaf, judged=None)
        yield Page(leaf.address, leaf.titled(f"History of {name}"), "Rules", body)
    for more in earlier:
        body = draw("rule-past.html", source, rule=rule, leaf=None, judged=more)
        yield Page(more.address, more.titled(f"Judgements on {name}"), "Rules", body)
