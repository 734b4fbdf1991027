"""The way in for programs, which `docs/api.md` describes. What `__all__` lists keeps working."""

import hashlib
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Self

import msgspec

from gitnomic.engine import books, queries
from gitnomic.formats.text import clean
from gitnomic.model.effects import Said
from gitnomic.model.identity import FORGE, Identity
from gitnomic.model.inputs import Propose
from gitnomic.model.problem import Invalid, Problem, Unavailable
from gitnomic.model.record import Refusal
from gitnomic.model.values import Json
from gitnomic.play import checking, moves, reading
from gitnomic.play.founding import Founding, found
from gitnomic.play.messages import Message
from gitnomic.play.runner import Runner
from gitnomic.play.table import Outcome, Table, stored_table
from gitnomic.play.verify import verify
from gitnomic.store import shipped
from gitnomic.store.files import find_root, read_config
from gitnomic.store.store import read_game
from gitnomic.views import duties, json_output

__all__ = ["Game", "Identity", "Invalid", "Result", "Unavailable", "new_game", "open_game"]

Folder = str | PathLike[str]


@dataclass(frozen=True)
class Result:
    """What came of a move. `records` are as `do --json` prints them, and `said` has their words.

    Unless it is `ok`, the first refusal gives `reason`, `hint`, the `rule` and any `problems`.
    """

    ok: bool
    reason: str
    hint: str
    rule: str
    problems: list[Json]
    said: list[str]
    records: list[Json]
    # Set if a move with this id was played before, so that nothing was played now.
    repeated: bool
    # How the text of a proposal was read, and doubts about it. They are shaped as `problems` are.
    warnings: list[Json] = field(default_factory=list)


def new_game(
    folder: Folder,
    rules: str = shipped.DEFAULT_STARTER,
    *,
    title: str = "Nomic",
    referee: str = "",
    rehearsal: str | None = None,
    settings: Sequence[str] = (),
) -> "Game":
    """Makes and commits a game in a new or empty folder, as `init` does."""
    founding = Founding(shipped.starter(rules), clean(title), referee, rehearsal, tuple(settings))
    found(Path(folder), founding, _now())
    return open_game(folder)


def open_game(folder: Folder = ".") -> "Game":
    return Game(folder)


class Game:
    """A game in a folder. Each call reads it afresh, and threads may share it."""

    def __init__(self, folder: Folder) -> None:
        self.folder = find_root(Path(folder)).absolute()
        read_config(self.folder)
        self._runner, self._turn = Runner(), threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the process that runs rule code."""
        self._runner.__exit__()

    def status(self) -> dict[str, Json]:
        config, game = read_config(self.folder), read_game(self.folder)
        return dict(_plain(json_output.status(game, json_output.as_of(game, config, _now()))))

    def rules(self) -> list[Json]:
        game = reading.current(self.folder)
        return [_plain(json_output.rule(rule, game)) for rule in books.in_reading_order(game.rules)]

    def proposals(self) -> list[Json]:
        every = reading.all_proposals(self.folder, read_game(self.folder))
        return [_plain(json_output.proposal(proposal)) for proposal in every]

    def tally(self, number: int) -> dict[str, Json]:
        game = read_game(self.folder)
        proposal = reading.proposal_numbered(self.folder, game, number)
        return dict(_plain(json_output.tally(game, proposal)))

    def duties(self, name: str) -> list[Json]:
        game = read_game(self.folder)
        seat = game.seat(name)
        playing = [seat.name] if seat and seat.status == "playing" else []
        declared = self._runner.ask(queries.duties, game, playing)
        name = seat.name if seat else name
        return list(_plain(duties.of_player(game, name, declared.get(name, ()))))

    def check(self, text: str, *, who: str = "") -> dict[str, Json]:
        """Tries a proposal without making it. With `who`, the rules must allow them to."""
        config, game = read_config(self.folder), reading.current(self.folder)
        try:
            read = moves.draft_of_text(text, game)
            _, result, problems = checking.of_proposal(
                self._runner, game, config, read, who, _now()
            )
        except Invalid as invalid:
            return _verdict(invalid.problems) | {"examples": []}
        return _verdict(problems) | {"examples": _plain(result.examples)}

    def do(self, who: str | Identity, text: str, *, id: str = "") -> Result:
        """Gives a command, or several on lines of their own."""
        sender = _identity(who)
        with self._table() as table:
            return _result(table.say(Message(sender, text, _origin(sender, id))))

    def propose(
        self,
        who: str | Identity,
        text: str,
        *,
        revise: int | None = None,
        with_needs: bool = False,
        id: str = "",
    ) -> Result:
        """Offers the text of a proposal file or of an edited ruleset, or `library:NAME`."""
        sender = _identity(who)
        origin = _origin(sender, id)
        with self._table() as table:
            try:
                read = moves.draft_of_text(text, table.game, with_needs)
                move = Propose(moves.complete(read, table.engine, table.game), revise)
            except Invalid:
                # A proposal that was made before keeps its answer, whatever is sent again.
                if earlier := table.answered(origin):
                    return _result(earlier)
                raise
            made = table.submit(sender, move, origin=origin)
            is_made = not (made.record.refusal or made.repeated)
            return _result([replace(made, warnings=tuple(read[1]) if is_made else ())])

    def verify(self, *, strict: bool = False) -> dict[str, Json]:
        verdict = verify(self.folder)
        if strict:
            verdict.make_strict()
        return _verdict(verdict.shown) | verdict.counts

    def publish(self, output: Folder | None = None) -> Path:
        """Builds the site, and returns its folder."""
        from gitnomic.site.build import build

        site = self.folder / "site" if output is None else Path(output)
        build(self.folder, site)
        return site

    @contextmanager
    def _table(self) -> Iterator[Table]:
        # The game's own lock would do, but waiting for that one means polling.
        with self._turn, stored_table(self.folder, _now, self._runner) as table:
            yield table


def _now() -> int:
    return int(time.time())


def _plain(value: object) -> Json:
    """A copy made of JSON's types alone, so that no inner class becomes part of the promise."""
    return msgspec.json.decode(msgspec.json.encode(value))


def _identity(who: str | Identity) -> Identity:
    if isinstance(who, Identity) and who.provider == FORGE:
        # Only the referee's memory knows whose account the referee's name is.
        raise Invalid(Problem("only `sync` speaks for a forge's accounts", hint="Give a name."))
    return Identity(who) if isinstance(who, str) else who


def _origin(sender: Identity, id_: str) -> str:
    """An id is its sender's own. It is hashed because the log is public, and for good."""
    scoped = ascii((sender.key or sender.name.removeprefix("@").casefold(), id_))
    return f"api:{hashlib.sha256(scoped.encode()).hexdigest()[:32]}" if id_ else ""


def _verdict(problems: Sequence[Problem]) -> dict[str, Json]:
    return dict(_plain(json_output.checked(problems)))


def _result(outcomes: list[Outcome]) -> Result:
    refusals = [outcome.record.refusal for outcome in outcomes if outcome.record.refusal]
    first = refusals[0] if refusals else Refusal("")
    records = [record for outcome in outcomes for record in outcome.records]
    return Result(
        not refusals,
        first.reason,
        first.hint,
        first.rule,
        _plain(first.problems),
        [e.text for record in records for e in record.effects if isinstance(e, Said) and e.text],
        _plain(records),
        any(outcome.repeated for outcome in outcomes),
        _plain([warning for outcome in outcomes for warning in outcome.warnings]),
    )
