"""What a game does by itself, and when."""

import heapq
from itertools import count

from gitnomic.engine import polls, script_values
from gitnomic.engine.run import Run
from gitnomic.engine.voting import moment
from gitnomic.model import clock, limits, values
from gitnomic.model.effects import Scheduled, Unscheduled
from gitnomic.model.game import Game, Timer
from gitnomic.model.inputs import Deadline, Decide, Fire, Input
from gitnomic.model.record import Record
from gitnomic.model.values import Json


class Timetable:
    """Follows a game from record to record, so that finding its next timer looks at no other."""

    def __init__(self, game: Game) -> None:
        self._draw_up(game)

    def _draw_up(self, game: Game) -> None:
        self._game, self._places = game, count()
        # A suspended rule's timers wait for it, so that its clock is not lost for good.
        timers = (timer for timer in game.timers.values() if not game.rules[timer.rule].suspended)
        self._heap = [(timer.due, next(self._places), timer) for timer in timers]
        heapq.heapify(self._heap)

    def follow(self, before: Game, record: Record, after: Game) -> None:
        is_cluttered = len(self._heap) > 2 * limits.TIMERS
        if before is not self._game or after.rules is not before.rules or is_cluttered:
            return self._draw_up(after)
        self._game = after
        for effect in record.effects:
            if isinstance(effect, Scheduled) and after.timers.get(effect.timer.id) is effect.timer:
                timer = effect.timer
                if not after.rules[timer.rule].suspended:
                    heapq.heappush(self._heap, (timer.due, next(self._places), timer))
        return None

    def upcoming(self, game: Game) -> Input | None:
        """The next input that nobody makes: a decision, then timers by time, then a deadline."""
        if game is not self._game:
            self._draw_up(game)
        proposals = sorted(game.proposals.values(), key=lambda proposal: proposal.number)
        for proposal in proposals:
            if proposal.standing.verdict != "open":
                return Input(game.time, Decide(proposal.number))
        heap = self._heap
        # One that was dropped or set again stays in the heap until it comes to the top.
        while heap and game.timers.get(heap[0][2].id) is not heap[0][2]:
            heapq.heappop(heap)
        inputs = [Input(timer.due, Fire(timer.id)) for _, _, timer in heap[:1]] + [
            Input(proposal.standing.deadline, Deadline(proposal.number))
            for proposal in proposals
            if proposal.standing.deadline is not None and proposal.standing.deadline > game.time
        ]
        first = min(inputs, key=lambda candidate: candidate.time, default=None)
        return Input(max(first.time, game.time), first.move) if first else None

    def due(self, game: Game, until: int) -> Input | None:
        """The input that must come before any other at `until`."""
        found = self.upcoming(game)
        return found if found and found.time <= max(until, game.time) else None


def upcoming(game: Game) -> Input | None:
    return Timetable(game).upcoming(game)


def due(game: Game, until: int) -> Input | None:
    return Timetable(game).due(game, until)


def fire(run: Run, name: str) -> None:
    timer = run.game.timers[name]
    if timer.every and timer.due + timer.every <= clock.LATEST:
        again = Timer(
            name, timer.rule, timer.event, timer.due + timer.every, timer.args, timer.every
        )
        run.emit(Scheduled(again, by=timer.rule))
    else:
        run.emit(Unscheduled(name, by=timer.rule))
    if timer.args and name == polls.timer_of(timer.args[0]):
        polls.fall_due(run, timer.args[0])
    else:
        run.react(timer.event, *timer.args, only=timer.rule if timer.again else None)


def _name(run: Run, event: Json, args: list[Json]) -> str:
    name = script_values.text(event, "an event")
    return f"{run.stack[-1].key}:{name}:{values.show(values.checked(args))}"


def set_timer(run: Run, event: Json, due: Json, args: list[Json], every: Json) -> None:
    game, name = run.game, _name(run, event, args)
    if run.stack[-1].key not in game.rules:
        raise ValueError("only a rule can set a timer")
    if script_values.integer(every, "`every`") and every < clock.MINUTE:
        raise ValueError("a timer repeats at most once a minute")
    if len(name) > limits.MESSAGE_LENGTH // 10:
        raise ValueError("a timer's arguments must be short; keep the rest in state")
    if len(game.timers) >= limits.TIMERS and name not in game.timers:
        raise ValueError(f"a game may have at most {limits.TIMERS:,} timers")
    if moment(due) < game.started:
        raise ValueError("a timer's time is before the start; write now() + days(3)")
    if due <= game.time and game.burst >= limits.TIMERS_AT_ONE_MOMENT:
        raise ValueError(f"at most {limits.TIMERS_AT_ONE_MOMENT:,} timers may fire at one moment")
    if game.burst and game.time < due < game.time + clock.MINUTE:
        # A timer that kept setting itself a second ahead would flood the log.
        due = game.time + clock.MINUTE
    if game.phase == "playing":
        timer = Timer(
            name, run.stack[-1].key, event, max(due, game.time), tuple(values.checked(args)), every
        )
        run.emit(Scheduled(timer))


def timer_due(run: Run, event: Json, args: list[Json]) -> int | None:
    timer = run.game.timers.get(_name(run, event, args)) if isinstance(event, str) else None
    return timer.due if timer else None


def cancel_timer(run: Run, event: Json, args: list[Json]) -> None:
    if (name := _name(run, event, args)) in run.game.timers:
        run.emit(Unscheduled(name))
    for timer in run.game.missed_by(run.stack[-1].key):
        if _name(run, timer.event, list(timer.args)) == name:
            run.emit(Unscheduled(timer.id))
