"""The host's side of the script API. `sandbox/prelude.star` is the other side."""

import hashlib
from collections.abc import Callable, Sequence

import msgspec
from msgspec.structs import replace

from gitnomic.engine import (
    books,
    proposals,
    roster,
    rounds,
    schedule,
    script_polls,
    script_rules,
    script_values,
    state_tree,
    voting,
)
from gitnomic.engine.dice import MOST_SIDES
from gitnomic.engine.run import Run, refuse
from gitnomic.engine.speech import message, victory
from gitnomic.model import clock, display, limits, values
from gitnomic.model.display import Grid, Panel
from gitnomic.model.effects import Closed, Ended, Noted, Said, Seated
from gitnomic.model.proposal import Proposal
from gitnomic.model.values import Json

Function = Callable[..., Json]


def call(run: Run, name: str, args: Sequence[Json]) -> Json:
    """Does what rule code asked. An ordinary exception here is a fault of that code."""
    if name in _WRITING and run.read_only:
        raise ValueError("a guard, question, adjuster or view cannot change the game")
    if name in _STATE:
        return _STATE[name](run, state_tree.checked_path(run.game, args[0]), *args[1:])
    return (_READS.get(name) or _WRITES[name])(run, *args)


def panels(drawn: Json) -> tuple[Panel, ...]:
    """What a view returned, checked: one panel or a list of them."""
    listed = values.checked(drawn if isinstance(drawn, list) else [drawn])
    if values.size(listed) > limits.MB:
        raise ValueError("a view may be at most 1 MB")
    listed = [{"kind": "text", "text": item} if isinstance(item, str) else item for item in listed]
    try:
        return msgspec.convert(listed, tuple[Panel, ...])
    except msgspec.ValidationError as error:
        raise ValueError(f"a view is made of table(), grid(), cards() and text: {error}") from None


def _say(run: Run, tone: Json, text: Json, to: Json, title: Json, drawn: Json) -> None:
    if tone not in ("reply", "news", "ruling"):
        raise ValueError("there is no such way to speak")
    names = tuple(n for n in to if n == run.game.referee or script_values.player(run.game, n))
    run.sandbox.charge(values.size(drawn))
    run.emit(Said(message(run, text), tone, names, message(run, title), panels(drawn)))


def _refuse(run: Run, reason: Json, hint: Json) -> None:
    # A refusal often quotes what a player typed, and a long word is no fault of the rule's.
    reason, hint = (
        text[: limits.MESSAGE_LENGTH] if isinstance(text, str) else text for text in (reason, hint)
    )
    refuse(message(run, reason), message(run, hint), run.stack[-1].ref)


def _add(run: Run, path: values.Path, default: Json, amount: Json) -> int:
    """A gain counts for `ever` even when it only shrinks a debt."""
    change = state_tree.add(run, path, default, amount)
    if change > 0 and path[0] == "players" and all(isinstance(step, str) for step in path):
        seat, name = run.game.roster[str(path[1])], values.dotted(path[2:])
        if name not in seat.held:
            run.emit(Seated(replace(seat, held=tuple(sorted((*seat.held, name))))))
            state_tree.require_roster_room(run)
    return change


def _adjusted(run: Run, name: Json, value: Json, args: Json) -> Json:
    value, turns = run.trace(name, value, *args)
    if values.is_integer(value):
        run.turns = [turn for turn in turns if all(map(values.is_integer, (turn.was, turn.now)))]
    return value


def _roll(run: Run, sides: Json) -> int:
    if not run.may_roll:
        raise ValueError("dice can be rolled only in the course of an action or a reaction")
    if not 1 <= script_values.integer(sides, "the number of sides") <= MOST_SIDES:
        raise ValueError(f"a die has from 1 to {MOST_SIDES:,} sides, not {sides}")
    run.require_room()
    return run.cup.roll(sides)


def _set_idle(run: Run, player: Json, idle: Json) -> None:
    seat = run.game.roster[script_values.player(run.game, player)]
    if seat.idle != bool(idle) and seat.status == "playing":
        run.emit(Seated(replace(seat, idle=bool(idle))))


def _expel(run: Run, player: Json, forever: Json) -> None:
    seat = run.game.roster[script_values.player(run.game, player)]
    if seat.status != "removed":
        roster.depart(run, seat, bool(forever))


def _end_game(run: Run, winners: Json, reason: Json) -> None:
    names = script_values.players(run.game, [winners] if isinstance(winners, str) else winners)
    if run.game.phase == "playing":
        run.emit(Ended(names, message(run, reason)))
        run.announce(f"The game is over: {victory(names)}. {message(run, reason)}".strip())


def _ordinary(run: Run) -> dict[int, Proposal]:
    return {n: p for n, p in sorted(run.game.proposals.items()) if not p.draft.emergency}


def _open(run: Run, number: Json) -> Proposal:
    if script_values.integer(number, "a proposal's number") not in _ordinary(run):
        raise ValueError(f"proposal {number} is not open")
    return run.game.proposals[number]


