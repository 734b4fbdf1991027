"""A source of any format as numbered lines of plain text or Markdown, with its headings known."""

import re
from pathlib import PurePath

from markdown_it import MarkdownIt
from msgspec import Struct
from msgspec.structs import replace

from gitnomic.importers.text.headings import with_headings
from gitnomic.importers.text.lines import SourceLine, numbered
from gitnomic.importers.text.mail import is_escaped
from gitnomic.importers.text.markup import as_markdown, front_matter_lines
from gitnomic.importers.text.paste import clear_debris
from gitnomic.importers.text.wiki import exported_pages, is_wiki, wiki_to_markdown
from gitnomic.model.problem import Invalid, Problem

_HTML = re.compile(r"\s*(<\?xml|<!doctype\s+html|<!--|<(html|head|body|h[1-6]|p|div|ol)\b)", re.I)
_MARKDOWN = re.compile(r"^(#{1,6} +\S|(- )?\*\*\S.*?\*\*|```)", re.M)


class Document(Struct, frozen=True):
    file: str
    lines: tuple[SourceLine, ...]
    # Plain text has to be turned into Markdown; the other formats already have been.
    plain: bool
    notes: tuple[str, ...] = ()


def read_document(text: str, file: str) -> Document:
    try:
        return _read(text, file)
    except RecursionError:
        hint = "Copy its text into a plain file, and import that."
        raise Invalid(
            Problem("this document is nested too deeply to read", file, 1, hint)
        ) from None


def _read(text: str, file: str) -> Document:
    suffix = PurePath(file).suffix.lower()
    if pages := exported_pages(text):
        return _from_markdown(_traced(wiki_to_markdown(pages), text), file, ("the export's XML",))
    if suffix in {".html", ".htm", ".xhtml"} or (suffix != ".md" and _HTML.match(text)):
        from gitnomic.importers.text.webpage import html_to_markdown

        markdown, notes = html_to_markdown(text)
        return _from_markdown(_traced(markdown, text), file, notes)
    if suffix in {".rst", ".rest"}:
        from gitnomic.importers.text.restructured import rst_to_markdown

        return _from_markdown(_traced(rst_to_markdown(text), text), file)
    if suffix in {".wiki", ".mediawiki"} or (is_wiki(text) and not is_escaped(text)):
        return _from_markdown(_traced(wiki_to_markdown(text), text), file)
    text = as_markdown(text, suffix)
    lines, front = numbered(text), front_matter_lines(text)
    lines[:front] = [replace(line, code=True) for line in lines[:front]]
    lines, notes = clear_debris(lines)
    if suffix in {".md", ".markdown"} or len(_MARKDOWN.findall(text)) > 1:
        return _from_markdown(lines, file, notes)
    return Document(file, with_headings(lines), True, notes)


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


def _from_markdown(lines: list[SourceLine], file: str, notes: tuple[str, ...] = ()) -> Document:
    source = "\n".join("" if line.code else line.text for line in lines)
    tokens = MarkdownIt("commonmark", {"html": False}).disable("inline").parse(source)
    marked = list(lines)
    for index, token in enumerate(tokens):
        if token.map is None:
            continue
        start, end = token.map
        if token.type == "fence":
            if len(token.content) > 0.7 * len(source) and token.info in {"", "text", "txt"}:
                # A page that only frames a text file, as a paste site or a list archive does.
                unframed = [
                    replace(line, text="") if line.text.strip() == token.markup else line
                    for line in lines[:start] + lines[start + 1 :]
                ]
                cleared, more = clear_debris(unframed)
                return Document(file, with_headings(cleared), True, notes + more)
            marked[start:end] = [replace(line, code=True) for line in lines[start:end]]
        elif token.type == "heading_open" and token.level == 0:
            title = tokens[index + 1].content
            if token.markup in "=-" and ("\n" in title or title.endswith(".")):
                continue  # A paragraph with a ruler under it, which its writer meant as no heading.
            marked[start:end] = [replace(line, text="") for line in lines[start:end]]
            marked[start] = replace(lines[start], text=title, level=int(token.tag[1]))
    return Document(file, tuple(marked), False, notes)
