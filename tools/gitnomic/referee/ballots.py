"""What a vote on a pull request is worth."""

from msgspec.structs import replace

from gitnomic.model.inputs import Command
from gitnomic.referee import evidence, markup, orders
from gitnomic.referee.comments import ASK_AGAIN
from gitnomic.referee.desk import Desk, passages_of
from gitnomic.referee.events import Ballot, Event
from gitnomic.referee.ledger import Passage, Tracked

_MOST_UNCOUNTED = 60
_CHANGED = "The pull request has changed, so this may be a vote on other changes. Vote again."
_NO_PROPOSAL = "This pull request is not a proposal yet. Vote again once it has a number."


def weigh(desk: Desk, ballot: Ballot) -> None:
    """Counts a vote, sets it aside, or holds it until its pull request has been looked at."""
    tracked = desk.ledger.pulls.setdefault(ballot.pull, Tracked())
    if ballot.author is None:
        return _discount(tracked, ballot, "a deleted account", "it has no seat in the game.")
    actor = desk.actor(ballot.author)
    if ballot.author.bot:
        return _discount(tracked, ballot, ballot.author.login, "a bot has no vote.")
    if not actor.playing:
        if ballot.order:
            return orders.refuse(desk, ballot.order, f"{actor.name} is not a player.")
        name = (
            f"{actor.name} (another account)"
            if not actor.seated and desk.game.seat(actor.name)
            else actor.name
        )
        return _discount(tracked, ballot, name, "not a player when they voted.")
    proposal = desk.game.proposals.get(tracked.number or 0)
    if tracked.outcome:
        return _discount(tracked, ballot, actor.name, "the vote was already over.")
    trail = desk.agenda.trails.get(ballot.pull)
    if proposal is None:
        return desk.agenda.held.append(ballot)
    if ballot.cleared or ballot.choice == "against" or trail is None:
        sure = True
    elif ballot.time < proposal.revised:
        sure = trail.digest == proposal.draft.digest and evidence.on_head(ballot, trail)
    else:
        sure = evidence.on_revision(ballot, trail, proposal.draft.digest, tracked.heads)
    if not sure:
        return desk.agenda.held.append(ballot)
    return _cast(desk, tracked, ballot, proposal.number)


def _cast(desk: Desk, tracked: Tracked, ballot: Ballot, number: int) -> None:
    assert ballot.author
    order, name = ballot.order, desk.actor(ballot.author).name
    origin = order.origin if order else f"review:{ballot.review}"
    record = desk.apply(
        ballot.time, Command(f"/vote {number} {ballot.choice}"), ballot.author, origin
    )
    # A voter's last word stands, so an earlier vote that was waiting must not overtake it.
    for earlier in [held for held in desk.agenda.held if _same_voter(held, ballot)]:
        desk.agenda.held.remove(earlier)
        _settle(tracked, earlier)
    _settle(tracked, ballot)
    tracked.uncounted.pop(name, None)
    # On its own pull request, the tally is the answer.
    if order and (record.refusal or order.issue != ballot.pull):
        desk.answer(order, passages_of(record))
    else:
        desk.report(record, ballot.pull)
        if record.refusal:
            _discount(tracked, ballot, name, markup.plain(str(record.refusal), 200))


def _same_voter(one: Ballot, other: Ballot) -> bool:
    ids = [ballot.author and ballot.author.id for ballot in (one, other)]
    return one.pull == other.pull and ids[0] == ids[1]


def _settle(tracked: Tracked, ballot: Ballot) -> None:
    if ballot.review and ballot.review not in tracked.reviews:
        tracked.reviews.append(ballot.review)


def _discount(tracked: Tracked, ballot: Ballot, name: str, why: str) -> None:
    _settle(tracked, ballot)
    tracked.uncounted[name] = why
    for oldest in list(tracked.uncounted)[:-_MOST_UNCOUNTED]:
        del tracked.uncounted[oldest]


def release(desk: Desk, pull: int) -> list[Event]:
    """Deals with the votes that waited for a pull request, and returns those that count."""
    agenda, tracked = desk.agenda, desk.ledger.pulls[pull]
    held = sorted((b for b in agenda.held if b.pull == pull), key=lambda ballot: ballot.time)
    proposal, trail = desk.game.proposals.get(tracked.number or 0), agenda.trails.get(pull)
    in_play = proposal and trail and trail.digest == proposal.draft.digest

    def counts(ballot: Ballot) -> bool:
        proven = in_play and trail and evidence.on_head(ballot, trail)
        return bool(proposal and (proven or ballot.choice == "against"))

    counted: list[Ballot] = []
    for place, ballot in enumerate(held):
        if any(_same_voter(ballot, later) and counts(later) for later in held[place + 1 :]):
            _settle(tracked, ballot)
        elif counts(ballot):
            counted.append(replace(ballot, time=agenda.time, cleared=True))
        elif tracked.number is None:
            # A review stays on the forge, and is weighed again when there is a proposal.
            if ballot.order:
                orders.refuse(desk, ballot.order, _NO_PROPOSAL, agenda.time)
        else:
            _ask_again(desk, tracked, ballot)
    agenda.held = [ballot for ballot in agenda.held if ballot.pull != pull]
    agenda.submitted = [other for other in agenda.submitted if other != pull]
    return list(counted)


def _ask_again(desk: Desk, tracked: Tracked, ballot: Ballot) -> None:
    assert ballot.author
    name = desk.actor(ballot.author).name
    if ballot.order:
        orders.refuse(desk, ballot.order, _CHANGED, desk.agenda.time)
    if tracked.uncounted.get(name) != ASK_AGAIN and not tracked.outcome:
        text = f"A vote on proposal {tracked.number} was not counted: {ASK_AGAIN}"
        desk.chat(f"{name}: {text}", (name,), ballot.pull)
        desk.call(ballot.pull, [] if ballot.order else [Passage(text, (name,))])
    _discount(tracked, ballot, name, ASK_AGAIN)
    desk.must_commit = True
