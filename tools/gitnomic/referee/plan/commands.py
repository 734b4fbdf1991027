"""Commands in comments. The table plays them, but for those that only the forge can weigh."""

from dataclasses import replace

from gitnomic.engine.parser import read_vote
from gitnomic.formats.commands import CommandLine, verb_of
from gitnomic.model.proposal import Choice
from gitnomic.play.messages import Message, Request
from gitnomic.referee.events import Ballot, CommandSeen, CommentSeen, Event, authors_in, identity_of
from gitnomic.referee.memory import Passage, Tracked
from gitnomic.referee.plan.planner import Planner, passages_of

_EDITED = "This comment was edited before the referee read it. Please post it again, as a new one."
_UPDATED = "This issue changed before the referee read it. Please give the command in a comment."
_WHICH = "Say which proposal, as in `/vote 1 for`, or vote on its pull request."


def read_comment(planner: Planner, comment: CommentSeen) -> list[Event]:
    lines = tuple(
        CommandLine(text, place + 1, attachment, comment.withheld.get(place, ""))
        for place, (text, attachment) in enumerate(comment.lines)
    )
    doubt = (_EDITED if comment.id > 0 else _UPDATED) if comment.edited else ""
    sender = identity_of(comment.author)
    message = Message(sender, lines, comment.origin, comment.time, overheard=True, doubt=doubt)
    facts = (comment.time, comment.id, comment.issue, comment.author)
    return [
        CommandSeen(*facts, request.text, request.attachment, place, request.turned_down)
        for place, request in enumerate(planner.table.requests(message))
    ]


def _request(planner: Planner, command: CommandSeen) -> Request:
    tracked = planner.memory.pulls.get(command.issue)
    return Request(
        identity_of(command.author),
        command.text,
        command.attachment,
        command.origin,
        command.time,
        about=tracked.number if tracked else planner.agenda.decided.get(command.issue),
        overheard=True,
        turned_down=command.withheld,
    )


def refuse(planner: Planner, command: CommandSeen, reason: str, time: int | None = None) -> None:
    record = planner.table.play(replace(_request(planner, command), turned_down=reason), time)
    planner.answer(command, passages_of(record))


def obey(planner: Planner, command: CommandSeen) -> list[Event]:
    request = _request(planner, command)
    if not planner.table.heeds(request):
        return []
    if request.turned_down:
        refuse(planner, command, request.turned_down)
    elif verb_of(command.text) == "submit":
        _submit(planner, command)
    elif vote := read_vote(planner.game, command.text):
        number, choice = vote
        return _vote(planner, command, request.about if number is None else number, choice)
    else:
        _play(planner, command)
    return []


def _play(planner: Planner, command: CommandSeen) -> None:
    record = planner.table.play(_request(planner, command))
    seat = planner.game.seat_of_account(str(command.author.id))
    if seat and seat.home:
        # Its name was chosen, so a mention of that would reach a stranger.
        planner.memory.logins[seat.name] = command.author.login
    if command.issue not in planner.agenda.trails and command.issue not in planner.agenda.decided:
        planner.memory.hall = planner.config.forge.issue or command.issue
    planner.answer(command, passages_of(record) or [Passage("Done.")])


def _vote(
    planner: Planner, command: CommandSeen, number: int | None, choice: Choice
) -> list[Event]:
    """A vote on a pull request needs evidence, since a push may have changed it under the voter."""
    proposal = planner.game.proposals.get(number or 0)
    if proposal and proposal.pull and proposal.pull.number in planner.memory.pulls:
        return [Ballot(command.time, proposal.pull.number, command.author, choice, order=command)]
    if number is not None:
        _play(planner, command)
    elif command.issue in planner.agenda.trails:
        return [Ballot(command.time, command.issue, command.author, choice, order=command)]
    else:
        refuse(planner, command, _WHICH)
    return []


def _submit(planner: Planner, command: CommandSeen) -> None:
    pull = command.issue
    author = (planner.agenda.authors | authors_in(planner.agenda.events)).get(pull)
    if author is None or author.id != command.author.id or pull in planner.agenda.decided:
        refuse(planner, command, "/submit belongs on your own pull request, while it is open.")
    else:
        planner.agenda.submitted.append(pull)
        planner.memory.pulls.setdefault(pull, Tracked()).submits += 1
