"""Parsing players' Markdown."""

import re

from markdown_it import MarkdownIt

# An image would call another host, and a link's definition would hide words from the voters.
MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable(["table", "strikethrough"])
    .disable(["image", "reference"])
)
# It begins with a letter, ends with no space, and has nothing that Markdown could take for a mark.
_LINE = r"[^\W\d_][^\\`*_~\[<&|#\0\t\r\n]*+(?<!\s)"
_LINES = rf"{_LINE}(?>(?:\n{_LINE})*)"
_PLAIN_BLOCK = re.compile(
    rf"(?:(?P<marks>#{{1,6}}) (?P<heading>{_LINE})|(?P<paragraph>{_LINES}))(?:\n+|\Z)"
)


def plain_blocks(text: str) -> list[tuple[int, str]] | None:
    """The words of each block, after its level as a heading, which is 0 for a paragraph.

    Most texts are only headings and paragraphs of words. Any other gives None, and needs the slow
    parser.
    """
    blocks, at = [], 0
    while at < len(text):
        if not (block := _PLAIN_BLOCK.match(text, at)):
            return None
        blocks.append((len(block["marks"] or ""), block["heading"] or block["paragraph"]))
        at = block.end()
    return blocks
