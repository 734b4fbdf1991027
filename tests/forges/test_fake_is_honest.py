from pathlib import Path

import graphql
import httpx
import pytest

from gitnomic.forges import github_admin, github_gaps, github_protection
from gitnomic.forges.address import administer, connect
from gitnomic.forges.github_queries import ISSUES_QUERY, LISTS, UNPIN, overflow_query, pulls_query
from gitnomic.forges.interface import Needs
from gitnomic.forges.snapshot import Watch
from gitnomic.model.config import ForgeConfig
from tests.support.fake_github.graph import SCHEMA
from tests.support.fake_github.routes import ROUTES
from tests.support.fake_github.server import FakeGitHub
from tests.support.fake_github.world import git

PUBLISHED = Path(__file__).parents[2] / ".ci/tools/node_modules/@octokit/graphql-schema"
FILES = {"proposals/idea.md": "# Idea\n"}


@pytest.fixture(scope="module")
def published():
    if not PUBLISHED.exists():
        pytest.skip("npm's @octokit/graphql-schema is not installed")
    source = (PUBLISHED / "schema.graphql").read_text()
    return graphql.build_schema(source, assume_valid=True, no_location=True)


def call(hub, login, method, path, **content):
    headers = {"Authorization": f"Bearer token-{login}"}
    return httpx.request(method, hub.repo_api + path, headers=headers, **content)


def test_every_query_of_the_engine_is_valid_in_githubs_published_schema(published):
    queries = [pulls_query((), True), pulls_query((1, 2), True, True), pulls_query((3,), False)]
    queries += [*map(overflow_query, LISTS), github_admin.PIN, github_admin.PINNED, ISSUES_QUERY]
    queries += [UNPIN, github_protection.CLASSIC]
    assert [graphql.validate(published, graphql.parse(query)) for query in queries] == [[]] * 11
    assert graphql.validate(published, graphql.parse(queries[0].replace("isDraft", "draft")))


def test_the_fakes_schema_is_a_part_of_the_published_one(published):
    for name, own in SCHEMA.type_map.items():
        real = published.type_map[name]
        assert type(own) is type(real)
        assert set(getattr(own, "values", ())) <= set(getattr(real, "values", ()))
        for field_name, field in getattr(own, "fields", {}).items():
            real_field = real.fields[field_name]
            assert str(field.type) == str(real_field.type), (name, field_name)
            for argument_name, argument in getattr(field, "args", {}).items():
                assert str(argument.type) == str(real_field.args[argument_name].type)


def test_every_rest_reply_of_the_fake_fits_githubkits_model(hub, tmp_path):
    from githubkit_schemas.latest import models

    (tmp_path / "empty").mkdir()
    with FakeGitHub(tmp_path / "empty") as empty:
        administer(ForgeConfig(url=empty.url, repo=hub.repo), "token-host").create("Nomic", True)
    where = ForgeConfig(url=hub.url, repo=hub.repo)
    forge, admin = connect(where, "token-host"), administer(where, "token-host")
    number = hub.open_pull("ann", FILES)
    admin.open_command_issue("Type here.")
    hub.disabled.add("clock.yml")
    for pages in (None, "legacy"):
        hub.pages = pages
        for finding in admin.inspect(admin.repository(), Needs(fast_relay=True)):
            finding.ok or finding.repair()
    hub.comment("cy", number, "Hello")
    hub.delete_account("cy")
    posted = forge.post(number, "Hello")
    forge.edit(posted.id, "Hello again")
    forge.observe(Watch())
    forge.delete(posted.id)
    call(hub, "bob", "POST", f"/pulls/{number}/reviews", json={"event": "APPROVE"})
    hub.dismiss("host", number, hub.issues[number].reviews[0])
    hub.force_push(number, FILES)
    call(hub, "bob", "GET", "/pulls")
    forge.close(number)
    git(hub.origin, "branch", "own", "main")
    hub.push_to_branch("host", "own", FILES)
    forge.retitle(forge.open_pull("own", "main", "An idea", "Its text").number, "Another")
    github_gaps.pull_by_rest(forge, number)
    forge.close_thread(forge.thread(admin.command_issue()).number)
    forge.publish("main")
    forge.publications("main")
    assert forge.pushes("main")
    hub.classic = {"required_signatures": {"url": hub.url, "enabled": True}}
    admin.inspect(admin.repository())

    answered = hub.answered + empty.answered
    assert {name for name, _, _ in answered} == {route[2].__name__ for route in ROUTES}
    for name, model, reply in answered:
        for item in reply if isinstance(reply, list) else [reply]:
            if name == "list_rules":
                model = "RepositoryRule" + item["type"].title().replace("_", "")
            assert getattr(models, model).model_validate(item) if model else item is None


def test_the_fake_pages_by_thirty_and_by_a_hundred_at_most(hub):
    number = hub.open_issue("ann", "Commands")
    for _ in range(130):
        hub.comment("ann", number, "Hello")
    assert len(call(hub, "ann", "GET", "/issues/comments").json()) == 30
    first = call(hub, "ann", "GET", "/issues/comments?per_page=500")
    assert (len(first.json()), "page=2" in first.links["next"]["url"]) == (100, True)


def test_the_fake_refuses_a_review_of_ones_own_pull_request(hub):
    path = f"/pulls/{hub.open_pull('ann', FILES)}/reviews"
    events = ("APPROVE", "REQUEST_CHANGES", "COMMENT")
    replies = [call(hub, "ann", "POST", path, json={"event": event}) for event in events]
    assert [reply.status_code for reply in replies] == [422, 422, 200]


def test_the_fake_moves_an_approvals_commit_after_a_force_push_but_not_after_a_push(hub):
    number = hub.open_pull("ann", FILES)
    forge = connect(ForgeConfig(url=hub.url, repo=hub.repo), "token-ann")
    approved = hub.review("bob", number).commit
    hub.push(number, {"proposals/idea.md": "# Second\n"})
    assert forge.observe(Watch()).pulls[number].reviews[0].commit == approved
    hub.force_push(number, {"proposals/idea.md": "# Third\n"})
    pull = forge.observe(Watch()).pulls[number]
    assert pull.reviews[0].commit == pull.head == pull.force_pushes[0].after != approved


def test_the_fake_refuses_a_comment_that_is_too_long(hub):
    path = f"/issues/{hub.open_issue('ann', 'Commands')}/comments"
    assert call(hub, "ann", "POST", path, json={"body": "x" * 65_537}).status_code == 422
