"""`propose` and the form's paste box read the cases of pastes.toml alike."""

import itertools
import os
import re
import shutil
import textwrap
import tomllib
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from gitnomic import api
from gitnomic.engine import books
from gitnomic.engine.outline import outline
from gitnomic.model.problem import Invalid, errors
from gitnomic.model.rule import setting_text
from gitnomic.play import moves, offers
from gitnomic.site import contents
from gitnomic.site.routes import find
from gitnomic.site.source import read_source
from gitnomic.store import shipped
from gitnomic.views import rulebook
from tests.support.games import Local, rule
from tests.support.sites import AXE, SERIOUS, Site

expect = pytest.importorskip("playwright.sync_api").expect

CASES = tomllib.loads(Path(__file__).with_name("pastes.toml").read_text())["case"]
CORRECTING = rule(
    'action("/correct", lambda player: replace_term("harshest", "hardest"), "Correct a word.")',
    "Anyone may correct a word.",
)
PRINTED = {"terminal": (), "code": ("--code",), "json": ("--json",)}
MANGLES = {
    "": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: f"\ufeff{text}",
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "curly quotes": lambda text: text.replace("'", "’"),
    "indented": lambda text: textwrap.indent(text, "    "),
    "quoted": lambda text: textwrap.indent(text, "> ", lambda line: True),
    "fenced": lambda text: f"````\n{text}\n````\n",
    "bars": lambda text: "".join(f"{line}\n|\n|||\n" for line in text.split("\n")).replace(
        "|\n\n", "|\n"
    ),
    "no blank lines": lambda text: re.sub(r"\n+", "\n", text),
    "no examples": lambda text: re.sub(r"(?s)```example.*?```", "", text),
    "rewrapped": lambda text: "\n".join(
        line
        if re.match(r"Rule \S+:|#|`|-+$|\S+  ", line)
        else textwrap.fill(line, 47, break_long_words=False)
        for line in text.split("\n")
    ),
}
# One call does what a player does with the box, since there are hundreds of cases.
COMPARE = """async ([text, answer]) => {
  const one = (selector) => document.querySelector(selector);
  const lines = (selector) => [...document.querySelectorAll(selector)].map(
    (item) => Number(item.querySelector(".gn-lines-link")?.textContent.match(/\\d+/)[0] ?? 1));
  one("#discard").click();
  localStorage.clear();
  one("#pasted").value = text;
  one("#pasted").dispatchEvent(new Event("input"));
  one("#paste-compare").click();
  while (one("#paste").ariaBusy === "true") await new Promise((done) => setTimeout(done));
  const found = { asks: lines(".gn-question"), unanswered: one("#file").value };
  const choice = `.gn-question input[value="${answer}"]:not(:checked)`;
  while (one(choice)) one(choice).click();
  return { ...found, file: one("#file").value, refused: lines(".gn-problem"),
           left_out: lines(".gn-left-out"), stays: lines(".gn-code-stays"),
           told: one("#paste-told").textContent };
}"""


class Played:
    """A game with its site, and its rules in each layout."""

    def __init__(self, local, folder, play=None, like=None):
        """Only the form's data differs from the site that it is `like`, which saves a build."""
        self.local, self.old = local, {}
        self.printed = cache(lambda layout: local.cli("rules", *PRINTED[layout]).stdout)
        # Many pastes come to the same proposal, and each trial of one starts the rules' code.
        self.tried = {}
        if play:
            layouts = ("site", "typed", "markdown", "terminal")
            self.old = {f"old {layout}": self.written(layout) for layout in layouts}
            play(local)
            self.printed.cache_clear()
        self.site = Site(folder) if like else Site.of(local, folder)
        if like:
            shutil.copytree(like.site.folder, folder, copy_function=os.link)
            local.save()
            source = read_source(local.root)
            for address in ("rules.txt", "propose/rules.json", "propose/paste.json"):
                (folder / address).unlink()
                (folder / address).write_bytes(find(contents.routes(source), address).data)

    def written(self, layout, is_kept=lambda ref: True):
        if layout in self.old:
            return self.old[layout]
        if layout in PRINTED:
            return self.printed(layout)
        game = self.local.game
        rules = [one for one in books.in_reading_order(game.rules) if is_kept(one.ref)]
        if layout == "site":
            return rulebook.as_text(replace(game, rules={one.key: one for one in rules}), "Test")
        if layout == "markdown":
            return "\n".join(f"## {one.ref} {one.title}\n\n{one.text}\n" for one in rules)
        groups = itertools.groupby(rules, lambda one: "Mutable" if one.mutable else "Immutable")
        return "\n".join(
            f"{name} rules:\n\n" + "\n".join(f"{one.ref}. {one.text}\n" for one in group)
            for name, group in groups
        )

    def proposed(self, text):
        """The draft, or None if it is refused, and the problems."""
        try:
            draft, found = moves.draft_of_text(
                text, self.local.game, recall=self.local.table.recall
            )
        except Invalid as invalid:
            return None, list(invalid.problems)
        return None if errors(found) else draft, found

    def altered(self, draft):
        """Each rule that the draft changes, before and after."""
        if not draft:
            return []
        if draft.text not in self.tried:
            self.tried[draft.text] = self.local.runner.ask(outline, self.local.game, draft)
        trial = self.tried[draft.text]
        assert not errors(trial.problems)
        return [(self.local.game.rules.get(one.rule.key), one.after) for one in trial.altered]


