"""What search knows of the game: each page's words, and the names that lead straight to it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gitnomic.formats import frontmatter
from gitnomic.formats.examples import apart, words_of
from gitnomic.model.proposal import Proposal
from gitnomic.model.rule import Rule
from gitnomic.site import addresses, proposal_text
from gitnomic.site.drawing import STATUSES
from gitnomic.site.page import Page
from gitnomic.site.pages import form, present
from gitnomic.site.source import Source
from gitnomic.views import digest
from gitnomic.views.rulebook import rule_name

# Of each kind that only grows, this many of the newest have their words indexed.
_NEWEST = 300
_NUMBERED = re.compile(r"(?m)^\w+ \d+\b")
_BARE_NUMBER = re.compile(r"\d\w*$")
_IN_FORCE, _OPEN, _USUAL, _OVER = 3, 1.5, 1, 0.5


@dataclass(frozen=True)
class Known(Page):
    """Typing one of `names` puts it first. `loosely` are names to which others have more right."""

    names: Sequence[str] = ()
    loosely: Sequence[str] = ()


class Run(NamedTuple):
    """Pages that are numbered without a gap. In `address`, `{}` stands for the number."""

    noun: str
    address: str
    first: int
    last: int


def pages(source: Source) -> Iterator[Page]:
    """The pages that search can find, with no bodies. What matters most comes first."""
    for page in present.searched(source):
        # A line of Home that opens with a thing's number, as an open case does, answers to that.
        numbered = () if page.address else _NUMBERED.findall(page.gist)
        yield Known(**vars(page), loosely=numbered)
    yield from form.searched(source)
    yield _known("players/", "Players", "Standings, scores and charts.")
    yield _known("digest/", "Digest", "The open proposals in full, for a mailing list.")
    yield _known("versions/", "Versions", "The history of the rulebook, with every old version.")
    yield _known("events/", "Events", "The history of the game: all that was announced.")
    yield _known("judgements/", "Judgements", "Open cases, and each judgement that was given.")
    yield _known("repealed/", "Repealed rules", "The rules that are no longer in force.")
    for rule in source.game.rules.values():
        yield _rule(source, rule, words_of(rule), rule_name(rule), _IN_FORCE)
    for name in source.game.roster:
        words = "Player: scores, ledger and proposals."
        yield _known(addresses.player(name), name, words, _USUAL, f"Player {name}")
    for kind in (_proposals, _polls, _judgements, _rounds, _repealed):
        yield from kind(source)


def runs(source: Source) -> list[Run]:
    """A few bytes that find every numbered page, however old, by its number."""
    past, present_round = source.past, len(source.past.rounds)
    return [
        *(Run("Proposal", "proposals/{}/", *ends) for ends in _stretches(past.numbers)),
        Run("Poll", "polls/{}/", 1, source.game.last_poll),
        Run("Judgement", "judgements/{}/", 1, len(past.judgements)),
        Run("Round", "rounds/{}/", 1, present_round - 1),
        Run("Round", "", present_round, present_round),
    ]


def _stretches(numbers: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The ends of each run among numbers that rise. Within a run, number less place is the same."""
    places, start = range(len(numbers)), 0
    while start < len(numbers):
        end = bisect_right(places, numbers[start] - start, key=lambda at: numbers[at] - at)
        yield numbers[start], numbers[end - 1]
        start = end


def _known(address: str, title: str, words: str, weight: float = _USUAL, *names: str) -> Known:
    return Known(address, title, "", "", gist=words, weight=weight, names=names)


def _rule(source: Source, rule: Rule, words: str, title: str, weight: float) -> Known:
    past, in_force = source.past, rule.key in source.game.rules
    former = past.former_refs(rule)
    names: list[str] = []
    loosely: list[str] = []
    for ref in (rule.ref, *former):
        # A number that has been used again means the last rule that had it.
        is_last = past.names.holders[ref.casefold()][-1][1] == rule.key
        (names if is_last or (in_force and ref == rule.ref) else loosely).append(f"Rule {ref}")
    # Where the ids are like M-1 or pieces/1, people still say "Rule 1".
    shorter = {rule.id, *_BARE_NUMBER.findall(rule.id)} - {rule.ref}
    loosely += [f"Rule {ref}" for ref in sorted(shorter)]
    words = f"Formerly {', '.join(former)}.\n\n{words}" if former else words
    address = addresses.rule(rule.key)
    return Known(address, title, "", "", gist=words, weight=weight, names=names, loosely=loosely)


def _repealed(source: Source) -> Iterator[Page]:
    gone = sorted(source.past.repeals(), key=lambda end: -end.seq)
    for place, end in enumerate(gone):
        words = words_of(end.rule) if place < _NEWEST else ""
        yield _rule(source, end.rule, words, f"{rule_name(end.rule)} (repealed)", _OVER)


def _proposals(source: Source) -> Iterator[Page]:
    written = {entry.number: entry.text for entry in digest.entries(source.game)}
    for number in sorted({*written, *source.past.numbers[-_NEWEST:]}, reverse=True):
        proposal = source.past.proposal(number)
        byline = f"{STATUSES[proposal.status]}, by {proposal.author}."
        yield _known(
            addresses.proposal(number),
            proposal_text.title(proposal),
            f"{byline}\n\n{_words(proposal, written.get(number))}",
            _OPEN if number in written else _OVER,
        )


def _words(proposal: Proposal, written: str | None) -> str:
    """Its own text, and the changes that came from the library or from edits of the rule files."""
    own = proposal_text.words(proposal.draft)
    if written is not None:
        # That has the settings filled in, so it reads as the page does. Repeats would show twice.
        return "\n\n".join(dict.fromkeys(f"{written}\n\n{apart(own)[0]}".split("\n\n")))
    others = proposal_text.from_elsewhere(proposal.draft)
    return "\n\n".join([own, *(f"{c.heading}\n\n{frontmatter.split(c.body)[2]}" for c in others)])


def _polls(source: Source) -> Iterator[Page]:
    game, stories = source.game, source.past.polls
    newest = range(game.last_poll - _NEWEST + 1, game.last_poll + 1)
    for number in sorted({*game.polls, *filter(stories.__contains__, newest)}, reverse=True):
        poll = stories[number].poll
        yield _known(
            addresses.poll(number),
            f"Poll {number}: {poll.question}",
            f"{poll.status.capitalize()}: {', '.join(poll.options)}\n\n{poll.reason}",
            _OPEN if poll.status == "open" else _OVER,
        )


def _judgements(source: Source) -> Iterator[Page]:
    for judgement in reversed(source.past.judgements[-_NEWEST:]):
        name = f"Judgement {judgement.number}"
        title = name if judgement.title == name else f"{name}: {judgement.title}"
        yield _known(addresses.judgement(judgement.number), title, judgement.text)


def _rounds(source: Source) -> Iterator[Page]:
    for past in reversed(source.past.rounds[:-1][-_NEWEST:]):
        result = f"Won by {', '.join(past.winners)}." if past.winners else "No winner."
        yield _known(addresses.past_round(past.number), past.name, f"{result} {past.reason}")
