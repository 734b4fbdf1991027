"""Whether a vote is known to be about given changes. A forge's word for it is not enough."""

from collections.abc import Collection

from gitnomic.referee.events import Ballot, Trail


def on_head(ballot: Ballot, trail: Trail) -> bool:
    """Whether the head has provably held the same changes ever since the vote."""
    if trail.merges or trail.forced >= ballot.time:
        return False
    # A comment names no commit, but a push would have made a second one.
    return ballot.commit == trail.head if ballot.review else trail.commits == 1


def on_revision(ballot: Ballot, trail: Trail, digest: str, heads: Collection[str]) -> bool:
    """Whether a vote cast since the last run is on the revision that was then in play.

    `heads` are the commits known from earlier runs to hold that revision.
    """

    def holds(commit: str) -> bool:
        return commit in heads or trail.digests.get(commit) == digest

    if not trail.spells:
        # A command answers the engine's own comment, which shows the revision in play.
        return not ballot.review or (trail.digest == digest and holds(ballot.commit or trail.head))
    visited = [commit for spell in trail.spells for commit in spell.commits]
    if trail.digest == digest and not all(map(holds, visited[1:])):
        # Other changes were shown for a while, and then taken away again.
        return False
    if ballot.commit and trail.rewritten < ballot.time:
        return holds(ballot.commit)
    # The vote names no commit, or GitHub may have moved it on to a later one. Only force-pushes
    # are dated, so every commit that could have been the head at that moment must be right.
    shown = [
        commit
        for spell in trail.spells
        if spell.start <= ballot.time <= (spell.end or ballot.time)
        for commit in spell.commits
    ]
    explained = not ballot.commit or holds(ballot.commit) or ballot.commit in visited[1:]
    return explained and all(map(holds, shown))
