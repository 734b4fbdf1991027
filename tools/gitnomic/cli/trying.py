"""`try`."""

import re
import sys
from collections.abc import Container, Iterator
from dataclasses import replace
from pathlib import Path

import click
from msgspec import structs

from gitnomic.cli import context, drafts, output, record_output
from gitnomic.cli.transcript import echo
from gitnomic.engine import outline, queries
from gitnomic.formats.commands import verb_of
from gitnomic.formats.text import clean, plural
from gitnomic.formats.transcript import Say, TranscriptLine, read_transcript
from gitnomic.model.identity import Identity
from gitnomic.model.problem import Invalid, Problem, errors
from gitnomic.model.record import Fault, Record
from gitnomic.play import moves, reading, rehearsing, transcripts
from gitnomic.play.runner import Runner
from gitnomic.play.table import Table
from gitnomic.store.files import read_config
from gitnomic.views import narration, tables

_TYPED = "typed"
_PROMPT_HELP = (
    "Type commands as {name}, or as in `NAME: /command`. /wait 3d moves the clock.\n"
    "`show` draws the views, `expect PATH == VALUE` tests the state, and `quit` ends."
)
_NAMED = re.compile(r"!?\s*@?[^\s:/]+\s*:|expect\s|#", re.IGNORECASE)


@click.command("try")
@context.author_option("Who proposes it, and gives the commands that you type.")
@drafts.needs_option
@click.argument("source", metavar="FILE | library:NAME", shell_complete=context.complete_file)
@click.argument("transcript", required=False, shell_complete=context.complete_file)
def try_(name: str, with_needs: bool, source: str, transcript: str | None) -> None:
    """Adopt a proposal in a copy of the game, and play there.

    With no TRANSCRIPT it asks for commands. The game itself is not touched.
    """
    root = context.root()
    config, game = read_config(root), reading.current(root)
    transcript = None if transcript == "-" else transcript
    path = context.beside(transcript) / transcript if transcript else None
    entries = transcripts.read_file(path, transcript) if path and transcript else None
    with Runner() as runner:
        table = rehearsing.copy_of(game, runner, config)
        if game.phase != "playing":
            output.hint(f"The copy is started, with {', '.join(table.game.playing())}.")
        name = name or next(iter(table.game.playing(idle=True)), table.referee)
        copy = _Copy(table)
        copy.adopt(drafts.offered(source, None, table.game, with_needs), name)
        if path and entries is not None:
            copy.play(entries, path.parent, transcript or "")
        else:
            copy.prompt(name)
    troubles = [plural(copy.faults, "fault")] if copy.faults else []
    troubles += [plural(copy.failed, "failed line")] if copy.failed else []
    told = " and ".join(troubles) or "no fault"
    output.line(f"\nTried with {told}. The game is as it was.", fg="red" if troubles else "green")
    sys.exit(1 if troubles else 0)


