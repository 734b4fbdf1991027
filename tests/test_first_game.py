"""Plays docs/first-game.md on three phones, by the labels that the page gives in bold.

With GITNOMIC_PICTURES=1 it also takes the page's pictures again, and shrinks them if pngquant
is on PATH.
"""

import base64
import os
import re
import shlex
import shutil
import subprocess

import pytest

from gitnomic.formats.markdown import blocks
from tests.support.games import CHECKOUT, gitnomic
from tests.support.live import Host, eventually

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.sweep

PAGE = (CHECKOUT / "docs/first-game.md").read_text()
WIDTH, HEIGHT, GAP = 360, 660, 12


class Phone:
    """Adds each label that it uses to `labels`."""

    def __init__(self, browser, link, labels):
        size = {"width": WIDTH, "height": HEIGHT}
        self.page = browser.new_page(
            viewport=size, is_mobile=True, has_touch=True, reduced_motion="reduce"
        )
        self.page.goto(link)
        self._labels = labels

    def field(self, label):
        self._labels.add(label)
        return self.page.get_by_label(label, exact=True)

    def press(self, label):
        self._labels.add(label)
        self.page.get_by_role("button", name=label, exact=True).first.tap()

    def confirm(self, label, is_named=False):
        """Presses the button of the form that is opening, which the page need not name."""
        if is_named:
            self._labels.add(label)
        sheet = self.page.locator("#gn-sheet")
        sheet.get_by_role("button", name=label, exact=True).tap()
        expect(sheet).to_be_hidden()

    def go(self, tab):
        self._labels.add(tab)
        with self.page.expect_navigation():
            self.page.locator("#gn-dock").get_by_role("link", name=tab).tap()

    def sees(self, words):
        expect(self.page.locator("#gn-main")).to_contain_text(words)

    def begin_proposal(self, rule, change):
        self.go("Propose")
        self._labels.add("Rule")
        self.page.get_by_role("combobox", name="Rule").select_option(label=rule)
        self.press(change)


class Album:
    """Each picture is a row of screens."""

    def __init__(self, browser):
        self._browser, self._screens, self.names = browser, [], []
        self._is_wanted = bool(os.environ.get("GITNOMIC_PICTURES"))

    def snap(self, phone, top=None):
        """`top` is the element to scroll to."""
        if not self._is_wanted:
            return
        if top:
            top.evaluate("it => scrollBy(0, it.getBoundingClientRect().top - 64)")
        style = "#gn-toasts, .md-top { display: none }"
        self._screens.append(phone.page.screenshot(style=style, animations="disabled"))

    def keep(self, name):
        self.names.append(name)
        if not self._is_wanted:
            return
        width = len(self._screens) * (WIDTH + GAP) + GAP
        page = self._browser.new_page(viewport={"width": width, "height": HEIGHT + 2 * GAP})
        images = "".join(
            f'<img src="data:image/png;base64,{base64.b64encode(screen).decode()}">'
            for screen in self._screens
        )
        style = f"display: flex; gap: {GAP}px; margin: {GAP}px; background: #888"
        page.set_content(f'<body style="{style}">{images}')
        page.screenshot(path=(file := CHECKOUT / "docs/images" / name))
        if shutil.which("pngquant"):
            subprocess.run(["pngquant", "--nofs", "--force", "--output", file, file], check=True)
        self._screens.clear()


def join_and_start(host, phone, album):
    ann = phone(host.referees_link)
    ann.field("Your name").fill("ann")
    ann.press("Play")
    ann.press("Join as ann")
    bob, cy = phone(host.joining_link), phone(host.joining_link)
    bob.field("Your name").fill("bob")
    album.snap(bob)
    bob.press("Play")
    ann.sees("bob joins")
    cy.field("Your name").fill("cy")
    cy.press("Play")
    ann.sees("cy joins")
    album.snap(ann)
    ann.press("Start the game")
    ann.field("Options, if you like").fill(re.search("`(order=.*?)`", PAGE)[1])
    ann.confirm("Start", is_named=True)
    ann.sees("Take your turn")
    album.snap(ann)
    album.keep("first-game-join.png")
    return {"ann": ann, "bob": bob, "cy": cy}


