"""The kernel's commands: how each is written, who may give it, and what those of players do."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from gitnomic.engine import (
    actions,
    ballots,
    identities,
    polls,
    proposals,
    reach,
    refereeing,
    roster,
)
from gitnomic.engine.actions import Actor
from gitnomic.engine.index import Index
from gitnomic.engine.run import Run, refuse
from gitnomic.formats.ballots import Spoken
from gitnomic.formats.usage import Form, Signature, as_vote, read_usage
from gitnomic.model.display import TablePanel, Usage
from gitnomic.model.effects import Said
from gitnomic.model.inputs import Command
from gitnomic.model.poll import Poll
from gitnomic.model.proposal import Choice

Handler = Callable[..., None]


@dataclass(frozen=True)
class Kernel:
    """One usage of one of the kernel's commands."""

    usage: str
    help: str
    handler: Handler
    who: str = "players"
    phases: tuple[str, ...] = ("playing",)
    # The first format that has it.
    since: int = 1

    @cached_property
    def signature(self) -> Signature:
        return read_usage(self.usage)


def _join(run: Run, actor: Actor, command: Command) -> None:
    home = "" if actor.seated else actor.identity
    roster.join(run, actor.name, actor.account, command.gated and not actor.referee, home)


def _join_as(run: Run, actor: Actor, command: Command, name: str) -> None:
    if actor.seated or actor.referee or not actor.key:
        refuse(f"The game knows you as {actor.name}.", "Say /join alone.")
    roster.join(run, name.removeprefix("@"), "", command.gated, actor.key)


def _leave(run: Run, actor: Actor, command: Command) -> None:
    # No rule can keep a player in a game.
    run.unstoppable = True
    roster.depart(run, run.game.roster[actor.name], forever=False)


def _vote(run: Run, actor: Actor, command: Command, number: int, choice: Choice) -> None:
    run.concerns(proposals.open_proposal(run, number).draft.emergency)
    actions.notice(run, actor)
    proposals.vote(run, actor.name, number, choice)


def _vote_as_spoken(run: Run, actor: Actor, command: Command, spoken: Spoken) -> None:
    ballots.vote_as_spoken(run, actor, spoken)


def _unvote(run: Run, actor: Actor, command: Command, number: int) -> None:
    run.concerns(proposals.open_proposal(run, number).draft.emergency)
    actions.notice(run, actor)
    ballots.unvote(run, actor.name, number)


def _answer(run: Run, actor: Actor, command: Command, number: int, text: str) -> None:
    actions.notice(run, actor)
    polls.answer(run, actor.name, number, text)


def _withdraw(run: Run, actor: Actor, command: Command, number: int) -> None:
    run.concerns(proposals.open_proposal(run, number).draft.emergency)
    actions.notice(run, actor)
    proposals.withdraw(run, actor.name, number)


def _act(run: Run, actor: Actor, command: Command, text: str) -> None:
    actions.notice(run, actor)
    run.guard("act", actor.name, text)
    run.emit(Said(f"{actor.name} acts: {text}\n{command.attachment}".strip(), "act"))
    run.react("act", actor.name, text)


def _tally(run: Run, actor: Actor, command: Command, number: int | None) -> None:
    shown = [proposals.open_proposal(run, number)] if number else run.game.proposals.values()
    rows = tuple(
        (
            p.label,
            p.title,
            *(p.standing.tally.get(choice, 0) for choice in ("for", "against", "abstain")),
            ", ".join(p.yet_to_vote),
        )
        for p in shown
    )
    table = TablePanel(("Proposal", "Title", "For", "Against", "Abstain", "Yet to vote"), rows)
    polled = () if number else tuple(_poll_row(poll) for poll in run.game.polls.values())
    asked = TablePanel(("Poll", "Question", "Tally", "Yet to answer"), polled)
    panels = tuple(panel for panel in (table, asked) if panel.rows)
    run.emit(Said("The votes so far:", panels=panels) if panels else Said("No proposal is open."))


def _poll_row(poll: Poll) -> tuple[int, str, str, str]:
    tally = ", ".join(f"{label}: {count}" for label, count in poll.tally.items())
    return poll.number, poll.question, tally, ", ".join(poll.yet_to_answer)


def _help(run: Run, actor: Actor, command: Command, verb: str | None) -> None:
    wanted = f"/{(verb or '').casefold().removeprefix('/')}"
    every = usages(run.index, run.terms.shared_commands)
    found = [usage for usage in every if actor.referee or usage.who != "referee"]
    found = [usage for usage in found if usage.usage.split()[0] == wanted] or found
    rules = run.game.rules
    rows = tuple((u.usage, u.help, rules[u.rule].ref if u.rule else "") for u in found)
    run.emit(Said("The commands:", panels=(TablePanel(("Command", "What it does", "Rule"), rows),)))


def _elsewhere(reason: str, hint: str) -> Handler:
    return lambda *args: refuse(reason, hint)


