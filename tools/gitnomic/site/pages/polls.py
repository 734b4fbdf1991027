"""The list of polls, and a page for each. A game that has held none has neither."""

from collections.abc import Iterator

from gitnomic.site import addresses
from gitnomic.site.drawing import draw
from gitnomic.site.page import Page, leaves
from gitnomic.site.source import Source
from gitnomic.views import tables

# Search covers the open polls and this many of the newest.
_SEARCHED = 300


def pages(source: Source) -> Iterator[Page]:
    stories = source.past.polls
    if not stories:
        return
    closed = [story.poll for story in stories.values() if story.poll.status == "closed"]
    for leaf in leaves(closed, "polls/", 200):
        body = draw("polls.html", source, leaf=leaf)
        yield Page(leaf.address, leaf.titled("Polls"), "Polls", body)
    # A poll's last event is its closing, once it has closed.
    news = {number: event for event in source.past.events for number in event.polls}
    for number, story in reversed(stories.items()):
        poll = story.poll
        is_open = poll.status == "open"
        searched = is_open or number > source.game.last_poll - _SEARCHED
        gist = f"{poll.status.capitalize()}: {', '.join(poll.options)}\n\n{poll.reason}"
        told = news[number].texts if number in news and not is_open else ()
        yield Page(
            addresses.poll(number),
            f"Poll {number}: {poll.question}",
            "Polls",
            draw(
                "poll.html",
                source,
                story=story,
                poll=poll,
                told=told,
                tally=tables.poll_tally(poll),
            ),
            gist=gist if searched else "",
            weight=1.5 if is_open else 0.5,
        )
