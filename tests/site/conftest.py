import shutil
import threading
from urllib.parse import urlsplit

import pytest

from gitnomic.site.server import Server
from tests.support.games import Local, gitnomic, rule
from tests.support.sites import Site, configure

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script></title></text>&amp;<top>"

COURT = """
    def judge(player, text):
        ruling("A finding", text)

    action("/judge <text:text>", judge, "Give a judgement.")
"""
YARD = """
    def yard():
        cells = {"B-1": token("k", label = "Kite", owner = "bob")}
        return grid(["A", "B", "C"], ["1", "2"], cells, commands = ["/fly", "/land"])

    view("Yard", yard, covers = ["state.yard"])
    view("Broken", lambda: 1 // 0)
    view("Bag", lambda player: cards([card(player + "'s string")]), place = "player")
"""
HOUSE = """Guests follow M-3b and Rule M-6. [[Be kind.]] Wipe your feet. [[Really.]]

### A. Doors

Shut them.

A.1 Quietly, at night.
"""
CHAIR = """
    def backed(p, player, whom):
        return same_as(whom)

    def answer_voters(p):
        return players() if p.number == 2 else None

    def answer_outcome(p):
        return wait("All must vote.") if p.number == 2 else None

    def ask_all(player, question, options):
        how = "Name one. " + question
        open_poll(question, options, now() + days(2), author = player, help = how)

    def answer_poll_tally(poll):
        firsts = [options[0] for options in poll.ballots.values()]
        return {option: len([o for o in firsts if o == option]) for option in poll.options}

    def on_poll_due(poll):
        most = max(poll.tally.values())
        tied = [option for option in poll.options if poll.tally[option] == most]
        if most:
            announce("Lots are drawn among %d." % len(tied))
        close_poll(poll, [pick(tied)] if most else [], "It was asked: " + poll.question)

    def crown(player, title):
        end_round([player], "Crowned under M-8: " + title, title)
        if exists("season/1"):
            repeal_book("season")
        clear_state()
        replace_term("kite", "glider")

    choice("back <whom:player>", backed, "Vote as that player does.")
    action("/ask <question> <options...>", ask_all, "Open a poll.")
    action("/crown <title:text>", crown, "Win the round.")
"""
HARVEST = """
    def reap(player, amount):
        stat("apples").add(player, amount)

    action("/reap <amount:count>", reap, "Pick apples.")
"""


def played(folder, runner, players=("ann", "bob", "cy"), **options):
    table = Local.new(folder / "game", runner, **options)
    table.begin(players, f"/start order={','.join(players)}")
    return table


def decide(table, text, choice="for"):
    table.do("ref", "/wait 1d")
    table.vote_through(table.propose(table["state.turn"], text), choice)


@pytest.fixture(scope="session")
def top(tmp_path_factory):
    """The folder that is served. Each site is in one of its own, as on GitHub Pages."""
    return tmp_path_factory.mktemp("served")


@pytest.fixture(scope="session")
def site(tmp_path_factory, top, runner):
    """A `turns` game with a little of everything behind it, and proposal 7 open."""
    rules = {
        "M-8": rule(COURT, "Anyone may judge.", "title: Court"),
        "M-9": rule(YARD, "Kites fly in the yard.", "title: Yard"),
        "M-10": rule(prose=HOUSE, front="title: House\npower: 3"),
    }
    table = played(tmp_path_factory.mktemp("story"), runner, rules=rules)
    decide(table, "# Shorter\n\nTen is slow.\n\n## Set M-1 lead = 8")
    decide(table, "# Manners\n## Enact Courtesy\n\nGreet each aardvark, as Proposal 1 meant to.")
    decide(table, "# No awards\n## Repeal M-5", "against")
    decide(table, "# Awards\n## Repeal M-6")
    decide(table, "# Cake\n## Add to M-1\n\nThe winner buys cake.\n## Set M-1 lead = 6")
    decide(table, "# Party\n## Once\n\nThrow a party.")
    table.do("ann", "@bob++")
    table.do("bob", "/judge Under M-10, boots count as feet.")
    table.do("ref", "/adjust players.cy.points -= 3 because of the window")
    table.do("ref", '/adjust state.weather = "fog"')
    table.do("ref", '/adjust state.yard = "hidden"')
    table.do("ref", "/suspend M-8")
    table.propose("ann", "# Freedom\n## Amend I-1\n\nAll is allowed.")
    table.propose("ann", "# Freedom\n## Amend I-1\n\nNearly all is allowed.", revise=7)
    table.do("bob", "/vote 7 for")
    settings = {"forge.repo": "example/game", "forge.issue": 1}
    configure(table, {**settings, "site_url": "https://example.invalid/story/"})
    return Site.of(table, top / "story")


