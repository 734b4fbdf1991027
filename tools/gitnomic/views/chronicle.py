"""A game's whole past, gathered in one pass over its log."""

import sys
from bisect import insort
from collections import defaultdict
from collections.abc import Iterable

from msgspec import UNSET
from msgspec.structs import replace

from gitnomic.model import effects as e
from gitnomic.model.game import Game
from gitnomic.model.proposal import Proposal
from gitnomic.model.record import Record
from gitnomic.model.rule import defines
from gitnomic.model.values import MISSING
from gitnomic.views.announcements import announce
from gitnomic.views.bookkeeping import keep_books
from gitnomic.views.causes import Cause, cause_of, occasion_of
from gitnomic.views.episodes import (
    Moment,
    PollStory,
    Revision,
    Shift,
    Story,
    Version,
)
from gitnomic.views.past import Chronicle
from gitnomic.views.rounds import Round, by_round
from gitnomic.views.shifts import shifts_of
from gitnomic.views.stowage import Stowage

# Effects that leave nothing in a chronicle, unless dice were rolled for them.
_UNTOLD = {e.Voted, e.Counted, e.Polled, e.Scheduled, e.Unscheduled, e.Charged}


def chronicle(history: Iterable[tuple[Record, Game]], stowage: Stowage | None = None) -> Chronicle:
    kept = stowage or Stowage()
    past = Chronicle(
        histories=defaultdict(lambda: kept.growing(5)),
        stories=kept.numbered(lambda story: story.proposal.status != "open"),
        events=kept.growing(100),
        judgements=kept.growing(200),
        versions=kept.growing(50),
        polls=kept.numbered(lambda story: story.poll.status != "open"),
    )
    extend(past, history)
    return past


def extend(past: Chronicle, history: Iterable[tuple[Record, Game]]) -> None:
    """Adds the next records, each with the game after it."""
    for record, game in history:
        if _is_history(record):
            _note(past, record, game)
        past.game = game
    for number, proposal in past.game.proposals.items():
        past.stories[number].proposal, past.stories[number].seq = proposal, past.game.seq
    for number, poll in past.game.polls.items():
        past.polls[number].poll, past.polls[number].seq = poll, past.game.seq
    past.rounds[-1].game = past.game


def foreseen(past: Chronicle, game: Game) -> None:
    """In the lobby the host's files stand in for the starting rules, which are not logged yet."""
    for rule in game.rules.values():
        past.names.note(rule, game.seq)
        past.histories[rule.key] = [Revision(game.seq, game.time, None, rule, Cause(), True)]
    past.versions, past.version_seqs = [Version(0, game.seq, game.time, game.rules)], [game.seq]
    past.version_names = ["0"]
    past.game = past.rounds[-1].game = game


def _is_history(record: Record) -> bool:
    """Most records are votes, and the proposal has those when it closes."""
    for effect in record.effects:
        is_reply = type(effect) is e.Said and effect.tone == "reply"
        if record.dice or not (is_reply or type(effect) in _UNTOLD):
            return True
    return False


def _note(past: Chronicle, record: Record, game: Game) -> None:
    before, time = past.game, record.input.time
    starting = before.phase == "lobby" and game.phase != "lobby"
    if starting:
        past.rounds[0].seq, past.rounds[0].began = record.seq, time
    revisions: list[Revision] = []
    shifts: dict[int, list[Shift]] = {}
    for part, after in by_round(before, record, game):
        if after.round != before.round:
            assert isinstance(part.effects[0], e.RoundEnded)
            _turn_round(past, part.effects[0], before)
        if after.rules is not before.rules:
            revisions += _revisions(part, before, after, starting and after.round == 1)
        shifts[after.round] = list(shifts_of(part, before, after))
        before = after
    if starting or game.edition != past.game.edition:
        _add_version(past, Version(game.edition, record.seq, time, game.rules))
    elif unvoted := tuple(revision for revision in revisions if revision.is_rewrite):
        step = past.versions[-1].step + 1
        _add_version(past, Version(game.edition, record.seq, time, game.rules, step, unvoted))
        past.overtaken.setdefault(game.edition, time)
    every = [shift for some in shifts.values() for shift in some]
    number = _tell_stories(past, record, every)
    for revision in revisions:
        past.histories[revision.rule.key].append(revision)
        past.names.note(revision.rule, record.seq)
        past.refs.setdefault(revision.rule.key, {})[revision.rule.ref] = None
        if game.format < 2 and defines(revision.rule, "adjust_gain"):
            past.unnoted[revision.rule.key] = Cause(revision.rule.key, revision.rule.ref)
        if (by := revision.cause.proposal) is not None and (story := past.stories.get(by)):
            story.revisions.append(revision)
            past.stories[by] = story
    kept = [keep_books(past, record, shifts[n], number, past.rounds[n - 1]) for n in shifts]
    polls = _tell_polls(past, record, game, every) if game.last_poll else ()
    announce(past, record, game, number, polls, [row for some in kept for row in some])


