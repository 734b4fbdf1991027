"""The rules of a file or a folder, each under an id of its own."""

import re
from pathlib import Path

from gitnomic.formats.rulesets.extract import rules_in
from gitnomic.formats.rulesets.found import Found
from gitnomic.formats.rulesets.numbering import with_ids
from gitnomic.formats.rulesets.outline import PATTERN_HINT
from gitnomic.importers.rules.folder import rules_in_folder
from gitnomic.importers.rules.records import rules_in_records
from gitnomic.importers.text.document import read_document
from gitnomic.importers.text.files import read_source
from gitnomic.model.problem import Invalid, Problem


def find_rules(source: Path, pattern: str | None = None) -> Found:
    compiled = _compiled(pattern) if pattern else None
    if source.is_dir():
        found = rules_in_folder(source, compiled)
    else:
        text, file = read_source(source), str(source)
        records = None if pattern else rules_in_records(text, file)
        found = records or rules_in(read_document(text, file), compiled)
    if not found.rules:
        raise Invalid(Problem("found no rule with any text", str(source), hint=PATTERN_HINT))
    return with_ids(found)


def _compiled(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        message = f"--pattern is not a regular expression: {error}"
        raise Invalid(Problem(message, hint=PATTERN_HINT)) from None
