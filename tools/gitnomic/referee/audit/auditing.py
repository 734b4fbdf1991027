"""Going through the log and the forge side by side."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

from gitnomic.forges.interface import Witness
from gitnomic.model.config import BeaconConfig, Config, owner_of
from gitnomic.model.effects import Opened
from gitnomic.model.game import Game
from gitnomic.model.inputs import Checkpoint, Due, Propose
from gitnomic.play.checks.releases import Releases
from gitnomic.play.checks.verdict import Verdict
from gitnomic.play.runner import Runner
from gitnomic.referee.audit import mirrors, pushes, settings
from gitnomic.referee.audit.commands import voted_on
from gitnomic.referee.audit.comments import Comments
from gitnomic.referee.audit.findings import LAG, Findings, Life, Logged
from gitnomic.referee.audit.proposals import Proposals
from gitnomic.referee.audit.votes import Votes
from gitnomic.referee.clone import Clone
from gitnomic.referee.events import Ballot, Batch, CommandSeen, CommentSeen, message_of
from gitnomic.referee.memory import MEMORY, Memory, read_file
from gitnomic.referee.observe.reading import Reader
from gitnomic.store import log
from gitnomic.store.files import read_config
from gitnomic.store.history import History
from gitnomic.store.state_files import SEALED
from gitnomic.store.store import steady

_NEVER = float("inf")


class _Survey:
    """What must be known of the whole log before the forge is asked."""

    def __init__(self, root: Path, config: Config, claimed: Mapping[int, int]) -> None:
        self.pulls: set[int] = set()
        self.lives: dict[int, Life] = {}
        self.messages: set[str] = set()
        self.batches: dict[tuple[int, int], BeaconConfig] = {}
        # The time of the last record, and of the last move from the forge.
        self.time = self.latest = 0
        self.referee, source = "", None
        for record, _, _ in log.entries(root):
            given, source = record.input, record.input.dice or source
            self.messages.add(message_of(given.origin))
            self.time, self.referee = given.time, given.referee or self.referee
            self.latest = given.time if given.account else self.latest
            if isinstance(given.move, Propose) and given.move.pull:
                self.pulls.add(given.move.pull.number)
            for proposal in (e.proposal for e in record.effects if isinstance(e, Opened)):
                if pull := proposal.pull:
                    life = self.lives.setdefault(pull.number, Life(proposal.number, pull.head))
                    life.sightings.append(given.time)
                elif mirror := claimed.get(proposal.number):
                    self.pulls.add(mirror)
                    first = Life(proposal.number, "", mirrored=proposal)
                    self.lives.setdefault(mirror, first).sightings.append(given.time)
            for proposal in record.closed:
                number = proposal.pull.number if proposal.pull else claimed.get(proposal.number, 0)
                if number in self.lives:
                    self.lives[number].closed = given.time
            if record.dice and (seed := record.dice.seed).source == "beacon":
                beacon = source.beacon if source else config.beacon
                self.batches[record.seq - seed.place, seed.round] = beacon


def audit(
    root: Path, forge: Witness, token: str, verdict: Verdict, reviews_last: bool = True
) -> None:
    """Adds to the verdict on a log that replays. `reviews_last` unless one can be deleted."""
    clone, history, config = Clone(root, forge.web_url, token), History(root), read_config(root)
    with steady(root), Runner() as runner:
        clone.fetch()
        memory = read_file(root, MEMORY, Memory) or Memory()
        survey = _Survey(root, config, mirrors.claimed(root, memory))
        batch = read_file(root, SEALED, Batch)
        snapshot = forge.past(frozenset(survey.pulls))
        verdict.confirmed = 0
        verdict.unchecked += snapshot.warnings
        # The cursor is the host's word, but a run that logged one move has seen all before it.
        horizon = max(min(memory.cursor, survey.time), survey.latest - LAG)
        horizon = (
            min([horizon, *(event.time for event in batch.agenda.events)]) if batch else horizon
        )
        findings = Findings(
            verdict, snapshot, memory, survey.lives, horizon, config.referee or survey.referee
        )
        votes = Votes(findings, can_be_deleted=not reviews_last)
        comments = Comments(findings, votes, runner, survey.messages)
        proposals = Proposals(findings, clone, history, Reader(runner))
        mirrors.check(findings, clone)
        check_settings = partial(settings.check, findings, history, owner_of(forge.repo))
        _go_through(root, findings, votes, comments, proposals, check_settings)
        comments.finish(set(_waiting(memory, batch)))
        votes.finish()
        proposals.finish()
        listed = forge.pushes(clone.branch)
        if listed is None:
            verdict.unchecked.append("the forge does not show when each commit was pushed")
        known = pushes.in_history(verdict, clone.repo, listed or [])
        if config.dice.source != "rehearsal":
            pushes.check_clock(verdict, history, known)
        pushes.check_batches(verdict, clone.repo, history, known, survey.batches)


def _go_through(
    root: Path,
    findings: Findings,
    votes: Votes,
    comments: Comments,
    proposals: Proposals,
    check_settings: Callable[[Logged], None],
) -> None:
    game, releases, origins = Game(), Releases(), set[tuple[str, int | None]]()
    last_read = 0
    for record, file, line in log.entries(root):
        releases.see(game, record)
        at, given = Logged(record, game, file, line, releases.is_earlier), record.input
        after, kind = log.folded(game, record, file, line), given.origin.partition(":")[0]
        # A vote on several proposals is logged once for each.
        once = given.origin, None if kind == "review" else voted_on(given.move)
        comments.advance(game, comments.order_of(given.origin, given.time))
        votes.advance(game, given.time)
        if isinstance(given.move, Due | Checkpoint):
            pass
        elif kind not in ("comment", "issue", "review", "pull"):
            findings.gaps.append((last_read, given.time))
            if given.account:
                findings.wrong(at, "it is logged as from the forge, and names nothing there")
            else:
                findings.doubt(at, f"{given.actor or 'someone'} made it from another front end")
        elif once in origins:
            findings.wrong(at, "this move was made once, and is logged again")
        elif kind == "pull":
            proposals.see(at)
            votes.see_sighting(at)
        elif kind == "review":
            votes.see(at)
        else:
            comments.see(at, after)
        if given.account:
            last_read = given.time
            check_settings(at)
        # One head may be offered again, after a refusal or another head.
        origins.update([] if kind == "pull" and isinstance(given.move, Propose) else [once])
        game = after
    comments.advance(game, (_NEVER, _NEVER))
    votes.advance(game, _NEVER)


def _waiting(memory: Memory, batch: Batch | None) -> Iterator[int]:
    """The comments whose commands wait for dice, or for their pull request to be looked at."""
    for event in (*memory.held, *((*batch.agenda.events, *batch.agenda.held) if batch else ())):
        command = event.order if isinstance(event, Ballot) else event
        if isinstance(command, CommentSeen | CommandSeen):
            yield command.id if isinstance(command, CommentSeen) else command.comment
