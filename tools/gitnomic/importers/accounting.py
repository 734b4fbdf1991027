"""The check that every importer passes through: what became of each word of the source."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby, pairwise
from os.path import commonpath
from pathlib import Path

from msgspec.structs import replace

from gitnomic.formats.plain.lines import numbered
from gitnomic.formats.plain.mail import without_escapes
from gitnomic.formats.rulesets.found import LeftOut
from gitnomic.model.values import composed

# Digits stand apart from letters, so that `r7` is found again as `7`.
_WORD = re.compile(r"\d+|[^\W\d_]+")


def unaccounted(
    source: str, file: str, kept: Iterable[str], markup: Collection[str] = ()
) -> list[LeftOut]:
    """The passages of `source` with a word that is neither in `kept` nor one of `markup`.

    `kept` is the result, and whatever has already been reported as left out. Each of its words
    answers for one word of the source. `markup` holds labels such as `rule`, in lower case.
    """
    result = [word for text in kept for word in _words(text, markup)]
    unclaimed, pairs = Counter(result), Counter(pairwise(result))
    lines = {line.number: line.text for line in without_escapes(numbered(source))}
    words = {at: said for at, text in lines.items() if (said := _words(text, markup))}

    def likeness(at: int) -> tuple[float, int]:
        own = list(pairwise(words[at]))
        found = sum(pairs[pair] > 0 for pair in own)
        # So that a line's twin further down is not taken for it.
        pairs.subtract(own if found > 0.8 * len(own) else ())
        return (found + 0.5) / len(words[at]), found

    lost: dict[int, str] = {}
    # Lines that came through whole claim their words first, so a loss shows where it happened.
    for at in sorted(words, key=likeness, reverse=True):
        unclaimed.subtract(words[at])
        if missing := {word: None for word in words[at] if unclaimed[word] < 0}:
            mostly = len(missing) * 2 > len(set(words[at]))
            lost[at] = lines[at].strip() if mostly else " ".join(missing)
    runs = (list(run) for is_lost, run in groupby(words, lost.__contains__) if is_lost)
    return [LeftOut(file, run[0], "\n".join(lost[at] for at in run)) for run in runs]


def by_name(passages: Sequence[LeftOut]) -> list[LeftOut]:
    """Without the folders that all their files are in, which are the host's own business."""
    folder = commonpath([Path(one.file).parent for one in passages] or [Path()])
    return [replace(one, file=Path(one.file).relative_to(folder).as_posix()) for one in passages]


def _words(text: str, markup: Collection[str]) -> list[str]:
    found = _WORD.findall(composed(text.casefold()))
    return [word.lstrip("0") or "0" for word in found if word not in markup]
