"""Pull requests becoming proposals, being revised and being withdrawn."""

from gitnomic.model.inputs import Command, Propose
from gitnomic.model.problem import Problem
from gitnomic.model.proposal import Draft, Pull
from gitnomic.model.record import Refusal
from gitnomic.referee.events import Content, PullSeen, Withdrawal, closing_origin
from gitnomic.referee.memory import Hindrance, Passage, Tracked
from gitnomic.referee.plan import mirrors
from gitnomic.referee.plan.planner import Planner, passages_of, refusal_passage
from gitnomic.referee.wording import markup

_EMPTY = Problem("this pull request no longer changes rules/ or proposals/")


def look_at(planner: Planner, seen: PullSeen) -> None:
    tracked = planner.memory.pulls.setdefault(seen.pull, Tracked())
    if tracked.mirror:
        mirrors.look_at(planner, seen, tracked)
    if tracked.outcome or tracked.mirror:
        return
    if content := seen.content:
        tracked.hindrance, tracked.why = _judge(planner, seen, content, tracked)
        if content.withheld and seen.head != tracked.head:
            _warn_author(planner, seen, content, tracked)
        tracked.head, tracked.force_pushes = seen.head, seen.force_pushes
        tracked.digest, tracked.commits = content.digest, len(content.commits)
        tracked.merges, tracked.withheld = content.merges, content.withheld
        proposal = planner.game.proposals.get(tracked.number or 0)
        if proposal and proposal.draft.digest == content.digest:
            tracked.note_head(seen.head)
    tracked.closings, tracked.closed = seen.closings, seen.state != "open"


def _warn_author(planner: Planner, seen: PullSeen, content: Content, tracked: Tracked) -> None:
    """The proposal's comment may not speak of it, and an edit of that would notify nobody."""
    if tracked.head or tracked.hindrance != "invalid":
        warning = Passage(markup.problems(content.problems))
        planner.owe(f"withheld-{seen.pull}-{seen.time}", seen.pull, [warning])


def _judge(
    planner: Planner, seen: PullSeen, content: Content, tracked: Tracked
) -> tuple[Hindrance, str]:
    """Proposes or revises if the head allows it; otherwise says what is in the way."""
    proposal = planner.game.proposals.get(tracked.number or 0)
    submitted = seen.pull in planner.agenda.submitted
    if proposal is None and tracked.hindrance == "refused" and not submitted:
        return "refused", tracked.why
    if proposal is None and not (content.draft or content.problems):
        return "maintenance", ""
    if seen.is_draft:
        return "draft", ""
    if seen.stacked:
        return "stacked", markup.plain(seen.stacked, 100)
    actor = planner.actor(seen.author) if seen.author and not seen.author.bot else None
    unchanged = proposal and content.digest == proposal.draft.digest
    if not (seen.author and actor and actor.playing):
        refusal = Refusal("Its author is not a player.", hint="Say /join first.")
        return ("", "") if unchanged else ("refused", markup.refusal(refusal))
    if content.draft is None:
        return "invalid", markup.problems(content.problems or [_EMPTY])
    if proposal and unchanged and _reads_the_same(proposal.draft, content.draft):
        return "", ""
    move = Propose(content.draft, tracked.number, Pull(seen.pull, seen.head))
    record = planner.apply(seen.time, move, seen.author, f"pull:{seen.pull}:{seen.head}")
    if record.refusal and record.refusal.problems and not record.faults:
        return "invalid", markup.problems(record.refusal.problems)
    if record.refusal:
        faults = [passage.text for passage in passages_of(record, replies=False)]
        why = "\n\n".join([markup.refusal(record.refusal), *faults])
        return ("", "") if unchanged else ("refused", why)
    tracked.number = tracked.number or planner.game.last_number
    if not unchanged:
        tracked.heads, tracked.news, tracked.preview, tracked.basis = [], [], "", ""
    planner.report(record, seen.pull)
    planner.openings[seen.pull] = planner.game
    return "", ""


def _reads_the_same(old: Draft, new: Draft) -> bool:
    return (old.title, old.text) == (new.title, new.text)


def withdraw(planner: Planner, closing: Withdrawal) -> None:
    tracked = planner.memory.pulls.get(closing.pull)
    if tracked is None or tracked.number not in planner.game.proposals:
        return
    origin = closing_origin(closing.pull, closing.count)
    record = planner.apply(
        closing.time, Command(f"/withdraw {tracked.number}"), closing.author, origin
    )
    tracked.closings = closing.count
    planner.report(record, closing.pull)
    if record.refusal:
        tracked.news.append(refusal_passage(record.refusal))
