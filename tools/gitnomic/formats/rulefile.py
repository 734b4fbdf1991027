"""Rule files: front matter, prose and code."""

import re
from dataclasses import dataclass

from gitnomic.formats import frontmatter, standings
from gitnomic.formats.frontmatter import Front
from gitnomic.formats.markdown import Block, blocks, fenced, trimmed
from gitnomic.formats.text import one_line, straight
from gitnomic.model import limits
from gitnomic.model.problem import Invalid, Problem, closest, errors, suggest
from gitnomic.model.rule import MAIN, PLACEHOLDER, Book, Code, Rule
from gitnomic.model.values import is_integer

KEYS = ("title", "mutable", "settings", "precedence", "provides", "needs", "books")
ID = re.compile(r"[^\W_](?:[\w.-]{0,58}[^\W_])?")


@dataclass(frozen=True)
class Body:
    """Text taken apart. `prose` has a blank line for each line of code, so lines stay put."""

    prose: str
    code: tuple[Code, ...]
    problems: tuple[Problem, ...]


def locate(path: str) -> tuple[str, str] | None:
    """The book and id of the rule at `path`, or None for a file that is not meant as a rule."""
    folder, *rest = path.split("/")
    if folder != "rules" or not rest or any(name.startswith(".") for name in rest):
        return None
    if not rest[-1].casefold().endswith(".md") or rest[-1].casefold() == "readme.md":
        return None
    book, rule_id = rest[0] if len(rest) > 1 else MAIN, rest[-1][:-3]
    if len(rest) > 2 or rest[0].casefold() == MAIN or not all(map(ID.fullmatch, (book, rule_id))):
        hint = "Name it rules/ID.md or rules/BOOK/ID.md, with letters, digits, dots and dashes."
        raise Invalid(Problem("this is no name for a rule file", path, 1, hint))
    return book, rule_id


def split_body(text: str, file: str, first_line: int = 1) -> Body:
    lines = text.split("\n")
    code: list[Code] = []
    problems: list[Problem] = []
    for block in blocks(text) if "```" in text or "~~~" in text else []:
        line = first_line + block.start
        problems += fence_problems(block, file, line)
        if block.language == "starlark":
            name = " ".join(block.info.split()[1:]).casefold()
            if name and any(other.name == name for other in code):
                problems.append(Problem(f"two code blocks are named {name}", file, line))
            code.append(Code(block.text, line + 1, name))
            lines[block.start : block.end] = [""] * (block.end - block.start)
    return Body("\n".join(lines), tuple(code), tuple(problems))


def fence_problems(block: Block, file: str, line: int) -> list[Problem]:
    if not block.closed:
        return [Problem("this code fence is never closed", file, line, "End it with ```.")]
    if block.kind != "fence" or block.language in ("starlark", "example"):
        return []
    hint = "Mark it ```starlark if it is meant to run."
    if closest(block.language, ["starlark"], 0.75):
        return [Problem(f"`{block.language}` is not a language", file, line, hint)]
    if closest(block.language, ["example", "transcript"], 0.8):
        hint = "Mark it ```example if it is meant to be played."
        return [
            Problem("this block looks like an example but will not run", file, line, hint, True)
        ]
    if re.search(r"(?m)^(def (on|guard|answer|adjust)_|action\()", block.text):
        return [Problem("this block looks like rule code but will not run", file, line, hint, True)]
    return []


def tidy(prose: str) -> str:
    return re.sub(r"\n(?:[ \t]*\n){2,}", "\n\n", trimmed(prose))


def without_placeholders(prose: str) -> str:
    """Escapes the braces of someone else's text, which would be taken to name a setting."""
    return PLACEHOLDER.sub(lambda braces: braces[0][:-1] + "\\}", prose)


