"""Any text is shown as it is, on as many pages as it needs."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gitnomic.bots.paging import pages
from gitnomic.bots.wording.words import typed
from gitnomic.chat.discord_app import markdown
from gitnomic.chat.letters import Part, Span, line
from gitnomic.chat.slack_app import blocks

AWKWARD = st.lists(
    st.sampled_from(["a", "word ", "\n", "*", "```", "@everyone", "<@1>", "\\", "🎲", "x" * 90]),
    max_size=60,
).map("".join)
SPANS = st.builds(Span, AWKWARD.filter(bool), st.sampled_from(["", "strong", "removed", "code"]))
PARTS = st.builds(
    Part, st.lists(SPANS, max_size=4).map(tuple), st.sampled_from(["line", "quote", "block"])
)


def letters(parts):
    return "".join("".join(part.text for part in parts).split())


@pytest.mark.parametrize("size", [blocks.size, markdown.size], ids=["slack", "discord"])
@settings(max_examples=40, deadline=None)
@given(st.lists(PARTS, max_size=5))
def test_pages_fit_and_lose_nothing(size, parts):
    found = list(pages(parts, size, 200))
    assert all(page and size(page) <= 200 for page in found)
    assert letters(part for page in found for part in page) == letters(parts)


def test_a_mention_is_never_divided_and_an_endless_link_still_ends():
    called = line(*(Span(f"{n:018}", "mention") for n in range(30)))
    found = list(pages([called, line(Span("h" * 500, "link"))], markdown.size, 200))
    assert [span for page in found for part in page for span in part.spans][:30] == [*called.spans]
    assert letters(part for page in found for part in page).endswith("h" * 500)


def test_a_command_is_shown_as_it_is_typed_and_a_path_is_left_alone():
    said = "Say /join, or `/link NAME`. See /usr/bin, and/or https://example.org/rules 3/4."
    assert typed(said) == said.replace("/join", "!join").replace("/link", "!link")
