"""What `setup` and `doctor` see to on a real Gitea with Actions, and the site's link to it."""

import functools
import threading

import pytest

from gitnomic.site.server import Server
from tests.support import gitea
from tests.support.games import gitnomic


@pytest.fixture(scope="module")
def server():
    with gitea.running(actions=True) as running:
        yield running


@pytest.fixture
def run(server, tmp_path, monkeypatch):
    def run(login, *words, name):
        monkeypatch.setenv("GITNOMIC_TOKEN", server.token(login))
        root = tmp_path / name
        where = ("--forge", "gitea", "--url", server.url, "--repo", f"host/{name}")
        return gitnomic(*words, *where, folder=root if root.exists() else tmp_path)

    return run


def test_the_referees_token_is_stored_checked_and_never_said_to_be_there_when_it_is_not(
    server, run
):
    run, repo = functools.partial(run, name="token"), "/repos/host/token"
    result = run("host", "setup")
    assert (result.exit_code, "ok  Referee's token" in result.stdout) == (0, True), result.output
    assert " ?  Runner" in result.stdout and "It may not play" in result.stdout
    server.call("host", "DELETE", f"{repo}/actions/secrets/GITNOMIC_TOKEN")
    result = run("host", "doctor")
    assert (result.exit_code, "FIX Referee's token" in result.stdout) == (1, True)

    # Only the owner may store a secret.
    server.token("ann")
    server.call("host", "PUT", f"{repo}/collaborators/ann", {"permission": "admin"})
    result = run("ann", "setup")
    assert (result.exit_code, "FIX Referee's token" in result.stdout) == (1, True), result.output
    assert "add GITNOMIC_TOKEN" in result.stdout

    server.call("host", "PATCH", repo, {"has_actions": False})
    assert "ok  Referee's token" in run("host", "setup").stdout

    for rule in ({"require_signed_commits": True}, {"protected_file_patterns": "rules/**"}):
        plain = {"require_signed_commits": False, "protected_file_patterns": ""}
        server.call("host", "PATCH", f"{repo}/branch_protections/main", plain | rule)
        assert "FIX Protection: the rule main blocks" in run("host", "doctor").stdout


def test_the_propose_link_opens_a_new_file_in_proposals(server, run, browser, tmp_path):
    assert run("host", "setup", name="link").exit_code == 0
    assert gitnomic("publish", folder=tmp_path / "link").exit_code == 0
    page = browser.new_page()
    page.goto(f"{server.url}/user/login")
    page.fill("#user_name", "host")
    page.fill("#password", gitea.PASSWORD)
    page.press("#password", "Enter")
    page.wait_for_url(f"{server.url}/")
    with Server(0, tmp_path / "link/site") as site:
        threading.Thread(target=site.serve_forever, args=(0.05,), daemon=True).start()
        page.goto(f"{site.url}propose/")
        page.get_by_role("button", name="Enact a new rule").click()
        page.get_by_label("title").first.fill("Tea")
        page.get_by_label("The rule's text").fill("Tea is at four.")
        name, text = page.inner_text("#file-name"), page.input_value("#file")
        page.goto(page.get_attribute("#submit", "href"))
        site.shutdown()
    page.locator("#file-name").press_sequentially(name)
    assert page.input_value("#tree_path") == "proposals/tea.md"
    assert page.input_value("#edit_area") == text
