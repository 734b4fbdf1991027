"""The rules of a file or a folder, each under an id of its own, and an account of the rest."""

import html
import re
from collections import defaultdict
from pathlib import Path

from msgspec.structs import replace

from gitnomic.formats.plain.paste import INVISIBLE
from gitnomic.formats.rulesets.annotations import TITLE_FIELDS
from gitnomic.formats.rulesets.choosing import PATTERN_HINT
from gitnomic.formats.rulesets.extract import rules_in
from gitnomic.formats.rulesets.found import Found
from gitnomic.formats.rulesets.marks import LABEL_WORDS
from gitnomic.formats.rulesets.numbering import with_ids
from gitnomic.importers.accounting import unaccounted
from gitnomic.importers.rules.folder import rules_in_folder
from gitnomic.importers.rules.records import ID_FIELDS, TAG_FIELDS, TEXT_FIELDS, rules_in_records
from gitnomic.importers.text.document import read_document
from gitnomic.importers.text.files import load
from gitnomic.model.problem import Invalid, Problem

# Words that say what a rule's number, title, text or standing is, and are no part of these.
_LABELS = {*ID_FIELDS, *TEXT_FIELDS, *TITLE_FIELDS, *TAG_FIELDS, *LABEL_WORDS, "rules", "subrules"}
_LABELS |= {"mutable", "mutability", "type", "status", "i", "m", "y", "yes", "true", "false"}
_LABELS |= {"null", "children", "history", "annotations"}
# The words of a regular expression, leaving out its escapes, sets and names of groups.
_SPELT = re.compile(r"\\.|\[.*?\]|\(\?P<\w+>|([^\W\d_]+)")
# Code in a page, tags, links' addresses, a wiki's attributes, JSON's escapes and empty fields.
_MARKUP = re.compile(
    r"<(script|style|svg)\b.*?(?:</\1>|\Z)|</?[a-z!?](?!-)[^<>]*>|\]\([^()\n]*\)|\{#[\w-]+\}"
    r"|\[\[[^\[\]|]+\||\[/?(?:[biu]|list|size|color|font|center|quote|spoiler|url)\b[^\[\]]*\]"
    r'|\b(?:class|style|align|width|border|colspan)=(?:"[^"\n]*"|\d+)|__[A-Z]*TOC__'
    r"""|:\w+:(?=`)|^ *1\. |^\.\. _[^\n]*:$|(?<=[^\\])\\[nrt]|"?\b\w+"?: *(?:\[\]|""|null)""",
    re.I | re.M | re.S,
)


def find_rules(source: Path, pattern: str | None = None, encoding: str | None = None) -> Found:
    compiled = _compiled(pattern) if pattern else None
    if source.is_dir():
        found = rules_in_folder(source, compiled, encoding)
    else:
        text, file = load(source, encoding).text, str(source)
        records = None if pattern else rules_in_records(text, file)
        found = records or rules_in(read_document(text, file), compiled)
    found = with_ids(found)
    if not found.rules:
        raise Invalid(Problem("found no rule in force", str(source), hint=PATTERN_HINT))
    return _accounted(found, encoding, pattern or "")


def _accounted(found: Found, encoding: str | None, pattern: str) -> Found:
    """Each file is read afresh, so that no step on the way can have hidden a loss."""
    kept: dict[str, list[str]] = defaultdict(list)
    for rule in found.rules:
        # A source may give the id twice, as a key and as a field.
        kept[rule.file] += [rule.words, rule.id]
    for passage in (passage for passage in found.left_out if passage.text):
        kept[passage.file].append(passage.text)
    left_out, debris, warnings = list(found.left_out), list(found.debris), list(found.warnings)
    labels = _LABELS | {"immutable" for rule in found.rules if rule.mutable is False}
    # A word that the host's pattern spells out is how each rule is marked.
    labels |= {word.casefold() for word in _SPELT.findall(pattern) if word}
    for file, texts in kept.items():
        source = load(Path(file), encoding)
        left_out += unaccounted(_visible(source.text), file, map(_visible, texts), labels)
        debris += [note for note in source.debris if note not in debris]
        warnings += source.warnings
    left_out.sort(key=lambda one: (not one.text, one.file, one.line))
    return replace(found, left_out=tuple(left_out), debris=tuple(debris), warnings=tuple(warnings))


def _visible(text: str) -> str:
    """Without markup, and with every line where it was."""
    text = re.sub(r"\\u([\da-fA-F]{4})", lambda code: chr(int(code[1], 16)), text)
    text = _MARKUP.sub(lambda markup: " " + "\n" * markup[0].count("\n"), text)
    # A field's name may come out as two words.
    text = re.sub(r"\bis(?=[A-Z_])|(?<=[a-z])(?=[A-Z][a-z])", " ", text)
    return html.unescape(text).translate(INVISIBLE)


def _compiled(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        message = f"--pattern is not a regular expression: {error}"
        raise Invalid(Problem(message, hint=PATTERN_HINT)) from None
