"""Telling a person what an input did, and what a proposal would do."""

from msgspec.structs import replace

from gitnomic.cli import output
from gitnomic.model import clock, effects, values
from gitnomic.model.game import Game
from gitnomic.model.proposal import Proposal
from gitnomic.model.record import Record
from gitnomic.views import examples, failures, narration
from gitnomic.views.changes import Changes, RuleChange
from gitnomic.views.narration import Movement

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
        movements(list(narration.movements(before, found.effects)))


def movements(moved: list[Movement]) -> None:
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
    if waiting := proposal.yet_to_vote:
        output.hint(f"Yet to vote: {', '.join(waiting)}")
        output.hint(f"Read: gitnomic proposals {proposal.number}")
        output.hint(f"Vote: gitnomic vote --as {waiting[0]} {proposal.number} for")


def changes(found: Changes, with_failures: bool = True) -> None:
    """Without `with_failures`, the caller tells of faults and of examples that fail."""
    for name, value in found.draft.meta.items():
        output.line(f"The proposal is marked {name}: {values.show(value)}", fg="yellow")
    for change in found.rules:
        _rule(change)
    for once in found.once:
        output.heading("Once, on adoption")
        output.redline("", once.body)
    if found.movements:
        output.heading("In a trial run with dummy dice")
        movements(found.movements)
    output.line()
    if summary := examples.summary(found.examples):
        output.line(summary)
    failed = [examples.problem(played) for played in found.examples if played.failure]
    if with_failures:
        output.problems(map(failures.in_trial, found.faults))
        output.problems(replace(problem, warning=True) for problem in failed)
    warnings = [f"If adopted now it would be void. {found.void}"] if found.void else []
    warnings += ["If adopted now it would end the game."] if found.ends_game else []
    warnings += ["After this, no further proposal could be adopted."] if found.unplayable else []
    warnings += [f"In the trial run rule {ref} had to be suspended." for ref in found.suspended]
    for warning in warnings:
        output.warning(warning)


def _rule(change: RuleChange) -> None:
    before, after, rule = change.altered.before, change.altered.after, change.altered.rule
    output.heading(f"{change.deed.title()} rule {(before or rule).ref}: {rule.title}".rstrip(": "))
    if change.text[0] != change.text[1]:
        output.redline(*change.text)
    for trait in change.traits:
        was, now = (side or "nothing" for side in trait.shown)
        output.line(f"  {trait.label}: {f'{was} → {now}' if before else now}", fg="yellow")
    if after and change.examples[0] != change.examples[1]:
        output.line("  Its examples change:" if before else "  Its examples:", fg="yellow")
        output.redline(*change.examples)
    if change.altered.recoded and after:
        output.line("  Its code changes:" if before else "  It has code:", fg="yellow")
        output.redline(*change.code)
