"""Running what a command calls for."""

from gitnomic.engine import actions, commands
from gitnomic.engine.actions import Actor
from gitnomic.engine.commands import require_phase
from gitnomic.engine.index import RESERVED, Index
from gitnomic.engine.parser import KernelCall, PatternCall, RuleCall, parse
from gitnomic.engine.run import Refuse, Run, refuse
from gitnomic.formats.commands import verb_of
from gitnomic.formats.proposing import ADOPT
from gitnomic.model import limits
from gitnomic.model.inputs import Command
from gitnomic.model.problem import closest


def dispatch(run: Run, actor: Actor, command: Command) -> None:
    line = command.text.strip()
    if len(line) > limits.COMMAND_LENGTH or len(command.attachment) > limits.COMMAND_LENGTH:
        refuse(
            f"A command, and its attachment, may be at most {limits.COMMAND_LENGTH:,} characters."
        )
    run.attachment, verb = command.attachment, verb_of(line)
    if verb in commands.NOT_HERE:
        refuse(*commands.NOT_HERE[verb])
    # Loading a rule can fault, and a command that no rule can define must not depend on that.
    index = Index() if verb in commands.KERNEL_VERBS and RESERVED.fullmatch(verb) else run.index
    match parse(run.game, index, line, command.about):
        case KernelCall(kernel, args, misfit):
            actions.permit(run.game, actor, kernel.who)
            require_phase(run, *kernel.phases)
            if misfit:
                raise Refuse(misfit)
            run.unstoppable = kernel.who == "referee"
            kernel.handler(run, actor, command, *args)
        case RuleCall(hooks, text):
            require_phase(run, "playing")
            actions.run_command(run, actor, hooks, text)
        case PatternCall(hook, words):
            require_phase(run, "playing")
            actions.run_pattern(run, actor, hook, words)
        case None:
            _unknown(run, line)


def _unknown(run: Run, line: str) -> None:
    word = line.split()[0][:60] if line else "Nothing"
    known = [usage.usage.split()[0] for usage in commands.usages(run.index)]
    if verb_of(line) == ADOPT:
        refuse(f"{word} works only in a rehearsal's transcript.", "See also `gitnomic try FILE`.")
    if match := closest(word, known):
        refuse(f"{word} is not a command.", f"Did you mean {match}?")
    require_phase(run, "playing")
    refuse(f"{word} is not a command.", "/help lists them.")
