import httpx
import pytest
from msgspec.structs import replace

from gitnomic.forges.address import resolve
from gitnomic.forges.github import ACTIONS, GitHub, api_root
from gitnomic.forges.snapshot import Watch
from gitnomic.forges.transport import RateLimited, Transport
from gitnomic.model.config import ForgeConfig
from gitnomic.model.problem import Invalid, Unavailable
from tests.support.fake_github.world import Issue
from tests.support.loopback import Reply

FILES = {"proposals/idea.md": "# Idea\n"}


def client(hub, login="github-actions"):
    forge = GitHub(hub.url, hub.repo, f"token-{login}")
    forge.slept = []
    forge.http = Transport({"Authorization": f"Bearer token-{login}"}, sleep=forge.slept.append)
    return forge


def fail_first(hub, reply, after_effect=False, times=1):
    left = iter(range(times))

    def intercept(request, perform):
        if next(left, None) is None:
            return perform()
        if after_effect:
            perform()
        return reply

    hub.intercept = intercept


def test_a_snapshot_holds_the_forges_time_and_only_the_reviews_that_are_votes(hub):
    number = hub.open_pull("ann", FILES)
    for state in ("APPROVED", "COMMENTED", "PENDING", "CHANGES_REQUESTED"):
        hub.review("bob", number, state)
    hub.dismiss("host", number, hub.issues[number].reviews[-1])
    hub.review("cy", number)
    hub.delete_account("cy")
    snapshot = client(hub).observe(Watch())
    assert (snapshot.time, snapshot.me) == (hub.now, ACTIONS)
    votes = [(r.author and r.author.login, r.choice) for r in snapshot.pulls[number].reviews]
    assert votes == [("bob", "for"), ("bob", "against"), (None, "for")]


def test_a_personal_token_is_known_by_its_account(hub):
    assert client(hub, "ann").observe(Watch()).me.id == hub.user("ann").id


def test_every_list_is_read_past_its_first_page(hub):
    number = hub.open_pull("ann", FILES)
    for more in range(2, 112):
        hub.issues[more] = Issue(more, "Another", hub.user("bob"), hub.now, head="a" * 40)
        hub.dismiss("host", number, hub.review("bob", number))
        hub.comment("cy", number, "Hello")
    snapshot = client(hub).observe(Watch())
    pull = snapshot.pulls[number]
    counts = [len(found) for found in (pull.reviews, pull.comments, snapshot.comments)]
    assert (len(snapshot.pulls), counts) == (111, [110, 110, 110])


def test_a_closed_pull_request_is_read_only_if_watched_and_a_vanished_one_is_left_out(hub):
    first, second, _ = numbers = [hub.open_pull("ann", FILES) for _ in range(3)]
    for number in numbers:
        hub.close("ann", number)
    watch = Watch(0, frozenset({first, second, 99}), frozenset({first}))
    assert set(client(hub).observe(watch).pulls) == {first, second}


def test_an_edit_within_the_second_is_seen_on_a_pull_request(hub):
    hub.tick = 0
    hub.edit(hub.comment("bob", hub.open_pull("ann", FILES), "/vote for"), "/vote against")
    assert client(hub).observe(Watch()).comments[0].edited


@pytest.mark.parametrize("hub", [True], indirect=True)
@pytest.mark.parametrize("path", ["", "/", "/api/v3", "/api/graphql"])
def test_a_companys_server_is_found_from_its_web_root_or_its_api_root(hub, path):
    number = hub.open_pull("ann", FILES)
    forge = GitHub(hub.url + path, hub.repo, "token-ann")
    snapshot = forge.observe(Watch())
    assert (list(snapshot.pulls), snapshot.me.login) == ([number], "ann")
    assert forge.pull_url(number) == f"{hub.url}/host/game/pull/1"


def test_a_read_is_tried_again_after_a_502(hub):
    fail_first(hub, Reply(502), times=2)
    assert client(hub).comments_since(0) == ()


def test_a_failure_with_no_words_of_its_own_is_named_by_its_kind(hub, monkeypatch):
    def fail(*args, **options):
        raise httpx.ReadError("")

    monkeypatch.setattr(httpx.Client, "request", fail)
    with pytest.raises(Unavailable, match=r"cannot reach \S+: ReadError"):
        client(hub).comments_since(0)


def test_a_write_is_not_sent_again_after_a_502(hub):
    number = hub.open_issue("ann", "Commands")
    fail_first(hub, Reply(502), after_effect=True)
    with pytest.raises(Unavailable, match="502"):
        client(hub).post(number, "Hello")
    assert len(hub.comments) == 1


def test_a_short_rate_limit_is_waited_out_even_for_a_write(hub):
    number, forge = hub.open_issue("ann", "Commands"), client(hub)
    fail_first(hub, Reply(403, {"message": "secondary rate limit"}, {"retry-after": 7}))
    forge.post(number, "Hello")
    assert (forge.slept, len(hub.comments)) == ([7], 1)


