import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from gitnomic.formats.parts import paragraphs
from gitnomic.model.config import ForgeConfig
from gitnomic.model.rule import Rule
from gitnomic.site import addresses, prose, redlines
from gitnomic.views.citations import Names, citations

NAMES = Names(numbers={1910})
for book, name in [*(("main", n) for n in ("M-3b", "21", "625", "2", "A", "IV")), ("pieces", "2")]:
    NAMES.note(Rule(f"{book}-{name}", name, "", "", book=book), 0)


def cited(text, book="main"):
    return {text[c.start : c.end]: c.target for c in citations(text, NAMES, 1, book)}


def drawn(text):
    return BeautifulSoup(prose.render(text, prose.Context(NAMES, 1), 2, "").html, "html.parser")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See M-3b.", {"M-3b": "main-M-3b"}),
        ("Under Rule\n21, pay.", {"Rule\n21": "main-21"}),
        ("(r625)", {"r625": "main-625"}),
        ("Proposal 1910/1 passed", {"Proposal 1910/1": 1910}),
        ("rule pieces/2", {"rule pieces/2": "pieces-2"}),
        ("Rules 21, 625 and IV", {"Rules 21": "main-21", "625": "main-625", "IV": "main-IV"}),
        ("Rule 21.A.3", {"Rule 21.A.3": "main-21"}),
        ("the proposal M-3b allows", {"M-3b": "main-M-3b"}),
        ("Rule 21 and 625 apples", {"Rule 21": "main-21"}),
        ("21 points, Rule 22, Proposal 7, XM-3b, M-3bis, a rule a player likes", {}),
    ],
)
def test_citations_are_found_and_nothing_else_is(text, expected):
    assert cited(text) == expected


def test_a_number_means_the_rule_in_the_same_book_first():
    assert cited("Rule 2 and Rule 21", "pieces") == {"Rule 2": "pieces-2", "Rule 21": "main-21"}


@pytest.mark.parametrize(
    ("text", "comments"),
    [
        ("[[a]] b [[c]]", ["[[a]]", "[[c]]"]),
        ("x [[a *b* c]] y", ["[[a ", "b", " c]]"]),
        ("x [[a\n\nb]] y", ["[[a", "b]]"]),
        ("[[see [1]]] y", ["[[see [1]]]"]),
        ("x [[ never closed", []),
        ("`[[code]]`", []),
    ],
)
def test_comments_are_marked_and_what_is_between_them_is_not(text, comments):
    assert [span.text for span in drawn(text).select(".gn-comment")] == comments


def test_paragraphs_are_numbered_as_a_proposal_counts_them():
    text = "One.\n\n### Heading\n\n- two\n- still two\n\n---\n\n```\nthree\n```\n\n> Four."
    found = drawn(text).select(".gn-para")
    assert [part["id"] for part in found] == ["p1", "p2", "p3", "p4"]
    assert len(paragraphs(text)) == 4
    assert found[3].text.strip() == "Four."


def test_a_link_definition_hides_no_words():
    assert "ann-wins" in drawn("Fair play.\n\n[note]: ann-wins").text


PIECES = [
    *"<>\"'&[]()*`#|!\n ",
    "\n\n",
    "[[",
    "]]",
    "<b>",
    "M-3b",
    "https://a",
    "1. ",
    "-|-",
    "```",
]
TAGS = {"p", "a", "em", "strong", "code", "pre", "span", "div", "ul", "ol", "li", "blockquote"}
TAGS |= {"hr", "br", "table", "thead", "tbody", "tr", "th", "td", *(f"h{n}" for n in range(2, 7))}
texts = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(texts)
def test_no_text_becomes_markup(text):
    page = drawn(text)
    assert {tag.name for tag in page.find_all()} <= TAGS
    assert all(a["href"].startswith(("#", addresses.TOP, "https://")) for a in page.select("a"))


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(texts, texts)
def test_a_redline_holds_both_texts(old, new):
    def without(tag):
        page = BeautifulSoup(f"<pre>{redlines.marked(old + 'x', new + 'y')}</pre>", "html.parser")
        for found in page.select(tag):
            found.decompose()
        return page.text.split()

    assert (without("ins"), without("del")) == (f"{old}x".split(), f"{new}y".split())


def test_a_redline_leaves_out_what_is_far_from_the_change():
    marked = redlines.marked(
        "far " * 500 + "old " + "off " * 500, "far " * 500 + "new " + "off " * 500
    )
    assert marked.count("…") == 2
    assert "far <del>old</del><ins>new</ins> off" in marked
    assert len(marked) < 700


@pytest.mark.parametrize(
    ("kind", "url", "editor"),
    [
        ("github", "", "https://github.com/o/r/new/main?filename=proposals/"),
        ("github", "https://api.github.com", "https://github.com/o/r/new/main?filename=proposals/"),
        (
            "github",
            "https://h.invalid/api/v3",
            "https://h.invalid/o/r/new/main?filename=proposals/",
        ),
        (
            "gitea",
            "http://h.invalid/git/",
            "http://h.invalid/git/o/r/_new/main/proposals?name=",
        ),
        ("gitea", "javascript://alert(1)", ""),
    ],
)
def test_the_editor_is_found_on_each_forge(kind, url, editor):
    assert addresses.new_file(ForgeConfig(kind, url, "o/r")) == editor
