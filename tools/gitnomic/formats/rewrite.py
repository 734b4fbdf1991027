"""What one change does to the text of one rule."""

import re
from dataclasses import dataclass, replace

from gitnomic.formats import examples, frontmatter, parts, terms
from gitnomic.formats.examples import Example
from gitnomic.formats.markdown import blocks
from gitnomic.formats.rulefile import KEYS, compose, split_body, tidy
from gitnomic.formats.text import straight
from gitnomic.model.problem import Invalid, Problem, errors, suggest
from gitnomic.model.proposal import Change
from gitnomic.model.rule import Code, Rule, fill
from gitnomic.model.values import Json, is_integer, show


@dataclass(frozen=True)
class Brought:
    """What the body of a change brings."""

    yaml: str
    front: dict[str, Json]
    prose: str
    code: tuple[Code, ...]


def invalid(change: Change, message: str, hint: str = "") -> Invalid:
    return Invalid(Problem(message, change.file, change.line, hint))


def brought(change: Change) -> Brought:
    text, yaml = change.body, ""
    front = frontmatter.Front(change.file)
    if text.lstrip().startswith(("```", "~~~")):
        first = blocks(text)[0]
        if first.language in ("yaml", "yml") and first.closed:
            yaml = first.text
            front = frontmatter.read(yaml, change.file, change.body_line + 1)
            front.check_spelling(KEYS)
            for path in front.fractions:
                if path[:1] == ("settings",):
                    front.complain(path, f"`{path[-1]}` is a fraction", "Use a whole number.")
            text = "\n" * first.end + "\n".join(text.split("\n")[first.end :])
    body = split_body(text, change.file, change.body_line)
    if problems := errors([*front.problems, *body.problems]):
        raise Invalid(*problems)
    return Brought(yaml, front.values, tidy(body.prose), body.code)


def enacted(change: Change) -> tuple[str, str]:
    """The file of the rule that an Enact makes, and the id that it asks for, if any."""
    body = brought(change)
    front: dict[str, Json] = {} if body.front.get("title") else {"title": change.title}
    if change.mutable is not None or "mutable" not in body.front:
        front["mutable"] = change.mutable is not False
    yaml = frontmatter.updated(body.yaml, {"id": None} if "id" in body.front else {})
    if front.keys() & body.front.keys() or yaml.lstrip().startswith("{"):
        yaml = frontmatter.updated(yaml, front)
    else:
        yaml = frontmatter.updated("", front) + yaml
    return compose(yaml, body.prose, body.code), str(body.front.get("id") or change.rule)


def rewritten(rule: Rule, change: Change, has_examples: bool = True) -> str:
    """The file of `rule` after a change to what it says. To format 1, an example is prose."""
    if change.kind in ("replace", "replace-everywhere"):
        return _replaced(rule, change)
    if change.kind == "retitle":
        if change.value == rule.title:
            hint = "Give it another, or leave this change out."
            raise invalid(change, f"rule {rule.ref} has that title already", hint)
        return restated(rule, {"title": change.value}, rule.prose, rule.code)
    if change.kind == "edit":
        return _merged(rule, change)
    if change.kind == "transmute":
        return restated(rule, {"mutable": not rule.mutable}, rule.prose, rule.code)
    if change.kind == "set":
        return restated(rule, {"settings": _setting(rule, change)}, rule.prose, rule.code)
    body = brought(change)
    steps = parts.read_part(change.part) if change.part else None
    old, kept = examples.apart(rule.prose) if has_examples else (rule.prose, [])
    new, given = examples.apart(body.prose) if has_examples else (body.prose, [])
    shown = [*kept, *given] if change.kind == "add" else given or kept
    if steps and steps[0].unit == "code":
        code = _recoded(rule, change, steps[0].label, replace(body, prose=new))
        prose = examples.together(old, shown) if given else rule.prose
        return restated(rule, body.front, prose, code)
    if steps and steps[0].unit == "example":
        if not has_examples:
            raise invalid(change, "this game has no examples", "Run `gitnomic upgrade`.")
        shown = _reshown(rule, change, kept, shown, bool(new or body.code))
        return restated(rule, body.front, examples.together(old, shown), rule.code)
    if change.kind == "add":
        code = (*rule.code, *body.code)
    elif steps:
        code = _overlaid(rule.code, body.code)
    else:
        code = body.code or rule.code
    try:
        prose = _reworded(rule, old, change, steps or [], new)
    except parts.NoSuchPart as error:
        if change.optional:
            return rule.source
        hint = f"Read it with `gitnomic rules {rule.ref}`, and name one place."
        raise invalid(change, f"rule {rule.ref} cannot be changed so: {error}", hint) from None
    is_same = kept and (prose, shown) == (old, kept)
    prose = rule.prose if is_same else examples.together(tidy(prose), shown)
    return restated(rule, body.front, prose, code)


def _reshown(
    rule: Rule, change: Change, kept: list[Example], shown: list[Example], has_more: bool
) -> list[Example]:
    if has_more:
        hint = "Put each in an ```example fence, and anything else under a heading of its own."
        raise invalid(change, "a change of examples takes examples and nothing else", hint)
    if change.kind == "remove" and not (kept or change.optional):
        raise invalid(change, f"rule {rule.ref} has no example")
    return [] if change.kind == "remove" else shown


