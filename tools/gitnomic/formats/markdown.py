"""The block structure of Markdown, with line numbers."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock


class TooManyBlocks(ValueError):
    """Its argument is the line of the first that is too many."""


@dataclass(frozen=True, slots=True)
class Block:
    """A top-level block on lines `start` to `end`, counted from 0 with `end` left out.

    `kind` is markdown-it's: heading, paragraph, fence, bullet_list, blockquote and so on.
    """

    kind: str
    start: int
    end: int
    text: str = ""
    level: int = 0
    info: str = ""
    closed: bool = True
    items: tuple[tuple[int, int], ...] = ()

    @property
    def language(self) -> str:
        return self.info.split()[0].casefold() if self.kind == "fence" and self.info else ""


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # HTML is off wherever players' text is shown, so it hides nothing here either.
    parser = MarkdownIt("commonmark", {"html": False}).disable(["inline", "reference", "text_join"])
    parser.block.ruler.before("table", "count", _count)
    return parser


def _count(state: "StateBlock", line: int, end: int, silent: bool) -> bool:
    """A block is three tokens: its start, its text and its end."""
    if state.env["most"] and len(state.tokens) >= 3 * state.env["most"]:
        raise TooManyBlocks(line + 1)
    return False


def blocks(text: str, most: int = 0) -> list[Block]:
    """Raises TooManyBlocks as soon as there are more than `most`, counting those inside others."""
    tokens = _parser().parse(text, {"most": most})
    lines = text.split("\n")
    tops = [index for index, token in enumerate(tokens) if token.level == 0 and token.map]
    found = []
    for index, following in zip(tops, [*tops[1:], len(tokens)], strict=False):
        token = tokens[index]
        start, end = token.map or (0, 0)
        kind = token.type.removesuffix("_open")
        if kind == "fence":
            closing = re.fullmatch(rf" {{0,3}}{token.markup}{token.markup[0]}*\s*", lines[end - 1])
            closed = end - start > 1 and closing is not None
            found.append(Block(kind, start, end, token.content, 0, token.info.strip(), closed))
        elif kind in ("heading", "paragraph"):
            level = int(token.tag[1]) if kind == "heading" else 0
            found.append(Block(kind, start, end, tokens[index + 1].content, level))
        else:
            items = tuple(
                (inner.map[0], inner.map[1])
                for inner in tokens[index:following]
                if inner.type == "list_item_open" and inner.level == 1 and inner.map
            )
            found.append(Block(kind, start, end, items=items))
    return found


def layout(text: str) -> tuple[list[str], list[tuple[int, int]]]:
    """The kind of every block at any depth, and where each paragraph or heading has its words."""
    tokens = _parser().parse(text, {"most": 0})
    lines = text.split("\n")
    offsets = [0, *accumulate(len(line) + 1 for line in lines)]
    passages = []
    for token in tokens:
        if token.type == "inline" and token.map and token.content:
            first, end = token.map
            # What comes before the words on their line is the marks of lists, quotes and headings.
            marks = max(lines[first].rfind(token.content.partition("\n")[0]), 0)
            passages.append((offsets[first] + marks, offsets[end] - 1))
    return [token.type for token in tokens], passages


def fenced(text: str, info: str = "") -> str:
    """`text` in a fence that nothing inside it can close."""
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * max(3, longest + 1)
    return f"{fence}{info}\n{text.rstrip()}\n{fence}"


def trimmed(text: str) -> str:
    """`text` without blank lines around it. Its first line keeps its indentation."""
    body = text.rstrip()
    return body[body.rfind("\n", 0, len(body) - len(body.lstrip())) + 1 :]
