"""Telling the players that the main branch was changed by hand."""

from gitnomic.forges.interface import Forge
from gitnomic.model.config import Config, owner_of
from gitnomic.model.problem import Problem
from gitnomic.referee.clone import Clone
from gitnomic.referee.memory import MEMORY, Memory, Tracked, read_file
from gitnomic.referee.observe.observation import watch
from gitnomic.referee.perform import writes
from gitnomic.referee.wording import comments
from gitnomic.store.store import SEALED_FOLDERS


def report(forge: Forge, clone: Clone, config: Config, problems: tuple[Problem, ...]) -> None:
    """Comments once on each proposal that was merged by hand, or else where commands are given."""
    if clone.repo.text("status", "--porcelain", "--", *SEALED_FOLDERS, "state"):
        # The edit is in this checkout only, and no concern of the players.
        return
    memory = read_file(clone.root, MEMORY, Memory) or Memory()
    snapshot = forge.observe(watch(memory))
    memory.voices.append(snapshot.me.id)
    merged = [
        number
        for number, pull in snapshot.pulls.items()
        if pull.state == "merged" and not memory.pulls.get(number, Tracked()).outcome
    ]
    own = writes.own_comments(snapshot.comments, memory)
    key = f"by-hand-{clone.upstream[:12]}"
    referee = memory.referee[0] if memory.referee else owner_of(forge.repo)
    text = comments.edited_by_hand(key, problems, config.referee or referee)
    issues = merged or filter(None, [config.forge.issue or memory.hall])
    posts = [writes.Deed("post", issue, text) for issue in issues if (issue, key) not in own]
    writes.perform(forge, [*writes.doubles(own), *posts], clone.child_of)
