"""A vote as it was spoken, on any number of proposals, and taking a vote back."""

from gitnomic.engine import actions, choices, proposals
from gitnomic.engine.actions import Actor
from gitnomic.engine.run import Refuse, Run, refuse
from gitnomic.formats.ballots import Spoken
from gitnomic.model import values
from gitnomic.model.effects import Unvoted
from gitnomic.model.proposal import Cast

# A ballot of up to this size always has room.
_SMALL_BYTES = 200


def vote_as_spoken(run: Run, actor: Actor, spoken: Spoken) -> None:
    """A proposal that is named must take the vote. Of a span, those that do not are passed over."""
    numbers = spoken.among(list(run.game.proposals))
    emergencies = [
        n in run.game.proposals and run.game.proposals[n].draft.emergency for n in numbers
    ]
    is_emergency = bool(numbers) and all(emergencies)
    run.concerns(is_emergency)
    if spoken.choice:
        cast = Cast(spoken.choice, reason=spoken.reason) if spoken.reason else None
    elif is_emergency:
        return choices.require_ordinary(run.game.proposals[numbers[0]])
    else:
        cast = choices.read_cast(run, spoken)
    if not numbers:
        refuse("None of those proposals is open.", proposals.open_now(run))
    actions.notice(run, actor)
    passed: list[Refuse] = []
    for number in numbers:
        try:
            with run.all_or_nothing():
                proposals.vote(run, actor.name, number, spoken.choice or "abstain", cast)
        except Refuse as refused:
            passed.append(refused)
            if number in spoken.numbers or len(passed) == len(numbers):
                raise
            run.reply(f"No vote is cast on proposal {number}. {refused.refusal.reason}")
    if values.size(cast) > _SMALL_BYTES:
        proposals.require_room(run)
    return None


def unvote(run: Run, player: str, number: int) -> None:
    proposal = proposals.open_proposal(run, number)
    if player not in proposal.ballots:
        hint = f"Its author counts as for it; to change that, /vote {number} abstain."
        reason = f"{player} has cast no vote on proposal {proposal.label}."
        refuse(reason, hint if player == proposal.author else "")
    # Otherwise a rule that makes votes final could be got round.
    proposals.guard(run, "vote", proposal, player, proposal.ballots[player])
    if run.offers("guard_unvote"):
        proposals.guard(run, "unvote", proposal, player)
    run.emit(Unvoted(number, player))
    left = " As its author they count as for it." if player == proposal.author else ""
    run.reply(f"{player} takes back their vote on proposal {proposal.label}.{left}")
    if run.offers("on_unvoted"):
        proposals.tell(run, "unvoted", run.game.proposals[number], player)
