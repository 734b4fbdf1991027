"""What a player, or the referee, must do now."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from gitnomic.formats.text import plural
from gitnomic.model.display import Asked
from gitnomic.model.game import Game
from gitnomic.views import failures
from gitnomic.views.json_output import enforcement

_MOST_OPTIONS = 4


class Duty(Struct, frozen=True, omit_defaults=True):
    """`text` says it in plain words, and `commands` are ways to do it.

    It is about the `proposal`, `poll`, `player` or `rule` (by key) that it names.
    """

    kind: Literal["vote", "rule", "admit", "task", "mend", "poll"]
    text: str
    commands: tuple[str, ...] = ()
    proposal: int | None = None
    player: str = ""
    rule: str = ""
    poll: int | None = None


def of_player(game: Game, name: str, declared: Iterable[Asked] = ()) -> list[Duty]:
    """`declared` is what the rules ask of them, from `engine.queries.duties`."""
    votes = [
        Duty(
            "vote",
            f"Vote on proposal {proposal.label}: {proposal.title}",
            (f"/vote {number} for", f"/vote {number} against"),
            number,
        )
        for number, proposal in sorted(game.proposals.items())
        if game.phase == "playing" and name in proposal.yet_to_vote
    ]
    polls = [
        Duty(
            "poll",
            f"Answer poll {number}: {poll.question}",
            tuple(map(poll.command, poll.options[:_MOST_OPTIONS])),
            poll=number,
        )
        for number, poll in game.polls.items()
        if name in poll.yet_to_answer
    ]
    is_referee = name.casefold() == game.referee.casefold()
    asked = [Duty("rule", one.text, one.commands, rule=one.rule) for one in declared]
    return [*votes, *polls, *asked, *(of_referee(game) if is_referee else ())]


def of_referee(game: Game) -> list[Duty]:
    found = [
        Duty("admit", f"{name} waits for /admit.", (f"/admit {name}",), player=name)
        for name, seat in game.roster.items()
        if seat.status == "waiting"
    ]
    for task in game.tasks:
        done = f"/done {task.proposal}"
        found.append(Duty("task", task.text, (done,), task.proposal))
    for rule in game.rules.values():
        state, missed = enforcement(rule, game), len(game.missed_by(rule.key))
        marks = [] if state in ("enforced", "prose only") else [state]
        marks += [f"missed {plural(missed, 'timer')}"] if missed else []
        if marks:
            text = f"Rule {rule.ref}: {', and '.join(marks)}."
            found.append(Duty("mend", text, failures.remedies(game, rule), rule=rule.key))
    return found
