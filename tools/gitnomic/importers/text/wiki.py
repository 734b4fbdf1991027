"""The wiki markup that rulesets use (MediaWiki, DokuWiki, MoinMoin), as Markdown."""

import html
import re

from gitnomic.formats.text import one_line

_HEADING = re.compile(r"^(={1,6}) *([^=\s](?:[^\n]{0,300}?[^=\s])?) *\1 *$", re.M)
_ITEM = re.compile(r"([*#:;]+) *(.*)")
_TABLE = re.compile(r"^\{\|[^\n]*\n((?:(?!\{\||\|\})[^\n]*\n)*)\|\}", re.M)
_CELL_STYLE = re.compile(r"""^\s*(?:\w+=(?:"[^"]*"|\w+)\s*)+\|""")
_INLINE = [
    (r"__(?:NO|FORCE)?(?:TOC|EDITSECTION)__|</?(?:nowiki|blockquote|div|span|u)\b[^<>]*>", ""),
    (r"\[\[(?:Category|File|Image):[^\[\]]*\]\]", ""),
    (r"\[\[(https?://[^\s\[\]|]+)\|([^\[\]]+)\]\]", r"[\2](\1)"),
    (r"<br ?/?>", "  \n"),
    (r"</?pre>", "\n```\n"),
    (r"'''(.{1,2000}?)'''", r"**\1**"),
    (r"''(.{1,2000}?)''", r"*\1*"),
    (r"\[\[[^\[\]|]+\|([^\[\]]+)\]\]", r"\1"),
    # A page's name is short. Anything longer in double brackets is a Nomic comment.
    (r"\[\[#?([^\s\[\].]+(?: [^\s\[\].]+){0,3})\]\]", r"\1"),
    (r"\[(https?://[^\s\[\]]+) ([^\[\]]+)\]", r"[\2](\1)"),
]


def is_wiki(text: str) -> bool:
    return len(_HEADING.findall(text)) > 1 and not re.search(r"^#{2,6} .*\n\n", text, re.M)


def exported_pages(text: str) -> str:
    """The markup of each page's last revision, if `text` is what Special:Export saves."""
    if "<mediawiki" not in text[:200]:
        return ""
    pages = (re.findall(r"<text\b[^<>]*>([^<]*)</text>", page) for page in text.split("<page>"))
    return "\n\n".join(html.unescape(revisions[-1]) for revisions in pages if revisions)


def wiki_to_markdown(text: str) -> str:
    text = _TABLE.sub(_table, text)
    text = re.sub(r"(?m)^; *([^:\n\[]+?) ?: +(?=\S)", r";\1\n:", text)
    depths = [len(match[1]) for match in _HEADING.finditer(text)]
    # DokuWiki gives its top heading the most equals signs.
    upside_down = bool(depths) and depths[0] == max(depths) >= 5
    if upside_down:
        text = re.sub(r"(?m)^((?:  )+)([*-]) ", _doku_item, text)
        text = re.sub(r"(?<![:/])//(?=\S)([^/\n]+)//", r"''\1''", text)
    lines: list[str] = []
    open_items: list[str] = []
    for line in text.split("\n"):
        heading, item = _HEADING.match(line), _ITEM.match(line)
        if item and item[1][-1] in "*#" and not (upside_down and re.match(r"\*\*[^* ]", line)):
            lines.append(_list_item(item[1], open_items) + _inline(item[2]))
            continue
        if item and item[1][0] in "*#" and open_items:
            lines += ["", " " * len("".join(open_items)) + _inline(item[2]), ""]
            continue
        if open_items:
            lines.append("")
            open_items.clear()
        if heading:
            level = 7 - len(heading[1]) if upside_down else len(heading[1])
            lines += ["", f"{'#' * level} {_inline(heading[2])}", ""]
        elif item and item[1][-1] in ":;":
            lines += ["", f"**{_inline(item[2])}**" if item[1] == ";" else _inline(item[2]), ""]
        elif line.startswith("----"):
            lines += ["", line, ""]
        else:
            lines.append(_inline(line))
    return "\n".join(lines)


def _doku_item(item: re.Match[str]) -> str:
    return ("*" if item[2] == "*" else "#") * (len(item[1]) // 2) + " "


def _table(table: re.Match[str]) -> str:
    caption = re.search(r"(?m)^\|\+(.*)", table[1])
    lines = []
    for row in re.split(r"(?m)^\|[-+].*", table[1]):
        if cells := [_CELL_STYLE.sub("", c) for c in re.split(r"(?m)^[|!]|\|\||!!", row)[1:]]:
            lines.append([one_line(_inline(cell)).replace("|", "\\|") for cell in cells])
    width = max(map(len, lines), default=0)
    lines[1:1] = [["---"] * width] if width else []
    rows = [f"| {' | '.join(row + [''] * (width - len(row)))} |" for row in lines]
    return "\n".join(["", caption[1].strip() if caption else "", "", *rows, ""])


def _list_item(markers: str, open_items: list[str]) -> str:
    """The indent and marker of the next item. `open_items` holds the marker at each depth."""
    depth = min(len(markers) - 1, len(open_items))
    previous = open_items[depth] if depth < len(open_items) else ""
    count = int(previous[:-2]) if previous[:1].isdigit() else 0
    open_items[depth:] = [f"{count + 1}. " if markers[-1] == "#" else "- "]
    return " " * len("".join(open_items[:-1])) + open_items[-1]


def _inline(text: str) -> str:
    for pattern, replacement in _INLINE:
        text = re.sub(pattern, replacement, text)
    return text
