"""Players' Markdown as HTML, with citations, comments and anchors. None of it passes as markup."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape

from markdown_it.common.utils import escapeHtml
from markdown_it.token import Token
from markupsafe import Markup

from gitnomic.formats import examples
from gitnomic.formats.parts import label_of
from gitnomic.model.rule import MAIN, Rule, fill
from gitnomic.site import addresses
from gitnomic.site.anchors import MARK, Anchors
from gitnomic.site.tokens import MARKDOWN, plain_blocks
from gitnomic.views.citations import Citation, Names, citations

_OPENING_SETTING = re.compile(r"(?m)^(?=\{\{)")
_OUTSIDE = re.compile(r"https?://|mailto:", re.IGNORECASE)
_LONGEST_OPEN_CODE = 12
_LONGEST_COLOURED_CODE = 40_000


@dataclass(frozen=True)
class Context:
    """When and where a text was written, which settles what its citations mean."""

    names: Names
    seq: int
    book: str = MAIN

    def citations(self, text: str) -> Iterator[Citation]:
        return citations(text, self.names, self.seq, self.book)


@dataclass
class Prose:
    html: Markup = field(default_factory=Markup)
    # The anchor and the words of each heading.
    outline: list[tuple[str, str]] = field(default_factory=list)


def of_rule(rule: Rule) -> str:
    """Its text, in which no setting's value can begin a list or a heading.

    Paragraphs are counted before the settings are filled in. The space of no width that stands
    in the way is dropped from the finished page.
    """
    return fill(_OPENING_SETTING.sub("\u200b", rule.prose), rule.settings)


def linked(text: str, context: Context) -> Markup:
    """Plain text, with its citations as links."""
    return Markup(_linked(text, context))


def _linked(text: str, context: Context) -> str:
    pieces, at = [], 0
    for found in context.citations(text):
        target = found.target
        address = addresses.rule(target) if isinstance(target, str) else addresses.proposal(target)
        words = escape(text[found.start : found.end])
        pieces += [
            escape(text[at : found.start]),
            f'<a href="{addresses.url(address)}">{words}</a>',
        ]
        at = found.end
    return "".join(pieces) + escape(text[at:])


def render(text: str, context: Context, top: int = 2, anchors: str | None = None) -> Prose:
    """Headings start at level `top`. With `anchors`, parts get ids that begin with it.

    Where that is nothing, the text has its page to itself, and its examples are unfolded.
    """
    ids, blocks = None if anchors is None else Anchors(anchors), plain_blocks(text)
    if blocks is None:
        html = _parsed(text, context, top, ids, unfolded=anchors == "")
    else:
        html = "".join(_plain(blocks, context, top, ids))
    return Prose(Markup(html), ids.outline if ids else [])


def _plain(
    blocks: list[tuple[int, str]], context: Context, top: int, ids: Anchors | None
) -> Iterator[str]:
    """What `_parsed` would give, in a fraction of the time."""
    levels = sorted({level for level, _ in blocks if level})
    for level, words in blocks:
        tag = f"h{min(6, top + levels.index(level))}" if level else "p"
        anchor = ids.section(label_of(words), words if level else None) if ids else ""
        opening = f'{tag} id="{escapeHtml(anchor)}"' if anchor else tag
        html = f"<{opening}>{_linked(words, context)}</{tag}>\n"
        yield f"{ids.paragraph()}{html}</div>" if ids and not level else html


def _parsed(text: str, context: Context, top: int, ids: Anchors | None, unfolded: bool) -> str:
    tokens = MARKDOWN.parse(text)
    headings = [token for token in tokens if token.type in ("heading_open", "heading_close")]
    levels = sorted({token.tag for token in headings})
    for token in headings:
        token.tag = f"h{min(6, top + levels.index(token.tag))}"
    if ids:
        tokens = list(_anchored(tokens, ids))
    _annotate([token for token in tokens if token.type == "inline"], context)
    for token in tokens:
        if token.type in ("fence", "code_block"):
            token.type, token.content = "html_block", _fence(token, unfolded)
        elif token.type == "table_open":
            token.type = "html_block"
            token.content = '<div class="gn-scroll" tabindex="0"><table class="gn-table">'
        elif token.type == "table_close":
            token.type, token.content = "html_block", "</table></div>"
    return str(MARKDOWN.renderer.render(tokens, MARKDOWN.options, {}))


def leading_to(html: Markup, anchors: str, lasting: str) -> Markup:
    """Has each paragraph's mark lead to its lasting address, which begins as given."""
    return Markup(str(html).replace(f"{MARK}#{escape(anchors)}", MARK + addresses.url(lasting)))


