"""The code of a pasted rule. Most pastes show none, and then the rule keeps what it has."""

import re

from gitnomic.formats.markdown import trimmed
from gitnomic.formats.rulefile import split_body, tidy
from gitnomic.model.problem import Invalid, Problem, errors
from gitnomic.model.rule import Code, Rule
from gitnomic.play.pasted.paste import PastedRule

_LIKE_CODE = re.compile(r"^(?:def \w+\(.*\):|\w+ = \w+\(.*\)|action\(.*) *$", re.M)
_FENCE_IT = "Put code in a ```starlark fence, or change it with `## Amend RULE, code`."


def prose_and_code(pasted: PastedRule, rule: Rule | None, file: str) -> tuple[str, list[Code]]:
    """The pasted prose, and all the code that the rule is to have."""
    body = split_body(pasted.text, file, pasted.text_line)
    if problems := errors(body.problems):
        raise Invalid(*problems)
    prose, code = tidy(body.prose), list(rule.code if rule else ())
    if rule and not body.code:
        prose, code = _as_printed(pasted.text, rule) or (prose, code)
    for block in body.code:
        same = [place for place, old in enumerate(code) if _replaces(block, old)]
        place = same[0] if same else len(code)
        name = block.name or (code[place].name if same else "")
        code[place : place + 1] = [Code(block.text, block.line, name)]
    outside = re.sub(r"(?ms)^ *(```|~~~).*?^ *\1", "", prose)
    for found in _LIKE_CODE.finditer(outside):
        if not (rule and found[0].strip() in rule.text):
            line = pasted.text_line + pasted.text.count("\n", 0, pasted.text.find(found[0]))
            message = "cannot tell where this rule's words end and its code begins"
            raise Invalid(Problem(message, file, line, _FENCE_IT))
    return prose, code


def _replaces(new: Code, old: Code) -> bool:
    """A paste that hid a rule's code adds to it, unless the new block is plainly that one."""
    if new.name and old.name:
        return new.name == old.name
    ours, theirs = (set(re.findall(r"(?m)^def (\w+)", block.text)) for block in (new, old))
    return bool(ours & theirs) or new.text.strip() == old.text.strip()


def _as_printed(text: str, rule: Rule) -> tuple[str, list[Code]] | None:
    """`gitnomic rules --code` prints each block after a blank line, with no fence."""
    places, end = [], len(text)
    for block in reversed(rule.code):
        whole = f"\n\n{block.text.rstrip()}"
        opening = "\n\n" + block.text.strip("\n").partition("\n")[0] + "\n"
        at = end - len(whole) if text.endswith(whole, 0, end) else text.rfind(opening, 0, end)
        if at < 0:
            return None
        places.append((at, end))
        end = at
    code = [
        Code(trimmed(text[start:stop]) + "\n", old.line, old.name)
        for old, (start, stop) in zip(rule.code, reversed(places), strict=True)
    ]
    return tidy(text[:end]), code
