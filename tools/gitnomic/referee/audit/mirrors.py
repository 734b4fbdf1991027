"""The pull requests that the referee opened. The log does not name them, and the memory does."""

from pathlib import Path

from gitnomic.model.problem import Problem
from gitnomic.referee.audit.findings import Findings
from gitnomic.referee.clone import Clone
from gitnomic.referee.memory import MEMORY, Memory, every_decided_pull
from gitnomic.referee.observe.mirrors import blob_shown
from gitnomic.referee.wording.mirrors import branch_of, is_shown_by


def claimed(root: Path, memory: Memory) -> dict[int, int]:
    """The pull request that each proposal is said to have, if only as a mirror."""
    known = {pull: t.number for pull, t in memory.pulls.items() if t.mirror and t.number}
    return {number: pull for pull, number in (every_decided_pull(root) | known).items()}


def check(findings: Findings, clone: Clone) -> None:
    """Holds each claim against the forge, and notes the head of one that has never moved."""
    for number, life in findings.lives.items():
        pull = findings.snapshot.pulls.get(number)
        if not (life.mirrored and pull):
            continue
        if pull.branch != branch_of(life.number):
            message = f"the referee did not open #{number} for proposal {life.number}"
            findings.verdict.problems.append(Problem(message, MEMORY, 1))
        elif len(life.sightings) == 1 and (base := clone.repo.resolve(f"{pull.head}^")):
            blob = blob_shown(clone.repo, pull.head, life.number, onto=base)
            if is_shown_by(life.mirrored, blob) and clone.repo.holds("HEAD", base):
                life.head = pull.head
