"""What a paste would undo because it is older than the rules."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from gitnomic.formats.examples import apart
from gitnomic.model.game import Game
from gitnomic.model.problem import Problem
from gitnomic.model.rule import Rule
from gitnomic.play.pasted.matching import Matching, is_unlike
from gitnomic.play.pasted.past import Step
from gitnomic.play.pasted.paste import PastedRule
from gitnomic.play.pasted.wording import essence, overlap

_RELATED = 0.5
_COPY_AGAIN = "If that is not meant, start again from the rules as they are now."

Traits = frozenset[tuple[str, str]]


def undone(
    matching: Matching,
    changed: list[tuple[PastedRule, Rule | None]],
    gone: list[Rule],
    game: Game,
    past: Sequence[Step],
    file: str,
) -> Iterator[Problem]:
    """Warnings only: an audit reads the text again with no past, and must find the same changes."""
    edition = matching.paste.edition
    if edition not in (None, game.edition):
        message = "these rules were copied before the latest changes, and may undo them"
        yield Problem(message, file, 1, _COPY_AGAIN, True)
    voted = (
        s.seq for s in past if s.proposal is not None and edition in (s.proposal, game.edition)
    )
    copied = max(voted, default=0)
    since = [step for step in past if step.seq > copied]
    for pasted, rule in changed:
        step = _reverted(pasted, rule, since)
        if step and step.before:
            verb = "changed" if step.after else "repealed"
            what = f"rule {(step.after or step.before).ref} was {verb}"
            message = f"{what} {step.how}, and this seems copied from before that, so it undoes it"
            yield Problem(message, file, pasted.line, _COPY_AGAIN, True)
        elif rule and pasted.revision is not None and pasted.revision < rule.revision:
            message = f"rule {rule.ref} has changed since it was copied, and this may undo that"
            yield Problem(message, file, pasted.line, _COPY_AGAIN, True)
    # A rule that is pasted just as it stands shows that the copy is no older than its last change.
    current = {r.key for _, r in matching.kept} - {r.key for _, r in changed if r}
    seen = max((s.seq for s in since if s.after and s.after.key in current), default=0)
    for pasted, rule in changed:
        step = next((s for s in since if rule and s.seq > seen and _brought(s, rule)), None)
        if rule and step and not step.before and not pasted.fate and is_unlike(pasted, rule):
            message = f"this takes the place of rule {rule.ref}, which came {step.how}"
            yield Problem(
                message, file, pasted.line, "To keep both, give this another number.", True
            )
    for rule in gone:
        if step := next((s for s in since if s.seq > seen and _brought(s, rule)), None):
            message = (
                f"this repeals rule {rule.ref}, which came {step.how}, perhaps after it was copied"
            )
            yield Problem(message, file, 1, _COPY_AGAIN, True)


def _brought(step: Step, rule: Rule) -> bool:
    """Whether the step put the rule in the set that it is in."""
    was = step.before and (step.before.book, step.before.mutable)
    return bool(step.after and step.after.key == rule.key and was != (rule.book, rule.mutable))


def _reverted(pasted: PastedRule, rule: Rule | None, past: Sequence[Step]) -> Step | None:
    """The step that replaced the text that this is nearest to, unless that text still stands."""
    has_examples = bool(apart(pasted.text)[1])

    def traits(one: PastedRule | Rule) -> Traits:
        """What the paste does not say is not compared."""
        labels = {
            ("ref", one.ref.casefold() if pasted.ref else ""),
            ("title", one.title if pasted.title else ""),
            ("mutable", "" if pasted.mutable is None else str(one.mutable)),
        }
        return _pairs(one.text, has_examples) | labels

    ours, found = traits(pasted), None
    least = len(ours ^ traits(rule)) if rule else float("inf")
    is_current = rule and pasted.revision == rule.revision
    for step in past:
        old = step.before
        if old and (not step.after or (rule and old.key == rule.key and not is_current)):
            words = (_pairs(one.text, has_examples) for one in (pasted, old))
            if overlap(*words) > _RELATED and (distance := len(ours ^ traits(old))) < least:
                least, found = distance, step
    return found


@lru_cache(maxsize=256)
def _pairs(text: str, with_examples: bool) -> Traits:
    return frozenset(
        pairwise(["", *essence(text if with_examples else apart(text)[0]).split(), ""])
    )
