"""Rules are found by a document's structure, whatever its format."""

from textwrap import dedent

import pytest

from gitnomic.importers.rules.ruleset import find_rules
from gitnomic.model.problem import Invalid

A = "Each player keeps one kite and may fly it on any windy day."
B = "A kite that touches the ground is grounded until the next morning."
C = "The player whose kite stays up longest wins the afternoon."


@pytest.fixture
def read(tmp_path):
    def read(text, name="rules.txt", pattern=None):
        (tmp_path / name).write_text(dedent(text).lstrip("\n"), encoding="utf-8")
        return find_rules(tmp_path / name, pattern)

    return read


def outline(found):
    return [(rule.id, rule.title, rule.text) for rule in found.rules]


UNTITLED = {
    "numbers": ("a.txt", "{id}. {text}\n\n", "101 102 201"),
    "numbers with no blank lines": ("a.txt", "{id}) {text}\n", "1 2 3"),
    "numbers alone on a line": ("a.txt", "{id}\n{text}\n\n", "301 302 305"),
    "numbers with no stop": ("a.txt", "{id} {text}\n\n", "101 102 103"),
    "bracketed numbers": ("a.txt", "[{id}] {text}\n\n", "1 2 3"),
    "right-aligned numbers": ("a.txt", "{id:>3}. {text}\n\n", "9 10 11"),
    "prefixed numbers": ("a.txt", "{id}: {text}\n\n", "A-1 A-2 B-1"),
    "roman numerals": ("a.txt", "{id}. {text}\n\n", "III IV V"),
    "small roman numerals": ("a.md", "### Rule {id}.\n\n{text}\n\n", "iii iv v"),
    "bold numbers with no stop": ("a.md", "**{id}** {text}\n\n", "101 102 103"),
    "section signs": ("a.txt", "§ {id} {text}\n\n", "4 5 5a"),
    "the word rule": ("a.txt", "RULE {id} - {text}\n", "0 1 2"),
    "bold numbers": ("a.md", "**{id}.** {text}\n\n", "101 102 103"),
    "bold rule labels in bullets": ("a.md", "- **Rule {id}:** {text}\n", "1 2 3"),
    "bare headings": ("a.md", "## {id}\n\n{text}\n\n", "101 102 103"),
    "bullets": ("a.md", "- {text}\n", "1 2 3"),
    "table rows": ("a.md", "| {id} | {text} |\n", "101 102 103"),
    "a quoted e-mail": ("a.txt", "> {id}. {text}\n>\n", "1 2 3"),
    "paragraphs of a page": ("a.html", "<p><b>{id}.</b> {text}\n", "101 102 103"),
    "a list with its own values": ("a.html", "<ol><li value={id}>{text}</ol>", "101 102 201"),
    "a list of terms": ("a.html", "<dl><dt>Rule {id}<dd>{text}</dl>", "1 2 3"),
    "a list in reStructuredText": ("a.rst", "{id}. {text}\n\n", "101 102 201"),
}
TITLED = {
    "a revision and a power": (
        "a.txt",
        "-----\nRule {id}/3 (Power=3)\n{title}\n\n   {text}\n\n",
        "101 7 2141",
    ),
    "a title after the number": ("a.txt", "{id}. {title}\n{text}\n\n", "1 2 3"),
    "articles": ("a.txt", "Article {id}: {title}\n\n{text}\n\n", "I II III"),
    "section signs": ("a.txt", "§ {id} {title}\n\n{text}\n\n", "4 5 6"),
    "underlined titles": ("a.txt", "{title}\n========\n{text}\n\n", "1 2 3"),
    "short lines": ("a.txt", "{title}\n\n{text}\n\n", "1 2 3"),
    "unnumbered headings": ("a.md", "## {title}\n{text}\n\n", "1 2 3"),
    "numbers after the title": ("a.md", "## {title} (Rule {id})\n{text}\n\n", "4 8 9"),
    "decimal headings": ("a.md", "### {id} {title}\n{text}\n\n", "1.1 1.2 2.1"),
    "bold titles in a list": ("a.md", "{id}. **{title}.** {text}\n", "1 2 3"),
    "bold labels and titles": ("a.md", "**Rule {id}: {title}**\n\n{text}\n\n", "1 2 3"),
    "bold leads": ("a.md", "**{title}:** {text}\n\n", "1 2 3"),
    "table rows": ("a.md", "| {id} | {title} | {text} |\n", "1 2 3"),
    "wiki headings": ("a.txt", "== Rule {id}: {title} ==\n{text}\n\n", "1 2 3"),
    "headings of a page": ("a.html", "<h3>{id}. {title}</h3>\n<p>{text}", "1 2 3"),
    "reStructuredText sections": (
        "a.rst",
        "Rule {id}: {title}\n~~~~~~~~~~~~~~~~~~~~\n\n{text}\n\n",
        "1 2 3",
    ),
}


