"""Commands from other front ends in an agenda: chat's, and a server's that wait for the beacon."""

from gitnomic.formats import credentials
from gitnomic.formats.text import clean
from gitnomic.model import limits
from gitnomic.model.effects import Said
from gitnomic.model.identity import CHATS, Identity
from gitnomic.model.record import Record
from gitnomic.model.values import composed
from gitnomic.play.messages import Request, blanked
from gitnomic.referee.events import RequestSent
from gitnomic.referee.plan.planner import Planner

_TOO_LONG = f"A proposal may be at most {limits.size_text(limits.PROPOSAL_BYTES)}."


def play(planner: Planner, sent: RequestSent) -> None:
    """The forge is owed no reply, since that is read from the log."""
    request = Request(
        sent.sender,
        sent.text,
        sent.attachment,
        sent.origin,
        sent.time,
        sent.about,
        sent.overheard,
        sent.withheld,
    )
    if not planner.table.heeds(request):
        return
    if request.proposes:
        made = planner.table.propose(request)
        planner.warnings.extend([(sent.sender, made.warnings)] if made.warnings else [])
        record = made.record
    else:
        record = planner.table.play(request)
    if sent.sender.provider in CHATS and _calls_to_the_forge(planner, record):
        planner.report(record, 0)


def _calls_to_the_forge(planner: Planner, record: Record) -> bool:
    called = (name for said in record.effects if isinstance(said, Said) for name in said.to)
    return any(seat.accounts for name in called if (seat := planner.game.seat(name)))


def sealable(request: Request, until: int) -> RequestSent:
    """As the table will read it, with nothing that must stay out of the game's history."""
    text = composed(clean(request.text))[: limits.COMMAND_LENGTH + 1]
    attachment, sender, reason = clean(request.attachment), request.sender, request.turned_down
    if credentials.holds_secret(clean(sender.name)):
        sender, reason = Identity(blanked(""), sender.provider, sender.id), credentials.REFUSAL
    if credentials.holds_secret((text, attachment)):
        text, reason = blanked(text), credentials.REFUSAL
    elif request.proposes and len(attachment) > limits.PROPOSAL_BYTES:
        reason = _TOO_LONG
    if reason:
        attachment = ""
    elif not request.proposes:
        attachment = attachment[: limits.COMMAND_LENGTH + 1]
    time = until if request.time is None else request.time
    return RequestSent(
        time, request.origin, sender, text, attachment, request.about, request.overheard, reason
    )
