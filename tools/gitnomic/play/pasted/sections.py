"""The sections of a proposal that turn one rule into its pasted form."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from gitnomic.formats import frontmatter
from gitnomic.formats.examples import apart
from gitnomic.formats.markdown import blocks, fenced, trimmed
from gitnomic.formats.text import one_line, straight
from gitnomic.model.problem import Invalid, Problem, errors, suggest
from gitnomic.model.rule import MAIN, PLACEHOLDER, Code, Rule, fill
from gitnomic.model.values import Json, is_integer, show
from gitnomic.play.pasted.code import prose_and_code
from gitnomic.play.pasted.paste import PastedRule
from gitnomic.play.pasted.wording import Reworded, essence, reworded
from gitnomic.views.tables import cell

_TITLE_WORDS = 6


@dataclass(frozen=True)
class Section:
    """`line` and `body_line` are in the paste."""

    heading: str
    line: int
    body: str = ""
    body_line: int = 0


@dataclass(frozen=True)
class Difference:
    """How a pasted rule differs from the rule in force. `prose` and `code` are empty if not."""

    rule: Rule
    pasted: PastedRule
    prose: str = ""
    code: list[Code] = field(default_factory=list)
    # A new `title` or `mutable`.
    front: dict[str, Json] = field(default_factory=dict)
    settings: dict[str, Json] = field(default_factory=dict)
    # The blocks that the paste does not show, which the rule keeps.
    lacking: list[Code] = field(default_factory=list)

    @property
    def unshown(self) -> list[str]:
        """The settings that the words showed, and no longer would."""
        was, now = (PLACEHOLDER.findall(apart(text)[0]) for text in (self.rule.prose, self.prose))
        lost = (name for name in self.rule.settings if was.count(name) > now.count(name))
        return list(lost) if self.prose else []


def difference(pasted: PastedRule, rule: Rule, file: str) -> Difference:
    text, code, lacking = prose_and_code(pasted, rule, file)
    title, text = (pasted.title, text) if pasted.is_titled else _titled(pasted.title, text, rule)
    if not text:
        hint = "To repeal it, take out its heading too."
        raise Invalid(Problem(f"rule {rule.ref} has no text", file, pasted.line, hint))
    stated = dict(_stated(pasted, rule, file))
    is_in_step = essence(text) == essence(fill(rule.prose, rule.settings | stated))
    found = Reworded(rule.prose) if is_in_step else reworded(rule.prose, rule.settings, text)
    for name, value in found.settings.items():
        if stated.get(name, value) != value:
            message = f"`{name}` is {show(stated[name])} here, and {value} in the rule's text"
            raise Invalid(Problem(message, file, pasted.line, "Make the two agree."))
    front: dict[str, Json] = {}
    if title and straight(title) != straight(rule.title):
        front["title"] = title
    if pasted.mutable not in (None, rule.mutable):
        front["mutable"] = pasted.mutable
    is_recoded = [c.text.strip() for c in code] != [c.text.strip() for c in rule.code]
    prose = "" if found.prose == rule.prose else found.prose
    return Difference(
        rule, pasted, prose, code if is_recoded else [], front, stated | found.settings, lacking
    )


def _titled(title: str, text: str, rule: Rule) -> tuple[str, str]:
    """A layout need not show whether a short first line is a title. The rule in force does."""
    opening = essence(rule.text)
    is_opening = opening.startswith(essence(title)) and not essence(text).startswith(essence(title))
    if is_opening and title != rule.title:
        return "", f"{title}\n\n{text}"
    named = rule.title and re.match(rf"{re.escape(rule.title)}(?:[.:] +|[.:]? *\n+)", text)
    if named and not title and not opening.startswith(essence(named[0])):
        return "", text[named.end() :]
    return title, text


def _stated(pasted: PastedRule, rule: Rule, file: str) -> Iterator[tuple[str, Json]]:
    """The settings that were changed where they are listed, apart from the text."""
    for name in (*pasted.settings, *pasted.shown):
        if name not in rule.settings:
            message, hint = f"rule {rule.ref} has no setting `{name}`", suggest(name, rule.settings)
            raise Invalid(Problem(message, file, pasted.line, hint))
    yield from ((n, v) for n, v in pasted.settings.items() if show(v) != show(rule.settings[n]))
    for name, text in pasted.shown.items():
        old = rule.settings[name]
        if essence(text) == essence(cell(old)):
            continue
        if isinstance(old, str):
            yield name, text
        elif isinstance(old, bool) and text.casefold() in ("yes", "no", "true", "false"):
            yield name, text.casefold() in ("yes", "true")
        elif is_integer(old) and re.fullmatch(r"-?\d{1,30}", text):
            yield name, int(text)
        else:
            hint = f"It is now {show(old)[:60]}. Use `## Set {rule.ref} {name} = VALUE`."
            raise Invalid(Problem(f"`{name}` cannot be `{text[:60]}`", file, pasted.line, hint))


def amending(found: Difference, at_once: bool) -> list[Section]:
    """`at_once` is for a game in which the first change to a rule takes its number away."""
    ref, line = found.rule.ref, found.pasted.line
    front = {name: value for name, value in found.front.items() if name != "mutable"}
    sections = [_with_body(f"Amend {ref}", found.pasted, front, found.prose, found.code)]
    sections = sections if sections[0].body else []
    sections += [Section(f"Set {ref} {n} = {_value(v)}", line) for n, v in found.settings.items()]
    sections += [Section(f"Transmute {ref}", line)] if "mutable" in found.front else []
    if not (at_once and sections[1:]):
        return sections
    front = found.front | ({"settings": found.settings} if found.settings else {})
    return [_with_body(f"Amend {ref}", found.pasted, front, found.prose, found.code)]


def _value(value: Json) -> str:
    """A heading's curly quotes are straightened, which would end a text early."""
    return re.sub("[“”„‟‘’‚‛]", lambda mark: f"\\u{ord(mark[0]):04x}", show(value))


