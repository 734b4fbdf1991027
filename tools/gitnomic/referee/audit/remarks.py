"""Commands in comments against the log. Each comment is split as the table would have split it."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from gitnomic.engine import gate, parser, queries
from gitnomic.engine.index import Index
from gitnomic.forges.snapshot import Account, Comment
from gitnomic.formats.ballots import Spoken
from gitnomic.formats.commands import verb_of
from gitnomic.formats.text import abridged
from gitnomic.model import clock, limits
from gitnomic.model.game import Game
from gitnomic.model.inputs import Command, Move, Refused, Start
from gitnomic.model.values import composed
from gitnomic.play import messages
from gitnomic.play.messages import Message, Request
from gitnomic.play.runner import Engine
from gitnomic.referee.audit import misreading
from gitnomic.referee.audit.findings import Findings, Logged
from gitnomic.referee.audit.offers import is_as_offered
from gitnomic.referee.audit.votes import Votes
from gitnomic.referee.events import comment_origin, identity_of, message_of
from gitnomic.referee.wording.markup import own_key


@dataclass(eq=False)
class _Line:
    """One command. `is_heard` is whether its author was then a player or the referee."""

    request: Request
    is_heard: bool
    asks_for_a_seat: bool
    vote: Spoken | None
    is_logged: bool = False
    # Of a vote on several proposals, the vote on each.
    parts: dict[int, "_Line"] = field(default_factory=dict)

    def part(self, number: int) -> "_Line":
        assert self.vote
        request = replace(self.request, text=self.vote.command(number), attachment="")
        vote = replace(self.vote, numbers=(number,), spans=())
        return self.parts.setdefault(number, _Line(request, self.is_heard, False, vote))


def voted_on(move: Move) -> int | None:
    """The proposal that a move names, if it is written as the referee writes a vote."""
    found = isinstance(move, Command | Refused) and re.match(r"/vote ([0-9]{1,15}) ", move.text)
    return int(found[1]) if found else None


@dataclass
class _Remark:
    comment: Comment
    author: Account
    # Set if they were heard only as a referee who has since been replaced, at an unknown time.
    is_deposed: bool
    lines: dict[str, _Line] = field(default_factory=dict)


def _owed(line: _Line) -> list[_Line]:
    return [line] if line.is_logged else [*line.parts.values()] or [line]


class Remarks:
    """`logged` has the origin of each message that the log has a record of."""

    def __init__(
        self, findings: Findings, votes: Votes, engine: Engine, logged: Collection[str]
    ) -> None:
        self._findings, self._votes, self._engine = findings, votes, engine
        snapshot, voices = findings.snapshot, findings.memory.voices
        every = sorted((*snapshot.openings, *snapshot.comments), key=lambda c: (c.time, c.id))
        self._comments = {comment_origin(c.id, c.issue): c for c in every if not own_key(c, voices)}
        self._unread = [c for origin, c in reversed(self._comments.items()) if origin not in logged]
        self._remarks: dict[int, _Remark] = {}
        self._misread: set[int] = set()
        # When each account was answered as a stranger, and the last command that came in its turn.
        self._answered: dict[str, list[int]] = {}
        self._last = (0, 0, 0)
        # The votes on several proposals, until it is known which those must include.
        self._several: list[tuple[int, _Line]] = []

    def order_of(self, origin: str, time: int) -> tuple[float, float]:
        comment = self._comments.get(message_of(origin))
        return (time, comment.id if comment else float("-inf"))

    def advance(self, game: Game, until: tuple[float, float]) -> None:
        """Reads the comments before that moment of which the log has nothing."""
        while self._unread and (self._unread[-1].time, self._unread[-1].id) < until:
            self._read(game, self._unread.pop())
        for made, line in [entry for entry in self._several if entry[0] < until[0]]:
            self._several.remove((made, line))
            # One part may decide another's proposal, so only those that outlast them all are owed.
            still_open = [n for n, proposal in game.proposals.items() if proposal.opened < made]
            for number in set(still_open).intersection(
                line.vote.among(still_open) if line.vote else ()
            ):
                line.part(number)

    def _is_heard(self, game: Game, author: Account) -> bool:
        actor = self._findings.actor(game, author)
        return actor.playing or actor.referee

    def _read(self, game: Game, comment: Comment, is_heard: bool = False) -> None:
        author = comment.author
        if author is None or author.bot or comment.id in self._remarks:
            return
        is_heard = is_heard or self._is_heard(game, author)
        origin = comment_origin(comment.id, comment.issue)
        lines = messages.lines_of(comment.body)
        message = Message(identity_of(author), lines, origin, overheard=True)
        if misreading.may_be_misread(self._engine, game, comment.body, lines):
            self._misread.add(comment.id)
        found = messages.split(
            game,
            message,
            is_heard,
            lambda lines: self._engine.ask(queries.are_commands, game, lines),
        )
        actor = self._findings.actor(game, author)
        is_replaced = actor.name.casefold() != self._findings.referee.casefold()
        remark = _Remark(comment, author, actor.referee and not actor.playing and is_replaced)
        for request in found:
            asks, vote = (
                parser.asks_for_a_seat(game, request.text),
                parser.read_spoken(game, composed(request.text)),
            )
            remark.lines[request.origin] = line = _Line(request, is_heard, asks, vote)
            self._several += [(comment.time, line)] if vote and vote.is_several else []
        if found:
            self._remarks[comment.id] = remark

    def _pull_of(self, remark: _Remark, line: _Line) -> int:
        """The pull request that it is a vote on, if it is one."""
        if line.vote is None or line.vote.is_several:
            return 0
        numbers = line.vote.numbers
        return self._findings.pull_numbers.get(numbers[0], 0) if numbers else remark.comment.issue

    def _line_of(self, at: Logged, remark: _Remark) -> _Line | None:
        """The command that a record is of, or the part of it."""
        line, move = remark.lines.get(at.record.input.origin), at.record.input.move
        if not (line and line.vote and line.vote.is_several) or line.is_logged:
            return line
        number = voted_on(move)
        proposal = at.game.proposals.get(number or 0)
        is_later = proposal is not None and proposal.opened > remark.comment.time
        if number is None or is_later or number not in line.vote.among([number]):
            return line
        assert isinstance(move, Command | Refused)
        is_part = line.vote.command(number)[: len(move.text)] == move.text
        return line.part(number) if is_part else line

    def see(self, at: Logged, after: Game) -> None:
        findings, given = self._findings, at.record.input
        comment = self._comments.get(message_of(given.origin))
        if not ((seat := at.game.seat_of_account(given.account)) and seat.status == "playing"):
            self._answered.setdefault(given.account, []).append(
                comment.time if comment else given.time
            )
        if comment is None or comment.edited:
            self._votes.note_unseen(at)
        if comment is None:
            return findings.doubt(at, "its comment has been deleted, or was never made")
        # A referee's first move is what makes them known to the game.
        self._read(at.game, comment, given.actor.casefold() == given.referee.casefold())
        remark = self._remarks.get(comment.id)
        line = self._line_of(at, remark) if remark else None
        if comment.id in self._misread:
            self._votes.note_unseen(at)
            if findings.is_by(at, comment.author):
                findings.doubt(at, misreading.WHY)
            return None
        if (
            line
            and not comment.edited
            and (line.is_logged or any(p.is_logged for p in line.parts.values()))
        ):
            return findings.wrong(at, "this move was made once, and is logged again")
        if remark and line:
            self._tick_off(remark, line, after)
        if not findings.is_by(at, comment.author):
            return None
        if comment.edited:
            return findings.doubt(at, "its comment has been edited")
        move = given.move
        if isinstance(move, Refused) and move.text == messages.blanked(move.text):
            return findings.doubt(at, "its words were left out, as not fit to store")
        if remark and line and line.request.proposes:
            is_playing = findings.actor(at.game, remark.author).playing
            is_right = is_as_offered(findings, self._engine, at, line.request, is_playing)
            return self._confirm(at, remark, line) if is_right else None
        if not (remark and line and self._says(at, remark, line)):
            return findings.wrong(
                at, f"nobody made this move: its comment on #{comment.issue} differs"
            )
        if isinstance(move, Refused) and not self._has_cause(at, remark, line):
            return findings.wrong(at, "it was turned down unplayed, and the forge shows no cause")
        if isinstance(move, Refused) and self._could_have_counted(at, remark, line):
            return findings.doubt(at, "the vote was set aside, as perhaps on other changes")
        return self._confirm(at, remark, line)

    def _tick_off(self, remark: _Remark, line: _Line, after: Game) -> None:
        line.is_logged, lines = True, list(remark.lines.values())
        if pull := self._pull_of(remark, line):
            self._votes.note(pull, str(remark.author.id), remark.comment.time)
        for later in lines[list(remark.lines).index(line.request.origin) + 1 :]:
            later.is_heard = self._is_heard(after, remark.author)

    def _says(self, at: Logged, remark: _Remark, line: _Line) -> bool:
        move, request = at.record.input.move, line.request
        text, most = composed(request.text), limits.COMMAND_LENGTH + 1
        if isinstance(move, Refused):
            texts = (text, request.text, *self._as_cast(remark, line))
            return move.text in (t[: limits.REFUSED_LENGTH] for t in texts)
        if request.turned_down or not isinstance(move, Command | Start):
            return False
        is_typed = move.text in (text[:most], request.text[:most])
        if isinstance(move, Start):
            return is_typed
        life = self._findings.lives.get(remark.comment.issue)
        if line.vote and line.vote.is_several:
            # Played whole, it would have passed no check of evidence.
            return is_typed and at.record.refusal is not None
        if line.vote and not is_typed:
            return move.text in self._as_cast(remark, line) and not move.attachment
        is_about = move.about in (None, life and life.number)
        return (
            is_typed
            and is_about
            and move.attachment in (request.attachment[:most], *([""] if line.vote else []))
        )

    def _as_cast(self, remark: _Remark, line: _Line) -> list[str]:
        """A vote on one proposal, as the referee writes it."""
        if line.vote is None or line.vote.is_several:
            return []
        life = self._findings.lives.get(remark.comment.issue)
        return [*map(line.vote.command, line.vote.numbers or ((life.number,) if life else ()))]

    def _is_gated(self, at: Logged, remark: _Remark, line: _Line) -> bool:
        """Whether the game's format lacks the command that the table was given."""
        cast = self._as_cast(remark, line) if self._pull_of(remark, line) else []
        call = parser.parse(at.game, Index(), [*cast, line.request.text][0], about=0)
        return isinstance(call, parser.KernelCall) and not gate.has(at.game, call.kernel)

    def _has_cause(self, at: Logged, remark: _Remark, line: _Line) -> bool:
        """The forge's front end refuses a few commands itself, and the gate those of format 2."""
        verb, pull = verb_of(line.request.text), self._pull_of(remark, line)
        if line.request.turned_down or not line.is_heard or verb in ("submit", "start"):
            return True
        if self._is_gated(at, remark, line):
            return True
        if line.vote and not self._findings.actor(at.game, remark.author).playing:
            return True
        if line.vote and self._could_have_counted(at, remark, line):
            return line.vote.supports and self._findings.may_have_waited(pull, remark.comment.time)
        return bool(pull) and self._findings.may_have_waited(pull, remark.comment.time)

    def _could_have_counted(self, at: Logged, remark: _Remark, line: _Line) -> bool:
        """Whether it is a player's vote on a pull request that was then an open proposal."""
        life = self._findings.lives.get(self._pull_of(remark, line))
        is_open = life is not None and life.number in at.game.proposals
        is_players = self._findings.actor(at.game, remark.author).playing
        return (
            is_open
            and is_players
            and not (line.request.turned_down or self._is_gated(at, remark, line))
        )

    def _confirm(self, at: Logged, remark: _Remark, line: _Line) -> None:
        findings, made, pull = self._findings, remark.comment.time, self._pull_of(remark, line)
        turn = (made, remark.comment.id, list(remark.lines).index(line.request.origin))
        if at.record.input.time == made and not (pull and findings.may_have_waited(pull, made)):
            last, self._last = self._last, turn
            if turn < last:
                return findings.doubt(at, "it is logged after a command that came later")
        if pull in findings.lives and pull in findings.snapshot.pulls:
            return self._votes.confirm(at, findings.snapshot.pulls[pull], made, None)
        return findings.confirm(at, made, pull)

    def finish(self, waiting: Collection[int]) -> None:
        """`waiting` has the comments that a run has read, and not yet played."""
        findings, memory = self._findings, self._findings.memory
        for remark in self._remarks.values():
            comment = remark.comment
            if comment.id in self._misread:
                where = f"{remark.author.login}'s comment on #{comment.issue}"
                findings.verdict.unchecked.append(f"a move in {where}: {misreading.WHY}")
                continue
            for line in (part for whole in remark.lines.values() for part in _owed(whole)):
                if line.is_logged or self._leaves_no_record(remark, line):
                    continue
                text, where = abridged(line.request.text, 60), f"#{comment.issue}"
                what = f"{remark.author.login}'s `{text}` on {where} at {clock.iso(comment.time)}"
                if comment.edited:
                    findings.verdict.unchecked.append(f"{what} is not logged, and has been edited")
                elif remark.is_deposed:
                    findings.verdict.unchecked.append(
                        f"{what} is not logged, and is an old referee's"
                    )
                elif comment.id in waiting:
                    findings.verdict.unchecked.append(f"{what} waits for the referee's next run")
                else:
                    is_read = comment.id in memory.seen or comment.time < memory.cursor
                    findings.missing(what, comment.time, is_read)

    def _leaves_no_record(self, remark: _Remark, line: _Line) -> bool:
        text, time, pull = line.request.text, remark.comment.time, self._pull_of(remark, line)
        if not line.is_heard:
            answers = self._answered.get(str(remark.author.id), ())
            return not line.asks_for_a_seat or any(0 <= time - t < clock.DAY for t in answers)
        if pull:
            return self._votes.is_overtaken(pull, remark.author, time)
        return parser.only_reads(text) or verb_of(text) == "submit"
