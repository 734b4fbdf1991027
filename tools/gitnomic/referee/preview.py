"""What a proposal would do, for its voters: the redline, the mechanics and a trial run."""

import difflib
from collections.abc import Iterator
from itertools import groupby

from gitnomic.engine.trial import Altered, Trial
from gitnomic.formats.redline import redline
from gitnomic.model import effects, values
from gitnomic.model.game import Game
from gitnomic.model.problem import errors
from gitnomic.model.proposal import Draft
from gitnomic.model.rule import Rule
from gitnomic.referee import markup
from gitnomic.referee.markup import code, plain
from gitnomic.views.narration import movements

_ROOM = 40_000
_CONTEXT = 160
_REDLINE = 6000
_TAGS = {"removed": "del", "added": "ins"}
_SHORTENED = "<em>(cut short)</em>"
_LIBRARY = "library:"
_UNPLAYABLE = (
    "> [!CAUTION]\n> **This could make the game unplayable.** In the trial run, no further "
    "proposal could be adopted afterwards. Only an emergency proposal could mend that."
)


def preview(game: Game, draft: Draft, trial: Trial) -> str:
    """Warnings and mechanics come first, so that no amount of prose can push them out."""
    mechanics = markup.bullets(_mechanics(draft, trial), 40)
    blocks = [
        *_warnings(trial),
        f"#### Changes to the mechanics\n\n{mechanics}" if mechanics else "",
        _trial_run(game, trial),
        _headings(draft) if errors(trial.problems) or not trial.altered else "",
        *(text for altered in trial.altered for text in _rule(altered)),
        *(
            f"#### Once, on adoption\n\n{markup.block(change.body, most=_REDLINE)}"
            for change in draft.changes
            if change.kind == "once"
        ),
    ]
    long = any(len(change.body) > _REDLINE for change in draft.changes if change.kind != "edit")
    cut = _where_the_rest_is(draft)
    text = markup.fitted(blocks, _ROOM, cut)
    return text if text.endswith(cut) or not (long or _SHORTENED in text) else f"{text}\n\n{cut}"


def _where_the_rest_is(draft: Draft) -> str:
    """A pull request that includes a ready-made proposal shows only its name."""
    names = {c.file.removeprefix(_LIBRARY) for c in draft.changes if c.file.startswith(_LIBRARY)}
    files = [f" and in {code(f'tools/gitnomic/data/library/{name}.md')}" for name in sorted(names)]
    where = "under *Files changed*" + "".join(files)
    return f"**Not everything fits here.** Read the rest {where} before you vote."


def _headings(draft: Draft) -> str:
    """The changes as they were written, for when there is no redline of them."""
    headings = [plain(c.heading, 200) for c in draft.changes if c.kind != "once"]
    return f"#### Changes\n\n{markup.bullets(headings)}" if headings else ""


def _warnings(trial: Trial) -> Iterator[str]:
    if trial.unplayable:
        yield _UNPLAYABLE
    if broken := errors(trial.problems):
        yield f"**It does not apply to the rules as they now stand.**\n\n{markup.problems(broken)}"
    elif trial.void:
        yield f"**If it were adopted now, it would be void.** {plain(trial.void)}"
    if trial.faults:
        faults = markup.problems(fault.problem for fault in trial.faults)
        yield f"**Rule code failed in the trial run.**\n\n{faults}"


