"""The ids that a text's sections and paragraphs have on a page."""

from html import escape

from gitnomic.model.rule import slug

MARK = '<a class="gn-mark" href="'


class Anchors:
    """Each id begins with `prefix`. The parts of the text must be asked for in order."""

    def __init__(self, prefix: str) -> None:
        # The anchor and the words of each heading.
        self.outline: list[tuple[str, str]] = []
        self._prefix, self._taken, self._paragraphs = prefix, dict[str, int](), 0

    def section(self, label: str, heading: str | None) -> str:
        """The id of a part that has a label or is a heading. Any other has none."""
        if heading is None and not label:
            return ""
        name = f"section-{label or slug(heading or '', 'untitled')}"
        self._taken[name] = count = self._taken.get(name, 0) + 1
        anchor = self._prefix + name + (f"_{count}" if count > 1 else "")
        if heading is not None:
            self.outline.append((anchor, heading))
        return anchor

    def paragraph(self) -> str:
        """The HTML that opens a `div` round the next paragraph."""
        self._paragraphs = count = self._paragraphs + 1
        anchor = escape(f"{self._prefix}p{count}")
        return (
            f'<div class="gn-para" id="{anchor}">{MARK}#{anchor}" '
            f'aria-label="Paragraph {count}" data-mark="{count}"></a>'
        )
