"""Looking at a game without changing it."""

from pathlib import Path

from msgspec.structs import replace

from gitnomic.model.game import Game
from gitnomic.model.problem import Invalid, Problem, errors
from gitnomic.model.proposal import Proposal
from gitnomic.model.rule import Rule
from gitnomic.store import log
from gitnomic.store.files import read_rules
from gitnomic.store.store import read_game


def valid_rules(root: Path) -> list[Rule]:
    """The rules in the host's files. Raises Invalid if any cannot be read."""
    rules, problems = read_rules(root)
    if errors(problems):
        raise Invalid(*errors(problems))
    return rules


def with_rules(root: Path, game: Game) -> Game:
    """In the lobby the rules are the host's files, which are not in the log yet."""
    if game.phase != "lobby":
        return game
    return replace(game, rules={rule.key: rule for rule in valid_rules(root)})


def current(root: Path) -> Game:
    return with_rules(root, read_game(root))


def all_proposals(root: Path, game: Game) -> list[Proposal]:
    """Open and decided, by number."""
    closed = (p for record in log.closing(root) if record.seq <= game.seq for p in record.closed)
    return sorted([*closed, *game.proposals.values()], key=lambda proposal: proposal.number)


def proposal_numbered(root: Path, game: Game, number: int) -> Proposal:
    if number in game.proposals:
        return game.proposals[number]
    for record in log.closing(root):
        for proposal in record.closed:
            if proposal.number == number:
                return proposal
    raise Invalid(
        Problem(f"there is no proposal {number}", hint="`gitnomic proposals` lists them.")
    )