def shorten_the_game(ann, album):
    ann.go("Rules")
    for rule in re.findall(r"(?m)^\| M-\w+ (.*?) \|", PAGE):
        ann.sees(rule)
    album.snap(ann, ann.page.get_by_role("heading", name="Winning"))
    ann.begin_proposal("M-1 Winning", "Change a setting")
    ann.field("lead").fill("3")
    ann.field("Title").fill("A shorter game")
    ann.sees("It is valid.")
    album.snap(ann, ann.page.get_by_role("heading", name="Rule M-1 Winning"))
    album.snap(ann, ann.page.get_by_role("heading", name="Your proposal"))
    album.keep("first-game-propose.png")
    ann.press("Propose it")
    ann.page.wait_for_url("**/proposals/1/")


def decider(host, phones, number):
    [name] = next(p["voters"] for p in host.read("proposals") if p["number"] == number)
    phones[name].go("Home")
    phones[name].sees(f"Vote on proposal {number}")
    return phones[name]


def vote(host, phones, album):
    ann, voter = phones["ann"], decider(host, phones, 1)
    album.snap(voter)
    voter.press("For")
    ann.sees("Adopted")
    album.snap(ann)
    ann.page.goto(f"{host.url}rules/M-1/")
    ann.sees("A player who is 3 or more points ahead")
    ann.page.get_by_text("Example: A winning lead").tap()
    album.snap(ann, ann.page.locator("#gn-main").get_by_role("link", name="Rules").first)
    album.keep("first-game-vote.png")


def score_and_win(host, phones, album):
    bob, cy = phones["bob"], phones["cy"]
    bob.press("Pass")
    bob.confirm("Pass")
    bob.sees("gains 1 point")
    album.snap(bob, bob.page.get_by_role("heading", name="Standings"))
    cy.begin_proposal("M-6 Where points come from", "Repeal it")
    cy.field("Title").fill("Points for jokes")
    cy.sees("It is valid.")
    cy.press("Propose it")
    cy.page.wait_for_url("**/proposals/2/")
    decider(host, phones, 2).press("For")
    cy.sees("Adopted")
    cy.go("Moves")
    for count in range(4):
        cy.press("Award")
        cy.field("cy").check()
        if count == 0:
            album.snap(cy)
        cy.confirm("Award")
        if host.read("status")["winners"]:
            break
    assert host.read("status")["winners"] == ["cy"]
    cy.go("Home")
    cy.sees("cy leads by 3 or more")
    album.snap(cy)
    album.keep("first-game-win.png")


def test_three_friends_play_the_first_game_as_the_page_tells_it(browser, tmp_path, monkeypatch):
    scripts = "".join(block.text for block in blocks(PAGE) if block.language == "sh")
    init, cd, hosting, verify = (shlex.split(line)[1:] for line in scripts.splitlines())
    (tmp_path / "gitnomic").mkdir()
    monkeypatch.chdir(tmp_path / "gitnomic")
    assert gitnomic(*init).exit_code == 0
    root, labels, album = (tmp_path / "gitnomic" / cd[0]).resolve(), set(), Album(browser)
    # These phones are on this machine, so the server is kept off the network.
    hosting.remove("--lan")
    expect.set_options(timeout=30_000)
    try:
        with Host(root, command=hosting) as host:
            phones = join_and_start(host, lambda link: Phone(browser, link, labels), album)
            shorten_the_game(phones["ann"], album)
            vote(host, phones, album)
            score_and_win(host, phones, album)
            phones["ann"].go("Home")
            phones["ann"].press("Play another round")
            phones["ann"].confirm("Again")
            eventually(lambda: host.read("status")["round"] == 2)
            assert host.stop() == 0
    finally:
        expect.set_options(timeout=None)
    assert gitnomic(*verify, folder=root).exit_code == 0
    assert labels == set(re.findall(r"\*\*(.+?)\*\*", PAGE))
    assert album.names == re.findall(r"\]\(images/(.*?)\)", PAGE)
