"""The game's sentences and panels as parts of a letter."""

import re
from collections.abc import Iterable, Iterator, Sequence

from gitnomic.chat.letters import Part, Span, block, code, line, quote, strong
from gitnomic.formats.text import one_line
from gitnomic.model import display
from gitnomic.model.effects import Said
from gitnomic.model.problem import Problem
from gitnomic.model.record import Refusal
from gitnomic.views.tables import cell

_COMMAND = re.compile(r"(?<![^\s(`\"“])/(?=[a-z][a-z_-]*(?![\w/-]))")
_QUOTED = re.compile(r"`([^`]+)`")
_FENCED = re.compile(r"\n(`{3,}).*\n((?s:.*))\1\s*$")
# A wider block wraps on a phone, and is then harder to read than a list.
_WIDEST = 60


def typed(text: str) -> str:
    """With each command as it is given here. A slash would call up the service's own."""
    return _COMMAND.sub("!", text)


def spans(text: str) -> list[Span]:
    pieces = _QUOTED.split(typed(text))
    return [code(piece) if place % 2 else Span(piece) for place, piece in enumerate(pieces)]


def sentences(text: str) -> list[Part]:
    """Several lines may be a picture, or a player's own, so they are set apart."""
    text = text.strip("\n")
    if "\n" not in text:
        return [line(*spans(text))]
    if fenced := _FENCED.search(text):
        return [*sentences(text[: fenced.start()]), block(fenced[2])]
    return [block(text)]


def said(effect: Said, own: str = "") -> Iterator[Part]:
    """`own` are the words of whoever moved. Where a rule repeats them, they are set apart."""
    yield line(strong(effect.title))
    # These are mostly a player's own words.
    if effect.tone in ("act", "ruling"):
        yield quote(effect.text)
    elif " " in own and own in effect.text and "\n" not in effect.text.strip():
        before, _, after = effect.text.partition(own)
        yield from (*sentences(before.rstrip(' "“')), quote(own), *sentences(after.lstrip('"”. ')))
    else:
        yield from sentences(effect.text)
    for shown in effect.panels:
        yield from panel(shown)


def refusal(command: str, refused: Refusal) -> Iterator[Part]:
    yield line(strong("Refused: "), code(typed(command[:200])))
    yield from sentences(str(refused))
    yield from sentences(refused.hint)
    yield from problems(refused.problems)


def problems(found: Iterable[Problem]) -> Iterator[Part]:
    for problem in found:
        place = [code(f"{problem.file}:{problem.line or 1}"), Span(" ")] if problem.file else []
        yield line("• ", *place, *spans(f"{problem.message.rstrip('.')}. {problem.hint}".strip()))


def panel(shown: display.Panel) -> Iterator[Part]:
    yield line(strong(shown.title))
    match shown:
        case display.Text(text):
            yield block(text) if "\n" in text.strip() else quote(text.strip())
        case display.TablePanel(columns, rows):
            yield from _table(columns, [[typed(one_line(cell(c))) for c in row] for row in rows])
        case display.Grid():
            yield block(display.picture(shown))
            yield from _legend(shown)
        case display.Cards(cards):
            for card in cards:
                name = Span(f"{card.icon} {card.title}".strip(), "removed" if card.marked else "")
                yield line("• ", name, f": {card.text}" if card.text else "")


def _legend(grid: display.Grid) -> Iterator[Part]:
    """A picture in text has no colours to say whose each token is."""
    meanings = {
        token.text: " ".join(filter(None, (token.label, token.owner and f"({token.owner})")))
        for token in grid.cells.values()
    }
    if known := [f"{text} = {meaning}" for text, meaning in meanings.items() if meaning]:
        yield quote(one_line("; ".join(known)))


def _table(columns: Sequence[str], rows: list[list[str]]) -> Iterator[Part]:
    cells = [[*row, *[""] * len(columns)][: len(columns)] for row in (list(columns), *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    if sum(widths) + 2 * len(widths) <= _WIDEST:
        yield block("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells))
        return
    for first, *rest in cells[1:]:
        # A sentence needs no heading.
        pairs = zip(columns[1:], rest, strict=True)
        named = [text if text.endswith(".") else f"{h}: {text}" for h, text in pairs if text]
        yield line(code(first), " ", *spans(" · ".join(named)))
