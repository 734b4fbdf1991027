"""The commands and line patterns that rules define."""

from dataclasses import dataclass

from msgspec.structs import replace

from gitnomic.engine.arguments import first_fit, read_argument
from gitnomic.engine.index import Hook, Index
from gitnomic.engine.run import Refuse, Run, refuse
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
    """Each usage of `/verb` in the first rule that defines it."""
    hooks = [h for h in index.actions if h.signature and h.signature.verb == verb]
    hooks = [hook for hook in hooks if hook.entry.kind == "action"]
    return [hook for hook in hooks if hook.rule.key == hooks[0].rule.key]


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
    try:
        place, args = first_fit(run.game, [h.signature for h in hooks if h.signature], text)
    except Refuse as refused:
        permit(run.game, actor, hooks[0].entry.who, hooks[0].rule.ref)
        raise Refuse(replace(refused.refusal, rule=hooks[0].rule.ref)) from None
    _perform(run, actor, hooks[place], args)


def run_pattern(run: Run, actor: Actor, hook: Hook, words: list[str]) -> None:
    assert hook.signature
    usage = f"Write {hook.signature.shown}"
    slots = zip(hook.signature.slots, words, strict=True)
    _perform(run, actor, hook, [read_argument(run.game, slot, word, usage) for slot, word in slots])


def _perform(run: Run, actor: Actor, hook: Hook, args: list[Json]) -> None:
    assert hook.signature
    permit(run.game, actor, hook.entry.who, hook.rule.ref)
    notice(run, actor)
    run.guard("action", actor.name, hook.signature.verb)
    run.guard(hook.signature.verb.replace("-", "_"), actor.name, *args)
    run.insist(hook, [actor.name, *args])


def notice(run: Run, actor: Actor) -> None:
    """Tells the rules that a player is about, ahead of whatever they are doing."""
    if actor.playing:
        run.react("activity", actor.name)
