"""What a proposal would do, for its voters. Warnings come first, so no prose can push them out."""

import re
from collections.abc import Iterator
from contextlib import suppress

from gitnomic.bots.wording import words
from gitnomic.chat.letters import Part, Span, block, line, quote, strong
from gitnomic.engine.index import Indexer
from gitnomic.formats import credentials, frontmatter
from gitnomic.formats.markdown import blocks
from gitnomic.formats.redline import by_lines, in_brief
from gitnomic.model import values
from gitnomic.model.game import Game
from gitnomic.model.problem import Unavailable
from gitnomic.model.proposal import Draft, Proposal
from gitnomic.play.runner import Engine
from gitnomic.play.trial import trial
from gitnomic.sandbox.program import Overrun
from gitnomic.views import changes, examples
from gitnomic.views.changes import Changes, RuleChange

_CONTEXT = 120
# Rules are wrapped for an editor, and a phone wraps them again.
_WRAPPED = re.compile(r"(?<!\n)\n(?!\n|\s*(?:[-*#|>]|\w{1,3}[.)] ))")


def preview(engine: Engine, game: Game, proposal: Proposal) -> list[Part]:
    """One that is decided already cannot be compared with the rules, and is shown as written."""
    found = None
    if proposal.status == "open":
        # One proposal that keeps killing the sandbox must not silence the bot.
        with suppress(Unavailable):
            found = engine.ask(_tried, game, proposal)
        found = found or [
            line(strong("The trial run could not be finished.")),
            *_as_written(proposal.draft),
        ]
    return [*(found or _as_written(proposal.draft)), *_reasons(proposal.draft)]


def _tried(indexer: Indexer, game: Game, proposal: Proposal) -> list[Part] | None:
    """It is drawn in the child, since a redline too can take long."""
    with suppress(Overrun), indexer.sandbox.working("preview"):
        result = trial(indexer, game, proposal.draft, proposal.author, proposal.number)
        if not credentials.holds_secret(result):
            return list(_drawn(changes.of_proposal(game, proposal.draft, result)))
    return None


def _drawn(found: Changes) -> Iterator[Part]:
    yield from _warnings(found)
    yield from (line("• ", text) for text in _mechanics(found))
    yield from _as_written(found.draft) if found.obstacles else ()
    for change in found.rules:
        yield from _rule(change)
    for once in () if found.obstacles else found.once:
        yield from (line(strong("Once, on adoption")), block(once.body))
    outcome = [*map(str, found.movements), *(f"A task for the referee: {t}" for t in found.tasks)]
    if outcome:
        yield line(strong("In a trial run, with every vote for it and dummy dice"))
        yield from (line("• ", text) for text in outcome)


def _as_written(draft: Draft) -> Iterator[Part]:
    for change in draft.changes:
        yield from (line(strong("Change: "), change.heading), block(change.body))


def _reasons(draft: Draft) -> Iterator[Part]:
    """What its author wrote between the title and the first change."""
    text = frontmatter.split(draft.text)[2]
    first = next((found.start for found in blocks(text) if found.level == 2), 0)
    rows = text.split("\n")[:first]
    if reasons := "\n".join(row for row in rows if not row.startswith("#")).strip():
        yield from (line(strong("Its comment")), quote(_WRAPPED.sub(" ", reasons)))


def _warnings(found: Changes) -> Iterator[Part]:
    alarms = {
        "This could make the game unplayable: no proposal could pass after it.": found.unplayable,
        "In the trial run, it ends the game.": found.ends_game,
        "The trial run was cut short, so this may fail in ways not shown here.": found.cut_short,
        f"The trial run suspended rule {', '.join(found.suspended)}.": found.suspended,
        f"If it were adopted now, it would be void. {found.void}": found.void,
    }
    yield from (line("⚠ ", strong(text)) for text, is_so in alarms.items() if is_so)
    listed = {
        "It does not apply to the rules as they now stand.": found.obstacles,
        "Rule code failed in the trial run.": [fault.problem for fault in found.faults],
        "Some examples would fail.": [examples.problem(p) for p in found.examples if p.failure],
    }
    for text, problems in listed.items():
        yield from [line("⚠ ", strong(text)), *words.problems(problems)] if problems else ()


def _mechanics(found: Changes) -> Iterator[str]:
    for name, value in found.draft.meta.items():
        yield f"It is marked {name}: {values.show(value)}."
    if found.runs_code_once:
        yield "Code runs once, on adoption."
    for change in found.rules:
        name = f"Rule {change.altered.rule.ref}"
        if change.altered.recoded:
            yield f"{name} {change.recoding} code."
        if change.altered.prose_only:
            yield f"{name} changes only its words. The engine goes on running the same code."
        if traits := change.traits_beyond_heading:
            first = 0 if change.altered.before else 1
            sides = ([side or "nothing" for side in trait.shown[first:]] for trait in traits)
            told = (f"{t.label}: {' → '.join(s)}" for t, s in zip(traits, sides, strict=True))
            yield f"{name}, {'; '.join(told)}"


def _rule(change: RuleChange) -> Iterator[Part]:
    rules = (change.altered.before or change.altered.rule, change.altered.rule)
    names = dict.fromkeys(f"{rule.ref} {rule.title}".strip() for rule in rules)
    yield line(strong(f"{change.deed.title()} rule "), " → ".join(names))
    if change.text[0] != change.text[1]:
        yield quote(*_redline(*(_WRAPPED.sub(" ", text.strip()) for text in change.text)))
    for old, new in (change.code, change.examples) if change.altered.after else ():
        yield block(by_lines(old, new))


def _redline(old: str, new: str) -> Iterator[Span]:
    was_change = False
    for kind, text in in_brief(old, new, _CONTEXT):
        if kind != "same" and was_change:
            # With no colours, a struck 10 beside a bold 3 would read as 103.
            yield Span(" ")
        yield Span(text) if kind == "same" else Span(text, kind)
        was_change = kind != "same"
