"""The proposal that a pasted ruleset stands for."""

import re
import textwrap
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from pathlib import PurePath

from msgspec.structs import replace

from gitnomic.formats import frontmatter
from gitnomic.formats.proposalfile import read_draft
from gitnomic.formats.text import abridged, plural
from gitnomic.model.game import Game
from gitnomic.model.problem import Invalid, Problem, errors
from gitnomic.model.proposal import Draft
from gitnomic.model.rule import MAIN, Rule
from gitnomic.model.values import show
from gitnomic.play.pasted.exports import read_export
from gitnomic.play.pasted.loose import read_loose
from gitnomic.play.pasted.matching import Matching, match, repealed
from gitnomic.play.pasted.paste import PastedRule, shape_of
from gitnomic.play.pasted.sections import Difference, Section, amending, difference, enacting

_TITLE = re.compile(r"\s*# +(?!.*mutable)(?!(?:Rule )?\S*\d)(.+)", re.I)
_COPY_AGAIN = "If that is not meant, start again from the rules as they are now."


def recognise(text: str, file: str, game: Game) -> Matching | None:
    """The text as this game's ruleset, or None if it is no such thing."""
    rules = game.rules.values()
    text = textwrap.dedent(_without_front(text)[1])
    if export := read_export(text, file, rules):
        return match(export, game.rules)
    # The name that a pasted text is given says nothing of how it is written.
    suffix = PurePath(file).suffix.lower().replace(".md", "")
    readings = [match(paste, game.rules) for paste in read_loose(text, file, suffix, rules)]
    shapes = {"", *(shape_of(rule.ref) for rule in rules)}

    def fit(found: Matching) -> tuple[int, ...]:
        strays = sum(shape_of(pasted.ref) not in shapes for pasted, _ in found.pairs)
        return found.recognised, found.unchanged, -strays

    best = max(readings, key=fit, default=None)
    # Any list counts from 1, so such numbers prove nothing.
    is_ours = best and any(not re.fullmatch(r"\d\d?", rule.id) for _, rule in best.kept)
    return best if best and (best.recognised or is_ours) else None


def _without_front(text: str) -> tuple[str, str]:
    """A proposal's front matter, such as `emergency: true`, and the text with that blank."""
    yaml, _, rest = frontmatter.split(text)
    is_front = yaml and re.fullmatch(r"(?:(?:[a-z_]+:.*|[ #-].*)?\n)*", yaml, re.I)
    return (f"---\n{yaml}---\n", rest) if is_front else ("", text)


def draft_of_ruleset(
    matching: Matching, text: str, file: str, game: Game
) -> tuple[Draft, list[Problem]]:
    """The draft, and warnings that say how it was read. Raises Invalid if there is none."""
    if not matching.kept:
        hint = "Start from what `gitnomic rules` prints, or write `## Enact TITLE` over a new rule."
        raise Invalid(Problem("none of these rules is one of this game's", file, 1, hint))
    gone, untouched = repealed(matching, game.rules, file)
    sections, warnings = _sections(matching, gone, file, game)
    read_as = f"a ruleset of {plural(len(matching.pairs), 'rule')}"
    left = f"It leaves alone {_sets(untouched)}, of which it has none." if untouched else ""
    if not sections:
        hint = f"Edit a rule, add one or take one out. Wrapping and spacing are no change. {left}"
        message = f"this is {read_as}, all as they are in force, so it changes nothing"
        raise Invalid(Problem(message, file, 1, hint.strip()))
    headings = "; ".join(section.heading for section in sections)
    front, rest = _without_front(text)
    title = named[1] if (named := _TITLE.match(rest)) else abridged(headings, 100)
    parts = [f"{front}# {title}", f"These are the changes in {read_as}. {left}".strip()]
    parts += [f"## {section.heading}\n\n{section.body}".strip() for section in sections]
    draft, problems = read_draft("\n\n".join(parts) + "\n", file, {})
    if errors(problems) or len(draft.changes) != len(sections):
        starts = list(accumulate(part.count("\n") + 2 for part in parts))[1:-1]
        raise Invalid(*_unfit(errors(problems), sections, starts, file))
    changes = tuple(
        replace(change, line=section.line, body_line=section.body_line)
        for change, section in zip(draft.changes, sections, strict=True)
    )
    summary = (
        f"read as {read_as}, with {plural(len(sections), 'change')}: {abridged(headings, 400)}"
    )
    understood = [Problem(summary, file, 1, left, True), *matching.paste.warnings, *warnings]
    return replace(draft, changes=changes), understood


