"""Plan: step the game through an agenda. Nothing here touches the forge or git."""

from msgspec.structs import replace

from gitnomic.engine.dice import NeedsDice
from gitnomic.forges.snapshot import Snapshot
from gitnomic.model.game import Game
from gitnomic.referee import ballots, comments, markup, orders, sightings
from gitnomic.referee.desk import Desk
from gitnomic.referee.events import Ballot, Event, Order, Remark, Sight, Withdrawal
from gitnomic.referee.ledger import Ledger

_NEWS_KEPT = 200


def tidy(ledger: Ledger, game: Game, snapshot: Snapshot, heard: int) -> None:
    """Forgets what the forge shows to be done. Every chat has had the news up to `heard`."""
    for comment in snapshot.comments:
        ledger.outbox.pop(markup.own_key(comment, ledger.voices), None)
    for number, tracked in list(ledger.pulls.items()):
        pull = snapshot.pulls.get(number)
        if pull is None:
            done = tracked.number is None or tracked.outcome is not None
        else:
            done = (
                bool(tracked.outcome)
                and pull.state != "open"
                and any(
                    markup.own_key(comment, ledger.voices)
                    and markup.same(comment.body, comments.on_pull(game, ledger, pull))
                    for comment in pull.comments
                )
            )
        if done:
            del ledger.pulls[number]
    heard = max(heard, ledger.told - _NEWS_KEPT)
    ledger.news = {place: message for place, message in ledger.news.items() if place > heard}


def note_names(ledger: Ledger, game: Game, snapshot: Snapshot) -> None:
    """Follows renames, so that a mention reaches the player and not whoever took their name."""
    pulls = snapshot.pulls.values()
    authors = [item.author for item in (*snapshot.comments, *snapshot.openings)]
    authors += [pull.author for pull in pulls]
    authors += [review.author for pull in pulls for review in pull.reviews]
    logins = {str(author.id): author.login for author in authors if author}
    taken = {login.casefold() for login in logins.values()}
    accounts = {seat.name: seat.account for seat in game.roster.values() if seat.account}
    if ledger.referee and ledger.referee[0] == game.referee.casefold():
        accounts.setdefault(game.referee, str(ledger.referee[1]))
    for name, account in accounts.items():
        login = logins.get(account, "")
        if login.casefold() == name.casefold():
            ledger.logins.pop(name, None)
        elif login or ledger.logins.get(name, name).casefold() in taken:
            ledger.logins[name] = login


def work_off(desk: Desk) -> bool:
    """Plays the agenda. False if it had to stop at an input whose dice are not known.

    An event steps the game before it changes anything else, so one that needs dice is left
    whole at the front of the agenda.
    """
    events = desk.agenda.events
    sighted = {event.pull for event in events if isinstance(event, Sight)}
    try:
        while events:
            desk.catch_up(events[0].time)
            events[:1] = _handle(desk, events[0])
        desk.catch_up(desk.agenda.time, desk.most_dues)
    except NeedsDice:
        return False
    desk.ledger.held = [ballot for ballot in desk.agenda.held if ballot.order]
    desk.ledger.submitted = desk.agenda.submitted
    for pull, tracked in desk.ledger.pulls.items():
        proposal = desk.game.proposals.get(tracked.number or 0)
        if proposal and (pull in sighted or not desk.agenda.partial):
            sightings.refresh(desk, tracked, proposal)
    return True


def _handle(desk: Desk, event: Event) -> list[Event]:
    """Deals with an event, and returns those that it gives way to."""
    match event:
        case Remark():
            return orders.read_remark(desk, event)
        case Order():
            return orders.obey(desk, event)
        case Ballot():
            ballots.weigh(desk, event)
        case Withdrawal():
            sightings.withdraw(desk, event)
        case Sight(done=False):
            sightings.look_at(desk, event)
            # The look may itself have decided the proposal, and that comes before any vote.
            return [replace(event, content=None, done=True)]
        case Sight():
            return ballots.release(desk, event.pull)
    return []


def without_strangers(desk: Desk) -> list[Event]:
    """The events that could matter. A sealed agenda is committed, and strangers leave no trace."""
    joining, kept = set(), []
    for event in desk.agenda.events:
        if isinstance(event, Order) and orders.verb_of(event.text) == "join":
            joining.add(event.author.id)
        if isinstance(event, Remark):
            if any(orders.verb_of(text) == "join" for text, _ in event.lines):
                joining.add(event.author.id)
            actor = desk.actor(event.author)
            if not (actor.seated or actor.referee or event.author.id in joining):
                continue
        kept.append(event)
    return kept