def written(template, ids):
    rules = list(zip(ids.split(), ["Kites", "Grounding", "Winning"], [A, B, C], strict=True))
    return rules, "".join(template.format(id=i, title=t, text=x) for i, t, x in rules)


@pytest.mark.parametrize("shape", UNTITLED)
def test_rules_without_titles_are_found(read, shape):
    name, template, ids = UNTITLED[shape]
    rules, text = written(template, ids)
    assert outline(read(text, name)) == [(number, "", text) for number, _, text in rules]


@pytest.mark.parametrize("shape", TITLED)
def test_rules_with_titles_are_found(read, shape):
    name, template, ids = TITLED[shape]
    rules, text = written(template, ids)
    assert outline(read(text, name)) == rules


def test_titled_sections_under_larger_headings_are_the_rules_and_keep_their_subrules(read):
    found = read(
        f"""
        = Core Rules =
        == Kites ==
        {A} See [[Wind|the wind]] and '''never''' ask.
        === Tails ===
        # Red
        ## Long
        # Blue
        == Grounding ==
        {B}
        = Dynastic Rules =
        == Winning ==
        {C}
        """
    )
    tails = "### Tails\n\n1. Red\n   1. Long\n2. Blue"
    assert outline(found) == [
        ("1", "Kites", f"{A} See the wind and **never** ask.\n\n{tails}"),
        ("2", "Grounding", B),
        ("3", "Winning", C),
    ]
    assert [rule.details["category"] for rule in found.rules] == ["Core Rules"] * 2 + [
        "Dynastic Rules"
    ]
    assert "numbered here in order" in found.method


@pytest.mark.parametrize("indent", ["   ", ""])
def test_a_numbered_list_inside_a_numbered_rule_stays_in_it(read, indent):
    inner = "".join(f"{indent}{n}. {word}\n" for n, word in enumerate(["Red", "Blue", "Green"], 1))
    found = read(f"1. {A}\n2. The colours are:\n{inner}3. {B}\n4. {C}\n")
    assert [rule.id for rule in found.rules] == ["1", "2", "3", "4"]
    assert found.rules[1].text == "The colours are:\n\n1. Red\n2. Blue\n3. Green"


def test_lists_that_start_again_under_each_heading_belong_to_the_headings(read):
    found = read(f"## Flying\n\n1. {A}\n2. {B}\n\n## Scoring\n\n1. {C}\n2. {A}\n", "a.md")
    assert [rule.title for rule in found.rules] == ["Flying", "Scoring"]


def test_a_markdown_list_whose_items_all_say_one_is_numbered_as_it_is_shown(read):
    assert [rule.id for rule in read(f"1. {A}\n1. {B}\n1. {C}\n", "a.md").rules] == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("name", "entry", "head"),
    [
        ("a.txt", "Rule {id}: {title} ..... 3\n", "Rule {id}: {title}\n\n{text}\n\n"),
        ("a.txt", "{id}. {title}\n", "{id}. {title}\n\n{text}\n\n"),
        ("a.md", "- [Rule {id}: {title}](#r{id})\n", "## Rule {id}: {title}\n\n{text}\n\n"),
        ("a.md", "{id}. [{title}](#r{id})\n", "## {title}\n\n{text}\n\n"),
    ],
)
def test_a_table_of_contents_is_left_out_and_reported(read, name, entry, head):
    rules, contents = written(entry, "1 2 3")
    found = read(f"Contents\n\n{contents}\n{written(head, '1 2 3')[1]}", name)
    assert outline(found) == rules
    assert "Grounding" in found.left_out[0].text


