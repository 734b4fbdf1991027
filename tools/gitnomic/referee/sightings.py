"""Pull requests becoming proposals, being revised and being withdrawn."""

import hashlib
from contextlib import suppress

import msgspec

from gitnomic.engine.trial import Trial, trial
from gitnomic.model.inputs import Command, Propose
from gitnomic.model.problem import Problem, Unavailable
from gitnomic.model.proposal import Draft, Proposal, Pull
from gitnomic.model.record import Refusal
from gitnomic.referee import markup
from gitnomic.referee.desk import Desk, passages_of
from gitnomic.referee.events import Content, Sight, Withdrawal
from gitnomic.referee.ledger import Hindrance, Passage, Tracked
from gitnomic.referee.preview import preview

_EMPTY = Problem("this pull request no longer changes rules/ or proposals/")
_NO_TRIAL = "**The trial run could not be finished.** Read *Files changed* with care."
_HEADS_KEPT = 20


def look_at(desk: Desk, sight: Sight) -> None:
    tracked = desk.ledger.pulls.setdefault(sight.pull, Tracked())
    if tracked.outcome:
        return
    before = msgspec.json.encode(tracked)
    if content := sight.content:
        tracked.hindrance, tracked.why = _judge(desk, sight, content, tracked)
        if content.withheld and sight.head != tracked.head:
            _warn_author(desk, sight, content, tracked)
        tracked.head, tracked.force_pushes = sight.head, sight.force_pushes
        tracked.digest, tracked.commits = content.digest, len(content.commits)
        tracked.merges = content.merges
        proposal = desk.game.proposals.get(tracked.number or 0)
        if proposal and proposal.draft.digest == content.digest:
            tracked.heads = [*dict.fromkeys([*tracked.heads, sight.head])][-_HEADS_KEPT:]
    tracked.closings, tracked.closed = sight.closings, sight.state != "open"
    # Drafts and maintenance are judged afresh by each run, so they are not worth a commit.
    binding = tracked.number is not None or tracked.hindrance == "invalid"
    desk.must_commit |= binding and msgspec.json.encode(tracked) != before


def _warn_author(desk: Desk, sight: Sight, content: Content, tracked: Tracked) -> None:
    """The proposal's comment may not speak of it, and an edit of that would notify nobody."""
    if tracked.head or tracked.hindrance != "invalid":
        warning = Passage(markup.problems(content.problems))
        desk.owe(f"withheld-{sight.pull}-{sight.time}", sight.pull, [warning])
        desk.must_commit = True


def _judge(desk: Desk, sight: Sight, content: Content, tracked: Tracked) -> tuple[Hindrance, str]:
    """Proposes or revises if the head allows it; otherwise says what is in the way."""
    proposal = desk.game.proposals.get(tracked.number or 0)
    submitted = sight.pull in desk.agenda.submitted
    if proposal is None and tracked.hindrance == "refused" and not submitted:
        return "refused", tracked.why
    if proposal is None and not (content.draft or content.problems):
        return "maintenance", ""
    if sight.is_draft:
        return "draft", ""
    if sight.stacked:
        return "stacked", markup.plain(sight.stacked, 100)
    actor = desk.actor(sight.author) if sight.author and not sight.author.bot else None
    unchanged = proposal and content.digest == proposal.draft.digest
    if not (sight.author and actor and actor.playing):
        desk.must_commit = True
        refusal = Refusal("Its author is not a player.", hint="Say /join first.")
        return ("", "") if unchanged else ("refused", markup.refusal(refusal))
    if content.draft is None:
        return "invalid", markup.problems(content.problems or [_EMPTY])
    if proposal and unchanged and _reads_the_same(proposal.draft, content.draft):
        return "", ""
    move = Propose(content.draft, tracked.number, Pull(sight.pull, sight.head))
    record, game = desk.attempt(sight.time, move, sight.author, f"pull:{sight.pull}:{sight.head}")
    if record.refusal and record.refusal.problems and not record.faults:
        return "invalid", markup.problems(record.refusal.problems)
    if record.refusal:
        desk.keep(record, game)
        faults = [passage.text for passage in passages_of(record, replies=False)]
        why = "\n\n".join([markup.refusal(record.refusal), *faults])
        return ("", "") if unchanged else ("refused", why)
    tracked.number = tracked.number or game.last_number
    if not unchanged:
        tracked.heads, tracked.news = [], []
    desk.keep(record, game)
    desk.report(record, sight.pull)
    if tracked.number in game.proposals:
        refresh(desk, tracked, game.proposals[tracked.number])
    return "", ""


def _reads_the_same(old: Draft, new: Draft) -> bool:
    return (old.title, old.text) == (new.title, new.text)


def refresh(desk: Desk, tracked: Tracked, proposal: Proposal) -> None:
    """Works the preview out again if the proposal or the rules have changed."""
    game = desk.game
    rules = [(rule.ref, rule.source, rule.suspended) for _, rule in sorted(game.rules.items())]
    basis = hashlib.sha256(msgspec.json.encode([proposal.draft.digest, rules])).hexdigest()[:16]
    if basis != tracked.basis:
        tracked.preview = _preview(desk, proposal)
        tracked.basis = basis
        desk.must_commit = True


def _preview(desk: Desk, proposal: Proposal) -> str:
    game, draft = desk.game, proposal.draft
    # One proposal that keeps killing the sandbox must not stop the game for everyone.
    with suppress(Unavailable):
        if desk.trials:
            result = desk.sitting.runner.ask(trial, game, draft, proposal.author, proposal.number)
            return preview(game, draft, result)
    return f"{_NO_TRIAL}\n\n{preview(game, draft, Trial())}"


def withdraw(desk: Desk, closing: Withdrawal) -> None:
    tracked = desk.ledger.pulls.get(closing.pull)
    if tracked is None or tracked.number not in desk.game.proposals:
        return
    origin = f"pull:{closing.pull}:closed:{closing.count}"
    record = desk.apply(
        closing.time, Command(f"/withdraw {tracked.number}"), closing.author, origin
    )
    tracked.closings = closing.count
    desk.report(record, closing.pull)
    if record.refusal:
        tracked.news += passages_of(record)[:1]
