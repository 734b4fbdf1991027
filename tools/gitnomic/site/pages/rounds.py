"""The list of rounds, and a page for each that is past. A game in its first round has neither."""

from collections.abc import Iterator
from itertools import islice

from gitnomic.model.rule import Rule
from gitnomic.site import addresses, prose
from gitnomic.site.chart import chart
from gitnomic.site.drawing import draw
from gitnomic.site.page import Page, leaves
from gitnomic.site.pages.rules import by_book
from gitnomic.site.source import Source
from gitnomic.views import scores
from gitnomic.views.citations import Citation
from gitnomic.views.rounds import Round

# A rule as last drawn, with the citations that it had then.
_Drawn = dict[str, tuple[Rule, list[Citation], str]]


def pages(source: Source) -> Iterator[Page]:
    rounds = source.past.rounds
    if len(rounds) == 1:
        return
    for leaf in leaves(rounds, "rounds/", 200):
        body = draw("rounds.html", source, leaf=leaf)
        yield Page(leaf.address, leaf.titled("Rounds"), "History", body)
    drawn: _Drawn = {}
    for past in reversed(rounds[:-1]):
        yield _round(source, past, drawn)


def _round(source: Source, past: Round, drawn: _Drawn) -> Page:
    standings, shelves = scores.standings(source.past, past), by_book(past.game.rules)
    charts = (chart(source.past, list(standings.rows), name, past) for name in standings.columns)
    earlier = source.past.rounds[past.number - 2].game if past.number > 1 else None
    stories = source.past.stories
    made = range(earlier.last_number + 1 if earlier else 0, past.game.last_number + 1)
    body = draw(
        "round.html",
        source,
        past=past,
        standings=standings,
        charts=list(islice(filter(None, charts), 1)),
        proposals=[number for number in stories if number in made],
        polls=range(earlier.last_poll + 1 if earlier else 1, past.game.last_poll + 1),
        shelves=shelves,
        texts={key: _text(source, rule, past, drawn) for key, rule in past.game.rules.items()},
    )
    outline = [("standings", "Last standings")]
    for book, title, rules in shelves:
        outline += [(f"book-{book}", title)] if len(shelves) > 1 else []
        outline += [(f"rule-{rule.key}", f"{rule.ref} {rule.title}") for rule in rules]
    result = f"Won by {', '.join(past.winners)}." if past.winners else "No winner."
    gist = f"{result} {past.reason}"
    return Page(addresses.past_round(past.number), past.name, "History", body, outline, gist)


def _text(source: Source, rule: Rule, past: Round, drawn: _Drawn) -> str:
    """Most rules outlast a round, and reading Markdown is slow."""
    context = prose.Context(source.past.names, past.game.seq, rule.book)
    state = rule, list(context.citations(rule.text))
    if rule.key not in drawn or drawn[rule.key][:2] != state:
        drawn[rule.key] = (*state, prose.render(rule.text, context, 4).html)
    return drawn[rule.key][2]
