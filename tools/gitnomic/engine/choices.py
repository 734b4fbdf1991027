"""The choices that rules define, and what a ballot of one comes to."""

from collections.abc import Iterable
from dataclasses import dataclass

from gitnomic.engine import script_values
from gitnomic.engine.arguments import read_arguments
from gitnomic.engine.run import NearMiss, Refuse, Run, refuse, refuse_unknown
from gitnomic.formats.ballots import USAGE, Spoken
from gitnomic.model.effects import Resolved
from gitnomic.model.proposal import Cast, Choice, Proposal
from gitnomic.model.record import Refusal
from gitnomic.model.values import Json

CHOICES: tuple[Choice, ...] = ("for", "against", "abstain")


@dataclass(frozen=True)
class _Answer:
    """The vote of the player `same_as`. Without one, or if they have none, it is `choice`."""

    choice: Choice = "abstain"
    same_as: str | None = None


def read_cast(run: Run, spoken: Spoken) -> Cast:
    """The ballot, whose choice must be one that a rule defines."""
    words = spoken.words
    # A player's name may end in a dot.
    if not run.game.seat(words.split()[-1]):
        words = words.rstrip(".!")
    name, rest = spoken.name, words.partition(" ")[2]
    hook = run.index.choices.get(name)
    if not (hook and hook.signature):
        others = [h.signature.shown for h in run.index.choices.values() if h.signature]
        hint = f"{USAGE} The rules also allow {' and '.join(others)}." if others else USAGE
        refuse_unknown(f"`{name[:60]}` is not a vote.", name, [*CHOICES, *run.index.choices], hint)
    try:
        args = read_arguments(run.game, hook.signature, rest)
    except NearMiss:
        raise
    except Refuse as refused:
        reason = refused.refusal.reason.replace(f"/{hook.signature.verb} ", "That vote ", 1)
        raise Refuse(Refusal(reason, hook.rule.ref, f"Write {hook.signature.shown}")) from None
    return Cast(f"{name} {rest}".strip(), name, tuple(args), spoken.reason)


def on_cast(run: Run, proposal: Proposal, player: str, cast: Cast) -> None:
    """Lets the choice's rule refuse it, or act on it."""
    owner = run.index.choices.get(cast.name)
    if owner and (hook := run.index.castings.get((owner.rule.key, cast.name))):
        run.insist(hook, [script_values.of_proposal(run.game, proposal), player, *cast.args])


def require_ordinary(proposal: Proposal) -> None:
    if proposal.draft.emergency:
        reason = f"Proposal {proposal.number} is an emergency, which the rules have no say in."
        refuse(reason, "Vote for, against or abstain.")


def resolve(run: Run, number: int) -> None:
    """Brings up to date what each ballot that counts comes to."""
    proposal = run.game.proposals[number]
    if proposal.spoken:
        for player, choice in come_to(run, proposal, proposal.voters).items():
            if choice != proposal.ballots[player]:
                run.emit(Resolved(number, player, choice))


def come_to(run: Run, proposal: Proposal, players: Iterable[str]) -> dict[str, Choice]:
    """What the ballots of `players` come to, for those that a rule defines, and any they follow.

    The chains are followed here, since hooks may not nest as deep as a chain is long.
    """
    votes, seen = proposal.votes, script_values.of_proposal(run.game, proposal)
    casts = {name: cast for name, cast in proposal.spoken.items() if cast.name and name in votes}
    known = {name: choice for name, choice in votes.items() if name not in casts}
    for player in players:
        chain: dict[str, _Answer] = {}
        at: str | None = player
        while at in casts and at not in known and at not in chain:
            assert at
            chain[at] = _ask(run, seen, at, casts[at])
            at = chain[at].same_as
        names = list(chain)
        for name in names[names.index(at) :] if at in chain and at else ():
            known[name] = chain[name].choice
        for name in reversed(names):
            known.setdefault(name, known.get(chain[name].same_as or "", chain[name].choice))
    return {name: known[name] for name in casts if name in known}


def _ask(run: Run, seen: Json, player: str, cast: Cast) -> _Answer:
    hook = run.index.choices.get(cast.name)
    answer = hook and run.attempt(hook, [seen, player, *cast.args], True, _answer)
    return answer or _Answer()


def _answer(value: Json) -> _Answer:
    given = value if isinstance(value, dict) else {"otherwise": value}
    if given.get("otherwise") not in CHOICES or not isinstance(given.get("same_as"), str | None):
        raise ValueError('a choice comes to "for", "against", "abstain" or same_as(player)')
    return _Answer(given["otherwise"], given.get("same_as"))
