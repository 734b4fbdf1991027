"""Each quick way against the slow one that it stands in for."""

from unittest.mock import patch
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jinja2 import Environment
from markupsafe import Markup

from gitnomic.model.rule import Rule
from gitnomic.site import addresses, prose
from gitnomic.site.templating import Templates
from gitnomic.site.tokens import MARKDOWN
from gitnomic.store import log
from gitnomic.views import chronicle, citations


def texts(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=12).map("".join)


def in_context():
    names = citations.Names(numbers={2, 3})
    for name in ("2", "M-2", "A", "x2", "A٣"):
        names.note(Rule(name, name, "", ""), 0)
    return prose.Context(names, 1)


WORDS = texts(
    *("a", "Word", "é", "²", " b", "1. c", "\nd", "\n\ne", "\n## f", "!", "]", "(g)", "-", ":h"),
    *("\n\nA.3. i", "\n#### A.3 j", "\n# f\n", " Rule 2", "\nprop\n3", "'", '"', ">"),
)
MARKS = texts(
    *"\\`*_~[]<>&|#=-+:!\0\t\r\n \xa0\x0b\x0c\x1c\x85\u2028",
    *("a", "\n\n", "    ", "1. ", "# ", "####### ", "&amp;", "<http://a.b>", "[a](b)", "\n---"),
)


@settings(max_examples=1000, deadline=None)
@given(
    st.sampled_from(["", "A", "# A", "###### A"]),
    st.tuples(WORDS, st.just("") | MARKS, WORDS).map("".join),
    st.sampled_from([2, 5]),
    st.sampled_from([None, "", "'<&\":"]),
)
def test_any_text_is_drawn_as_the_parser_would_have_it(start, rest, top, anchors):
    args = start + rest, in_context(), top, anchors
    quick = prose.render(*args)
    with patch.object(prose, "plain_blocks", return_value=None):
        assert quick == prose.render(*args)


def test_words_alone_do_not_need_the_parser():
    with patch.object(MARKDOWN, "parse", side_effect=AssertionError):
        drawn = prose.render("Why not?\nSee it (again).\n\n### Next\nAll is well.\n", in_context())
    assert drawn.html == "<p>Why not?\nSee it (again).</p>\n<h2>Next</h2>\n<p>All is well.</p>\n"


@settings(max_examples=500, deadline=None)
@given(texts("Rule", "RULES", "prop", "PROPosal", "r", "M-", "A", "2", " and ", *" \n#./(x٣é🎲"))
def test_citations_are_found_as_by_trying_every_word(text):
    found = list(in_context().citations(text))
    with patch.object(
        citations, "_search", lambda text, _, at: citations._CITATION.search(text, at)
    ):
        assert found == list(in_context().citations(text))


@pytest.mark.parametrize("value", ["<&'\">", Markup("<b>"), 3, True, None, ["<"]])
def test_templates_call_and_escape_as_jinja_does(value):
    text = (
        "{% macro twice(x, gap='') %}{{ x }}{{ gap }}{{ x ~ '<' }}{% endmacro %}"
        "{% for n in range(2) %}{% set v = value %}{{ twice(v, gap=v) }}{{ twice(n) }}{% endfor %}"
        "{% set kept %}{{ value }}{% endset %}{{ kept }}{{ [kept, value] | join('<') }}"
    )
    ours, theirs = (kind(autoescape=True).from_string(text) for kind in (Templates, Environment))
    assert ours.render(value=value) == theirs.render(value=value)


@pytest.mark.parametrize("game", ["site", "series"])
def test_a_chronicle_loses_nothing_by_passing_over_votes(game, request):
    history = list(log.history(request.getfixturevalue(game).table.root))
    quick = chronicle.chronicle(history)
    with patch.object(chronicle, "_is_history", lambda record: record.effects):
        assert quick == chronicle.chronicle(history)


@given(st.text(st.characters(max_codepoint=300), max_size=3))
def test_an_address_is_quoted_wherever_it_needs_to_be(address):
    assert addresses.url(address) == addresses.TOP + quote(address, safe="/#?=~:")
