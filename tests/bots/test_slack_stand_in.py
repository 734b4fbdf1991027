import asyncio

import httpx
import pytest
from slack_bolt.adapter.socket_mode.async_handler import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient

from tests.support.chat.slack import FakeWorkspace
from tests.support.chat.slack_schema import schema_problems


@pytest.fixture
def chat():
    with FakeWorkspace(now=lambda: 1_800_000_000) as workspace:
        yield workspace


@pytest.fixture
def client(chat):
    return WebClient(chat.token, base_url=chat.environ["GITNOMIC_SLACK_URL"] + "/")


def plain(text):
    return {"type": "plain_text", "text": text}


def run(text, **style):
    return {"type": "text", "text": text, "style": style}


def rich(*elements, kind="section"):
    return {"type": "rich_text", "elements": [{"type": f"rich_text_{kind}", "elements": elements}]}


def actions(*labels, value="1"):
    button = {"type": "button", "value": value}
    elements = [button | {"text": plain(label), "action_id": label} for label in labels]
    return {"type": "actions", "elements": elements}


def modal(title="Propose", most=5):
    element = {"type": "plain_text_input", "action_id": "text", "max_length": most}
    block = {"type": "input", "block_id": "form", "label": plain("Text"), "element": element}
    return {"type": "modal", "title": plain(title), "submit": plain("Send"), "blocks": [block]}


def refusal(method, **arguments):
    with pytest.raises(SlackApiError) as caught:
        method(**arguments)
    return caught.value.response


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():
            await asyncio.sleep(0.005)


def test_bolt_hears_messages_commands_clicks_and_forms_and_reconnects(chat, client):
    ann, heard = chat.member("ann"), asyncio.Queue()
    chat.patience = 60

    async def listen(ack, body):
        await ack("Noted" if "command" in body else "")
        heard.put_nowait(body)

    async def play():
        app = AsyncApp(client=AsyncWebClient(chat.token, base_url=client.base_url))
        for register in (app.event("message"), app.command("/nomic"), app.action("For")):
            register(listen)
        app.view("")(listen)
        handler = AsyncSocketModeHandler(app, chat.app_token)
        await handler.connect_async()
        try:
            await asyncio.wait_for(converse(), 30)
        finally:
            await handler.close_async()

    async def converse():
        await until(lambda: chat.is_connected)
        said = chat.say(ann, f"{ann.mention} <@U1> @here https://example.org/?a&b.")
        first = await heard.get()
        encoded = f"<@{ann.id}> &lt;@U1&gt; <!here> <https://example.org/?a&amp;b>."
        assert first["event"]["text"] == encoded
        chat.edit(said, "Other")
        assert (await heard.get())["event"]["message"]["text"] == "Other"
        chat.drop()
        await until(lambda: chat.connections == 2)
        chat.redeliver(said)
        assert await heard.get() == first
        chat.delete(said)
        assert (await heard.get())["event"]["deleted_ts"] == said.id

        asked = chat.slash(ann, "nomic", ann.mention)
        command = await heard.get()
        await until(lambda: asked.acks)
        assert command["text"] == f"<@{ann.id}|ann>"
        assert [(post.text, post.to) for post in chat.posts] == [("Noted", ann.id)]
        opening = {"trigger_id": command["trigger_id"], "view": modal()}
        client.views_open(**opening)
        assert refusal(client.views_open, **opening)["error"] == "exchanged_trigger_id"
        chat.submit(ann, "a & b, c")
        assert (await heard.get())["view"]["state"]["values"]["form"]["text"]["value"] == "a & b"

        client.chat_postMessage(channel=chat.channel, text="Vote", blocks=[actions("For")])
        post = chat.posts[-1]
        stale = chat.snapshot(post)
        client.chat_update(channel=chat.channel, ts=post.id, text="Closed")
        assert (post.text, post.buttons, post.edits) == ("Closed", [], 1)
        chat.click(ann, post, "For", as_of=stale)
        while "actions" not in (click := await heard.get()):
            pass
        assert (click["actions"][0]["value"], click["container"]["message_ts"]) == ("1", post.id)
        chat.patience = 0
        late = refusal(client.views_open, trigger_id=click["trigger_id"], view=modal())
        assert late["error"] == "expired_trigger_id"

    asyncio.run(play())


def test_a_post_is_what_a_reader_sees_and_its_fallback_pings_too(chat, client):
    ann, bob = chat.member("ann"), chat.member("bob")
    link = {"type": "link", "url": "https://example.org", "text": "here"}
    blocks = [rich({"type": "user", "user_id": ann.id}, run(" old ", strike=True), link)]
    blocks += [rich(run("<!here>"), kind="quote"), actions("For")]
    client.chat_postMessage(channel=chat.channel, text=f"<@{bob.id}> <@{ann.id}>", blocks=blocks)
    client.chat_postMessage(channel=ann.id, text="*a* &lt;!here&gt; @bob")
    client.chat_postEphemeral(channel=chat.channel, user=bob.id, text="@here", link_names=True)
    public, direct, brief = chat.posts
    assert (public.text, public.pings) == ("@ann old here\n<!here>", [ann.id, bob.id])
    assert (public.struck, public.quoted, public.masked) == ([" old "], ["<!here>"], [link["url"]])
    assert (direct.text, direct.strong, direct.pings) == ("a <!here> @bob", ["a"], [])
    assert (direct.to, direct.is_direct) == (ann.id, True)
    assert (brief.to, brief.is_direct, brief.pings) == (bob.id, False, ["everyone"])


