"""State as tables, for whatever no rule's view covers."""

from collections.abc import Collection, Iterator

from gitnomic.model import keeping, values
from gitnomic.model.display import TablePanel
from gitnomic.model.game import Game
from gitnomic.model.poll import Poll
from gitnomic.model.proposal import Proposal
from gitnomic.model.values import Json, quantities
from gitnomic.views import ranking, votes

_NOTES = {
    "cast": "",
    "author": "the author counts as for it",
    "idle": "not counted: idle",
    "gone": "not counted: no longer a player",
    "excluded": "not counted: the rules give them no vote on it",
}


def cell(value: Json) -> str:
    """A value of state in words."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(f"({cell(v)})" if isinstance(v, list | dict) else cell(v) for v in value)
    if isinstance(value, dict):
        return ", ".join(f"{key}: {cell([item])}" for key, item in value.items())
    return str(value)


def standings(game: Game) -> TablePanel:
    """Each player's plain numbers, with those first that a rule says the standings show."""
    names = [name for name, seat in game.roster.items() if seat.status == "playing"]
    if game.phase == "ended":
        names += [name for name in game.winners if name not in names]
    stats = [game.players.get(name, {}) for name in names]
    columns = sorted({key for row in stats for key, v in row.items() if values.is_integer(v)})
    left_behind = keeping.abandoned(game, columns)
    columns = [column for column in columns if column not in left_behind]
    held = {name: {**row, **quantities(row)} for name, row in zip(names, stats, strict=True)}
    if said := ranking.declared(game):
        numbers = {name: quantities(row) for name, row in zip(names, stats, strict=True)}
        named = ranking.columns(said, {key for row in numbers.values() for key in row})
        scores = {name: row.get(named[0]) for name, row in numbers.items()}
        names = ranking.ranked(game, scores, game.winners, said.is_lowest_first)
        shown = [name for name in named if any(name in row for row in numbers.values())]
        columns = list(dict.fromkeys([*shown, *columns]))
    rows = [
        (f"{name} (idle)" if game.roster[name].idle else name, *map(held[name].get, columns))
        for name in names
    ]
    return TablePanel(("Player", *(column.replace("_", " ") for column in columns)), tuple(rows))


def uncovered(tree: dict[str, Json], prefix: str, covered: Collection[str] = ()) -> TablePanel:
    """What lies under `prefix` (`state`, or `players.*`) and no view stands for."""
    return TablePanel(("Name", "Value"), tuple(_rows(tree, prefix, "", covered)))


def _rows(
    tree: dict[str, Json], prefix: str, inside: str, covered: Collection[str]
) -> Iterator[tuple[str, str]]:
    for key, value in tree.items():
        name = inside + key
        if f"{prefix}.{name}" in covered:
            continue
        if isinstance(value, dict) and value and not inside:
            yield from _rows(value, prefix, f"{name}.", covered)
        else:
            yield name, cell(value)


def ballots(game: Game, proposal: Proposal) -> TablePanel:
    """Who counted, who did not, and why."""
    found = votes.standing(game, proposal)
    silent = "has yet to vote" if proposal.status == "open" else "did not vote"

    def note(vote: votes.Vote) -> str:
        why = silent if vote.why == "silent" else _NOTES[vote.why]
        words = vote.said and f'voted "{vote.said}"', vote.reason and f"because {vote.reason}"
        return "; ".join(filter(None, (why, *words)))

    rows = tuple((v.player, v.choice or "", note(v)) for v in (*found.voters, *found.others))
    return TablePanel(("Player", "Vote", "Note"), rows)


def answers(poll: Poll) -> TablePanel:
    """Who answered what, and who did not."""
    silent = "has yet to answer" if poll.status == "open" else "did not answer"
    rows = [
        (name, ", ".join(poll.ballots.get(name, ())), "" if name in poll.ballots else silent)
        for name in poll.voters
    ]
    rows += [
        (name, ", ".join(options), "not counted: no longer a voter")
        for name, options in poll.ballots.items()
        if name not in poll.voters
    ]
    return TablePanel(("Player", "Answer", "Note"), tuple(rows))


def poll_tally(poll: Poll) -> TablePanel:
    """The count by the poll's own rule, in the order of its options."""
    labels = dict.fromkeys((*poll.options, *poll.tally))
    rows = tuple((label, poll.tally[label]) for label in labels if label in poll.tally)
    return TablePanel(("Option", "Count"), rows)
