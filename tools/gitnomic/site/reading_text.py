"""Markdown as it reads, for a redline: without its marks, and with each word's style before it.

A style is one letter that joins the word, so a word that only becomes bold is a change too.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from html import escape

from markdown_it.token import Token

from gitnomic.site.tokens import MARKDOWN

_TAGS = ("b", "i", "s", "code")
_STYLES = {"strong": 1, "heading": 1, "th": 1, "em": 2, "s": 4}
_CODE = 8
# These count as letters, and no text holds one once it is in Unicode's form NFC.
_FIRST = 0x2F800
_LETTERS = f"{chr(_FIRST)}-{chr(_FIRST + 15)}"
_STYLED = re.compile(rf"([{_LETTERS}])([^\W{_LETTERS}]+|[^\w\s])?")
_WORD = re.compile(r"\w+|[^\w\s]")
_JOINT = re.compile(r"</(b|i|s|code)>(\s*)<\1>")
_MARKED = re.compile(rf"(?m)[*_`~\[<&|\\]|^\s*(?:[-+>#=]|\d+[.)] )|[{_LETTERS}]")
# A run of lines, in which a fence may hold blank ones.
_PASSAGE = re.compile(
    r"(?ms)(?:^ *(?P<fence>`{3,}+|~{3,}+)[^`\n]*\n.*?(?:^ *(?P=fence)[`~]* *$\n?|\Z)"
    r"|^ *\S[^\n]*\n?)+"
)


def as_read(text: str) -> str:
    # An amendment leaves most passages alone, and reading Markdown is slow.
    return "\n\n".join(_passage(found[0].strip()) for found in _PASSAGE.finditer(text))


def as_html(text: str) -> str:
    """Any part of what `as_read` gave."""
    if text.isascii():
        return escape(text)
    plain, *rest = _STYLED.split(text)
    html = escape(plain)
    for letter, word, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        tags = [tag for bit, tag in enumerate(_TAGS) if (ord(letter) - _FIRST) >> bit & 1]
        opening, closing = "".join(f"<{t}>" for t in tags), "".join(f"</{t}>" for t in tags[::-1])
        html += f"{opening}{escape(word or '')}{closing}{escape(after)}"
    return _JOINT.sub(r"\2", html)


def forget() -> None:
    _passage.cache_clear()


@lru_cache(maxsize=5000)
def _passage(text: str) -> str:
    if not _MARKED.search(text):
        return " ".join(text.split())
    return "".join(_blocks(MARKDOWN.parse(unicodedata.normalize("NFC", text)))).strip("\n")


def _blocks(tokens: list[Token]) -> Iterator[str]:
    style = 0
    for token in tokens:
        kind = token.type.removesuffix("_open").removesuffix("_close")
        style ^= _STYLES.get(kind, 0)
        if kind == "inline":
            yield from _words(token, style)
        elif kind in ("fence", "code_block"):
            yield _styled(token.content, _CODE)
        elif token.type == "list_item_open":
            bullet = f"{token.info}{token.markup}" if token.info else "•"
            yield f"{' ' * (token.level - 1)}{bullet} "
        elif kind in ("paragraph", "heading", "tr", "hr") and token.nesting <= 0:
            yield "—\n" if kind == "hr" else "\n"
        elif kind in ("td", "th") and token.nesting < 0:
            yield "\t"


def _words(inline: Token, style: int) -> Iterator[str]:
    address, outer = "", []
    for token in inline.children or ():
        if token.type == "link_open":
            address = "" if token.markup == "autolink" else f" ({token.attrGet('href')})"
        elif token.type == "link_close":
            yield address
        elif token.nesting > 0:
            outer.append(style)
            style |= _STYLES[token.type.removesuffix("_open")]
        elif token.nesting < 0:
            style = outer.pop()
        elif token.type.endswith("break"):
            yield "\n" if token.type == "hardbreak" else " "
        else:
            yield _styled(token.content, style | _CODE if token.type == "code_inline" else style)


def _styled(text: str, style: int) -> str:
    return _WORD.sub(rf"{chr(_FIRST + style)}\g<0>", text) if style else text
