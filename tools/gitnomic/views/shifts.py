"""A record's changes of state, each with the rules that had a hand in it."""

from collections.abc import Iterator

from gitnomic.model import effects as e
from gitnomic.model import values
from gitnomic.model.game import Game
from gitnomic.model.record import Record
from gitnomic.model.values import MISSING
from gitnomic.views.causes import cause_of
from gitnomic.views.episodes import Shift
from gitnomic.views.ledgers import Step

_SHIFTING = {e.Adjusted, e.Put, e.Drop}


def shifts_of(record: Record, before: Game, after: Game) -> Iterator[Shift]:
    """An amount that was adjusted to nothing is a shift too, though it changed nothing."""
    if _SHIFTING.isdisjoint(map(type, record.effects)):
        return
    tree, steps = before.tree, list[Step]()
    for place, effect in enumerate(record.effects, 1):
        if isinstance(effect, e.Adjusted):
            steps.append(Step(cause_of(effect.by, record, before, after), effect.was, effect.now))
            following = record.effects[place : place + 1]
            if effect.now or any(isinstance(n, e.Adjusted) and not n.was for n in following):
                continue
            old = new = values.get(tree, effect.path, 0)
            by = effect.giver
        elif isinstance(effect, e.Put | e.Drop):
            old, by = values.get(tree, effect.path), effect.by
            new = effect.value if isinstance(effect, e.Put) else MISSING
            tree = values.put(tree, effect.path, new)
        else:
            continue
        yield Shift(effect.path, old, new, cause_of(by, record, before, after), tuple(steps))
        steps = []
