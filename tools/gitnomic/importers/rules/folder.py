"""A folder of rules: one to a file, or several to each of a few files."""

import json
import re
import tomllib
from collections import Counter
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from gitnomic.formats import frontmatter
from gitnomic.formats.plain.document import Document
from gitnomic.formats.plain.lines import SourceLine, bare, trimmed
from gitnomic.formats.plain.prose import to_markdown, wrap_width
from gitnomic.formats.rulesets.extract import read_rule, rules_in, standing
from gitnomic.formats.rulesets.found import Found, FoundRule, LeftOut
from gitnomic.formats.rulesets.marks import RULE_WORDS, Mark, Shape, find_marks
from gitnomic.importers.rules.listing import list_files, name_of
from gitnomic.importers.rules.records import ID_FIELDS, SUFFIXES, rules_in_records
from gitnomic.importers.text.document import read_document
from gitnomic.importers.text.files import read_source
from gitnomic.model.problem import Invalid, Problem
from gitnomic.model.values import Json

_NAMED = re.compile(
    r"(?:(?i:rule|r)[-_ ]?)?(?P<id>(?:[A-Z]{1,3}-?)?\d+(?:[.-]\d+)*[a-z]?)(?:[-_ .]+(?P<title>.+))?"
)
_GENERIC = {"rule", "text", "rule text"}


class _File(Struct, frozen=True):
    path: Path
    front: dict[str, Json]
    document: Document


def rules_in_folder(folder: Path, pattern: re.Pattern[str] | None) -> Found:
    paths, skipped = list_files(folder)
    files: list[_File] = []
    records: dict[Path, Found] = {}
    problems: list[Problem] = []
    for path in paths:
        try:
            text = read_source(path)
            if found := rules_in_records(text, str(path)):
                records[path] = _named_by_file(found, path)
            elif path.suffix.lower() in SUFFIXES:
                skipped.append(path)
            else:
                files.append(_open(path, text))
        except Invalid as error:
            problems += error.problems
    if problems:
        raise Invalid(*problems)
    several = {file.path: found for file in files if (found := _several(file, pattern, len(paths)))}
    # In a folder of whole rulebooks or of numbered rules, a file that is neither is something else.
    named = [file for file in files if file.path in several or _stated_id(file)]
    if not (named or records) and (whole := _whole_ruleset(paths, skipped, pattern)):
        return whole
    chosen = named if len(named) * 2 > len(files) or several or records else files
    skipped += [file.path for file in files if file not in chosen]
    trailers = _trailers([file for file in chosen if file.path not in several])
    parts = [several.get(file.path) or _single(file, trailers) for file in chosen]
    parts += records.values()
    rules = [
        replace(rule, mutable=_standing_of(Path(rule.file).relative_to(folder)))
        if rule.mutable is None
        else rule
        for part in parts
        for rule in part.rules
    ]
    methods = [f"{found.method} in {path.name}" for path, found in several.items()]
    methods += ["one to a file"] if len(several) < len(chosen) else []
    methods += ["one to a record"] if records else []
    left_out = [LeftOut(str(path), 0, "") for path in sorted(skipped)]
    return Found(
        tuple(rules),
        "; ".join(methods),
        tuple(left_out + [passage for part in parts for passage in part.left_out]),
        tuple(dict.fromkeys(note for part in parts for note in part.debris)),
        tuple(warning for part in parts for warning in part.warnings),
    )


def _whole_ruleset(
    paths: list[Path], skipped: list[Path], pattern: re.Pattern[str] | None
) -> Found | None:
    """The rules of a repository that keeps them all in rules.md, or numbered in its README."""
    for path in (*paths, *sorted(skipped)):
        is_readme = path.stem.lower() == "readme"
        if is_readme or path.stem.lower() in {"rules", "ruleset", "rulebook"}:
            with suppress(Invalid):
                found = rules_in(_open(path, read_source(path)).document, pattern)
                if not is_readme or all(rule.id for rule in found.rules):
                    others = [
                        LeftOut(str(one), 0, "") for one in sorted({*paths, *skipped} - {path})
                    ]
                    method = f"{found.method} in {path.name}"
                    return replace(found, method=method, left_out=(*others, *found.left_out))
    return None


def _named_by_file(found: Found, path: Path) -> Found:
    named = _NAMED.fullmatch(name_of(path))
    if named and len(found.rules) == 1 and not found.rules[0].id:
        return replace(found, rules=(replace(found.rules[0], id=named["id"]),))
    return found


