"""The one reader of commands. The step runs what it gives, and front ends ask it what a line is."""

from dataclasses import dataclass, replace

from gitnomic.engine import actions, commands
from gitnomic.engine.arguments import first_fit
from gitnomic.engine.commands import Kernel
from gitnomic.engine.index import Hook, Index
from gitnomic.engine.run import Refuse
from gitnomic.formats.ballots import USAGE, Spoken, read_ballot
from gitnomic.formats.commands import split_command, verb_of
from gitnomic.model.game import Game
from gitnomic.model.problem import closest
from gitnomic.model.proposal import Choice
from gitnomic.model.record import Refusal
from gitnomic.model.values import Json


@dataclass(frozen=True)
class KernelCall:
    """If the arguments fit no usage, `misfit` says why and `kernel` is the first."""

    kernel: Kernel
    args: list[Json]
    misfit: Refusal | None = None


@dataclass(frozen=True)
class RuleCall:
    hooks: list[Hook]
    text: str


@dataclass(frozen=True)
class PatternCall:
    hook: Hook
    words: list[str]


Call = KernelCall | RuleCall | PatternCall


def parse(game: Game, index: Index, line: str, about: int | None = None) -> Call | None:
    """What a line calls for, if anything. `about` is the proposal that it stood under."""
    if not (verb := verb_of(line)):
        found = actions.matching(game, index, line)
        return PatternCall(*found) if found else None
    rest = split_command(line)[1]
    if kernels := commands.defining(index, verb):
        if kernels[0] is commands.VOTE and rest.startswith(("+", "-")):
            # This is a choice, though it could be read as a proposal's number.
            return _spoken_vote(rest, about)
        try:
            place, args = first_fit(game, [kernel.signature for kernel in kernels], rest, about)
        except Refuse as refused:
            if kernels[0] is commands.VOTE and rest:
                return _spoken_vote(rest, about)
            return KernelCall(kernels[0], [], refused.refusal)
        return KernelCall(kernels[place], args)
    hooks = actions.defining(index, verb)
    return RuleCall(hooks, rest) if hooks else None


def _spoken_vote(text: str, about: int | None) -> KernelCall:
    try:
        spoken = read_ballot(text)
    except ValueError as error:
        return KernelCall(commands.VOTE, [], Refusal(str(error), hint=USAGE))
    if spoken.names_none and about is None:
        return KernelCall(commands.VOTE, [], Refusal("Say which proposal.", hint=USAGE))
    if spoken.names_none and about is not None:
        spoken = replace(spoken, numbers=(about,))
    return KernelCall(commands.VOTE_AS_SPOKEN, [spoken])


def is_meant(game: Game, index: Index, line: str) -> bool:
    """Whether a line among others is for the game, if only misspelt. `/usr/bin is full` is talk."""
    if not (verb := verb_of(line)):
        return game.phase == "playing" and parse(game, index, line) is not None
    verbs = {*commands.KERNEL_VERBS, *(h.signature.verb for h in index.actions if h.signature)}
    return verb in verbs or verb.isalpha() or closest(verb, verbs, 0.8) is not None


# No rule can define the commands that the rest of this module is about, so none need be loaded.


def _arguments(game: Game, line: str, kernel: Kernel, about: int | None = None) -> list[Json]:
    call = parse(game, Index(), line, about)
    return call.args if isinstance(call, KernelCall) and call.kernel is kernel else []


def read_vote(game: Game, line: str) -> tuple[int | None, Choice] | None:
    """The proposal and the choice, if the line could count as a vote. It may name no proposal."""
    if found := _arguments(game, line, commands.VOTE):
        return found[0], found[1]
    found = _arguments(game, line, commands.VOTE, about=0)
    return (None, found[1]) if found else None


def read_spoken(game: Game, line: str) -> Spoken | None:
    """Any vote, or `/unvote`, that the line could be. It may name no proposal."""
    for about in (None, 0):
        call = parse(game, Index(), line, about)
        if not isinstance(call, KernelCall) or call.misfit:
            continue
        if call.kernel is commands.VOTE_AS_SPOKEN:
            spoken: Spoken = call.args[0]
        elif call.kernel is commands.VOTE:
            spoken = Spoken((call.args[0],), (), call.args[1], call.args[1])
        elif call.kernel is commands.UNVOTE:
            spoken = Spoken((call.args[0],), (), "", None)
        else:
            return None
        return spoken if about is None else replace(spoken, numbers=())
    return None


def only_reads(line: str) -> bool:
    return verb_of(line) in commands.READING_VERBS


def asks_for_a_seat(game: Game, line: str) -> bool:
    """Whether it is one of the two things that a stranger can say: `/join`, or `/link NAME`."""
    named = _arguments(game, line, commands.LINK_SEAT)
    return verb_of(line) == commands.JOIN.signature.verb or bool(named and game.seat(named[0]))
