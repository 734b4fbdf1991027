"""Bringing the memory up to date with a snapshot, before anything is planned."""

from gitnomic.forges.snapshot import Snapshot
from gitnomic.model.game import Game
from gitnomic.referee.memory import Memory
from gitnomic.referee.wording import comments, markup

NEWS_KEPT = 200


def tidy(memory: Memory, game: Game, snapshot: Snapshot, heard: int) -> None:
    """Forgets what the forge shows to be done. Every chat has had the news up to `heard`."""
    for comment in snapshot.comments:
        memory.outbox.pop(markup.own_key(comment, memory.voices), None)
    for number, tracked in list(memory.pulls.items()):
        pull = snapshot.pulls.get(number)
        if pull is None:
            done = tracked.number is None or tracked.outcome is not None
        else:
            done = (
                bool(tracked.outcome)
                and pull.state != "open"
                and any(
                    markup.own_key(comment, memory.voices)
                    and markup.same(comment.body, comments.on_pull(game, memory, pull))
                    for comment in pull.comments
                )
            )
        if done:
            del memory.pulls[number]
    memory.explained = {n: value for n, value in memory.explained.items() if n in game.proposals}
    memory.refused = {n: value for n, value in memory.refused.items() if n in game.proposals}
    heard = max(heard, memory.told - NEWS_KEPT)
    memory.news = {place: message for place, message in memory.news.items() if place > heard}


def note_names(memory: Memory, game: Game, snapshot: Snapshot) -> None:
    """Follows renames, so that a mention reaches the player and not whoever took their name."""
    pulls = snapshot.pulls.values()
    authors = [item.author for item in (*snapshot.comments, *snapshot.openings)]
    authors += [pull.author for pull in pulls]
    authors += [review.author for pull in pulls for review in pull.reviews]
    logins = {str(author.id): author.login for author in authors if author}
    taken = {login.casefold() for login in logins.values()}
    accounts = {seat.name: seat.accounts for seat in game.roster.values() if seat.accounts}
    if memory.referee and memory.referee[0] == game.referee.casefold():
        accounts.setdefault(game.referee, [str(memory.referee[1])])
    for seat in game.roster.values():
        # Such a name was chosen, and the login that matches it is a stranger's.
        if seat.home:
            memory.logins.setdefault(seat.name, "")
    for name, ids in accounts.items():
        login = next((logins[account] for account in ids if account in logins), "")
        is_chosen = name in game.roster and bool(game.roster[name].home)
        if login.casefold() == name.casefold() and not is_chosen:
            memory.logins.pop(name, None)
        elif login or memory.logins.get(name, name).casefold() in taken:
            memory.logins[name] = login
