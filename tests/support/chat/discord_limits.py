"""Discord's refusals, and its documented limits on the size and shape of a request."""

import re

CONTENT, TEXT_INPUT, FILE_BYTES = 2000, 4000, 10 * 2**20
ROW, BUTTON, INPUT, LABEL = 1, 2, 4, 18
LINK_STYLE = 5


class Refusal(Exception):
    def __init__(self, status, code, message, **more):
        super().__init__(message)
        self.status, self.body = status, {"message": message, "code": code, **more}


class Invalid(Refusal):
    def __init__(self, field, reason):
        errors = {field: {"_errors": [{"code": "BASE_TYPE_INVALID", "message": reason}]}}
        super().__init__(400, 50035, "Invalid Form Body", errors=errors)
        self.words = f"{field} {reason}"


class Violation(Invalid):
    """A request that the bot could have known to be invalid."""


def require(condition, field, reason):
    if not condition:
        raise Violation(field, reason)


def check_length(field, value, most, least=0):
    length = len(value or "")
    require(least <= length <= most, field, f"has length {length}, not {least} to {most}")


def check_unique(field, values):
    require(len(set(values)) == len(values), field, "is not unique")


def check_message(body, files, old=None):
    """`old` is the message that the request edits, whose other parts stay."""
    check_length("content", body.get("content"), CONTENT)
    check_length("nonce", str(body.get("nonce", "")), 25)
    check_length("files", files, 10)
    for _, data in files:
        check_length("file", data, FILE_BYTES)
    parts = {name: getattr(old, name, None) for name in ("content", "components", "attachments")}
    parts |= body
    has_more = files or any(parts.get(name) for name in ("components", "attachments", "embeds"))
    require((parts["content"] or "").strip() or has_more, "content", "is empty")
    allowed = body.get("allowed_mentions") or {}
    for kind in ("users", "roles"):
        check_length(f"allowed_mentions.{kind}", allowed.get(kind), 100)
        is_both = allowed.get(kind) and kind in (allowed.get("parse") or [])
        require(not is_both, "allowed_mentions", f"both parses and lists {kind}")
    _check_rows(body.get("components") or [])


def _check_rows(rows):
    check_length("components", rows, 5)
    for row in rows:
        require(row["type"] == ROW, "components", "holds something other than rows")
        check_length("row", row["components"], 5, 1)
    parts = [part for row in rows for part in row["components"]]
    for part in parts:
        if part["type"] == BUTTON:
            check_length("label", part.get("label"), 80, 0 if part.get("emoji") else 1)
        if part.get("style") == LINK_STYLE:
            check_length("url", part.get("url"), 512, 1)
            require(not part.get("custom_id"), "custom_id", "is set on a link button")
        else:
            check_length("custom_id", part.get("custom_id"), 100, 1)
    check_unique("custom_id", [part["custom_id"] for part in parts if part.get("custom_id")])


def text_inputs(modal):
    """Each text input, with the row or Label that holds it."""
    return [
        (holder, part)
        for holder in modal["components"]
        if holder["type"] in (ROW, LABEL)
        for part in (holder["components"] if holder["type"] == ROW else [holder["component"]])
        if part["type"] == INPUT
    ]


def check_modal(modal):
    check_length("title", modal.get("title"), 45, 1)
    check_length("custom_id", modal.get("custom_id"), 100, 1)
    check_length("components", modal.get("components"), 5, 1)
    for holder, part in text_inputs(modal):
        if holder["type"] == LABEL:
            require(not part.get("label"), "label", "is set on a text input inside a Label")
        else:
            check_length("row", holder["components"], 1, 1)
        check_length("label", holder.get("label") or part.get("label"), 45, 1)
        check_length("description", holder.get("description"), 100)
        check_length("placeholder", part.get("placeholder"), 100)
        check_length("custom_id", part.get("custom_id"), 100, 1)
        most = TEXT_INPUT if part.get("max_length") is None else part["max_length"]
        require(1 <= most <= TEXT_INPUT, "max_length", f"is {most}, not 1 to {TEXT_INPUT}")
        require(0 <= (part.get("min_length") or 0) <= most, "min_length", f"is not 0 to {most}")
        check_length("value", part.get("value"), most)
    check_unique("custom_id", [part["custom_id"] for _, part in text_inputs(modal)])


def check_commands(commands, most=100):
    """Options have the same rules for names and descriptions as commands."""
    check_length("commands or options", commands, most)
    check_unique("name", [command["name"] for command in commands])
    for command in commands:
        name, options = command["name"], command.get("options") or []
        is_valid = re.fullmatch(r"[-\w']{1,32}", name) and name == name.lower()
        require(is_valid, "name", f"{name!r} is not 1 to 32 lower-case letters, digits or dashes")
        check_length("description", command.get("description"), 100, 1)
        check_length("choices", command.get("choices"), 25)
        require((command.get("max_length") or 0) <= 6000, "max_length", "is over 6000")
        needed = [bool(option.get("required")) for option in options]
        require(needed == sorted(needed, reverse=True), "options", "has a required one too late")
        check_commands(options, 25)
