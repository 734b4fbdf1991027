"""Parts of a rule's prose: reading `last 2 paragraphs`, and finding what it names."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate

from gitnomic.formats.markdown import blocks
from gitnomic.formats.text import one_line, plural, straight

FORMS = (
    'section A.3, paragraph 2, first sentence, last 2 paragraphs, sentence containing "…", '
    "examples, code or code NAME"
)
_COUNTS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_PLACES = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"]
_UNIT = r"(?P<unit>paragraph|sentence)s?"
_STEPS = [
    re.compile(rf"\s*(?:the\s+)?(?:{form})\s*(?:,|$)", re.IGNORECASE)
    for form in (
        r'(?:sub)?(?P<unit>section)\s+(?:"(?P<words>[^"]+)"|(?P<label>[\w.]+))',
        rf'{_UNIT}\s+containing\s+"(?P<words>.+?)"',
        rf"{_UNIT}\s+(?P<place>\d{{1,6}})",
        rf"(?P<end>first|last)\s+(?:(?P<count>\d{{1,6}}|{'|'.join(_COUNTS)})\s+)?{_UNIT}",
        rf"(?P<place>{'|'.join(_PLACES)})\s+{_UNIT}",
        r"(?P<unit>example)s?",
        r"(?P<unit>code)(?:\s+(?P<label>[^,]+))?",
    )
]
_LABEL = re.compile(
    r"[#*_ ]*(?:(?i:section) )?"
    r"(?:(?P<long>(?:[A-Za-z]|\d+|[IVX]+)(?:\.(?:\d+|[a-z]\b))+)[.):]?"
    r"|(?P<short>[A-Za-z]|\d+|[IVX]+)[.):])[*_]*(?:\s+|$)"
)
_SENTENCE_END = re.compile(r"""(?<!\be\.g)(?<!\bi\.e)[.!?]["'”’)\]*_]*(?=\s+[^\sa-z])""")

Span = tuple[int, int]


class NoSuchPart(ValueError):
    """A part that matches nothing, or several places."""


@dataclass(frozen=True)
class Step:
    """One narrowing: a unit, picked by label, by words, or as `count` from place `start`."""

    unit: str
    label: str = ""
    words: str = ""
    start: int = 0
    count: int = 1


@dataclass(frozen=True)
class Section:
    label: str
    title: str
    span: Span
    # Where the words begin, after the heading or the label.
    body: int


def read_part(text: str) -> list[Step] | None:
    """The steps of `section E, first sentence`; None if it is no part."""
    steps, at = [], 0
    while at < len(text):
        found = next(filter(None, (form.match(text, at) for form in _STEPS)), None)
        if not found:
            return None
        got = {name: value for name, value in found.groupdict().items() if value}
        count = _number(got.get("count", "1"), _COUNTS)
        start = _number(got.get("place", "1"), _PLACES) - 1
        if count < 1 or start < 0:
            return None
        start = -count if got.get("end", "").casefold() == "last" else start
        label = got.get("label", "").strip().rstrip(".").casefold()
        steps.append(Step(got["unit"].casefold(), label, got.get("words", ""), start, count))
        at = found.end()
    is_prose = all(step.unit not in ("code", "example") for step in steps)
    return steps if steps and (len(steps) == 1 or is_prose) else None


def _number(word: str, names: list[str]) -> int:
    return int(word) if word.isdecimal() else names.index(word.casefold()) + 1


def find(prose: str, steps: list[Step], fill: Callable[[str], str]) -> Span:
    """Where the part lies. Words may be quoted with settings filled in, as `fill` does."""
    start, end = 0, len(prose)
    for step in steps:
        inner = _find(prose[start:end], step, fill)
        start, end = start + inner[0], start + inner[1]
    return start, end