def test_a_page_copied_from_a_wiki_takes_its_outline_from_its_contents(read):
    contents = "Contents\n1 Core\n1.1 Kites\n1.2 Grounding\n2 Extra\n2.1 Winning\n"
    found = read(f"{contents}Core\nKites[edit]\n{A}\nGrounding\n{B}\nExtra\nWinning\n{C}\n")
    assert outline(found) == [("1.1", "Kites", A), ("1.2", "Grounding", B), ("2.1", "Winning", C)]


def test_a_footer_under_the_only_ruler_is_left_out(read):
    found = read(f"1. {A}\n\n2. {B}\n\n-----\n\nLast changed in May.\n")
    assert (found.rules[1].text, found.left_out[0].text) == (B, "Last changed in May.")


def test_a_readme_gives_only_the_list_under_its_rules_heading(read):
    about = "We are a few friends who like kites and arguing. " * 4
    text = f"# Kite club\n\n{about}\n\n## Rules\n\n1. {A}\n2. {B}\n\n## Players\n\nann and bob\n"
    found = read(text, "README.md")
    assert outline(found) == [("1", "", A), ("2", "", B)]
    assert "ann and bob" in found.left_out[-1].text


def test_decimal_rules_end_at_the_heading_of_the_next_group(read):
    found = read(f"1. Flying\n\n1.1 {A}\n\n1.2 {B}\n\n2. Scoring\n\n2.1 {C}\n")
    assert outline(found) == [("1.1", "", A), ("1.2", "", B), ("2.1", "", C)]


@pytest.mark.parametrize(
    "text",
    [
        f"IMMUTABLE RULES\n\n1. {A}\n\nMUTABLE RULES\n\n2. {B}\n\n3. {C}\n",
        f"Immutable rules:\n1. {A}\nMutable rules:\n2. {B}\n3. {C}\n",
        f"1. (Immutable) {A}\n\n2. (Mutable) {B}\n\n3. [mutable] {C}\n",
        f"Immutable Rule 1. {A}\n\nMutable Rule 2. {B}\n\nMutable Rule 3. {C}\n",
        f"## 1 (immutable)\n{A}\n## 2 (mutable)\n{B}\n## 3\n*Mutable*\n\n{C}\n",
    ],
)
def test_mutability_is_read_from_headings_and_notes(read, text):
    rules = read(text).rules
    assert [(rule.mutable, rule.text) for rule in rules] == [(False, A), (True, B), (True, C)]


def test_a_sentence_that_ends_in_the_word_mutable_keeps_it(read):
    text = "Rules 1 (immutable) and 2 (mutable)."
    first = read(f"1. {text}\n\n2. {B}\n").rules[0]
    assert (first.text, first.mutable) == (text, None)


def test_two_sets_that_both_count_from_one_are_kept_under_suffixes(read):
    found = read(f"Immutable rules:\n\n1. {A}\n2. {B}\n\nMutable rules:\n\n1. {C}\n2. {A}\n")
    assert [(rule.id, rule.mutable) for rule in found.rules] == [
        ("1a", False), ("2a", False), ("1b", True), ("2b", True),
    ]  # fmt: skip
    assert "2 rules are numbered 1; this one is 1a" in str(found.warnings[0])


def test_an_exact_repeat_is_dropped_with_a_warning(read):
    found = read(f"101. {A}\n\n102. {B}\n\n102. {B}\n\n103. {C}\n")
    assert [rule.id for rule in found.rules] == ["101", "102", "103"]
    assert [(warning.line, "dropped" in warning.message) for warning in found.warnings] == [
        (5, True)
    ]


def test_a_rule_typed_differently_from_its_neighbours_is_still_a_rule(read):
    found = read(f"**101.** {A}\n\n102. {B}\n\n**103.** {C}\n\n**104.** {A}\n", "a.md")
    assert [rule.id for rule in found.rules] == ["101", "102", "103", "104"]