def _turn_round(past: Chronicle, ending: e.RoundEnded, game: Game) -> None:
    last = past.rounds[-1]
    last.end(game.time, ending.winners, ending.reason)
    last.game, past.ending = game, ""
    past.rounds.append(Round(last.number + 1, ending.title, game.seq, game.time))


def _revisions(record: Record, before: Game, after: Game, starting: bool) -> list[Revision]:
    time, causes = record.input.time, dict[str, str]()
    for effect in record.effects:
        if isinstance(effect, e.Written | e.Repealed):
            key = effect.rule.key if isinstance(effect, e.Written) else effect.key
            causes.setdefault(key, effect.by)
    occasion = "" if record.closed or starting else occasion_of(record, before)
    return [
        Revision(
            record.seq, time, old, new, cause_of(by, record, before, after), starting, occasion
        )
        for key, by in causes.items()
        if (old := before.rules.get(key)) != (new := after.rules.get(key))
    ]


def _add_version(past: Chronicle, version: Version) -> None:
    past.versions.append(version)
    past.version_seqs.append(version.seq)
    past.version_names.append(version.name)


def _tell_stories(past: Chronicle, record: Record, shifts: list[Shift]) -> int | None:
    """Returns the proposal that the record is chiefly about, if there is one."""
    chief, what = None, ""
    for effect in record.effects:
        if isinstance(effect, e.Opened | e.Closed):
            proposal = _lean(past, effect.proposal)
            story = past.stories.get(proposal.number) or _begin(past, proposal)
            if proposal.status != "open":
                insort(past.decided, proposal.number)
                insort(past.by_status.setdefault(proposal.status, []), proposal.number)
            story.proposal, story.seq = proposal, record.seq
            if isinstance(effect, e.Opened):
                # Only the words of an old revision are shown, and the rest is most of its size.
                words = replace(proposal, voters=(), ballots={}, casts=UNSET)
                story.drafts[proposal.revision :] = [words]
            past.stories[proposal.number] = story
            if chief is None:
                opening = "revised" if proposal.revision else "made"
                chief, what = proposal.number, opening if proposal.status == "open" else "decided"
    if chief is None and record.dice:
        touched = {fx.number for fx in record.effects if isinstance(fx, e.Noted | e.Voted)}
        chief, what = (touched.pop(), "open") if len(touched) == 1 else (None, "")
    if chief is not None and (shifts or record.dice):
        story = past.stories[chief]
        story.moments.append(_moment(record, what, shifts))
        past.stories[chief] = story
    return chief


def _begin(past: Chronicle, proposal: Proposal) -> Story:
    number = proposal.number
    past.names.numbers.add(number)
    insort(past.numbers, number)
    insort(past.by_author.setdefault(proposal.author, []), number)
    return Story(proposal, 0)


def _lean(past: Chronicle, proposal: Proposal) -> Proposal:
    """The same, sharing the text and the names that each record has its own copy of."""
    story, draft = past.stories.get(proposal.number), proposal.draft
    if story and story.drafts and story.drafts[-1].draft == draft:
        draft = story.drafts[-1].draft
    voters = past.stories[past.decided[-1]].proposal.voters if past.decided else ()
    if voters != proposal.voters:
        voters = tuple(map(sys.intern, proposal.voters))
    ballots = {sys.intern(name): choice for name, choice in proposal.ballots.items()}
    return replace(proposal, draft=draft, voters=voters, ballots=ballots)


def _moment(record: Record, what: str, shifts: list[Shift]) -> Moment:
    # Setting up an empty purse is of less interest than filling one, so it goes last.
    told = sorted(shifts, key=lambda shift: shift.old is MISSING and not shift.new)
    return Moment(record.input.time, what, record.dice, told)


def _tell_polls(
    past: Chronicle, record: Record, game: Game, shifts: list[Shift]
) -> tuple[int, ...]:
    """Returns the polls that the record opened or closed."""
    told: dict[int, None] = {}
    for effect in record.effects:
        if isinstance(effect, e.PollOpened | e.PollClosed):
            poll = effect.poll
            cause = cause_of(poll.rule, record, past.game, game)
            story = past.polls.get(poll.number) or PollStory(poll, record.seq, cause)
            story.poll, story.seq, told[poll.number] = poll, record.seq, None
            if poll.status == "closed":
                insort(past.closed_polls, poll.number)
            if poll.status == "closed" and (shifts or record.dice):
                story.closing = _moment(record, "closed", shifts)
            past.polls[poll.number] = story
    return tuple(told)