def read_rule(source: str, book: str, rule_id: str, file: str = "") -> tuple[Rule, list[Problem]]:
    """The rule as far as it can be read, and every problem with it."""
    key = rule_id if book == MAIN else f"{book}-{rule_id}"
    file = file or Rule(key, rule_id, "", "", book=book).path
    if len(source.encode()) > limits.RULE_BYTES:
        return Rule(key, rule_id, "", "", book=book), [too_large(file)]
    yaml, line, rest = frontmatter.split(source)
    front = frontmatter.read(yaml, file, line)
    body = split_body(rest, file)
    front.check_spelling(KEYS)
    rule = Rule(
        key=key,
        id=rule_id,
        book=book,
        source=source,
        prose=tidy(body.prose),
        code=body.code,
        title=_title(front),
        mutable=front.flag("mutable", True),
        settings=_settings(front),
        precedence=_precedence(front),
        provides=front.names("provides"),
        needs=front.names("needs"),
        books=_books(front),
        meta={name: value for name, value in front.values.items() if name not in KEYS},
    )
    problems = [*front.problems, *body.problems]
    if standings.KEY in rule.meta and not standings.ranking_of(rule):
        message = "`standings` does not name the players' numbers, so the standings ignore it"
        hint = "Write a list, with the one that ranks first: `standings: [gold, fame]`."
        problems.append(Problem(message, file, front.lines.get((standings.KEY,), 1), hint, True))
    if front.values or not front.problems:
        problems += _prose_problems(rule, body.prose, file)
    return rule, sorted(problems, key=lambda problem: problem.line)


def parse_rule(source: str, book: str, rule_id: str, file: str = "") -> Rule:
    rule, problems = read_rule(source, book, rule_id, file)
    if errors(problems):
        raise Invalid(*errors(problems))
    return rule


def too_large(file: str) -> Problem:
    message = f"a rule may be at most {limits.size_text(limits.RULE_BYTES)}"
    return Problem(message, file, 1, "Split it into several rules.")


def compose(yaml: str, prose: str, code: tuple[Code, ...] = ()) -> str:
    """The text of a rule file. It always has front matter, so no prose can pass for it."""
    parts = [prose, *(fenced(block.text, f"starlark {block.name}".strip()) for block in code)]
    return f"---\n{yaml}---\n" + "\n\n".join(part for part in parts if part) + "\n"


def _title(front: Front) -> str:
    title = front.values.get("title")
    if isinstance(title, list | dict) or len(str(title)) > limits.HEADING_LENGTH:
        front.complain(("title",), "the title must be one line of text", "Put it in quotes.")
        return ""
    return "" if title is None else one_line(str(title))


def _settings(front: Front) -> dict[str, object]:
    settings = front.values.get("settings") or {}
    if not isinstance(settings, dict):
        hint = "Under `settings:`, write each as an indented `name: value`."
        front.complain(("settings",), "the settings must be names with values", hint)
        return {}
    for name in settings:
        if not (name.isidentifier() and name.isascii()):
            hint = "Use letters, digits and underscores."
            front.complain(("settings", name), f"`{name}` cannot name a setting", hint)
    for path in front.fractions:
        if path[:1] == ("settings",):
            hint = 'Use a whole number (a percentage, say), or put it in "quotes" as text.'
            front.complain(path, f"the setting `{path[-1]}` is a fraction", hint)
    return settings


def _precedence(front: Front) -> int:
    value = front.values.get("precedence", 0)
    if not is_integer(value):
        hint = "A higher number comes first; the usual is 0."
        front.complain(("precedence",), "`precedence` must be a whole number", hint)
        return 0
    return int(value)


def _books(front: Front) -> dict[str, Book]:
    import msgspec

    try:
        books = msgspec.convert(front.values.get("books") or {}, dict[str, Book])
    except msgspec.ValidationError:
        books = {"": Book("")}
    if not all(ID.fullmatch(name) for name in books):
        hint = "Write `books: {annex: {title: The Annex, rank: 1}}`."
        front.complain(("books",), "`books` must give each book's folder a title", hint)
        return {}
    return books


def _prose_problems(rule: Rule, spaced_prose: str, file: str) -> list[Problem]:
    if not rule.prose:
        hint = "Say in words what the rule does: the words are what players vote on."
        return [Problem("this rule has no prose", file, 1, hint)]
    # Imported prose may hold braces of its own, so without settings or code this only warns.
    mild = not rule.settings and not rule.code
    return [
        Problem(
            f"there is no setting called `{found[1]}`",
            file,
            number,
            suggest(found[1], rule.settings, "Add it under `settings:` in the front matter."),
            mild,
        )
        for number, line in enumerate(spaced_prose.split("\n"), 1)
        for found in PLACEHOLDER.finditer(straight(line))
        if found[1] not in rule.settings
    ]
