"""The open proposals and polls as a digest, for a mailing list or a page."""

from collections.abc import Sequence
from dataclasses import dataclass

from gitnomic.formats.examples import apart
from gitnomic.formats.rewrite import brought
from gitnomic.formats.rulefile import read_rule
from gitnomic.formats.text import one_line, plural
from gitnomic.model import clock
from gitnomic.model.game import Game
from gitnomic.model.poll import Poll
from gitnomic.model.proposal import Change, Proposal
from gitnomic.model.rule import fill

_DIVIDER = "-" * 60


@dataclass(frozen=True)
class DigestItem:
    """`type` and `changed` are the rules' words, from the proposal's notes of those names."""

    number: int
    label: str
    title: str
    type: str
    author: str
    changed: str
    closes: str
    text: str


def entries(game: Game) -> list[DigestItem]:
    return [_entry(game, proposal) for _, proposal in sorted(game.proposals.items())]


def open_polls(game: Game) -> list[Poll]:
    return [poll for _, poll in sorted(game.polls.items())]


def _entry(game: Game, proposal: Proposal) -> DigestItem:
    kind = proposal.notes.get("type") or proposal.draft.meta.get("type") or ""
    deadline = proposal.standing.deadline
    return DigestItem(
        number=proposal.number,
        label=f"{proposal.number}/{proposal.revision}",
        title=proposal.title,
        type="Emergency" if proposal.draft.emergency else one_line(str(kind)),
        author=proposal.author,
        changed=one_line(str(proposal.notes.get("changed") or clock.readable(proposal.revised))),
        closes="" if deadline is None else clock.readable(deadline),
        text="\n\n".join(_written(game, change) for change in proposal.draft.changes),
    )


def _written(game: Game, change: Change) -> str:
    """From the change and not the file, which may only name a library proposal or be no file."""
    if change.kind == "edit":
        rule, _ = read_rule(change.body, change.book, change.rule)
        prose, code = rule.text, rule.code
    else:
        body, old = brought(change), game.rules.get(change.key)
        settings = {**(old.settings if old else {}), **(body.front.get("settings") or {})}
        prose, code = fill(body.prose, settings), body.code
    lines = sum(len(block.text.splitlines()) for block in code)
    aside = f"(With {plural(lines, 'line')} of code.)" if lines else ""
    return "\n\n".join(filter(None, (f"## {change.heading}", apart(prose)[0], aside)))


def plain(
    title: str, found: list[DigestItem], brief: bool = False, polls: Sequence[Poll] = ()
) -> str:
    count = plural(len(found), "open proposal") if found else "no open proposals"
    count += f", {plural(len(polls), 'open poll')}" if polls else ""
    lines = [f"{title}: {count}"]
    for entry in found:
        lines += ["", _DIVIDER, f"Proposal {entry.label}: {entry.title}", _byline(entry)]
        lines += [f"Last modified on {entry.changed}"]
        lines += [f"Voting ends {entry.closes}"] if entry.closes else []
        # Indented, so that no player's text can pass for the head of another proposal.
        lines += [] if brief else ["", *(f"    {n}".rstrip() for n in entry.text.splitlines())]
    for poll in polls:
        lines += ["", _DIVIDER, f"Poll {poll.number}: {one_line(poll.question)}"]
        lines += [f"Answers are due by {clock.readable(poll.deadline)}"]
        lines += [] if brief else ["", *(f"    {line}" for line in _asking(poll))]
    return "\n".join([*lines, _DIVIDER] if found or polls else lines)


def _asking(poll: Poll) -> list[str]:
    waiting = ", ".join(poll.yet_to_answer)
    lines = [*map(poll.command, poll.options), poll.help, waiting and f"Yet to answer: {waiting}"]
    return [one_line(line) for line in lines if line]


def _byline(entry: DigestItem) -> str:
    what = f"{entry.type} Proposal".strip()
    return f"{'An' if what[0] in 'AEIOUaeiou' else 'A'} {what} by {entry.author}"
