"""Markdown for comments. Players' text stays text: it mentions nobody and marks nothing."""

import html
import re
from collections.abc import Collection, Iterable, Mapping, Sequence

from gitnomic.forges.snapshot import Comment
from gitnomic.formats.markdown import fenced
from gitnomic.formats.text import one_line
from gitnomic.model import display
from gitnomic.model.problem import Problem
from gitnomic.model.proposal import Change
from gitnomic.model.record import Refusal
from gitnomic.referee.memory import Passage
from gitnomic.views.tables import cell

_MARKER = re.compile(r"<!-- gitnomic ([\w-]+) -->")
# A forge finds mentions after it has read the Markdown, so no escape stops one. A space of no
# width does, and the engine drops it again from text that a player copies back.
_GAP = "\u200b"
_LIVE = re.compile(r"@(?=\w)|#(?=\d)|<(?=!--)")
# An address, or a forge's other ways to name an issue, after which "fixes" would close it.
_LINKING = re.compile(r"@|[#!](?=\d)|:(?=//)|\bGH-(?=\d)", re.IGNORECASE)
_SPECIAL = re.compile(r"[\\`*_\[\]~|$]|^[-+#=]")
# Even if a forge read one of these as no code at all, there would be no markup in it.
_QUOTED = re.compile(r"`([^`<\[\s][^`<\[]*)`")
_LOGIN = re.compile(r"[\w.-]+", re.ASCII)


def marked(key: str, text: str) -> str:
    return f"<!-- gitnomic {key} -->\n{text}"


def own_key(comment: Comment, voices: Collection[int]) -> str:
    """What the engine wrote that comment for; nothing if the engine did not write it."""
    found = _MARKER.match(comment.body)
    return found[1] if found and comment.author and comment.author.id in voices else ""


def same(posted: str, wanted: str) -> bool:
    return posted.replace("\r\n", "\n").strip() == wanted.strip()


def _inert(text: str) -> str:
    return _LIVE.sub(rf"\g<0>{_GAP}", text)


def unlinked(text: str) -> str:
    """`text` for a title, which is not Markdown and yet is searched for people and issues."""
    return _LINKING.sub(rf"\g<0>{_GAP}", one_line(text))


def cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def plain(text: str, most: int = 2000) -> str:
    """`text` for a line of Markdown."""
    return _escaped(cut(one_line(text), most))


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", html.escape(_inert(text), quote=False))


def in_html(text: str) -> str:
    """`text` for a block of HTML, which a blank line would end."""
    paragraphs = html.escape(_inert(text), quote=False).split("\n\n")
    joined = "<br><br>".join(paragraphs)
    return re.sub(r"\n(?=\s*(?:[-*#|]|\d+\.))", "<br>", joined).replace("\n", " ")


def code(text: str, most: int = 200) -> str:
    line = _inert(cut(one_line(text), most))
    ticks = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    return f"{ticks} {line} {ticks}" if "`" in line else f"`{line}`"


def message(text: str, most: int = 2000) -> str:
    """One of the engine's messages, whose quotations in backticks are shown as code."""
    parts = _QUOTED.split(cut(one_line(text), most))
    shown = (code(part, most) if place % 2 else _escaped(part) for place, part in enumerate(parts))
    return "".join(shown)


def block(text: str, language: str = "text", most: int = 10_000) -> str:
    return fenced(_inert(cut(text, most)), language)


def words(text: str) -> str:
    """What a rule said. Several lines may be a picture, so they keep their spacing."""
    lead, _, rest = text.strip().partition("\n")
    if rest.startswith("```") and not lead.startswith("```"):
        # The block is then just what a player must paste, its own fence included.
        return f"{message(lead)}\n\n{block(rest)}"
    return block(text) if "\n" in text.strip() else message(text, 10_000)


def gap(text: str) -> str:
    """What must stand between `text` and other words: several lines may be a block."""
    return "\n\n" if "\n" in text.strip() else " "


def table(columns: Sequence[str], rows: Sequence[Sequence[object]], most: int = 100) -> str:
    def line(cells: Iterable[object]) -> str:
        padded = [*(plain(cell(item), 200) for item in cells), *[""] * len(columns)]
        return "| " + " | ".join(padded[: len(columns)]) + " |"

    lines = [line(columns), "|" + "---|" * len(columns), *map(line, rows[:most])]
    return "\n".join(lines) + (f"\n\nAnd {len(rows) - most} more." if len(rows) > most else "")


def panel(shown: display.Panel) -> str:
    match shown:
        case display.Text(text):
            body = words(text)
        case display.TablePanel(columns, rows):
            body = table(columns, rows)
        case display.Grid():
            body = block(display.picture(shown))
        case display.Cards(cards):
            body = bullets(map(_card, cards))
    return f"**{plain(shown.title)}**\n\n{body}" if shown.title.strip() else body


def _card(card: display.Card) -> str:
    name = f"{card.icon} {card.title}"
    return plain(f"{name}: {card.text}" if card.text else name)


def bullets(items: Iterable[str], most: int = 30) -> str:
    lines = [f"- {item}" for item in items]
    if len(lines) > most:
        lines[most:] = [f"- And {len(lines) - most} more."]
    return "\n".join(lines)


def headings(changes: Iterable[Change]) -> str:
    return bullets(plain(change.heading, 200) for change in changes)


def problems(found: Iterable[Problem]) -> str:
    def line(problem: Problem) -> str:
        place = code(f"{problem.file}:{problem.line or 1}") + ": " if problem.file else ""
        sentence = message(problem.message.rstrip("."), 500)
        return f"{place}{sentence}. {message(problem.hint, 300)}".strip()

    return bullets(map(line, found), 20)


def refusal(refused: Refusal) -> str:
    """The reason, to follow other words: it begins with the space or blank line that it needs."""
    space = gap(refused.reason + refused.hint)
    text = (words(str(refused)) + space + words(refused.hint)).strip()
    return f"{space}{text}\n\n{problems(refused.problems)}".rstrip()


def fitted(blocks: Iterable[str], room: int, notice: str, left_out: bool = False) -> str:
    """The blocks that fit in `room` bytes, whole, and `notice` if anything is left out."""
    room -= len(notice.encode()) + 2
    kept = []
    for text in filter(None, blocks):
        if (size := len(text.encode()) + 2) <= room:
            kept.append(text)
            room -= size
        else:
            left_out = True
    return "\n\n".join([*kept, notice] if left_out else kept)


class Mentions:
    """Mentions each player once in a comment, under the login that they have now."""

    def __init__(self, logins: Mapping[str, str]) -> None:
        self._logins = logins
        self._done: set[str] = set()

    def of(self, name: str) -> str:
        login = self._logins.get(name, name)
        if name in self._done or not _LOGIN.fullmatch(login):
            return plain(name)
        self._done.add(name)
        return f"@{login}"

    def passage(self, passage: Passage) -> str:
        calls = [call for call in map(self.of, passage.to) if call.startswith("@")]
        return (passage.text + gap(passage.text) + " ".join(calls)).strip()
