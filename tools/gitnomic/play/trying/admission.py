"""Whether the rules would let a proposal be made."""

from contextlib import suppress

from msgspec.structs import replace

from gitnomic.engine.index import Indexer
from gitnomic.model.game import Game
from gitnomic.model.identity import Identity
from gitnomic.model.inputs import Propose
from gitnomic.model.problem import Problem
from gitnomic.model.proposal import Draft
from gitnomic.model.record import Refusal
from gitnomic.play.trying.probe import HARMLESS, Probe
from gitnomic.sandbox.program import Overrun


def objections(indexer: Indexer, game: Game, draft: Draft, author: str, now: int) -> list[Problem]:
    """With no author, it is an error only if the proposal is to blame, and not the moment."""
    probe = Probe(indexer, game.seq)
    with suppress(Overrun), indexer.sandbox.working("trial", "admission"):
        table = probe.table(game)
        table.catch_up(now)
        game = replace(table.game, time=max(table.game.time, now))
        if author:
            return _told(_refusal(probe, game, author, draft), draft, "it would be refused")
        return _for_anyone(probe, game, draft) if game.phase == "playing" else []
    message = "there was too much to do to find out whether the rules would let it be made"
    return [Problem(message, draft.file, 1, warning=True)]


def _for_anyone(probe: Probe, game: Game, draft: Draft) -> list[Problem]:
    players, first = game.playing(idle=True), None
    for moment in (game, replace(game, proposals={})) if game.proposals else (game,):
        refusals = {}
        for player in players:
            if not (refusal := _refusal(probe, moment, player, draft)):
                return []
            refusals[player], first = refusal, first or refusal
        for player in players:
            if any(not _refusal(probe, moment, player, harmless) for harmless in HARMLESS):
                return _told(refusals[player], draft, "it would be refused")
    return [replace(p, warning=True) for p in _told(first, draft, "nobody could propose it now")]


def _refusal(probe: Probe, game: Game, name: str, draft: Draft) -> Refusal | None:
    return probe.table(game).enter(Identity(name), Propose(draft), game.time).refusal


def _told(refusal: Refusal | None, draft: Draft, what: str) -> list[Problem]:
    if refusal is None:
        return []
    return [Problem(f"{what}: {refusal}", draft.file, 1, refusal.hint), *refusal.problems]
