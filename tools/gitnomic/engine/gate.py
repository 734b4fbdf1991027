"""What a game cannot do until it is upgraded. No other part of the engine asks about formats.

A game's CI runs the game's own copy of the engine, which must be able to verify all of its log.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from msgspec.structs import replace

from gitnomic.engine import amend, index, script_api
from gitnomic.engine.commands import VOTE_AS_SPOKEN, Kernel
from gitnomic.engine.index import Index, Indexer
from gitnomic.engine.parser import KernelCall, parse
from gitnomic.engine.run import Run, Terms
from gitnomic.model import limits
from gitnomic.model.config import FORMAT
from gitnomic.model.game import Game
from gitnomic.model.inputs import OVERTIME, Adopt, Command, Edit, Input, Propose, Refused, Start
from gitnomic.model.proposal import Draft, Proposal
from gitnomic.model.rule import Rule

_REASON = "This needs a newer engine than the game's own. Ask the host to run `gitnomic upgrade`."
_FIRST_KINDS = ("enact", "amend", "add", "remove", "set", "repeal", "transmute", "once", "edit")
# The part of the script API that format 1 lacks.
LATER_NAMES = frozenset(
    {
        *("choice", "same_as", "cast", "outcome_of", "text_of", "sha256", "print"),
        *("open_poll", "close_poll", "poll", "polls"),
        *("round_number", "end_round", "repeal_book", "clear_state", "replace_term"),
    }
)
_LATER_NAME = re.compile(rf"\b(?:{'|'.join(sorted(LATER_NAMES))})\b")
_FIRST_TERMS = Terms(
    budgets=False,
    quiet_emergencies=False,
    later_api=False,
    lasting_faults=False,
    shared_commands=False,
    examples=False,
    explains=False,
    lacks=LATER_NAMES,
)


def terms(game: Game, given: Input) -> Terms:
    is_new = max(game.format, given.format) >= 2
    return Terms() if is_new else _FIRST_TERMS


def format_now(game: Game) -> int:
    """Until its first record a game does not know its format, and is taken to be new."""
    return game.format if game.seq else FORMAT


def terms_now(game: Game) -> Terms:
    return Terms() if format_now(game) >= 2 else _FIRST_TERMS


def has(game: Game, kernel: Kernel) -> bool:
    return game.format >= kernel.since


def allowed(indexer: Indexer, game: Game, given: Input) -> Input:
    """`given`, or else a refusal of it that every release reads and replays."""
    level = max(game.format, given.format)
    if level >= FORMAT:
        return given
    if level >= _needed(indexer, game, given):
        return replace(given, dice=None, killed=tuple(k for k in given.killed if k != OVERTIME))
    text = given.move.text[: limits.REFUSED_LENGTH] if isinstance(given.move, Command) else ""
    return Input(given.time, Refused(text, _REASON), given.actor, given.account, given.origin)


def _needed(indexer: Indexer, game: Game, given: Input) -> int:
    if given.identity:
        return 2
    match given.move:
        case Command(text, _, about):
            hooks = Index() if game.phase == "lobby" else indexer.index(game.rules)
            call = parse(game, hooks, text, about)
            if not isinstance(call, KernelCall):
                return 1
            # No rule of format 1 defines a choice, so the usual refusal says what is wrong.
            is_no_vote = call.kernel is VOTE_AS_SPOKEN and not call.args[0].choice
            return 1 if is_no_vote else call.kernel.since
        case Propose(draft):
            return 2 if is_too_new(indexer, game, draft) else 1
        case Adopt():
            return 2
        case Start(rules=rules) | Edit(rules=rules):
            return 2 if _use_later_names(indexer, rules or ()) else 1
    return 1


# Each proposal has the code of every rule looked through, and few change any.
@lru_cache(maxsize=256)
def _has_later_name(code: str) -> bool:
    return bool(_LATER_NAME.search(code))


def is_too_new(indexer: Indexer, game: Game, draft: Draft) -> bool:
    """Whether the draft has a change, or leaves code, that format 1 has no word for."""
    if any(change.kind not in _FIRST_KINDS for change in draft.changes):
        return True
    brings = any(_LATER_NAME.search(change.body) for change in draft.changes)
    if not (brings or any(_has_later_name(b.text) for r in game.rules.values() for b in r.code)):
        return False
    run = Run(game, None, indexer, script_api.call)
    run.unstoppable, run.heard = True, frozenset()
    run.terms = Terms(examples=False)
    plan = amend.plan(run, Proposal(game.last_number + 1, "", draft, game.time, game.time))
    changed = (plan.rules[key] for key in plan.causes if key in plan.rules)
    return _use_later_names(indexer, [*changed, *(once for once, _ in plan.onces)])


def _use_later_names(indexer: Indexer, rules: Sequence[Rule]) -> bool:
    return any(index.is_too_new(indexer.sandbox, rule, LATER_NAMES) for rule in rules)
