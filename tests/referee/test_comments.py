"""Each comment against its golden file. GITNOMIC_BLESS=1 writes the files afresh."""

import os
import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from gitnomic.engine.outline import Trial
from gitnomic.formats.proposalfile import read_draft
from gitnomic.model.game import Game
from gitnomic.model.problem import Invalid
from gitnomic.play.founding import engine_files
from gitnomic.referee.wording.preview import preview
from gitnomic.store.shipped import LIBRARY
from tests.support.games import rule
from tests.support.hosted import HALL, RULES, changes, idea

GOLDEN = Path(__file__).parent / "golden"
RICH = """\
## Set 1 days = 5

## Amend 2

Each player starts with a coin, and gains two for each adopted proposal.

## Enact Tea

Tea is at four.

```starlark
def on_begin():
    shared("pot").set("full")
```

## Repeal 3

## Once

Buy a kettle.
"""


def golden(name, text):
    file = GOLDEN / f"{name}.md"
    if os.environ.get("GITNOMIC_BLESS"):
        file.write_text(text + "\n", encoding="utf-8")
    assert text + "\n" == file.read_text(encoding="utf-8")


def test_the_comments_on_proposals_from_opening_to_each_ending(game):
    hub = game.hub
    rich = hub.open_pull("ann", changes(RICH, "Teatime"))
    clashing = hub.open_pull("bob", changes("## Amend 3, paragraph 1\n\nPlayers are very polite."))
    fatal = hub.open_pull("cy", changes("## Repeal 1", "No more votes"))
    hub.review("bob", rich)
    hub.review("dee", rich)
    game.sync()
    golden("open", game.comment(rich))
    golden("unplayable", game.comment(fatal))
    hub.review("ann", clashing)
    hub.push(clashing, changes("## Amend 3, paragraph 1\n\nPlayers are mostly polite."))
    hub.push(fatal, changes("## Repael 1", "No more votes"))
    game.sync()
    golden("revised", game.comment(clashing))
    golden("set-aside", game.comment(fatal))
    hub.review("cy", rich, "CHANGES_REQUESTED")
    hub.close("cy", fatal)
    game.sync()
    golden("adopted", game.comment(rich))
    golden("withdrawn", game.comment(fatal))
    golden("overtaken", game.comment(clashing))
    hub.reopen("cy", fatal)
    game.sync()
    golden("reopened", game.said(fatal)[-1])


def test_the_comments_on_what_is_not_yet_a_proposal(game):
    hub = game.hub
    pulls = {
        "draft": hub.open_pull("ann", idea(), draft=True),
        "invalid": hub.open_pull("ann", changes("## Ammend 3\n\nBe rude.\n\n## Enact Silence")),
        "refused": hub.open_pull("dee", idea()),
    }
    pulls["stacked"] = hub.open_pull("bob", idea("Tea"), parent=hub.issues[pulls["draft"]].head)
    game.sync()
    for name, pull in pulls.items():
        golden(name, game.comment(pull))


def test_the_replies_the_news_and_the_report_of_an_edit_by_hand(host):
    faulty = """
        def on_act(player, text):
            return 1 // 0

        def on_begin():
            set_timer("bell", now() + 5)

        def on_bell():
            announce("The bell rings.", to = "bob")
    """
    game = host(RULES | {"rules/4.md": rule(faulty)}).start()
    game.hub.open_pull("ann", idea())
    game.sync()
    comment = game.say("bob", "/gamble\n/gambel\n/act bows\n/tally")
    game.wait(10)
    game.sync()
    golden("reply", game.reply(comment))
    golden("news", game.said(HALL)[-1])
    game.hub.push_to_main("host", {"rules/3.md": "Anything goes.\n"})
    with pytest.raises(Invalid):
        game.sync()
    golden("by-hand", re.sub(r"by-hand-\w+", "by-hand-COMMIT", game.said(HALL)[-1]))


def test_a_picture_to_paste_is_a_block_of_its_own_with_its_fence(host):
    code = """
        def draw(player):
            refuse("It needs a picture.", "Put this under it:\\n```\\n   A  B\\n0  .. ac\\n```")

        action("/draw", draw, "Draw.")
    """
    game = host(RULES | {"rules/4.md": rule(code)}).start()
    comment = game.say("ann", "/draw")
    game.sync()
    tokens = MarkdownIt().parse(game.reply(comment))
    assert [t.content for t in tokens if t.type == "fence"] == ["```\n   A  B\n0  .. ac\n```\n"]
    assert "Put this under it:" in [token.content for token in tokens]


@pytest.mark.sweep
def test_a_ready_made_proposal_that_does_not_fit_says_where_to_read_it(host):
    game = host("nweek").start()
    comment = game.comment(game.propose(files=changes("## Include library:board")))
    path = "tools/gitnomic/data/library/board.md"
    assert f"Read the rest under *Files changed* and in `{path}`" in comment
    assert (Path(__file__).parents[2] / path).is_file()


def test_every_ready_made_proposal_is_said_to_be_in_a_file_that_a_game_has():
    files = engine_files()
    for name in LIBRARY:
        draft, _ = read_draft(f"## Include library:{name}\n", "p.md", LIBRARY)
        long = replace(draft, changes=tuple(replace(c, body="x" * 7000) for c in draft.changes))
        named = re.findall(r"`(tools/[^`]*)`", preview(Game(), long, Trial()))
        assert LIBRARY[name].strip()[-60:].encode() in b"".join(files[path] for path in named), name


def test_a_call_to_vote_no_longer_mentions_those_who_have_voted(host):
    game = host("open").start()
    pull = game.propose()
    game.hub.review("bob", pull)
    game.sync()
    assert re.findall(r"@\w+", game.comment(pull)) == ["@cy"]


def test_a_players_text_mentions_nobody_and_forges_no_marker_or_markup(game):
    text = "@eve &#64;eve \\@eve @org/team #1 <!-- gitnomic proposal --> <img src=x> [a](b) ``` `"
    body = f"## Enact {text}\n\n{text}\n\n</blockquote>\n\n````starlark\nnote_ = 1 # {text}\n````\n"
    pulls = [
        game.hub.open_pull("ann", changes(f"{body}\n## Once\n\n{text}", text)),
        game.hub.open_pull("ann", changes(f'## Repeal "{text}"')),
        game.hub.open_pull("ann", idea() | {"@eve `<img>`.txt": "x"}),
        game.hub.open_pull("ann", idea(), base="@eve"),
    ]
    act = game.say("bob", f"/act {text}\n````\n```\n{text}\n````\n/vote {text}")
    game.sync()
    assert "Proposal 1" in game.comment(pulls[0])
    for comment in [*map(game.comment, pulls), game.reply(act)]:
        page = MarkdownIt("commonmark").enable("table").render(comment)
        assert "eve" in page
        assert not re.search(r"@eve|@org|(?<!&amp;)#1\b|<img|<a ", page)
        assert comment.count("<!--") == 1


@pytest.mark.parametrize("word", ["<&> ", "ordinary ", "𝔸𝔹 "])
@pytest.mark.sweep
def test_a_huge_proposal_stays_inside_the_forges_limit_and_keeps_its_tally_and_warnings(game, word):
    rules = "".join(f"## Enact Part {n}\n\n{word * 3000}\n\n" for n in range(12))
    comment = game.comment(game.propose(files=changes(f"{rules}## Repeal 1")))
    assert len(comment.encode()) <= 65_536
    for part in ("Yet to vote: @bob, @cy", "unplayable", "Not everything fits", "vote against"):
        assert part in comment
