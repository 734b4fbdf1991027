"""Playing a transcript."""

import shlex
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from gitnomic.engine import queries
from gitnomic.formats import proposing
from gitnomic.formats.commands import CommandLine, split_command, verb_of
from gitnomic.formats.text import straight
from gitnomic.formats.transcript import Expect, Say, TranscriptLine, read_transcript
from gitnomic.model import limits, values
from gitnomic.model.identity import Identity
from gitnomic.model.inputs import Propose
from gitnomic.model.problem import Invalid, Problem, suggest
from gitnomic.model.proposal import Draft
from gitnomic.play import moves, rehearsing
from gitnomic.play.messages import Message
from gitnomic.play.table import Outcome, Table
from gitnomic.store.files import read_text
from gitnomic.views import json_output

_LIMIT = 64 * limits.MB
_PROPOSE_HINT = (
    "Write /propose FILE, library:NAME or --branch NAME, then --revise N or --with-needs. "
    "Or put the proposal in a fenced block below."
)


def play_file(
    table: Table, path: Path, name: str
) -> Iterator[tuple[TranscriptLine, Outcome | None]]:
    """Plays each line as it is iterated. Raises Invalid at the first that goes otherwise."""
    for entry in read_file(path, name):
        yield entry, play_line(table, entry, path.parent, name)


def read_file(path: Path, name: str) -> list[TranscriptLine]:
    return read_transcript(read_text(path, name, _LIMIT, "a transcript"), name)


def play_line(
    table: Table, entry: TranscriptLine, folder: Path | None, file: str
) -> Outcome | None:
    """Raises Invalid if it goes otherwise. With no `folder`, no line can name a file."""
    if isinstance(entry, Expect):
        _expect(table, entry, file)
    return _say(table, entry, folder, file) if isinstance(entry, Say) else None


def _say(table: Table, say: Say, folder: Path | None, file: str) -> Outcome | None:
    sender = Identity(say.name)
    try:
        if _adopts(table, say):
            outcome = rehearsing.adopt(table, sender, _adopted(table, say, folder))
        elif folder and _names_a_file(say):
            outcome = table.submit(sender, _proposal(table, split_command(say.text)[1], folder))
        else:
            [outcome] = table.say(
                Message(sender, (CommandLine(say.text, say.line, say.attachment),))
            )
    except Invalid as invalid:
        if say.refused:
            return None
        raise Invalid(*_placed(invalid.problems, "this line is refused", file, say.line)) from None
    refusal = outcome.record.refusal
    if refusal and not say.refused:
        message = f"refused: {refusal}"
        raise Invalid(Problem(message, file, say.line, refusal.hint), *refusal.problems)
    if say.refused and not refusal:
        hint = "Take away the `!` if it is meant to work."
        raise Invalid(Problem("this line should have been refused", file, say.line, hint))
    return outcome


def _adopts(table: Table, say: Say) -> bool:
    """A rule may have its own `/adopt`, for a pet perhaps, and keeps it."""
    if verb_of(say.text) != proposing.ADOPT:
        return False
    usages = table.engine.ask(queries.usages, table.game)
    return all(verb_of(usage.usage) != proposing.ADOPT for usage in usages)


def _adopted(table: Table, say: Say, folder: Path | None) -> Draft:
    words = split_command(say.text)[1]
    options = proposing.read_options(words)
    if options and not options.revises and bool(options.library) != bool(say.attachment):
        text = say.attachment or f"library:{options.library}"
        read = moves.draft_of_text(text, table.game, options.with_needs)
        return moves.complete(read, table.engine, table.game)
    if folder and not options and not say.attachment:
        move = _proposal(table, words, folder, "/adopt")
        if move.revises is None:
            return move.draft
    files = "FILE or " if folder else ""
    hint = f"Write /adopt {files}library:NAME, or put the proposal in a fenced block below."
    raise Invalid(Problem("/adopt cannot be read", hint=hint))


def _names_a_file(say: Say) -> bool:
    """Only here may `/propose` do so. In its other forms it is the table's, as everywhere."""
    if verb_of(say.text) != proposing.VERB or say.attachment:
        return False
    options = proposing.read_options(split_command(say.text)[1])
    return not (options and options.library)


def _placed(problems: tuple[Problem, ...], message: str, file: str, line: int) -> list[Problem]:
    if not problems[0].file:
        return [replace(problem, file=file, line=line) for problem in problems]
    return [Problem(message, file, line), *problems]


def _proposal(table: Table, arguments: str, folder: Path, verb: str = "/propose") -> Propose:
    try:
        words = shlex.split(straight(arguments).replace("\\", "/").replace("—", "--"))
        words = [
            part for word in words for part in (word.split("=", 1) if word[:2] == "--" else [word])
        ]
        options: dict[str, str] = {}
        while words:
            word = words.pop(0)
            name = word.casefold() if word.startswith("--") else "source"
            if name in options or name not in ("source", "--revise", "--branch", "--with-needs"):
                raise ValueError
            options[name] = words.pop(0) if name in ("--revise", "--branch") else word
        revises = int(options["--revise"]) if "--revise" in options else None
        if ("source" in options) == ("--branch" in options):
            raise ValueError
    except (ValueError, IndexError):
        hint = _PROPOSE_HINT.replace("/propose", verb)
        raise Invalid(Problem(f"{verb} cannot be read", hint=hint)) from None
    if "--branch" in options:
        read = moves.draft_from_branch(
            table.store.root if table.store else folder, options["--branch"]
        )
    else:
        read = moves.draft_from(options["source"], folder, table.game, "--with-needs" in options)
    return Propose(moves.complete(read, table.engine, table.game), revises)


def _expect(table: Table, expect: Expect, file: str) -> None:
    status = json_output.status(table.game, table.time)
    path = values.split_path(status, expect.path)
    found = values.get(status, path)
    if found is values.MISSING:
        if expect.value is None:
            return
        known = next(
            n for n in range(len(path), -1, -1) if values.get(status, path[:n], None) is not None
        )
        parent = values.get(status, path[:known])
        hint = suggest(str(path[known]), parent) if isinstance(parent, dict) else ""
        hint = f"{hint} What has never been written is `null`, whatever its default.".strip()
        raise Invalid(Problem(f"there is no {expect.path}", file, expect.line, hint))
    if _canonical(found) != _canonical(expect.value):
        message = f"{expect.path} is {values.show(found)}, not {values.show(expect.value)}"
        raise Invalid(Problem(message, file, expect.line))


def _canonical(value: values.Json) -> bytes:
    return msgspec.json.encode(value, order="sorted")