def _mechanics(draft: Draft, trial: Trial) -> Iterator[str]:
    for name, value in draft.meta.items():
        yield f"The proposal is marked {code(f'{name}: {values.show(value)}')}."
    if any(
        change.kind == "once" and "starlark" in change.body.casefold() for change in draft.changes
    ):
        yield "**Code** runs once, on adoption."
    for altered in trial.altered:
        before, after, name = altered.before, altered.after, f"Rule {plain(altered.rule.ref)}"
        if altered.recoded:
            verb = "changes its" if before and after else "brings" if after else "goes, with its"
            yield f"{name} {verb} **code**."
        if altered.prose_only:
            yield (
                f"{name} changes **only its prose**: the engine goes on running the same code, "
                'and the rule will be marked "code may lag".'
            )
        if after:
            old, new = _traits(before) if before else {}, _traits(after, only_unusual=not before)
            for key in {**old, **new}:
                was, now = (
                    code(side[key], 80) if key in side else "nothing" for side in (old, new)
                )
                if old.get(key) != new.get(key):
                    yield f"{name}, {key}: {was} → {now}" if before else f"{name}, {key}: {now}"


def _traits(rule: Rule, only_unusual: bool = False) -> dict[str, str]:
    """All that a rule's front matter makes it do."""
    found = {f"setting {code(name)}": values.show(value) for name, value in rule.settings.items()}
    if not (only_unusual and rule.mutable):
        found["mutable"] = values.show(rule.mutable)
    others = {
        "precedence": rule.precedence,
        "provides": list(rule.provides),
        "needs": list(rule.needs),
        "ranks of books": {name: book.rank for name, book in rule.books.items()},
        "front matter": rule.meta,
    }
    return found | {name: values.show(value) for name, value in others.items() if value}


def _trial_run(game: Game, trial: Trial) -> str:
    lines = [plain(str(movement), 300) for movement in movements(game, trial.effects)]
    lines += [
        f"A task for the referee: {plain(effect.task.text, 300)}"
        for effect in trial.effects
        if isinstance(effect, effects.Tasked)
    ]
    if trial.ends_game:
        lines.insert(0, "**The game ends.**")
    if not lines:
        return ""
    return f"#### Trial run\n\nWith every vote for it, and dummy dice:\n\n{markup.bullets(lines)}"


def _rule(altered: Altered) -> Iterator[str]:
    before, after, rule = altered.before, altered.after, altered.rule
    verb = "Amends" if before and after else "Enacts" if after else "Repeals"
    named = before or rule
    heading = f"#### {verb} rule {plain(named.ref)}" + (
        f": {plain(named.title, 200)}" if named.title else ""
    )
    if before and (before.ref, before.title) != (rule.ref, rule.title):
        heading += f" → {plain(rule.ref)}: {plain(rule.title, 200)}"
    old, new = (side.text if side else "" for side in (before, after))
    yield heading + (f"\n\n{_redline(old, new)}" if old != new else "")
    if altered.recoded and after:
        was, now = (_code_lines(side) for side in (before, after))
        diff = "\n".join(list(difflib.unified_diff(was, now, lineterm="", n=2))[2:])
        yield markup.block(diff, "diff", _REDLINE) + (
            f"\n\n{_SHORTENED}" if len(diff) > _REDLINE else ""
        )


def _code_lines(rule: Rule | None) -> list[str]:
    return "\n".join(block.text for block in rule.code).splitlines() if rule else []


def _redline(old: str, new: str) -> str:
    runs = groupby(redline(old.strip(), new.strip()), key=lambda piece: piece[0])
    pieces = [(kind, "".join(text for _, text in run)) for kind, run in runs]
    parts, room = [], _REDLINE
    for place, (kind, text) in enumerate(pieces):
        if kind == "same" and len(text) > 3 * _CONTEXT:
            start = text[:_CONTEXT].rpartition(" ")[0] if place else ""
            end = text[-_CONTEXT:].partition(" ")[2] if place < len(pieces) - 1 else ""
            text = f"{start} … {end}"
        shown = markup.in_html(text[:room])
        parts.append(f"<{_TAGS[kind]}>{shown}</{_TAGS[kind]}>" if kind in _TAGS else shown)
        # Tags count too, or a great many small changes would overflow.
        room -= len(text) + 10
        if room <= 0:
            parts.append(f" {_SHORTENED}")
            break
    return f"<blockquote>{''.join(parts).strip()}</blockquote>"
