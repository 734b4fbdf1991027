"""The life of a proposal: opening, revising, voting and closing."""

from msgspec import UNSET
from msgspec.structs import replace

from gitnomic.engine import adoption, choices, polls, rounds, script_values, voting
from gitnomic.engine.run import Refuse, Run, refuse
from gitnomic.model import limits, values
from gitnomic.model.effects import Closed, Headline, Opened, Said, Voted
from gitnomic.model.game import Game
from gitnomic.model.inputs import Propose
from gitnomic.model.proposal import Cast, Choice, Draft, Proposal, Standing, Status
from gitnomic.model.values import Json

_NO_CHANGE = "This proposal would change nothing in the game as it stands."
_ENDINGS = {
    "adopted": "is adopted",
    "rejected": "is rejected",
    "no-quorum": "fails for want of a quorum",
    "withdrawn": "is withdrawn",
    "void": "is void",
}


def headline(proposal: Proposal) -> Said:
    """The kernel's announcement that a proposal has been made, revised or closed."""
    number, author, standing = proposal.number, proposal.author, proposal.standing
    if proposal.status != "open":
        cited = f" (rule {standing.rule})" if standing.rule else ""
        text = f"Proposal {proposal.label} {_ENDINGS[proposal.status]}{cited}. {standing.reason}"
        return Said(text.strip(), "news", headline=Headline(number, "closed"))
    if proposal.revision:
        text = f"{author} revises proposal {proposal.label}. Only votes against it still stand."
        return Said(text, "news", headline=Headline(number, "revised"))
    text = f"{author} makes proposal {number}: {proposal.title}"
    return Said(text, "news", headline=Headline(number, "made"))


def open_proposal(run: Run, number: int) -> Proposal:
    if number not in run.game.proposals:
        refuse(f"Proposal {number} is not open.", open_now(run))
    return run.game.proposals[number]


def open_now(run: Run) -> str:
    listed = ", ".join(map(str, list(run.game.proposals)[:20]))
    return f"Open now: {listed}." if listed else "No proposal is open."


def tell(run: Run, event: str, proposal: Proposal, *args: Json) -> None:
    """Rules hear nothing of an emergency proposal, so a broken one cannot get in its way."""
    if not proposal.draft.emergency and run.hooks(f"on_{event}"):
        run.react(event, script_values.of_proposal(run.game, proposal), *args)


def guard(run: Run, name: str, proposal: Proposal, *args: Json) -> None:
    if not proposal.draft.emergency and run.hooks(f"guard_{name}"):
        run.guard(name, script_values.of_proposal(run.game, proposal), *args)


def next_number(run: Run, emergency: bool) -> int:
    usual = run.game.last_number + 1

    def accept(answer: Json) -> int:
        if not usual <= script_values.integer(answer, "a proposal's number") < 10**9:
            raise ValueError(f"the next proposal's number must be {usual} or more")
        return int(answer)

    return usual if emergency else run.ask("proposal_number", usual, accept=accept)[0] or usual


def propose(run: Run, author: str, move: Propose) -> None:
    now = run.game.time
    if move.revises is None:
        number = next_number(run, move.draft.emergency)
        proposal = Proposal(number, author, move.draft, now, now, pull=move.pull)
    else:
        old = open_proposal(run, move.revises)
        if old.author != author:
            refuse(f"Only {old.author} can revise proposal {old.number}.")
        if old.draft.emergency != move.draft.emergency:
            refuse("A revision cannot start or stop being an emergency.", "Make a new proposal.")
        if old.draft.digest == move.draft.digest:
            draft = replace(move.draft, changes=old.draft.changes)
            run.emit(Opened(replace(old, draft=draft, pull=move.pull or old.pull)))
            require_room(run, author)
            run.reply(f"Proposal {old.label} makes the same changes, so its votes stand.")
            return
        # A choice that a rule defines goes, even while it comes to a vote against.
        casts = {v: cast for v, cast in old.spoken.items() if cast.said == "against"}
        proposal = replace(
            old,
            draft=move.draft,
            pull=move.pull or old.pull,
            revision=old.revision + 1,
            revised=now,
            ballots={voter: "against" for voter, said in old.cast.items() if said == "against"},
            casts=casts or UNSET,
        )
    plan = adoption.valid_plan(run, proposal)
    if not plan.changes:
        refuse(_NO_CHANGE)
    proposal = replace(proposal, draft=replace(move.draft, changes=tuple(plan.changes)))
    guard(run, "proposal", proposal)
    adoption.guard_changes(run, proposal, plan)
    run.emit(Opened(proposal))
    require_room(run, author)
    if move.revises is None:
        run.emit(headline(proposal))
        tell(run, "proposed", proposal)
    else:
        again = [
            voter for voter in old.ballots if voter not in proposal.ballots and voter != author
        ]
        run.emit(replace(headline(proposal), to=tuple(again)))
        tell(run, "revised", proposal)


def as_if_adopted(game: Game, proposal: Proposal, reason: str = "") -> Proposal:
    """The proposal as one that everyone has voted for."""
    voters = proposal.voters or tuple(game.playing())
    tally = {"abstain": 0, "against": 0, "for": len(voters)}
    return replace(
        proposal,
        voters=voters,
        ballots=dict.fromkeys(voters, "for"),
        casts=UNSET,
        standing=Standing("adopted", tally, reason=reason),
    )


