"""All that a run writes on the forge's issues and pull requests, once the game is pushed."""

from dataclasses import replace

from gitnomic.forges.interface import PAGE, Forge, Upkeep
from gitnomic.forges.transport import Denied
from gitnomic.referee.clone import Clone
from gitnomic.referee.memory import Memory
from gitnomic.referee.observe.observation import Observation
from gitnomic.referee.perform import command_issue, writes
from gitnomic.referee.perform.mirrors import Mirrors
from gitnomic.store.store import Store


def write_back(
    forge: Forge,
    clone: Clone,
    store: Store,
    memory: Memory,
    seen: Observation,
    result: writes.Result,
) -> bool:
    """Adds to `result`. True if the run should look at the forge again."""
    todo = list(writes.deeds(store.game, memory, seen))
    is_crowded = _write(forge, clone, store, memory, seen, todo, result)
    if not seen.has_mirrors:
        return is_crowded
    mirrors = Mirrors(forge, clone, store, seen, result)
    has_changed = mirrors.keep_up(memory, [deed for deed in todo if deed.is_for_a_mirror])
    mirrors.tidy(memory)
    return is_crowded or has_changed


def _write(
    forge: Forge,
    clone: Clone,
    store: Store,
    memory: Memory,
    seen: Observation,
    todo: list[writes.Deed],
    result: writes.Result,
) -> bool:
    """True if more than a page of comments now lies past the cursor."""
    writes.perform(forge, todo, clone.child_of, result)
    full = {deed.issue for deed in result.turned_away}
    # A page of talk makes a run push, so no idle run need ask how many comments there are.
    is_busy = clone.has_pushed or bool(result.done or full)
    if memory.hall and is_busy and isinstance(forge, Upkeep):
        try:
            if memory.hall in full or command_issue.is_crowded(forge, memory.hall):
                result.warnings += command_issue.move(forge, store, memory, seen.snapshot.time)
        except Denied as denied:
            result.warnings.append(f"commands could not be moved from #{memory.hall}: {denied}")
    if memory.hall and memory.hall not in full:
        notices = [replace(deed, issue=memory.hall) for deed in result.turned_away if deed.key]
        writes.perform(forge, notices, clone.child_of, result)
    result.warnings += [f"#{issue} takes no more comments" for issue in sorted(full)]
    if not any(deed.kind == "post" for deed in result.done):
        return False
    # Another run may have posted the same since the snapshot.
    latest = forge.comments_since(min(memory.cursor, seen.snapshot.time))
    doubled = writes.doubles(writes.own_comments(latest, memory))
    writes.perform(forge, doubled, clone.child_of, result)
    return len(latest) > PAGE