def _open(path: Path, text: str) -> _File:
    if toml := re.match(r"\s*\+\+\+\n(.*?\n)\+\+\+$", text, re.S | re.M):
        with suppress(tomllib.TOMLDecodeError, RecursionError):
            table = json.loads(json.dumps(tomllib.loads(toml[1]), default=str), parse_float=str)
            rest = "\n" * toml[0].count("\n") + text[toml.end() :]
            return _File(path, table, read_document(rest, str(path)))
    yaml, line, rest = frontmatter.split(text)
    front = frontmatter.read(yaml, str(path), line)
    if not front.problems:
        return _File(path, front.values, read_document(rest, str(path)))
    # Front matter that nothing ever parsed is often not YAML, but it is still names and values.
    fields = [line.partition(":") for line in (yaml or "").split("\n") if line.strip()]
    if fields and all(colon for _, colon, _ in fields):
        values = {name.strip().casefold(): value.strip() for name, _, value in fields}
        return _File(path, dict(values), read_document(rest, str(path)))
    return _File(path, {}, read_document(text, str(path)))


def _several(file: _File, pattern: re.Pattern[str] | None, files: int) -> Found | None:
    """The file's rules, if it holds more than one."""
    if files == 1 and not _stated_id(file):
        return rules_in(file.document, pattern)
    with suppress(Invalid):
        found = rules_in(file.document, pattern)
        ids = [rule.id for rule in found.rules]
        own = _stated_id(file)
        # A lone rule's own list starts at 1, and its sections carry its number or none.
        listed = not ids or ids[0] in {"", "1", "A", "I"} or (own and ids[0].startswith(f"{own}."))
        marks = find_marks(file.document.lines)
        labelled = {mark.id for mark in marks if mark.shape.word in RULE_WORDS} >= set(ids)
        if pattern or (len(ids) > 1 and (labelled or not listed)):
            return found
    return None


def _first_mark(file: _File) -> Mark | None:
    lines = file.document.lines
    first = next((index for index, line in enumerate(lines) if trimmed([line])), 0)
    mark = next((mark for mark in find_marks(lines[: first + 2]) if mark.index == first), None)
    named = _NAMED.fullmatch(name_of(file.path))
    listed = mark and mark.id and not mark.shape.word and not mark.shape.level
    if mark and listed and mark.id in {"1", "A", "I"} and not (named and named["id"] == mark.id):
        return None
    return mark if mark and (mark.id or mark.shape.level or mark.shape.style == "bold") else None


def _stated_id(file: _File) -> str:
    stated = [file.front[key] for key in ID_FIELDS if file.front.get(key) is not None]
    mark = _first_mark(file)
    named = _NAMED.fullmatch(name_of(file.path))
    if stated or (mark and mark.id):
        return str(stated[0]) if stated else mark.id if mark else ""
    return re.sub(r"^0+(?=\d)", "", named["id"]) if named else ""


def _trailers(files: list[_File]) -> set[str]:
    """Headings such as Copyright that follow the rule, as its equals, in most of the files."""
    seen: Counter[str] = Counter()
    for file in files:
        headings = [line for line in file.document.lines if line.level]
        seen.update({bare(line.text) for line in headings[1:] if line.level <= headings[0].level})
    common = {title for title, times in seen.items() if times > max(1, len(files) / 2)}
    return {title for title in common if title.casefold() not in _GENERIC}


def _single(file: _File, trailers: set[str]) -> Found:
    document, details = file.document, dict(file.front)
    lines, width = list(document.lines), wrap_width(document.lines)
    for index in reversed(range(1, len(lines))):
        if lines[index].level and bare(lines[index].text) in trailers:
            name = bare(lines[index].text).casefold()
            details[name] = to_markdown(lines[index + 1 :], width, document.plain)
            del lines[index:]
    mark = _first_mark(file) or Mark(-1, Shape())
    head = lines[mark.index] if mark.index >= 0 else SourceLine(1, "")
    rule = read_rule(mark, head, lines[mark.index + 1 :], document, width, titled=mark.index >= 0)
    if not rule.text:
        return Found((), "", (LeftOut(document.file, 0, ""),))
    return Found((_with_front(rule, file, details),), "", debris=document.notes)


def _with_front(rule: FoundRule, file: _File, details: dict[str, Json]) -> FoundRule:
    named = _NAMED.fullmatch(name_of(file.path))
    in_name = re.sub(r"[-_]+", " ", (named["title"] or "") if named else file.path.stem)
    title = rule.title if rule.title.casefold() not in _GENERIC else ""
    title = title or ("" if standing(in_name) is not None else in_name[:1].upper() + in_name[1:])
    details = rule.details | {key: details[key] for key in details if key not in ID_FIELDS}
    return replace(rule, id=_stated_id(file), title=title, details=details)


def _standing_of(path: Path) -> bool | None:
    said = [standing(re.sub(r"[-_]", " ", part)) for part in (*path.parent.parts, path.stem)]
    return next((one for one in reversed(said) if one is not None), None)
