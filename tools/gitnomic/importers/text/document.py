"""A source of any format as numbered lines of plain text or Markdown, with its headings known."""

import re
from pathlib import PurePath

from gitnomic.formats.plain.document import Document, from_markdown, read_typed
from gitnomic.formats.plain.lines import SourceLine
from gitnomic.formats.plain.mail import is_escaped
from gitnomic.importers.text.wiki import exported_pages, is_wiki, wiki_to_markdown
from gitnomic.model.problem import Invalid, Problem

_HTML = re.compile(r"\s*(<\?xml|<!doctype\s+html|<!--|<(html|head|body|h[1-6]|p|div|ol)\b)", re.I)
# What no reader of a page sees. The group is code, or a mark in mid-line that opens nothing.
_COMMENT = re.compile(r"(?ms)(^```.*?^```|`[^`\n]+`|[^\n]<!--(?!.*?-->).*)|<!--.*?(?:-->|\Z)")


def read_document(text: str, file: str) -> Document:
    try:
        return _read(text, file)
    except RecursionError:
        hint = "Copy its text into a plain file, and import that."
        raise Invalid(Problem("this is nested too deeply to read", file, 1, hint)) from None


def _read(text: str, file: str) -> Document:
    suffix = PurePath(file).suffix.lower()
    if pages := exported_pages(text):
        return from_markdown(_traced(wiki_to_markdown(pages), text), file, ("the export's XML",))
    if suffix in {".html", ".htm", ".xhtml"} or (suffix != ".md" and _HTML.match(text)):
        from gitnomic.importers.text.webpage import html_to_markdown

        markdown, notes = html_to_markdown(text)
        return from_markdown(_traced(markdown, text), file, notes)
    if suffix in {".rst", ".rest"}:
        from gitnomic.importers.text.restructured import rst_to_markdown

        return from_markdown(_traced(rst_to_markdown(text), text), file)
    text = _COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    if suffix in {".wiki", ".mediawiki"} or (is_wiki(text) and not is_escaped(text)):
        return from_markdown(_traced(wiki_to_markdown(text), text), file)
    return read_typed(text, file, suffix)


def _traced(converted: str, source: str) -> list[SourceLine]:
    """Converted lines, each numbered by where its opening words stand in the source."""
    lines, offset, number = [], 0, 1
    for text in converted.split("\n"):
        words = re.search(r"[^\W\d_][\w ]{3,20}", text)
        found = source.find(words[0].strip(), offset, offset + 50_000) if words else -1
        if found >= 0:
            number += source.count("\n", offset, found)
            offset = found
        lines.append(SourceLine(number, text))
    return lines
