"""`example` fences: short transcripts that stand in a rule's prose, and are not its words."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gitnomic.formats.markdown import blocks, fenced
from gitnomic.formats.rulefile import tidy
from gitnomic.model.rule import Rule, fill

LANGUAGE = "example"
_OPENING = re.compile(rf"(?i)(?:```|~~~)[ \t]*{LANGUAGE}\b")


class Example(NamedTuple):
    """`line` is that of its first line, in the text where it was found."""

    text: str
    line: int
    title: str = ""


def apart(prose: str) -> tuple[str, list[Example]]:
    """The words, and the examples."""
    found = [b for b in blocks(prose) if b.language == LANGUAGE] if _OPENING.search(prose) else []
    if not found:
        return prose, []
    lines = prose.split("\n")
    for block in found:
        lines[block.start : block.end] = [""] * (block.end - block.start)
    examples = [Example(b.text, b.start + 2, b.info[len(LANGUAGE) :].strip()) for b in found]
    return tidy("\n".join(lines)), examples


def together(words: str, examples: Sequence[Example]) -> str:
    """The words with the examples under them."""
    infos = (f"{LANGUAGE} {example.title.replace('`', '')}".strip() for example in examples)
    fences = (fenced(example.text, info) for example, info in zip(examples, infos, strict=True))
    return "\n\n".join(part for part in (words, *fences) if part)


def words_of(rule: Rule) -> str:
    """What the rule says, with its settings filled in."""
    return fill(apart(rule.prose)[0], rule.settings)


def have_same_words(one: Rule, other: Rule) -> bool:
    return apart(one.prose)[0].split() == apart(other.prose)[0].split()
