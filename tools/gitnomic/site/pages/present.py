"""What is going on, and how to take part."""

from collections.abc import Iterator

import msgspec

from gitnomic.engine import books
from gitnomic.model import limits
from gitnomic.model.display import Grid, View
from gitnomic.model.rule import Rule, slug
from gitnomic.site import addresses
from gitnomic.site.drawing import draw
from gitnomic.site.page import File, Page
from gitnomic.site.pages.players import charts
from gitnomic.site.source import Source
from gitnomic.views import duties, tables


def pages(source: Source) -> Iterator[Page | File]:
    game = source.game
    shared = [view for view in source.views if view.place == "page"]
    shared.sort(key=lambda view: not _has_grid(view))
    titles = [view.title for view in shared]
    anchored = list(zip(_anchors(titles), shared, strict=True))
    rest = tables.uncovered(game.state, "state", source.covered)
    body = draw("state.html", source, shared=anchored, rest=rest)
    outline = [(anchor, view.title) for anchor, view in anchored]
    gist = ", ".join([*titles, *(row[0] for row in rest.rows[:200])])
    yield Page("state/", "The state of play", "State", body, outline, gist)
    yield _home(source, anchored)
    gist = "\n\n".join(f"{usage.usage} {usage.help}" for usage in source.usages)
    sealing = next((rule for rule in game.rules.values() if "secrets" in rule.provides), None)
    body = draw("play.html", source, sealing=sealing)
    yield Page("play/", "How to play", "How to play", body, (), gist, 2)
    if sealing:
        body = draw("seal.html", source, rule=sealing, longest=_longest_secret(sealing))
        gist = "Make the /seal and /reveal lines for a secret, in the browser."
        yield Page("seal/", "Seal a secret", "How to play", body, (), gist, 2, ("seal.js",))
    body = draw("propose.html", source)
    gist = "Write a proposal in the browser: amend, enact or repeal a rule, or change a setting."
    yield Page("propose/", "Propose", "Propose", body, (), gist, scripts=("propose.js",))
    yield File("propose/rules.json", _editable(source))


def _longest_secret(rule: Rule) -> int:
    """A longer one could be sealed and never revealed."""
    room = limits.COMMAND_LENGTH - len(f"/reveal {'0' * 32} ")
    longest = rule.settings.get("longest")
    return min(room, longest) if type(longest) is int else room


def _has_grid(view: View) -> bool:
    return any(isinstance(panel, Grid) for panel in view.panels)


def _anchors(titles: list[str]) -> list[str]:
    anchors: list[str] = []
    for title in titles:
        anchors.append(books.fresh_key(anchors, f"view-{slug(title, 'untitled')}"))
    return anchors


def _home(source: Source, shared: list[tuple[str, View]]) -> Page:
    game = source.game
    body = draw(
        "home.html",
        source,
        views=[view for view in source.views if view.place == "home"],
        shown=next((pair for pair in shared if _has_grid(pair[1])), None),
        charts=charts(source, list(source.standings.rows), 1),
        duties=duties.of_referee(game),
    )
    return Page("", "Home", "Home", body)


def _editable(source: Source) -> bytes:
    """What the proposal form works from."""
    rules = source.game.rules
    return msgspec.json.encode(
        {
            "editor": addresses.new_file(source.forge, source.branch),
            "books": {book: found.title for book, found in books.books(rules).items()},
            "rules": [
                {
                    "key": rule.key,
                    "ref": rule.ref,
                    "book": rule.book,
                    "title": rule.title,
                    "mutable": rule.mutable,
                    "prose": rule.prose,
                    "settings": rule.settings,
                    "coded": bool(rule.code),
                }
                for rule in books.in_reading_order(rules)
            ],
        }
    )
