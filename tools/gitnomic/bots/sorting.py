"""Telling the moves in a message from its questions and its talk."""

from dataclasses import dataclass, field, replace
from itertools import takewhile

from gitnomic.bots import lines as reading
from gitnomic.bots.scene import Scene
from gitnomic.engine import parser, queries
from gitnomic.formats.commands import CommandLine, verb_of
from gitnomic.model.values import composed

# The bot answers these itself, unless a rule has a command of that name.
OWN_VERBS = ("status", "show", "rules", "web")

_ONE_LINE = "A command ends with its line, so the words after your `!{}` were not played."
_AMONG_WORDS = "`{}` was not played, as it stood among other words. If you meant it, say it alone."


@dataclass
class Sorted:
    """`notes` tell the sender of what they may have meant, and was passed over."""

    moves: list[CommandLine] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Words that were put as commands, and are none. What follows them may be talk, so is not kept.
    unknown: list[str] = field(default_factory=list)


def sort(scene: Scene, lines: list[CommandLine]) -> Sorted:
    words = (word for line in lines for word in reading.words_of(line) if word[0] == "@")
    meant = _meant(scene, [*(line.text for line in lines), *words])
    found, before = Sorted(), None
    for line in lines:
        verb, played = verb_of(line.text), None
        if _is_question(scene, line):
            found.questions.append(line.text)
        elif line.text not in meant:
            _in_talk(line, meant, found)
            if before and scene.free_text(before.text):
                found.notes.append(_ONE_LINE.format(verb_of(before.text)))
        elif verb and verb not in scene.verbs:
            found.unknown.append(verb)
        else:
            found.moves.append(played := line)
        before = played
    return found


def _meant(scene: Scene, texts: list[str]) -> set[str]:
    asked = list(map(composed, texts))
    answers = scene.engine.ask(queries.are_commands, scene.game, asked) if texts else []
    return {text for text, is_meant in zip(texts, answers, strict=True) if is_meant}


def _is_question(scene: Scene, line: CommandLine) -> bool:
    verb = verb_of(line.text)
    if verb in OWN_VERBS:
        return verb not in scene.verbs
    return parser.only_reads(line.text) or reading.wants_a_block(line)


def _in_talk(line: CommandLine, meant: set[str], found: Sorted) -> None:
    """Talk may open with moves, as `@bob++ for the coffee` does. A later one may only be quoted."""
    words = reading.words_of(line)
    moves = {word for word in words if word[0] == "@" and word in meant}
    first = list(takewhile(moves.__contains__, words))
    found.moves += [replace(line, text=word, attachment="") for word in first]
    found.notes += [_AMONG_WORDS.format(word) for word in words[len(first) :] if word in moves]
