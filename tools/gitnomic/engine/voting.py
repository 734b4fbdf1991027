"""How each open proposal stands: who votes, the count, and whether the vote is over."""

from msgspec import UNSET
from msgspec.structs import replace

from gitnomic.engine import choices, script_values
from gitnomic.engine.index import Count
from gitnomic.engine.run import Run
from gitnomic.model import clock
from gitnomic.model.effects import Counted, Polled
from gitnomic.model.proposal import Proposal, Standing, Status, Sway
from gitnomic.model.values import Json

CHOICES: tuple[str, ...] = choices.CHOICES
EMERGENCY = "the emergency procedure"
_VERDICTS: tuple[Status, ...] = ("open", "adopted", "rejected", "no-quorum")


def poll_voters(run: Run, number: int) -> str:
    """Brings the list of voters up to date, and returns the id of the rule that gave it."""
    game = run.game
    proposal = game.proposals[number]
    voters, rule = None, None
    if not proposal.draft.emergency and run.hooks("answer_voters"):
        seen = script_values.of_proposal(game, proposal)
        voters, rule = run.ask(
            "voters", seen, accept=lambda names: script_values.players(game, names)
        )
    if voters is None:
        voters = tuple(game.playing(idle=proposal.draft.emergency))
    voters = tuple([name for name in voters if game.roster[name].status == "playing"])
    if voters != proposal.voters:
        run.emit(Polled(number, voters, by=rule.key if rule else ""))
    return rule.ref if rule else ""


def poll(run: Run, number: int) -> Standing:
    """Every input counts all that is open, and most inputs leave most proposals as they were."""
    game, proposal = run.game, run.game.proposals[number]
    if run.stack or run.heard is not None or proposal.draft.emergency:
        return _count(run, number)
    counts, scene = run.index.counts, run.indexer.scene(game)
    last = counts.get(number)
    if last and last.proposal is proposal and last.scene == scene and run.sandbox.pay(last.toll):
        return proposal.standing
    with run.sandbox.tolling() as toll:
        standing = _count(run, number)
    if toll.are_repeatable and run.game is game and not run.faults:
        if len(counts) > 2 * len(game.proposals):
            counts.clear()
        counts[number] = Count(proposal, scene, toll)
    return standing


def _count(run: Run, number: int) -> Standing:
    poll_voters(run, number)
    choices.resolve(run, number)
    proposal = run.game.proposals[number]
    standing = _emergency(proposal) if proposal.draft.emergency else _ordinary(run, proposal)
    if standing != proposal.standing:
        run.emit(Counted(number, standing))
    return standing


def _ordinary(run: Run, proposal: Proposal) -> Standing:
    seen = script_values.of_proposal(run.game, proposal)
    tally, sways = _weighed(run, proposal)
    tally, turns = run.trace("tally", tally, seen, accept=_tally)
    for by, was, now in turns:
        added = {side: now[side] - was[side] for side in now if now[side] != was[side]}
        sways.append(Sway(by.key, by.ref, "adjusted", added))
    seen["tally"] = tally
    deadline, rule = run.ask("deadline", seen, accept=moment)
    seen["deadline"] = deadline
    if rule and deadline != proposal.standing.deadline and (deadline or 0) > run.game.time:
        run.postponers.append(rule.key)
    outcome, rule = run.ask("outcome", seen, accept=_outcome)
    verdict, reason = outcome or ("open", "No rule decides it.")
    told = tuple(sways) if sways and run.terms.explains else UNSET
    return Standing(verdict, tally, deadline, rule.ref if rule else "", reason, told)


def _weighed(run: Run, proposal: Proposal) -> tuple[dict[str, int], list[Sway]]:
    tally, sways = dict.fromkeys(sorted(CHOICES), 0), dict[str, Sway]()
    is_weighed = bool(run.hooks("answer_weight"))
    for voter, choice in proposal.votes.items():
        tally[choice] += 1
        if not is_weighed:
            continue
        weight, rule = run.ask("weight", voter, proposal.number, accept=script_values.integer)
        if rule and weight is not None and weight != 1:
            added = sways.setdefault(rule.key, Sway(rule.key, rule.ref, "weighed", {})).added
            tally[choice] += weight - 1
            added[choice] = added.get(choice, 0) + weight - 1
    return tally, list(sways.values())


def _emergency(proposal: Proposal) -> Standing:
    votes: list[str] = list(proposal.votes.values())
    tally = {choice: votes.count(choice) for choice in sorted(CHOICES)}
    everyone = len(proposal.voters)
    standing = Standing(tally=tally)
    if tally["for"] >= max(everyone, 2):
        return replace(
            standing, verdict="adopted", reason=f"Everyone voted for it, under {EMERGENCY}."
        )
    if proposal.notes.get("ratified") and can_be_ratified(proposal):
        return replace(standing, verdict="adopted", reason=f"Ratified under {EMERGENCY}.")
    if tally["against"] and 2 * tally["against"] >= everyone:
        reason = f"Half or more voted against it, under {EMERGENCY}."
        return replace(standing, verdict="rejected", reason=reason)
    reason = (
        f"Under {EMERGENCY} it needs everyone, or more than half and the referee's "
        f"/ratify {proposal.number}; and always two votes for."
    )
    return replace(standing, reason=reason)


def can_be_ratified(proposal: Proposal) -> bool:
    ayes = list(proposal.votes.values()).count("for")
    return ayes >= 2 and 2 * ayes > len(proposal.voters)


def moment(value: Json) -> int:
    if not 0 <= script_values.integer(value, "a time") <= clock.LATEST:
        raise ValueError(f"{value} is not a time; count from now(), as in now() + days(3)")
    return int(value)


def _tally(value: Json) -> dict[str, int]:
    if not isinstance(value, dict) or set(value) != set(CHOICES):
        raise ValueError('a tally is a dict of "for", "against" and "abstain"')
    return {choice: script_values.integer(value[choice], "a count") for choice in sorted(CHOICES)}


def _outcome(value: Json) -> tuple[Status, str]:
    answer = value if isinstance(value, dict) else {"verdict": value}
    if answer.get("verdict") not in _VERDICTS:
        raise ValueError("an outcome is adopt(), reject(), no_quorum() or wait()")
    return answer["verdict"], script_values.text(answer.get("reason", ""), "a reason")[:1000]