@lru_cache(maxsize=1000)
def coloured(code: str) -> Markup:
    from pygments import highlight  # type: ignore[import-untyped]
    from pygments.formatters.html import HtmlFormatter  # type: ignore[import-untyped]
    from pygments.lexers.python import PythonLexer  # type: ignore[import-untyped]

    if len(code) > _LONGEST_COLOURED_CODE:
        return Markup(escape(code))
    return Markup(highlight(code, PythonLexer(), HtmlFormatter(nowrap=True)))


def _is_example(token: Token) -> bool:
    is_fence = token.markup.startswith(("`", "~")) and token.level == 0
    return is_fence and token.info.casefold().split()[:1] == [examples.LANGUAGE]


def _fence(token: Token, unfolded: bool) -> str:
    code = token.content.rstrip("\n")
    block = f'<pre class="gn-pre" tabindex="0">{escape(code)}</pre>'
    lines = code.count("\n") + 1
    if _is_example(token):
        title = token.info.strip()[len(examples.LANGUAGE) :].strip()
        summary = f"<summary>Example{': ' if title else ''}{escape(title)}</summary>"
        state = " open" if unfolded else ""
        return f'<details class="gn-fold gn-example"{state}>{summary}{block}</details>'
    if token.info.casefold().startswith("starlark") and lines > _LONGEST_OPEN_CODE:
        return f'<details class="gn-fold"><summary>Code, {lines} lines</summary>{block}</details>'
    return block


def _html(markup: str) -> Token:
    return Token("html_inline", "", 0, content=markup)


def _anchored(tokens: list[Token], ids: Anchors) -> Iterator[Token]:
    """Paragraphs are counted as `Amend RULE, paragraph 2` counts them."""
    wrapped = False
    for index, token in enumerate(tokens):
        words = (
            tokens[index + 1].content if token.type in ("heading_open", "paragraph_open") else ""
        )
        label = label_of(words) if token.level == 0 else ""
        if token.type == "list_item_open" and token.level == 1:
            label = token.info
        if anchor := ids.section(label, words if token.type == "heading_open" else None):
            token.attrSet("id", anchor)
        is_words = token.type not in ("heading_open", "hr") and not _is_example(token)
        if token.level == 0 and token.nesting >= 0 and is_words:
            wrapped = True
            yield _html(ids.paragraph())
        yield token
        if wrapped and token.level == 0 and token.nesting <= 0:
            wrapped = False
            yield _html("</div>")


def _annotate(inlines: list[Token], context: Context) -> None:
    """Turns each run of text into HTML. A comment may span runs, so each run marks its own part."""
    runs = [run for inline in inlines for run in _runs(inline)]
    comments = _comments("\n".join(token.content for token, _ in runs))
    comment, offset = next(comments, None), 0
    for token, in_link in runs:
        text, pieces, at = token.content, [], 0

        def written(words: str, in_link: bool = in_link) -> str:
            return escape(words) if in_link else _linked(words, context)

        while comment and comment[0] < offset + len(text):
            start, end = max(comment[0] - offset, 0), min(comment[1] - offset, len(text))
            inside = written(text[start:end])
            pieces += [written(text[at:start]), f'<span class="gn-comment">{inside}</span>']
            at = end
            if comment[1] > offset + len(text):
                break
            comment = next(comments, None)
        token.type, token.content = "html_inline", "".join(pieces) + written(text[at:])
        offset += len(text) + 1


def _runs(inline: Token) -> list[tuple[Token, bool]]:
    """Each run of plain text, joined across wrapped lines, and whether it is inside a link."""
    kept: list[Token] = []
    runs: list[tuple[Token, bool, list[str]]] = []
    in_link = False
    for token in inline.children or ():
        if token.type == "link_open":
            # Any other link would lead into the site, to a page that it does not have.
            in_link = bool(_OUTSIDE.match(str(token.attrGet("href"))))
            token.attrSet("rel", "nofollow noreferrer")
        if token.type in ("text", "softbreak"):
            if not runs or kept[-1] is not runs[-1][0]:
                runs.append((token, in_link, []))
                kept.append(token)
            runs[-1][2].append(token.content if token.type == "text" else "\n")
        elif in_link or token.type not in ("link_open", "link_close"):
            kept.append(token)
        in_link = in_link and token.type != "link_close"
    inline.children = kept
    for token, _, words in runs:
        token.content = "".join(words)
    return [(token, inside) for token, inside, _ in runs]


def _comments(text: str) -> Iterator[tuple[int, int]]:
    end = 0
    while (start := text.find("[[", end)) >= 0 and (end := text.find("]]", start) + 2) >= 2:
        while text[end : end + 1] == "]":
            end += 1
        yield start, end
