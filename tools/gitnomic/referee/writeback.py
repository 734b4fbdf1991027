"""All that a run writes on the forge's issues and pull requests, once the game is pushed."""

from dataclasses import replace

from gitnomic.forges.interface import PAGE, Forge, Upkeep
from gitnomic.forges.transport import Denied
from gitnomic.referee import command_issue, perform
from gitnomic.referee.clone import Clone
from gitnomic.referee.ledger import Ledger
from gitnomic.referee.observe import Observation
from gitnomic.store.store import Store


def write_back(
    forge: Forge,
    clone: Clone,
    store: Store,
    book: Ledger,
    seen: Observation,
    result: perform.Result,
) -> bool:
    """Adds to `result`. True if more than a page of comments now lies past the cursor."""
    perform.perform(forge, perform.deeds(store.game, book, seen), clone.child_of, result)
    full = {deed.issue for deed in result.turned_away}
    # A page of talk makes a run push, so no idle run need ask how many comments there are.
    is_busy = clone.has_pushed or bool(result.done or full)
    if book.hall and is_busy and isinstance(forge, Upkeep):
        try:
            if book.hall in full or command_issue.is_crowded(forge, book.hall):
                result.warnings += command_issue.move(forge, store, book, seen.snapshot.time)
        except Denied as denied:
            result.warnings.append(f"commands could not be moved from #{book.hall}: {denied}")
    if book.hall and book.hall not in full:
        notices = [replace(deed, issue=book.hall) for deed in result.turned_away if deed.key]
        perform.perform(forge, notices, clone.child_of, result)
    result.warnings += [f"#{issue} takes no more comments" for issue in sorted(full)]
    if not any(deed.kind == "post" for deed in result.done):
        return False
    # Another run may have posted the same since the snapshot.
    latest = forge.comments_since(min(book.cursor, seen.snapshot.time))
    doubled = perform.doubles(perform.own_comments(latest, book))
    perform.perform(forge, doubled, clone.child_of, result)
    return len(latest) > PAGE
