"""Players' Markdown as markdown-it's tokens."""

import re

from markdown_it import MarkdownIt
from markdown_it.token import Token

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


def tokens_of(text: str) -> list[Token]:
    """What `MARKDOWN.parse` gives, though it may lack line numbers.

    Most texts are only headings and paragraphs of words, which need none of that slow parser.
    """
    tokens: list[Token] = []
    at = 0
    while at < len(text):
        if not (block := _PLAIN_BLOCK.match(text, at)):
            return MARKDOWN.parse(text)
        if marks := block["marks"]:
            tokens += _block("heading", f"h{len(marks)}", block["heading"], marks)
        else:
            tokens += _block("paragraph", "p", block["paragraph"])
        at = block.end()
    return tokens


def _block(kind: str, tag: str, words: str, marks: str = "") -> list[Token]:
    first, *rest = words.split("\n")
    children = [Token("text", "", 0, content=first)]
    for line in rest:
        children += [Token("softbreak", "br", 0), Token("text", "", 0, content=line)]
    return [
        Token(f"{kind}_open", tag, 1, markup=marks, block=True),
        Token("inline", "", 0, level=1, children=children, content=words, block=True),
        Token(f"{kind}_close", tag, -1, markup=marks, block=True),
    ]
