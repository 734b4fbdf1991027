"""Commands in comments against the log. Each comment is split as the table would have split it."""

from collections.abc import Collection
from dataclasses import dataclass, field

from gitnomic.engine import parser, queries
from gitnomic.forges.snapshot import Account, Comment
from gitnomic.formats.commands import verb_of
from gitnomic.formats.text import abridged
from gitnomic.model import clock
from gitnomic.model.game import Game
from gitnomic.model.inputs import Refused
from gitnomic.model.values import composed
from gitnomic.play import messages
from gitnomic.play.messages import Message
from gitnomic.play.runner import Engine
from gitnomic.referee.audit import commands, misreading
from gitnomic.referee.audit.commands import Line
from gitnomic.referee.audit.findings import Findings, Logged
from gitnomic.referee.audit.offers import is_as_offered
from gitnomic.referee.audit.votes import Votes
from gitnomic.referee.events import comment_origin, identity_of, message_of
from gitnomic.referee.wording.markup import own_key


@dataclass
class _Split:
    """A comment with its commands, by their origins."""

    comment: Comment
    author: Account
    # Set if they were heard only as a referee who has since been replaced, at an unknown time.
    is_deposed: bool
    lines: dict[str, Line] = field(default_factory=dict)


class Comments:
    """`logged` has the origin of each message that the log has a record of."""

    def __init__(
        self, findings: Findings, votes: Votes, engine: Engine, logged: Collection[str]
    ) -> None:
        self._findings, self._votes, self._engine = findings, votes, engine
        snapshot, voices = findings.snapshot, findings.memory.voices
        every = sorted((*snapshot.openings, *snapshot.comments), key=lambda c: (c.time, c.id))
        self._comments = {comment_origin(c.id, c.issue): c for c in every if not own_key(c, voices)}
        self._unread = [c for origin, c in reversed(self._comments.items()) if origin not in logged]
        self._split: dict[int, _Split] = {}
        self._misread: set[int] = set()
        # When each account was answered as a stranger, and the last command that came in its turn.
        self._answered: dict[str, list[int]] = {}
        self._last = (0, 0, 0)
        # The votes on several proposals, until it is known which those must include.
        self._several: list[tuple[int, Line]] = []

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
        return actor.takes_part

    def _read(self, game: Game, comment: Comment, is_heard: bool = False) -> None:
        author = comment.author
        if author is None or author.bot or comment.id in self._split:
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
        split = _Split(comment, author, actor.referee and not actor.playing and is_replaced)
        for request in found:
            asks = parser.asks_for_a_seat(game, request.text)
            vote = parser.read_spoken(game, composed(request.text))
            split.lines[request.origin] = line = Line(
                comment, author, request, is_heard, asks, vote
            )
            self._several += [(comment.time, line)] if vote and vote.is_several else []
        if found:
            self._split[comment.id] = split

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
        split = self._split.get(comment.id)
        whole = split.lines.get(given.origin) if split else None
        line = whole.meant_by(at) if whole else None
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
        if split and line:
            self._tick_off(split, line, after)
        if not findings.is_by(at, comment.author):
            return None
        if comment.edited:
            return findings.doubt(at, "its comment has been edited")
        move = given.move
        if isinstance(move, Refused) and move.text == messages.blanked(move.text):
            return findings.doubt(at, "its words were left out, as not fit to store")
        if split and line and line.request.proposes:
            is_playing = findings.actor(at.game, split.author).playing
            is_right = is_as_offered(findings, self._engine, at, line.request, is_playing)
            return self._confirm(at, split, line) if is_right else None
        if not (split and line and commands.says(findings, at, line)):
            return findings.wrong(
                at, f"nobody made this move: its comment on #{comment.issue} differs"
            )
        if isinstance(move, Refused) and not commands.has_cause(findings, at, line):
            return findings.wrong(at, "it was turned down unplayed, and the forge shows no cause")
        if isinstance(move, Refused) and commands.could_have_counted(findings, at, line):
            return findings.doubt(at, "the vote was set aside, as perhaps on other changes")
        return self._confirm(at, split, line)

    def _tick_off(self, split: _Split, line: Line, after: Game) -> None:
        line.is_logged, lines = True, list(split.lines.values())
        if pull := commands.pull_of(self._findings, line):
            self._votes.note(pull, str(split.author.id), split.comment.time)
        for later in lines[list(split.lines).index(line.request.origin) + 1 :]:
            later.is_heard = self._is_heard(after, split.author)

    def _confirm(self, at: Logged, split: _Split, line: Line) -> None:
        findings, made = self._findings, split.comment.time
        pull = commands.pull_of(findings, line)
        turn = (made, split.comment.id, list(split.lines).index(line.request.origin))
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
        for split in self._split.values():
            comment = split.comment
            if comment.id in self._misread:
                where = f"{split.author.login}'s comment on #{comment.issue}"
                findings.verdict.unchecked.append(f"a move in {where}: {misreading.WHY}")
                continue
            for line in (part for whole in split.lines.values() for part in whole.owed):
                if line.is_logged or self._leaves_no_record(line):
                    continue
                text, where = abridged(line.request.text, 60), f"#{comment.issue}"
                what = f"{split.author.login}'s `{text}` on {where} at {clock.iso(comment.time)}"
                if comment.edited:
                    findings.verdict.unchecked.append(f"{what} is not logged, and has been edited")
                elif split.is_deposed:
                    findings.verdict.unchecked.append(
                        f"{what} is not logged, and is an old referee's"
                    )
                elif comment.id in waiting:
                    findings.verdict.unchecked.append(f"{what} waits for the referee's next run")
                else:
                    is_read = comment.id in memory.seen or comment.time < memory.cursor
                    findings.missing(what, comment.time, is_read)

    def _leaves_no_record(self, line: Line) -> bool:
        text, time = line.request.text, line.comment.time
        if not line.is_heard:
            answers = self._answered.get(str(line.author.id), ())
            return not line.asks_for_a_seat or any(0 <= time - t < clock.DAY for t in answers)
        if pull := commands.pull_of(self._findings, line):
            return self._votes.is_overtaken(pull, line.author, time)
        return parser.only_reads(text) or verb_of(text) == "submit"
