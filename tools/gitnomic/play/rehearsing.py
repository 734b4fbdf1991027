"""Adopting a proposal with no vote, in a rehearsal or in a copy of a game."""

from msgspec.structs import replace

from gitnomic.engine import outline
from gitnomic.model.config import Config, DiceConfig
from gitnomic.model.game import Game
from gitnomic.model.identity import Identity
from gitnomic.model.inputs import Adopt, Command, Decide
from gitnomic.model.problem import Invalid, Problem, errors, suggest
from gitnomic.model.proposal import Draft
from gitnomic.play.messages import Message
from gitnomic.play.runner import Engine
from gitnomic.play.table import KERNEL, Outcome, Table

# Who sits at a table that has too few.
PLAYERS = ("ann", "bob", "cy")
REFEREE = "ref"


def copy_of(game: Game, engine: Engine, config: Config) -> Table:
    """A table with no store, whose clock `/wait` moves. A game not in play is started there."""
    dice = config.dice if config.dice.source == "rehearsal" else DiceConfig("rehearsal", "try")
    config = replace(config, dice=dice, referee=config.referee or game.referee or REFEREE)
    if game.phase == "playing":
        return Table(game, engine, config, now=int)
    is_new, rules = game.phase == "lobby", list(game.rules.values())
    table = Table(replace(game, rules={}) if is_new else game, engine, config, now=int, rules=rules)
    for name in PLAYERS if is_new else ():
        if len(table.game.playing()) < len(PLAYERS):
            table.submit(Identity(name), Command("/join"))
    [started] = table.say(Message(Identity(table.referee), "/start" if is_new else "/again"))
    if refusal := started.record.refusal:
        message = f"the game is not in play, and its copy cannot be started: {refusal}"
        raise Invalid(Problem(message, hint=refusal.hint), *refusal.problems)
    return table


def adopt(table: Table, sender: Identity, draft: Draft) -> Outcome:
    """A game of format 1 cannot log this, but a copy of one has no log to keep readable."""
    if table.store or table.config.format > 1:
        return table.submit(sender, Adopt(draft))
    caught, game, actor = table.catch_up(table.time), table.game, table.identify(sender)
    players = game.playing(idle=True)
    if game.phase != "playing" or not players:
        raise Invalid(Problem("only a game in play, with players, can adopt a proposal"))
    if not actor.takes_part:
        raise Invalid(Problem(f"{actor.name} is not a player", hint=suggest(actor.name, players)))
    number = table.engine.ask(outline.next_number, game, draft)
    found = table.engine.ask(outline.outline, game, draft, number)
    if problems := errors(found.problems):
        raise Invalid(*problems)
    author = actor.name if actor.playing else players[0]
    draft = replace(draft, changes=found.changes)
    table.recorder.game = outline.with_open(game, draft, author, number)
    record = table.enter(KERNEL, Decide(number), table.time)
    closed = next(p for p in record.closed if p.number == number)
    if closed.status != "adopted":
        raise Invalid(Problem(f"it would be void. {closed.standing.reason}", draft.file, 1))
    return Outcome(record, [*caught, record, *table.catch_up(table.time)])
