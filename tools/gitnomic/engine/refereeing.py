"""What the referee can do. No rule can stop these, so a broken rule cannot either."""

import re
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from gitnomic.engine import (
    adoption,
    amend,
    books,
    failures,
    proposals,
    roster,
    rounds,
    state_tree,
    voting,
)
from gitnomic.engine.actions import Actor, notice, permit
from gitnomic.engine.run import Refuse, Run, refuse
from gitnomic.formats.commands import split_command
from gitnomic.formats.transcript import read_json
from gitnomic.model import values
from gitnomic.model.effects import Deferred, Done, Noted, Said, Seated, Started, Written
from gitnomic.model.game import Adjustment
from gitnomic.model.inputs import Command, Edit, Start
from gitnomic.model.problem import closest
from gitnomic.model.record import Refusal
from gitnomic.model.rule import Rule
from gitnomic.model.values import MISSING, Json

_ADJUST = re.compile(r"([^\s=]+?)\s*(\+=|-=|=)\s*(.+)", re.DOTALL)
_ADJUST_HINT = 'Write /adjust players.NAME.gold += 2 because …; text goes in "quotes".'


def _require_loadable(run: Run, rules: tuple[Rule, ...]) -> None:
    problems = [p for rule in rules for p in amend.load_problems(run.sandbox, rule, [])]
    if problems:
        raise Refuse(Refusal("The rules are not valid.", problems=tuple(problems)))


def start(run: Run, actor: Actor, move: Start) -> None:
    permit(run.game, actor, "referee")
    if run.game.phase != "lobby":
        refuse("The game has already begun.")
    options = _options(move.text)
    _require_loadable(run, move.rules)
    opening = run.game.opening
    run.emit(Started())
    run.announce("The game begins.")
    _set_up(run, options, lambda: adoption.enforce(run, {rule.key: rule for rule in move.rules}))
    for adjustment in opening:
        try:
            state_tree.carry_out(run, adjustment)
        except ValueError as error:
            run.reply(f"The opening balance {adjustment.path} is left out: {error}.")


def again(run: Run, actor: Actor, command: Command, text: str | None) -> None:
    """A new round from the rules as they stand, which set themselves up as they did at /start."""
    if run.game.phase != "ended":
        refuse("The game has not ended.", "/again begins a new round once it has.")
    options = _options(command.text)
    # As at /start, the rules may turn down an option.
    run.unstoppable = False
    rounds.turn(run, run.game.winners)
    rounds.clear_state(run, lambda root, names: names)
    run.emit(Started())
    for seat in [seat for seat in run.game.roster.values() if seat.idle]:
        run.emit(Seated(replace(seat, idle=False)))
    _set_up(run, options, lambda: run.react("begin"))


def _options(line: str) -> dict[str, str]:
    verb, text = split_command(line)
    words = re.sub(r"\s*([=,])\s*", r"\1", text).split()
    if not all("=" in word for word in words):
        refuse(f"/{verb} takes only options, each as name=value.")
    return {name.casefold(): value for name, _, value in (w.partition("=") for w in words)}


def _set_up(run: Run, options: dict[str, str], begin_rules: Callable[[], None]) -> None:
    seats = [run.game.roster[name] for name in run.game.playing()]
    # Each player sits down in turn, so that a join hook sees what it would see later in the game.
    for seat in seats:
        run.emit(Seated(replace(seat, status="waiting")))
    begin_rules()
    for seat in seats:
        run.emit(Seated(replace(run.game.roster[seat.name], status="playing")))
        run.react("join", seat.name)
    run.guard("start", values.checked(options))
    run.react("start", values.checked(options))


def adjust(run: Run, actor: Actor, command: Command, text: str) -> None:
    found = _ADJUST.fullmatch(text)
    if not found:
        refuse("/adjust needs a path, then =, += or -=, then a value.", _ADJUST_HINT)
    run.unstoppable = actor.referee
    try:
        value, because = read_json(found[3])
        if because and not re.match(r"because\b", because, re.IGNORECASE):
            raise ValueError(f"`{because[:60]}` follows the value")
        if (
            found[1].casefold().startswith("players.")
            and found[1].count(".") == 2
            and '"' not in found[1]
        ):
            roster.named(run.game, found[1].split(".")[1], "playing", "left", "removed")
        path = state_tree.respelt(run.game, found[1])
        if not actor.referee:
            allowed, rule = run.ask("may_adjust", actor.name, path, accept=bool)
            if not allowed:
                refuse(f"Only the referee can adjust {path}.", rule=rule.ref if rule else "")
            notice(run, actor)
        if run.game.phase == "playing" and (meant := _resembling(run, path)):
            run.reply(f"{path} is new. If you meant {meant}, adjust that instead.")
        adjustment = Adjustment(path, found[2], values.checked(value))  # type: ignore[arg-type]
        with run.all_or_nothing(keep=run.game.phase == "playing"):
            result = state_tree.carry_out(run, adjustment)
    except ValueError as error:
        refuse(f"That cannot be adjusted: {error}.", _ADJUST_HINT)
    if run.game.phase == "lobby":
        run.emit(Deferred(adjustment))
        run.reply(f"Noted for the start: {path} {found[2]} {values.show(value)[:200]}.")
    else:
        said = f"{actor.name} sets {path} to {values.show(result)[:200]} {because}".strip()
        run.emit(Said(said.rstrip(".") + ".", "act"))


