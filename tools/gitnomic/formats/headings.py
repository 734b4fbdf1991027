"""The headings that spell a change."""

import re
from contextlib import suppress

from gitnomic.formats import terms
from gitnomic.formats.parts import FORMS, read_part
from gitnomic.formats.rephrasing import rephrased
from gitnomic.formats.text import one_line, straight
from gitnomic.model.problem import closest
from gitnomic.model.proposal import Change, ChangeKind

USAGE = {
    "enact": "Enact TITLE",
    "amend": "Amend RULE` or `Amend RULE, PART",
    "add": "Add to RULE` or `Add to RULE, PART",
    "remove": "Remove RULE, PART` (or `Repeal RULE` for all of it) or `Remove RULE, code",
    "set": "Set RULE NAME = VALUE",
    "repeal": "Repeal RULE",
    "transmute": "Transmute RULE",
    "include": "Include library:NAME",
    "once": "Once",
}
_SYNONYMS = {
    **dict.fromkeys(("modify", "change", "edit", "replace", "update", "reword"), "amend"),
    **dict.fromkeys(("delete", "abolish", "strike", "revoke", "drop"), "repeal"),
    "append": "add",
    "create": "enact",
    "new": "enact",
}
_RULE = r'(?P<rule>"[^"]+"|(?:rule )?[^\s,"]+)'
_PART = r"(?:, ?(?P<part>.+))"
_FORMS = {
    kind: re.compile(form, re.IGNORECASE)
    for kind, form in {
        "enact": r'enact:? (?:(?P<set>(?:im)?mutable) )?(?P<title>.+?)(?: in "(?P<book>[^"]+)")?',
        "amend": rf"amend {_RULE}{_PART}?",
        "add": rf"add to {_RULE}{_PART}?",
        "remove": rf"remove {_RULE}{_PART}",
        "set": rf"set {_RULE},? (?P<name>\w+) ?= ?(?P<value>.+)",
        "repeal": rf"repeal {_RULE}",
        "transmute": rf"transmute {_RULE}",
        "once": r"once",
    }.items()
}
# These begin with everyday words, so more than the first must fit for a heading to be a near miss.
_LATER_USAGE = {
    "replace": 'Replace "X" with "Y" in RULE` or `Replace "X" with "Y" everywhere',
    "retitle": "Retitle RULE as TITLE",
    "renumber": "Renumber RULE as ID",
    "move": 'Move RULE to "BOOK"',
    "repeal": 'Repeal book "BOOK"',
}
_TERMS = r'replace "(?P<name>[^"]*)" with "(?P<value>[^"]*)",?'
_LATER_FORMS: dict[ChangeKind, str] = {
    "replace-everywhere": rf"{_TERMS} everywhere",
    "replace": rf"{_TERMS} in {_RULE}",
    "retitle": rf"retitle {_RULE},? as:? (?P<value>.+)",
    "renumber": rf"renumber {_RULE},? as:? (?P<value>.+)",
    "move": rf'move {_RULE},? to (?:(?:the )?book )?"(?P<value>[^"]*)"',
    "repeal-book": r'repeal (?:the )?book "(?P<book>[^"]*)"',
}
_ANYWHERE = r'(?:everywhere|throughout|in (?:every rule|all (?:the )?rules|rule \S+|".+"|\S*\d\S*))'
_BECOMES = re.compile(" (?:with|by|to|into|as) ", re.IGNORECASE)
_SWAPS = ("change", "rename", "substitute", "swap")
_INCLUDE = re.compile(r"include `?library: ?([\w-]+)`?", re.IGNORECASE)
_OPTIONAL = re.compile(r",? if it exists$", re.IGNORECASE)
_NAMES_A_RULE = re.compile(r'(?:to )?(?:rule\b|"|[^\s,]*\d)|library:', re.IGNORECASE)


class NearMiss(ValueError):
    """A heading that was surely meant as a change. Its second argument is a hint."""


def included(heading: str) -> str | None:
    found = _INCLUDE.fullmatch(one_line(heading))
    return found[1].casefold() if found else None


def read_heading(heading: str) -> Change | None:
    """The change that `heading` spells, still without its body; None for any other heading."""
    change = _read(heading)
    if change is None:
        _refuse_near_miss(straight(_bare(heading)))
    return change


def meant_by(heading: str) -> str:
    """The heading of the change that this one begins like, if that is clear."""
    for guess in rephrased(straight(_bare(heading))):
        with suppress(NearMiss):
            if _read(guess):
                return guess
    return ""


def _bare(heading: str) -> str:
    written = one_line(heading)
    return written[2:-2] if written[:2] in ("**", "__") and written[-2:] == written[:2] else written


