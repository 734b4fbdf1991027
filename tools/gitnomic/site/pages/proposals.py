"""Proposals by status, and a page for each."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from gitnomic.engine.outline import Altered
from gitnomic.formats.text import clean
from gitnomic.model.proposal import Change, Proposal
from gitnomic.model.rule import Rule, defines
from gitnomic.site import addresses, proposal_text, prose, redlines
from gitnomic.site.drawing import STATUSES, draw
from gitnomic.site.page import File, Leaf, Page, text_file
from gitnomic.site.routes import Numbered, One, Paged, Route, everything
from gitnomic.site.source import Source
from gitnomic.views import digest, votes
from gitnomic.views.episodes import Revision, Story


def pages(source: Source) -> Iterator[Page | File]:
    return everything(routes(source))


def routes(source: Source) -> Iterator[Route]:
    past = source.past
    yield One("digest/", partial(_digest, source))
    yield One("digest.txt", lambda: text_file("digest.txt", _plain_digest(source)))
    by_status = {**past.by_status, "open": sorted(source.game.proposals)}
    yield Paged(past.decided, "proposals/", 200, partial(_listed, source, by_status, ""))
    for status in STATUSES:
        listed = partial(_listed, source, by_status, status)
        yield Paged(by_status.get(status, []), f"proposals/{status}/", 200, listed)
    yield Numbered("proposals/", past.stories, partial(_proposal, source))


def _listed(source: Source, by_status: dict[str, list[int]], status: str, leaf: Leaf[int]) -> Page:
    counts = Counter({kind: len(numbers) for kind, numbers in by_status.items()})
    shown = leaf.mapped(source.past.proposal)
    body = draw("proposals.html", source, leaf=shown, status=status, counts=counts)
    title = f"Proposals: {STATUSES[status].lower()}" if status else "Proposals"
    return Page(leaf.address, leaf.titled(title), "Proposals", body)


def _digest(source: Source) -> Page:
    entries, polls = digest.entries(source.game), digest.open_polls(source.game)
    context = prose.Context(source.past.names, source.game.seq)
    shown = [(entry, source.memo.render(entry.text, context, 3).html) for entry in entries]
    body = draw("digest.html", source, entries=shown, polls=polls, plain=_plain_digest(source))
    outline = [(f"proposal-{entry.number}", f"{entry.label} {entry.title}") for entry in entries]
    outline += [("polls", "Open polls")] if polls else []
    return Page("digest/", "Digest", "Proposals", body, outline)


def _plain_digest(source: Source) -> str:
    entries, polls = digest.entries(source.game), digest.open_polls(source.game)
    return clean(digest.plain(source.config.title, entries, polls=polls)) + "\n"


def _text(source: Source, proposal: Proposal, context: prose.Context) -> str:
    """Its anchors name its revision, so that they outlast the next."""
    # An open proposal's page is drawn again at each vote.
    render = source.memo.render if proposal.number in source.game.proposals else prose.render
    return render(
        proposal_text.words(proposal.draft), context, 3, f"text-{proposal.revision}:"
    ).html


def _suspects(source: Source, story: Story) -> list[Rule]:
    """The rules that could sway its count, for a log that does not say which did."""
    past, is_open = source.past, story.proposal.status == "open"
    rules = past.versions[bisect_left(past.version_seqs, story.seq + is_open) - 1].rules.values()
    return [r for r in rules if defines(r, "adjust_tally") or defines(r, "answer_weight")]


def _whole(proposal: Proposal) -> str:
    direct = [
        f"{c.heading}\n\n{c.body}" for c in proposal.draft.changes if c.file.startswith("rules/")
    ]
    return "\n\n".join([*direct, proposal.draft.text]).strip()


def _shown(change: Change, context: prose.Context) -> tuple[str, str]:
    """The redline of a direct edit, or else the change's own text."""
    if change.kind == "edit":
        return redlines.marked_prose(change.base, change.body), ""
    return "", prose.render(change.body, context, 4).html


def _ready_made(source: Source, story: Story) -> dict[str, str]:
    """The rules that it enacts, by key, if it draws on the library and so does not show them."""
    if not any(change.from_library for change in story.proposal.draft.changes):
        return {}
    trial, names = source.pending.get(story.proposal.number), source.past.names
    pairs: Sequence[Altered | Revision] = trial.altered if trial else story.revisions
    return {
        rule.key: prose.render(
            prose.of_rule(rule), prose.Context(names, story.seq, rule.book), 4
        ).html
        for rule in (pair.rule for pair in pairs if not pair.before)
    }


def _other_ways(source: Source, proposal: Proposal) -> list[tuple[str, str]]:
    """The rules' own choices and `/unvote`, each with the proposal's number filled in."""
    found = []
    for usage in source.usages:
        verb, *words = usage.usage.split()
        is_choice = verb == "/vote" and usage.rule and not proposal.draft.emergency
        if is_choice or (verb == "/unvote" and not usage.rule and source.game.format > 1):
            found.append((" ".join([verb, str(proposal.number), *words[1:]]), usage.help))
    return found


def _proposal(source: Source, number: int) -> Page:
    past, story = source.past, source.past.stories[number]
    proposal, place = story.proposal, bisect_left(past.numbers, number)
    context = prose.Context(source.past.names, story.seq)
    trial, vote = source.pending.get(number), votes.standing(source.game, proposal)
    # What came from elsewhere than the text is shown apart, unless a redline shows it already.
    apart = [
        (change, *_shown(change, context))
        for change in proposal_text.from_elsewhere(proposal.draft)
        if change.kind == "once" or not (story.revisions or (trial and trial.altered))
    ]
    drafts = [
        (new, redlines.marked_prose(_whole(old), _whole(new)), _text(source, old, context))
        for old, new in pairwise(story.drafts)
    ]
    body = draw(
        "proposal.html",
        source,
        story=story,
        p=proposal,
        context=context,
        # The rule that decided it went by the id that it had before the decision.
        earlier=prose.Context(source.past.names, story.seq - (proposal.status != "open")),
        text=_text(source, proposal, context),
        apart=apart,
        trial=trial,
        ready_made=_ready_made(source, story),
        drafts=drafts[::-1],
        vote=vote,
        suspects=_suspects(source, story)
        if vote.is_weighed and not proposal.standing.sways
        else [],
        ways=_other_ways(source, proposal) if proposal.status == "open" else [],
        before=past.proposal(past.numbers[place - 1]) if place else None,
        after=past.proposal(past.numbers[place + 1]) if place + 1 < len(past.numbers) else None,
    )
    return Page(addresses.proposal(number), proposal_text.title(proposal), "Proposals", body)
