"""Slack's documented limits on messages and modals."""

from collections import Counter

INLINE = {
    "text": "text",
    "link": "url",
    "user": "user_id",
    "usergroup": "usergroup_id",
    "channel": "channel_id",
    "broadcast": "range",
    "emoji": "name",
}
PARTS = ("rich_text_section", "rich_text_quote", "rich_text_preformatted")


class Refusal(Exception):
    """An answer with `ok: false`. `breaches` says which limits the request broke, if any."""

    def __init__(self, error, breaches=(), **fields):
        self.breaches = list(breaches)
        self.answer = {"ok": False, "error": error, **fields}
        if self.breaches:
            self.answer["response_metadata"] = {"messages": [f"[ERROR] {b}" for b in self.breaches]}


def enforce(error, breaches):
    try:
        found = list(breaches)
    except (AttributeError, KeyError, TypeError) as fault:
        found = [f"a field is missing or of the wrong type: {fault!r}"]
    if found:
        raise Refusal(error, found)


def check_message(arguments):
    text, blocks = arguments.get("text"), arguments.get("blocks")
    if not text and not blocks:
        raise Refusal("no_text", ["a message has neither text nor blocks"])
    enforce("msg_too_long", size("the text", text or "", 4000, least=0))
    enforce("invalid_blocks", in_blocks(blocks or [], 50))


def check_view(view, form_limit):
    enforce("invalid_arguments", in_view(view, form_limit))


def size(what, value, most, least=1):
    if len(value) > most:
        yield f"{what} has a length of {len(value)}, over {most}"
    elif len(value) < least:
        yield f"{what} is empty"


def optional(holder, key, most):
    if key in holder:
        yield from size(key, holder[key], most)


def plain(what, words, most):
    if words["type"] != "plain_text":
        yield f"{what} is not plain_text"
    yield from size(what, words["text"], most)


def unique(holders, key):
    counts = Counter(holder[key] for holder in holders if key in holder)
    yield from (f"{key} {value!r} is repeated" for value, count in counts.items() if count > 1)


def in_blocks(blocks, most):
    yield from size("the list of blocks", blocks, most, least=0)
    yield from unique(blocks, "block_id")
    for block in blocks:
        yield from optional(block, "block_id", 255)
        yield from in_block(block)


def in_block(block):
    match block["type"]:
        case "rich_text":
            yield from in_rich_text(block)
        case "section":
            if "text" in block or not block.get("fields"):
                yield from size("a section's text", block["text"]["text"], 3000)
            yield from size("the list of fields", block.get("fields", ()), 10, least=0)
            for field in block.get("fields", ()):
                yield from size("a field", field["text"], 2000)
            if "accessory" in block:
                yield from in_control(block["accessory"])
        case "actions":
            yield from size("the list of actions", block["elements"], 25)
            yield from unique(block["elements"], "action_id")
            for element in block["elements"]:
                yield from in_control(element)
        case "context":
            yield from size("the list of context elements", block["elements"], 10)
            for element in block["elements"]:
                yield from optional(element, "text", 3000)
        case "header":
            yield from plain("a header", block["text"], 150)
        case "input":
            yield from plain("a label", block["label"], 2000)
            if "hint" in block:
                yield from plain("a hint", block["hint"], 2000)
            yield from in_control(block["element"])
        case "divider":
            pass
        case other:
            yield f"the stand-in knows no block of type {other!r}"


def in_rich_text(holder):
    kind = holder["type"]
    allowed = {
        "rich_text": (*PARTS, "rich_text_list"),
        "rich_text_list": ("rich_text_section",),
        "rich_text_preformatted": ("text", "link"),
    }.get(kind, INLINE)
    if not holder["elements"]:
        yield f"a {kind} has no elements"
    for element in holder["elements"]:
        if element["type"] not in allowed:
            yield f"a {kind} cannot hold a {element['type']}"
        elif element["type"] not in INLINE:
            yield from in_rich_text(element)
        elif not element[INLINE[element["type"]]] or element.get("text") == "":
            yield f"a {element['type']} element is empty"


def in_control(element):
    yield from optional(element, "action_id", 255)
    if "placeholder" in element:
        yield from plain("a placeholder", element["placeholder"], 150)
    if element["type"] == "button":
        yield from plain("a button's text", element["text"], 75)
        yield from optional(element, "value", 2000)
        yield from optional(element, "url", 3000)
        if element.get("style", "primary") not in ("primary", "danger"):
            yield f"a button has the style {element['style']!r}"


def in_view(view, form_limit):
    if view["type"] != "modal":
        yield "the view is not a modal"
    yield from plain("the title", view["title"], 24)
    for key in ("submit", "close"):
        if key in view:
            yield from plain(f"the {key} button", view[key], 24)
    yield from size("private_metadata", view.get("private_metadata", ""), 3000, least=0)
    yield from size("callback_id", view.get("callback_id", ""), 255, least=0)
    yield from in_blocks(view["blocks"], 100)
    inputs = [block["element"] for block in view["blocks"] if block["type"] == "input"]
    if inputs and "submit" not in view:
        yield "a modal with an input has no submit button"
    for element in inputs:
        most = element.get("max_length", form_limit)
        if not 1 <= most <= form_limit:
            yield f"max_length is {most}, outside 1 to {form_limit}"
        yield from size("initial_value", element.get("initial_value", ""), most, least=0)