def test_history_comes_in_pages_without_replies(chat, client):
    ann, chat.page = chat.member("ann"), 2
    said = [chat.say(ann, text) for text in "abcd"]
    for text in "xyz":
        chat.say(ann, text, under=said[3])

    def pages(method, **arguments):
        answer = method(channel=chat.channel, **arguments)
        return ["".join(message["text"] for message in page["messages"]) for page in answer]

    assert pages(client.conversations_history) == ["dc", "ba"]
    assert pages(client.conversations_history, oldest=said[0].id) == ["cb", "d"]
    assert pages(client.conversations_replies, ts=said[3].id) == ["dxy", "dz"]
    assert client.conversations_history(channel=chat.channel)["messages"][0]["reply_count"] == 3


def test_files_go_both_ways_and_a_download_needs_the_token(chat, client):
    said = chat.say(chat.member("ann"), "", file=("an idea.md", b"# Idea"))
    address = client.conversations_history(channel=chat.channel)["messages"][0]["files"][0]
    with httpx.Client(trust_env=False) as web:
        assert web.get(address["url_private_download"]).status_code == 302
        web.headers["Authorization"] = f"Bearer {chat.token}"
        assert web.get(address["url_private_download"]).content == b"# Idea"
    answer = client.files_upload_v2(
        channel=chat.channel, thread_ts=said.id, filename="a.md", content="é", initial_comment="Hi"
    )
    [post] = chat.posts
    assert (post.text, post.file, post.under) == ("Hi", ("a.md", "é"), said.id)
    assert post.link == client.files_info(file=answer["file"]["id"])["file"]["permalink"]


def test_each_broken_limit_is_refused_and_recorded(chat, client):
    broken = [
        [rich(run("a"))] * 51,
        [rich()],
        [rich(run(""))],
        [{"type": "section", "text": plain("a" * 3001)}],
        [actions(*map(str, range(26)))],
        [actions("a" * 76)],
        [actions("a", "a")],
        [actions("a", value="a" * 2001)],
    ]
    where = {"channel": chat.channel}
    answers = [refusal(client.chat_postMessage, **where, text="a", blocks=one) for one in broken]
    answers.append(refusal(client.chat_postMessage, **where, text="a" * 4001))
    answers.append(refusal(client.conversations_setTopic, **where, topic="a" * 251))
    for view in (modal(title="a" * 25), modal(most=3001)):
        answers.append(refusal(client.views_open, trigger_id="1", view=view))
    errors = ["invalid_blocks"] * 8 + ["msg_too_long", "too_long"] + ["invalid_arguments"] * 2
    assert [answer["error"] for answer in answers] == errors
    assert (len(chat.violations), chat.posts) == (12, [])
    chat.violations.clear()


def test_it_fails_in_the_ways_that_a_test_asks_for(chat, client):
    words = {"channel": chat.channel, "text": "A secret"}
    chat.limit("post", seconds=7, after=1)
    client.chat_postMessage(**words)
    answer = refusal(client.chat_postMessage, **words)
    assert (answer.status_code, answer.headers["Retry-After"], chat.limited) == (429, "7", 1)
    chat.blocked = "secret"
    assert refusal(client.chat_postMessage, **words)["error"] == "msg_blocked_by_dlp"
    chat.is_member = False
    assert refusal(client.chat_postMessage, **words)["error"] == "not_in_channel"
    chat.scopes.remove("chat:write")
    assert refusal(client.chat_postMessage, **words)["needed"] == "chat:write"
    assert set(client.auth_test().headers["x-oauth-scopes"].split(",")) == chat.scopes
    wrong = refusal(client.apps_connections_open, app_token=chat.token)
    assert wrong["error"] == "not_allowed_token_type"
    chat.is_down = True
    assert refusal(client.auth_test).status_code == 503


def test_the_schema_check_finds_the_wrong_requests_and_no_others(chat, client):
    for blocks in ([rich(run("a", bold=True)), actions("For")], [rich(run("a", heavy=True))]):
        client.chat_postMessage(channel=chat.channel, text="a", blocks=blocks)
    client.chat_update(channel=chat.channel, ts=chat.posts[0].id, text="a", colour="red")
    chat.patience = 60
    client.views_open(trigger_id=chat.slash(chat.member("ann"), "nomic").id, view=modal())
    scopes = {"scopes": {"bot": [*chat.scopes, "chat:shout"]}}
    manifest = {"display_information": {"name": "Example"}, "oauth_config": scopes}
    problems = schema_problems(chat, manifest)
    assert {problem.split(":")[0] for problem in problems} == {
        "chat.postMessage",
        "chat.update",
        "manifest",
    }
    faults = ("heavy", "colour", "chat:shout")
    assert all(any(fault in problem for fault in faults) for problem in problems)
