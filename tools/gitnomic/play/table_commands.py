"""`/start` and `/wait`, which become moves of their own before the engine sees them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from gitnomic.formats.commands import split_command, verb_of
from gitnomic.formats.text import clean
from gitnomic.model import clock
from gitnomic.model.inputs import Move, Start, Wait
from gitnomic.model.problem import Invalid
from gitnomic.model.rule import Rule
from gitnomic.model.values import composed
from gitnomic.play.messages import Request, refused
from gitnomic.play.moves import engine_version

_LONGEST_WAIT = 100 * 366 * clock.DAY
_FOR_THE_REFEREE = "Only the referee can do that."


def start(text: str, origin: str, rules: Callable[[], Sequence[Rule]]) -> Move:
    """If the rules are not valid it raises Invalid, or with an `origin` is a refusal to log."""
    try:
        return Start(text, tuple(rules()), engine_version())
    except Invalid as invalid:
        if not origin:
            raise
        return refused(text, f"The rules are not valid:\n{invalid}")


def unless_a_start(request: Request) -> Request:
    is_start = verb_of(composed(clean(request.text))) == "start" and not request.turned_down
    return replace(request, turned_down=_FOR_THE_REFEREE) if is_start else request


def wait(text: str, time: int, is_referee: bool) -> tuple[Move, int]:
    """The move, and the time that it takes a rehearsal's clock to."""
    seconds = clock.duration(split_command(text)[1])
    if not is_referee:
        return refused(text, _FOR_THE_REFEREE), time
    if seconds is None or seconds > min(_LONGEST_WAIT, clock.LATEST - time):
        reason = "/wait takes a length of time up to 100 years, such as 3d, 12h or 30m."
        return refused(text, reason), time
    return Wait(), time + seconds
