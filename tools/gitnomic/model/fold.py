"""Applying effects. No rule code runs here, which is why an old game always opens."""

from collections.abc import Iterator
from typing import TypeVar

from msgspec import UNSET
from msgspec.structs import replace

from gitnomic.model import clock, limits, values
from gitnomic.model import effects as e
from gitnomic.model.game import Game, Spent
from gitnomic.model.inputs import Fire, Input
from gitnomic.model.proposal import Cast, Choice, Proposal
from gitnomic.model.record import Record
from gitnomic.model.rule import LATER_HOOKS, defines
from gitnomic.model.values import MISSING, Json, Path

T = TypeVar("T")


def fold(game: Game, record: Record) -> Game:
    """The game after `record`."""
    if record.refusal is None:
        game = meet(game, record.input)
    for effect in record.effects:
        game = apply(game, effect)
    return replace(game, seq=record.seq)


def meet(game: Game, given: Input) -> Game:
    """The game as an input finds it: at the input's time, in its format and with its dice."""
    game = arrive(game, given.time, isinstance(given.move, Fire))
    game = replace(game, dice=given.dice) if given.dice else game
    return _upgraded(game, given.format) if given.format > game.format else game


def _upgraded(game: Game, format: int) -> Game:
    own = tuple(
        f"{key}:{name}"
        for key, rule in game.rules.items()
        for name in LATER_HOOKS
        if defines(rule, name)
    )
    return replace(game, format=format, own_hooks=own)


def arrive(game: Game, time: int, timer: bool) -> Game:
    """The game with its clock moved to an input's time."""
    return replace(game, time=time, burst=game.burst + timer if time == game.time else int(timer))


def apply(game: Game, effect: e.Effect) -> Game:
    # The cases are tried in turn, so the commonest come first. Those also go without unpacking,
    # which takes longer than their work.
    match effect:
        case e.Said() | e.Adjusted():
            return game
        case e.Voted():
            return _vote(game, effect.number, effect.player, effect.choice, effect.cast)
        case e.Counted():
            return _with(game, replace(game.proposals[effect.number], standing=effect.standing))
        case e.Scheduled():
            timer = effect.timer
            timers = _without(game.timers, timer.id)
            timers[timer.id] = timer
            missed = _without(game.missed, timer.id) if timer.again else game.missed
            return replace(game, timers=timers, missed=missed)
        case e.Opened(proposal):
            return _open(game, proposal)
        case e.Polled(number, voters):
            return _with(game, replace(game.proposals[number], voters=voters))
        case e.Closed(proposal):
            return _close(game, proposal)
        case e.Put(path, value):
            return _write(_kept(game, path, effect.by), path, value)
        case e.Drop(path):
            return _write(game, path, MISSING)
        case e.Seated(seat):
            return replace(game, roster={**game.roster, seat.name: seat})
        case e.Appointed(referee):
            return replace(game, referee=referee)
        case e.Deferred(adjustment):
            return replace(game, opening=(*game.opening, adjustment))
        case e.Started():
            return replace(game, phase="playing", started=game.time, opening=())
        case e.Ended(winners):
            return replace(game, phase="ended", winners=winners, timers={}, missed={})
        case e.RoundEnded(title=title):
            return replace(game, round=game.round + 1, round_title=title, winners=())
        case e.Written(rule):
            if rule.suspended and rule.key in game.spent:
                game = replace(game, spent=_without(game.spent, rule.key))
            if rule.key in game.failures and not rule.has_code_of(game.rules[rule.key]):
                game = replace(game, failures=_without(game.failures, rule.key))
            return replace(game, rules=dict(sorted({**game.rules, rule.key: rule}.items())))
        case e.Repealed(key):
            return _repeal(game, key)
        case e.Resolved(number, player, choice):
            return _vote(game, number, player, choice, game.proposals[number].spoken[player])
        case e.Unvoted(number, player):
            return _vote(game, number, player, None, None)
        case e.Noted(number, name, value):
            notes = values.put(game.proposals[number].notes, [name], value)
            return _with(game, replace(game.proposals[number], notes=notes))
        case e.PollOpened(poll):
            return replace(game, polls={**game.polls, poll.number: poll}, last_poll=poll.number)
        case e.Answered(number, player, options):
            return _poll(game, number, ballots={**game.polls[number].ballots, player: options})
        case e.PollCounted(number, voters, tally):
            return _poll(game, number, voters=voters, tally=tally)
        case e.PollClosed(poll):
            return replace(game, polls={n: p for n, p in game.polls.items() if n != poll.number})
        case e.Unscheduled(name) if name in game.missed:
            return replace(game, missed=_without(game.missed, name))
        case e.Unscheduled(name):
            return replace(game, timers=_without(game.timers, name))
        case e.Failed(failure):
            known = game.failures.get(effect.by, ())
            return replace(game, failures={**game.failures, effect.by: (*known, failure)})
        case e.Cleared(key):
            return replace(game, failures=_without(game.failures, key))
        case e.Missed(timer):
            return replace(game, missed={**game.missed, timer.id: timer})
        case e.Charged(firings, steps):
            return _charge(game, effect.by, firings, steps)
        case e.Tasked(task):
            return replace(game, tasks=(*game.tasks, task))
        case e.Done(number):
            return replace(game, tasks=tuple(t for t in game.tasks if t.proposal != number))