class _Copy:
    """Plays at a throwaway table, and tells all that happens there."""

    def __init__(self, table: Table) -> None:
        self._table, self._tried = table, outline.Trial()
        self._told = table.game
        self._faults: set[Fault] = set()
        self.failed = 0
        table.take()

    @property
    def faults(self) -> int:
        return len(self._faults)

    def adopt(self, read: moves.Read, name: str) -> None:
        table = self._table
        draft = moves.complete(read, table.engine, table.game)
        self._tried = table.engine.ask(outline.outline, table.game, draft)
        if errors(self._tried.problems):
            raise Invalid(*self._tried.problems)
        output.problems([*read[1], *self._tried.problems])
        output.line(f"{name}: /adopt {draft.file}", bold=True)
        try:
            outcome = rehearsing.adopt(table, Identity(name), draft)
        finally:
            self._tell([])
        if outcome.record.refusal:
            record_output.record(outcome.record)
            sys.exit(1)

    def play(self, entries: list[TranscriptLine], folder: Path, file: str) -> None:
        """Stops at the first line that fails, since the rest count on it."""
        for entry in entries:
            echo(entry)
            if not self._play(entry, folder, file):
                break
        self.draw(self._tried.causes)

    def prompt(self, name: str) -> None:
        output.hint(_PROMPT_HELP.format(name=name))
        for text in _typed(name):
            if text.casefold().split()[0] == "show":
                self.draw(self._table.game.rules)
                output.table(tables.standings(self._table.game))
                continue
            try:
                mark = "! " if text.startswith("!") else ""
                named = text if _NAMED.match(text) else f"{mark}{name}: {text.lstrip('! ')}"
                for entry in read_transcript(named, _TYPED):
                    self._play(entry, Path(), _TYPED)
            except Invalid as invalid:
                self._fail(invalid)
        self.look_for_faults()

    def draw(self, keys: Container[str]) -> None:
        """Shows the views of those rules."""
        views = self._table.engine.ask(queries.views, self._table.game)
        self._print()
        for view in (view for view in views if view.rule in keys):
            output.heading(f"{view.title}: {view.player}" if view.player else view.title)
            for panel in view.panels:
                output.panel(panel)
        self.look_for_faults()

    def look_for_faults(self) -> None:
        """In the proposal's views, which no command draws."""
        engine, game = self._table.engine, self._table.game
        faults = engine.ask(queries.faults_in_showing, game, frozenset(self._tried.causes))
        self._report([fault for fault in faults if fault not in self._faults])
        # Whatever they print has been shown, or was not asked for.
        engine.ask(queries.printed, game)

    def _play(self, entry: TranscriptLine, folder: Path, file: str) -> bool:
        if isinstance(entry, Say) and verb_of(entry.text) == "wait" and not entry.refused:
            # The clock is the author's here, whoever referees the real game.
            entry = replace(entry, name=self._table.referee)
        try:
            outcome = transcripts.play_line(self._table, entry, folder, file)
        except Invalid as invalid:
            is_broken = any(record.refusal and record.faults for record in self._table.unsaved)
            self._tell([])
            broken = Invalid(Problem("refused, as the code of a rule failed", file, entry.line))
            self._fail(broken if is_broken else invalid)
            return False
        self._tell([outcome.record] if outcome else [])
        if outcome and outcome.record.refusal:
            output.line(f"Refused, as expected: {outcome.record.refusal}")
        return True

    def _tell(self, answers: list[Record]) -> None:
        """`answers` may hold a record that is not kept, such as that of /help."""
        kept = [record for stretch in self._table.take() for record in stretch.records]
        self._print()
        for record in [*kept, *(answer for answer in answers if answer not in kept)]:
            self._report(list(record.faults))
            if not record.refusal:
                record_output.record(structs.replace(record, faults=()), self._told)
            self._told = narration.moved(self._told, record.effects)
        self._told = self._table.game

    def _print(self) -> None:
        for text in self._table.engine.ask(queries.printed, self._table.game):
            output.line(f"print: {text}", fg="magenta")

    def _report(self, faults: list[Fault]) -> None:
        self._faults.update(faults)
        output.problems(self._tried.placed(fault).problem for fault in faults)

    def _fail(self, invalid: Invalid) -> None:
        self.failed += 1
        output.problems(
            structs.replace(p, file="") if p.file == _TYPED else p for p in invalid.problems
        )


def _typed(name: str) -> Iterator[str]:
    """Each line. A command that ends with a fence goes on to the end of its block."""
    while True:
        try:
            text = clean(input(f"{name}> ")).strip()
            if opening := re.search(r"\s(`{3,}|~{3,})$", text):
                text = f"{text[: opening.start()]}\n{opening[1]}"
                while (line := clean(input())).strip() != opening[1]:
                    text += f"\n{line}"
                text += f"\n{opening[1]}"
        except (EOFError, KeyboardInterrupt):
            output.line()
            return
        if not sys.stdin.isatty():
            output.line(text)
        if text.casefold() in ("quit", "exit"):
            return
        if text:
            yield text
