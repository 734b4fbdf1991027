"""`/propose` in a comment. It may get no pull request, so the answer shows voters the changes."""

from gitnomic.model.effects import Opened
from gitnomic.model.proposal import Proposal
from gitnomic.play.messages import Request
from gitnomic.referee.memory import Passage
from gitnomic.referee.plan.planner import Planner, passages_of
from gitnomic.referee.wording import comments, markup

_HOW = (
    "To vote, comment `/vote {number} for`, `/vote {number} against` or `/vote {number} abstain` "
    "on any issue. Editing the comment that made it changes nothing: its author revises it with "
    "`/propose {number}` and a new block, or says `/withdraw {number}`."
)


def propose(planner: Planner, request: Request) -> list[Passage]:
    """Plays it, and gives the answer."""
    made = planner.table.propose(request)
    opened = [effect.proposal for effect in made.record.effects if isinstance(effect, Opened)]
    passages = passages_of(made.record)
    if made.warnings:
        passages.append(Passage(markup.problems(made.warnings)))
    if opened:
        planner.memory.explained[opened[0].number] = opened[0].revision
        passages += _for_voters(planner.game.proposals.get(opened[0].number, opened[0]))
    return passages


def _for_voters(proposal: Proposal) -> list[Passage]:
    changes = f"{comments.heading(proposal)}\n\n{markup.headings(proposal.draft.changes)}"
    return [
        Passage(changes, previews=proposal.draft.digest),
        Passage(_HOW.format(number=proposal.number), tuple(proposal.yet_to_vote)),
    ]