def age(local):
    for text in ("Set M-1 lead = 6", "Repeal M-6", "Enact Tea\n\nTea is at four."):
        local.vote_through(local.propose("ann", f"---\nemergency: true\n---\n## {text}"))
    local.do("ann", "/correct")


@pytest.fixture(scope="module")
def games(tmp_path_factory, top, runner):
    annex = {
        "9": rule(prose="Tea goes so:\n\n1. Boil it.\n2. Pour it."),
        "annex/1": rule(prose="Hats are worn indoors.", front="title: Hats"),
        "annex/2": rule(
            prose="Cake is had.\n\n**When**\n\nCake is cut at four.", front="title: Cake"
        ),
    }
    recipes = {"books": ("open", annex, None), "aged": ("turns", {"M-0": CORRECTING}, age)}
    made = {}

    def game(name):
        if name not in made:
            starter, rules, play = recipes.get(name, (name, {}, None))
            local = Local.new(tmp_path_factory.mktemp("pasted") / "game", runner, starter, rules)
            local.begin()
            like = None if name == "turns" else game("turns")
            made[name] = Played(local, top / local.root.parent.name, play, like)
        return made[name]

    return game


@pytest.fixture(scope="module")
def form(browser, server):
    """One page serves every case."""
    context, trouble = browser.new_context(), []
    page = context.new_page()
    page.on("pageerror", lambda error: trouble.append(str(error)))

    def compare(played, text, answer=""):
        if page.url != (address := f"{server.url}{played.site.folder.name}/propose/"):
            page.goto(address)
            page.locator("#composer").wait_for()
        found = page.evaluate(COMPARE, [text, answer])
        assert not trouble
        return found

    compare.page = page
    yield compare
    context.close()


def texts_of(case, played):
    def is_kept(ref):
        return ref in case.get("only", [ref]) and ref not in case.get("without", [])

    ways = (case.get(name, [""]) for name in ("before", "after", "mangle"))
    for layout, before, after, mangle in itertools.product(
        case.get("from", ["site", "typed"]), *ways
    ):
        text = played.written(layout, is_kept)
        for old, new in case.get("edit", []):
            assert old in text
            text = text.replace(old, new)
        for ref, places in case.get("uncoded", {}).items():
            for place in places:
                text = text.replace(f"\n\n{played.local.rule(ref).code[place].text.rstrip()}", "")
        whole = "\n\n".join(filter(None, [before, text.rstrip(), after])) + "\n"
        yield f"{layout}, {before or after or mangle!r}", MANGLES[mangle](whole)


def told(old, new):
    if not old:
        kind = "" if new.mutable else "immutable "
        yield f"enact {kind}{new.ref} {new.title}: {new.text}"
    elif not new:
        yield f"repeal {old.ref}"
    else:
        differences = {
            f"reword {old.ref}": not new.has_words_of(old),
            f"recode {old.ref}": not new.has_code_of(old),
            f"retitle {old.ref} {new.title}": new.title != old.title,
            f"transmute {old.ref}": new.mutable != old.mutable,
            f"renumber {old.ref} as {new.ref}": new.ref != old.ref,
        }
        yield from (words for words, differs in differences.items() if differs)
        for name, value in new.settings.items():
            if value != old.settings[name]:
                yield f"set {old.ref} {name} = {setting_text(value)}"


def assert_changes(altered, expected, label):
    """An enactment may be named by its number alone."""
    found = [words for pair in altered for words in told(*pair)]
    short = (" ".join(words.split()[:2]) for words in found)
    named = [one if one in expected else words for one, words in zip(short, found, strict=True)]
    assert sorted(named) == sorted(expected), label


def outcome(altered):
    """The rules that are left, without their wrapping."""
    return {
        new.ref: (
            new.title,
            new.mutable,
            new.prose.split(),
            new.settings,
            [c.text for c in new.code],
        )
        for _, new in altered
        if new
    }


def holds(text, lines, words):
    """Whether there is one of those lines for each of those words."""
    held = [text.split("\n")[line - 1] for line in sorted(lines, key=lambda line: line == 1)]
    return len(held) == len(words) and all(map(str.__contains__, held, words))