def test_a_citation_at_the_start_of_a_line_opens_no_rule(read):
    found = read(
        f"""
        Rule 1. A kite may be flown on any windy day, except as is laid down in
        Rule 7. No kite may be flown at night.

        Rule 2 explains the rest.

        Rule 2. {B}
        """
    )
    assert [rule.id for rule in found.rules] == ["1", "2"]
    assert found.rules[0].text.endswith(
        "in Rule 7. No kite may be flown at night.\n\nRule 2 explains the rest."
    )


def test_wrapping_is_mended_while_lists_short_lines_and_drawings_are_kept(read):
    found = read(
        rf"""
        Rule 1
        Kites

            A kite is made of paper, two sticks and a length of well-
            waxed string, and it is flown by one player at a time from
            Parliament Hill. It scores 2*height*2 in these cases:

            1. when it is the only kite in the air at the moment that
               the bell rings;
               a. even at night;
            2. when it loops.

            Gold: 3
            Tin: 1

              /\    /\
              \/    \/

        Rule 2
        Grounding

            {B}
        """
    )
    assert found.rules[0].text.split("\n\n") == [
        "A kite is made of paper, two sticks and a length of well-waxed string, and it is flown "
        r"by one player at a time from Parliament Hill. It scores 2\*height\*2 in these cases:",
        "1. when it is the only kite in the air at the moment that the bell rings;",
        "   a. even at night;",
        "2. when it loops.",
        "Gold: 3  \nTin: 1",
        "````text\n/\\    /\\\n\\/    \\/\n````",
    ]


PASTED = """\
Fixed rules:

F-1. A kite is made of paper, two sticks and a
length of string, and it is flown by just one
player at a time.

F-2. A kite that touches the ground has to stay
there until the next morning.

No exceptions."""


@pytest.mark.parametrize(
    "mangle",
    [
        lambda lines: "\n|\n|||\n|\n".join(line or "|" for line in lines),
        lambda lines: "\n\n".join(lines),
        lambda lines: "\n".join(f"{n:>3}. {line}" for n, line in enumerate(lines, 1)),
        lambda lines: "\n".join([*map(str, range(1, len(lines) + 1)), *lines]),
        lambda lines: "\n".join(f"| {line}" for line in lines),
        lambda lines: "\n".join(f"> > {line}" for line in lines),
    ],
)
def test_the_debris_of_a_paste_is_cleared_and_reported(read, mangle):
    found = read(mangle(PASTED.split("\n")))
    assert found.debris
    assert outline(found) == outline(read(PASTED))
    assert found.rules[1].text.endswith("stay there until the next morning.\n\nNo exceptions.")


def test_a_saved_wiki_page_loses_its_menus_and_keeps_its_lettered_lists(read):
    found = read(
        f"""
        <!DOCTYPE html><title>Rules</title><script>var rule = 1</script>
        <nav><h2>Menu</h2><a href="/">Home</a></nav>
        <div id="mw-content-text"><div id="toc">1 Kites 2 Grounding</div>
        <h2>Kites<span class="mw-editsection">[edit]</span></h2>
        <p>{A}<ol type="a"><li>Red &amp; <a href="/wiki/Blue">blue</a><li>Green</ol>
        <h2>Grounding</h2><p>{B}</div>
        """,
        "saved.html",
    )
    assert outline(found) == [
        ("1", "Kites", f"{A}\n\na. Red & blue\n\nb. Green"),
        ("2", "Grounding", B),
    ]
    assert found.rules[1].line == 6
    assert found.debris == ("the page's menus and margins",)


def test_a_page_that_only_frames_a_text_file_is_read_as_that_file(read):
    found = read(f"<html><h1>Archive</h1><pre>{PASTED}</pre>", "a.html")
    assert outline(found) == outline(read(PASTED))


def test_restructured_text_keeps_what_docutils_cannot_read_and_includes_no_file(read, tmp_path):
    (tmp_path / "other.txt").write_text("Not a rule.")
    found = read(
        f"""
        Kites
        =====

        {A} See :ref:`the wind <wind>`.

        .. kitebox:: Mind the trees.

        .. include:: {tmp_path / "other.txt"}

        Grounding
        =========

        {B}
        """,
        "a.rst",
    )
    text = found.rules[0].text
    assert "See the wind." in text and "Mind the trees." in text and "Not a rule." not in text


