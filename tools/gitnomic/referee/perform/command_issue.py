"""Moving to a new issue for commands before the old one is full."""

from collections.abc import Collection
from contextlib import suppress

from gitnomic.forges.interface import COMMAND_ISSUE, Upkeep
from gitnomic.forges.transport import Denied
from gitnomic.referee.memory import Memory
from gitnomic.referee.wording import comments, markup
from gitnomic.store.files import settings_with
from gitnomic.store.store import Store

# GitHub takes 2,500. The rest is room for what comes before a run looks, and for the notice.
CROWDED = 2000


def is_crowded(forge: Upkeep, issue: int) -> bool:
    thread = forge.thread(issue)
    return thread is not None and thread.comments >= CROWDED


def move(forge: Upkeep, store: Store, memory: Memory, time: int) -> list[str]:
    """Returns any warning. The settings change last, so that the next run finishes a half move."""
    old, new = memory.hall, _successor(forge, memory.hall, memory.voices)
    warnings = []
    # A forge pins only three, so the old one goes first.
    with suppress(Denied):
        forge.pin(old, False)
    try:
        forge.pin(new)
    except Denied as denied:
        warnings.append(f"commands have moved to #{new}, which the host must pin: {denied}")
    with suppress(Denied):
        forge.post(old, comments.moved(new))
    with suppress(Denied):
        forge.close_thread(old)
    changed = settings_with(store.root, {"forge.issue": new})
    store.commit_files(changed, "Move commands to a new issue", time)
    memory.hall = new
    return warnings


def _successor(forge: Upkeep, old: int, voices: Collection[int]) -> int:
    """Opens the next issue, unless a run that was cut short did. Anyone can copy its title."""
    opened = [
        thread.number
        for thread in forge.open_threads()
        if thread.title == COMMAND_ISSUE and thread.number > old
        if thread.author and thread.author.id in voices
    ]
    text = markup.marked("welcome", f"{comments.WELCOME}\nEarlier commands are on #{old}.\n")
    return min(opened) if opened else forge.open_thread(COMMAND_ISSUE, text)
