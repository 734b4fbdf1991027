"""Transcripts: many commands in one file."""

import re
from dataclasses import dataclass, replace

import msgspec

from gitnomic.formats import proposing
from gitnomic.formats.commands import verb_of
from gitnomic.formats.text import straight
from gitnomic.model.problem import Invalid, Problem
from gitnomic.model.values import Json

_SAY = re.compile(r"(!?)\s*@?([^\s:]+)\s*:\s*(\S.*)")
_EXPECT = re.compile(r"expect\s+([^\s=]+)\s*==\s*(\S.*)", re.IGNORECASE)
_HINT = "A line is `NAME: /command`, `! NAME: /command`, `expect PATH == JSON` or a `#` comment."


@dataclass(frozen=True)
class Say:
    line: int
    name: str
    text: str
    refused: bool = False
    attachment: str = ""


@dataclass(frozen=True)
class Expect:
    line: int
    path: str
    value: Json


@dataclass(frozen=True)
class Remark:
    line: int
    text: str


TranscriptLine = Say | Expect | Remark


def read_json(text: str) -> tuple[Json, str]:
    """The JSON value that `text` opens with, and the rest. Raises ValueError if there is none."""
    import json

    text = text.strip()
    for attempt in (text, straight(text), re.sub(r"^\w+", lambda word: word[0].lower(), text)):
        try:
            value, end = json.JSONDecoder().raw_decode(attempt)
            msgspec.json.encode(value)
        except (ValueError, RecursionError):
            continue
        return value, text[end:].strip()
    raise ValueError(f"`{text[:60]}` is not JSON")


def _proposing(entries: list[TranscriptLine]) -> Say | None:
    last = entries[-1] if entries else None
    verbs = (proposing.VERB, proposing.ADOPT)
    return last if isinstance(last, Say) and verb_of(last.text) in verbs else None


def _doubt(lines: list[str], start: int, block: proposing.Enclosed, say: Say) -> str:
    """Other commands have blocks too, so only a fence that looks like an opening is doubted."""
    opens = block.text.endswith(("\n\n", ":\n"))
    rest = [_SAY.sub(r"\3", line) for line in lines[block.end :]] if opens else []
    is_doubted = say.attachment or proposing.ends_in_doubt([lines[start], *rest], 0, 1)
    return proposing.doubt(lines, start) if is_doubted else ""


def read_transcript(text: str, file: str) -> list[TranscriptLine]:
    entries: list[TranscriptLine] = []
    problems: list[Problem] = []
    every = text.split("\n")
    lines = enumerate(every, 1)
    for number, raw in lines:
        line = raw.strip()
        if line.startswith("#"):
            entries.append(Remark(number, line.lstrip("#").strip()))
        elif proposing.FENCE.fullmatch(line) and (say := _proposing(entries)):
            block = proposing.enclosed(every, number - 1)
            if flaw := block.flaw or _doubt(every, number - 1, block, say):
                raise Invalid(*problems, Problem("this block cannot be read", file, number, flaw))
            entries[-1] = replace(say, attachment=block.text)
            for _ in range(block.end - number):
                next(lines)
        elif fence := re.match("`{3,}|~{3,}", line):
            body = []
            for _, inner in lines:
                if inner.strip().startswith(fence[0]):
                    break
                body.append(inner + "\n")
            else:
                problems.append(Problem("this fence is never closed", file, number, "Add ```."))
            if entries and isinstance(last := entries[-1], Say):
                entries[-1] = replace(last, attachment="".join(body))
            else:
                hint = "Put it right under the command that it belongs to."
                problems.append(Problem("this block follows no command", file, number, hint))
        elif found := _EXPECT.fullmatch(line):
            try:
                value, rest = read_json(found[2])
                if rest and not rest.startswith("#"):
                    raise ValueError(f"`{rest[:60]}` follows the value")
                entries.append(Expect(number, found[1], value))
            except ValueError as error:
                problems.append(Problem(str(error), file, number, 'Text goes in "quotes".'))
        elif found := _SAY.fullmatch(line):
            entries.append(Say(number, found[2], found[3], bool(found[1])))
        elif line:
            problems.append(Problem("this line cannot be read", file, number, _HINT))
    if problems:
        raise Invalid(*problems)
    return entries
