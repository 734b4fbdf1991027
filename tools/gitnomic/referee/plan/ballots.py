"""What a vote on a pull request is worth."""

from msgspec.structs import replace

from gitnomic.model.inputs import Command
from gitnomic.referee.events import Ballot, Event, review_origin
from gitnomic.referee.memory import ASKED_AGAIN, Passage, Tracked
from gitnomic.referee.plan import commands, evidence, mirrors
from gitnomic.referee.plan.planner import Planner, passages_of
from gitnomic.referee.wording import markup
from gitnomic.referee.wording.comments import ASK_AGAIN

_MOST_UNCOUNTED = 60
_CHANGED = "The pull request has changed, so this may be a vote on other changes. Vote again."
_NO_PROPOSAL = "This pull request is not a proposal yet. Vote again once it has a number."
_TAKEN_BACK = "Your vote had not been counted yet, and now will not be."


def weigh(planner: Planner, ballot: Ballot) -> None:
    """Counts a vote, sets it aside, or holds it until its pull request has been looked at."""
    tracked = planner.memory.pulls.setdefault(ballot.pull, Tracked())
    if ballot.author is None:
        return _discount(tracked, ballot, "a deleted account", "it has no seat in the game.")
    actor = planner.actor(ballot.author)
    if ballot.author.bot:
        return _discount(tracked, ballot, ballot.author.login, "a bot has no vote.")
    if not actor.playing:
        if ballot.order:
            return commands.refuse(planner, ballot.order, f"{actor.name} is not a player.")
        name = (
            f"{actor.name} (another account)"
            if not actor.seated and planner.game.seat(actor.name)
            else actor.name
        )
        return _discount(tracked, ballot, name, "not a player when they voted.")
    proposal = planner.game.proposals.get(tracked.number or 0)
    if tracked.outcome:
        return _discount(tracked, ballot, actor.name, "the vote was already over.")
    trail = planner.agenda.trails.get(ballot.pull)
    if proposal is None:
        return planner.agenda.held.append(ballot)
    if ballot.cleared or ballot.choice == "against" or trail is None:
        sure = True
    elif tracked.mirror:
        # A command has already passed `mirrors.may_be_stale`.
        sure = bool(ballot.order) or mirrors.is_on_revision(ballot, proposal, tracked, trail)
    elif ballot.time < proposal.revised:
        sure = trail.digest == proposal.draft.digest and evidence.on_head(ballot, trail)
    else:
        sure = evidence.on_revision(ballot, trail, proposal.draft.digest, tracked.heads)
    if not sure:
        return planner.agenda.held.append(ballot)
    return _cast(planner, tracked, ballot, proposal.number)


def _cast(planner: Planner, tracked: Tracked, ballot: Ballot, number: int) -> None:
    assert ballot.author
    order, name = ballot.order, planner.actor(ballot.author).name
    origin = order.origin if order else review_origin(ballot.review)
    spoken = order and commands.spoken_in(planner, order)
    text = spoken.command(number) if spoken else f"/vote {number} {ballot.choice}"
    record = planner.apply(ballot.time, Command(text), ballot.author, origin)
    if order:
        commands.note_contest(planner, order)
    # A voter's last word stands, so an earlier vote that was waiting must not overtake it.
    waiting = [held for held in planner.agenda.held if _same_voter(held, ballot)]
    for earlier in waiting:
        planner.agenda.held.remove(earlier)
        _settle(tracked, earlier)
    _settle(tracked, ballot)
    _forget(tracked, name)
    if order and spoken and not spoken.words and waiting and record.refusal:
        planner.answer(order, [Passage(_TAKEN_BACK)])
    # On its own pull request, the tally is the answer.
    elif order and (record.refusal or order.issue != ballot.pull):
        planner.answer(order, passages_of(record))
    else:
        planner.report(record, ballot.pull)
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
    tracked.asked_again.pop(name, None)
    for oldest in list(tracked.uncounted)[:-_MOST_UNCOUNTED]:
        _forget(tracked, oldest)


def _forget(tracked: Tracked, name: str) -> None:
    tracked.uncounted.pop(name, None)
    tracked.asked_again.pop(name, None)


def release(planner: Planner, pull: int) -> list[Event]:
    """Deals with the votes that waited for a pull request, and returns those that count."""
    agenda, tracked = planner.agenda, planner.memory.pulls[pull]
    held = sorted((b for b in agenda.held if b.pull == pull), key=lambda ballot: ballot.time)
    proposal, trail = planner.game.proposals.get(tracked.number or 0), agenda.trails.get(pull)
    # A look at a mirror brings no new revision, so what waited for it stays in doubt.
    in_play = proposal and trail and not tracked.mirror and trail.digest == proposal.draft.digest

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
                commands.refuse(planner, ballot.order, _NO_PROPOSAL, agenda.time)
        else:
            _ask_again(planner, tracked, ballot)
    agenda.held = [ballot for ballot in agenda.held if ballot.pull != pull]
    agenda.submitted = [other for other in agenda.submitted if other != pull]
    return list(counted)


def _ask_again(planner: Planner, tracked: Tracked, ballot: Ballot) -> None:
    assert ballot.author
    name = planner.actor(ballot.author).name
    if ballot.order:
        commands.refuse(planner, ballot.order, _CHANGED, planner.agenda.time)
    if name not in tracked.asked_again and not tracked.outcome:
        text = f"A vote on proposal {tracked.number} was not counted: {ASK_AGAIN}"
        planner.chat(f"{name}: {text}", (name,), ballot.pull)
        planner.call(ballot.pull, [] if ballot.order else [Passage(text, (name,))])
    _discount(tracked, ballot, name, ASKED_AGAIN)
    tracked.asked_again[name] = ballot.time
