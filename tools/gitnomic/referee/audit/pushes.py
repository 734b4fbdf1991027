"""When each commit reached the game's branch. Git's dates are the host's word; these are not."""

from bisect import bisect_left
from collections.abc import Mapping

from gitnomic.beacon.rounds import due
from gitnomic.forges.snapshot import Push
from gitnomic.model import clock
from gitnomic.model.config import BeaconConfig
from gitnomic.model.problem import Problem
from gitnomic.play.checks.batches import sealed_in
from gitnomic.play.checks.verdict import Verdict
from gitnomic.store.history import History
from gitnomic.store.repo import Repo

# How far the clock of a machine that plays from a clone may be ahead of the forge's.
_SKEW = 5 * clock.MINUTE


def in_history(verdict: Verdict, repo: Repo, pushes: list[Push]) -> list[Push]:
    """The pushes that this clone has. One that it lacks, before one that it has, was undone."""
    known = set(repo.text("rev-list", "HEAD").split())
    places = [place for place, push in enumerate(pushes) if push.after in known]
    for push in pushes[places[0] : places[-1]] if places else ():
        if push.after not in known:
            when = clock.iso(push.time)
            message = f"the history was rewritten: it lacks {push.after[:12]}, pushed at {when}"
            verdict.problems.append(Problem(message))
    if pushes and pushes[-1].after not in known:
        verdict.unchecked.append(
            "the forge has commits that this clone lacks; `git pull` brings them"
        )
    return [pushes[place] for place in places]


def check_clock(verdict: Verdict, history: History, pushes: list[Push]) -> None:
    """A log that runs ahead lets deadlines pass before players have had their time."""
    for push in pushes:
        if (stage := history.stage(push.after)).time > push.time + _SKEW:
            times = f"is dated {clock.iso(stage.time)}, and was pushed at {clock.iso(push.time)}"
            verdict.problems.append(Problem(f"record {stage.seq}: it {times}"))
            return


def check_batches(
    verdict: Verdict,
    repo: Repo,
    history: History,
    pushes: list[Push],
    rolled: Mapping[tuple[int, int], BeaconConfig],
) -> None:
    """`rolled` has the beacon of each batch that gave dice, by its first record and its round."""
    sealed, times = sealed_in(history), {push.after: push.time for push in reversed(pushes)}
    for (first, number), beacon in rolled.items():
        batch, what = sealed.get((first, number)), f"record {first}: its batch for round {number}"
        # The oldest commit of a shallow clone need not be the one that sealed it.
        batch = batch if batch and batch.commit != history.commits[0] else None
        time = batch and (times.get(batch.commit) or _arrival(repo, pushes, batch.commit))
        if not time:
            verdict.unchecked.append(f"{what} was pushed at a time that the forge does not show")
        elif time >= due(beacon, number):
            late = (
                f"at {clock.iso(time)}, and the round was known at {clock.iso(due(beacon, number))}"
            )
            verdict.problems.append(Problem(f"{what} reached the forge {late}"))


def _arrival(repo: Repo, pushes: list[Push], commit: str) -> int:
    """The time of the push that brought the commit with later ones; 0 if that is not known."""
    place = bisect_left(pushes, True, key=lambda push: repo.holds(push.after, commit))
    is_known = (
        pushes[place:] and pushes[place].before and not repo.holds(pushes[place].before, commit)
    )
    return pushes[place].time if is_known else 0
