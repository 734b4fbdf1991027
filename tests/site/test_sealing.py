import hashlib
import re
import unicodedata

import pytest

from tests.site.conftest import MARKUP, played
from tests.support.sites import Site

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.sweep


@pytest.fixture(scope="module")
def secretive(tmp_path_factory, top, runner):
    table = played(tmp_path_factory.mktemp("secrets"), runner)
    table.vote_through(table.propose("ann", "library:secrets"))
    return Site.of(table, top / "secrets")


def lines(page, text):
    page.get_by_label("Your secret").fill(text)
    return page.input_value("#seal-line"), page.input_value("#reveal-line")


def test_the_two_lines_seal_and_reveal_in_a_game_and_nothing_is_sent(visit, secretive):
    page = visit(secretive, "play/")
    page.get_by_role("link", name="seal a secret").click()
    page.wait_for_load_state("networkidle")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    table = secretive.table
    for text in (
        "rock",
        "  Cafe\u0301\u00a0at\tnoon,\r\n\r\n “sharp” 🌙.  ",
        '"e\u200b\u0301\ufeff unseen\u202e\x85and\u3000wide"',
        MARKUP,
    ):
        seal, reveal = lines(page, text)
        assert table.cli("do", "--as", "bob", seal).exit_code == 0
        assert table.cli("do", "--as", "bob", f"{reveal}x").exit_code == 1
        result = table.cli("do", "--as", "bob", reveal)
        assert result.exit_code == 0, (text, result.output)
    page.get_by_role("button", name="Copy the line to keep").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == reveal
    assert asked == []
    assert "<img" not in page.evaluate("JSON.stringify([localStorage, sessionStorage, location])")


def test_a_rule_from_the_library_is_set_as_prose_on_its_proposals_page(secretive):
    assert "/seal HASH" in secretive.text("proposals/1/", ".gn-change .gn-prose code")


def test_the_hash_is_sha256_of_a_fresh_salt_and_the_tidied_text(visit, secretive):
    page, salts = visit(secretive, "seal/"), []
    # With the salt, these lie on each side of where the padding spills into another block.
    for text in (*("x" * size for size in (22, 23, 30, 31, 32, 86, 87, 4000)), " e\u0301 \n 🌙 "):
        seal, reveal = lines(page, text)
        salt, told = re.fullmatch("/reveal ([0-9a-f]{32}) (.*)", reveal).groups()
        assert told == " ".join(unicodedata.normalize("NFC", text).split())
        assert seal == f"/seal {hashlib.sha256(f'{salt} {told}'.encode()).hexdigest()}"
        salts.append(salt)
    assert len(set(salts)) == len(salts)
    for unusable in (" \n", "x" * 7960):
        lines(page, unusable)
        expect(page.locator("#lines")).to_be_hidden()
    expect(page.get_by_role("alert")).to_contain_text("7,959")
