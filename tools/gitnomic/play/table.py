"""The one path for every move: split, parse, identify, step, and decide what is logged."""

from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec import structs

from gitnomic.engine import parser, queries, schedule
from gitnomic.engine.actions import Actor
from gitnomic.engine.dice import NeedsDice
from gitnomic.formats import credentials
from gitnomic.formats.commands import verb_of
from gitnomic.formats.text import clean
from gitnomic.model import clock, limits
from gitnomic.model.config import Config
from gitnomic.model.game import Game
from gitnomic.model.identity import Identity
from gitnomic.model.inputs import Adopt, Command, Input, Move, Propose, Refused, Start
from gitnomic.model.problem import Invalid, Problem
from gitnomic.model.record import Record, Refusal
from gitnomic.model.rule import Rule
from gitnomic.model.values import composed
from gitnomic.play import messages, offers, table_commands
from gitnomic.play.doorway import Doorway
from gitnomic.play.messages import Message, Request, refused
from gitnomic.play.pasted import past
from gitnomic.play.reading import valid_rules
from gitnomic.play.recorder import Recorder, Seeds, seeds_for
from gitnomic.play.runner import Engine, Runner
from gitnomic.play.seating import Pin, is_impostor, recognise
from gitnomic.play.untangling import untangled
from gitnomic.store import log
from gitnomic.store.files import read_config
from gitnomic.store.state_files import SEALED
from gitnomic.store.store import Store, Stretch, opened

# A long run commits as it goes: at a decision once this many records wait, and anyway at ten times.
_BATCH = 2000
# The sender of what no person does.
KERNEL = Identity("")


class NoDice(Invalid):
    """A move rolls, and the dice come from the beacon, so it must be sealed first."""


@dataclass(frozen=True)
class Outcome:
    """`record` is the input's own. `records` has it in order with all that fell due around it."""

    record: Record
    records: list[Record]
    # Set if its origin had been played before, and this is the answer that it had then.
    repeated: bool = False
    # How the text after a `/propose` was read.
    warnings: tuple[Problem, ...] = ()