def cases():
    for case in CASES:
        is_slow = "game" in case or len(case.get("after", case.get("mangle", []))) > 5
        yield pytest.param(case, id=case["name"], marks=pytest.mark.sweep if is_slow else ())


@pytest.mark.parametrize("case", list(cases()))
def test_the_page_and_propose_pass_the_same_case(games, form, case):
    played = games(case.get("game", "turns"))
    for label, text in texts_of(case, played):
        draft, problems = played.proposed(text)
        lines = {problem.line for problem in problems}
        for answer, changes in case.get("answers", {"": case.get("changes", [])}).items():
            page = form(played, text, answer)
            assert holds(text, page["asks"], case.get("asks", [])), (label, page)
            assert holds(text, page["left_out"], case.get("left_out", [])), (label, page)
            assert holds(text, page["stays"], case.get("stays", [])), (label, page)
            assert holds(text, page["refused"], [case["refused"]] if "refused" in case else [])
            assert not (page["asks"] and page["unanswered"]), label
            from_page = played.altered(page["file"] and played.proposed(page["file"])[0])
            assert_changes(from_page, changes, (label, page))
            if answer == case.get("assumed", ""):
                from_engine = played.altered(draft)
                assert_changes(from_engine, changes, (label, problems))
                assert outcome(from_engine) == outcome(from_page), label
        placed = {*page["asks"], *page["left_out"], *page["refused"], *page["stays"]}
        if "refused" in case or ("asks" in case and "assumed" not in case):
            assert not draft and all(problem.hint for problem in problems), (label, problems)
            assert any(holds(text, [n], case.get("asks") or [case["refused"]]) for n in lines), (
                label,
                problems,
            )
        else:
            # The first says how it was read, and another may say that a setting is no longer shown.
            warned = {problem.line for problem in problems[1:] if "{{" not in problem.hint}
            assert warned == placed, (label, problems)
            assert draft or "changes nothing" in problems[0].message, (label, problems)


def box(visit, played):
    page = visit(played.site, "propose/")
    page.get_by_role("button", name="Paste a whole ruleset").click()
    return page


def press(page, name):
    page.get_by_role("button", name=name).first.click()
    expect(page.locator("#paste")).not_to_have_attribute("aria-busy", "true")


@pytest.mark.parametrize(
    "starter",
    [
        pytest.param(name, marks=() if name == "turns" else pytest.mark.sweep)
        for name in shipped.starters()
    ],
)
def test_each_starters_rules_go_there_and_back(games, form, starter):
    played = games(starter)
    page, rules = form.page, played.local.game.rules
    form(played, "Some words.")
    if page.locator("#paste").is_hidden():
        page.get_by_role("button", name="Paste a whole ruleset").click()
    press(page, "Start from the current rules")
    whole = (played.site.folder / "rules.txt").read_text()
    assert page.input_value("#pasted") == whole.removeprefix("\ufeff")
    press(page, "Compare with")
    expect(page.locator("#paste-told")).to_contain_text(f"{len(rules)} rules, which makes no ch")
    expect(page.locator("#paste-found > .gn-notice")).to_have_count(0)
    [problem] = played.proposed(whole)[1]
    assert f" {len(rules)} rules" in problem.message and "changes nothing" in problem.message
    last = books.in_reading_order(rules)[-1]
    edited = whole.replace(last.text, f"So it is. {last.text}")
    drafts = (played.proposed(text)[0] for text in (edited, form(played, edited)["file"]))
    [(old, new)], from_page = map(played.altered, drafts)
    assert old == last and new.has_code_of(last) and outcome(from_page) == outcome([(old, new)])


@pytest.mark.sweep
def test_the_demos_rules_pasted_back_make_no_change(demo, form):
    page = form(SimpleNamespace(site=demo), (demo.folder / "rules.txt").read_text())
    count = len(demo.page("rules/").select(".gn-rule"))
    assert page["told"] == f"Found {count} rules, which makes no changes."


@pytest.mark.sweep
@pytest.mark.parametrize("layout", ["site", "typed"])
def test_a_line_that_is_put_in_anywhere_is_never_lost(games, form, layout):
    played = games("turns")
    lines = played.written(layout).split("\n")
    scraps = itertools.cycle(["Walrus.", "Walrus\n======", "## Walrus", "Rule M-9: Walrus"])
    for at, scrap in zip(range(0, len(lines), 7), scraps, strict=False):
        text = "\n".join([*lines[:at], scrap, *lines[at:]])
        page, (draft, problems) = form(played, text), played.proposed(text)
        placed = {*page["asks"], *page["left_out"], *page["refused"]}
        assert "Walrus" in page["file"] or placed, (at, scrap)
        is_placed = any(problem.line in placed for problem in problems)
        assert (draft and "Walrus" in draft.text) or is_placed, (at, scrap, problems, page)


