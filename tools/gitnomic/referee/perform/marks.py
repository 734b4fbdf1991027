"""How far chat and publishing have got. That is known only after the game has been pushed.

A mark is a ref on `origin`, which saves a second commit. Where `origin` will not take those, the
memory keeps it, at the price of that commit.
"""

from collections.abc import Mapping

from gitnomic.model.problem import Unavailable
from gitnomic.referee.clone import Clone
from gitnomic.referee.memory import Memory

Marks = Mapping[str, list[int]]


def known(clone: Clone, memory: Memory) -> Marks:
    return clone.marks | {name: [value] for name, value in memory.marks.items()}


def reached(marks: Marks, name: str, otherwise: int = 0) -> int:
    """Two runs at once may each have left a value."""
    return max(marks.get(name, []), default=otherwise)


def note(clone: Clone, memory: Memory, fresh: Mapping[str, int]) -> list[str]:
    """Returns any warning. If the memory's marks change, the caller must commit it."""
    if not fresh:
        return []
    wanted, is_news = {**memory.marks, **fresh}, not memory.marks
    try:
        clone.set_marks(wanted)
    except Unavailable as failure:
        memory.marks = wanted
        warning = f"the marks cannot be pushed as refs, so they are committed: {failure}"
        return [warning] if is_news else []
    memory.marks = {}
    return []
