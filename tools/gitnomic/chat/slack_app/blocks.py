"""Letters as Block Kit. Rich text is never parsed, whereas mrkdwn has no escape for its marks."""

from collections.abc import Sequence

from gitnomic.chat.channel import shortened
from gitnomic.chat.letters import Letter, Part, Span
from gitnomic.chat.service import FORM_HINT, FORM_LABEL, FORM_TITLE
from gitnomic.chat.slack import escape
from gitnomic.model.values import Json

FORM, FORM_ROOM = "proposal", 3000

_KINDS = {"line": "section", "quote": "quote", "block": "preformatted"}
_STYLES = {"strong": "bold", "added": "bold", "removed": "strike", "code": "code"}
# Slack limits the size of the blocks as JSON too, and does not say to what.
_SPAN_COST = 15
_NOTIFICATION = 300


def size(parts: Sequence[Part]) -> int:
    return sum(len(span.text) + _SPAN_COST for part in parts for span in part.spans)


def _element(span: Span) -> dict[str, Json]:
    if span.style == "mention":
        return {"type": "user", "user_id": span.text}
    if span.style == "link":
        return {"type": "link", "url": span.text}
    style = {"style": {_STYLES[span.style]: True}} if span.style else {}
    return {"type": "text", "text": span.text, **style}


def _label(text: str) -> dict[str, Json]:
    return {"type": "plain_text", "text": text}


def message(letter: Letter) -> dict[str, Json]:
    """`text` is only what a notification shows."""
    parts = [
        {"type": f"rich_text_{_KINDS[part.kind]}", "elements": [*map(_element, part.spans)]}
        for part in letter.parts
    ]
    buttons = [
        {"type": "button", "action_id": f"press-{place}", "text": _label(b.label), "value": b.value}
        for place, b in enumerate(letter.buttons)
    ]
    blocks = [{"type": "rich_text", "elements": parts}]
    blocks += [{"type": "actions", "elements": buttons}] if buttons else []
    # A notification sets nothing apart, so it has the bot's own lines alone.
    spoken = (p for p in letter.parts if p.kind == "line")
    words = ("".join(s.text for s in part.spans if s.style in ("", *_STYLES)) for part in spoken)
    text = shortened(" ".join(words).strip() or "Nomic", _NOTIFICATION, escape)
    return {"blocks": blocks, "text": text, "parse": "none", "link_names": False}


def form(command: str) -> dict[str, Json]:
    box = {"type": "plain_text_input", "action_id": FORM, "multiline": True}
    field = {"type": "input", "block_id": FORM, "label": _label(FORM_LABEL)}
    field |= {"hint": _label(FORM_HINT.format(FORM_ROOM))}
    return {
        "type": "modal",
        "callback_id": FORM,
        "private_metadata": command,
        "title": _label(FORM_TITLE),
        "submit": _label("Propose"),
        "blocks": [{**field, "element": {**box, "max_length": FORM_ROOM}}],
    }
