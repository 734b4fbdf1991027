"""The YAML at the top of a rule or proposal."""

import io
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from gitnomic.formats.text import straight
from gitnomic.model import limits
from gitnomic.model.problem import Problem, closest
from gitnomic.model.values import BadValue, Json, checked

_OPENING = re.compile(r"(?:[ \t\n]*\n)?---[ \t]*\n")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*$\n?", re.MULTILINE)
_CURLY = re.compile(
    r"(?m)^([ \t]*(?:- +|\w+:[ \t]+))(?:“([^“”\n]*)”|‘([^‘\n]*)’)(?=[ \t]*(?:$| #))"
)
_CURLY_LIST = re.compile(r"""(?m)^[ \t]*\w+:[ \t]+[\[{][^"'\n]*$""")
_SHORT = 500
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_SYNTAX_HINT = 'Write one `name: value` to a line, and put "quotes" around text with a colon.'


@dataclass
class Front:
    """`lines` gives the file's line for each key, by its path; `fractions` lists the floats."""

    file: str
    values: dict[str, Json] = field(default_factory=dict)
    lines: dict[tuple[str, ...], int] = field(default_factory=dict)
    fractions: list[tuple[str, ...]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def complain(self, path: tuple[str, ...], message: str, hint: str = "") -> None:
        self.problems.append(Problem(message, self.file, self.lines.get(path, 1), hint))

    def flag(self, name: str, default: bool) -> bool:
        value = self.values.get(name, default)
        if str(value).casefold() not in _FLAGS:
            self.complain((name,), f"`{name}` must be true or false", f"Write `{name}: true`.")
        return _FLAGS.get(str(value).casefold(), default)

    def names(self, name: str) -> tuple[str, ...]:
        value = self.values.get(name) or []
        items = value if isinstance(value, list) else str(value).split(",")
        return tuple(str(item).strip().casefold() for item in items)

    def check_spelling(self, known: tuple[str, ...]) -> None:
        """Other keys are for rules to read, but a near miss would silently do nothing."""
        for name in self.values:
            if name not in known and (meant := closest(name, known, 0.8)):
                self.complain((name,), f"`{name}` is not a known key", f"Did you mean `{meant}`?")


def split(text: str) -> tuple[str | None, int, str]:
    """The YAML, the line it starts on, and `text` with that part blank, so that lines stay put.

    The YAML is None if it is opened and never closed.
    """
    opening = _OPENING.match(text)
    if not opening:
        return "", 1, text
    line = opening[0].count("\n") + 1
    closing = _CLOSING.search(text, opening.end())
    if not closing:
        return None, line - 1, text
    blank = "\n" * text.count("\n", 0, closing.end())
    return text[opening.end() : closing.start()], line, blank + text[closing.end() :]


def read(yaml: str | None, file: str, line: int) -> Front:
    front = Front(file)
    if yaml is None:
        hint = "End it with a line of three dashes."
        front.problems.append(Problem("the front matter is never closed", file, line, hint))
    elif len(yaml.encode()) > limits.FRONT_MATTER_BYTES:
        message = f"front matter may be at most {limits.size_text(limits.FRONT_MATTER_BYTES)}"
        front.problems.append(Problem(message, file, line, "Move long text into the body."))
    elif yaml.strip():
        _compose(front, _tidy(yaml), line)
    return front


def _tidy(yaml: str) -> str:
    """Undoes what a word processor does to quotes and minus signs."""
    yaml = _CURLY.sub(lambda m: m[1] + "'" + (m[2] or m[3] or "").replace("'", "''") + "'", yaml)
    yaml = _CURLY_LIST.sub(lambda m: straight(m[0]), yaml)
    return re.sub(r"(?m)(?<=:[ \t])[−–](?=\d+[ \t]*$)", "-", yaml).expandtabs(4)


def _compose(front: Front, yaml: str, line: int) -> None:
    from ruamel.yaml.error import YAMLError

    try:
        # The scanner slows with the square of open brackets, so count them before it runs.
        if _deepest(yaml) > limits.VALUE_DEPTH:
            raise RecursionError
        node = _recent_nodes(yaml) if len(yaml) <= _SHORT else _nodes(yaml)
        value = {} if node is None else _plain(front, node, (), line, set())
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        at = line + min(mark.line if mark else 0, yaml.rstrip().count("\n"))
        message = f"the YAML cannot be read: {getattr(error, 'problem', None) or 'bad text'}"
        front.problems.append(Problem(message, front.file, at, _SYNTAX_HINT))
    except (RecursionError, ValueError, AssertionError, OverflowError) as error:
        message = str(error) if isinstance(error, BadValue) else "the YAML is too tangled to read"
        front.problems.append(Problem(message, front.file, line, _SYNTAX_HINT))
    else:
        if isinstance(value, dict):
            front.values = value
        else:
            message = "the YAML must be names with values"
            front.problems.append(Problem(message, front.file, line, _SYNTAX_HINT))


def _nodes(yaml: str) -> Any:
    from ruamel.yaml import YAML

    return YAML(typ="safe", pure=True).compose(yaml)


# A rule is read again for each proposal that changes it, mostly with the same front matter.
_recent_nodes = lru_cache(maxsize=256)(_nodes)


def _deepest(yaml: str) -> int:
    depth = deepest = 0
    for bracket in re.findall(r"[][{}]", yaml):
        depth = depth + 1 if bracket in "[{" else max(0, depth - 1)
        deepest = max(deepest, depth)
    return deepest


def _plain(front: Front, node: Any, path: tuple[str, ...], line: int, seen: set[int]) -> Json:
    if id(node) in seen:
        raise BadValue("YAML aliases are not supported")
    seen.add(id(node))
    if node.id == "sequence":
        return checked([_plain(front, item, path, line, seen) for item in node.value], len(path))
    if node.id == "mapping":
        result = {}
        for key, item in node.value:
            if key.id != "scalar":
                raise BadValue("a name in YAML must be plain text")
            name = key.value if path else key.value.casefold()
            front.lines[(*path, name)] = line + key.start_mark.line
            if name in result:
                front.complain((*path, name), f"`{name}` is given twice", "Keep one of them.")
            result[name] = _plain(front, item, (*path, name), line, seen)
        return checked(result, len(path))
    kind, text = str(node.tag).rpartition(":")[2], str(node.value)
    if kind == "float":
        front.fractions.append(path)
    if kind == "int" and re.fullmatch(r"[-+]?\d[\d_]{0,4000}(?<!_)", text):
        return checked(int(text))
    if kind == "bool" and text.casefold() in _FLAGS:
        return _FLAGS[text.casefold()]
    # An escape in YAML can spell half a character, which no file could then hold.
    return None if kind == "null" else text.encode(errors="replace").decode()


def updated(yaml: str, changes: dict[str, Json]) -> str:
    """`yaml` with `changes` made and its comments kept. None removes a key or a setting."""
    from ruamel.yaml import YAML

    if not changes:
        return yaml
    codec = YAML()
    codec.preserve_quotes = True
    codec.width = 10_000
    document = (codec.load(_tidy(yaml)) if yaml.strip() else None) or {}
    for name, value in changes.items():
        key = next((key for key in document if str(key).casefold() == name), name)
        if name == "settings" and isinstance(document.get(key), dict) and isinstance(value, dict):
            for setting, item in value.items():
                _assign(document[key], setting, item)
        else:
            _assign(document, key, value)
    output = io.StringIO()
    codec.dump(document, output)
    return output.getvalue() if document else ""


def _assign(mapping: dict[str, Json], key: str, value: Json) -> None:
    if value is None:
        mapping.pop(key, None)
    else:
        mapping[key] = value
