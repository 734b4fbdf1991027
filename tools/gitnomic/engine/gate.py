"""What a game cannot do until it is upgraded. No other part of the engine asks about formats.

A game's CI runs the game's own copy of the engine, which must be able to verify all of its log.
"""

from msgspec.structs import replace

from gitnomic.engine.index import Index, Indexer
from gitnomic.engine.parser import KernelCall, parse
from gitnomic.engine.run import Terms
from gitnomic.model import limits
from gitnomic.model.config import FORMAT
from gitnomic.model.game import Game
from gitnomic.model.inputs import OVERTIME, Command, Input, Refused

_REASON = "This needs a newer engine than the game's own. Ask the host to run `gitnomic upgrade`."


def terms(game: Game, given: Input) -> Terms:
    is_new = max(game.format, given.format) >= 2
    return Terms(budgets=is_new, quiet_emergencies=is_new, later_api=is_new)


def allowed(indexer: Indexer, game: Game, given: Input) -> Input:
    """`given`, or else a refusal of it that every release reads and replays."""
    has = max(game.format, given.format)
    if has >= FORMAT:
        return given
    if has >= _needed(indexer, game, given):
        return replace(given, dice=None, killed=tuple(k for k in given.killed if k != OVERTIME))
    text = given.move.text[: limits.REFUSED_LENGTH] if isinstance(given.move, Command) else ""
    return Input(given.time, Refused(text, _REASON), given.actor, given.account, given.origin)


def _needed(indexer: Indexer, game: Game, given: Input) -> int:
    if given.identity:
        return 2
    if isinstance(given.move, Command):
        index = Index() if game.phase == "lobby" else indexer.index(game.rules)
        call = parse(game, index, given.move.text, given.move.about)
        return call.kernel.since if isinstance(call, KernelCall) else 1
    return 1