def enacting(pasted: PastedRule, mutable: bool, file: str) -> Section:
    prose, code, _ = prose_and_code(pasted, None, file)
    book, _, rule_id = pasted.ref.rpartition("/")
    book = book or pasted.heading
    title = pasted.title or _first_words(prose)
    # Some titles would be read as a part of the heading's own wording, so they are given apart.
    safe = re.sub('["“”„‟]', "'", title).rstrip("# ") or "Rule"
    front: dict[str, Json] = {"title": title} if safe != title else {}
    front |= {"id": rule_id} if rule_id else {}
    front |= {"settings": pasted.settings} if pasted.settings else {}
    name = f'"{safe}"' if re.match(r"(im)?mutable\b", safe, re.I) else safe
    where = f' in "{book}"' if book not in ("", MAIN) else ""
    heading = f"Enact {'' if mutable else 'immutable '}{name}{where}"
    opening = blocks(prose)[0] if prose.startswith(("```", "~~~")) else None
    if opening and opening.language in ("yaml", "yml"):
        own = frontmatter.read(opening.text, file, pasted.text_line + 1)
        if problems := errors(own.problems):
            raise Invalid(*problems)
        front, prose = front | own.values, trimmed("\n".join(prose.split("\n")[opening.end :]))
    if not prose:
        raise Invalid(Problem("this rule has no text", file, pasted.line, "Write it below."))
    return _with_body(heading, pasted, front, prose, code)


def _first_words(prose: str) -> str:
    """A title for a rule that has none. Its number will not do, since that may change."""
    plain = re.sub(r"(?ms)^(```|~~~).*?^\1|^(?:\d+[.)]|[-+]) |[*_`#>|{}\[\]\"“”]", "", prose)
    words = re.split(r"[.!?:](?:\s|$)|\n\n", plain.strip())[0].split()
    title = " ".join(words[:_TITLE_WORDS])[:60].rstrip(",; ")
    return f"{title}…" if title != " ".join(words) else title or "Untitled"


def _with_body(
    heading: str, pasted: PastedRule, front: dict[str, Json], prose: str, code: list[Code]
) -> Section:
    # A rule's own opening block of YAML must not be taken for its front matter.
    has_front = bool(front) or re.match(r"(```+|~~~+) *ya?ml", prose, re.I)
    yaml = fenced(frontmatter.updated("", front), "yaml") if has_front else ""
    parts = [yaml, _contained(prose), *(fenced(c.text, f"starlark {c.name}".strip()) for c in code)]
    above = yaml.count("\n") + 2 if yaml else 0
    body = "\n\n".join(filter(None, parts))
    return Section(heading, pasted.line, body, max(1, pasted.text_line - above))


def _contained(prose: str) -> str:
    """A heading that would end the change is lowered."""
    lines = prose.split("\n")
    for block in reversed(blocks(prose)):
        if block.level in (1, 2):
            lines[block.start : block.end] = [f"### {one_line(block.text)}"]
    return "\n".join(lines)
