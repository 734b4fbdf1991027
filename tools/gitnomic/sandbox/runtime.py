"""Loading and calling rule code under a step budget."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path

import msgspec
import starlark

from gitnomic.model import limits
from gitnomic.model.rule import Code
from gitnomic.model.values import Json
from gitnomic.sandbox.crossing import opened, packed, packed_argument
from gitnomic.sandbox.narrowing import fields_read, narrowed
from gitnomic.sandbox.program import (
    FILE,
    EntryPoint,
    Escape,
    Overrun,
    Program,
    ScriptError,
    assemble,
    digest_of,
    explain,
)
from gitnomic.sandbox.recall import Call, Host, Recall, Toll

# Guards a stretch of rule code, given its label, against what the step budget cannot see.
Watch = Callable[[str], AbstractContextManager[None]]

# Starlark polls about once in 1,000 steps and never in a short call, so calls are charged too.
_POLL_STEPS = 1000
_CALL_STEPS = 500
_HOST_STEPS = 50
_PROGRAMS_KEPT = 600
# The code is searched once for each hook, so a rule with more than this gets whole arguments.
_NARROWED = 50
_KILLED = "it was stopped for using too much memory or time, or for making what cannot be stored"


class Sandbox:
    """Runs rule code. What it remembers between inputs changes no result."""

    def __init__(self, watch: Watch = lambda label: nullcontext()) -> None:
        self._watch = watch
        self._dialect = starlark.Dialect.extended()
        self._dialect.enable_f_strings = True
        self._dialect.enable_types = starlark.DialectTypes.DISABLE
        extension = starlark.LibraryExtension
        self._globals = starlark.Globals.extended_by(
            [extension.StructType, extension.Map, extension.Filter, extension.Partial]
        )
        self._options = starlark.EvalOptions(check_cancelled=self._poll, max_callstack_size=50)
        self._programs: dict[str, Program] = {}
        self._recall = Recall()
        self._host: Host | None = None
        self._escape: BaseException | None = None
        self._frames: list[int] = []
        self._left = limits.INPUT_STEPS
        # The steps of every input so far.
        self.total = 0
        self.killed: tuple[str, ...] = ()
        # The labels of the hooks that this input has called, in order.
        self.called: dict[str, None] = {}
        # How many calls have failed, or done more than read.
        self._deeds = 0
        self._printed: list[str] = []
        self._unprinted = 0
        self._prelude, self._preamble = self._prepare()

    def _prepare(self) -> tuple[starlark.FrozenModule, str]:
        folder = Path(__file__).parent
        source = (folder / "prelude.star").read_text(encoding="utf-8")
        module = starlark.Module()
        module.add_callable("call_host__", self._call_host)
        crossing = (folder / "crossing.star").read_text(encoding="utf-8")
        with_json = starlark.Globals.extended_by([starlark.LibraryExtension.Json])
        starlark.eval(module, starlark.parse("crossing", crossing, self._dialect), with_json)
        starlark.eval(module, starlark.parse("prelude", source, self._dialect), self._globals)
        names = ", ".join(f'"{name}"' for name in re.findall(r"(?m)^def ([a-z]\w*)", source))
        preamble = (folder / "preamble.star").read_text(encoding="utf-8")
        return module.freeze(), f'load("prelude", "opened__", "packed__", {names})\n{preamble}'

    def begin(self, killed: tuple[str, ...] = ()) -> None:
        """Starts an input, with a full budget. `killed` labels code that must not run again."""
        self._left, self._frames, self.killed = limits.INPUT_STEPS, [], killed
        self.called = {}

    @property
    def used(self) -> int:
        """The steps of this input."""
        return limits.INPUT_STEPS - self._left

    def take_printed(self) -> list[str]:
        """What `print` has said since the last time. It is for whoever tries a rule, and no log."""
        more = [f"(and {self._unprinted:,} more)"] if self._unprinted else []
        lines, self._printed, self._unprinted = self._printed, [], 0
        return lines + more

    def _print(self, text: str) -> None:
        self.charge(_HOST_STEPS)
        if len(self._printed) < limits.PRINTED_LINES:
            self._printed.append(text[: limits.PRINTED_LENGTH])
        else:
            self._unprinted += 1

    @contextmanager
    def working(self, kind: str, subject: str = "") -> Iterator[None]:
        """Limits the time of the host's own work on players' text, with any hooks that it calls.

        Raises Overrun if the work was killed before.
        """
        if (label := f"{subject[:16]}:{kind}") in self.killed:
            raise Overrun
        with self._watch(label):
            yield

    def charge(self, steps: int) -> None:
        """Counts the host's own work against the running hook."""
        if self._frames and self._spend(steps):
            raise OverflowError("out of steps")

    def load(self, code: tuple[Code, ...], settings: dict[str, Json]) -> Program:
        source = assemble(code)
        digest = digest_of(source, settings)
        if f"{digest}:load" in self.killed:
            raise ScriptError(_KILLED, code[0].line, killed=True)
        program = self._programs.pop(digest, None)
        if program is None:
            # A load has a budget of its own: were it the input's, the cache would change results.
            outer = self._frames, self._left, self.total
            self._frames, self._left = [], limits.INPUT_STEPS
            try:
                with self._running(f"{digest}:load", None, lambda: code[0].line):
                    program = self._compile(digest, source, settings, code[0].line)
            finally:
                self._frames, self._left, self.total = outer
        self._programs[digest] = program
        if len(self._programs) > _PROGRAMS_KEPT:
            del self._programs[next(iter(self._programs))]
        return program

    def keep_newest(self, count: int) -> None:
        for digest in list(self._programs)[:-count]:
            del self._programs[digest]

    def _compile(self, digest: str, source: str, settings: dict[str, Json], line: int) -> Program:
        module = starlark.Module()
        module["settings__"] = settings
        preamble = self._preamble + "settings = struct(**settings__)\n"
        loader = starlark.FileLoader(lambda name: self._prelude)
        self._dialect.enable_load = True
        starlark.eval(module, starlark.parse("own", preamble, self._dialect), self._globals, loader)
        self._dialect.enable_load = False
        parsed = starlark.parse(FILE, source, self._dialect)
        starlark.eval_with(self._options, module, parsed, self._globals)
        try:
            entries = msgspec.convert(module["declared__"], list[EntryPoint])
        except (msgspec.ValidationError, TypeError) as error:
            raise ScriptError(f"an action or view is declared wrongly: {error}", line) from None
        names = Counter(entry.name for entry in entries)
        for index, entry in enumerate(entries):
            is_plain = entry.kind == "hook" and names[entry.name] == 1 and len(entries) <= _NARROWED
            fields = fields_read(source, entry.name) if is_plain else ()
            entries[index] = msgspec.structs.replace(entry, index=index, fields=fields)
        return Program(digest, source, module.freeze(), tuple(entries))

    def calls_for(self, code: tuple[Code, ...], settings: dict[str, Json], names: Set[str]) -> bool:
        """Whether the code needs any of those names of the script API. None of it is run."""
        source = assemble(code)
        label = f"{digest_of(source, settings)}:load"
        if label in self.killed or names.isdisjoint(re.findall(r"\w+", source)):
            return False
        module = starlark.Module()
        for name in set(re.findall(r"\w+", f"{self._preamble} settings")) - names:
            module[name] = None
        try:
            # Names are looked up before the first line runs, and that line stops the rest.
            with self._watch(label):
                parsed = starlark.parse(FILE, f"[][0]\n{source}", self._dialect)
                starlark.eval(module, parsed, self._globals)
        except starlark.StarlarkError as error:
            missing = re.match(r"Variable `(\w+)` not found", explain(error)[0])
            return missing is not None and missing[1] in names
        return False

    def call(
        self,
        program: Program,
        entry: EntryPoint,
        args: Sequence[Json],
        host: Host,
        scene: int | None = None,
    ) -> Json:
        """While `scene` is the same, the host is known to answer every read as it did before."""
        label = program.label(entry)
        self.called[label] = None
        self._deeds += 1
        if label in self.killed:
            raise ScriptError(_KILLED, program.line_of(entry), killed=True)
        if len(self._frames) >= limits.NESTING:
            message = f"events nest more than {limits.NESTING} deep"
            raise ScriptError(message, program.line_of(entry))
        args = narrowed(args, entry.fields)
        key = f"{label}{args!r}"
        known = self._recall.find(key, host, scene)
        # One that the budget would cut short is run, so that it stops where it always would.
        if known and known.steps <= self._left:
            self._left, self.total = self._left - known.steps, self.total + known.steps
            self._deeds -= 1
            return known.result
        call, total, printed = Call(scene=scene), self.total, (len(self._printed), self._unprinted)
        call.result = self._run(program, entry, args, call.noting(host))
        call.steps = self.total - total
        if call.is_repeatable and printed == (len(self._printed), self._unprinted):
            self._recall.keep(key, call)
            self._deeds -= 1
        return call.result

    @contextmanager
    def tolling(self) -> Iterator[Toll]:
        """Works out the toll of the calls that are made inside."""
        toll, total, deeds, earlier = Toll(), self.total, self._deeds, self.called
        self.called = {}
        try:
            yield toll
            toll.steps, toll.labels = self.total - total, tuple(self.called)
            toll.are_repeatable = deeds == self._deeds
        finally:
            self.called = earlier | self.called

    def pay(self, toll: Toll) -> bool:
        """Charges for calls in place of making them, unless the budget would cut them short."""
        if toll.steps > self._left:
            return False
        self._left, self.total = self._left - toll.steps, self.total + toll.steps
        self.called.update(dict.fromkeys(toll.labels))
        return True

    def _run(self, program: Program, entry: EntryPoint, args: Sequence[Json], host: Host) -> Json:
        with self._running(program.label(entry), host, lambda: program.line_of(entry)):
            if self._spend(_CALL_STEPS):
                raise starlark.StarlarkError("out of steps")
            sent = [packed_argument(arg) for arg in args]
            return opened(
                program.module.call_with(self._options, "call__", entry.index, sent).value
            )

    @contextmanager
    def _running(self, label: str, host: Host | None, line: Callable[[], int]) -> Iterator[None]:
        outer, self._host = self._host, host
        self._frames.append(limits.HOOK_STEPS)
        try:
            with self._watch(label):
                yield
        except starlark.StarlarkError as error:
            escape, self._escape = self._escape, None
            if escape:
                raise escape from None
            message, at = explain(error)
            if self._left < 0:
                message = f"this input used up its {limits.INPUT_STEPS:,} steps"
            elif self._frames[-1] < 0:
                message = f"it ran past its budget of {limits.HOOK_STEPS:,} steps"
            raise ScriptError(message, at or line()) from None
        except (TypeError, ValueError, OverflowError, RuntimeError) as error:
            raise ScriptError(f"it returned what is not plain data: {error}", line()) from None
        finally:
            self._frames.pop()
            self._host = outer

    def _spend(self, steps: int) -> bool:
        self._frames[-1] -= steps
        self._left -= steps
        self.total += steps
        return self._frames[-1] < 0 or self._left < 0

    def _poll(self) -> bool:
        return self._spend(_POLL_STEPS)

    def _call_host(self, name: str, *args: Json) -> Json:
        if name == "print":
            return self._print(str(args[0]))
        if self._host is None:
            raise ValueError("the game can be read or changed only inside a function")
        self.charge(_HOST_STEPS)
        try:
            return packed(self._host(name, args))
        except (Escape, MemoryError) as escape:
            self._escape = escape
            raise
