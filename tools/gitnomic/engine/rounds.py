"""Ending one round and beginning the next. What a round is, and who wins it, the rules say."""

from collections.abc import Callable

from msgspec.structs import replace

from gitnomic.engine import adoption, books, script_values, state_tree
from gitnomic.engine.run import Run
from gitnomic.engine.speech import message, victory
from gitnomic.formats.text import one_line
from gitnomic.model import keeping, limits
from gitnomic.model.effects import RoundEnded, Seated
from gitnomic.model.values import Json

_DROP_STEPS = 50


def end_round(run: Run, winners: Json, reason: Json, title: Json) -> None:
    names = script_values.players(run.game, [winners] if isinstance(winners, str) else winners)
    if run.game.round != run.first_round:
        raise ValueError("one move can end only one round")
    if run.game.phase == "playing":
        name = one_line(message(run, title))[: limits.HEADING_LENGTH]
        turn(run, names, message(run, reason), name)


def turn(run: Run, winners: tuple[str, ...], reason: str = "", title: str = "") -> None:
    ending = f"Round {run.game.round} is over: {victory(winners)}. {reason}".strip()
    run.emit(RoundEnded(winners, reason, title))
    beginning = f"Round {run.game.round} begins{': ' + title.rstrip('.') if title else ''}."
    run.announce(f"{ending} {beginning}" if run.game.phase == "playing" else beginning)


def tell(run: Run) -> None:
    """Rules hear of a new round once whoever began it has put things in order."""
    if run.game.round != run.told_round and run.game.phase == "playing":
        run.told_round = run.game.round
        if run.offers("on_round_begun"):
            run.react("round_begun", run.game.round)


def repeal_book(run: Run, name: Json) -> int:
    rules = run.game.rules
    book = books.book_named(rules, script_values.text(name, "a book's name") or "?")
    if book not in books.books(rules):
        raise ValueError(f"there is no book {name!r:.60}")
    adoption.enforce(run, {key: rule for key, rule in rules.items() if rule.book != book})
    return len(rules) - len(run.game.rules)


def clear_unused_state(run: Run) -> None:
    game = run.game
    run.sandbox.charge(sum(len(rule.source) for rule in game.rules.values()) // 100)

    repealed = [rule for key, rule in run.first_rules.items() if key not in game.rules]

    def unused(root: str, names: list[str]) -> list[str]:
        run.sandbox.charge(_DROP_STEPS * len(names))
        return keeping.unused(game, root, names, repealed)

    clear_state(run, unused)


def clear_state(run: Run, doomed: Callable[[str, list[str]], list[str]]) -> None:
    """Removes the names that `doomed` picks from those under `state`, and under `players`."""
    game = run.game
    for name in doomed("state", list(game.state)):
        state_tree.clear(run, ("state", name))
    held = {name.partition(".")[0] for seat in game.roster.values() for name in seat.held}
    stats = {name for own in game.players.values() for name in own}
    gone = set(doomed("players", sorted(held | stats)))
    for player, own in game.players.items():
        for name in sorted(gone.intersection(own)):
            state_tree.clear(run, ("players", player, name))
    for seat in run.game.roster.values():
        kept = tuple(name for name in seat.held if name.partition(".")[0] not in gone)
        if kept != seat.held:
            run.emit(Seated(replace(seat, held=kept)))
