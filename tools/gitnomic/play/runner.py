"""The engine, running in its child process."""

import threading
from collections.abc import Callable
from typing import Concatenate, ParamSpec, Protocol, Self, TypeVar

from msgspec.structs import replace

from gitnomic.engine.index import Indexer
from gitnomic.engine.step import step
from gitnomic.model.fold import fold
from gitnomic.model.game import Game
from gitnomic.model.inputs import Input
from gitnomic.model.problem import Unavailable
from gitnomic.model.record import Record, Seed
from gitnomic.sandbox.child import Child, Killed
from gitnomic.sandbox.runtime import Sandbox

P = ParamSpec("P")
T = TypeVar("T")


class Engine(Protocol):
    """Whatever steps a game, and runs questions about it where its rules can be run."""

    def step(self, game: Game, given: Input, seed: Seed | None) -> tuple[Record, Game]: ...

    def ask(
        self,
        query: Callable[Concatenate[Indexer, Game, P], T],
        game: Game,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T: ...


class Inside:
    """The engine as a question finds it: already in the child."""

    def __init__(self, indexer: Indexer) -> None:
        self._indexer = indexer

    def step(self, game: Game, given: Input, seed: Seed | None) -> tuple[Record, Game]:
        record = step(
            self._indexer, game, replace(given, killed=self._indexer.sandbox.killed), seed
        )
        return record, fold(game, record)

    def ask(
        self,
        query: Callable[Concatenate[Indexer, Game, P], T],
        game: Game,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        return query(self._indexer, game, *args, **kwargs)


class Runner:
    """Starts the child when it is first needed, and again after each kill.

    The child keeps the game that it last saw, so ordinary play sends it only the input.
    Threads may share it, and take turns.
    """

    def __init__(self) -> None:
        self._child: Child | None = None
        self._known: Game | None = None
        self._turn = threading.RLock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        with self._turn:
            if self._child:
                self._child.close()
            self._child = self._known = None

    def step(self, game: Game, given: Input, seed: Seed | None) -> tuple[Record, Game]:
        """The record and the game after it. Raises NeedsDice if it rolls and there is no seed."""
        with self._turn:
            record: Record = self._run(game, given.killed, _step, given, seed)
            self._known = fold(game, record)
            return record, self._known

    def ask(
        self,
        query: Callable[Concatenate[Indexer, Game, P], T],
        game: Game,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """Runs a function of `engine.queries`, or a trial run."""
        with self._turn:
            answer: T = self._run(game, (), _ask, query, args, kwargs)
        return answer

    def _run(
        self, game: Game, killed: tuple[str, ...], function: Callable[..., T], *args: object
    ) -> T:
        while True:
            self._child = self._child or Child()
            news, self._known = None if game is self._known else game, game
            try:
                result: T = self._child.run(_enter, news, killed, function, args)
                return result
            except Killed as kill:
                self._child = self._known = None
                if kill.label in killed:
                    raise Unavailable("the process that runs rule code keeps dying") from None
                killed = (*killed, kill.label)
            except Unavailable:
                self._child = self._known = None
                raise


class _Memory:
    def __init__(self, sandbox: Sandbox) -> None:
        self.indexer = Indexer(sandbox)
        self.game = Game()


def _enter(
    sandbox: Sandbox,
    kept: dict[str, _Memory],
    game: Game | None,
    killed: tuple[str, ...],
    function: Callable[..., T],
    args: tuple[object, ...],
) -> T:
    memory = kept.get("memory") or kept.setdefault("memory", _Memory(sandbox))
    if game is not None:
        memory.game = game
    sandbox.begin(killed)
    return function(memory, *args)


def _step(memory: _Memory, given: Input, seed: Seed | None) -> Record:
    record, memory.game = Inside(memory.indexer).step(memory.game, given, seed)
    return record


def _ask(
    memory: _Memory, query: Callable[..., T], args: tuple[object, ...], kwargs: dict[str, object]
) -> T:
    return query(memory.indexer, memory.game, *args, **kwargs)
