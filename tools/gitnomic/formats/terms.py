"""Replacing a term in a rule's prose and title, and nowhere else."""

import re
from collections.abc import Iterator

from gitnomic.formats import frontmatter
from gitnomic.formats.markdown import layout
from gitnomic.formats.text import clean, one_line, straight
from gitnomic.model import limits
from gitnomic.model.rule import PLACEHOLDER, Rule

_LETTER = r"(?:[^\W_]|[\u0300-\u036f])"
# `most_changes`, `/vote` and `can't` are one word each, as are `2.5` and `M-3`.
_STARTS = rf"(?<!{_LETTER})(?<!{_LETTER}_)(?<!(?<![^\s(\"])/)"
_ENDS = rf"(?!_*{_LETTER}|'t\b)"
_STARTS_NUMBER, _ENDS_NUMBER = r"(?<!\d[.,])(?<![^\W\d]-)", r"(?![.,]\d)"
_GAP = r"(?:[ \t]*+\n[ \t>]*+|[ \t]++)"
_NO_PLURALS = ("as", "is", "us", "its", "his", "has", "was", "does", "news")
_NOT_WORDS = re.compile(
    "|".join(
        (
            r"\\[\\`]",
            "(?P<ticks>`++)",
            PLACEHOLDER.pattern,
            r"\]\((?>(?:[^()]++|\([^()]*+\))*)\)",
            r"(?m:^[ \t]*\[[^\[\]\n]++\]:)\s*+(?P<address>\S++)(?=[ \t]*+(?:[\"'(\n]|\Z))",
            r"<[^\s<>:@]++[:@][^\s<>]++>",
            r"\b(?:[A-Za-z]{2,20}://|www\.|mailto:)[^\s`]++",
            r"&#?\w{1,30};",
        )
    )
)
_TICKS = re.compile("`+")
_MARKUP = re.compile(r"[`{}\[\]<>\\]|~~~")


def checked(old: str, new: str) -> tuple[str, str]:
    """Both terms, tidied. Raises ValueError for one that is not plain words on a line."""
    for term in (clean(old), clean(new)):
        if not term.strip():
            raise ValueError("a term cannot be empty")
        if "\n" in term:
            raise ValueError("a term cannot hold a line break")
        if len(term) > limits.HEADING_LENGTH:
            raise ValueError(f"a term may be at most {limits.HEADING_LENGTH} characters")
        if mark := _MARKUP.search(term):
            raise ValueError(f"a term is plain words, and cannot hold {mark[0]}")
    return one_line(clean(old)), one_line(clean(new))


def replaced(rule: Rule, old: str, new: str) -> str:
    """The rule's file with `new` for each whole `old`, keeping capitals and plurals.

    Raises ValueError for a bad term, or if the rule would become too long or change its shape.
    """
    old, new = checked(old, new)
    pattern = _pattern(old)
    yaml, line, body = frontmatter.split(rule.source)
    title = _swapped(rule.title, [(0, len(rule.title))], pattern, old, new)
    words = body
    if pattern.search(straight(body)):
        shape, passages = layout(body)
        words = _swapped(body, passages, pattern, old, new)
        if words != body and layout(words)[0] != shape:
            raise ValueError(f"that would change the layout of rule {rule.ref}, not only its words")
    if (title, words) == (rule.title, body):
        return rule.source
    if len(title) > limits.HEADING_LENGTH:
        raise ValueError(f"the title of rule {rule.ref} would be too long")
    # `split` leaves a blank line for each line of the front matter.
    blank = 0 if body == rule.source else line + (yaml or "").count("\n")
    head = "".join(f"{text}\n" for text in rule.source.split("\n")[:blank])
    if title != rule.title:
        head = f"---\n{frontmatter.updated(yaml or '', {'title': title})}---\n"
    source = head + words[blank:]
    _require_room(len(source.encode()))
    return source


def _require_room(size: int) -> None:
    if size > limits.RULE_BYTES:
        raise ValueError(f"a rule may be at most {limits.size_text(limits.RULE_BYTES)}")


def _plural(term: str) -> str:
    if re.search(r"(?i)(ss|us|x|z|sh|tch)$", term):
        return f"{term}es"
    if re.search(r"(?i)[b-df-hj-np-tv-z]y$", term):
        return f"{term[:-1]}ies"
    return f"{term}s" if term[-1].isalpha() and term[-1] not in "sS" else term


def _pattern(old: str) -> re.Pattern[str]:
    def spelt(term: str) -> str:
        return _GAP.join(map(re.escape, straight(term).split()))

    plurals = {_plural(old), f"{old}s"} if old[-1] not in "sS" else {_plural(old)}
    many = "|".join(spelt(p) for p in sorted(plurals) if p.casefold() not in _NO_PLURALS)
    starts = (_STARTS if old[0].isalnum() else "") + (_STARTS_NUMBER if old[0].isdigit() else "")
    ends = (_ENDS if old[-1].isalnum() else "") + (_ENDS_NUMBER if old[-1].isdigit() else "")
    return re.compile(f"{starts}(?:{spelt(old)}|(?P<many>{many or '(?!)'})){ends}", re.IGNORECASE)


def _swapped(
    text: str, passages: list[tuple[int, int]], pattern: re.Pattern[str], old: str, new: str
) -> str:
    plain = straight(text)
    pieces: list[str] = []
    done = size = 0
    for start, end in (span for passage in passages for span in _words(plain, *passage)):
        for found in pattern.finditer(plain, start, end):
            pieces += [text[done : found.start()], _like(found, old, new)]
            done, size = found.end(), size + len(pieces[-1])
            _require_room(size)
    return "".join(pieces) + text[done:]


def _words(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The stretches of a passage that are not code, a placeholder or an address."""
    at = start
    # Knowing where each length of backticks last stands saves a search for what is never closed.
    last = {run[0]: run.start() for run in _TICKS.finditer(text, start, end)}
    while found := _NOT_WORDS.search(text, at, end):
        # A link's label changes where it is defined as it does where it is used.
        yield at, found.start("address") if found["address"] else found.start()
        at = found.end()
        if last.get(found["ticks"], 0) >= at:
            at = next(run.end() for run in _TICKS.finditer(text, at, end) if run[0] == found[0])
    yield at, end


def _like(found: re.Match[str], old: str, new: str) -> str:
    term = _plural(new) if found["many"] else new
    letters = [char for char in found[0] if char.isalpha()]
    # The capitals of `Replace "CFJ" with "Case"` are the old term's own, and not emphasis.
    if len(letters) > 1 and found[0].isupper() and (not old.isupper() or new.islower()):
        return term.upper()
    return term[0].upper() + term[1:] if letters and letters[0].isupper() else term
