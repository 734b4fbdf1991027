"""A logged `/propose` against the words of its comment."""

import msgspec
from msgspec.structs import replace

from gitnomic.engine.dice import NeedsDice
from gitnomic.formats import credentials
from gitnomic.model import limits
from gitnomic.model.inputs import Command, Propose, Refused
from gitnomic.play.messages import Request
from gitnomic.play.offers import offer
from gitnomic.play.runner import Engine
from gitnomic.referee.audit.findings import Findings, Logged


def is_as_offered(
    findings: Findings, engine: Engine, at: Logged, request: Request, is_playing: bool
) -> bool:
    """Reads the comment again, under the rules of that moment. If not, it notes what is amiss."""
    move, record = at.record.input.move, at.record
    meant = offer(engine, at.game, request.text, request.attachment, is_playing).move
    if isinstance(move, Refused):
        if isinstance(meant, Refused) or _is_turned_down(engine, at, meant):
            return True
        why = "it was turned down unplayed, and its comment holds a valid proposal"
        if len(request.attachment) > limits.COMMAND_LENGTH:
            findings.doubt(at, f"{why}, which that machine may have been too slow to read")
            return False
    elif msgspec.json.encode(move) == msgspec.json.encode(meant):
        return True
    elif isinstance(move, Command) and at.game.format == 1 and record.refusal:
        # Such a game's own engine has no /propose, and refuses it.
        return True
    else:
        why = "its changes are not those of its comment"
    findings.differs(at, why)
    return False


def _is_turned_down(engine: Engine, at: Logged, meant: Propose) -> bool:
    """Whether the table would have logged a bare refusal in its place."""
    try:
        record, _ = engine.step(at.game, replace(at.record.input, move=meant), None)
    except NeedsDice:
        return False
    is_invalid = bool(record.refusal and record.refusal.problems)
    return is_invalid or isinstance(record.input.move, Refused) or credentials.holds_secret(meant)
