"""Putting changed rules into force."""

from contextlib import suppress
from functools import cache

from msgspec.structs import replace

from gitnomic.engine import books, script_values, voting
from gitnomic.engine.amend import Plan, plan
from gitnomic.engine.index import load_rule
from gitnomic.engine.run import Refuse, Run, refuse
from gitnomic.model import limits, values
from gitnomic.model.effects import Repealed, Tasked, Written
from gitnomic.model.game import Task
from gitnomic.model.problem import errors
from gitnomic.model.proposal import Proposal
from gitnomic.model.record import Refusal
from gitnomic.sandbox.program import ScriptError


def valid_plan(run: Run, proposal: Proposal) -> Plan:
    result = plan(run, proposal)
    if problems := errors(result.problems):
        raise Refuse(Refusal("The proposal is not valid.", problems=tuple(problems)))
    return result


def guard_changes(run: Run, proposal: Proposal, result: Plan) -> None:
    if proposal.draft.emergency or not run.hooks("guard_change"):
        return
    game, each = run.game, result.applied_to(proposal).draft.each_change
    seen = script_values.of_proposal(game, proposal)
    changes = [script_values.of_change(game, change) for change in each]
    if not run.terms.later_api:
        for change in changes:
            run.guard("change", change, seen)
        return
    arrivals = [script_values.of_arrival(game, change) for change in each]
    content = cache(lambda key: script_values.of_content(result.rules.get(key)))
    onces = (script_values.of_content(once) for once, _ in result.onces)
    for place, key in enumerate(result.subjects):
        said = content(key) if key else next(onces)
        # A move is also a new rule to its new book, or it would get round that book's guards.
        for shown in (changes, arrivals) if each[place].kind == "move" else (changes,):
            whole = shown[place] | said
            # Rules ask `change in p.changes`, so it is the same there.
            listed = [*shown[:place], whole, *shown[place + 1 :]]
            run.guard("change", whole, seen | {"changes": listed})


def enforce(run: Run, rules: books.Rules, cause: str = "") -> None:
    """Makes `rules` the ruleset, and tells the rules what changed."""
    before = run.game.rules
    gone = [key for key in before if key not in rules]
    for key in gone if gone and run.offers("on_repealed") else ():
        # A rule may hand back what it holds, but not refuse to go.
        if key not in run.leaving:
            run.leaving |= {key}
            with suppress(Refuse):
                run.react("repealed", only=key)
    for key in [key for key in gone if key in run.game.rules]:
        run.emit(Repealed(key, by=cause))
    changed = books.by_precedence(rules, (r for r in rules.values() if before.get(r.key) != r))
    for rule in changed:
        run.emit(Written(rule, by=cause))
        run.require_room()
    if run.heard is not None:
        # What an emergency proposal itself brings must be able to set itself up.
        run.heard = frozenset(rule.key for rule in changed)
    for rule in changed:
        old = before.get(rule.key)
        run.react("amended" if old and old.code else "begin", only=rule.key)


def carry_out(run: Run, proposal: Proposal) -> None:
    """Applies a proposal whole. Raises Refuse, for the caller to undo, if it no longer applies."""
    result = valid_plan(run, proposal)
    guard_changes(run, proposal, result)
    if any(change.is_wide for change in proposal.draft.changes):
        proposal = _with_its_reach(run, proposal, result)
    enforce(run, result.rules, f"proposal:{proposal.number}")
    for once, change in result.onces:
        if not once.code:
            run.emit(Tasked(Task(proposal.number, once.prose), by=once.key))
            if values.size(run.game.tasks) > limits.TASK_BYTES:
                refuse(
                    f"The referee's tasks may hold at most {limits.size_text(limits.TASK_BYTES)}."
                )
            run.tell_referee(f"The referee has a task until /done {proposal.number}: {once.prose}")
        try:
            for hook in load_rule(run.sandbox, once):
                run.invoke(hook, [script_values.of_proposal(run.game, proposal)])
        except ScriptError as error:
            refuse(f"Its Once block failed at {change.file}:{error.line}: {error}")


def _with_its_reach(run: Run, voted: Proposal, result: Plan) -> Proposal:
    """The proposal with the rules that it now touches. Its votes must be enough for those too."""
    proposal = result.applied_to(voted)
    known = {change.key for change in voted.draft.each_change}
    added = [key for c in proposal.draft.each_change if (key := c.key) and key not in known]
    # A trial run adopts with no vote, so what counts is whether the added rules make a difference.
    was_enough = bool(added) and _is_adopted(run, voted.number)
    # The record that closes the proposal carries this, so it needs no effect of its own.
    run.game = replace(run.game, proposals={**run.game.proposals, proposal.number: proposal})
    if was_enough and not _is_adopted(run, proposal.number):
        refs = ", ".join(run.game.rules[key].ref for key in added[:10])
        refuse(f"It has come to change rule {refs} as well, and its votes are not enough for that.")
    return proposal


def _is_adopted(run: Run, number: int) -> bool:
    with run.all_or_nothing(keep=False):
        return voting.poll(run, number).verdict == "adopted"