_UNTIL_THE_END = ("lobby", "playing")
_ALWAYS = (*_UNTIL_THE_END, "ended")
_SERVICES = "|".join(identities.SERVICES)
JOIN = Kernel("/join", "Join the game.", _join, "outsiders", _UNTIL_THE_END)
VOTE = Kernel(
    "/vote <n:int> <choice:for|against|abstain>",
    "Vote on a proposal, or on 3 4, 3-5 or all. You may add `because …`.",
    _vote,
)
# The parser falls back on this for a vote that does not fit that usage.
VOTE_AS_SPOKEN = Kernel(VOTE.usage, VOTE.help, _vote_as_spoken, since=2)
UNVOTE = Kernel("/unvote <n:int>", "Take back your vote.", _unvote, since=2)
LINK_SEAT = Kernel(
    "/link <name>",
    "Ask to play as NAME from here too.",
    identities.name_seat,
    "outsiders",
    _UNTIL_THE_END,
    since=2,
)
_KERNEL = [
    JOIN,
    Kernel("/join as <name>", "Join under another name.", _join_as, "outsiders", _UNTIL_THE_END, 2),
    Kernel("/leave", "Leave the game.", _leave, "players", _UNTIL_THE_END),
    VOTE,
    Kernel(
        "/vote poll <poll:int> <options:text>",
        "The same as /answer, for a game whose rules have their own.",
        _answer,
        since=2,
    ),
    UNVOTE,
    Kernel("/answer <poll:int> <options:text>", "Vote in a poll.", _answer, since=2),
    Kernel("/withdraw <n:int>", "Withdraw your proposal.", _withdraw),
    Kernel("/act <text:text>", "Record a move under a rule that has no code.", _act),
    Kernel("/tally [n:int]", "Show how the votes stand.", _tally, "outsiders", _ALWAYS),
    Kernel("/help [command]", "List the commands.", _help, "outsiders", _ALWAYS),
    Kernel(
        "/link <service:slack|discord> [id]",
        "Be pinged in chat when you must act, and let that id ask for your seat.",
        identities.name_identity,
        phases=_UNTIL_THE_END,
    ),
    LINK_SEAT,
    Kernel(
        "/link <service:github|gitea|browser> <id>",
        "Let that login or browser ask for your seat.",
        identities.name_identity,
        phases=_UNTIL_THE_END,
        since=2,
    ),
    Kernel(
        f"/unlink [service:{_SERVICES}]", "Undo /link.", identities.unlink, "players", _ALWAYS, 2
    ),
    Kernel(
        f"/attach <name> <service:{_SERVICES}> <id>",
        "Give a player's seat a new identity, if they have lost theirs.",
        identities.attach,
        "referee",
        _UNTIL_THE_END,
        since=2,
    ),
    Kernel(
        "/start [options:text]",
        "Begin the game.",
        _elsewhere("The game has already begun.", ""),
        "referee",
    ),
    Kernel(
        "/again [options:text]",
        "After the end, begin a new round with the same rules and fresh state.",
        refereeing.again,
        "referee",
        _ALWAYS,
        since=2,
    ),
    *(Kernel(*row, "referee", _UNTIL_THE_END) for row in refereeing.ROSTER_COMMANDS),
    *(Kernel(*row, "referee") for row in refereeing.COMMANDS),
    Kernel(
        "/refire <rule:text>",
        "Fire a rule's one-off timers again, after they faulted.",
        refereeing.refire,
        "referee",
        since=2,
    ),
    Kernel(
        "/adjust <change:text>",
        "Keep the books: PATH = JSON, += or -=, and an optional `because …`.",
        refereeing.adjust,
        "anyone",
        _UNTIL_THE_END,
    ),
]
_BY_VERB: dict[str, list[Kernel]] = {}
for _kernel in _KERNEL:
    _BY_VERB.setdefault(_kernel.signature.verb, []).append(_kernel)
NOT_HERE = {
    "wait": (
        "Time can be moved only in a local rehearsal.",
        "In any other game the clock is real.",
    ),
    "propose": ("A proposal is a file, not a command.", "Open a pull request, or use `propose`."),
    "submit": ("/submit belongs on your own pull request.", ""),
}
_FRONT_ENDS_OWN = (
    Usage(
        "/propose [N] [library:NAME] [--with-needs]",
        "Propose the fenced block that follows, or one from the library. N revises yours.",
    ),
    Usage("/submit", "On your pull request: offer it again after a refusal."),
)
KERNEL_VERBS = frozenset({*_BY_VERB, *NOT_HERE})
# These only read, so a front end need not log them.
READING_VERBS = ("help", "tally")


def defining(index: Index, verb: str) -> list[Kernel]:
    """Each usage of the kernel's `/verb`. A rule keeps a name that the kernel gained later."""
    return [] if actions.defining(index, verb) else _BY_VERB.get(verb, [])


def forms(index: Index, shared: bool = True) -> list[Form]:
    """Every command that can be given: the rules' first, then the kernel's."""
    dead = [hook for hook, _ in reach.unreachable(index, shared)]
    found = [
        Form(hook.signature, hook.entry.help, hook.entry.who, hook.rule.key)
        for hook in index.actions
        if hook.signature and hook not in dead
    ]
    found += [
        Form(as_vote(hook.signature), hook.entry.help, "players", hook.rule.key)
        for hook in index.choices.values()
        if hook.signature
    ]
    for kernel in (kernel for verb in _BY_VERB for kernel in defining(index, verb)):
        is_closed = kernel.signature.verb == "adjust" and "answer_may_adjust" not in index.hooks
        who = "referee" if is_closed else kernel.who
        found.append(Form(kernel.signature, kernel.help, who, "", kernel.phases, kernel.since))
    return found


def usages(index: Index, shared: bool = True) -> list[Usage]:
    """The same as help shows them, with those that the table deals with."""

    def who(form: Form) -> str:
        if form.rule:
            return form.who
        is_books = form.signature.verb == "adjust"
        return "referee" if is_books else form.who.replace("outsiders", "anyone")

    found = (Usage(f.signature.shown, f.help, who(f), f.rule) for f in forms(index, shared))
    return [*found, *_FRONT_ENDS_OWN]


def require_phase(run: Run, *phases: str) -> None:
    if run.game.phase == "lobby" and "lobby" not in phases:
        refuse("The game has not begun.", "Players /join, and then the referee says /start.")
    if run.game.phase not in phases:
        refuse("The game is over.", "The referee can begin a new round with /again.")
