"""The rules that a proposal would alter if adopted now. `play.trial` plays on from there."""

from msgspec import UNSET, Struct
from msgspec.structs import replace

from gitnomic.engine import amend, gate, proposals, script_api
from gitnomic.engine.index import Indexer
from gitnomic.engine.run import Run
from gitnomic.model.effects import Effect
from gitnomic.model.game import Game
from gitnomic.model.inputs import Input, Propose, Refused, Wait
from gitnomic.model.problem import Problem, errors
from gitnomic.model.proposal import Draft, Proposal, Standing
from gitnomic.model.record import Fault
from gitnomic.model.rule import Rule


class Altered(Struct, frozen=True):
    """A rule before and after; None where it is enacted or repealed."""

    before: Rule | None
    after: Rule | None

    @property
    def rule(self) -> Rule:
        rule = self.after or self.before
        assert rule
        return rule

    @property
    def recoded(self) -> bool:
        if self.before and self.after:
            return not self.after.has_code_of(self.before)
        return bool(self.rule.code)

    @property
    def prose_only(self) -> bool:
        """The words change and the code that enforces them does not."""
        if not (self.before and self.after and self.after.code) or self.recoded:
            return False
        return not self.after.has_words_of(self.before)


class Trial(Struct, frozen=True):
    """`effects` come from dummy dice. `void` says why the proposal would not apply."""

    problems: tuple[Problem, ...] = ()
    altered: tuple[Altered, ...] = ()
    effects: tuple[Effect, ...] = ()
    faults: tuple[Fault, ...] = ()
    void: str = ""
    ends_game: bool = False
    unplayable: bool = False
    # Set if it ran out of its budget, so that what it shows may not be all.
    cut_short: bool = False
    # The rules that had to be suspended on the way.
    suspended: tuple[str, ...] = ()


def imagined(game: Game, draft: Draft, author: str, number: int) -> Proposal:
    """The draft as a proposal that everyone has voted for."""
    known = game.proposals.get(number)
    proposal = known or Proposal(number, author, draft, game.time, game.time)
    voters = proposal.voters or tuple(game.playing())
    return replace(
        proposal,
        draft=proposal.draft if proposal.draft.digest == draft.digest else draft,
        voters=voters,
        ballots=dict.fromkeys(voters, "for"),
        casts=UNSET,
        standing=Standing("adopted", {"abstain": 0, "against": 0, "for": len(voters)}),
    )


def _run(indexer: Indexer, game: Game) -> Run:
    run = Run(game, None, indexer, script_api.call)
    run.terms, run.unstoppable = gate.terms(game, Input(game.time, Wait())), True
    return run


def next_number(indexer: Indexer, game: Game, draft: Draft) -> int:
    return proposals.next_number(_run(indexer, game), draft.emergency)


def outline(indexer: Indexer, game: Game, draft: Draft, number: int | None = None) -> Trial:
    """The problems and the altered rules alone, which is quick."""
    gated = gate.allowed(indexer, game, Input(game.time, Propose(draft))).move
    # Until its first record, a game does not know its format.
    if isinstance(gated, Refused) and game.seq:
        return Trial((Problem(gated.reason, draft.file, 1),))
    run = _run(indexer, game)
    number = number or next_number(indexer, game, draft)
    plan = amend.plan(run, imagined(game, draft, next(iter(game.playing()), ""), number))
    pairs = (Altered(game.rules.get(key), plan.rules.get(key)) for key in plan.causes)
    altered = tuple(pair for pair in pairs if pair.before != pair.after)
    warnings = [
        Problem(
            f"only the prose of rule {pair.rule.ref} changes, and its code stays as it is",
            plan.causes[pair.rule.key][0].file,
            plan.causes[pair.rule.key][0].line,
            'If adopted, the rule is marked "code may lag". To change a number, use `Set`.',
            warning=True,
        )
        for pair in altered
        if pair.prose_only
    ]
    for pair in () if errors(plan.problems) else altered:
        if pair.recoded and pair.after:
            causes = plan.causes[pair.after.key]
            warnings += amend.load_warnings(indexer.sandbox, pair.after, causes, plan.rules)
    return Trial((*plan.problems, *warnings), altered)