def restated(rule: Rule, front: dict[str, Json], prose: str, code: tuple[Code, ...]) -> str:
    return compose(frontmatter.updated(frontmatter.split(rule.source)[0] or "", front), prose, code)


def unmatched(change: Change, where: str) -> Invalid:
    message = f'there is no "{change.name}" to replace in {where}'
    hint = (
        "Only whole words in prose and titles are replaced, and a capital is kept. "
        "For a setting, use `Set`."
    )
    return invalid(change, message, hint)


def _replaced(rule: Rule, change: Change) -> str:
    try:
        return terms.replaced(rule, change.name, change.value)
    except ValueError as error:
        raise invalid(change, str(error), "Choose other words, or use `Amend`.") from None


def _reworded(rule: Rule, prose: str, change: Change, steps: list[parts.Step], text: str) -> str:
    start, end = parts.find(prose, steps, lambda words: fill(words, rule.settings))
    inline = bool(steps) and steps[-1].unit == "sentence"
    if change.kind == "remove":
        after = prose[end:].lstrip(" ") if inline else prose[end:]
        if inline and (not after or after.startswith("\n\n")):
            return prose[:start].rstrip() + after
        return prose[:start] + (after.lstrip() if inline else after)
    if not text:
        return prose
    if change.kind == "add":
        return prose[:end] + (" " if inline else "\n\n") + text + prose[end:]
    if steps and steps[-1].unit == "section" and not (parts.label_of(text) or text[0] == "#"):
        # A replacement with no label of its own goes under the section's.
        section = next(s for s in parts.sections(prose) if s.span[0] == start)
        return prose[: section.body] + ("\n\n" if section.title else "") + text + prose[end:]
    return prose[:start] + text + prose[end:]


def _overlaid(old: tuple[Code, ...], new: tuple[Code, ...]) -> tuple[Code, ...]:
    """Each new block takes the place of the one with its name, or else goes last."""
    result = list(old)
    for block in new:
        places = [index for index, other in enumerate(old) if other.name == block.name]
        if len(places) == 1 and result[places[0]] is old[places[0]]:
            result[places[0]] = block
        else:
            result.append(block)
    return tuple(result)


def _recoded(rule: Rule, change: Change, name: str, body: Brought) -> tuple[Code, ...]:
    if change.kind != "remove" and (body.prose or len(body.code) != 1):
        hint = "Put the code in one ```starlark fence, and any comment under a heading of its own."
        raise invalid(change, "a change of code takes one block of code and nothing else", hint)
    places = [index for index, block in enumerate(rule.code) if not name or block.name == name]
    if not rule.code and not name and change.kind != "remove":
        return body.code
    if not places and change.optional:
        return rule.code
    if len(places) != 1:
        names = ", ".join(f"`code {block.name}`" for block in rule.code if block.name)
        count = f"{len(places)} blocks of code" if places else f"no code {name}".strip()
        raise invalid(change, f"rule {rule.ref} has {count}", names and f"Name one of {names}.")
    old = rule.code[places[0]]
    kept = old.text + "\n" if change.kind == "add" else ""
    new = [Code(kept + block.text, 0, old.name or block.name) for block in body.code]
    return (*rule.code[: places[0]], *new, *rule.code[places[0] + 1 :])


def _setting(rule: Rule, change: Change) -> dict[str, Json]:
    name = next((n for n in rule.settings if n.casefold() == change.name.casefold()), None)
    if name is None:
        known = f"Its settings are: {', '.join(rule.settings) or 'none'}."
        message = f"rule {rule.ref} has no setting `{change.name}`"
        raise invalid(change, message, suggest(change.name, rule.settings, known))
    old, text = rule.settings[name], straight(change.value).strip("` ")
    if isinstance(old, str) and not re.fullmatch(r"""(["']).*\1""", text):
        return {name: text}
    front = frontmatter.read(f"value: {text}", change.file, change.line)
    new = front.flag("value", False) if isinstance(old, bool) else front.values.get("value")
    if (
        front.problems
        or front.fractions
        or new is None
        or (old is not None and type(new) is not type(old))
    ):
        kind = "a whole number" if is_integer(old) else f"a value like {show(old)[:60]}"
        raise invalid(
            change, f"`{name}` takes {kind}, not `{text}`", f"It is now {show(old)[:60]}."
        )
    return {name: new}


def _merged(rule: Rule, change: Change) -> str:
    from merge3 import Merge3

    base, ours, theirs = (
        t.rstrip("\n").split("\n") for t in (change.base, rule.source, change.body)
    )
    merged: list[str] = []
    for group in Merge3(base, ours, theirs).merge_groups():
        if group[0] == "conflict":
            hint = "Make the edit again on the rule as it now stands."
            raise invalid(change, f"rule {rule.ref} has since changed on the same lines", hint)
        merged += [str(line) for line in group[1]]
    return "\n".join(merged) + "\n"