def adopt_unvoted(run: Run, name: str, draft: Draft) -> None:
    """The referee need not be a player, and then the first player stands as its author."""
    game = run.game
    if game.dice is None or game.dice.source != "rehearsal":
        refuse("Only a rehearsal can adopt without a vote.", "`gitnomic try` does so in a copy.")
    if not (players := game.playing(idle=True)):
        refuse("There is no player to be its author.")
    number, author = next_number(run, draft.emergency), name if name in players else players[0]
    proposal = Proposal(number, author, draft, game.time, game.time)
    proposal = adoption.valid_plan(run, proposal).applied_to(proposal)
    if not proposal.draft.changes:
        refuse(_NO_CHANGE)
    run.emit(Opened(as_if_adopted(game, proposal, "It is rehearsed as if all had voted for it.")))
    run.unstoppable = True
    decide(run, number)
    closed = next(
        e.proposal for e in run.effects if isinstance(e, Closed) and e.proposal.number == number
    )
    if closed.status == "void":
        refuse(f"It would be void. {closed.standing.reason}", rule=closed.standing.rule)


def require_room(run: Run, author: str = "") -> None:
    """A small proposal always has room, so that large ones cannot shut everyone else out."""
    every = run.game.proposals.values()
    is_small = (
        author and values.size([p for p in every if p.author == author]) <= limits.OWN_OPEN_BYTES
    )
    if not is_small and values.size(list(every)) > limits.OPEN_BYTES:
        reason = (
            f"The open proposals may hold at most {limits.size_text(limits.OPEN_BYTES)} in all."
        )
        refuse(reason, "Wait until some are decided.", run.stack[-1].ref if run.stack else "")


def vote(run: Run, player: str, number: int, choice: Choice, cast: Cast | None = None) -> None:
    """Casts one ballot. If a rule defines `cast`, that rule says what `choice` is."""
    proposal = _voter_on(run, player, number)
    verb = "abstains on" if choice == "abstain" else f"votes {choice}"
    said = f"{player} {verb} proposal {proposal.label}"
    if cast and cast.name:
        choices.require_ordinary(proposal)
        ballots, casts = {**proposal.ballots, player: choice}, {**proposal.spoken, player: cast}
        imagined = replace(proposal, ballots=ballots, casts=casts)
        choice = choices.come_to(run, imagined, [player])[player]
        said = f'{player} votes "{cast.said}" on proposal {proposal.label} (for now: {choice})'
    guard(run, "vote", proposal, player, choice)
    run.emit(Voted(number, player, choice, cast))
    run.reply(f"{said}, because {cast.reason.rstrip('.')}." if cast and cast.reason else f"{said}.")
    if cast and cast.name:
        choices.on_cast(run, run.game.proposals[number], player, cast)
    if number in run.game.proposals:
        tell(run, "voted", run.game.proposals[number], player, choice)


def _voter_on(run: Run, player: str, number: int) -> Proposal:
    open_proposal(run, number)
    rule = voting.poll_voters(run, number)
    proposal = run.game.proposals[number]
    if player not in proposal.voters:
        hint = f"Its voters are: {', '.join(proposal.voters) or 'nobody'}."
        refuse(f"{player} has no vote on proposal {number}.", hint, rule)
    return proposal


def withdraw(run: Run, player: str, number: int) -> None:
    proposal = open_proposal(run, number)
    if proposal.author != player:
        refuse(f"Only {proposal.author} can withdraw proposal {number}.")
    guard(run, "withdraw", proposal)
    close(run, proposal, "withdrawn", "")


def decide(run: Run, number: int) -> None:
    proposal = run.game.proposals[number]
    standing = proposal.standing
    run.concerns(proposal.draft.emergency)
    if standing.verdict == "adopted":
        try:
            with run.all_or_nothing():
                adoption.carry_out(run, proposal)
        except Refuse as refused:
            refusal = refused.refusal
            why = "; ".join(p.message for p in refusal.problems[:5]) or refusal.reason
            rule = "" if refusal.rule == f"proposal {number}" else refusal.rule
            close(run, proposal, "void", f"It no longer applies: {why}", rule)
            return
        # The procedure is over, and the rules that it leaves look at the result.
        run.heard = None
    close(run, proposal, standing.verdict, standing.reason, standing.rule)


def close(run: Run, proposal: Proposal, status: Status, reason: str, rule: str = "") -> None:
    # A hook may have closed it already, from inside its own adoption.
    if proposal.number not in run.game.proposals:
        return
    proposal = run.game.proposals[proposal.number]
    standing = replace(proposal.standing, verdict=status, reason=reason, rule=rule)
    proposal = replace(proposal, status=status, standing=standing, closed=run.game.time)
    run.emit(Closed(proposal))
    run.emit(headline(proposal))
    if run.game.phase == "playing":
        if status in ("adopted", "rejected", "no-quorum"):
            tell(run, "adopted" if status == "adopted" else "rejected", proposal)
        tell(run, "closed", proposal)


def _tidy(run: Run) -> None:
    """Each of these calls rules, which may leave more for the other to do."""
    before = None
    while run.game is not before:
        before = run.game
        polls.close_abandoned(run)
        rounds.tell(run)


def settle(run: Run) -> None:
    """Ends every input: rules look at the result, and then all that is open is counted."""
    _tidy(run)
    if run.game.phase == "playing":
        run.react("settled")
    # That reaction may itself have ended the round, or the game.
    _tidy(run)
    if run.heard is None:
        polls.count_all(run)
    for number, proposal in sorted(run.game.proposals.items()):
        if run.game.phase == "ended":
            close(run, proposal, "void", "The game has ended.")
        elif run.heard is not None and not proposal.draft.emergency:
            continue
        elif voting.poll(run, number).verdict != "open":
            # The rest are counted under the rules that this one leaves.
            break
