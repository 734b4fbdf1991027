"""The file that a decided proposal leaves in `proposals/`.

`verify` compares these files with the log, so their layout is part of the game's format.
"""

import re

from gitnomic.formats.markdown import fenced
from gitnomic.model import clock, values
from gitnomic.model import effects as e
from gitnomic.model.proposal import Proposal
from gitnomic.model.record import Record


def path_of(number: int) -> str:
    return f"proposals/{number // 100 * 100:04}/{number:04}.md"


def render(proposal: Proposal, record: Record) -> str:
    standing, draft = proposal.standing, proposal.draft
    front = {
        "number": proposal.number,
        "revision": proposal.revision,
        "title": proposal.title,
        "author": proposal.author,
        "status": proposal.status,
        "rule": standing.rule,
        "reason": standing.reason,
        "opened": clock.iso(proposal.opened),
        "decided": clock.iso(proposal.closed or proposal.opened),
        "record": record.seq,
        "voters": proposal.voters,
        "votes": proposal.votes,
        "tally": standing.tally,
    }
    if proposal.spoken:
        front |= {"cast": proposal.cast, "reasons": proposal.reasons}
    # JSON is YAML too, and no title can break out of it.
    lines = ["---", *(f"{name}: {values.show(value)}" for name, value in front.items()), "---"]
    title = re.sub(r"([\\`*_\[\]<>&#!|~$])", r"\\\1", proposal.title)
    lines += ["", f"# Proposal {proposal.label}: {title}"]
    if draft.text.strip():
        lines += ["", "## Text", "", fenced(draft.text, "markdown")]
    lines += ["", "## Changes", "", fenced("\n".join(c.heading for c in draft.changes), "text")]
    for change in draft.changes:
        if change.file.startswith("rules/") and change.body:
            lines += ["", fenced(change.body, "markdown")]
    done = [line for effect in record.effects if (line := _effect(effect))]
    if record.dice:
        done += [f"rolled {result} on a die of {sides}" for sides, result in record.dice.rolls]
    if done:
        lines += ["", "## Effects", "", fenced("\n".join(done), "text")]
    return "\n".join(lines) + "\n"


def _effect(effect: e.Effect) -> str:
    cause = f"  ({effect.by})" if effect.by else ""
    match effect:
        case e.Written(rule):
            return f"rule {rule.ref} is at revision {rule.revision}{cause}"
        case e.Repealed(key):
            return f"rule {key} is repealed{cause}"
        case e.Put(path, value):
            return f"{values.dotted(path)} = {values.show(value)[:300]}{cause}"
        case e.Drop(path):
            return f"{values.dotted(path)} is removed{cause}"
        case e.Tasked():
            return "the referee has a task"
        case e.RoundEnded(winners):
            return f"the round ends; winners: {', '.join(winners) or 'none'}{cause}"
        case e.Ended(winners):
            return f"the game ends; winners: {', '.join(winners) or 'none'}{cause}"
    return ""
