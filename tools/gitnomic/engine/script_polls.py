"""The script API's calls about polls."""

from gitnomic.engine import polls, script_values
from gitnomic.engine.run import Run, refuse
from gitnomic.engine.speech import message
from gitnomic.engine.voting import moment
from gitnomic.formats.answers import key_of
from gitnomic.formats.text import one_line
from gitnomic.model import limits, values
from gitnomic.model.poll import Poll
from gitnomic.model.values import Json


def open_poll(
    run: Run,
    question: Json,
    options: Json,
    deadline: Json,
    voters: Json,
    author: Json,
    how: Json,
    meta: Json,
) -> int:
    game, rule = run.game, run.stack[-1]
    if rule.key not in game.rules or game.phase != "playing":
        raise ValueError("only a rule in force can open a poll")
    if moment(deadline) <= game.time:
        raise ValueError("a poll's deadline must be to come; write now() + days(3)")
    if not isinstance(options, list) or not isinstance(meta, dict):
        raise ValueError("a poll's options are a list, and its meta is a dict")
    if len(game.polls) >= limits.POLLS:
        refuse(f"At most {limits.POLLS} polls may be open.", "Wait until one has closed.", rule.ref)
    if author not in (None, game.referee):
        script_values.player(game, author)
    message(run, meta)
    poll = Poll(
        number=game.last_poll + 1,
        rule=rule.key,
        question=_line(run, question, "A question", limits.QUESTION_LENGTH),
        options=_options(run, options),
        opened=game.time,
        deadline=deadline,
        voters=() if voters is None else script_values.players(game, voters),
        for_all=voters is None,
        author=author or "",
        help=_line(run, how, "A poll's help", limits.QUESTION_LENGTH) if how else "",
        meta=values.checked(meta),
    )
    polls.begin(run, poll)
    return poll.number


def close_poll(run: Run, number: Json, winners: Json, reason: Json, tally: Json) -> None:
    poll = run.game.polls.get(script_values.integer(number, "a poll's number"))
    if poll is None:
        raise ValueError(f"poll {number} is not open")
    winners = [winners] if isinstance(winners, str) else winners
    if not isinstance(winners, list) or not all(winner in poll.options for winner in winners):
        raise ValueError("a poll's winners are a list of its options")
    counts = None if tally is None else polls.checked_tally(tally)
    polls.close(run, number, tuple(dict.fromkeys(winners)), message(run, reason), counts)


def every_poll(run: Run) -> list[Json]:
    return [polls.seen(poll) for poll in run.game.polls.values()]


def one_poll(run: Run, number: Json) -> Json:
    found = run.game.polls.get(number)
    return polls.seen(found) if found else None


def _line(run: Run, value: Json, what: str, most: int) -> str:
    """The text is most often a player's, so what is wrong with it is no fault of the rule's."""
    text = one_line(message(run, script_values.text(value, what.lower())[: limits.MESSAGE_LENGTH]))
    if not 0 < len(text) <= most:
        refuse(f"{what} has from 1 to {most:,} characters.", rule=run.stack[-1].ref)
    return text


def _options(run: Run, given: list[Json]) -> tuple[str, ...]:
    rule = run.stack[-1].ref
    if not 0 < len(given) <= limits.POLL_OPTIONS:
        refuse(f"A poll has from 1 to {limits.POLL_OPTIONS} options.", rule=rule)
    options = tuple(_line(run, option, "An option", limits.OPTION_LENGTH) for option in given)
    keys = [key_of(option) for option in options]
    for option, key in zip(options, keys, strict=True):
        if '"' in key:
            hint = "Put straight quotes around an option of several words, and a space after."
            refuse(f"An option cannot hold a quotation mark: {option}", hint, rule)
        if keys.count(key) > 1:
            refuse(f"The option {option} is there twice.", rule=rule)
    return options
