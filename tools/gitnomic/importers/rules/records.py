"""Rules that are kept as data: YAML, JSON or a spreadsheet's rows, each with a field of text."""

import json
import re
from collections.abc import Iterable
from itertools import dropwhile
from pathlib import PurePath
from typing import Any

from msgspec.structs import replace
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from gitnomic.formats.plain.lines import numbered
from gitnomic.formats.plain.prose import to_markdown, wrap_width
from gitnomic.formats.rulesets.annotations import TITLE_FIELDS
from gitnomic.formats.rulesets.force import DEAD
from gitnomic.formats.rulesets.found import Found, FoundRule
from gitnomic.formats.text import one_line
from gitnomic.importers.text.tables import Row, cuttings
from gitnomic.model.problem import Invalid, Problem

SUFFIXES = {".json", ".yaml", ".yml", ".csv", ".tsv"}
ID_FIELDS = ("rule", "number", "num", "no", "rule_number", "#", "nr", "id", "rule_id", "n")
TAG_FIELDS = ("tag", "slug", "key", "anchor")
TEXT_FIELDS = ("text", "rule_text", "body", "content", "description", "rule")
_YAML_TEXT = re.compile(r"^(?:text|body|content): +[|>]|^(?:id|number): .*\n\w+: ", re.M | re.I)
_SHELF = re.compile(rf"(?:((?:im)?mutable)|({DEAD}))(?:.?rules)?|rules")
_PARAGRAPHS = re.compile(r"text|body|content|(?:sub_?rule|clause|paragraph)s")
# What stands under these has text too, but is about the rules.
_ABOUT = re.compile(r".*(history|log|note|annotation|comment|revision|version|proposal|case)s?")


def rules_in_records(text: str, file: str) -> Found | None:
    """The rules of a data file, or None if it is some other kind of file or holds none."""
    suffix = PurePath(file).suffix.lower()
    if suffix not in SUFFIXES and (suffix in {".md", ".rst"} or not _YAML_TEXT.search(text)):
        return None
    try:
        rules = tuple(_rules(_load(text, suffix, file), "", FoundRule("", "", "", file=file)))
    except (ValueError, YAMLError, RecursionError) as error:
        if suffix not in SUFFIXES:
            return None
        why = one_line(str(error))[:200]
        raise Invalid(Problem(f"cannot read this file as data: {why}", file, 1)) from None
    return Found(rules, "one to a record") if rules else None


def _load(text: str, suffix: str, file: str) -> Any:
    if suffix == ".json":
        return json.loads(text, parse_float=str, parse_constant=str)
    if suffix not in {".csv", ".tsv"}:
        return [_plain(node, set()) for node in YAML(typ="safe", pure=True).compose_all(text)]
    # The right delimiter is the one that gives a header, and the widest.
    tables = [list(dropwhile(_is_no_header, rows)) for rows in cuttings(text, file)]
    (_, header), *rows = max(tables, key=lambda rows: len(rows and rows[0][1])) or [(0, [])]
    if wide := next((line for line, cells in rows if any(cells[len(header) :])), 0):
        hint = 'Put "quotes" around a value that has a comma in it.'
        raise Invalid(Problem("this row has more cells than the header", file, wide, hint))
    return [dict(zip(header, cells, strict=False)) for _, cells in rows if cells != header]


def _is_no_header(row: Row) -> bool:
    return set(map(_name, row[1])).isdisjoint(TEXT_FIELDS)


def _plain(node: Any, seen: set[int]) -> Any:
    """Every value stays text, so that rule 1.10 is not rule 1.1."""
    if id(node) in seen:
        raise ValueError("YAML aliases are not supported")
    seen.add(id(node))
    if node.id == "mapping":
        return {str(key.value): _plain(value, seen) for key, value in node.value}
    if node.id == "sequence":
        return [_plain(item, seen) for item in node.value]
    return "" if node.tag.endswith(":null") else node.value


def _rules(data: Any, key: str, above: FoundRule) -> list[FoundRule]:
    """`key` is the name that `data` stands under. `above` has what such names have said."""
    shelf = _SHELF.fullmatch(_name(key))
    if isinstance(data, list):
        above = _under([key], above)
        loose = [replace(above, text=_prose(one)) for one in data if shelf and isinstance(one, str)]
        return loose + [rule for item in data for rule in _rules(item, "", above)]
    if not isinstance(data, dict):
        return []
    fields = _fields(data)
    own = {name: value for name, value in fields.items() if isinstance(value, str | int)}
    text = next((name for name in TEXT_FIELDS if isinstance(own.get(name), str)), "")
    stated = next((name for name in ID_FIELDS + TAG_FIELDS if name in own and name != text), "")
    title = next((str(own[name]) for name in TITLE_FIELDS if name in own), "")
    below, group = [], _under([key] if shelf else [] if text else own.values(), above)
    for name, value in data.items():
        if not isinstance(value, str):
            # Beside a ruleset's `rules` stand its players, its proposals and the like.
            beside = not key and "rules" in fields and not _SHELF.fullmatch(_name(name))
            about = _ABOUT.fullmatch(_name(name)) and (text or isinstance(value, list))
            inner = [] if beside or about else _rules(value, name, group)
            below += inner
            fields.pop(_name(name) if inner else "", None)
        elif not (text or title) and (shelf or (re.search(r"\d", name) and " " in value)):
            below.append(replace(group, id=name, text=_prose(value)))
    # A ruleset's own description is no rule. Nor is a person, who has an id and a name.
    is_group = not stated and "rules" in map(_name, data)
    is_stub = stated and not below and set(map(_name, data)) & {*TEXT_FIELDS, "title"}
    if not ((text and not is_group) or (title and is_stub)):
        return below
    details = above.details | {name: v for name, v in fields.items() if name not in (text, stated)}
    number, prose = str(own.get(stated, key)), _prose(str(own.get(text, title)))
    return [replace(above, id=number, text=prose, details=details), *below]


def _fields(data: dict[str, Any]) -> dict[str, Any]:
    """Those that are not empty. A list of paragraphs is joined to the text."""
    fields = {_name(name): value for name, value in data.items() if value not in ("", [], None)}
    for name in filter(_PARAGRAPHS.fullmatch, list(fields)):
        parts = fields[name]
        if isinstance(parts, list) and all(isinstance(one, str) and " " in one for one in parts):
            into = next((one for one in TEXT_FIELDS if isinstance(fields.get(one), str)), "text")
            del fields[name]
            fields[into] = "\n\n".join([fields.get(into, ""), *parts])
    return fields


def _under(labels: Iterable[object], above: FoundRule) -> FoundRule:
    """What the labels of a group say of the rules in it."""
    for said in filter(None, (_SHELF.fullmatch(_name(str(label))) for label in labels)):
        above = replace(above, details={"status": said[2]}) if said[2] else above
        above = replace(above, mutable=said[1] == "mutable") if said[1] else above
    return above


def _name(key: str) -> str:
    return "_".join(re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", key).casefold().split()).rstrip(".:")


def _prose(text: str) -> str:
    lines = numbered(text)
    return to_markdown(lines, wrap_width(lines), plain=True)
