"""Imported rules and a starter's mechanics, put together as the files of one game."""

import re
from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from gitnomic.formats import frontmatter
from gitnomic.formats.markdown import blocks
from gitnomic.formats.rewrite import restated
from gitnomic.formats.rulefile import compose, locate, parse_rule, read_rule, without_placeholders
from gitnomic.formats.rulesets.found import Found, FoundRule
from gitnomic.importers.accounting import by_name
from gitnomic.model.problem import Invalid, errors
from gitnomic.model.rule import MAIN, PLACEHOLDER, Rule
from gitnomic.model.values import Json, is_integer
from gitnomic.store import shipped

DEFAULT_STARTER = "open"
PROCEDURE = "procedure"
LEFT_OUT = "left-out.txt"


class Rulebook(Struct, frozen=True):
    # The text of each file, by its path in the game.
    files: dict[str, str]
    starter: str
    # Whether the starter's code went into the imported rules rather than into a book of its own.
    attached: bool
    # Another starter, whose ids the imported rules have.
    suggested: str
    # The settings of attached code that its imported prose does not show, as RULE.NAME=VALUE.
    unshown: tuple[str, ...]
    # Where the starter's rules are, if its code is not attached.
    book: str = PROCEDURE


def assemble(found: Found, starter: str | None) -> Rulebook:
    name = (starter or DEFAULT_STARTER).casefold()
    mechanics = _rules_of(name)
    attached = _has_ids_of(found, mechanics)
    partners = {rule.id.casefold(): rule for rule in mechanics if attached and rule.book == MAIN}
    files, unshown = {}, []
    for one in found.rules:
        rule = _as_rule(one)
        if partner := partners.get(one.id.casefold()):
            rule = _with_code(rule, partner, one)
            shown = PLACEHOLDER.findall(rule.prose)
            unshown += [f"{rule.id}.{k}={v}" for k, v in partner.settings.items() if k not in shown]
        files[rule.path] = rule.source
    for rule in mechanics:
        if rule.book != MAIN or not attached:
            moved = replace(rule, book=PROCEDURE) if rule.book == MAIN else rule
            files[moved.path] = rule.source
    left_out = by_name(found.left_out)
    if passages := [f"[{p.file}, line {p.line}]\n{p.text}\n" for p in left_out if p.text]:
        files[LEFT_OUT] = "\n".join(["This text of the source belongs to no rule.\n", *passages])
    others = [] if attached else [one for one in shipped.starters() if one != name]
    suggested = next((one for one in others if _has_ids_of(found, _rules_of(one))), "")
    books = {rule.book for rule in mechanics}
    book = PROCEDURE if MAIN in books else min(books)
    return Rulebook(files, name, attached, suggested, tuple(unshown), book)


def _rules_of(starter: str) -> list[Rule]:
    files = shipped.starter(starter)
    return [parse_rule(text, *place) for path, text in files.items() if (place := locate(path))]


def _has_ids_of(found: Found, mechanics: list[Rule]) -> bool:
    """A game may have added rules to a starter's, but no more than it kept."""
    theirs = {rule.id.casefold() for rule in mechanics if rule.book == MAIN}
    ours = {rule.id.casefold() for rule in found.rules}
    # Any ruleset may count from 1, so such ids prove nothing.
    return theirs <= ours and len(ours) <= 2 * len(theirs) and "1" not in theirs


def _as_rule(found: FoundRule) -> Rule:
    # A title too long to be one is the rule's first sentence.
    title, text = found.title[:200], found.text
    text = text if title == found.title or found.title in text else f"{found.title}\n\n{text}"
    head: dict[str, Json] = {"title": title or None, "mutable": found.mutable is not False}
    if ("```" in text or "~~~" in text) and not (last := blocks(text)[-1]).closed:
        text += "\n" + re.split(r"[^`~]", text.split("\n")[last.start].strip())[0]
    # The source's own fields keep their names, unless those mean something else here.
    for prefix in ("", "source_"):
        details = {prefix + name: value for name, value in found.details.items()}
        source = compose(frontmatter.updated("", head | details), text)
        rule, problems = read_rule(source, MAIN, found.id)
        if not errors(problems):
            return rule
    named = (replace(one, message=f"rule {found.id}: {one.message}") for one in errors(problems))
    raise Invalid(*(replace(one, file=found.file, line=found.line) for one in named))


def _with_code(rule: Rule, partner: Rule, found: FoundRule) -> Rule:
    """The starter's rule in the game's own words."""
    front = rule.meta | {"title": rule.title or partner.title}
    front |= {} if found.mutable is None else {"mutable": found.mutable}
    # Braces in prose that has code would have to name a setting.
    prose = without_placeholders(rule.prose)
    source = restated(partner, front, _with_placeholders(prose, partner.settings), partner.code)
    return parse_rule(source, MAIN, rule.id)


def _with_placeholders(prose: str, settings: Mapping[str, Json]) -> str:
    """Ties a number in the prose to its setting, where there is no doubt which is which."""
    numbers = [value for value in settings.values() if is_integer(value)]
    for name, value in settings.items():
        if is_integer(value) and numbers.count(value) == 1:
            alone = rf"(?<=[a-z] ){value}(?![\w)'’/-]|[.,]\d)"
            tied, times = re.subn(alone, f"{{{{ {name} }}}}", prose)
            prose = tied if times == 1 else prose
    return prose
