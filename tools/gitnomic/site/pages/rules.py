"""The ruleset on one page, and a permanent page for each rule that there has ever been."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial

from gitnomic.engine import books
from gitnomic.model.rule import Rule
from gitnomic.site import addresses, prose
from gitnomic.site.drawing import draw
from gitnomic.site.page import File, Leaf, Page
from gitnomic.site.routes import Named, One, Paged, Route, Within, everything
from gitnomic.site.source import Source
from gitnomic.views.episodes import Judgement, Revision
from gitnomic.views.rulebook import by_book, rule_name


def pages(source: Source) -> Iterator[Page | File]:
    return everything(routes(source))


def routes(source: Source) -> Iterator[Route]:
    yield One("rules/", partial(_ruleset, source))
    yield Within("repealed/", partial(_repealed, source))
    # Worked out for all rules at once, and only if a rule's page is drawn.
    pending, citing = cache(partial(_pending, source)), cache(partial(_citing, source))
    yield Named("rules/", source.past.histories, partial(_of_rule, source, pending, citing))
    yield Within("rules/", partial(_by_number, source))


def _by_number(source: Source) -> Iterator[Route]:
    """An id that is no rule's key leads to the rule that has it, or that had it last."""
    past = source.past
    keys = {key.casefold() for key in past.histories}
    # Some systems would keep two folders that differ only in case as one.
    refs = {ref.casefold(): ref for held in past.refs.values() for ref in held}
    refs |= {rule.ref.casefold(): rule.ref for rule in source.game.rules.values()}
    for folded, ref in refs.items():
        if folded not in keys:
            yield One(addresses.rule(ref), partial(_signpost, source, ref))


def _signpost(source: Source, ref: str) -> Page:
    key = source.past.names.holders[ref.casefold()][-1][1]
    body = draw("signpost.html", source, ref=ref, rule=source.past.histories[key][-1].rule)
    return Page(addresses.rule(ref), f"Rule {ref}", "Rules", body, scripts=("signpost.js",))


def _text(source: Source, rule: Rule, seq: int, top: int, anchors: str) -> prose.Prose:
    """While it is in force, a paragraph's mark leads to the first version with those words."""
    past = source.past
    text = source.memo.render(
        prose.of_rule(rule), prose.Context(past.names, seq, rule.book), top, anchors
    )
    if rule.key not in source.game.rules:
        return text
    version = addresses.version(past.version_names[past.version_with(rule.key, seq)])
    lasting = f"{version}#{addresses.anchors(rule.key)}"
    return replace(text, html=prose.leading_to(text.html, anchors, lasting))


def _pending(source: Source) -> dict[str, list[int]]:
    pending = defaultdict(list)
    for number, trial in source.outlines.items():
        for pair in trial.altered:
            pending[pair.rule.key].append(number)
    return pending


def _citing(source: Source) -> dict[str | int, list[Rule]]:
    citing = defaultdict(list)
    for rule in source.game.rules.values():
        for key in source.memo.cited_by(rule, source.past.names, source.game.seq) - {rule.key}:
            citing[key].append(rule)
    return citing


def _repealed(source: Source) -> Iterator[Route]:
    def listed(leaf: Leaf[Revision]) -> Page:
        body = draw("repealed.html", source, leaf=leaf)
        return Page(leaf.address, leaf.titled("Repealed rules"), "Rules", body)

    ends = sorted(source.past.repeals(), key=lambda revision: revision.seq)
    yield Paged(ends, "repealed/", 200, listed)


def _ruleset(source: Source) -> Page:
    """The longest page, and one that few moves change. `inputs` has all that its template reads."""
    past, game, pending = source.past, source.game, _pending(source)
    inputs = (
        (source.config, game.phase, game.edition, game.rules, game.failures),
        (len(past.numbers), [len(history) for history in past.histories.values()]),
        (pending, [(proposal.label, proposal.title) for proposal in game.proposals.values()]),
    )
    return source.memo.page("rules/", inputs, lambda: _every_rule(source, pending))


def _every_rule(source: Source, pending: dict[str, list[int]]) -> Page:
    past, game = source.past, source.game
    shelves = by_book(game.rules)
    texts = {
        key: _text(source, rule, game.seq, 4, addresses.anchors(key)).html
        for key, rule in game.rules.items()
    }
    repealed = len(past.histories) - len(game.rules)
    body = draw(
        "ruleset.html", source, shelves=shelves, texts=texts, pending=pending, repealed=repealed
    )
    outline = [(f"rule-{r.key}", f"{r.ref} {r.title}") for _, _, found in shelves for r in found]
    return Page("rules/", "The rules", "Rules", body, outline)


def _of_rule(
    source: Source,
    pending: Callable[[], dict[str, list[int]]],
    citing: Callable[[], dict[str | int, list[Rule]]],
    key: str,
) -> Iterator[Route]:
    past, address = source.past, addresses.rule(key)
    rule = past.histories[key][-1].rule

    def older(leaf: Leaf[Revision]) -> Page:
        body = draw("rule-past.html", source, rule=rule, leaf=leaf, judged=None)
        return Page(leaf.address, leaf.titled(f"History of {rule_name(rule)}"), "Rules", body)

    def earlier(leaf: Leaf[int]) -> Page:
        shown = leaf.mapped(past.judgement)
        body = draw("rule-past.html", source, rule=rule, leaf=None, judged=shown)
        return Page(leaf.address, leaf.titled(f"Judgements on {rule_name(rule)}"), "Rules", body)

    def front() -> Page:
        others = books.in_reading_order({other.key: other for other in citing()[key]})
        latest = judged.newest.mapped(past.judgement)
        return _rule(source, key, pending()[key], others, latest, history.newest)

    history = Paged(past.histories[key], address, 20, older, "history", has_front=False)
    judged = Paged(past.judged.get(key, []), address, 20, earlier, "judgements", has_front=False)
    yield from (One(address, front), history, judged)


def _rule(
    source: Source,
    key: str,
    pending: list[int],
    citing: list[Rule],
    judged: Leaf[Judgement],
    history: Leaf[Revision],
) -> Page:
    past, game, last = source.past, source.game, history.items[0]
    rule, in_force = last.rule, key in game.rules
    text = _text(source, rule, game.seq if in_force else last.seq - 1, 2, "")
    usages = [usage for usage in source.usages if usage.rule == key]
    sections = {"commands": usages, "cited-by": citing, "judgements": judged.items}
    parts = [*(part for part in sections if sections[part]), "history"]
    outline = [(part, part.replace("-", " ").capitalize()) for part in parts]
    body = draw(
        "rule.html",
        source,
        rule=rule,
        in_force=in_force,
        last=last,
        text=text.html,
        book=books.books({**game.rules, key: rule})[rule.book].title,
        formerly=past.former_refs(rule),
        namesake=next((r for r in game.rules.values() if r.ref == key != r.key), None),
        pending=pending,
        usages=usages,
        citing=citing,
        judged=judged,
        leaf=history,
    )
    return Page(addresses.rule(key), rule_name(rule), "Rules", body, [*text.outline, *outline])
