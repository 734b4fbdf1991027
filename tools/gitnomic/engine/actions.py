"""The commands and line patterns that rules define."""

from collections.abc import Set
from dataclasses import dataclass

from msgspec.structs import replace

from gitnomic.engine.arguments import first_fit, nearest, read_argument
from gitnomic.engine.index import Hook, Index
from gitnomic.engine.run import NearMiss, Refuse, Run, refuse
from gitnomic.formats.usage import match_pattern
from gitnomic.model.game import Game
from gitnomic.model.identity import FORGE, key_of
from gitnomic.model.problem import suggest
from gitnomic.model.values import Json


@dataclass(frozen=True)
class Actor:
    """Who gave an input. `name` is their seat's, if they have one."""

    name: str
    account: str = ""
    seated: bool = False
    playing: bool = False
    referee: bool = False
    # The key of their identity, where that is not on a forge.
    identity: str = ""

    @property
    def takes_part(self) -> bool:
        return self.playing or self.referee

    @property
    def key(self) -> str:
        """The key of the identity that they speak through; nothing on the command line."""
        return self.identity or key_of(FORGE, self.account)


def permit(game: Game, actor: Actor, who: str, rule: str = "") -> None:
    if who == "referee" and not actor.referee:
        hint = f"The referee is {game.referee}." if game.referee else "Name one in nomic.toml."
        refuse("Only the referee can do that.", hint, rule)
    if not actor.playing and (who == "players" or (who == "anyone" and not actor.referee)):
        # Only a name that was typed can be misspelt.
        hint = suggest(actor.name, () if actor.key else game.playing(idle=True), "Say /join first.")
        refuse(f"{actor.name} is not a player.", hint)


def defining(index: Index, verb: str) -> list[Hook]:
    """Each usage of `/verb` that the rules give, in order of precedence."""
    return index.verbs.get(verb, [])


def matching(game: Game, index: Index, line: str) -> tuple[Hook, list[str]] | None:
    """The first pattern that the line fits. Without an @, a stranger's name is only a word."""
    for hook in index.actions:
        if hook.signature and (words := match_pattern(hook.signature, line)) is not None:
            slots = zip(hook.signature.slots, words, strict=True)
            if "@" in line or all(game.seat(word) for slot, word in slots if slot.type == "player"):
                return hook, words
    return None


def run_command(run: Run, actor: Actor, hooks: list[Hook], text: str) -> None:
    """Runs the first usage that the arguments fit."""
    hooks = [h for h in hooks if run.terms.shared_commands or h.rule.key == hooks[0].rule.key]
    signatures = [hook.signature for hook in hooks if hook.signature]
    try:
        place, args = first_fit(run.game, signatures, text)
    except Refuse as refused:
        meant = {hooks[place].rule.key for place in nearest(signatures, text)}
        first = next(hook for hook in hooks if hook.rule.key in meant)
        if len(meant) == 1:
            permit(run.game, actor, first.entry.who, first.rule.ref)
            raise Refuse(replace(refused.refusal, rule=first.rule.ref)) from None
        if isinstance(refused, NearMiss):
            raise
        refuse(f"That fits no usage of /{signatures[0].verb}.", refused.refusal.hint)
    others = {signature.arity for signature in signatures if run.terms.shared_commands}
    _perform(run, actor, hooks[place], args, others - {len(args)})


def run_pattern(run: Run, actor: Actor, hook: Hook, words: list[str]) -> None:
    assert hook.signature
    usage = f"Write {hook.signature.shown}"
    slots = zip(hook.signature.slots, words, strict=True)
    _perform(run, actor, hook, [read_argument(run.game, slot, word, usage) for slot, word in slots])


def _perform(
    run: Run, actor: Actor, hook: Hook, args: list[Json], others: Set[int] = frozenset()
) -> None:
    """A guard that was written for one of the `others` numbers of arguments is not asked."""
    assert hook.signature
    permit(run.game, actor, hook.entry.who, hook.rule.ref)
    notice(run, actor)
    run.guard("action", actor.name, hook.signature.verb)
    for guard in run.hooks(f"guard_{hook.signature.verb.replace('-', '_')}"):
        written = guard.program.definition(guard.entry) if others else None
        if not (written and written[1] - 1 in others):
            run.insist(guard, [actor.name, *args], read_only=True)
    run.insist(hook, [actor.name, *args])


def notice(run: Run, actor: Actor) -> None:
    """Tells the rules that a player is about, ahead of whatever they are doing."""
    if actor.playing:
        run.react("activity", actor.name)
