"""A batch that was sealed here and never reached `origin`.

Its round binds nobody, and by now may be known. Pushing it late would let whoever runs the server
keep only the rolls that they like, so it is sealed afresh, and the first seal leaves no trace.
"""

from pathlib import Path

import msgspec
from msgspec.structs import replace

from gitnomic.beacon.rounds import due
from gitnomic.referee.events import Batch
from gitnomic.referee.memory import encode, read_file
from gitnomic.referee.scribe import round_for
from gitnomic.referee.serving.intake import commit_of
from gitnomic.store import landing
from gitnomic.store.committer import Committer
from gitnomic.store.files import read_config
from gitnomic.store.repo import Repo
from gitnomic.store.state_files import SEALED


def unsent(root: Path, repo: Repo, upstream: str) -> Batch | None:
    """The checkout's batch, unless the commit `upstream` has it too."""
    batch = read_file(root, SEALED, Batch)
    blob = batch and upstream and repo.entries(upstream, SEALED).get(SEALED)
    if batch and blob:
        theirs = msgspec.json.decode(repo.blob(blob), type=Batch)
        return None if (theirs.first, theirs.round) == (batch.first, batch.round) else batch
    return batch


def renew(repo: Repo, batch: Batch, upstream: str, now: float) -> None:
    """Names a later round, unless there is still time to push. HEAD must hold `upstream`."""
    beacon = read_config(repo.root).beacon
    if due(beacon, batch.round) - now >= beacon.lead / 2:
        return
    head = repo.text("rev-parse", "HEAD")
    described = repo.text("log", "-1", "--format=%H %P%n%B", "--", SEALED)
    commits, _, message = described.partition("\n")
    sealing, *parents = commits.split()
    if upstream and not repo.holds(sealing, upstream):
        parents.append(upstream)
    committer = Committer(repo, head)
    committer.begin(message, int(now))
    committer.write({SEALED: encode(replace(batch, round=round_for(beacon, batch.agenda, now)))})
    renewed = commit_of(repo, f"{committer.finish()}^{{tree}}", parents, message)
    landing.land(repo, head, renewed, committer.files)