@pytest.mark.parametrize("remaining", [0, 1, 2])
def test_a_spent_quota_is_loud_in_rest_and_in_graphql(hub, remaining):
    hub.remaining = remaining
    with pytest.raises(RateLimited, match="3600 seconds"):
        client(hub, "ann").observe(Watch())


def test_a_missing_repository_is_named(hub):
    with pytest.raises(Unavailable, match="no repository host/other"):
        GitHub(hub.url, "host/other", "token-ann").observe(Watch())


@pytest.mark.parametrize("url", ["", "https://github.com/", "https://api.github.com"])
def test_every_name_for_github_means_its_api(url):
    assert api_root(url) == "https://api.github.com"


@pytest.mark.parametrize(
    ("remote", "url"),
    [
        ("https://example.com/ann/game.git", "https://example.com"),
        ("http://me:secret@example.com:3000/git/ann/game", "http://example.com:3000/git"),
        ("git@github.com:ann/game.git", ""),
        ("ssh://git@github.com/ann/game", ""),
    ],
)
def test_the_git_remote_names_the_forge(remote, url):
    assert resolve(ForgeConfig(), {}, remote) == ForgeConfig("github", url, "ann/game")


@pytest.mark.parametrize("remote", ["", "/srv/games/game.git", "../games/game.git"])
def test_a_game_with_no_forge_is_told_to_set_one_up(remote):
    with pytest.raises(Invalid, match="no forge yet"):
        resolve(ForgeConfig(), {}, remote)


@pytest.mark.parametrize("place", range(3))
def test_an_empty_200_is_asked_for_again(hub, place):
    hub.comment("bob", hub.open_pull("ann", FILES), "Hello")
    expected, asked = client(hub, "ann").observe(Watch()), iter(range(99))
    hub.intercept = lambda request, perform: Reply(200) if next(asked) == place else perform()
    assert client(hub, "ann").observe(Watch()) == expected


@pytest.mark.parametrize("reply", [{}, {"data": None}])
def test_a_query_that_is_answered_with_no_data_is_sent_again(hub, reply):
    fail_first(hub, Reply(200, reply))
    forge = client(hub)
    query = 'query { repository(owner: "host", name: "game") { mergeQueue { id } } }'
    assert forge.http.query(forge.graphql_url, query, {}) == {"repository": {"mergeQueue": None}}


@pytest.fixture
def eventful(hub):
    """A snapshot with one of everything, but for what a force-push replaced."""
    number, closed = hub.open_pull("ann", FILES), hub.open_pull("bob", FILES, draft=True)
    hub.open_issue("cy", "Hello", "/join")
    hub.dismiss("host", number, hub.review("bob", number))
    for state in ("COMMENTED", "PENDING", "CHANGES_REQUESTED"):
        hub.review("cy", number, state, body="/help")
    hub.edit(hub.comment("bob", number, "/vote for"), "/vote against")
    hub.force_push(number, {"proposals/idea.md": "# Second\n"})
    hub.close("bob", closed)

    def observe():
        snapshot = client(hub).observe(Watch(0, frozenset({number, closed}), frozenset({closed})))
        pull = snapshot.pulls[number]
        pushes = tuple(replace(push, before="") for push in pull.force_pushes)
        return replace(
            snapshot, pulls=snapshot.pulls | {number: replace(pull, force_pushes=pushes)}
        )

    return observe


@pytest.mark.parametrize(
    "field",
    [
        *("PullRequest.headRepository", "Repository.nameWithOwner", "PullRequest.author"),
        *("PullRequest.reviews", "PullRequest.timelineItems", "PullRequest.title"),
        *("PullRequestReview.author", "PullRequestReview.state", "IssueComment.lastEditedAt"),
        *(
            "ClosedEvent.actor",
            "HeadRefForcePushedEvent.beforeCommit",
            "Issue.author",
            "Issue.body",
        ),
        "Repository.pullRequest",
    ],
)
@pytest.mark.sweep
def test_a_forbidden_field_is_never_read_as_null(hub, eventful, field):
    expected = eventful()
    hub.forbidden = {field}
    assert eventful() == expected


def test_a_pull_request_that_cannot_be_read_at_all_waits_and_is_named(hub):
    hidden, other = hub.open_pull("ann", FILES), hub.open_pull("bob", FILES)
    hub.review("cy", hidden)
    hub.forbidden = {"PullRequestReview.author"}
    hub.intercept = lambda r, perform: Reply(403) if "/pulls/" in r.path else perform()
    snapshot = client(hub).observe(Watch())
    assert list(snapshot.pulls) == [other]
    assert snapshot.warnings[0].startswith(f"pull request {hidden} cannot be read")


def test_a_query_that_is_forbidden_whole_is_loud(hub):
    hub.forbidden = {"Query.repository"}
    with pytest.raises(Unavailable, match="refused a query"):
        client(hub).observe(Watch())
