"""What is law comes in under its own id, what is not stays out, and the rest is reported."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from gitnomic.importers.accounting import unaccounted
from gitnomic.importers.rules import ruleset
from gitnomic.importers.rules.ruleset import find_rules
from gitnomic.model.problem import Invalid
from tests.importers.test_sources import SOURCES, A, B, C, read  # noqa: F401
from tests.support.games import gitnomic

FAULTS = Path(__file__).parents[1] / "fixtures" / "faults"
SECTIONS = "kites strings tails repairs voting silence ties proxies winning"


def ids(found):
    return " ".join(rule.id for rule in found.rules)


def passages(found):
    return [(one.line, one.text) for one in found.left_out if one.text]


@pytest.mark.parametrize(
    ("name", "expected", "rule", "title", "text", "lines"),
    [
        ("title-only", "101 102 103 104", "103", "A Rule That Does Nothing", "A Rule That", []),
        ("yaml-repealed", "1 2 4", "4", "Manners", "Players greet", [1]),
        ("tag-ids.json", "kites voting winning rule-7", "kites", "Kites", "Each player", []),
        ("nested-subrules.json", "1 2 3 4 5 6", "4", "Voting", "A majority adopts", [1]),
        ("section-text.md", SECTIONS, "winning", "Winning", "A whole day aloft wins.", [1]),
    ],
)
def test_a_ruleset_that_is_easy_to_misread(name, expected, rule, title, text, lines):
    found = find_rules(FAULTS / name)
    assert ids(found) == expected and not found.warnings
    (one,) = (one for one in found.rules if one.id == rule)
    assert one.title == title and one.text.startswith(text)
    assert [line for line, _ in passages(found)] == lines


@given(st.lists(st.integers(0, 19), unique=True, max_size=5))
def test_the_check_names_just_the_lines_that_were_dropped(dropped):
    lines = [f"The player of kite {n} may fly it on day {n + 100} of the game." for n in range(20)]
    kept = [line for n, line in enumerate(lines) if n not in dropped]
    lost = unaccounted("\n".join(lines), "f", [" ".join(kept)])
    assert "\n".join(one.text for one in lost) == "\n".join(lines[n] for n in sorted(dropped))
    assert all(one.text.startswith(lines[one.line - 1]) for one in lost)


def test_one_word_that_a_reader_drops_is_reported(monkeypatch, tmp_path):
    def careless(found):
        rules = [replace(rule, text=rule.text.replace("windy ", "")) for rule in found.rules]
        return replace(found, rules=tuple(rules))

    (tmp_path / "a.txt").write_text(f"101. {B}\n\n102. {A}\n")
    whole = gitnomic("init", tmp_path / "one", "--from", tmp_path / "a.txt").stdout
    monkeypatch.setattr(ruleset, "with_ids", careless)
    lossy = gitnomic("init", tmp_path / "two", "--from", tmp_path / "a.txt").stdout
    assert "Nothing was left out" in whole and "Nothing was left out" not in lossy
    assert "a.txt, line 3: windy" in lossy
    assert "\n[a.txt, line 3]\nwindy" in (tmp_path / "two/left-out.txt").read_text()


UNRULY = {
    "a column": "Rule | Mutable | Text",
    "headings with a remark": "Read these well.",
    "ornaments and page numbers": "page",
    "a site's page": "Ours",
    "a page that is mostly an essay": A,
}


@pytest.mark.parametrize("source", SOURCES)
def test_markup_is_not_reported_and_other_words_are(read, source):  # noqa: F811
    texts = [text.lower() for _, text in passages(read(SOURCES[source]))]
    assert bool(texts) == (source in UNRULY)
    assert all(UNRULY[source].lower() in text for text in texts)


def data(*rules, **beside):
    return {"a.json": json.dumps({"rules": list(rules), **beside}, indent=1)}


def dated(change, month):
    return {"change": {"type": change}, "date": f"2031-0{month}-01"}


LIVE = [{"id": 1, "text": A}, {"id": 2, "text": B}]


@pytest.mark.parametrize(
    "files",
    [
        *(
            data(*LIVE, {"id": 3, "text": C} | fields)
            for fields in (
                {"status": "Repealed"},
                {"repealed": True},
                {"repealed_by": "Proposal 9"},
                {"isActive": False},
                {"repealedAt": "2031-01-05"},
                {"status": "void"},
                {"history": [dated("repeal", 5), dated("reenactment", 4)]},
                {"history": ["Enacted by ann", "2031-01-05: repealed by bob"]},
                {"history": [{"type": "repeal"}, {"type": "enactment"}]},
            )
        ),
        data(*LIVE, repealed=[{"id": 3, "text": C}]),
        data(*LIVE, proposals=[{"id": 3, "text": C}]),
        data(*LIVE, {"id": 2, "text": C, "status": "superseded"}),
        {"a.csv": f"Our rules,,\n\nNo,Text,Status\n1,{A},In force\n2,{B},\n3,{C},repealed\n"},
        {"a.md": f"# Current\n## 1\n{A}\n## 2\n{B}\n# Repealed rules\n## 3\n{C}\n"},
        {"a.md": f"## 1\n{A}\n## 2\n{B}\n## 3 (repealed)\n{C}\n"},
        {"a.md": f"## 1\n{A}\n## 2\n{B}\n<!--\n## 3\n{C}\n-->\n"},
        {"a.html": f"<h2>1</h2><p>{A}<h2>2</h2><p>{B}<p hidden>{C}"},
        {"a.md": f"|No|Text|Now|\n|--|--|--|\n|1|{A}||\n|2|{B}||\n|3|{C}|Repealed|"},
        {"a.md": f"# Current\n## 1\n{A}\n## 2\n{B}\n# Proposed rules\n## 3\n{C}\n"},
        {"1.md": A, "2.md": B, "repealed_rules/3.md": C},
        {"a.wiki": f"== 1 ==\n{A}\n== 2 ==\n{B}\n<!-- {C} -->\n"},
        {"1.md": A, "2.md": B, "3.md": f"---\nstatus: repealed\n---\n{C}"},
        {"1.md": A, "2.md": B, "3.md": f"<!-- {C} -->"},
        {"1": f"text: |\n  {A}", "2": f"text: |\n  {B}", "3": f"# id: 3\n# text: |\n#   {C}"},
    ],
)
def test_what_is_not_law_is_left_out_and_reported(read, files):  # noqa: F811
    found = read(files)
    assert [(rule.id, rule.text) for rule in found.rules] == [("1", A), ("2", B)]
    assert any("afternoon" in one.text or not one.text for one in found.left_out)


def test_a_rules_past_revisions_stay_in_its_front_matter(read):  # noqa: F811
    past = {"revisions": [{"id": 3, "text": C}]}
    found = read(data(LIVE[0], LIVE[1] | past))
    assert [(r.id, r.text, r.details) for r in found.rules] == [("1", A, {}), ("2", B, past)]


@pytest.mark.parametrize(
    "fields",
    [
        {"repealed": False},
        {"repealed_by": None},
        {"history": [{"type": "enactment"}, {"type": "repeal"}, {"type": "reenactment"}]},
        {"history": ["Amended by proposal 4, title: Repeal the hats"]},
        {"history": [dated("reenactment", 5), dated("repeal", 4), dated("enactment", 1)]},
        {"history": [{"type": "amendment", "title": "Repeal"}]},
        {"title": "Repealed rules"},
        {"category": "Inactive"},
        {"history": ["Created by ann", "Repealed by bob", "Re-enacted by cy"]},
        {"repealed": "—"},
    ],
)
def test_a_rule_that_only_mentions_a_repeal_is_in_force(read, fields):  # noqa: F811
    found = read(data(*LIVE, {"id": 3, "text": C} | fields))
    assert ids(found) == "1 2 3" and not found.warnings


@pytest.mark.parametrize("text", ["Write `<!--` first.\n\n```\n<!-- so -->\n```", "Say <!-- now."])
def test_a_comment_mark_that_a_reader_sees_is_text(read, text):  # noqa: F811
    assert read({"a.md": f"## 1\n{text}\n## 2\n{B}"}).rules[0].text == text


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {"a.txt": f"1. {A}\n\n1.1 {B}\n\n1.2 {C}\n\n1.3 {B}{B}\n\n2.1 {C}{C}"},
            "1 1.1 1.2 1.3 2.1",
        ),
        (
            {"a.md": f"## 1 One\nUp.\n### 1.1 A\n{A}\n### 1.2 B\n{B}\n## 2 Two\n### 2.1 C\n{C}"},
            "1 1.1 1.2 2.1",
        ),
        (
            {"a.md": f"## One\nUp.\n### A\n{A}\n### B\n{B}\n## Two\n### C\n{C}\n## License\nMIT"},
            "1 2 3 4",
        ),
        ({"a.md": f"## One\n{A}\n## Two\n## Three\n{C}"}, "1 2 3"),
        ({"a.md": f"## A {{#a}}\n{A}\n### B {{#b}}\nUp.\n## C {{#c}}\n{C}"}, "a b c"),
        ({"a.md": f'<a id="a"></a>\n## A\n{A}\n\n<a id="b"></a>\n\n## B\n{B}'}, "a b"),
        ({"a.md": f"## A {{#a}}\n{A}\n### B {{#b}}\n## 3 strikes {{#c}}\n{C}"}, "a b c"),
        (data({"slug": "kites", "text": A}, {"slug": "ground", "text": B}), "kites ground"),
        ({"a.yml": f"rules:\n  kites: {A}\n  ground: {B}\n"}, "kites ground"),
        ({"a.yml": f"- tag: kites\n  text: {A}\n- tag: title\n  title: Titles\n"}, "kites title"),
        ({"a.yml": f"text:\n  text: {A}\nproposals:\n  text: {B}\n"}, "text proposals"),
        (data({"id": 1, "text": A, "parts": [{"id": 2, "text": B}]}, description=C), "1 2"),
        (data({"id": 1, "text": A, "author": {"id": 7, "name": "ann"}}, LIVE[1]), "1 2"),
        ({"kites.md": f"{A} See [there](ground.md).", "ground.md": B}, "ground kites"),
        ({"1.txt": A, "2.txt": "# No hats indoors"}, "1 2"),
        (data({"id": 17, "number": 1, "text": A}, {"id": 18, "number": 2, "text": B}), "1 2"),
        ({"1.md": A, "2.md": "---\ntitle: Nothing\n---\n"}, "1 2"),
    ],
)
def test_each_rule_is_found_under_its_own_id(read, files, expected):  # noqa: F811
    assert ids(read(files)) == expected


def test_a_standing_is_read_from_a_group_or_else_reported(read):  # noqa: F811
    grouped = read(data({"part": "Immutable", "rules": LIVE[:1]}, {"rules": LIVE[1:]}))
    assert [rule.mutable for rule in grouped.rules] == [False, None]
    assert "immutable" in passages(read(data(*LIVE, all="immutable")))[0][1]


@pytest.mark.parametrize(
    "rule",
    [
        f"## ~~Rule 3: Hats~~\n{C}",
        f"## Rule 3: Hats [REPEALED by proposal 310]\n{C}",
        f"## Rule 3\n{C}\n\n*Repealed by proposal 312.*",
        f"## Rule 3\n{C} (Repealed 2031-01-05)",
        f"## Rule 3\n<del>{C}</del>",
    ],
)
def test_a_rule_that_looks_repealed_is_kept_with_a_warning(read, rule):  # noqa: F811
    found = read({"a.md": f"## Rule 1\n{A}\n## Rule 2\nA rule may be repealed.\n{rule}"})
    assert (ids(found), [one.line for one in found.warnings]) == ("1 2 3", [5])


@pytest.mark.parametrize("fields", [{"text": [A, B]}, {"text": A, "subrules": [B]}])
def test_text_may_be_a_list_of_paragraphs(read, fields):  # noqa: F811
    (rule,) = read(data({"id": 1, "title": "Kites", "isMutable": 0} | fields)).rules
    assert (rule.text, rule.mutable) == (f"{A}\n\n{B}", False)


def test_each_table_has_its_own_columns(read):  # noqa: F811
    text = f"|No|Mutable|Text|\n|--|--|--|\n|1|N|{A}|\n\n|No|Text|Immutable|\n|--|--|--|\n|2|{B}|N|"
    assert [(r.text, r.mutable) for r in read({"a.md": text}).rules] == [(A, False), (B, True)]


def test_a_power_in_a_page_stays_a_power(read):  # noqa: F811
    page = f"<h2>1</h2><p>Win at 10<sup>2</sup> points.<h2>2</h2><p>{B}"
    assert read({"a.html": page}).rules[0].text == "Win at 10^2 points."


def test_a_row_that_a_stray_comma_cuts_short_is_refused(read):  # noqa: F811
    with pytest.raises(Invalid, match=r"a.csv:3: .*more cells"):
        read({"a.csv": f"id,text\n1,{A}\n2,Kites fly, unless it rains.\n3,{C}\n"})


@pytest.mark.parametrize("part", ["", "rules"])
def test_a_gitnomic_game_gives_its_rules_once_with_their_books_and_code(tmp_path, part):
    (tmp_path / "a.txt").write_text(f"1. {A}\n2. {B}\n")
    gitnomic("init", tmp_path / "old", "--from", tmp_path / "a.txt")
    assert gitnomic("init", tmp_path / "new", "--from", tmp_path / "old" / part).exit_code == 0
    old, new = (
        {path.relative_to(root): path.read_text() for path in root.glob("rules/**/*.md")}
        for root in (tmp_path / "old", tmp_path / "new")
    )
    assert new == old and len(new) == 10


@pytest.mark.parametrize(("name", "options"), [("a.txt", []), ("a.json", ["--json"])])
def test_a_gitnomic_games_printed_rules_get_a_pointer_to_its_folder(tmp_path, name, options):
    gitnomic("init", tmp_path / "old", "--rules", "open")
    (tmp_path / name).write_text(gitnomic("rules", *options, folder=tmp_path / "old").stdout)
    assert "game's folder" in gitnomic("init", tmp_path / "new", "--from", tmp_path / name).stderr
