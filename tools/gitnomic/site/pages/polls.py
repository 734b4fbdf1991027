"""The list of polls, and a page for each. A game that has held none has neither."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from gitnomic.model.poll import Poll
from gitnomic.site import addresses
from gitnomic.site.drawing import draw
from gitnomic.site.page import Leaf, Page
from gitnomic.site.routes import Numbered, Paged, Route
from gitnomic.site.source import Source
from gitnomic.views import tables

# Search covers the open polls and this many of the newest.
_SEARCHED = 300


def routes(source: Source) -> Iterator[Route]:
    if source.past.polls:
        yield Paged(source.past.closed_polls, "polls/", 200, partial(_listed, source))
        yield Numbered("polls/", source.past.polls, partial(_poll, source))


def searched(source: Source) -> Iterator[Page]:
    game, stories = source.game, source.past.polls
    newest = range(game.last_poll - _SEARCHED + 1, game.last_poll + 1)
    numbers = sorted({*game.polls, *newest}, reverse=True)
    return (_head(source, stories[number].poll) for number in numbers if number in stories)


def _listed(source: Source, leaf: Leaf[int]) -> Page:
    body = draw("polls.html", source, leaf=leaf.mapped(lambda n: source.past.polls[n].poll))
    return Page(leaf.address, leaf.titled("Polls"), "Polls", body)


def _head(source: Source, poll: Poll) -> Page:
    is_open = poll.status == "open"
    is_searched = is_open or poll.number > source.game.last_poll - _SEARCHED
    gist = f"{poll.status.capitalize()}: {', '.join(poll.options)}\n\n{poll.reason}"
    return Page(
        addresses.poll(poll.number),
        f"Poll {poll.number}: {poll.question}",
        "Polls",
        "",
        gist=gist if is_searched else "",
        weight=1.5 if is_open else 0.5,
    )


def _poll(source: Source, number: int) -> Page:
    story = source.past.polls[number]
    poll = story.poll
    # A poll's last event is its closing, once it has closed.
    told = () if poll.status == "open" else story.told
    tally = tables.poll_tally(poll)
    body = draw("poll.html", source, story=story, poll=poll, told=told, tally=tally)
    return replace(_head(source, poll), body=body)
