"""News for chat from records that no plan made: a server's, and those of `gitnomic do`."""

from msgspec.structs import replace

from gitnomic.model import clock
from gitnomic.play.table import Table
from gitnomic.referee.events import Agenda
from gitnomic.referee.memory import Memory
from gitnomic.referee.plan.planner import Planner
from gitnomic.store import log

# A game may have been played for long before it had a chat, which must not get all of that.
_MOST_RECORDS, _OLDEST = 2000, clock.HOUR


def queue(table: Table, memory: Memory) -> bool:
    """Adds those since the last plan to the memory. True if it has gained any."""
    game = table.game
    if table.store is None or memory.seq >= game.seq:
        return False
    # Without the pull requests, since it is for a real plan to note what was decided.
    planner = Planner(table, replace(memory, pulls={}), Agenda(game.time, ""))
    for record in log.since(table.store.root, max(memory.seq, game.seq - _MOST_RECORDS)):
        if record.input.time >= game.time - _OLDEST:
            planner.note(record)
    before = memory.told
    memory.seq, memory.told, memory.news = game.seq, planner.memory.told, planner.memory.news
    return memory.told > before