def _read(heading: str) -> Change | None:
    written = _bare(heading)
    text = straight(written)
    for kind, form in _FORMS.items():
        bare = text if kind in ("enact", "once") else _OPTIONAL.sub("", text)
        found = form.fullmatch(bare if kind in ("enact", "set") else bare.rstrip(".:"))
        if not found:
            continue
        got = {name: value or "" for name, value in found.groupdict().items()}
        if got.get("part") and read_part(got["part"]) is None:
            raise NearMiss(f"`{got['part']}` is not a part of a rule", f"A part is {FORMS}.")
        title = written[slice(*found.span("title"))] if kind == "enact" else ""
        return Change(
            kind=kind,  # type: ignore[arg-type]
            heading=written,
            rule=got.get("rule", ""),
            title=title[1:-1] if re.fullmatch('"[^"]+"', straight(title)) else title,
            book=got.get("book", ""),
            mutable=got["set"].casefold() == "mutable" if got.get("set") else None,
            part=got.get("part", ""),
            name=got.get("name", ""),
            value=got.get("value", ""),
            optional=bare != text,
        )
    return _later_change(written)


def _later_change(written: str) -> Change | None:
    text = straight(written).rstrip(".:")
    bare = _OPTIONAL.sub("", text)
    for kind, form in _LATER_FORMS.items():
        if not (found := re.fullmatch(form, bare, re.IGNORECASE)):
            continue
        got = found.groupdict()
        value = written[slice(*found.span("value"))] if "value" in got else ""
        value = (value[1:-1] if re.fullmatch('"[^"]*"', straight(value)) else value).strip()
        name, book = got.get("name", ""), got.get("book", "").strip()
        if "name" in got:
            try:
                name, value = terms.checked(name, value)
            except ValueError as error:
                raise NearMiss(str(error), "For anything more, use `Amend`.") from None
        elif not (value or book):
            usage = _LATER_USAGE[kind.partition("-")[0]]
            raise NearMiss("there is nothing between the quotes", f"Write `{usage}`.")
        rule, optional = got.get("rule", ""), bare != text
        return Change(kind, written, rule, book=book, name=name, value=value, optional=optional)
    return None


def _later_verb(word: str, rest: str, names_a_rule: bool) -> str | None:
    """The verb of `_LATER_USAGE` that a heading of this shape was meant to have."""
    if word.endswith("ing"):
        return None
    verb = closest(word, _LATER_USAGE, 0.8)
    if re.match(r"(the )?(rule)?book\b", rest, re.IGNORECASE):
        names_a_book = '"' in rest and _SYNONYMS.get(word) == "repeal"
        return "repeal" if verb == "repeal" or names_a_book else None
    is_anywhere = re.search(rf" {_ANYWHERE}\.?$", rest, re.IGNORECASE)
    is_swap = is_anywhere or re.search(r"""(^| )["'`].+ ["'`]""", rest)
    if _BECOMES.search(rest):
        if verb == "replace" and is_swap:
            return verb
        if word in _SWAPS and is_anywhere and names_a_rule:
            return "replace"
        if word in ("retitle", "renumber", "move"):
            return word
    if not names_a_rule or word == "remove" or verb in ("replace", "repeal"):
        return None
    if word == "rename":
        return "renumber" if re.search(r" (as|to) \S*\d\S*$", rest, re.IGNORECASE) else "retitle"
    return verb


def _refuse_near_miss(text: str) -> None:
    word, _, rest = text.partition(" ")
    word = word.casefold().strip(":*_`")
    # The more the rest looks like a rule's name, the worse the spelling may be.
    names_a_rule = _NAMES_A_RULE.match(rest) is not None
    if later := _later_verb(word, rest, names_a_rule):
        raise _near_miss(text, word, later, _LATER_USAGE[later])
    if word == "move":
        # It is spelt like `Remove`, but "Move to adjourn" is no change.
        return
    verb = closest(word, USAGE, 0.6 if names_a_rule else 0.75)
    if names_a_rule and word in _SYNONYMS:
        verb = _SYNONYMS[word]
    if verb == "add" and re.match(r"(a )?(new )?rule\b(?! \S*\d)", rest, re.IGNORECASE):
        verb = "enact"
    if verb is not None:
        raise _near_miss(text, word, verb, USAGE[verb])


def _near_miss(text: str, word: str, verb: str, usage: str) -> NearMiss:
    hint = f"Write `{usage}`, or reword the heading if it is not a change."
    if verb != "replace" and (meant := meant_by(text)):
        hint = f"Did you mean `{meant}`? {hint}"
    elif verb == "repeal" and re.search(r"\d(?:,| and| &) \S*\d", text):
        hint = "Write `Repeal RULE` once for each rule."
    elif verb != word:
        hint = f"Did you mean `{verb.capitalize()}`? {hint}"
    return NearMiss(f"`{text}` nearly spells a change", hint)