def _note(run: Run, number: Json, name: Json, value: Json) -> None:
    noted = Noted(
        _open(run, number).number, script_values.text(name, "a name"), values.checked(value)
    )
    message(run, [name, value])
    run.emit(noted)
    proposals.require_room(run)


def _void(run: Run, number: Json, reason: Json) -> None:
    proposals.close(run, _open(run, number), "void", message(run, reason), run.stack[-1].ref)


def _rule(run: Run, name: Json) -> Json:
    rule = script_rules.provider(run, name)
    return script_values.of_rule(rule) if rule else None


def _find_player(run: Run, name: Json) -> str | None:
    seat = run.game.seat(script_values.text(name, "a name").strip())
    return seat.name if seat and seat.status == "playing" else None


def _is_player(run: Run, name: Json) -> bool:
    return name in run.game.roster and run.game.roster[name].status == "playing"


def _proposal(run: Run, number: Json) -> Json:
    is_proposal = isinstance(number, dict) and run.terms.later_api
    found = _ordinary(run).get(number.get("number") if is_proposal else number)
    return script_values.of_proposal(run.game, found) if found else None


def _cast(run: Run, number: Json) -> dict[str, str]:
    """Reactions ask about a proposal that this very input has closed."""
    closed = (e.proposal for e in run.effects if isinstance(e, Closed))
    found = next((p for p in closed if p.number == number), None) or _open(run, number)
    return dict(sorted(found.cast.items()))


def _outcome_of(run: Run, number: Json) -> str | None:
    is_open = script_values.integer(number, "a proposal's number") in run.game.proposals
    return "open" if is_open else run.game.outcomes.get(number)


def _sha256(run: Run, text: Json) -> str:
    data = script_values.text(text, "what is hashed").encode()
    run.sandbox.charge(len(data) // 8)
    return hashlib.sha256(data).hexdigest()


_STATE: dict[str, Function] = {
    "get": state_tree.get,
    "keys": state_tree.keys,
    "size": state_tree.size,
    "set": state_tree.write,
    "start": state_tree.start,
    "clear": state_tree.clear,
    "add": _add,
    "take": state_tree.take,
    "pay": state_tree.pay,
    "append": state_tree.append,
    "remove": state_tree.remove,
}
_READS: dict[str, Function] = {
    "players": lambda run, idle: run.game.playing(bool(idle)),
    "everyone": lambda run: [
        name
        for name, seat in run.game.roster.items()
        if seat.status != "waiting" or name in run.game.players
    ],
    "is_player": _is_player,
    "find_player": _find_player,
    "seat": lambda run, name: (seat := run.game.roster.get(name)) and script_values.of_seat(seat),
    "ever": lambda run, name, stat: any(
        f"{held}.".startswith(f"{stat}.")
        for held in run.game.roster[script_values.player(run.game, name)].held
    ),
    "referee": lambda run: run.game.referee or None,
    "refuse": _refuse,
    "roll": _roll,
    "attachment": lambda run: run.attachment,
    "ask": lambda run, name, args: run.ask(name, *args, accept=values.checked)[0],
    "adjusted": _adjusted,
    "check": lambda run, name, args: run.guard(name, *args),
    "rule": _rule,
    "this_rule": lambda run: script_values.of_rule(run.stack[-1]),
    "rules": lambda run, book: [
        script_values.of_rule(rule)
        for rule in books.in_reading_order(run.game.rules)
        if book in (None, rule.book)
    ],
    "proposals": lambda run: [
        script_values.of_proposal(run.game, p) for p in _ordinary(run).values()
    ],
    "proposal": _proposal,
    "cast": _cast,
    "outcome_of": _outcome_of,
    "text_of": script_rules.text_of,
    "polls": script_polls.every_poll,
    "poll": script_polls.one_poll,
    "round_number": lambda run: run.game.round,
    "sha256": _sha256,
    "now": lambda run: run.game.time,
    "started": lambda run: run.game.started,
    "timer_due": schedule.timer_due,
    "date": lambda run, time: clock.readable(voting.moment(time)),
    "picture": lambda run, grid: display.picture(msgspec.convert(grid, Grid)),
}
_WRITES: dict[str, Function] = {
    "say": _say,
    "emit": lambda run, event, args: run.react(event, *args),
    "set_idle": _set_idle,
    "expel": _expel,
    "end_game": _end_game,
    "note": _note,
    "void": _void,
    "correct": script_rules.correct,
    "change_setting": script_rules.change_setting,
    "open_poll": script_polls.open_poll,
    "close_poll": script_polls.close_poll,
    "end_round": rounds.end_round,
    "repeal_book": rounds.repeal_book,
    "clear_state": rounds.clear_unused_state,
    "replace_term": script_rules.replace_term,
    "set_timer": schedule.set_timer,
    "cancel_timer": schedule.cancel_timer,
}
_WRITING = {*_WRITES, *_STATE} - {"get", "keys", "size"}
