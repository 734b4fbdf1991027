"""Commands in comments."""

import re
from typing import cast

from gitnomic.engine import queries
from gitnomic.engine.commands import READING_VERBS
from gitnomic.formats.commands import split_command
from gitnomic.model import limits
from gitnomic.model.inputs import Command, Move, Refused
from gitnomic.model.problem import Invalid
from gitnomic.model.proposal import Choice
from gitnomic.referee.desk import Desk, passages_of
from gitnomic.referee.events import Ballot, Event, Order, Remark, authors_in
from gitnomic.referee.ledger import Passage

_VOTE = re.compile(r'(?:"?#?\+?([0-9]{1,15})"?\s+)?"?(for|against|abstain)"?')
_EDITED = "This comment was edited before the referee read it. Please post it again, as a new one."
_UPDATED = "This issue changed before the referee read it. Please give the command in a comment."
_WHICH = "Say which proposal, as in `/vote 1 for`, or vote on its pull request."


def verb_of(text: str) -> str:
    return split_command(text)[0] if text.startswith("/") else ""


def read_remark(desk: Desk, remark: Remark) -> list[Event]:
    """The commands in a comment, under the rules of that moment."""
    actor = desk.actor(remark.author)
    lines = [(*line, remark.withheld.get(place, "")) for place, line in enumerate(remark.lines)]
    if not (actor.playing or actor.referee):
        # What follows a stranger's /join is a player's, if the join is accepted.
        verbs = [verb_of(text) for text, _, _ in lines]
        lines = lines[verbs.index("join") :] if "join" in verbs else []
    if not lines:
        return []
    meant = desk.sitting.runner.ask(queries.are_commands, desk.game, [line[0] for line in lines])
    commands = [line for line, is_meant in zip(lines, meant, strict=True) if is_meant or line[2]]
    orders = [
        Order(remark.time, remark.id, remark.issue, remark.author, text, attachment, place, why)
        for place, (text, attachment, why) in enumerate(commands)
    ]
    # Whatever else is wrong with the comment, its author must hear of a secret in it.
    warning = next((f" {order.withheld}" for order in orders if order.withheld), "")
    if orders and remark.edited:
        refuse(desk, orders[0], (_EDITED if remark.id > 0 else _UPDATED) + warning)
    elif len(orders) > limits.COMMENT_COMMANDS:
        reason = f"A comment may hold at most {limits.COMMENT_COMMANDS} commands, so none was run."
        refuse(desk, orders[0], reason + warning)
    else:
        return list(orders)
    return []


def refuse(desk: Desk, order: Order, reason: str, time: int = 0) -> None:
    move = Refused(order.text[:200], reason)
    desk.answer(
        order, passages_of(desk.apply(time or order.time, move, order.author, order.origin))
    )


def obey(desk: Desk, order: Order) -> list[Event]:
    actor, verb = desk.actor(order.author), verb_of(order.text)
    known = actor.playing or actor.referee
    if not known and verb != "join":
        return []
    is_referees = actor.name.casefold() == desk.sitting.referee.casefold()
    if order.withheld:
        refuse(desk, order, order.withheld)
    elif is_referees and not (known or actor.seated):
        refuse(desk, order, "That name is the referee's. Join under another name.")
    elif verb == "submit":
        _submit(desk, order)
    elif verb == "vote" and (ballot := _ballot(desk, order)):
        return [ballot]
    elif verb == "vote" and _names_no_proposal(desk, order):
        refuse(desk, order, _WHICH)
    else:
        _command(desk, order, verb)
    return []


def _about(desk: Desk, issue: int) -> int | None:
    tracked = desk.ledger.pulls.get(issue)
    return tracked.number if tracked else desk.agenda.decided.get(issue)


def _names_no_proposal(desk: Desk, order: Order) -> bool:
    found = _VOTE.fullmatch(split_command(order.text)[1].strip().casefold())
    return bool(found and not found[1] and _about(desk, order.issue) is None)


def _command(desk: Desk, order: Order, verb: str) -> None:
    gated = verb == "join" and desk.config.joining != "open"
    # A longer text is refused for its length, and need not fill the log.
    text, attachment = (
        part[: limits.COMMAND_LENGTH + 1] for part in (order.text, order.attachment)
    )
    move: Move
    try:
        move = desk.move_of(desk.game, Command(text, attachment, _about(desk, order.issue), gated))
    except Invalid as invalid:
        move = Refused(text, f"The rules are not valid:\n{invalid}")
    record, game = desk.attempt(order.time, move, order.author, order.origin)
    if verb not in READING_VERBS or record.refusal or record.faults:
        desk.keep(record, game)
    if order.issue not in desk.agenda.trails and order.issue not in desk.agenda.decided:
        desk.ledger.hall = desk.config.forge.issue or order.issue
    desk.answer(order, passages_of(record) or [Passage("Done.")])


def _ballot(desk: Desk, order: Order) -> Ballot | None:
    """The vote, if it is on a pull request: one that a push could have changed under the voter."""
    found = _VOTE.fullmatch(split_command(order.text)[1].strip().casefold())
    if not found:
        return None
    number = int(found[1]) if found[1] else _about(desk, order.issue)
    proposal = desk.game.proposals.get(number or 0)
    if proposal and proposal.pull and proposal.pull.number in desk.ledger.pulls:
        pull = proposal.pull.number
    elif order.issue in desk.agenda.trails and number is None:
        pull = order.issue
    else:
        return None
    return Ballot(order.time, pull, order.author, cast(Choice, found[2]), order=order)


def _submit(desk: Desk, order: Order) -> None:
    author = (desk.agenda.authors | authors_in(desk.agenda.events)).get(order.issue)
    if author is None or author.id != order.author.id or order.issue in desk.agenda.decided:
        refuse(desk, order, "/submit belongs on your own pull request, while it is open.")
    else:
        desk.agenda.submitted.append(order.issue)
        desk.must_commit = True