@pytest.fixture(scope="session")
def marked_up(tmp_path_factory, top, runner):
    """A game with markup wherever a player or a host can put words."""
    code = f"""
        M = "{MARKUP}"

        def shout(player):
            ruling(M, M)
            announce(M)
            stat("<b>coins</b>").add(player, 1)
            stat("motto").set(player, M)
            shared("sign").set({{"<i>key</i>": M}})

        def answer_outcome(p):
            return wait(M) if p.number == 2 else adopt(M)

        def drawn(player = None):
            cells = {{M + "-" + M: token(M, label = M, owner = M)}}
            return [
                paragraph(M, title = M),
                table([M], [[M]]),
                cards([card(M, M, icon = M)]),
                grid([M], [M], cells, empty = M, commands = [M]),
            ]

        action("/shout", shout, M)
        view(M, drawn)
        view(M, drawn, place = "home")
        view(M, drawn, place = "player")
        view("Fails", lambda: fail(M))
    """
    prose = (
        f"Zebra {MARKUP} {{{{ word }}}}\n\n### {MARKUP}\n\n[link](javascript:alert(3)) "
        "![picture](https://example.invalid/x.png) [near](other.md) `</code><b>`\n\n"
        f'```"><b>\n{MARKUP}\n```\n\n{{: onclick="alert(4)" }}\n\n--8<-- "nomic.toml"'
    )
    front = (
        f"title: 'Zebra {MARKUP}'\nprecedence: 9\nsettings:\n  word: '{MARKUP}'\n"
        f"books: {{main: {{title: '{MARKUP}', rank: 0}}}}"
    )
    players = ("ann", "index.html", "_zoë")
    table = played(
        tmp_path_factory.mktemp("markup"), runner, players, rules={"M-8": rule(code, prose, front)}
    )
    for name in (*players, "ann"):
        table.do(name, "/shout")
    table.do("ann", f"/act {MARKUP}")
    table.do("ref", f"/adjust players.ann.points += 1 because {MARKUP}")
    text = f"---\ntype: '{MARKUP}'\n---\n# {MARKUP}\n\n{MARKUP}\n\n## Add to M-8\n\n{MARKUP}\n"
    table.propose("ann", f"{text}\n## Once\n\n{MARKUP}")
    table.propose("index.html", f"{text}\n## Enact {MARKUP}\n\n{MARKUP}")
    configure(table, {"title": f'"{MARKUP}'})
    made = Site.of(table, top / "markup")
    made.markup = MARKUP
    return made


@pytest.fixture(scope="session")
def series(tmp_path_factory, top, runner):
    """A game in its third round, with two closed polls, and poll 3 and proposal 2 open."""
    rules = {
        "M-8": rule(CHAIR, "Each kite has a vote.", "title: Chair\nprecedence: 9"),
        "season/1": rule(HARVEST, "Apples may be reaped.", "title: Harvest"),
    }
    players = ("ann", "bob", "cy", "di", "ed")
    table = played(tmp_path_factory.mktemp("series"), runner, players, rules=rules)
    for name, amount in (("ann", 2), ("bob", 30), ("ann", 1)):
        table.do("ref", "/wait 1d")
        for _ in range(3):
            table.do(name, f"/reap {amount}")
    table.do("ref", "/adjust players.cy.points = 2")
    table.do("ann", '/ask "Which colour?" red "sky blue" green')
    table.do("bob", "/answer 1 red")
    table.do("cy", '/answer 1 "Sky Blue" green')
    table.do("ref", "/wait 2d")
    table.do("bob", "/crown The Thaw")
    table.do("ref", "/wait 1d")
    table.do("ref", "/adjust players.cy.points += 1")
    table.do("cy", '/ask "Anyone?" yes no')
    decide(table, "# Manners\n## Enact Courtesy\n\nGreet each aardvark.")
    table.do("ref", "/wait 1d")
    table.do("cy", f"/crown {MARKUP}")
    table.do("ref", "/wait 1h")
    table.do("ann", f'/ask "Walrus {MARKUP}" "{MARKUP}" plain')
    table.do("bob", f'/answer 3 "{MARKUP}"')
    table.propose(table["state.turn"], "# Shorter\n## Set M-1 lead = 8")
    table.do("cy", f"/vote 2 against because M-1 is fine {MARKUP}")
    table.do("di", "/vote 2 back @cy")
    configure(table, {"forge.repo": "example/game", "forge.issue": 1})
    made = Site.of(table, top / "series")
    made.markup = MARKUP
    return made


@pytest.fixture(scope="session")
def demo(tmp_path_factory, top):
    root = tmp_path_factory.mktemp("demo") / "game"
    result = gitnomic("demo", root, "--no-serve")
    assert result.exit_code == 0, result.output
    return Site(shutil.move(root / "site", top / "demo"))


@pytest.fixture(scope="session")
def server(top):
    with Server(0, top) as running:
        threading.Thread(target=running.serve_forever, args=(0.05,), daemon=True).start()
        yield running
        running.shutdown()


@pytest.fixture
def visit(browser, server):
    """Opens a page. The test fails on any console error, dialog or request to another host."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.grant_permissions(["clipboard-read", "clipboard-write"])
    page, trouble = context.new_page(), []

    def stray(route):
        trouble.append(f"asked for {route.request.url}")
        route.abort()

    context.route(lambda url: urlsplit(url).netloc != urlsplit(server.url).netloc, stray)
    page.on("console", lambda m: m.type in ("error", "warning") and trouble.append(m.text))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("response", lambda r: r.status >= 400 and trouble.append(f"{r.status} {r.url}"))

    def go(site, address):
        page.goto(f"{server.url}{site.folder.name}/{address}")
        return page

    yield go
    context.close()
    assert not trouble