@pytest.mark.sweep
def test_an_old_copy_is_warned_of_wherever_it_is_proposed(games):
    played = games("aged")
    text = played.written("old typed")
    line = next(n for n, words in enumerate(text.split("\n"), 1) if words.startswith("M-1."))
    checked = played.local.cli("check", "-", input=text)
    assert re.search(rf"proposal.md:{line}: warning: .*proposal 1\b", checked.output)
    with api.open_game(played.local.root) as game:
        assert line in [problem["line"] for problem in game.check(text)["problems"]]
    table = played.local.table
    offered = offers.offer(table.engine, table.game, "/propose", text, True, table.recall)
    assert line in [problem.line for problem in offered.problems]
    # An audit reads it again with no past.
    assert offers.offer(table.engine, table.game, "/propose", text, True).move == offered.move


@pytest.mark.sweep
def test_typed_text_outlasts_the_current_rules_a_reload_and_the_tab(games, visit):
    page = box(visit, games("turns"))
    for text in ("My first idea.", "My second idea."):
        page.locator("#pasted").fill(text)
        press(page, "Start from the current rules")
        press(page, "Start from the current rules")
    page.locator("#pasted").press_sequentially("Mine: ")
    edited = page.input_value("#pasted")
    page.reload()
    expect(page.locator("#pasted")).to_have_value(edited)
    other = page.context.new_page()
    address = page.url
    page.close()
    other.goto(address)
    expect(other.locator("#pasted")).to_have_value(edited)
    expect(other.locator("#paste-aside li")).to_have_count(2)
    for text in ("My first idea.", "My second idea.", edited):
        other.get_by_role("button", name="Bring it back").last.click()
        expect(other.locator("#pasted")).to_have_value(text)


def test_a_compared_text_is_kept_if_it_is_replaced_and_not_if_it_is_edited(games, form):
    played, page = games("turns"), form.page
    rules = played.written("typed", lambda ref: ref == "M-7")
    first, second = (f"{rules}\nM-8. {word}." for word in ("Nap", "Sing"))
    form(played, first)
    if page.locator("#paste").is_hidden():
        page.click("#paste-open")
    page.locator("#pasted").press("Control+End")
    for key in ("Backspace", "!"):
        page.keyboard.press(key)
    press(page, "Compare with")
    expect(page.locator("#paste-aside li")).to_have_count(0)
    page.locator("#pasted").fill(second)
    page.reload()
    press(page, "Compare with")
    expect(page.locator("#paste-aside li")).to_have_count(1)
    press(page, "Bring it back")
    expect(page.locator("#pasted")).to_have_value(f"{first[:-1]}!")


@pytest.mark.sweep
def test_the_box_works_by_keyboard_on_a_phone_and_shows_markup_as_text(games, visit):
    played = games("aged")
    page, markup = box(visit, played), "<img src=x onerror=alert(1)>"
    page.set_viewport_size({"width": 320, "height": 640})
    text = f"{markup}{'w' * 90}\n\n{played.written('old typed')}\n## {markup}\nNap.\n"
    page.locator("#pasted").fill(text)
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".gn-question")).to_contain_text(markup)
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    selected = "box => box.value.slice(box.selectionStart, box.selectionEnd)"
    assert page.locator("#pasted").evaluate(selected) == f"## {markup}"
    for key in ("Tab", "Tab", "Tab", "Tab", "Space"):
        page.keyboard.press(key)
    expect(page.get_by_label("It begins a rule")).to_be_focused()
    press(page, "Keep all that was adopted since")
    assert re.findall(r"(?m)^## (\w+)", page.input_value("#file")) == ["Enact"]
    page.get_by_text("How each line was read").click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    assert not page.locator("#paste img").count()
    if AXE.exists():
        page.add_script_tag(path=AXE)
        assert page.evaluate(SERIOUS) == []


@pytest.mark.sweep
def test_a_paste_is_not_compared_with_rules_that_have_moved_on(games, visit):
    page = box(visit, games("turns"))
    newer = games("aged").site.folder / "propose/paste.json"
    page.route("**/paste.json", lambda route: route.fulfill(path=newer))
    page.locator("#pasted").fill(games("aged").written("site"))
    press(page, "Compare with")
    expect(page.locator("#paste-told")).to_contain_text("Reload")
    assert page.input_value("#file") == ""


@pytest.mark.sweep
def test_a_text_past_the_limit_or_with_no_rule_is_refused(games, form):
    played, many = games("turns"), "".join(f"M-{n}. Nap.\n" for n in range(8, 5100))
    for text in ("Just some words.", "M-1. Long.\n" + "word " * 500_000, many):
        page = form(played, text)
        assert page["refused"] and not page["file"] and not played.proposed(text)[0]
    assert "5,000" in played.proposed(many)[1][0].message
