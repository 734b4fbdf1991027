"""Dividing what is too long for one message."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence

from gitnomic.chat.letters import Part, Span

Size = Callable[[Sequence[Part]], int]


def pages(parts: Iterable[Part], size: Size, room: int) -> Iterator[list[Part]]:
    """Every character is on one of them. A part is divided only if no page could hold it."""
    page: list[Part] = []
    for part in (part for part in parts if part.text.strip()):
        while size([*page, part]) > room:
            head, tail = _fitting(page, part, size, room) if size([part]) > room else (None, part)
            if not (head or page):
                # An address that is longer than a whole message.
                part = Part((Span(part.text),), part.kind)
                continue
            yield [*page, head] if head and head.text.strip() else page
            page, part = [], tail
        page += [part] if part.text.strip() else []
    if page:
        yield page


def _fitting(page: list[Part], part: Part, size: Size, room: int) -> tuple[Part | None, Part]:
    """As much as fits, up to the end of a line or a word if there is one near."""

    def overflows(count: int) -> bool:
        return size([*page, _divided(part, count)[0]]) > room

    most = bisect_left(range(1, room + 1), True, key=overflows)
    text = part.text[:most]
    ends = (text.rfind(mark, most // 2) + 1 for mark in "\n ")
    head, tail = _divided(part, next(filter(None, ends), most))
    return head if head.spans else None, tail


def _divided(part: Part, count: int) -> tuple[Part, Part]:
    for place, span in enumerate(part.spans):
        if len(span.text) > count:
            count = 0 if span.style in ("link", "mention") else count
            head = (Span(span.text[:count], span.style),) if count else ()
            tail = (Span(span.text[count:], span.style), *part.spans[place + 1 :])
            return Part((*part.spans[:place], *head), part.kind), Part(tail, part.kind)
        count -= len(span.text)
    return part, Part((), part.kind)
