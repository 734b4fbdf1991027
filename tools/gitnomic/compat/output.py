"""Ways of telling that the read models of `views` have replaced."""

from collections.abc import Iterable

from gitnomic.cli import record_output
from gitnomic.engine.outline import Trial
from gitnomic.model.effects import Effect
from gitnomic.model.game import Game
from gitnomic.model.proposal import Draft, Proposal
from gitnomic.views import changes, narration


def movements(before: Game, done: Iterable[Effect]) -> None:
    record_output.movements(list(narration.movements(before, done)))


def trial(game: Game, draft: Draft, result: Trial) -> None:
    record_output.changes(changes.of_proposal(game, draft, result))


def yet_to_vote(proposal: Proposal) -> list[str]:
    return proposal.yet_to_vote
