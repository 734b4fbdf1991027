"""Finding a game, and reading the files that people write."""

from pathlib import Path

from msgspec.structs import replace

from gitnomic.formats import settings
from gitnomic.formats.text import decode
from gitnomic.model import limits
from gitnomic.model.config import Config
from gitnomic.model.problem import Invalid, Problem, suggest
from gitnomic.model.rule import Rule, id_order

# UTF-16 and CRLF make a file larger than its text, and limits are on the text.
_ENCODING_SLACK = 4


def find_root(start: Path) -> Path:
    """The game that `start` is in."""
    start = start.absolute()
    if start.is_dir():
        for folder in (start, *start.parents):
            if (folder / settings.FILE).is_file():
                return folder
    hint = "Make one with `gitnomic init DIR`, or point to one with `-C DIR`."
    raise Invalid(Problem(f"there is no game in {start}", hint=hint))


def read_text(path: Path, name: str, limit: int, what: str = "this file") -> str:
    """A file that a person saved. `name` is what errors call it."""
    try:
        with path.open("rb") as file:
            data = file.read(limit * _ENCODING_SLACK + 5)
    except (FileNotFoundError, NotADirectoryError):
        others = [other.name for other in path.parent.iterdir()] if path.parent.is_dir() else []
        raise Invalid(
            Problem("there is no such file", name, 1, suggest(path.name, others))
        ) from None
    except IsADirectoryError:
        raise Invalid(Problem("this is a folder, not a file", name, 1)) from None
    text = "" if len(data) > limit * _ENCODING_SLACK + 4 else decode(data, name)
    if len(data) > limit * _ENCODING_SLACK + 4 or len(text.encode()) > limit:
        message = f"{what} may be at most {limits.size_text(limit)}"
        raise Invalid(Problem(message, name, 1, "Split it up."))
    return text


def read_config(root: Path) -> Config:
    return settings.read_config(read_text(root / settings.FILE, settings.FILE, 64 * limits.KB))


def settings_with(root: Path, changes: dict[str, object]) -> dict[str, bytes | None]:
    """The file to commit so as to set each dotted name; none if they are set already."""
    old = read_text(root / settings.FILE, settings.FILE, 64 * limits.KB)
    new = settings.with_settings(old, changes)
    return {settings.FILE: new.encode()} if new != old else {}


def paths_under(root: Path, folder: str) -> list[str]:
    found = (path for path in (root / folder).rglob("*") if not path.is_dir())
    return sorted((path.relative_to(root).as_posix() for path in found), key=id_order)


def read_rules(root: Path) -> tuple[list[Rule], list[Problem]]:
    """The rules as they stand in `rules/`, and every problem with them."""
    from gitnomic.formats.rulefile import locate, read_rule

    rules: dict[str, Rule] = {}
    problems: list[Problem] = []
    for path in paths_under(root, "rules"):
        try:
            place = locate(path)
            if place is None:
                if path.casefold().endswith((".txt", ".markdown", ".rst")):
                    hint = "End its name with .md to make it a rule."
                    problems.append(Problem("this file is not read", path, 1, hint, True))
                continue
            if (root / path).is_symlink():
                raise Invalid(Problem("a rule cannot be a link", path, 1, "Copy its text here."))
            source = read_text(root / path, path, limits.RULE_BYTES, "a rule")
        except Invalid as invalid:
            problems += invalid.problems
            continue
        rule, found = read_rule(source, *place, path)
        problems += found
        if any(other.ref.casefold() == rule.ref.casefold() for other in rules.values()):
            problems.append(Problem(f"there are two rules {rule.ref}", path, 1, "Rename one."))
        while rule.key.casefold() in rules:
            rule = replace(rule, key=rule.key + "-2")
        rules[rule.key.casefold()] = rule
    return list(rules.values()), problems
