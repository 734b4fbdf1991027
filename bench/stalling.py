"""What hostile rules and files cost, at the real limits: `python -m bench.stalling`."""

import sys
import tempfile
import time
from pathlib import Path

from bench.measure import Cost, gitnomic, side_by_side
from gitnomic.play.runner import Runner
from tests.support.games import Local, rule
from tests.support.hosted import DAY, Hosted, changes, idea
from tests.support.hostile import FILL, HOSTILE, UNDECIDED, enacting

FIRINGS, ROUNDS = 3000, 9
MOST_SLOWDOWN, MOST_RUNS, MOST_MB = 2, 10, 300
FILES = {
    "490,000 headings": "# a\n" * 490_000,
    "240,000 headings": "# a\n" * 240_000,
    "240,000 nested items": "- - - a\n" * 240_000,
    "a quote that runs on": "> > > > > > > > a\n" + "a\n" * 240_000,
}


def firing(folder: Path, others: int) -> Cost:
    code = f"""
        def on_begin():
            set_timer("tick", now() + 60, every = 60)
            for n in range({others}):
                set_timer("later", now() + days(100), n)
        """
    with Runner() as runner:
        game = Local.new(Path(tempfile.mkdtemp(dir=folder)), runner, None, {"1": rule(code)})
        game.do("ref", "/start")
        began = time.perf_counter()
        game.do("ref", f"/wait {FIRINGS}m")
        return Cost((time.perf_counter() - began) / FIRINGS, 0)


def run(game: Hosted) -> Cost:
    """One `sync`, in which bob's move must land."""
    asking = game.say("bob", "/act waves")
    where = ("--url", game.hub.url, "--repo", game.hub.repo)
    cost = gitnomic(game.root, "sync", *where, env={"GITNOMIC_TOKEN": "token-github-actions"})
    assert "bob acts" in game.reply(asking)
    return cost


def main(folder: Path) -> bool:
    costs = side_by_side(lambda: firing(folder, 0), lambda: firing(folder, 4900), ROUNDS)
    few, many = (cost.seconds for cost in costs)
    times = f"{many * 1000:.2f} ms / {few * 1000:.2f} ms"
    print(f"A firing, among 4,900 timers / alone: {times}, {many / few:.2f}x")
    is_met = many / few <= MOST_SLOWDOWN
    with Hosted(folder / "begun") as begun:
        begun.found().start().propose("bob")
        begun.hub.open_pull("cy", idea("Tea"))
        usual = run(begun)
        print(f"A run that opens an ordinary proposal: {usual.seconds:.1f} s")

        def shown(cost: Cost) -> str:
            return f"{cost.seconds / usual.seconds:.1f}x, {cost.memory / 1e6:.0f} MB"

        for place, (name, text) in enumerate(FILES.items()):
            for author, who in (("eve", "a stranger's"), ("ann", "a player's")):
                with begun.copy(folder / f"{author}-{place}") as game:
                    game.hub.open_pull(author, {"proposals/big.md": text})
                    cost = run(game)
                print(f"{name}, {who}: {shown(cost)}")
                is_met &= cost.seconds <= MOST_RUNS * usual.seconds and cost.memory <= MOST_MB * 1e6
        texts = {name: enacting(code) for name, code in HOSTILE.items()} | {"Once blocks": FILL * 8}
        for place, (name, text) in enumerate(texts.items()):
            with begun.copy(folder / f"rule-{place}") as game:
                pull = game.hub.open_pull("ann", changes(text))
                game.hub.open_pull("cy", changes(enacting(HOSTILE.get(name, "") + UNDECIDED)))
                proposed = run(game)
                for voter in ("bob", "cy"):
                    game.hub.review(voter, pull)
                game.sync()
                game.wait(DAY)
                adopted = run(game)
                later = f"{shown(adopted)}, {game.game.seq:,} records"
                print(f"{name}: proposed, {shown(proposed)}; a day in force, {later}")
    return is_met


with tempfile.TemporaryDirectory() as scratch:
    sys.exit(not main(Path(scratch)))
