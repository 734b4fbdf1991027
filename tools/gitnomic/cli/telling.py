"""Telling a person what an input did, and what a proposal would do."""

from collections.abc import Iterable

from gitnomic.cli import output
from gitnomic.engine.trial import Altered, Trial
from gitnomic.model import clock, effects, values
from gitnomic.model.game import Game
from gitnomic.model.proposal import Draft, Proposal
from gitnomic.model.record import Record
from gitnomic.model.rule import Rule
from gitnomic.views import narration

_MOST_MOVEMENTS = 12


def record(found: Record, before: Game | None = None) -> None:
    """With the game as it was before, the changes of state are shown too."""
    output.problems(fault.problem for fault in found.faults)
    for effect in found.effects:
        if isinstance(effect, effects.Said):
            for text in filter(None, (effect.title, effect.text)):
                output.line(text)
            for panel in effect.panels:
                output.panel(panel)
    if found.refusal:
        output.line(f"Refused: {found.refusal}", err=True, fg="red")
        output.hint(found.refusal.hint, err=True)
        output.problems(found.refusal.problems)
    elif before:
        if found.dice:
            output.hint(f"dice: {narration.rolls(found.dice)}")
        movements(before, found.effects)


def movements(before: Game, done: Iterable[effects.Effect]) -> None:
    moved = list(narration.movements(before, done))
    for movement in moved[:_MOST_MOVEMENTS]:
        output.hint(str(movement))
    if moved[_MOST_MOVEMENTS:]:
        output.hint(f"and {len(moved) - _MOST_MOVEMENTS} more")


def standing(proposal: Proposal) -> None:
    """How an open proposal stands, and what to do next."""
    text = f"Proposal {proposal.label} has {narration.count(proposal)}."
    if proposal.standing.deadline is not None:
        text += f" Voting ends {clock.readable(proposal.standing.deadline)}."
    output.line(text)
    if waiting := narration.yet_to_vote(proposal):
        output.hint(f"Yet to vote: {', '.join(waiting)}")
        output.hint(f"Read: gitnomic proposals {proposal.number}")
        output.hint(f"Vote: gitnomic vote --as {waiting[0]} {proposal.number} for")


def trial(game: Game, draft: Draft, result: Trial) -> None:
    for altered in result.altered:
        _altered(altered)
    for change in draft.changes:
        if change.kind == "once":
            output.heading("Once, on adoption")
            output.redline("", change.body)
    if any(isinstance(effect, effects.Put | effects.Drop) for effect in result.effects):
        output.heading("In a trial run with dummy dice")
        movements(game, result.effects)
    output.line()
    warnings = [f"In the trial run a rule fails: {fault}" for fault in result.faults]
    warnings += [f"If adopted now it would be void. {result.void}"] if result.void else []
    warnings += ["If adopted now it would end the game."] if result.ends_game else []
    warnings += ["After this, no further proposal could be adopted."] if result.unplayable else []
    for warning in warnings:
        output.line(f"warning: {warning}", err=True, fg="yellow")


def _altered(altered: Altered) -> None:
    before, after, rule = altered.before, altered.after, altered.rule
    verb = "Amends" if before and after else "Enacts" if after else "Repeals"
    output.heading(f"{verb} rule {(before or rule).ref}: {rule.title}".rstrip(": "))
    old, new = (found.text if found else "" for found in (before, after))
    if old != new:
        output.redline(old, new)
    if before and after:
        for name, was, now in _facts(before, after):
            output.line(f"  {name}: {was} → {now}", fg="yellow")
    if altered.recoded and after:
        output.line("  Its code changes:" if before else "  It has code:", fg="yellow")
        old, new = ("\n".join(c.text for c in r.code) if r else "" for r in (before, after))
        output.redline(old, new)


def _facts(before: Rule, after: Rule) -> list[tuple[str, str, str]]:
    old, new = (
        {"id": r.id, "title": r.title, "mutable": r.mutable, "precedence": r.precedence}
        | {f"setting {name}": value for name, value in r.settings.items()}
        for r in (before, after)
    )
    pairs = ((name, values.show(old.get(name)), values.show(new.get(name))) for name in old | new)
    return [pair for pair in pairs if pair[1] != pair[2]]