def _resembling(run: Run, text: str) -> str | None:
    *above, name = state_tree.adjusted_path(run.game, text)
    siblings = values.get(run.game.tree, above)
    return (
        closest(str(name), siblings, 0.8)
        if isinstance(siblings, dict) and name not in siblings
        else None
    )


def edit(run: Run, actor: Actor, move: Edit) -> None:
    """Takes on files that were edited by hand."""
    permit(run.game, actor, "referee")
    run.unstoppable = True
    run.announce(f"{actor.name}, as referee, records an edit made by hand: {move.reason}")
    try:
        if move.state is not None:
            _overwrite(run, ("state",), run.game.state, move.state)
        for name in sorted({*run.game.players, *move.players}) if move.players is not None else ():
            old, new = run.game.players.get(name, {}), (move.players or {}).get(name, {})
            _overwrite(run, ("players", name), old, new)
    except ValueError as error:
        refuse(f"The edit cannot be recorded: {error}.")
    if move.rules is not None:
        _require_loadable(run, move.rules)
        by_ref = {rule.ref: rule for rule in run.game.rules.values()}
        rules: dict[str, Rule] = {}
        for rule in move.rules:
            was = by_ref.get(rule.ref)
            fresh = books.fresh_key([*run.game.rules, *rules], f"{rule.key}-e{run.game.seq + 1}")
            key = was.key if was else fresh
            rules[key] = amend.revised(was, replace(rule, key=key), run.terms.examples)
        adoption.enforce(run, rules)


def _overwrite(run: Run, path: values.Path, old: dict[str, Json], new: dict[str, Json]) -> None:
    for key in sorted({*old, *new}):
        state_tree.write(
            run, state_tree.checked_path(run.game, (*path, key)), new.get(key, MISSING)
        )


def _admit(run: Run, actor: Actor, command: Command, name: str) -> None:
    run.unstoppable = False
    roster.admit(run, roster.named(run.game, name, "waiting", "removed"))


def _remove(run: Run, actor: Actor, command: Command, name: str) -> None:
    seat = roster.named(run.game, name, "playing", "waiting")
    roster.depart(run, seat, forever=True)
    run.reply(f"The referee has removed {seat.name}; only /admit brings them back.")


def _void(run: Run, actor: Actor, command: Command, number: int, reason: str) -> None:
    proposal = proposals.open_proposal(run, number)
    run.concerns(proposal.draft.emergency)
    proposals.close(run, proposal, "void", f"The referee voided it: {reason}")


def _ratify(run: Run, actor: Actor, command: Command, number: int) -> None:
    proposal = proposals.open_proposal(run, number)
    if not proposal.draft.emergency:
        refuse(f"Proposal {number} is not an emergency, so the rules decide it.")
    if not voting.can_be_ratified(proposal):
        refuse(f"Proposal {number} needs more than half the players for it, and at least two.")
    run.concerns(emergency=True)
    run.emit(Noted(number, "ratified", True))


def _done(run: Run, actor: Actor, command: Command, number: int) -> None:
    if not any(task.proposal == number for task in run.game.tasks):
        refuse(f"Proposal {number} has left no task.", "`gitnomic status` lists the tasks.")
    run.emit(Done(number))
    run.announce(f"The referee has carried out proposal {number}.")


def _on_code(deed: Callable[[Run, Rule], None]) -> Callable[..., None]:
    def handler(run: Run, actor: Actor, command: Command, name: str) -> None:
        try:
            rule = books.find_rule(run.game.rules, name)
        except books.NoSuchRule as missing:
            refuse(f"That cannot be done: {missing}.", missing.args[1])
        if not rule.code:
            refuse(f"Rule {rule.ref} has no code.")
        deed(run, rule)

    return handler


def _suspend(run: Run, rule: Rule, stopped: bool = True) -> None:
    if rule.suspended == stopped:
        refuse(f"The code of rule {rule.ref} is {'already' if stopped else 'not'} suspended.")
    run.emit(Written(replace(rule, suspended=stopped)))
    run.announce(f"The code of rule {rule.ref} {'is suspended' if stopped else 'runs again'}.")


refire = _on_code(failures.refire)


Row = tuple[str, str, Callable[..., None]]
ROSTER_COMMANDS: list[Row] = [
    ("/admit <name>", "Let in someone who asked to join.", _admit),
    ("/remove <name>", "Take someone out of the game.", _remove),
]
COMMANDS: list[Row] = [
    ("/void <n:int> <reason:text>", "Strike out a proposal.", _void),
    ("/ratify <n:int>", "Adopt an emergency proposal that has a majority.", _ratify),
    ("/done <n:int>", "Say that a proposal's task is carried out.", _done),
    ("/suspend <rule:text>", "Stop a rule's code.", _on_code(_suspend)),
    ("/resume <rule:text>", "Run a rule's code again.", _on_code(partial(_suspend, stopped=False))),
    (
        "/clear <rule:text>",
        "Clear a rule's faults, and its mark that its code may lag.",
        _on_code(failures.clear),
    ),
]
