"""The one step that does all play: a game and an input give a record."""

from msgspec.structs import replace

from gitnomic.engine import (
    actions,
    budgets,
    commands,
    failures,
    gate,
    proposals,
    refereeing,
    schedule,
    script_api,
)
from gitnomic.engine.actions import Actor
from gitnomic.engine.dispatch import dispatch
from gitnomic.engine.identities import identify
from gitnomic.engine.index import Indexer
from gitnomic.engine.run import Refuse, Run, Shortfall, refuse
from gitnomic.model import inputs, values
from gitnomic.model.effects import Appointed, Said, Seated
from gitnomic.model.fold import meet
from gitnomic.model.game import Game
from gitnomic.model.inputs import Input
from gitnomic.model.record import Record, Seed


def step(indexer: Indexer, game: Game, given: Input, seed: Seed | None) -> Record:
    """What `given` does to `game`, which `model.fold.fold` then applies.

    Raises NeedsDice if the input rolls and `seed` is None.
    """
    run, given = _begin(indexer, game, given, seed)
    refusal = None
    try:
        with run.all_or_nothing():
            if given.referee:
                run.emit(Appointed(given.referee))
            _perform(run, given)
            if isinstance(given.move, inputs.Propose | inputs.Adopt | inputs.Start | inputs.Edit):
                run.require_room()
            # However rules answer from here on, what they see has happened.
            run.unstoppable = True
            if not isinstance(given.move, inputs.Checkpoint):
                proposals.settle(run)
    except Refuse as refused:
        refusal = refused.refusal
    for key in run.killed:
        budgets.suspend(run, key, "had to be stopped")
    budgets.charge(run, game, given)
    failures.keep(run, game, given)
    # Rules go on calling for the next move until they see that the game is over.
    over = run.game.phase == "ended"
    effects = tuple(e for e in run.effects if not (over and isinstance(e, Said) and e.to))
    return Record(game.seq + 1, given, effects, run.cup.dice, refusal, tuple(run.faults))


def hooks_called(indexer: Indexer, game: Game, given: Input, seed: Seed | None) -> list[str]:
    """The hooks that an input would call, in order and as `Input.killed` names them."""
    step(indexer, game, given, seed)
    return list(indexer.sandbox.called)


def shortfall(
    indexer: Indexer, game: Game, given: Input, seed: Seed
) -> tuple[values.Path, int] | None:
    """The number that is too small to pay for an input, and what it would have to be."""
    try:
        _perform(*_begin(indexer, game, given, seed))
    except Refuse as refused:
        return (refused.path, refused.amount) if isinstance(refused, Shortfall) else None
    return None


def _begin(indexer: Indexer, game: Game, given: Input, seed: Seed | None) -> tuple[Run, Input]:
    indexer.sandbox.begin(given.killed)
    given = gate.allowed(indexer, game, replace(given, time=max(given.time, game.time)))
    run = Run(meet(game, given), seed, indexer, script_api.call)
    run.terms, run.logged = gate.terms(game, given), values.size(given)
    return run, given


def _perform(run: Run, given: Input) -> None:
    actor = identify(run.game, given.actor, given.account, given.identity)
    if actor.referee and not actor.seated:
        actor = Actor(run.game.referee, actor.account, referee=True)
    if actor.seated and actor.account and not run.game.roster[actor.name].accounts:
        run.emit(Seated(replace(run.game.roster[actor.name], account=actor.account)))
    match given.move:
        case inputs.Command() as command:
            dispatch(run, actor, command)
        case inputs.Start() as start:
            refereeing.start(run, actor, start)
        case inputs.Propose() as move:
            commands.require_phase(run, "playing")
            actions.permit(run.game, actor, "players")
            run.concerns(move.draft.emergency)
            actions.notice(run, actor)
            proposals.propose(run, actor.name, move)
        case inputs.Adopt(draft):
            commands.require_phase(run, "playing")
            actions.permit(run.game, actor, "anyone")
            proposals.adopt_unvoted(run, actor.name, draft)
        case inputs.Refused(_, reason):
            refuse(reason)
        case inputs.Edit() as edit:
            refereeing.edit(run, actor, edit)
        case inputs.Fire(timer):
            run.unstoppable = True
            schedule.fire(run, timer)
        case inputs.Decide(number):
            run.unstoppable = True
            proposals.decide(run, number)
        case inputs.Wait() | inputs.Deadline() | inputs.Checkpoint():
            pass
