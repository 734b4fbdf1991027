"""What a proposal would do, for its voters: the redline, the mechanics and a trial run."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gitnomic.engine.outline import Trial
from gitnomic.formats.redline import by_lines, in_brief
from gitnomic.formats.text import plural
from gitnomic.model import values
from gitnomic.model.game import Game
from gitnomic.model.problem import Problem
from gitnomic.model.proposal import Draft
from gitnomic.referee.wording import markup
from gitnomic.referee.wording.markup import code, plain
from gitnomic.store.shipped import LIBRARY
from gitnomic.views import changes, examples
from gitnomic.views.changes import Changes, RuleChange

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
_CUT_SHORT = (
    "**The trial run was cut short**, as the rules had too much to do. This may fail, or slow the "
    "game, in ways that are not shown here."
)


class _Block(NamedTuple):
    text: str
    is_cut: bool = False


def preview(
    game: Game,
    draft: Draft,
    trial: Trial,
    source: str = "under *Files changed*",
    undoing: Sequence[Problem] = (),
) -> str:
    """Warnings and mechanics come first, so that no amount of prose can push them out."""
    found = changes.of_proposal(game, draft, trial)
    mechanics = markup.bullets(_mechanics(found), 40)
    rules = [block for change in found.rules for block in _rule(change)]
    blocks = [
        *_warnings(found),
        f"**It may undo a later change.**\n\n{markup.problems(undoing)}" if undoing else "",
        f"#### Changes to the mechanics\n\n{mechanics}" if mechanics else "",
        _trial_run(found),
        _headings(draft) if found.obstacles or not found.rules else "",
        *(block.text for block in rules),
        *(f"#### Once, on adoption\n\n{markup.block(c.body, most=_REDLINE)}" for c in found.once),
    ]
    is_cut = any(block.is_cut for block in rules) or any(
        len(change.body) > _REDLINE for change in draft.changes if change.kind != "edit"
    )
    return markup.fitted(blocks, _ROOM, _where_the_rest_is(draft, source), is_cut)


def _where_the_rest_is(draft: Draft, source: str) -> str:
    """A pull request that includes a ready-made proposal shows only its name."""
    names = {c.file.removeprefix(_LIBRARY) for c in draft.changes if c.from_library}
    files = sorted({LIBRARY.file_of(name) for name in names if name in LIBRARY})
    where = source + "".join(f" and in {code(file, 200)}" for file in files)
    return f"**Not everything fits here.** Read the rest {where} before you vote."


def _headings(draft: Draft) -> str:
    """The changes as they were written, for when there is no redline of them."""
    headings = markup.headings(change for change in draft.changes if change.kind != "once")
    return f"#### Changes\n\n{headings}" if headings else ""


def _warnings(found: Changes) -> Iterator[str]:
    if found.unplayable:
        yield _UNPLAYABLE
    if found.cut_short:
        yield _CUT_SHORT
    for ref in found.suspended:
        yield f"**In the trial run rule {plain(ref)} did too much, and was suspended.**"
    if found.obstacles:
        obstacles = markup.problems(found.obstacles)
        yield f"**It does not apply to the rules as they now stand.**\n\n{obstacles}"
    elif found.void:
        yield f"**If it were adopted now, it would be void.** {plain(found.void)}"
    if found.faults:
        faults = markup.problems(fault.problem for fault in found.faults)
        yield f"**Rule code failed in the trial run.**\n\n{faults}"
    own = [examples.problem(p) for p in found.examples if p.failure and p.own]
    if own:
        yield f"**{examples.summary(found.examples)}**\n\n{markup.problems(own)}"
    if broken := [examples.problem(p) for p in found.examples if not p.own]:
        yield f"**It would break {plural(len(broken), 'example')}.**\n\n{markup.problems(broken)}"


def _mechanics(found: Changes) -> Iterator[str]:
    for name, value in found.draft.meta.items():
        yield f"The proposal is marked {code(f'{name}: {values.show(value)}')}."
    if found.runs_code_once:
        yield "**Code** runs once, on adoption."
    for change in found.rules:
        name = f"Rule {plain(change.altered.rule.ref)}"
        if change.altered.recoded:
            yield f"{name} {change.recoding} **code**."
        if change.altered.prose_only:
            yield (
                f"{name} changes **only its prose**: the engine goes on running the same code, "
                'and the rule will be marked "code may lag".'
            )
        for trait in change.traits_beyond_heading:
            what = trait.label.removesuffix(trait.name) + (code(trait.name) if trait.name else "")
            was, now = (code(side, 80) if side else "nothing" for side in trait.shown)
            yield f"{name}, {what}: {f'{was} → {now}' if change.altered.before else now}"


def _trial_run(found: Changes) -> str:
    lines = ["**The game ends.**"] if found.ends_game else []
    lines += [plain(str(movement), 300) for movement in found.movements]
    lines += [f"A task for the referee: {plain(task, 300)}" for task in found.tasks]
    if found.examples and not any(played.failure for played in found.examples if played.own):
        lines += filter(None, [examples.summary(found.examples)])
    if not lines:
        return ""
    return f"#### Trial run\n\nWith every vote for it, and dummy dice:\n\n{markup.bullets(lines)}"


def _rule(change: RuleChange) -> Iterator[_Block]:
    before, rule = change.altered.before, change.altered.rule
    named = before or rule
    heading = f"#### {change.deed.title()} rule {plain(named.ref)}"
    heading += f": {plain(named.title, 200)}" if named.title else ""
    if (named.ref, named.title) != (rule.ref, rule.title):
        heading += f" → {plain(rule.ref)}: {plain(rule.title, 200)}"
    if change.text[0] == change.text[1]:
        yield _Block(heading)
    else:
        marked = _redline(*change.text)
        yield _Block(f"{heading}\n\n{marked.text}", marked.is_cut)
    if change.altered.recoded and change.altered.after:
        yield _diff(*change.code)
    if change.altered.after and change.examples[0] != change.examples[1]:
        shown = _diff(*change.examples)
        yield _Block(f"Its examples:\n\n{shown.text}", shown.is_cut)


def _diff(old: str, new: str) -> _Block:
    diff = by_lines(old, new)
    text, is_cut = markup.block(diff, "diff", _REDLINE), len(diff) > _REDLINE
    return _Block(f"{text}\n\n{_SHORTENED}" if is_cut else text, is_cut)


def _redline(old: str, new: str) -> _Block:
    parts, room = [], _REDLINE
    for kind, text in in_brief(old.strip(), new.strip(), _CONTEXT):
        shown = markup.in_html(text[:room])
        parts.append(f"<{_TAGS[kind]}>{shown}</{_TAGS[kind]}>" if kind in _TAGS else shown)
        # Tags count too, or a great many small changes would overflow.
        room -= len(text) + 10
        if room <= 0:
            parts.append(f" {_SHORTENED}")
            break
    return _Block(f"<blockquote>{''.join(parts).strip()}</blockquote>", room <= 0)
