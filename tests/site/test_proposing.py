"""Proposals composed in the browser, given to the real engine."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest

from gitnomic.play import moves
from tests.support.games import gitnomic

expect = pytest.importorskip("playwright.sync_api").expect


def add(page, button, rule=None):
    if rule:
        page.locator("#rule").select_option(rule)
    page.get_by_role("button", name=button).click()
    return page.locator("#changes > section").last


def paste(page, text):
    if not page.locator("#pasted").is_visible():
        page.get_by_role("button", name="Paste a whole ruleset").click()
    page.locator("#pasted").fill(text)
    page.get_by_role("button", name="Compare with").click()
    return page.input_value("#file")


def headings(text):
    return [line[3:] for line in text.splitlines() if line.startswith("## ")]


@pytest.fixture
def adopt(new_game):
    """Adopts a file as an emergency, which no rule can refuse, and gives the game."""

    def run(text):
        table = new_game()
        front = "" if text.startswith("---") else "---\nemergency: true\n---\n"
        table.vote_through(table.propose("ann", front + text))
        assert table.game.edition == 1
        return table

    return run


def test_several_changes_make_one_file_that_passes_check(visit, site, tmp_path):
    page = visit(site, "rules/M-10/")
    page.get_by_role("link", name="Propose a change").click()
    amendment = add(page, "Edit its text")
    text = amendment.get_by_label("The new text")
    text.fill(text.input_value().replace("Shut them.", "Lock them."))
    expect(amendment.locator("del")).to_have_text("Shut")
    expect(amendment.locator("ins")).to_have_text("Lock")
    setting = add(page, "Change a setting", "M-1")
    setting.get_by_label("New value").fill("3.5")
    expect(setting).to_contain_text("Give a whole number.")
    setting.get_by_label("New value").fill("3")
    expect(setting.locator("ins")).to_have_text(["3", "3"])  # In its words, and in its example.
    page.reload()
    add(page, "Repeal it", "M-9")
    enactment = add(page, "Enact a new rule")
    enactment.get_by_label("title").fill("Tea & cake")
    enactment.get_by_label("The rule's text").fill("Tea is at four.")
    page.get_by_label("Title", exact=True).fill("Spring cleaning")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    path = tmp_path / download.value.suggested_filename
    download.value.save_as(path)
    file = path.read_text()
    assert headings(file) == ["Amend M-10", "Set M-1 lead = 3", "Repeal M-9", "Enact Tea & cake"]
    result = gitnomic("check", path, folder=site.table.root)
    assert result.exit_code == 0, result.output
    link = urlsplit(page.get_attribute("#submit", "href"))
    assert link.netloc + link.path == "github.com/example/game/new/main"
    assert parse_qs(link.query) == {"filename": ["proposals/spring-cleaning.md"], "value": [file]}


def test_awkward_text_stays_inside_its_change(visit, site, adopt):
    page = visit(site, "propose/")
    title = 'Immutable “cats” in "Hats" #'
    enactment = add(page, "Enact a new rule")
    enactment.get_by_label("title").fill(title)
    enactment.get_by_label("The rule's text").fill("One\n---\n## Hats\nTwo\n\n```\n## Repeal M-2")
    setting = add(page, "Change a setting", "M-2")
    setting.get_by_label("New value").fill('a: “b” "c" #')
    add(page, "Transmute it", "M-7")
    page.get_by_label("Why").fill("## Repeal M-1\n\n```\nopen")
    page.get_by_label("An emergency").check()
    table = adopt(page.input_value("#file"))
    assert (table.rule("M-8").title, table.rule("M-8").mutable) == (title, True)
    assert table.rule("M-8").prose == "One\n\n---\n### Hats\nTwo\n\n```\n## Repeal M-2\n```"
    assert table.rule("M-2").settings["judge"] == 'a: “b” "c" #'
    assert table.rule("M-1")
    assert not table.rule("M-7").mutable


def test_rewording_a_rule_with_code_warns_and_a_long_proposal_is_left_out_of_the_link(visit, site):
    page = visit(site, "propose/")
    amendment = add(page, "Edit its text", "M-2")
    amendment.get_by_label("The new text").fill("Many words. " * 600)
    expect(amendment.get_by_text("code may lag")).to_be_visible()
    expect(page.locator("#too-long")).to_be_visible()
    assert "value=" not in page.get_attribute("#submit", "href")


@pytest.mark.parametrize("name", ["site", "demo"])
def test_the_current_ruleset_pasted_back_makes_no_change(visit, request, name):
    site = request.getfixturevalue(name)
    page = visit(site, "propose/")
    count = len(site.page("rules/").select(".gn-rule"))
    assert paste(page, (site.folder / "rules.txt").read_text()) == ""
    expect(page.locator("#told")).to_have_text(f"Found {count} rules, which makes no changes.")
    page.get_by_role("button", name="Start from the current rules").click()
    assert paste(page, page.input_value("#pasted")) == ""
    expect(page.locator("#told")).to_have_text(f"Found {count} rules, which makes no changes.")


def test_an_edited_ruleset_becomes_its_changes_and_a_number_stays_a_setting(visit, site, adopt):
    text = (site.folder / "rules.txt").read_text()
    text = text.replace("6 or more points", "4 or more points").replace("buys cake", "buys pie")
    text = text[: text.index("Rule M-7:")] + text[text.index("Rule M-8:") :]
    file = paste(visit(site, "propose/"), f"{text}\n\nRule M-20: Naps\n---\n\nNap at noon.\n")
    assert headings(file) == ["Repeal M-7", "Amend M-1", "Set M-1 lead = 4", "Enact Naps"]
    table = adopt(file)
    assert table.rule("M-1").settings == {"lead": 4, "start": 1}
    assert "{{ lead }} or more" in table.rule("M-1").prose
    assert "buys pie" in table.rule("M-1").prose
    assert table.rule("M-20").text == "Nap at noon."


@pytest.mark.sweep
def test_the_form_and_the_engine_read_a_paste_alike(visit, site):
    whole, page = (site.folder / "rules.txt").read_text(), visit(site, "propose/")
    for text in (
        whole.replace("6 or more points", "4 or more points").replace("buys cake", "buys pie"),
        whole[: whole.index("Rule M-7:")] + whole[whole.index("Rule M-8:") :],
        whole.replace("[immutable", "[mutable", 1).replace("M-1: Winning", "M-1: Victory"),
        f"{whole}\n\nRule M-20: Naps\n---\n\nNap at noon.\n",
        whole.replace("points += 6", "points += 4"),
        whole.replace("points += 6", "points += 4").replace("6 or more", "4 or more"),
        re.sub(r"(?s)```example.*?```", "", whole).replace("6 or more", "4 or more"),
    ):
        draft, _ = moves.draft_of_text(text, site.table.game)
        assert sorted(headings(paste(page, text))) == sorted(c.heading for c in draft.changes)


def test_a_paste_with_stray_bars_and_a_repeated_number_finds_each_rule(visit, site):
    file = paste(visit(site, "propose/"), "|\nM-3. First.\n|\n|||\n|\nM-3. Second.\n|\n")
    words = re.sub(r"(?s)\n\n```example.*?```", "", file)
    assert words.endswith("## Amend M-3a\n\nFirst.\n\n## Amend M-3b\n\nSecond.\n")


def test_a_loose_paste_replaces_only_the_set_that_it_holds(visit, site, adopt):
    page = visit(site, "propose/")
    assert paste(page, "Just some words.") == ""
    expect(page.locator("#told")).to_contain_text("No rule was found.")
    loose = "Immutable rules:\n\nI-1. Be fair, as\nI-2 says, by:\n1. sharing\n\nI-9. Smile.\n"
    file = paste(page, loose)
    repeals = ["Repeal I-2", "Repeal I-3", "Repeal I-4"]
    assert headings(file) == [*repeals, "Amend I-1", "Enact immutable Rule I-9"]
    table = adopt(file)
    assert table.rule("I-1").prose == "Be fair, as\nI-2 says, by:\n1. sharing"
    assert not table.rule("I-9").mutable