def _unfit(
    problems: list[Problem], sections: list[Section], starts: list[int], file: str
) -> Iterator[Problem]:
    """The problems of the proposal that was written, each at the pasted rule that it is about."""
    hint = "Reword any heading in it that reads as a change, or write the proposal with headings."
    for problem in problems or [Problem("these rules cannot be written as changes", file, 1)]:
        if place := bisect_left(starts, problem.line):
            section = sections[place - 1]
            message = f"`{section.heading}` cannot be proposed so: {problem.message}"
            problem = Problem(message, file, section.line, hint)
        yield problem


def _sections(
    matching: Matching, gone: list[Rule], file: str, game: Game
) -> tuple[list[Section], list[Problem]]:
    """Repeals come first and new rules last, so that a number is free before it is taken."""
    sections = [Section(f"Repeal {rule.ref}", 1) for rule in gone]
    warnings: list[Problem] = []
    problems: list[Problem] = []
    moves, new = [], []
    numbers_itself = any(
        "def answer_rule_id" in block.text for rule in game.rules.values() for block in rule.code
    )
    for pasted, rule in matching.pairs:
        try:
            if rule is None:
                new.append(enacting(pasted, _is_mutable(pasted, game), file))
                continue
            found = difference(pasted, rule, file)
        except Invalid as invalid:
            problems += invalid.problems
            continue
        changes = amending(found, numbers_itself)
        sections += changes
        warnings += _doubts(found, file) if changes else []
        if matching.is_renumbered(pasted, rule) and not (numbers_itself and changes):
            moves.append((pasted, rule))
    if problems:
        raise Invalid(*problems)
    if matching.paste.edition not in (None, game.edition):
        message = "these rules were copied before the latest changes, and may undo them"
        warnings.append(Problem(message, file, 1, _COPY_AGAIN, True))
    return [*sections, *_renumbering(moves, file), *new], warnings


def _is_mutable(pasted: PastedRule, game: Game) -> bool:
    """Where the paste does not say, a new I-5 is as the other rules of that style are."""
    book = pasted.ref.rpartition("/")[0] or MAIN
    alike = [
        rule.mutable
        for rule in game.rules.values()
        if rule.book == book and shape_of(rule.ref) == shape_of(pasted.ref)
    ]
    return (not alike or any(alike)) if pasted.mutable is None else pasted.mutable


def _doubts(found: Difference, file: str) -> Iterator[Problem]:
    rule, pasted = found.rule, found.pasted
    if pasted.revision is not None and pasted.revision < rule.revision:
        message = f"rule {rule.ref} has changed since it was copied, and this may undo that"
        yield Problem(message, file, pasted.line, _COPY_AGAIN, True)
    for name in found.unshown:
        value = show(found.settings.get(name, rule.settings[name]))[:60]
        message = f"rule {rule.ref} no longer shows its setting `{name}` there, which is {value}"
        hint = f"Its code goes by the setting. To show it, write {{{{ {name} }}}} in the text."
        yield Problem(message, file, pasted.line, hint, True)


def _renumbering(moves: list[tuple[PastedRule, Rule]], file: str) -> Iterator[Section]:
    """Each rule takes its new number once the rule that had it has moved on."""
    for pasted, rule in moves:
        if (book := pasted.ref.rpartition("/")[0] or MAIN).casefold() != rule.book.casefold():
            hint = f'To move it, propose `## Move {rule.ref} to "{book}"`.'
            message = f"this seems to be rule {rule.ref}, in another book"
            raise Invalid(Problem(message, file, pasted.line, hint))
    while moves:
        held = {rule.ref.casefold() for _, rule in moves}
        free = [(pasted, rule) for pasted, rule in moves if pasted.ref.casefold() not in held]
        if not free:
            names = abridged(", ".join(rule.ref for _, rule in moves), 200)
            hint = "Leave them their numbers, or give one of them a number that is free."
            raise Invalid(Problem(f"rules {names} swap numbers", file, moves[0][0].line, hint))
        for pasted, rule in free:
            yield Section(f"Renumber {rule.ref} as {pasted.ref.rpartition('/')[2]}", pasted.line)
        moves = [(pasted, rule) for pasted, rule in moves if pasted.ref.casefold() in held]


def _sets(rules: list[Rule]) -> str:
    names = {
        f"the {'mutable' if rule.mutable else 'immutable'} rules"
        + ("" if rule.book == MAIN else f" of the book {rule.book}"): None
        for rule in rules
    }
    return abridged(" and ".join(names), 200)
