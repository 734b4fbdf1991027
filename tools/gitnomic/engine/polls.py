"""The life of a poll. The kernel keeps the ballots, and the rule that opened it counts them."""

from msgspec.structs import replace

from gitnomic.engine import actions, script_values
from gitnomic.engine.index import Hook
from gitnomic.engine.run import Run, refuse, refuse_unknown
from gitnomic.formats.answers import NoSuchOption, read_answer
from gitnomic.model import clock, limits, values
from gitnomic.model.effects import (
    Answered,
    PollClosed,
    PollCounted,
    PollOpened,
    Scheduled,
    Unscheduled,
)
from gitnomic.model.game import Game, Timer
from gitnomic.model.poll import Poll
from gitnomic.model.values import Json

_MOST_LABELS = 2 * limits.POLL_OPTIONS


def seen(poll: Poll) -> dict[str, Json]:
    """The poll as rule code sees it."""
    return {
        "struct__": "poll",
        "number": poll.number,
        "rule": poll.rule,
        "question": poll.question,
        "options": list(poll.options),
        "opened": poll.opened,
        "deadline": poll.deadline,
        "voters": list(poll.voters),
        "ballots": {voter: list(options) for voter, options in sorted(poll.answers.items())},
        "author": poll.author or None,
        "meta": poll.meta,
        "status": poll.status,
        "winners": list(poll.winners),
        "tally": dict(sorted(poll.tally.items())),
    }


def timer_of(number: int) -> str:
    """The id of the timer for a poll's deadline. No rule's own timer has an id of this form."""
    return f"poll:{number}"


def begin(run: Run, poll: Poll) -> None:
    verb = "/vote poll" if actions.defining(run.index, "answer") else poll.verb
    poll = replace(poll, voters=_voters(run.game, poll), verb=verb)
    run.emit(PollOpened(poll))
    _require_room(run)
    timer = Timer(timer_of(poll.number), poll.rule, "poll_due", poll.deadline, (poll.number,))
    run.emit(Scheduled(timer))
    opening = f"{poll.author} opens poll {poll.number}" if poll.author else f"Poll {poll.number}"
    question = poll.question if poll.question[-1] in ".?!" else f"{poll.question}."
    sentences = (
        f"{opening}: {question}",
        f"The options are {_listed(poll.options)}.",
        poll.help,
        f"Answer as in {poll.command(poll.options[0])}, by {clock.readable(poll.deadline)}.",
    )
    run.announce(" ".join(filter(None, sentences)), poll.voters)


def answer(run: Run, player: str, number: int, text: str) -> None:
    poll = _open_poll(run, number)
    if run.game.time >= poll.deadline:
        refuse(f"Poll {number} ended at {clock.readable(poll.deadline)}.")
    voters = _voters(run.game, poll)
    if player not in voters:
        hint = f"Its voters are: {', '.join(voters) or 'nobody'}."
        refuse(f"{player} has no vote in poll {number}.", hint, run.game.rules[poll.rule].ref)
    options = _options(poll, text)
    poll = replace(poll, voters=voters)
    for hook in _own(run, poll, "guard_poll_answer"):
        run.insist(hook, [seen(poll), player, options], read_only=True)
    run.emit(Answered(number, player, tuple(options)))
    _require_room(run)
    run.reply(f"{player} answers poll {number}: {', '.join(options)}.")
    for hook in _own(run, poll, "on_poll_answered"):
        if number in run.game.polls:
            run.attempt(hook, [seen(_count(run, number)), player])


def fall_due(run: Run, number: int) -> None:
    for hook in _own(run, run.game.polls[number], "on_poll_due"):
        if number in run.game.polls:
            run.attempt(hook, [seen(_count(run, number))])
    if number in run.game.polls:
        close(run, number, (), "Its rule gave no result.")


def close(
    run: Run,
    number: int,
    winners: tuple[str, ...],
    reason: str,
    tally: dict[str, int] | None = None,
) -> None:
    poll = _count(run, number) if run.game.phase == "playing" else run.game.polls[number]
    poll = replace(
        poll,
        status="closed",
        winners=winners,
        reason=reason,
        tally=poll.tally if tally is None else tally,
        closed=run.game.time,
    )
    run.emit(PollClosed(poll))
    if timer_of(number) in run.game.timers:
        run.emit(Unscheduled(timer_of(number)))
    result = f"The result is {_listed(winners)}." if winners else "No option wins."
    run.announce(f'Poll {number}, "{poll.question}", has closed. {result} {reason}'.strip())
    if run.game.phase == "playing":
        for_all = run.offers("on_poll_closed")
        run.react("poll_closed", seen(poll), only=None if for_all else poll.rule)


def close_abandoned(run: Run) -> None:
    for number, poll in run.game.polls.items():
        # The reaction to one closing may close another.
        if number in run.game.polls and run.game.phase == "ended":
            close(run, number, (), "The game has ended.")
        elif number in run.game.polls and poll.rule not in run.game.rules:
            close(run, number, (), "Its rule has been repealed.")


def count_all(run: Run) -> None:
    for number in run.game.polls:
        _count(run, number)


def checked_tally(value: Json) -> dict[str, int]:
    if not isinstance(value, dict) or len(value) > _MOST_LABELS:
        raise ValueError(f"a poll's tally is a dict of up to {_MOST_LABELS} labels and counts")
    counts = {
        script_values.text(label, "a label")[: limits.OPTION_LENGTH]: script_values.integer(count)
        for label, count in values.checked(value).items()
    }
    return dict(sorted(counts.items()))


def _count(run: Run, number: int) -> Poll:
    old = run.game.polls[number]
    poll = replace(old, voters=_voters(run.game, old))
    for hook in _own(run, poll, "answer_poll_tally"):
        tally = run.attempt(hook, [seen(poll)], True, checked_tally)
        if tally is not None:
            poll = replace(poll, tally=tally)
            break
    if poll != old:
        run.emit(PollCounted(number, poll.voters, poll.tally))
    return poll


def _own(run: Run, poll: Poll, name: str) -> list[Hook]:
    return [hook for hook in run.hooks(name) if hook.rule.key == poll.rule]


def _voters(game: Game, poll: Poll) -> tuple[str, ...]:
    if poll.for_all:
        return tuple(game.playing())
    return tuple(name for name in poll.voters if game.roster[name].status == "playing")


def _open_poll(run: Run, number: int) -> Poll:
    if number not in run.game.polls:
        listed = ", ".join(map(str, list(run.game.polls)[:20]))
        refuse(f"Poll {number} is not open.", f"Open now: {listed}." if listed else "None is open.")
    return run.game.polls[number]


def _options(poll: Poll, text: str) -> list[str]:
    hint = f"The options are {_listed(poll.options)}."
    try:
        options = read_answer(text, poll.options)
    except NoSuchOption as missing:
        word = missing.args[0][:60]
        refuse_unknown(
            f"`{word}` is not an option of poll {poll.number}.", word, poll.options, hint
        )
    if not options or len(set(options)) < len(options):
        refuse("An answer names one option or more, and none twice.", hint)
    return options


def _listed(options: tuple[str, ...]) -> str:
    *most, last = (f'"{option}"' if " " in option else option for option in options)
    return f"{', '.join(most)} and {last}" if most else last


def _require_room(run: Run) -> None:
    if values.size(list(run.game.polls.values())) > limits.POLL_BYTES:
        most = limits.size_text(limits.POLL_BYTES)
        refuse(f"The open polls may hold at most {most} in all.", "Wait until some have closed.")