class Table:
    """A game being played, in memory or on a store. One thread may use it at a time.

    `say` and `submit` do all of a move. A front end that has waited for many messages, and commits
    them together, takes the same steps itself: `due`, `requests`, `heeds`, and `play` or `enter`.
    """

    def __init__(
        self,
        game: Game,
        engine: Engine,
        config: Config,
        *,
        store: Store | None = None,
        now: Callable[[], int] | None = None,
        seeds: Seeds | None = None,
        rules: Sequence[Rule] = (),
        owner: str = "",
        pin: Pin | None = None,
        origins: Container[str] | None = None,
    ) -> None:
        """With no `now`, messages bring their own time. With no `store`, /start takes `rules`.

        `owner` is the referee if neither the settings nor the game name one. A caller who knows
        which `origins` the log holds spares the table a search of it for any other.
        """
        self.engine, self.config, self.store = engine, config, store
        self.pin, self.doorway = pin, Doorway({})
        # Called with each record that is logged.
        self.on_record: Callable[[Record], None] = lambda record: None
        referee = config.referee or game.referee or owner
        self.recorder = Recorder(game, engine, seeds or seeds_for(config.dice), referee)
        self.recorder.source = config.dice_source
        self._now, self._rules, self._origins = now, tuple(rules), origins
        self._is_untangled = store is None

    @property
    def game(self) -> Game:
        return self.recorder.game

    @property
    def referee(self) -> str:
        return self.recorder.referee

    @referee.setter
    def referee(self, name: str) -> None:
        """The next move that is logged appoints them."""
        self.recorder.referee = name

    @property
    def time(self) -> int:
        if self.config.dice.source == "rehearsal":
            return max(self.game.time, clock.REHEARSAL_START)
        return max(self.game.time, self._now() if self._now else 0)

    def _when(self, sent: int | None) -> int:
        return self.time if sent is None else sent

    @property
    def unsaved(self) -> list[Record]:
        return [record for stretch in self.recorder.stretches for record in stretch.records]

    def recall(self) -> list[past.Step]:
        """The latest changes to the rules. A table with no store knows of none."""
        return past.logged(self.store.root, self.unsaved) if self.store else []

    def identify(self, sender: Identity) -> Actor:
        actor, self.pin = recognise(self.game, sender, self.referee, self.pin)
        return actor

    def say(self, message: Message) -> list[Outcome]:
        """Plays each command of a message. What falls due first is kept in any case."""
        if earlier := self.answered(message.origin, message.time):
            return earlier
        with _dice_at_hand():
            if not message.origin and all(parser.only_reads(n.text) for n in message.lines):
                read = (self.play(r, self.game.time) for r in self._split(message) if self.heeds(r))
                return [Outcome(record, [record]) for record in read]
            caught = self.catch_up(self._when(message.time))
            outcomes = [
                self._request_in_turn(request)
                for request in self._split(message)
                if self.heeds(request)
            ]
        if outcomes:
            outcomes[0].records[:0] = caught
        return outcomes

    def submit(
        self, sender: Identity, move: Move, time: int | None = None, origin: str = ""
    ) -> Outcome:
        """Plays what is not typed as a command, such as a proposal."""
        if earlier := self.answered(origin, time):
            return earlier[0]
        with _dice_at_hand():
            return self._in_turn(sender, move, self._when(time), origin)

    def _request_in_turn(self, request: Request) -> Outcome:
        if not request.proposes:
            return self._in_turn(request.sender, *self._move(request), request.origin)
        time = self._when(request.time)
        records = self.catch_up(time)
        made = self.propose(request, time)
        return replace(made, records=[*records, made.record, *self.catch_up(time)])

    def _in_turn(self, sender: Identity, move: Move, time: int, origin: str) -> Outcome:
        records = self.catch_up(time)
        record = self.enter(sender, move, time, origin)
        return Outcome(record, [*records, record, *self.catch_up(time)])

    def catch_up(self, until: int) -> list[Record]:
        records = []
        with _dice_at_hand():
            for record in self.due(until):
                records.append(record)
                waiting = record.seq - self.store.game.seq if self.store else 0
                if waiting >= (_BATCH if record.closed else 10 * _BATCH):
                    self.save()
        return records

    def save(self) -> None:
        if not self.store:
            return
        if self.unsaved and (self.store.root / SEALED).exists():
            # These would take the places of the sealed moves, and so change their dice.
            hint = "Try again once the referee has rolled them. In a clone, `git pull` first."
            raise Invalid(Problem("some moves are waiting for their dice", SEALED, 1, hint))
        self.store.commit(self.take())

    def take(self) -> list[Stretch]:
        """Hands over what has been played since the last time, for the caller to commit."""
        return self.recorder.take()

    def answered(self, origin: str, sent: int | None = None) -> list[Outcome]:
        """What the log has of the message with that origin."""
        if not origin:
            return []
        store = self.store if self._origins is None or origin in self._origins else None
        stored = log.from_origin(store.root, origin, sent or 0) if store else []
        fresh = [record for record in self.unsaved if record.input.is_from(origin)]
        return [Outcome(record, [record], repeated=True) for record in (*stored, *fresh)]

    def due(self, until: int) -> Iterator[Record]:
        """Plays each decision, timer and deadline that is due, as it is iterated."""
        if not self._is_untangled:
            yield from self._untangle()
        for record in self.recorder.catch_up(until):
            self.on_record(record)
            yield record

    def _untangle(self) -> Iterator[Record]:
        edit = untangled(self.game) if self.referee else None
        if edit is None:
            self._is_untangled = True
        elif schedule.due(self.game, self.game.time) is None:
            record = self.enter(Identity(self.referee), edit, self.game.time)
            self._is_untangled = True
            yield record

    def requests(self, message: Message) -> list[Request]:
        """The commands of a message, unless it has been played."""
        found = self._split(message)
        return [] if found and self.answered(message.origin, message.time) else found

    def _split(self, message: Message) -> list[Request]:
        actor = self.identify(message.sender)

        def are_meant(lines: list[str]) -> list[bool]:
            return self.engine.ask(queries.are_commands, self.game, lines)

        found = messages.split(self.game, message, actor.takes_part, are_meant)
        if message.uninvited and not self.referee:
            # Starting the game would make them its referee.
            return [table_commands.unless_a_start(request) for request in found]
        return found

    def heeds(self, request: Request) -> bool:
        """Whether it gets an answer. An earlier command may have seated its sender, or not."""
        actor = self.identify(request.sender)
        if actor.takes_part or not request.overheard:
            return True
        return parser.asks_for_a_seat(self.game, request.text) and self._is_news(request)

    def _is_news(self, request: Request) -> bool:
        """Whether a stranger's request for a seat would come to more than their last one did."""
        key, (move, time) = request.sender.key, self._move(request)
        if not self.doorway.has_answered(key, time):
            return True
        given = self._input(self.identify(request.sender), move, time, request.origin)
        try:
            record, after = self.recorder.attempt(given)
        except NeedsDice:
            return True
        if record.refusal:
            return self.doorway.may_refuse(key, time, request.text)
        return after.roster != self.game.roster

    def play(self, request: Request, time: int | None = None) -> Record:
        if request.proposes:
            return self.propose(request, time).record
        move, sent = self._move(request)
        return self.enter(request.sender, move, sent if time is None else time, request.origin)

    def propose(self, request: Request, time: int | None = None) -> Outcome:
        """Plays a `/propose`. The log has the problems of an invalid one only in its reason."""
        sender, origin = request.sender, request.origin
        time = self._when(request.time) if time is None else time
        is_playing = self.identify(sender).playing
        move, problems = offers.offer(
            self.engine, self.game, request.text, request.attachment, is_playing, self.recall
        )
        record = self.enter(sender, move, time, origin)
        if origin and record.refusal and not _belongs_in_the_log(record):
            # A pull request is checked again at each push, but a message is answered once.
            move, problems = offers.invalid(request.text, record.refusal.problems)
            record = self.enter(sender, move, time, origin)
        if isinstance(move, Refused) and problems:
            refusal = Refusal(offers.NOT_VALID, problems=problems)
            record, problems = structs.replace(record, refusal=refusal), ()
        return Outcome(record, [record], warnings=() if record.refusal else problems)

    def enter(self, sender: Identity, move: Move, time: int, origin: str = "") -> Record:
        """Steps a move, and logs it if it belongs there. If it raises NeedsDice it did nothing."""
        actor = self.identify(sender)
        record, after = self.recorder.attempt(self._input(actor, move, time, origin))
        if _belongs_in_the_log(record):
            self.referee = self.referee or after.referee
            self.on_record(self.recorder.keep(record, after))
            if isinstance(move, Command | Refused) and not (
                actor.referee or self.identify(sender).playing or actor.playing
            ):
                self.doorway.note(sender.key, time, move.text)
        return record

    def _input(self, actor: Actor, move: Move, time: int, origin: str) -> Input:
        if isinstance(move, Command | Propose | Adopt) and credentials.holds_secret(move):
            move = Refused("", credentials.REFUSAL)
        elif is_impostor(actor, self.referee) and not isinstance(move, Refused):
            text = move.text if isinstance(move, Command | Start) else ""
            move = refused(text, "That name is the referee's. Join under another name.")
        return Input(
            time,
            move,
            actor.name,
            actor.account,
            origin,
            # With no referee named, it is whoever starts the game.
            referee=actor.name if isinstance(move, Start) and not self.referee else "",
            identity=actor.identity,
            format=self.config.format if self.config.format > self.game.format else 0,
        )

    def _move(self, request: Request) -> tuple[Move, int]:
        """What a command comes to, and when."""
        time = self._when(request.time)
        if request.turned_down:
            return refused(request.text, request.turned_down), time
        # A longer text is refused for its length, and need not fill the log.
        text, attachment = (
            part[: limits.COMMAND_LENGTH + 1]
            for part in (composed(clean(request.text)), clean(request.attachment))
        )
        verb = verb_of(text)
        if verb == "start" and self.game.phase == "lobby":
            return table_commands.start(text, request.origin, self._opening_rules), time
        if verb == "wait" and self._now and self.config.dice.source == "rehearsal":
            return table_commands.wait(text, time, self.identify(request.sender).referee)
        gated = verb == "join" and bool(request.sender.id) and self.config.joining != "open"
        return Command(text, attachment, request.about, gated), time

    def _opening_rules(self) -> Sequence[Rule]:
        return valid_rules(self.store.root) if self.store else self._rules


