"""One command of a comment, and what the log may rightly have made of it."""

import re
from dataclasses import dataclass, field, replace

from gitnomic.engine import gate, parser
from gitnomic.engine.index import Index
from gitnomic.forges.snapshot import Account, Comment
from gitnomic.formats.ballots import Spoken
from gitnomic.formats.commands import verb_of
from gitnomic.model import limits
from gitnomic.model.inputs import Command, Move, Refused, Start
from gitnomic.model.values import composed
from gitnomic.play.messages import Request
from gitnomic.referee.audit.findings import Findings, Logged


def voted_on(move: Move) -> int | None:
    """The proposal that a move names, if it is written as the referee writes a vote."""
    found = isinstance(move, Command | Refused) and re.match(r"/vote ([0-9]{1,15}) ", move.text)
    return int(found[1]) if found else None


@dataclass(eq=False)
class Line:
    """`is_heard` is whether its author was then a player or the referee."""

    comment: Comment
    author: Account
    request: Request
    is_heard: bool
    asks_for_a_seat: bool
    vote: Spoken | None
    is_logged: bool = False
    # Of a vote on several proposals, the vote on each.
    parts: dict[int, "Line"] = field(default_factory=dict)

    def part(self, number: int) -> "Line":
        assert self.vote
        request = replace(self.request, text=self.vote.command(number), attachment="")
        vote = replace(self.vote, numbers=(number,), spans=())
        new = Line(self.comment, self.author, request, self.is_heard, False, vote)
        return self.parts.setdefault(number, new)

    def meant_by(self, at: Logged) -> "Line":
        """The part of it that a record is of, or else the whole."""
        if not (self.vote and self.vote.is_several) or self.is_logged:
            return self
        move = at.record.input.move
        number = voted_on(move)
        proposal = at.game.proposals.get(number or 0)
        is_later = proposal is not None and proposal.opened > self.comment.time
        if number is None or is_later or number not in self.vote.among([number]):
            return self
        assert isinstance(move, Command | Refused)
        return self.part(number) if self.vote.command(number).startswith(move.text) else self

    @property
    def owed(self) -> list["Line"]:
        """What the log should have a record of: each of its parts, or else the whole."""
        return [*self.parts.values()] if self.parts and not self.is_logged else [self]


def pull_of(findings: Findings, line: Line) -> int:
    """The pull request that it is a vote on, if it is one."""
    if line.vote is None or line.vote.is_several:
        return 0
    numbers = line.vote.numbers
    return findings.pull_numbers.get(numbers[0], 0) if numbers else line.comment.issue


def says(findings: Findings, at: Logged, line: Line) -> bool:
    """Whether it gives the move that was logged."""
    move, request = at.record.input.move, line.request
    text, most = composed(request.text), limits.COMMAND_LENGTH + 1
    if isinstance(move, Refused):
        texts = (text, request.text, *_as_cast(findings, line))
        return move.text in (t[: limits.REFUSED_LENGTH] for t in texts)
    if request.turned_down or not isinstance(move, Command | Start):
        return False
    is_typed = move.text in (text[:most], request.text[:most])
    if isinstance(move, Start):
        return is_typed
    life = findings.lives.get(line.comment.issue)
    if line.vote and line.vote.is_several:
        # Played whole, it would have passed no check of evidence.
        return is_typed and at.record.refusal is not None
    if line.vote and not is_typed:
        return move.text in _as_cast(findings, line) and not move.attachment
    is_about = move.about in (None, life and life.number)
    return (
        is_typed
        and is_about
        and move.attachment in (request.attachment[:most], *([""] if line.vote else []))
    )


def _as_cast(findings: Findings, line: Line) -> list[str]:
    """A vote on one proposal, as the referee writes it."""
    if line.vote is None or line.vote.is_several:
        return []
    life = findings.lives.get(line.comment.issue)
    return [*map(line.vote.command, line.vote.numbers or ((life.number,) if life else ()))]


def _is_gated(findings: Findings, at: Logged, line: Line) -> bool:
    """Whether the game's format lacks the command that the table was given."""
    cast = _as_cast(findings, line) if pull_of(findings, line) else []
    call = parser.parse(at.game, Index(), [*cast, line.request.text][0], about=0)
    return isinstance(call, parser.KernelCall) and not gate.has(at.game, call.kernel)


def has_cause(findings: Findings, at: Logged, line: Line) -> bool:
    """The forge's front end refuses a few commands itself, and the gate those of format 2."""
    verb, pull = verb_of(line.request.text), pull_of(findings, line)
    if line.request.turned_down or not line.is_heard or verb in ("submit", "start"):
        return True
    if _is_gated(findings, at, line):
        return True
    if line.vote and not findings.actor(at.game, line.author).playing:
        return True
    if line.vote and could_have_counted(findings, at, line):
        return line.vote.supports and findings.may_have_waited(pull, line.comment.time)
    return bool(pull) and findings.may_have_waited(pull, line.comment.time)


def could_have_counted(findings: Findings, at: Logged, line: Line) -> bool:
    """Whether it is a player's vote on a pull request that was then an open proposal."""
    life = findings.lives.get(pull_of(findings, line))
    is_open = life is not None and life.number in at.game.proposals
    is_players = findings.actor(at.game, line.author).playing
    return (
        is_open and is_players and not (line.request.turned_down or _is_gated(findings, at, line))
    )