def _without(table: dict[str, T], key: str) -> dict[str, T]:
    """A plain copy runs no Python for each entry, which counts among thousands of timers."""
    rest = table.copy()
    rest.pop(key, None)
    return rest


def _repeal(game: Game, key: str) -> Game:
    return replace(
        game,
        rules=_without(game.rules, key),
        timers={name: timer for name, timer in game.timers.items() if timer.rule != key},
        missed={name: timer for name, timer in game.missed.items() if timer.rule != key},
        spent=_without(game.spent, key),
        failures=_without(game.failures, key),
    )


def _charge(game: Game, key: str, firings: int, steps: int) -> Game:
    day = game.time // clock.DAY
    today = {other: spent for other, spent in game.spent.items() if spent.day == day}
    old = today.get(key, Spent(day))
    return replace(game, spent={**today, key: Spent(day, old.firings + firings, old.steps + steps)})


def _kept(game: Game, path: Path, by: str) -> Game:
    """Notes who writes to `path`. Any write lets go of the keepers that have been repealed."""
    name = name_of(path)
    old = game.keepers.get(name, ())
    if game.format < 2 or by in old or not (old or len(game.keepers) < limits.KEPT_NAMES):
        return game
    new = tuple(key for key in (*old, by) if key in game.rules)
    return replace(
        game, keepers={**game.keepers, name: new} if new else _without(game.keepers, name)
    )


def name_of(path: Path) -> str:
    """What `Game.keepers` calls the state at `path`."""
    return f"{path[0]}.{path[1 if path[0] == 'state' else 2]}"[:100]


def _write(game: Game, path: Path, value: Json) -> Game:
    old = game.tree
    new = values.put(old, path, value)
    # Measure from the first step that is new or gone, so that its key is counted too.
    depth = next((n for n in range(1, len(path)) if values.get(old, path[:n]) is MISSING), None)
    top = path[:depth]
    size = game.size + _weight(new, top) - _weight(old, top)
    game = replace(game, players=new["players"], state=new["state"], size=size)
    if path[0] == "players" and (seat := game.roster.get(str(path[1]))):
        held = set(_quantities(path[2:], value)).difference(seat.held)
        if held:
            seat = replace(seat, held=tuple(sorted({*seat.held, *held})))
            return replace(game, roster={**game.roster, seat.name: seat})
    return game


def _weight(tree: Json, path: Path) -> int:
    value = values.get(tree, path)
    key = values.size(path[-1]) + 1 if isinstance(path[-1], str) else 0
    return 0 if value is MISSING else values.size(value) + key + 1


def _quantities(path: Path, value: Json) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _quantities((*path, key), item)
    elif values.is_integer(value) and value > 0 and all(isinstance(s, str) for s in path):
        yield values.dotted(path)


def _with(game: Game, proposal: Proposal) -> Game:
    return replace(game, proposals={**game.proposals, proposal.number: proposal})


def _vote(game: Game, number: int, player: str, choice: Choice | None, cast: Cast | None) -> Game:
    old = game.proposals[number]
    ballots = {**old.ballots, player: choice} if choice else _without(old.ballots, player)
    casts = {**old.spoken, player: cast} if cast else _without(old.spoken, player)
    return _with(game, replace(old, ballots=ballots, casts=casts or UNSET))


def _poll(game: Game, number: int, **changes: object) -> Game:
    return replace(game, polls={**game.polls, number: replace(game.polls[number], **changes)})


def _open(game: Game, proposal: Proposal) -> Game:
    if proposal.number not in game.proposals:
        game = replace(game, last_number=proposal.number)
        if not proposal.draft.emergency:
            seat = game.roster[proposal.author]
            first = seat.first_proposal or proposal.number
            seat = replace(seat, proposed=seat.proposed + 1, first_proposal=first)
            game = apply(game, e.Seated(seat))
    return _with(game, proposal)


def _close(game: Game, proposal: Proposal) -> Game:
    others = {number: p for number, p in game.proposals.items() if number != proposal.number}
    game = replace(game, proposals=others)
    if game.format >= 2:
        outcomes = game.outcomes.copy()
        if len(outcomes) >= limits.OUTCOMES:
            del outcomes[next(iter(outcomes))]
        outcomes[proposal.number] = proposal.status
        game = replace(game, outcomes=outcomes)
    if proposal.status != "adopted":
        return game
    if not proposal.draft.emergency:
        seat = game.roster[proposal.author]
        game = apply(game, e.Seated(replace(seat, adopted=seat.adopted + 1)))
    return replace(game, edition=proposal.number)