def test_prose_with_no_structure_is_refused_with_the_offer_of_a_pattern(read):
    with pytest.raises(Invalid) as refusal:
        read(f"{A} {B}\n\n{C} {A}\n\n{B}\n")
    assert "cannot tell" in str(refusal.value) and "--pattern" in refusal.value.problems[0].hint


def test_a_pattern_finds_what_the_structure_does_not(read):
    text = f"decree/7 (Kites) {A}\ndecree/9 (Grounding) {B}\n"
    found = read(text, pattern=r"decree/(?P<id>\d+) \((?P<title>\w+)\)")
    assert outline(found) == [("7", "Kites", A), ("9", "Grounding", B)]
    assert found.left_out == ()
    assert [rule.id for rule in read(text, pattern=r"decree/(\d+)").rules] == ["7", "9"]


@pytest.mark.parametrize(("pattern", "why"), [("(", "not a regular expression"), ("zz", "no line")])
def test_a_pattern_that_cannot_work_says_why(read, pattern, why):
    with pytest.raises(Invalid, match=why):
        read(A, pattern=pattern)


def folder(tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return find_rules(tmp_path)


def test_a_folder_gives_one_rule_for_each_file_and_keeps_what_the_files_record(tmp_path):
    tail = "\n\n# Licence\n\nFree to copy.\n"
    found = folder(
        tmp_path,
        {
            "rule9.md": f"---\nRULE: 9\nType: Immutable\nAuthor: @ann\n---\n# Rule\n\n{A}{tail}",
            "rule10.md": f"# Rule 10: Grounding\n\n{B}\n\n## Notes\n\n1. One.\n2. Two.{tail}",
            "rule11-winning.md": f"# Rule\n\n{C}{tail}",
            "README.md": "# Our game\n\nWelcome.",
        },
    )
    assert outline(found) == [
        ("9", "", A),
        ("10", "Grounding", f"{B}\n\n### Notes\n\n1. One.\n2. Two."),
        ("11", "Winning", C),
    ]
    assert found.rules[0].mutable is False
    assert found.rules[0].details == {"author": "@ann", "licence": "Free to copy."}
    assert [passage.file for passage in found.left_out] == [str(tmp_path / "README.md")]


def test_a_folder_may_hold_a_few_files_of_many_rules_or_subfolders_by_mutability(tmp_path):
    books = {"immutable.txt": f"101. {A}\n\n102. {B}", "mutable.txt": f"201. {C}\n\n202. {A}"}
    shelves = {"immutable/101.txt": A, "immutable/102.txt": B, "mutable/201": C, "mutable/202": A}
    for name, files in {"books": books, "shelves": shelves}.items():
        rules = folder(tmp_path / name, files).rules
        assert [(rule.id, rule.mutable, rule.text) for rule in rules] == [
            ("101", False, A), ("102", False, B), ("201", True, C), ("202", True, A),
        ]  # fmt: skip


@pytest.mark.parametrize("name", ["README.md", "rules.md"])
def test_a_repository_that_keeps_every_rule_in_one_file_gives_that_file(tmp_path, name):
    files = {name: f"1. {A}\n2. {B}\n", "history.md": "We began in spring.", "ideas.md": "Tails?"}
    found = folder(tmp_path, files)
    assert outline(found) == [("1", "", A), ("2", "", B)]
    assert len(found.left_out) == 2


@pytest.mark.parametrize(
    ("data", "why"),
    [(b"", "empty"), (b"PK\x03\x04abc", "not text"), (b"x" * (10 * 2**20 + 1), "at most 10 MB")],
    ids=["empty", "zipped", "huge"],
)
def test_a_file_that_cannot_hold_rules_is_refused_by_name(tmp_path, data, why):
    (tmp_path / "rules").write_bytes(data)
    with pytest.raises(Invalid, match=why):
        find_rules(tmp_path / "rules")