def _belongs_in_the_log(record: Record) -> bool:
    """A refusal is logged so that its message is not tried again, and a fault to be seen."""
    move = record.input.move
    # Dice from the beacon were sealed for this input, and no other may have its place.
    if record.faults or (record.dice and record.dice.seed.source == "beacon"):
        return True
    if record.refusal:
        # An invalid proposal costs nothing, and is checked afresh each time that it is offered.
        is_invalid = isinstance(move, Propose) and bool(record.refusal.problems)
        return bool(record.input.origin) and not is_invalid
    return not (isinstance(move, Command) and parser.only_reads(move.text))


@contextmanager
def _dice_at_hand() -> Iterator[None]:
    try:
        yield
    except NeedsDice:
        hint = "Give the command in a comment on the forge."
        raise NoDice(Problem("this game's dice come from the beacon", hint=hint)) from None


@contextmanager
def stored_table(
    root: Path, now: Callable[[], int], runner: Runner | None = None
) -> Iterator[Table]:
    """Commits what was played when the block ends, even if it ends at bad input."""
    config = read_config(root)
    with nullcontext(runner) if runner else Runner() as engine, opened(root) as store:
        store.require_branch()
        table = Table(store.game, engine, config, store=store, now=now)
        try:
            yield table
        except Invalid:
            table.save()
            raise
        table.save()