def _find(prose: str, step: Step, fill: Callable[[str], str]) -> Span:
    if step.unit == "section":
        found = sections(prose)
        name = step.label or _plain(step.words)
        matches = [s.span for s in found if name in (s.label.casefold(), _plain(s.title))]
        names = ", ".join(section.label or f'"{section.title}"' for section in found[:30])
        return _only(matches, f"section {step.label.upper() or step.words}", names)
    spans = paragraphs(prose) if step.unit == "paragraph" else sentences(prose)
    if step.words:
        words = _plain(step.words)
        texts = [(span, prose[span[0] : span[1]]) for span in spans]
        matches = [s for s, text in texts if words in _plain(text) or words in _plain(fill(text))]
        return _only(matches, f'{step.unit} containing "{step.words}"')
    first = step.start + len(spans) if step.start < 0 else step.start
    if first < 0 or first + step.count > len(spans):
        raise NoSuchPart(f"it has only {plural(len(spans), step.unit)}")
    return spans[first][0], spans[first + step.count - 1][1]


def _only(matches: list[Span], what: str, known: str = "") -> Span:
    if not matches:
        raise NoSuchPart(f"it has no {what}" + (f" (its sections are {known})" if known else ""))
    if len(matches) > 1:
        raise NoSuchPart(f"{what} matches {len(matches)} places")
    return matches[0]


def _plain(text: str) -> str:
    return one_line(straight(text)).casefold()


def _spanner(prose: str) -> Callable[[int, int], Span]:
    offsets = [0, *accumulate(len(line) + 1 for line in prose.split("\n"))]
    return lambda start, end: (
        offsets[start],
        offsets[start] + len(prose[offsets[start] : offsets[end]].rstrip()),
    )


def paragraphs(prose: str) -> list[Span]:
    """Every block but headings. A list counts as one."""
    span = _spanner(prose)
    return [span(b.start, b.end) for b in blocks(prose) if b.kind not in ("heading", "hr")]


def sentences(prose: str) -> list[Span]:
    span = _spanner(prose)
    found = []
    for block in blocks(prose):
        for lines in [(block.start, block.end)] if block.kind == "paragraph" else block.items:
            start, end = span(*lines)
            lead = _LABEL.match(prose, start, end) or re.compile(r"\s*(?:[-+*] +)?").match(
                prose, start, end
            )
            start = lead.end() if lead else start
            for stop in [*(m.end() for m in _SENTENCE_END.finditer(prose, start, end)), end]:
                text = prose[start:stop]
                if text.strip():
                    found.append((stop - len(text.lstrip()), stop))
                start = stop
    return found


def label_of(text: str) -> str:
    """The label that `text` opens with, such as `A.3`, or nothing."""
    found = _LABEL.match(text)
    return found["long"] or found["short"] if found else ""


def sections(prose: str) -> list[Section]:
    """Each heading, labelled paragraph and numbered item, with all that belongs under it."""
    span = _spanner(prose)
    items, marks = [], []
    for block in blocks(prose):
        if block.kind == "heading" or (block.kind == "paragraph" and label_of(block.text)):
            marks.append(block)
        for start, end in (span(*item) for item in block.items):
            if lead := _LABEL.match(prose, start, end):
                items.append(Section(lead["long"] or lead["short"], "", (start, end), lead.end()))
    found = []
    for index, block in enumerate(marks):
        label = label_of(block.text)
        start, body = span(block.start, block.end)
        end = len(prose)
        for later in (marks[n] for n in range(index + 1, len(marks))):
            under = bool(label) and label_of(later.text).startswith(label + ".")
            if not under and (not block.level or 0 < later.level <= block.level):
                end = span(later.start, later.end)[0]
                break
        lead = _LABEL.match(block.text)
        title = block.text[lead.end() if lead else 0 :] if block.level else ""
        body = body if block.level or not lead else start + lead.end()
        found.append(Section(label, title, (start, len(prose[:end].rstrip())), body))
    return sorted(found + items, key=lambda section: section.span)
