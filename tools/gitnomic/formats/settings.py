"""`nomic.toml`."""

import re
import tomllib
from typing import Any

import msgspec

from gitnomic.formats.text import straight
from gitnomic.model.config import FORMAT, Config
from gitnomic.model.problem import Invalid, Problem, suggest
from gitnomic.model.values import composed

FILE = "nomic.toml"
_CHOICES = ("kind", "source", "joining")


def read_config(text: str) -> Config:
    table = _folded(_table(text))
    version = table.get("format", FORMAT)
    if isinstance(version, int) and version > FORMAT:
        message = f"this game is in format {version}, and this gitnomic reads up to {FORMAT}"
        hint = "Use a newer gitnomic, or the game's own: PYTHONPATH=tools python -m gitnomic."
        raise Invalid(Problem(message, FILE, _line(text, "format"), hint))
    problems = _problems(table, Config, text)
    if problems:
        raise Invalid(*sorted(problems, key=lambda problem: problem.line))
    return msgspec.convert(table, Config)


def _table(text: str) -> dict[str, Any]:
    try:
        try:
            return tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            return tomllib.loads(straight(text))
    except (ValueError, RecursionError) as error:
        line = re.search(r"line (\d+)", str(error))
        at = int(line[1]) if line else text.rstrip().count("\n") + 1
        hint = 'Write each setting as name = "value".'
        raise Invalid(Problem(f"this is not TOML: {error}", FILE, at, hint)) from None


def _folded(table: dict[str, Any]) -> dict[str, Any]:
    def fold(name: str, value: Any) -> Any:
        # Every character of a seed decides the dice, a space too.
        if isinstance(value, str) and name != "seed":
            value = value.strip()
        if isinstance(value, str) and name in _CHOICES:
            return value.casefold()
        if isinstance(value, str) and name == "referee":
            return composed(value.removeprefix("@"))
        return _folded(value) if isinstance(value, dict) else value

    return {name.casefold(): fold(name.casefold(), value) for name, value in table.items()}


def _problems(table: dict[str, Any], shape: type[msgspec.Struct], text: str) -> list[Problem]:
    fields = {field.name: field.type for field in msgspec.structs.fields(shape)}
    problems = []
    for name, value in table.items():
        kind, line = fields.get(name), _line(text, name)
        if kind is None:
            hint = suggest(name, fields, f"The settings here are {', '.join(fields)}.")
            problems.append(Problem(f"`{name}` is not a setting", FILE, line, hint))
        elif isinstance(value, dict) and hasattr(kind, "__struct_fields__"):
            problems += _problems(value, kind, text)
        else:
            try:
                msgspec.convert(value, kind)
            except msgspec.ValidationError as error:
                choices = [c for c in getattr(kind, "__args__", ()) if isinstance(c, str)]
                hint = f"Choose from {', '.join(choices)}." if choices else f"{error}."
                problems.append(Problem(f"`{name}` cannot be {value!r}", FILE, line, hint))
    return problems


def _line(text: str, name: str) -> int:
    found = re.search(rf"(?im)^[ \t\[]*{re.escape(name)}\b", text)
    return text.count("\n", 0, found.start()) + 1 if found else 1


def with_settings(text: str, changes: dict[str, object]) -> str:
    """`text` with each dotted name set, and its comments kept."""
    import tomlkit

    document: Any = tomlkit.parse(text)
    for name, value in changes.items():
        *tables, key = name.split(".")
        table = document
        for step in tables:
            table = table.setdefault(step, tomlkit.table())
        table[key] = value
    return tomlkit.dumps(document)
