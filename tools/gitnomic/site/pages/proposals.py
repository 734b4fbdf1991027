"""Proposals by status, and a page for each."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from gitnomic.engine.outline import Altered
from gitnomic.formats import frontmatter
from gitnomic.formats.text import clean
from gitnomic.model.proposal import Change, Proposal
from gitnomic.site import addresses, prose, redlines
from gitnomic.site.drawing import STATUSES, draw
from gitnomic.site.page import File, Page, leaves, text_file
from gitnomic.site.source import Source
from gitnomic.views import digest, votes
from gitnomic.views.chronicle import Revision, Story

_TITLE = re.compile(r"\A\s*# [^\n]*")
# Search covers the open proposals and this many of the newest.
_SEARCHED = 300


def pages(source: Source) -> Iterator[Page | File]:
    yield from _digest(source)
    stories = [story for _, story in sorted(source.past.stories.items())]
    proposals = [story.proposal for story in stories]
    counts = Counter(proposal.status for proposal in proposals)
    for status in ("", *STATUSES):
        listed = [p for p in proposals if (p.status == status if status else p.status != "open")]
        title = f"Proposals: {STATUSES[status].lower()}" if status else "Proposals"
        for leaf in leaves(listed, f"proposals/{status}/" if status else "proposals/", 200):
            body = draw("proposals.html", source, leaf=leaf, status=status, counts=counts)
            yield Page(leaf.address, leaf.titled(title), "Proposals", body)
    for place in reversed(range(len(stories))):
        story = stories[place]
        searched = story.proposal.status == "open" or place >= len(stories) - _SEARCHED
        before = proposals[place - 1] if place else None
        after = proposals[place + 1] if place + 1 < len(stories) else None
        yield _proposal(source, story, before, after, searched)


def _digest(source: Source) -> Iterator[Page | File]:
    entries, polls = digest.entries(source.game), digest.open_polls(source.game)
    context = prose.Context(source.past.names, source.game.seq)
    shown = [(entry, prose.render(entry.text, context, 3).html) for entry in entries]
    text = clean(digest.plain(source.config.title, entries, polls=polls)) + "\n"
    body = draw("digest.html", source, entries=shown, polls=polls, plain=text)
    outline = [(f"proposal-{entry.number}", f"{entry.label} {entry.title}") for entry in entries]
    outline += [("polls", "Open polls")] if polls else []
    gist = "The open proposals in full, for a mailing list."
    yield Page("digest/", "Digest", "Proposals", body, outline, gist)
    yield text_file("digest.txt", text)


def _words(proposal: Proposal) -> str:
    """The text, without the front matter and the title, which the page shows in its own way."""
    return _TITLE.sub("", frontmatter.split(proposal.draft.text)[2]).strip("\n")


def _whole(proposal: Proposal) -> str:
    direct = [
        f"{c.heading}\n\n{c.body}" for c in proposal.draft.changes if c.file.startswith("rules/")
    ]
    return "\n\n".join([*direct, proposal.draft.text]).strip()


def _shown(change: Change, context: prose.Context) -> tuple[str, str]:
    """The redline of a direct edit, or else the change's own text."""
    if change.kind == "edit":
        return redlines.marked(change.base, change.body), ""
    return "", prose.render(change.body, context, 4).html


def _ready_made(source: Source, story: Story) -> dict[str, str]:
    """The rules that it enacts, by key, if it draws on the library and so does not show them."""
    if not any(change.from_library for change in story.proposal.draft.changes):
        return {}
    trial, names = source.pending.get(story.proposal.number), source.past.names
    pairs: Sequence[Altered | Revision] = trial.altered if trial else story.revisions
    return {
        rule.key: prose.render(rule.text, prose.Context(names, story.seq, rule.book), 4).html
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


def _proposal(
    source: Source, story: Story, before: Proposal | None, after: Proposal | None, searched: bool
) -> Page:
    proposal, words = story.proposal, _words(story.proposal)
    context = prose.Context(source.past.names, story.seq)
    trial = source.pending.get(proposal.number)
    # What came from elsewhere than the text is shown apart, unless a redline shows it already.
    apart = [
        (change, *_shown(change, context))
        for change in proposal.draft.changes
        if change.file != proposal.draft.file or not proposal.draft.text.strip()
        if change.kind == "once" or not (story.revisions or (trial and trial.altered))
    ]
    drafts = [
        (new, redlines.marked(_whole(old), _whole(new))) for old, new in pairwise(story.drafts)
    ]
    body = draw(
        "proposal.html",
        source,
        story=story,
        p=proposal,
        context=context,
        # The rule that decided it went by the id that it had before the decision.
        earlier=prose.Context(source.past.names, story.seq - (proposal.status != "open")),
        text=prose.render(words, context, 3).html,
        apart=apart,
        trial=trial,
        ready_made=_ready_made(source, story),
        drafts=drafts[::-1],
        vote=votes.standing(source.game, proposal),
        ways=_other_ways(source, proposal) if proposal.status == "open" else [],
        before=before,
        after=after,
    )
    title = f"Proposal {proposal.label}: {proposal.title}"
    gist = f"{STATUSES[proposal.status]}, by {proposal.author}.\n\n{words}" if searched else ""
    weight = 1.5 if proposal.status == "open" else 0.5
    return Page(addresses.proposal(proposal.number), title, "Proposals", body, (), gist, weight)
