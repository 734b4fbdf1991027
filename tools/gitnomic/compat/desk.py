"""`referee.desk`, over a planner and a table."""

from collections.abc import Callable

from gitnomic.engine.actions import Actor
from gitnomic.forges.snapshot import Account
from gitnomic.model.config import Config
from gitnomic.model.game import Game
from gitnomic.model.inputs import Command, Input, Move
from gitnomic.model.proposal import Proposal
from gitnomic.model.record import Record
from gitnomic.play.recorder import Recorder
from gitnomic.play.table import Table
from gitnomic.referee.events import Agenda, CommandSeen
from gitnomic.referee.memory import Memory, Passage, Tracked, copy_of
from gitnomic.referee.perform.previews import Previewer, basis_of
from gitnomic.referee.plan import planning
from gitnomic.referee.plan.planner import Planner


class _Table(Table):
    """One whose /start gets its rules from the desk."""

    move_of: Callable[[Game, Command], Move]

    def _starting(self, text: str) -> Move:
        return self.move_of(self.game, Command(text))


class Desk(Planner):
    def __init__(
        self,
        sitting: Recorder,
        ledger: Memory,
        agenda: Agenda,
        config: Config,
        move_of: Callable[[Game, Command], Move],
        must_commit: bool = False,
        adopted: list[int] | None = None,
    ) -> None:
        table = _Table(sitting.game, sitting.runner, config, pin=ledger.pin)
        table.recorder, table.move_of, table.on_record = sitting, move_of, self.note
        super().__init__(table, ledger, agenda)
        self.sitting, self.ledger, self.move_of = sitting, ledger, move_of
        self.adopted = [] if adopted is None else adopted
        self.must_commit = must_commit

    @property
    def must_commit(self) -> bool:
        return self._must_commit or planning.lasting(self.memory) != self._lasting

    @must_commit.setter
    def must_commit(self, must: bool) -> None:
        self._must_commit, self._lasting = must, planning.lasting(copy_of(self.memory))

    def actor(self, account: Account) -> Actor:
        actor = super().actor(account)
        self.memory.keep_pin(self.table.pin)
        return actor

    def attempt(self, time: int, move: Move, account: Account, origin: str) -> tuple[Record, Game]:
        actor = self.actor(account)
        return self.sitting.attempt(Input(time, move, actor.name, actor.account, origin))

    def apply(self, time: int, move: Move, account: Account, origin: str) -> Record:
        self.actor(account)
        return super().apply(time, move, account, origin)

    def keep(self, record: Record, game: Game) -> Record:
        self.note(self.sitting.keep(record, game))
        return record

    def conclude(self, proposal: Proposal) -> None:
        super().conclude(proposal)
        if proposal.status == "adopted" and proposal.pull:
            self.adopted += (
                [proposal.pull.number] if proposal.pull.number in self.memory.pulls else []
            )

    def answer(self, order: CommandSeen, passages: list[Passage]) -> None:
        super().answer(order, passages)


def refresh(desk: Desk, tracked: Tracked, proposal: Proposal) -> None:
    if tracked.basis != basis_of(desk.game, proposal):
        tracked.preview, tracked.basis = Previewer(desk.table.engine).of(desk.game, proposal)


def work_off(desk: Desk) -> bool:
    ending, _ = planning.work_off(desk)
    desk.memory.keep_pin(desk.table.pin)
    for pull, tracked in desk.memory.pulls.items():
        if proposal := desk.game.proposals.get(tracked.number or 0):
            refresh(desk, tracked, proposal)
        elif pull in desk.openings and tracked.number:
            then = desk.openings[pull]
            tracked.preview = (
                Previewer(desk.table.engine).of(then, then.proposals[tracked.number]).text
            )
    return ending == "done"
