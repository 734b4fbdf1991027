"""Rules that are kept as data: YAML, JSON or a spreadsheet's rows, each with a field of text."""

import csv
import io
import json
import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from gitnomic.formats.plain.lines import numbered
from gitnomic.formats.plain.prose import to_markdown, wrap_width
from gitnomic.formats.rulesets.found import Found, FoundRule
from gitnomic.model.problem import Invalid, Problem

SUFFIXES = {".json", ".yaml", ".yml", ".csv", ".tsv"}
ID_FIELDS = ("rule", "id", "number", "num", "no", "rule_number", "rule_id", "#")
_TEXT_FIELDS = ("text", "rule_text", "body", "content", "description", "rule")
_YAML_TEXT = re.compile(r"^(?:text|body|content): +[|>]", re.M)


def rules_in_records(text: str, file: str) -> Found | None:
    """The rules of a data file, or None if it is some other kind of file or holds none."""
    suffix = PurePath(file).suffix.lower()
    if suffix not in SUFFIXES and (suffix in {".md", ".rst"} or not _YAML_TEXT.search(text)):
        return None
    try:
        rules = tuple(_rules(_load(text, suffix), "", None, file))
    except (ValueError, RecursionError, csv.Error) as error:
        if suffix not in SUFFIXES:
            return None
        why = " ".join(str(error).split())[:200]
        raise Invalid(Problem(f"cannot read this file as data: {why}", file, 1)) from None
    return Found(rules, "one to a record") if rules else None


def _load(text: str, suffix: str) -> Any:
    if suffix == ".json":
        return json.loads(text, parse_float=str, parse_constant=str)
    if suffix in {".csv", ".tsv"}:
        delimiter = max(",;\t", key=text.lstrip().partition("\n")[0].count)
        rows = csv.DictReader(io.StringIO(text.lstrip()), delimiter=delimiter, restkey="more")
        return list(rows)
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        return [_plain(node, set()) for node in YAML(typ="safe", pure=True).compose_all(text)]
    except YAMLError as error:
        raise ValueError(error) from None


def _plain(node: Any, seen: set[int]) -> Any:
    """Every value stays text, so that rule 1.10 is not rule 1.1."""
    if id(node) in seen:
        raise ValueError("YAML aliases are not supported")
    seen.add(id(node))
    if node.id == "mapping":
        return {str(key.value): _plain(value, seen) for key, value in node.value}
    return [_plain(item, seen) for item in node.value] if node.id == "sequence" else node.value


def _rules(data: Any, key: str, mutable: bool | None, file: str) -> Iterator[FoundRule]:
    """`key` is the name that `data` stands under, which may be its id or its standing."""
    if said := re.fullmatch(r"(im)?mutable(.?rules)?", key, re.I):
        mutable = not said[1]
    number = key if re.search(r"\d", key) else ""
    if isinstance(data, list):
        for item in data:
            if isinstance(item, str) and (said or key.casefold() == "rules"):
                yield FoundRule("", "", _prose(item), mutable, file=file)
            else:
                yield from _rules(item, "", mutable, file)
    elif isinstance(data, str) and number and " " in data:
        yield FoundRule(number, "", _prose(data), mutable, file=file)
    elif isinstance(data, dict):
        fields = {"_".join(name.casefold().split()).rstrip("."): v for name, v in data.items()}
        text = next((name for name in _TEXT_FIELDS if isinstance(fields.get(name), str)), None)
        inner = [rule for name in data for rule in _rules(data[name], name, mutable, file)]
        if text and (not inner or text == "text"):
            prose = _prose(fields.pop(text))
            stated = next((fields.pop(name) for name in ID_FIELDS if name in fields), number)
            details = {name: value for name, value in fields.items() if value not in ("", [], None)}
            inner = [FoundRule(str(stated), "", prose, mutable, details, file)] if prose else []
        yield from inner


def _prose(text: str) -> str:
    lines = numbered(text)
    return to_markdown(lines, wrap_width(lines), plain=True)
