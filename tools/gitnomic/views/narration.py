"""Records and effects in plain words."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce

from gitnomic.model import effects as e
from gitnomic.model import values
from gitnomic.model.fold import apply
from gitnomic.model.game import Game
from gitnomic.model.proposal import Proposal, Sway
from gitnomic.model.record import Dice
from gitnomic.model.values import MISSING, Json


@dataclass(frozen=True)
class Movement:
    """One change of state. `old` or `new` is MISSING where there was or is nothing."""

    path: values.Path
    old: Json
    new: Json
    cause: str

    def __str__(self) -> str:
        old, new = (
            "nothing" if v is MISSING else values.show(v)[:120] for v in (self.old, self.new)
        )
        change = new if self.old is MISSING else f"{old} → {new}"
        return f"{values.dotted(self.path)}: {change}" + (f" ({self.cause})" if self.cause else "")


def cause(game: Game, by: str) -> str:
    """An effect's cause as players name it: `rule M-1`, `proposal 12` or nothing."""
    if by.startswith("proposal:"):
        return by.replace(":", " ")
    return f"rule {game.rules[by].ref if by in game.rules else by}" if by else ""


def movements(before: Game, effects: Iterable[e.Effect]) -> Iterator[Movement]:
    """What `effects` do to the state of `before`."""
    game = before
    for effect in effects:
        if isinstance(effect, e.Put | e.Drop):
            new = effect.value if isinstance(effect, e.Put) else MISSING
            yield Movement(
                effect.path, values.get(game.tree, effect.path), new, cause(game, effect.by)
            )
        if isinstance(effect, e.Put | e.Drop | e.Written):
            game = apply(game, effect)


def moved(game: Game, effects: Iterable[e.Effect]) -> Game:
    """As much of the game after `effects` as `movements` looks at."""
    return reduce(apply, (fx for fx in effects if isinstance(fx, e.Put | e.Drop | e.Written)), game)


def rolls(dice: Dice) -> str:
    shown = ", ".join(f"{result} (d{sides})" for sides, result in dice.rolls[:20])
    return shown + (", …" if len(dice.rolls) > 20 else "")


def rolled(dice: Dice) -> str:
    seed = dice.seed
    source = f"round {seed.round} of the beacon" if seed.round else f"{seed.source} dice"
    return f"Rolled {rolls(dice)}, with {source}."


def sway(found: Sway) -> str:
    """What the rule did to a count, to follow its name."""
    sides = (side for side in ("for", "against", "abstain") if found.added.get(side))
    added = ", ".join(f"{found.added[side]:+d} {side}" for side in sides) or "no change in all"
    return f"{'weighs the votes' if found.how == 'weighed' else 'adjusts the count'}: {added}"


def sways(proposal: Proposal) -> list[str]:
    return [f"Rule {one.ref} {sway(one)}." for one in proposal.standing.sways or ()]


def count(proposal: Proposal) -> str:
    tally = proposal.standing.tally
    text = f"{tally.get('for', 0)} for, {tally.get('against', 0)} against"
    return text + f", {tally['abstain']} abstaining" if tally.get("abstain") else text
